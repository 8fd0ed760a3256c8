"""Effects in the referee, the advice and a saved fight, and what is said of them."""

import json

import pytest

import fracas
from fracas.core.language import speaking
from fracas.core.scenario.checked import game_of
from fracas.referee.survivors import with_survivors
from fracas.service.drafts.draft import Draft
from fracas.systems.regiment import SYSTEM
from systems.regiment.effects.armoury import DUMMY, EXAMPLES, having
from systems.regiment.parade import HORSE, OGRES, SOLDIER, Played, charge, hero, play, table, touch, unit


def text_of(fight):
    return "\n".join(line.text for line in map(SYSTEM.words.narrate, fight.events) if line)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_played_told_and_saved(name):
    blue = (
        unit("A", 10, S=4, command=["champion"], **having(name)),
        hero("B", "A", general=True, **having(name)),
    )
    red = unit("X", 12, S=4, save=5, keywords=["orc", "elf"]), hero("Y", "X", magic_weapon=True, mount=HORSE)
    fight = fracas.Fight(table(*blue, *red), seed=len(name))
    while fight.pending and fight.pending.round < 4:
        fight.answer()
    told = [event for event in fight.events if event.kind.startswith(("effect", "charact"))]
    with speaking("fr"):
        assert all(map(SYSTEM.words.narrate, told))
        assert text_of(fight)
    for each in fight.to_dict()["rounds"]:
        game = game_of(fracas.load(each["scenario"]))
        assert game.snapshot(game.start) == each["scenario"]


def test_a_form_keeps_every_example():
    handlers = {"models": 2, "profile": SOLDIER, "keywords": ["handler"], "missile": "sling"}
    blue = unit("A", effects=[{"assumes": "A dry day.", "S": 1}], mixed=handlers, spent={"Horn": 1})
    names = list(EXAMPLES)
    heroes = [hero(f"B{n}", **having(*names[n::4])) for n in range(4)]
    scenario = table(blue, *heroes, unit("X", under=[{"effects": [{"T": -1}], "by": "A"}]))
    draft = Draft(json.loads(json.dumps(Draft.of(scenario.to_dict()).data)))
    assert draft.checked().scenario._model == scenario._model


def test_the_narration_names_an_item_where_it_changes_a_roll_or_a_score():
    sword, charm = (
        {"name": "Keen Edge", "S": 1},
        {"name": "Idle Charm", "when": "in a challenge", "to_hit": 1},
    )
    blue = unit("A", effects=[sword, charm, {"name": "Tall Banner", "multiply": {"rank_bonus": 2}}])
    red = unit("X", rules=["strength in numbers"], effects=[{"name": "Amulet", "ward": 5}])
    lines = text_of(play(blue, red, dice={"A: hits": 2}).fight).splitlines()
    named = {line.rpartition("[")[2]: line.strip()[:12] for line in lines if line.endswith("]")}
    assert named == {
        "Keen Edge]": "To wound on ",
        "Amulet]": "Ward save on",
        "Tall Banner]": "Blue (A): wo",
        "strength in numbers]": "X, break tes",
    }


def test_leadership_is_not_credited_where_a_unit_breaks_with_no_test():
    rats = unit("X", 10, rules=["strength in numbers"])
    played = play(unit("A", rules=["fear"]), rats, dice={"A: hits": 2})
    [told] = played.told("outnumbered_by_fear")
    assert not told.get("effects")


def scarred():
    """A round in which the amulet is spent, and the hero's armour is bettered for good."""
    blue = hero("A", I=9, W=3, save=5, rules=["unbreakable"], **having("first_wound", "blood_armour"))
    return play(blue, unit("X", rules=["unbreakable"]), dice={"A: hits": 1, "X: hits": 1})


def goes_on_scarred(played):
    played.prompts.clear()
    played.go_on({"X: hits": 1})
    return played.needs("A: saves") == [4] and played["A"]["wounds"]["A"] == [2, 3]


def test_what_is_spent_or_lasts_survives_a_snapshot():
    assert goes_on_scarred(Played(fracas.load(scarred().fight.to_dict()["latest"]), rounds=0))


