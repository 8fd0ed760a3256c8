"""F10: characters who crew a ship."""

import pytest

import fracas
from helpers import fates, told
from systems.firefight.arena import GRENADE, GUN, NEVER, gun, of, play

SKILLS = {"pilot": "piloting", "gunner": "gunnery", "engineer": "engineering"}


def hand(station, initiative=1, bonus=1, **keys):
    usual = {"name": station.title(), "aboard": "Ship", "station": station, "defence": 5, "life": 3}
    return usual | {"initiative": initiative, "skills": {SKILLS[station]: bonus}, **keys}


def battle(*crew, ship=(), x=(), **options):
    """The ship faces X across 30 m, and both have the normal die."""
    usual = {"initiative": 1, "defence": 7, "weapon": [GUN], "tactics": NEVER}
    blue = [usual | {"name": "Ship", "armour": 9, "at": [0, 0], **dict(ship)}, *crew]
    red = [usual | {"name": "X", "life": 9, "at": [30, 0], **dict(x)}]
    sides = [{"name": "Blue", "fighter": blue}, {"name": "Red", "fighter": red}]
    return fracas.load({"system": "firefight", "options": {"ties": "first side", **options}, "side": sides})


def test_a_gunner_fires_the_ships_gun_with_its_own_actions_and_skill():
    fight = play(battle(hand("gunner", 3, bonus=3), ship=gun(uses=2)), 1, 1)
    assert [(each["who"], each["die"]) for each in told(fight, "attack")] == [("Gunner", "easy")] * 2
    assert of(fight, "Ship", "weapons")[0]["uses_left"] == 0


def test_the_odds_of_a_gunner_against_the_geometric_series():
    # Each shot kills on 3 to 6. The gunner shoots twice, then X once.
    odds = fracas.odds(battle(hand("gunner", 2), ship={"armour": 1}, x={"life": 1}))
    assert odds.wins["Blue"] == pytest.approx((1 - 1 / 9) / (1 - 1 / 27))
    assert odds.details["anyone_dies"]["Blue"]["chance"] == pytest.approx(odds.wins["Red"])


def test_a_ship_acts_for_itself_only_at_a_station_that_nobody_mans():
    assert of(play(battle(hand("pilot"))), "Ship", "actions") == 1
    fight = play(battle(hand("pilot", 2), hand("gunner")))
    assert of(fight, "Ship", "actions") == 0
    fight.answer("pass")
    fight.set("Gunner.fate=taken out")
    assert (play(fight, "hold").pending.who, fight.pending.default) == ("Ship", "attack X with Gun")


@pytest.mark.parametrize(
    ("station", "typed", "reason"),
    [
        ("gunner", "move 1,1", "that is for Ship, who is the pilot"),
        ("gunner", "evade", "only the pilot"),
        ("pilot", "attack X", "nothing to do that with"),
        ("pilot", "mend", "only an engineer"),
        ("engineer", "mend", "would do nothing"),
    ],
)
def test_each_keeps_to_its_station(station, typed, reason):
    with pytest.raises(fracas.IllegalAction, match=reason):
        play(battle(hand(station, 2)), typed)


def test_the_pilot_brings_the_guns_into_range_while_the_gunner_holds():
    fight = play(battle(hand("pilot", 3), hand("gunner", 2), x={"at": [50, 0], "speed": 0}))
    while not told(fight, "attack"):
        fight.answer(1 if fight.pending.kind == "roll" else None)
    assert [(each["pilot"], each["to"][0]) for each in told(fight, "move")] == [("Pilot", 6), ("Pilot", 12)]
    assert of(fight, "Gunner", "at") == [12, 0]


@pytest.mark.parametrize(("bonus", "face", "attacks"), [(2, 4, 2), (1, 4, 1), (0, 3, 0)])
def test_a_pilot_lines_up_as_many_attacks_as_the_die_gives(bonus, face, attacks):
    fight = play(battle(hand("pilot", 4, bonus), hand("gunner", 3)), "line up", face)
    for _shot in range(3):
        play(fight, "hold", "attack X", 1)
    assert [each["die"] for each in told(fight, "attack")][:3] == ["easy"] * attacks + ["normal"] * (
        3 - attacks
    )


