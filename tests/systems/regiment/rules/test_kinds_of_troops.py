"""Pistols, flyers, light chariots, and heroes outside the front rank."""

import json

import pytest

import fracas
from helpers import TESTS
from systems.regiment.parade import CHARIOT, DRAGON, HORSE, Played, charge, hero, play, table, unit

FAULTS = TESTS / "faults" / "fights"
PAIR = "pair of pistols"
WINGED_HORSE = HORSE | {"rules": ["flying"]}
WINGED_DRAGON = DRAGON | {"rules": ["flying"]}
LIGHT_CHARIOT = CHARIOT | {"type": "light chariot", "W": 3}


def blows(fight, who="A"):
    """The attacks of each batch, and what they need to wound."""
    return list(zip(fight.dice(f"{who}: hits"), fight.needs(f"{who}: wounds"), strict=True))


def test_five_pistols_make_five_shots_and_five_blows():
    fight = Played(fracas.load(FAULTS / "pistol.toml"), {"Duellists: hits": [1, 1]})
    assert blows(fight, "Duellists") == [(5, 3), (5, 4)]
    # Light armour, shield and hand weapon save on 4+, less 1 for Strength 4 and 1 for piercing.
    assert fight.needs("Militia: saves") == [6, 4]


@pytest.mark.parametrize(
    ("keys", "first", "second"),
    [
        ({"weapon": "pistol"}, [(1, 3), (3, 4)], [(4, 4)]),
        ({"weapon": PAIR}, [(4, 3)], [(4, 4)]),
        ({"weapon": PAIR, "S": 5}, [(4, 3)], [(4, 2)]),
        ({"weapon": PAIR, "A": "D3"}, [(2, 3)], [(2, 4)]),
        ({"weapon": "pistol", "A": "D3"}, [(1, 3), (1, 4)], [(2, 4)]),
        ({"weapon": PAIR, "mount": HORSE}, [(3, 3)], [(3, 4)]),
        ({"weapon": "pistol", "mount": HORSE}, [(3, 4)], [(3, 4)]),
        ({"weapon": PAIR, "mount": DRAGON}, [(3, 3)], [(3, 4)]),
    ],
)
def test_a_heros_pistols(keys, first, second):
    hits = {"A: hits": [1] * len(first + second)}
    fight = play(hero("A", **keys), unit("X", 1, W=9, rules=["unbreakable"]), dice=hits, rounds=2)
    assert blows(fight) == first + second


@pytest.mark.parametrize("weapon", ["pistol", PAIR])
@pytest.mark.parametrize(("keys", "need"), [({}, 6), ({"mount": HORSE}, 4)])
def test_only_a_rider_has_a_shield_with_his_pistol(weapon, keys, need):
    red = unit("X", weapon=weapon, gear=["light armour", "shield"], **keys)
    assert play(unit("A"), red, dice={"A: hits": 1}).needs("X: saves") == [need]


@pytest.mark.parametrize("weapon", ["two hand weapons", "pistol", PAIR])
def test_a_second_weapon_gives_no_attack_in_a_chariot(weapon):
    fight = play(unit("A", 1, **CHARIOT), hero("B", "A", weapon=weapon), unit("X"))
    assert fight.dice("B: hits") == [3]


def test_a_fight_saved_under_another_rule_for_pistols_goes_on_under_this_one():
    saved = json.loads((TESTS / "fixtures" / "format-1-corrected-pistols.json").read_text())
    fight, told = fracas.Fight.from_dict(saved), len(saved["events"])
    assert [event.to_dict() for event in fight.events[:told]] == saved["events"]
    assert fight.to_dict()["journal"][: len(saved["journal"])] == saved["journal"]
    assert fight.events[told] == ("rules_changed", {"round": 2})
    assert [each["remaining"] for each in fight.state["combatants"].values()] == [9, 9]
    prompt = fight.pending
    assert (prompt.round, prompt.who, prompt.purpose, prompt.dice) == (2, "Duellists", "hits", 10)
    fight.answer({"successes": 2})
    assert fight.pending.need == 4  # the pistols were fired in the first round


@pytest.mark.parametrize(
    "keys",
    [
        {"type": "flyer", "rules": ["flying"]},
        {"type": "flyer"},
        {"rules": ["flying"]},
        {"mount": WINGED_HORSE},
    ],
)
def test_a_unit_of_flyers_skirmishes(keys):
    flank = play(unit("A", 6, **keys), unit("X"), charge("A", "X", "left"))
    assert flank.scores == ({"flank": 1}, {"ranks": 3, "outnumber": 1})
    assert "ranks" not in play(unit("A", **keys), unit("X")).scores[0]


@pytest.mark.parametrize(
    "monster", [unit("A", 1, type="monster", W=6, rules=["flying"]), hero("A", mount=WINGED_DRAGON)]
)
def test_a_flying_monster_cancels_ranks(monster):
    assert play(monster, unit("X"), charge("A", "X", "left")).scores == ({"flank": 1}, {"outnumber": 1})


@pytest.mark.parametrize(
    "flyer",
    [
        unit("A", type="flyer"),
        unit("A", 5, mount=WINGED_HORSE),
        unit("A", 1, type="monster", W=6, rules=["flying"]),
        hero("A", mount=WINGED_DRAGON),
        hero("A", type="flyer", mount=DRAGON),
    ],
)
def test_neither_hill_nor_wall_helps_against_flyers(flyer):
    fight = play(flyer, unit("X", high_ground=True, defends_obstacle=True))
    assert "high_ground" not in fight.scores[1]
    assert 6 not in fight.needs("A: hits") + fight.needs("A (mount): hits")