def test_it_survives_a_ruling_in_mid_round():
    played = scarred().go_on(until="X: hits")
    played.fight.set("X.WS=4")
    assert goes_on_scarred(played)


def test_a_ruling_can_give_a_use_back():
    played = scarred()
    played.fight.set("A.spent={}")
    assert played.go_on({"X: hits": 1})["A"]["wounds"]["A"] == [3, 3]


def test_undo_gives_a_use_back():
    played = scarred()
    while played.fight.pending.purpose != "saves" or played.fight.pending.round > 1:
        played.fight.undo()
    assert "spent" not in played.fight.to_dict()["latest"]["side"][0]["unit"][0]


def test_survivors_carry_it_into_their_next_fight():
    played = scarred()
    played.fight.set("X.fate=fled")
    played.go_on()
    after = with_survivors(table(hero("A"), unit("X", rules=["unbreakable"])), played.fight.to_dict())
    assert goes_on_scarred(Played(after, rounds=0))


def test_the_advice_weighs_an_option():
    """Against a 2+ save, one blow that always hits and allows none beats three that hit on 4+."""
    troll = unit("A", 1, **OGRES, **having("vomit"))
    fight = table(troll, unit("X", 1, save=2, A=0, rules=["unbreakable"]))
    three = 1 - (1 - 1 / 2 * 2 / 3 * 1 / 3) ** 3
    assert fracas.odds(fight, 1).wins["Blue"] == pytest.approx(three)
    assert fracas.odds(fight, 1, best=True).wins["Blue"] == pytest.approx(5 / 6)


@pytest.mark.parametrize(
    ("blue", "contact", "said"),
    [
        ([unit("A", 3, **OGRES, **having("bull_charge"))], charge("A", "X"), "taken to be long enough"),
        ([unit("A", **having("imperial_banner")), unit("B")], charge("A", "X"), "with no map"),
        ([unit("A", rules=["stupidity"])], charge("X", "A"), "passed its last stupidity test"),
        ([unit("A", **having("chalons"))], charge("A", "X"), "as a charge is declared"),
        ([unit("A", **having("giant"))], touch("A", "X"), "A falling giant"),
        ([unit("A", **having("dances"))], touch("A", "X"), "Storm of Blades"),
        ([unit("A", parent="Nobody")], touch("A", "X"), "is not in this fight"),
    ],
)
def test_an_assumption_is_shown(blue, contact, said):
    assert any(said in note for note in game_of(table(*blue, unit("X", **DUMMY), contact)).assumptions())


@pytest.mark.parametrize(
    ("effect", "said"),
    [
        ({"when": "enemy dwarfs", "S": 1}, 'Did you mean "dwarf"'),
        ({"when": "enemy Z >= 5", "S": 1}, "means nothing here"),
        ({"hits": 1}, "hits needs on"),
        ({"uses": 1, "S": 1}, "uses needs on"),
        ({"range": 6, "S": 1}, "range needs"),
        ({"on": "death", "cancel": True}, "cancel cannot go with"),
        ({"on": "hit", "to": "attackers", "S": 1}, "cannot go with"),
        ({"on": "hit", "table": [{"S": 1}]}, "table needs faces"),
        ({"when": "charging", "W": 1}, "with no condition"),
        ({"when": "charging", "rules": ["lance formation"]}, "with no condition"),
        ({"only": "charging", "S": 1}, "only keywords"),
        ({"when": "charging"}, "changes nothing"),
    ],
)
def test_an_effect_that_could_not_work_is_refused(effect, said):
    with pytest.raises(fracas.InputError, match=said):
        table(unit("A", effects=[effect]), unit("X"))


@pytest.mark.parametrize(
    "effect",
    [
        {"quand": "en charge et ennemi nain/elfe ou ennemi E >= 5", "au moins": {"F": "ennemi E + 1"}},
        {"cuando": "al cargar y no enemigo no muerto", "al menos": {"F": "enemigo R + 1 hasta 6"}},
    ],
)
def test_conditions_may_be_written_in_french_or_spanish(effect):
    played = play(unit("A", effects=[effect]), unit("X", keywords=["enano"]), dice={"A: hits": 1})
    assert played.needs("A: wounds") == [3]
