"""Overruns, forming up, and bodies that would come to overlap."""

import json
from itertools import combinations

import pytest
from shapely import Polygon

import fracas
from helpers import TESTS
from systems.regiment.parade import HORSE, Played, charge, hero, play, table, touch, unit

FAULTS = TESTS / "faults" / "fights"
STEADY = {"rules": ["unbreakable"]}
SKIRMISHING = {"rules": ["skirmishers", "unbreakable"]}
BASE = 20 / 25.4


def fault(name):
    return fracas.load(FAULTS / name)


def told(fight, kind):
    return [event.data for event in fight.events if event.kind == kind]


def overlaps(fight):
    """Of standing units, their lapping models and impassable ground, by more than outlines are rounded."""
    state = fight.state
    shapes = [("terrain", each["outline"]) for each in state["terrain"] if each["kind"] == "impassable"]
    for name, each in state["combatants"].items():
        if each.get("place") and each["fate"] == "standing":
            shapes += [(name, outline) for outline in (each["place"]["outline"], *each["place"]["lapping"])]
    return [
        (one, other)
        for (one, own), (other, theirs) in combinations(shapes, 2)
        if one != other and Polygon(own).buffer(-0.07).intersects(Polygon(theirs))
    ]


def placed(x, y, facing):
    """As a saved fight gives it."""
    return {"placed": {"at": [x, y], "facing": facing, "area": 0}}


def span(fight, name, axis):
    values = [corner[axis] for corner in fight[name]["place"]["outline"]]
    return pytest.approx([min(values), max(values)], abs=0.011)


def test_a_frenzied_unit_overruns_though_the_combat_is_drawn():
    fight = fracas.Fight(fault("overrun.toml"), seed=1, rounds=1)
    fight.run()
    assert told(fight, "result")[0]["winner"] is None
    assert [(each["who"], each["purpose"]) for each in told(fight, "runs")] == [("Berserkers", "overrun")]


@pytest.mark.parametrize(("test", "overruns"), [(2, True), (12, False)])
def test_a_unit_of_the_losing_side_overruns_unless_it_breaks(test, overruns):
    blue = unit("A", 5, **STEADY), unit("B", 2, I=9), touch("A", "X"), touch("Y", "A", "left")
    red = unit("X", 30), unit("Y", 1), charge("B", "Y", "rear")
    fight = play(*blue, *red, dice={"B: hits": 1, "B: break test": test})
    assert (fight.result[0], bool(fight.asked("B: overrun"))) == ("Red", overruns)


def test_skirmishers_face_an_overrun_that_comes_from_behind():
    fight = Played(fault("skirmishers-rear.toml"), {"Knights: hits": 2, "Knights: overrun": ["yes", 7]})
    assert fight.fight.state["contacts"] == [charge("Knights", "Archers")]
    assert (span(fight, "Archers", 1), fight["Archers"]["place"]["facing"]) == ([5 - 4 * BASE, 5], 180)
    assert fight.go_on().scores[0] == {}


@pytest.mark.parametrize(
    ("target", "face"),
    [
        (unit("Y", **SKIRMISHING), "front"),
        (hero("Y", **STEADY), "front"),
        (hero("Y", mount=HORSE, **STEADY), "rear"),
        (unit("Y", **STEADY), "rear"),
    ],
)
def test_who_forms_up_to_face_a_charge(target, face):
    others = unit("A", at=[0, 0]), unit("X", Ld=1), charge("A", "X")
    pursued = play(
        unit("A", 25, at=[0, 0]), *others[1:], target | {"at": [0, 9], "facing": 0}, dice={"A: pursuit": 12}
    )
    assert pursued.fight.state["contacts"] == [charge("A", "Y", face)]
    late = play(*others, unit("B"), target, charge("B", "Y", "rear", round=2))
    assert late.told("arrives") == [{"who": "B", "enemy": "Y", "face": face}]
    opening = fracas.Fight(table(unit("B"), target, charge("B", "Y", "rear")))
    assert opening.state["contacts"] == [charge("B", "Y", face)]


