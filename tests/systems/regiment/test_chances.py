"""Odds against figures that were worked out apart from the code, and against the table's symmetries."""

from math import cos, radians, sin

import pytest

import fracas
from systems.regiment.parade import HORSE, charge, hero, table, touch, unit

# Nobody can strike a blow, so Blue wins by its effect alone.
HARMLESS = {"A": 0, "models": 3}
WINS_BY_1 = HARMLESS | {"effects": [{"result": 1}]}


def fates(scenario, name="X"):
    return fracas.odds(scenario, 1, "exact").combatants[name].fates


@pytest.mark.parametrize(
    ("need", "plain", "rerolled", "cold"),
    [
        (1, 0, 0, 0),
        (2, 1 / 36, 71 / 1296, 2 / 27),
        (4, 1 / 6, 11 / 36, 77 / 216),
        (7, 7 / 12, 119 / 144, 29 / 36),
        (9, 5 / 6, 35 / 36, 205 / 216),
    ],
)
def test_the_chance_to_hold(need, plain, rerolled, cold):
    bearer = hero("Y", battle_standard=True, near={"X": 12}, rules=["immune to panic"])
    for chance, keys, more in (
        (plain, {}, []),
        (rerolled, {}, [bearer]),
        (cold, {"rules": ["cold-blooded"]}, []),
    ):
        scenario = table(unit("A", **WINS_BY_1), unit("X", Ld=need + 1, **HARMLESS, **keys), *more)
        assert fates(scenario).get("standing", 0) == pytest.approx(chance)


@pytest.mark.parametrize(
    ("dice", "pursuer", "quarry", "caught"),
    [
        ("inches", 6, 6, 721 / 1296),
        ("inches", 7, 4, 1099 / 1296),
        ("inches", 4, 7, 287 / 1296),
        ("inches", 8, 8, 4249 / 7776),
        ("cm", "15 cm", "10 cm", 112607 / 209952),
        ("cm", "18 cm", "15 cm", 1572602467 / 1632586752),
        ("cm", 4, 8, 682663373 / 13060694016),
        ("cm", 8, 8, 165790132225 / 313456656384),
    ],
)
def test_the_chance_to_be_caught(dice, pursuer, quarry, caught):
    units = unit("A", M=pursuer, **WINS_BY_1), unit("X", M=quarry, Ld=1, **HARMLESS)
    assert fates(table(*units, options={"flight_dice": dice}))["run_down"] == pytest.approx(caught)


@pytest.mark.parametrize("ground", [{}, {"edges": [[-50, -50], [50, 50]]}], ids=["by dice", "on a table"])
def test_two_pursuers_share_one_flight_roll(ground):
    blue = unit("A", **WINS_BY_1), unit("B", **HARMLESS), charge("A", "X"), charge("B", "X", "left")
    scenario = table(*blue, unit("X", Ld=1, at=[0, 0], **HARMLESS), **ground)
    assert fates(scenario)["run_down"] == pytest.approx(11207 / 15552)


def test_barding_can_cost_the_third_die():
    knights = unit("A", mount=HORSE | {"M": 7, "A": 0}, gear=["barding"], **WINS_BY_1)
    assert fates(table(knights, unit("X", Ld=1, **HARMLESS)))["run_down"] == pytest.approx(721 / 1296)


@pytest.mark.parametrize(
    ("attacker", "target", "slain"),
    [
        ({}, {"save": 4, "ward": 5}, 1 / 2 * 1 / 2 * 1 / 2 * 2 / 3),
        ({"rules": ["hatred"]}, {}, 3 / 4 * 1 / 2),
        ({"rules": ["poisoned attacks"]}, {"T": 7}, 1 / 6),
        ({"rules": ["poisoned attacks"]}, {"rules": ["immune to poison"]}, 1 / 4),
        ({"rules": ["killing blow"]}, {"W": 3, "save": 1, "ward": 4}, 1 / 2 * 1 / 6 * 1 / 2),
        ({"rules": ["killing blow"]}, {"W": 3, "type": "ogre"}, 0),
        ({"rules": ["killing blow"]}, {"W": 3, "rules": ["immune to killing blow"]}, 0),
        ({"rules": ["killing blow", "poisoned attacks"]}, {"W": 3}, 1 / 3 * 1 / 6),
        ({"rules": ["killing blow"]}, {"rules": ["regeneration"]}, 1 / 2 * (1 / 6 + 1 / 3 * 1 / 2)),
        ({"rules": ["flaming attacks"]}, {"rules": ["regeneration"]}, 1 / 4),
        ({"rules": ["flaming attacks"]}, {"W": 2, "rules": ["flammable"]}, 1 / 4),
        ({"rules": ["armour piercing"]}, {"save": 4}, 1 / 4 * 2 / 3),
        ({"rules": ["ignores armour"]}, {"save": 1}, 1 / 4),
        ({"weapon": "pistol"}, {"save": 3}, 1 - (1 - 1 / 2 * 2 / 3 * 2 / 3) * (1 - 1 / 4 * 1 / 3)),
        ({"weapon": "pair of pistols"}, {"save": 3}, 1 - (1 - 1 / 2 * 2 / 3 * 2 / 3) ** 2),
        ({"A": "D3"}, {}, 1 - (3 / 4 + (3 / 4) ** 2 + (3 / 4) ** 3) / 3),
        ({"effects": [{"reroll": ["wounds"], "to_hit": 5}]}, {}, 5 / 6 * 3 / 4),
        ({"effects": [{"to_wound": 1, "enemy_save": -2}]}, {"save": 2}, 1 / 2 * 2 / 3 * 1 / 2),
        ({"effects": [{"to_wound": 3}]}, {"T": 7}, 0),
        ({}, {"save": 4, "effects": [{"reroll": ["saves"], "to_be_hit": -1, "T": 1}]}, 1 / 3 * 1 / 3 * 1 / 4),
        ({}, {"effects": [{"ward": 4, "reroll": ["wards"], "save": 2, "WS": 4}]}, 1 / 3 * 1 / 2 * 2 / 3 / 4),
        ({}, {"WS": 0}, 1 / 2),
        ({}, {"defends_obstacle": True}, 1 / 6 * 1 / 2),
        ({"rules": ["flying"]}, {"defends_obstacle": True}, 1 / 4),
        ({"afraid": True}, {"rules": ["fear"]}, 1 / 6 * 1 / 2),
        ({"afraid": True, "rules": ["fear"]}, {"rules": ["fear"]}, 1 / 4),
        ({}, {"scaly_skin": 5, "gear": ["light armour", "magic shield"]}, 1 / 4 * 1 / 3),
        ({}, {"mount": HORSE | {"A": 0, "rules": ["thick-skinned"]}, "gear": ["barding"]}, 1 / 4 * 1 / 2),
    ],
)
def test_the_chance_that_one_model_slays_another(attacker, target, slain):
    assert fates(table(unit("A", 1, **attacker), unit("X", 1, **target))).get(
        "wiped_out", 0
    ) == pytest.approx(slain)


