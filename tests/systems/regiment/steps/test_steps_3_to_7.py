"""Steps 3 to 7: breaking, panic, flight, pursuit and redress."""

import pytest

import fracas
from systems.regiment.parade import CHARIOT, HORSE, Played, charge, hero, play, touch, unit

STEADY = {"rules": ["unbreakable"]}
WINNER = unit("A", 25, at=[0, 0])  # by 1, for its numbers
BEATEN = unit("X", Ld=1)  # 3.15 inches deep, and to the north of the winner


def middle(fight, name):
    return pytest.approx(
        [sum(each) / 4 for each in zip(*fight[name]["place"]["outline"], strict=True)], abs=0.02
    )


@pytest.mark.parametrize(("inches", "need"), [(12, 9), ("30 cm", 9), (12.1, 6)])
def test_the_generals_range(inches, need):
    assert play(WINNER, unit("X"), hero("Y", general=True, Ld=10, near={"X": inches})).tests() == {"X": need}


@pytest.mark.parametrize(("rules", "need"), [([], 7), (["stubborn"], 9)])
def test_a_stubborn_unit_borrows_leadership_unmodified_only_from_a_stubborn_hero(rules, need):
    blue = unit("A", 25, effects=[{"result": 3}])
    assert play(blue, unit("X", rules=["stubborn"]), hero("Y", "X", Ld=9, rules=rules)).tests() == {"X": need}


def test_a_heros_own_rules_do_not_steady_his_unit():
    red = unit("X"), hero("Y", "X", rules=["stubborn", "immune to psychology", "frenzy"])
    assert play(unit("A", 25, rules=["fear"]), *red)["X"]["fate"] == "run_down"


@pytest.mark.parametrize(
    ("blue", "red", "tested"),
    [
        ("fear", "stubborn", False),
        ("fear", "immune to fear", True),
        ("fear", "fear", True),
        ("terror", "fear", False),
        ("terror", "terror", True),
        ("terror", "immune to psychology", True),
    ],
)
def test_being_outnumbered_by_what_one_fears(blue, red, tested):
    assert bool(play(unit("A", 25, rules=[blue]), unit("X", rules=[red])).asked("X: break test")) == tested


def test_daemons_that_roll_over_their_leadership_vanish_and_may_be_overrun():
    fight = play(WINNER, unit("X", rules=["daemonic"]), dice={"X: instability test": 8})
    assert (fight["X"]["fate"], len(fight.asked("A: overrun"))) == ("wiped_out", 2)


def test_panic_is_measured_between_nearest_points_and_does_not_spread():
    edge = 100 / 25.4  # from the middle of one five-wide front to the next, when they touch
    red = unit("Y", at=[edge + 6, 0]), unit("Z", at=[-edge - 6.01, 0]), unit("W", at=[2 * edge + 7, 0])
    fight = play(WINNER, BEATEN, *red, dice={"Y: panic test": 12})
    assert (list(fight.tests("panic test")), fight["Y"]["fate"]) == (["Y"], "fled")


@pytest.mark.parametrize(
    "rule", ["frenzy", "immune to panic", "immune to psychology", "unbreakable", "undead"]
)
def test_some_never_panic(rule):
    assert not play(WINNER, BEATEN, unit("Y", near={"X": 1}, rules=[rule])).tests("panic test")


@pytest.mark.parametrize(("models", "wounds", "panic"), [(1, 4, False), (1, 5, True), (2, 1, True)])
def test_a_small_single_model_is_not_missed(models, wounds, panic):
    red = unit("X", models, W=wounds), unit("Y", near={"X": 1})
    fight = play(unit("A", A=2), *red, dice={"A: hits": models * wounds})
    assert bool(fight.tests("panic test")) == panic


def test_a_general_whose_unit_has_broken_is_no_help_against_panic():
    red = unit("X"), hero("Z", "X", general=True, Ld=10), unit("Y", near={"X": 1})
    assert play(WINNER, *red, dice={"X: break test": 12}).tests("panic test") == {"Y": 7}


def test_flight_and_pursuit_move_their_rolls_and_the_pursuer_stops_short():
    fight = play(WINNER, BEATEN, dice={"X: flight": 8, "A: pursuit": 5})
    assert ([0, 1.575 + 8], fight["X"]["place"]["facing"]) == (middle(fight, "X"), 0)
    assert fight["A"]["place"]["at"] == [0, 5]
    assert play(WINNER, BEATEN, dice={"X: flight": 8, "A: pursuit": 7})["A"]["place"]["at"] == [0, 7]
    blocked = play(WINNER, BEATEN, unit("B", at=[0, 9.15]), dice={"A: pursuit": 12})
    assert blocked["A"]["place"]["at"] == [0, 5]


