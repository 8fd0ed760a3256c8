"""F8. The game's own example, whose figures all come from its text."""

import json

import fracas
from fracas.reading.scenarios import replays
from helpers import told

NO, KEEP, WAIT = "no", "keep", "wait"
# Each phase's answers, and the actions of Tyren and the two pirates after it.
PHASES = [
    (["hold"], [6, 4, 4]),
    (["attack First pirate with Laser rifle", NO, 3, KEEP, "hold"], [5, 3, 4]),
    ([NO, WAIT, "attack Tyren with Laser pistol", "0,2", 2, 6, "attack Second pirate", NO, 1], [3, 3, 3]),
    ([NO, WAIT, WAIT, "move 25,5", "stand", "throw Grenade at First pirate", 3, 1, KEEP], [2, 0, 2]),
    ([NO, WAIT, "attack Tyren with Laser pistol", "0,4", 4, 5], [1, 0, 1]),
    (["yes", "step towards Tyren", "attack Tyren with Laser pistol", NO, 5], None),
]


def standing(fight, key):
    return [each[key] for each in fight.state["combatants"].values()]


def the_example():
    fight = fracas.Fight(
        fracas.load("ambush", changes='title="The ambush, as the book tells it"'), 0, rounds=1
    )
    for phase, (answers, actions) in zip(range(6, 0, -1), PHASES, strict=True):
        assert fight.state["phase"] == phase
        for answer in answers:
            fight.answer(answer)
        assert actions in (standing(fight, "actions"), None)
    fight.set("Tyren.protection=0", "Tyren.fallen=true")
    fight.answer(KEEP)
    return fight


def test_every_die_and_result_is_the_books():
    assert [(each["who"], each["die"], each["result"]) for each in told(the_example(), "roll")] == [
        ("Tyren", "easy", "mixed"),
        ("Second pirate", "hard", "failure"),
        ("Tyren", "hard", "success"),
        ("Tyren", "hard", "failure"),
        ("Tyren", "normal", "mixed"),  # the book does not name these three dice
        ("Second pirate", "hard", "mixed"),
        ("Tyren", "hard", "mixed"),
        ("Second pirate", "easy", "success"),
    ]


def test_every_wound_is_the_books():
    fight = the_example()
    assert [each["outcome"] for each in told(fight, "outcome")] == ["graze", "miss", "miss", "dodged", "hit"]
    assert [(each["who"], each["remaining"]) for each in told(fight, "wound")] == [
        ("First pirate", 2),
        ("Jet", 0),
        ("First pirate", 0),
        ("Tyren", 3),
    ]
    assert [(each["who"], each["actions"]) for each in told(fight, "loses_actions")] == [
        ("First pirate", 3),
        ("Tyren", 0),
    ]
    assert told(fight, "falls") == [{"who": "First pirate"}]
    assert told(fight, "dies") == [{"who": "First pirate", "actions": 2}]
    assert told(fight, "scatter")[0]["distance"] == 2
    assert told(fight, "attack")[-1]["circumstances"] == {"point_blank": 2}
    assert fight.state["obstacles"]["Jet"]["destroyed"]


def test_one_ruling_gives_the_printed_end():
    fight = the_example()
    tyren = fight.state["combatants"]["Tyren"]
    assert (tyren["remaining"], tyren["protection"], tyren["fallen"]) == (3, 0, True)
    assert standing(fight, "actions") == [0, 0, 0]
    assert (len(told(fight, "ruling")), told(fight, "overruled")) == (1, [])


def test_the_bundled_replay_is_this_fight(cli):
    saved, example = json.loads(replays()["ambush-replay"].read_text()), the_example()
    assert saved["journal"] == example.to_dict()["journal"]
    assert fracas.Fight.from_dict(saved).events[: len(example.events)] == example.events
    assert "Jet is destroyed." in cli("replay", "ambush-replay").out
    assert "ambush-replay" in cli("examples").out
    assert [each["name"] for each in cli("examples", "--json").json["replays"]] == ["ambush-replay"]
    assert cli("resume", "ambush-replay", "--auto", "--json").json["finished"]
    assert "is a saved fight" in cli("odds", "ambush-replay").err