@pytest.mark.parametrize(
    "keys",
    [
        {"models": 8, "width": 4, "weapon": "spear", "command": ["champion", "musician"]},
        {"models": 3, "width": 2, "mount": HORSE, "rules": ["frenzy"]},
        {"models": 7, "width": 3, "tactics": {"redress": "lap"}, "rules": ["stubborn"]},
    ],
)
def test_a_unit_and_its_mirror_image_are_even(keys):
    odds = fracas.odds(table(unit("A", **keys), unit("X", **keys), touch("A", "X")), method="exact")
    assert odds.wins == pytest.approx({"Blue": 0.5, "Red": 0.5}, abs=1e-9)


def turned(scenario, degrees, shift):
    def moved(x, y):
        c, s = cos(radians(degrees)), sin(radians(degrees))
        return [x * c + y * s + shift[0], y * c - x * s + shift[1]]

    data = scenario.to_dict()
    for side, facing in zip(data["side"], (0, 180), strict=True):
        for each in side["unit"]:
            each |= {"at": moved(*each["at"]), "facing": (facing + degrees) % 360}
    (x0, y0), (x1, y1) = data["edges"]
    return fracas.load(data | {"edges": [moved(x0, y0), moved(x1, y0), moved(x1, y1), moved(x0, y1)]})


@pytest.mark.parametrize(("degrees", "shift"), [(90, (0, 0)), (37, (101.5, -13))])
def test_turning_and_shifting_the_table_changes_no_odds(degrees, shift):
    scenario = fracas.load("battle-line")
    plain, moved = (
        fracas.odds(each, 3, "sampled", samples=120, seed=4)
        for each in (scenario, turned(scenario, degrees, shift))
    )
    assert moved.to_dict() == plain.to_dict()


def test_the_first_round_is_reported():
    # One attack that slays one time in four, against a rank bonus of 1 and greater numbers.
    odds = fracas.odds(table(unit("A", 1, Ld=9), unit("X", 8, 4, A=0, command=["standard"])), 1)
    assert odds.details["first_round"][0]["margin"] == pytest.approx({"-3": 3 / 4, "-2": 1 / 4})
    assert odds.details["first_round"][0]["wins"] == pytest.approx({"Blue": 0, "Red": 1})
    assert odds.details["units"]["A"]["breaks"] == pytest.approx(3 / 4 * 7 / 12 + 1 / 4 * 5 / 12)


def test_panic_and_each_combats_winner_are_reported():
    first = unit("A", **WINS_BY_1), unit("X", Ld=1, command=["standard"], **HARMLESS | {"models": 2})
    second = unit("B", Ld=1, **HARMLESS), unit("Y", **WINS_BY_1), unit("Z", near={"X": 6})
    odds = fracas.odds(table(*first, *second, touch("A", "X"), touch("Y", "B")), method="exact")
    assert odds.reasons == pytest.approx({"both_stand": 1})
    wins = [chance for each in odds.details["combats"] for chance in each["wins"].values()]
    assert wins == pytest.approx([1, 0, 0, 1])
    assert odds.details["units"]["Z"]["panics"] == pytest.approx(5 / 12)
    assert odds.details["units"]["X"]["loses_standard"] == pytest.approx(1)


@pytest.mark.parametrize("keys", [{}, {"rules": ["unbreakable"], "command": ["standard"]}])
def test_a_fight_that_nobody_can_win_ends_at_once(keys):
    red = unit("X", T=7, rules=keys.get("rules", []))
    scenario = table(unit("A", T=7, **keys), red)
    assert fracas.odds(scenario).reasons == {"stalemate": 1}
    state = fracas.Fight(scenario).state
    assert (state["finished"], state["reason"]) == (True, "stalemate")


def test_a_harmless_fight_goes_on_while_someone_can_break():
    assert fracas.odds(table(unit("A", T=7, command=["musician"]), unit("X", T=7))).wins[
        "Blue"
    ] == pytest.approx(1)