def test_a_flanked_unit_runs_from_the_stronger_enemy():
    blue = unit("A", 10, at=[0, 0]), unit("B", 25), charge("A", "X"), charge("B", "X", "left")
    fight = play(*blue, BEATEN, dice={"X: flight": 10})
    assert middle(fight, "X") == [-10, 1.575]  # it faced south, so its left was the east


def test_flight_goes_round_friends_if_it_can_and_else_through():
    fearless = {"rules": ["immune to panic"]}
    aside = play(WINNER, BEATEN, unit("Y", at=[3, 8], **fearless), dice={"X: flight": 10}).told("flees")[0]
    assert aside["swerve"] < 0
    assert not aside["through"]
    fight = play(WINNER, BEATEN, unit("Y", 40, 40, at=[0, 4], **fearless), dice={"X: flight": 3})
    assert fight.told("flees")[0]["through"] == "friends"
    assert min(y for _x, y in fight["X"]["place"]["outline"]) >= 4 + 20 / 25.4 - 0.05


def test_impassable_ground_turns_a_flight_and_a_pocket_of_it_is_fatal():
    cliff = {"outline": [[-30, 4], [30, 6]]}
    fight = play(WINNER, BEATEN, terrain=[cliff], dice={"X: flight": 9})
    assert (abs(fight.told("flees")[0]["swerve"]), fight["X"]["fate"]) == (90, "fled")
    walls = [
        cliff,
        *({"outline": each} for each in ([[-4, -9], [-3, 4]], [[3, -9], [4, 4]], [[-4, -6], [4, -5]])),
    ]
    assert play(WINNER, BEATEN, terrain=walls, dice={"X: flight": 12})["X"]["fate"] == "wiped_out"


@pytest.mark.parametrize(("inches", "fate"), [(6, "fled"), (7, "off_table")])
def test_the_tables_edge(inches, fate):
    fight = play(WINNER, BEATEN, edges=[[-10, -10], [10, 10]], dice={"X: flight": inches})
    assert fight["X"]["fate"] == fate


def test_a_pursuer_that_leaves_the_table_comes_back():
    fight = play(WINNER, BEATEN, edges=[[-10, -10], [10, 10]], dice={"A: pursuit": 12})
    assert (fight["A"]["place"]["at"], fight.fight.state["winner"]) == ([0, 10], "Blue")


@pytest.mark.parametrize(
    ("keys", "rolled", "pursues"),
    [
        ({}, 7, False),
        ({}, 8, True),
        ({"defends_obstacle": True}, None, False),
        ({"rules": ["hatred"]}, None, True),
    ],
)
def test_restraint(keys, rolled, pursues):
    dice = {"A: restraint test": rolled} if rolled else {}
    fight = play(
        unit("A", 25, tactics={"pursue": "never"}, **keys),
        BEATEN | {"command": ["standard"]} | {"models": 10},
        dice=dice,
    )
    assert (bool(fight.asked("A: pursuit")), bool(fight.tests("restraint test"))) == (pursues, bool(rolled))
    assert (fight["X"]["standard"], fight["A"]["trophies"]) == (False, pursues)


def test_nobody_pursues_while_an_enemy_stays():
    red = BEATEN, unit("Y", 1, **STEADY), charge("A", "X"), touch("Y", "A", "rear")
    fight = play(WINNER, *red)
    assert (fight["X"]["fate"], fight["A"]["touching"]) == ("fled", ["Y"])


def test_bonuses_to_flight_and_pursuit():
    fight = play(
        WINNER | {"effects": [{"pursue": -1}]}, BEATEN | {"effects": [{"flee": 1}]}, dice={"A: pursuit": 3}
    )
    assert [each["distance"] for each in fight.told("runs")] == [3, 2]


@pytest.mark.parametrize(
    ("facing", "at", "face"), [(180, [0, 8], "front"), (90, [1, 10], "right"), (0, [0, 11], "rear")]
)
def test_pursuit_into_a_fresh_enemy_is_a_charge_next_round(facing, at, face):
    knights = unit("A", 5, mount=HORSE, weapon="lance", at=[0, 0])
    red = unit("X", 4, Ld=1), unit("Y", I=9, at=at, facing=facing, rules=["immune to panic"])
    fight = play(knights, *red, dice={"A: pursuit": 9})
    assert fight.fight.state["contacts"] == [charge("A", "Y", face)]
    fight.go_on({"A: hits": 1})
    assert (fight.order[-3:], fight.needs("A: wounds")) == (["A", "A (mount)", "Y"], [2])