def test_engaged_skirmishers_have_flanks():
    things = unit("A"), unit("B"), unit("X", **SKIRMISHING), charge("A", "X")
    assert play(*things, charge("B", "X", "left", round=2)).told("arrives")[0]["face"] == "left"
    assert play(*things, charge("B", "X", "left")).scores[0]["flank"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_two_flankers_never_slide_into_each_other(seed):
    for rounds in range(1, 9):
        fight = fracas.Fight(fault("flankers-overlap.toml"), seed=seed, rounds=rounds)
        fight.run()
        assert overlaps(fight) == []
    assert told(fight, "contact_lost") == []


def test_flankers_that_share_a_side_fight_from_where_they_stand():
    """B, centred on the two ranks left, reaches a base past the line. Y makes way, and loses nothing."""
    units = [unit(name, 16, 4, **STEADY) for name in "ABXY"]
    units[0] |= {"at": [0, 0], "facing": 180}
    contacts = charge("A", "X"), touch("B", "X", "left"), touch("Y", "A", "right")
    fight = play(*units, *contacts, rounds=0)
    fight.go_on({"A: hits": 4, "B: hits": 4})
    assert overlaps(fight.fight) == []
    assert fight["X"]["remaining"] == 8
    assert (span(fight, "B", 1), span(fight, "Y", 1)) == ([-3 * BASE, BASE], [BASE, 5 * BASE])
    fight.go_on()
    assert (fight.dice("B: hits")[-1], fight.dice("Y: hits")[-1]) == (4, 4)


def test_a_flanker_that_made_way_slides_back_once_there_is_room():
    """When B has fled, Y's four files face the four ranks of A again."""
    units = [unit(name, 16, 4, **STEADY) for name in "AXY"] + [unit("B", 16, 4)]
    units[0] |= {"at": [0, 0], "facing": 180}
    contacts = charge("A", "X"), touch("B", "X", "left"), touch("Y", "A", "right")
    fight = play(*units, *contacts, dice={"A: hits": 4, "B: hits": 4})
    assert span(fight, "Y", 1) == [BASE, 5 * BASE]
    fight.fight.set("B.fate=fled")
    assert span(fight.go_on(), "Y", 1) == [0, 4 * BASE]


def test_the_odds_say_who_forms_up():
    odds = fracas.odds(table(unit("A"), unit("X", **SKIRMISHING), charge("A", "X", "left")), rounds=1)
    assert any("X forms up" in each for each in odds.assumptions)


def test_a_late_charge_does_not_land_on_a_friend():
    case = json.loads((FAULTS / "late-charge-overlap.json").read_text())
    fight, answers = fracas.Fight(fracas.load(case["scenario"]), case["seed"]), case["calls"]
    for _call, answer in answers[:8]:
        fight.answer(answer)
    while fight.pending.who == "B0":  # the file counts its pistols' attacks wrongly, and they do no harm
        fight.answer({"successes": 0})
    for _call, answer in answers[12:]:
        fight.answer(answer)
    assert [each["who"] for each in told(fight, "arrives") + told(fight, "never_arrives")] == ["R5"]
    assert overlaps(fight) == []


LOCKED = unit("A", at=[0, 0], **STEADY), unit("X", **STEADY), charge("A", "X")


def test_a_late_charge_slides_past_what_is_in_its_way():
    """X faces south, so its left is the east. Centred, B would reach 0.39 inches south of the line."""
    rock = {"outline": [[3, -2], [5, 0]]}
    fight = play(*LOCKED, unit("B"), charge("B", "X", "left", round=2), terrain=[rock])
    assert span(fight, "B", 1) == [0, 5 * BASE]


@pytest.mark.parametrize("blocked", [{"terrain": [{"outline": [[2.5, -9], [9, 9]]}]}, {}])
def test_a_late_charge_with_no_room_is_called_off(blocked):
    friends = [] if blocked else [unit("C", 20, 20, at=[2.5, 1], facing=270)]
    fight = play(*LOCKED, *friends, unit("B"), charge("B", "X", "left", round=2), **blocked)
    assert (len(fight.told("never_arrives")), fight["X"]["touching"]) == (1, ["A"])


def test_a_friend_gives_way_to_lapping_models_that_come_back():
    """Twenty with five lapping are three ranks deep. Beaten, they need a fourth, where B stands."""
    blue = (
        unit("A", at=[0, 0], lapping={"left": 3, "right": 2}, **STEADY),
        unit("B", **placed(0, -3 * BASE, 0)),
    )
    fight = play(*blue, unit("X", effects=[{"result": 9}]), touch("A", "X"))
    assert fight.told("gives_way") == [{"units": ["B"], "distance": 0.75, "unit": "inches"}]
    assert overlaps(fight.fight) == []


def test_a_combat_gives_way_to_impassable_ground():
    blue = unit("A", at=[0, 0], lapping={"left": 3, "right": 2}, **STEADY)
    cliff = {"outline": [[-9, -9], [9, -3 * BASE]]}
    fight = play(blue, unit("X", effects=[{"result": 9}]), touch("A", "X"), terrain=[cliff])
    assert (fight["A"]["place"]["at"], fight["A"]["touching"]) == ([0, 0.75], ["X"])


def test_lapping_models_go_back_when_a_charger_takes_their_ground():
    """B's ten files on the rear reach past both corners, where the last of four lapping models stands."""
    blue = unit("A", 30, at=[0, 0], base=25, lapping={"left": 4}, **STEADY), unit("B", 20, 10)
    fight = play(*blue, unit("X", **STEADY), touch("A", "X"), charge("B", "X", "rear", round=2))
    assert (fight.told("laps_crowded"), overlaps(fight.fight)) == ([{"who": "A", "models": 1}], [])


def test_a_contact_that_cannot_be_kept_is_told():
    """Three on a front of one base: two can share it, and the third touches nothing."""
    blue = [unit(name, 2, **STEADY) for name in "ABC"]
    dice = {f"{name}: hits": hits for name, hits in zip("ABC", (1, 2, 1), strict=True)}
    fight = play(*blue, unit("X", 5, **STEADY), *(charge(name, "X") for name in "ABC"), dice=dice)
    assert (len(fight.told("contact_lost")), len(fight["X"]["touching"])) == (1, 2)


def test_a_saved_table_with_bodies_that_overlap_opens_and_is_put_right():
    things = unit("A", **placed(0, 0, 0), **STEADY), unit("X", **placed(0, 0, 180), **STEADY)
    fight = play(*things, unit("B", **placed(3, -1, 0)), touch("A", "X"), rounds=0)
    assert overlaps(fight.fight) == [("A", "B")]
    assert overlaps(fight.go_on().fight) == []


def test_a_flight_that_must_clear_a_friend_does_not_jump_a_cliff():
    friend = unit("Y", 40, 40, at=[0, 4], rules=["immune to panic"])
    cliff = {"outline": [[-1, 6.5], [1, 7]]}
    fight = play(unit("A", 25, at=[0, 0]), unit("X", Ld=1), friend, terrain=[cliff], dice={"X: flight": 3})
    assert fight.told("flees")[0]["swerve"]