def test_high_ground_counts_against_those_who_walk():
    def scored(*things):
        return ["high_ground" in side for side in play(*things).scores]

    flyers, hill = unit("A", type="flyer"), unit("X", high_ground=True)
    assert scored(flyers, unit("B"), hill, charge("A", "X"), charge("B", "X", "left")) == [False, True]
    assert scored(unit("A"), hero("B", "A", rules=["flying"]), hill) == [False, True]
    assert scored(flyers | {"high_ground": True}, unit("X")) == [True, False]
    assert scored(flyers | {"high_ground": True}, hill) == [False, False]


@pytest.mark.parametrize(
    ("target", "slain"),
    [
        (unit("X", 2, W=2, type="flyer"), False),
        (unit("X", 2, W=2, rules=["flying"]), False),
        (unit("X", 2, W=2, type="flyer", mount=HORSE), True),
        (unit("X", 2, W=2, mount=WINGED_HORSE), True),
        (hero("X", rules=["flying"]), True),
        (hero("X", mount=WINGED_DRAGON), True),
        (hero("X", type="monster", mount=DRAGON), True),
    ],
)
def test_killing_blow_spares_flyers_with_no_rider(target, slain):
    fight = play(unit("A", 1, rules=["killing blow"]), target, rounds=0)
    fight.go_on({"A: hits": 1}, until="A: wounds")
    fight.fight.answer([6])
    fight.go_on()
    assert fight.told("casualties")[0]["wounds"] == (2 if slain else 1)


def test_ridden_flyers_have_the_save_of_cavalry():
    red = unit("X", type="flyer", mount=HORSE, gear=["light armour", "barding"])
    assert play(unit("A"), red, dice={"A: hits": 1}).needs("X: saves") == [4]


@pytest.mark.parametrize(("keys", "ranks"), [(LIGHT_CHARIOT, 0), (CHARIOT, 1)])
def test_light_chariots_are_fast_cavalry(keys, ranks):
    assert play(unit("X"), unit("A", 8, 4, **keys), charge("X", "A")).scores[0].get("ranks", 0) == ranks


def test_wounds_on_chariots_do_not_reach_their_champion():
    red = unit("X", 2, command=["champion"], **LIGHT_CHARIOT)
    fight = play(unit("A", A=2), red, dice={"A: hits": 6})
    assert (fight.scores[0]["wounds"], fight["X"]["remaining"]) == (3, 1)


def test_nor_do_they_in_the_odds():
    # One model touches both chariots, and aims every blow at the trooper.
    blue = unit("A", 1, A=9, S=6, base=75)
    red = unit("X", 2, command=["champion"], **LIGHT_CHARIOT | {"rules": ["unbreakable"]})
    assert not fracas.odds(table(blue, red), rounds=1).combatants["X"].fates.get("wiped_out")


FULL_FRONT = {"command": ["champion", "standard", "musician"]}


@pytest.mark.parametrize(("width", "need"), [(4, 9), (3, 6)])
@pytest.mark.parametrize("general", [False, True])
def test_a_hero_lends_his_leadership_only_from_the_front_rank(width, need, general):
    # Red loses by 1: a standard and outnumbering, against a standard and 2 wounds.
    red = unit("X", 6, width, **FULL_FRONT), hero("Y", "X", Ld=10, general=general)
    fight = play(unit("A", 3, command=["standard"]), *red, dice={"A: hits": 2})
    assert fight.tests() == {"X": need}


@pytest.mark.parametrize(("width", "need"), [(4, 9), (3, 6)])
def test_nor_does_a_general_lend_it_to_other_units_from_behind(width, need):
    general = unit("Y", 9, width, near={"X": 8}, **FULL_FRONT), hero("Z", "Y", Ld=10, general=True)
    assert play(unit("A", 21), unit("X"), *general).tests() == {"X": need}


def test_a_stubborn_hero_behind_the_front_rank_does_not_steady_his_unit():
    red = unit("X", 9, 3, rules=["stubborn"], **FULL_FRONT), hero("Y", "X", Ld=10, rules=["stubborn"])
    assert play(unit("A"), *red).tests() == {"X": 7}


@pytest.mark.parametrize(
    "blue",
    [
        [unit("A", rules=["immune to fear"], afraid=True), hero("B", "A")],
        [hero("B", mount=DRAGON | {"rules": ["terror"]}, afraid=True)],
    ],
    ids=["unit", "mount"],
)
def test_a_hero_shares_an_immunity_to_fear(blue):
    assert play(*blue, unit("X", rules=["fear"]), charge("X", blue[0]["name"])).needs("B: hits") == [4]


@pytest.mark.parametrize(("attackers", "tests"), [({}, 0), ({"type": "flyer", "rules": ["flying"]}, 1)])
def test_an_obstacle_spares_its_defenders_the_restraint_test_but_not_against_flyers(attackers, tests):
    defenders = unit("X", defends_obstacle=True, tactics={"pursue": "never"})
    fight = play(unit("A", 5, **attackers), defenders, dice={"A: break test": 12})
    assert (fight["A"]["fate"], len(fight.asked("X: restraint test"))) == ("fled", tests)