@pytest.mark.parametrize(
    ("rule", "models", "test", "then"),
    [
        ("fear", 30, "fear test", "afraid"),
        ("fear", 10, "fear test", "flees"),
        ("terror", 30, "terror test", "flees"),
    ],
)
def test_a_fresh_enemy_tests_for_fear_at_once(rule, models, test, then):
    red = BEATEN, unit("Y", models, at=[0, 10])
    fight = play(WINNER | {"rules": [rule]}, *red, dice={"A: pursuit": 10, f"Y: {test}": 12})
    assert fight.told(then)[-1]["who"] == "Y"
    assert fight["Y"]["fate"] == ("standing" if then == "afraid" else "fled")


def test_an_overrun_charges_with_no_fear_test_and_only_in_the_first_round():
    red = unit("X", 2, **STEADY), unit("Y", at=[0, 10])
    fight = play(WINNER | {"rules": ["terror"]}, *red, dice={"A: hits": 2, "A: overrun": ["yes", 10]})
    assert (fight["A"]["touching"], fight.told("test")) == (["Y"], [])
    assert not play(WINNER, *red, dice={"A: hits": [1, 1]}, rounds=2).asked("A: overrun")


@pytest.mark.parametrize(("again", "fate"), [(2, "run_down"), (12, "fled")])
def test_a_pursuer_makes_another_fleeing_unit_flee_again(again, fate):
    dice = {"Y: panic test": 12, "Y: flight": [2, again], "A: pursuit": 12}
    assert play(WINNER, BEATEN, unit("Y", at=[0, 7.5]), dice=dice | {"X: flight": 2})["Y"]["fate"] == fate


def test_a_chariot_is_hurt_by_difficult_ground():
    woods = {"kind": "difficult", "outline": [[-20, 5], [20, 7]]}
    fight = play(
        WINNER, unit("X", 1, **CHARIOT), terrain=[woods], dice={"X: break test": 12, "X: rough ground": 4}
    )
    assert (fight.needs("X: wounds"), fight["X"]["fate"]) == ([3], "wiped_out")


def test_lapping_grows_from_the_flanks_to_the_rear_and_ends_with_a_defeat():
    lappers = unit("A", 30, I=4, tactics={"redress": "lap"})
    fight = play(lappers, unit("X", 15, **STEADY), rounds=4)
    flanks = [{"right": 2, "left": 2}, {"right": 3, "left": 3}, {"right": 3, "rear": 4, "left": 3}]
    assert [each["faces"] for each in fight.told("laps")][:3] == flanks
    assert fight.scores == ({"ranks": 3, "outnumber": 1, "flank": 1, "rear": 2}, {"ranks": 2})
    assert sum(prompt.dice for prompt in fight.asked("A: hits") if prompt.round == 4) == 5 + 3 + 3 + 4
    assert sum(prompt.dice for prompt in fight.asked("X: hits") if prompt.round == 4) == 5 + 2 + 2 + 3
    fight.fight.set("X.effects=[{result=9}]")
    assert fight.go_on()["A"]["place"]["lapping"] == []


def test_lapping_models_leave_the_ranks():
    fight = play(unit("A", 21, tactics={"redress": "lap"}), unit("X", **STEADY), rounds=2)
    assert fight.scores[0] == {"ranks": 2, "outnumber": 1, "flank": 1}


def test_a_narrow_unit_widens_before_it_laps_and_a_held_flank_is_closed():
    lappers = unit("A", 30, 4, tactics={"redress": "lap"})
    fight = play(lappers, unit("X", 16, 8, **STEADY), rounds=2)
    assert [event.kind for event in fight.fight.events if event.kind in ("expands", "laps")] == [
        "expands",
        "laps",
    ]
    blue = unit("A", 30, tactics={"redress": "lap"}), unit("B", 4), charge("A", "X"), charge("B", "X", "left")
    assert play(*blue, unit("X", **STEADY)).told("laps")[0]["faces"] == {"right": 2}


def test_widening_needs_rear_ranks_and_room():
    def options(blue, *more):
        return play(blue, unit("X", 4, **STEADY), *more).asked("A: redress")[0].options

    assert options(unit("A", 7)) == ("none", "expand 1", "expand 2", "lap")
    assert "expand 4" not in options(WINNER, unit("B", at=[4.4, -0.1]))


def test_a_later_charge_keeps_the_fight_open_and_gives_its_target_no_new_first_round():
    blue = unit("A"), unit("B", I=1), charge("A", "X"), charge("B", "X", "left", round=3)
    fight = play(*blue, unit("X", weapon="flail", **STEADY), dice={"X: hits": [1, 1, 1]}, rounds=3)
    assert [prompt.round for prompt in fight.asked("B: hits")] == [3]
    assert fight.needs("X: wounds") == [2, 4, 4]
    called_off = play(*blue, unit("X", 10, Ld=1))
    assert (called_off.told("never_arrives")[0]["who"], called_off.fight.state["winner"]) == ("B", "Blue")