def test_a_pilot_evades_and_dodges_for_the_ship():
    fight = play(battle(hand("pilot", 3), ship={"weapon": []}), "evade", 3, "hold", "hold", "attack Ship")
    assert (told(fight, "attack")[0]["die"], fight.pending.who) == ("hard", "Pilot")
    # Mixed against mixed: aim 8 is above defence 7, but not above 7 and the pilot's 1.
    assert told(play(fight, "yes", 4, 4), "outcome")[0]["outcome"] == "dodged"


def test_an_engineer_mends_and_boosts_until_the_power_runs_out():
    ship = {"shields": 3, "shields_lost": 3, "power_used": 5, **gun(knocked_out=True)}
    fight = play(battle(hand("engineer", 3), ship=ship, x={"weapon": []}), 3, 6)
    assert [each["task"] for each in told(fight, "task")] == ["mend", "boost shields"]
    assert (told(fight, "working_again")[0]["item"], of(fight, "Ship", "shields")) == ("Gun", 1)
    with pytest.raises(fracas.IllegalAction, match="no reserve power"):
        play(fight, "boost shields")


def test_a_stun_falls_on_whoever_has_most_actions():
    fight = play(battle(hand("pilot"), hand("gunner", 2), x={"initiative": 3, **gun(stun=1)}), 6)
    assert of(fight, "Gunner", "actions") == 1


@pytest.mark.parametrize("fate", ["dead", "taken_out"])
def test_a_crew_is_safe_until_the_ship_is_lost(fate):
    x = {"initiative": 3, "weapon": [GRENADE]}
    fight = play(battle(hand("gunner"), ship={"armour": 8}, x=x, wrecked_crew=fate))
    with pytest.raises(fracas.IllegalAction, match="aboard Ship"):
        fight.answer("throw at Gunner")
    assert of(play(fight, 6), "Gunner", "remaining") == 3
    assert fates(play(fight, 6)) == {"Ship": "destroyed", "Gunner": fate, "X": "standing"}
    assert fates(fracas.Fight(fracas.load(fight.to_dict()["latest"])))["Gunner"] == fate


def test_a_crew_leaves_with_its_ship_or_is_put_off_it():
    fight = play(battle(hand("pilot", 4), hand("gunner", **gun(name="Pistol"))), "move 3,0")
    fight.set('Gunner.aboard=""')
    assert of(fight, "Gunner", "at", "stations") == ([3, 0], [])
    assert [each["name"] for each in of(fight, "Gunner", "weapons")] == ["Pistol"]
    assert fates(play(fight, "flee", "flee")) == {
        "Ship": "fled",
        "Pilot": "fled",
        "Gunner": "standing",
        "X": "standing",
    }
    fight.set("Ship.fate=standing")
    assert fates(fight)["Pilot"] == "standing"


@pytest.mark.parametrize(
    ("crew", "problem"),
    [
        ([hand("pilot"), hand("pilot", name="Other")], "has two pilots"),
        ([hand("pilot", aboard="Shop")], 'Did you mean "Ship"'),
        ([hand("pilot", aboard="X")], 'nobody here is called "X"'),
        ([hand("pilot", aboard=None)], "station needs aboard"),
        ([hand("gunner", mans=["Gum"])], 'Did you mean "Gun"'),
    ],
)
def test_an_unsound_crew_is_refused(crew, problem):
    with pytest.raises(fracas.InputError, match=problem):
        battle(*crew)


def test_each_of_the_examples_four_players_has_something_to_do():
    fight = fracas.Fight(fracas.load("blockade-run"), seed=1)
    while fight.pending:
        fight.answer()
    deeds = [each["who"] for kind in ("attack", "task", "use") for each in told(fight, kind)]
    assert min(deeds.count(name) for name in ("Ilka", "Oren", "Sable", "Wick")) >= 3