def test_the_bundled_battle_shows_all_seven_steps():
    fight = fracas.Fight(fracas.load("battle-line"), seed=31, rounds=1)
    fight.run()
    assert [event.data["number"] for event in fight.events if event.kind == "step"] == [1, 2, 3, 4, 5, 6, 7]
    assert {"fresh_enemy", "laps"} <= {event.kind for event in fight.events}
    assert any(data.get("purpose") == "panic test" and not data["passed"] for _kind, data in fight.events)


def test_a_scenario_can_start_in_mid_combat():
    blue = unit("A", casualties=4, lapping={"left": 2}, weapon="flail")
    red = unit("X", won_last_round=True, gear=["halberd"], using="halberd")
    fight = Played(
        fracas.load(play(blue, red, touch("A", "X"), rounds_fought=2, rounds=0).fight.to_dict()["scenario"])
    )
    assert (fight.order[0], fight.prompts[0].round, fight.scores[0]) == ("X", 3, {"ranks": 2, "flank": 1})
    assert fight["X"]["weapon"] == "halberd"


@pytest.mark.parametrize("tactic", ["always", "never"])
def test_pursuers_abreast_do_not_block_each_other(tactic):
    blue = unit("A"), unit("B", tactics={"pursue": tactic}), charge("A", "X"), charge("B", "X")
    red = unit("X", 20, 10, Ld=1, at=[0, 0]), unit("Y", 40, 20, at=[0, 11])
    fight = play(*blue, *red, dice={"A: pursuit": 12} | ({"B: pursuit": 12} if tactic == "always" else {}))
    assert fight["Y"]["touching"] == (["A", "B"] if tactic == "always" else ["A"])


def test_a_bystander_is_measured_to_every_unit_of_the_combat():
    line = unit("A", 30, 10), unit("X", 10), unit("Y", 10), charge("X", "A"), charge("Y", "A")
    assert play(*line, hero("Z", general=True, Ld=10, near={"X": 1})).tests() == {"X": 8, "Y": 8}
    for inches, tests in ((2, {"X": 7, "Z": 7}), (3, {"X": 7})):  # X's own front is 3.94 inches wide
        assert (
            play(*line, unit("Z", near={"X": inches}), dice={"Y: break test": 12}).tests("panic test")
            == tests
        )


@pytest.mark.parametrize("order", [1, -1])
def test_a_battle_standard_that_crumbles_still_shelters_the_rest(order):
    red = [hero("X", battle_standard=True, rules=["undead"]), unit("Y", 10, rules=["undead"])][::order]
    fight = play(unit("A", 40, 10), *red, charge("X", "A"), charge("Y", "A"), dice={"A: hits": 1})
    assert fight["X"]["fate"] == "wiped_out"
    assert {each["margin"] - each["wounds"] for each in fight.told("crumbles")} == {1}


def test_a_heros_effects_on_tests_and_flight_are_his_units():
    bearer = hero("Y", "X", effects=[{"reroll": ["break tests"], "flee": 3}])
    fight = play(WINNER, unit("X"), bearer, dice={"X: break test": 12, "X: break test again": 12})
    assert fight.told("runs")[0]["distance"] == 2 + 3


def test_flyers_flee_no_faster_than_a_hero_on_foot():
    flyers = unit("X", 5, Ld=1, type="flyer")
    assert play(WINNER, flyers).dice("X: flight") == [3]
    assert play(WINNER, flyers, hero("Y", "X", Ld=1)).dice("X: flight") == [2]


def test_a_terrible_hero_among_pursuers_causes_a_test():
    red = BEATEN, unit("Y", at=[0, 10])
    assert play(WINNER, hero("B", "A", rules=["terror"]), *red, dice={"A: pursuit": 10}).tests(
        "terror test"
    ) == {"Y": 7}


def test_an_engaged_unit_that_fails_its_fear_test_hits_the_newcomer_on_6():
    locked = unit("Y", 30, at=[0, 14], facing=0), unit("B", 30, at=[0, 14], facing=180), charge("A", "X")
    dice = {"A: pursuit": 10, "Y: fear test": 12}
    assert play(WINNER | {"rules": ["fear"]}, BEATEN, *locked, dice=dice, rounds=2).needs("Y: hits") == [
        4,
        4,
        6,
    ]


def test_a_flight_shows_before_the_pursuit_is_rolled():
    fight = play(WINNER, BEATEN, rounds=0).go_on({"X: flight": 8}, until="A: pursuit")
    assert (fight["X"]["fate"], fight["A"]["touching"]) == ("fled", [])
    assert middle(fight, "X") == [0, 1.575 + 8]
