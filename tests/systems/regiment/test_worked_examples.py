"""Published examples (E) and players' questions (Q). The results are the sources', restated in our units.

E26 (an army's own rule), and E27 and E28 (panic at the start of a turn) fall outside the combat phase.
"""

import pytest

from systems.regiment.parade import CHARIOT, HORSE, OGRES, charge, hero, play, touch, unit

SHIELDED = ["light armour", "shield"]
TROLLS = OGRES | {"rules": ["regeneration"], "I": 1}
STEADY = {"rules": ["unbreakable"]}
ISSUE = {"tactics": {"challenge": "issue"}}


def test_e1_e39_ranks_and_numbers_beat_more_wounds():
    dice = {"A: hits": 4, "X: hits": 3, "A: break test": 7}
    fight = play(unit("A", 10, 10, Ld=8), unit("X", 32, 8), dice=dice)
    assert fight.scores == ({"wounds": 4}, {"wounds": 3, "ranks": 3, "outnumber": 1})
    assert fight.tests() == {"A": 5}
    assert fight["A"]["fate"] != "standing"


def test_e2_a_standard_decides():
    fight = play(unit("A", 8, 8, command=["standard"]), unit("X", 8, 8), dice={"A: hits": 3, "X: hits": 3})
    assert fight.told("result")[0] == {"winner": "Blue", "margin": 1, "totals": [4, 3]}


@pytest.mark.parametrize(("wounds", "margin"), [(7, 1), (2, 6)])
def test_e3_the_margin_is_the_difference(wounds, margin):
    big = {"models": 1, "width": 1, "W": 20, "A": 8}
    fight = play(unit("A", **big), unit("X", **big), dice={"A: hits": 8, "X: hits": wounds})
    assert fight.result == ("Blue", margin)


def test_e4_chargers_strike_first_and_then_initiative_decides():
    assert play(unit("A", I=2), unit("X", I=6), rounds=2).order == ["A", "X", "X", "A"]


def test_e5_great_weapons_strike_first_only_on_the_charge():
    assert play(unit("A", I=9, weapon="great weapon"), unit("X"), rounds=2).order == ["A", "X", "X", "A"]


def test_e6_when_both_always_strike_first_initiative_decides():
    first = {"rules": ["always strikes first"]}
    assert play(unit("A", I=5, **first), unit("X", I=8, **first)).order == ["X", "A"]


def test_e7_e36_unit_strength():
    handlers = [hero(name, "A", W=1) for name in "BCD"]
    assert play(unit("A", 3, **OGRES), unit("X"))["A"]["unit_strength"] == 9
    assert play(unit("A", 3, **OGRES), *handlers, unit("X"))["A"]["unit_strength"] == 12


@pytest.mark.parametrize(
    ("keys", "strength", "need"),
    [
        pytest.param({"gear": SHIELDED, "weapon": "spear"}, 3, 5, id="E8 on foot"),
        pytest.param({"gear": SHIELDED, "mount": HORSE}, 3, 4, id="E8 mounted"),
        pytest.param({"gear": SHIELDED, "weapon": "spear"}, 4, 6, id="E10"),
        pytest.param({"save": "2+"}, 4, 3, id="E11 2+"),
        pytest.param({"save": "1+"}, 4, 2, id="E11 1+"),
        pytest.param({"gear": SHIELDED}, 3, 4, id="E12"),
    ],
)
def test_armour_saves(keys, strength, need):
    assert play(unit("A", S=strength), unit("X", **keys), dice={"A: hits": 1}).needs("X: saves") == [need]


def test_e9_a_2_fails_a_save_of_5():
    fight = play(unit("A"), unit("X", save=5), rounds=0).go_on({"A: hits": 1}, until="X: saves").fight
    fight.answer([2])
    assert fight.state["combatants"]["X"]["remaining"] == 19


def test_e13_wounds_are_carried():
    fight = play(unit("A", 6, 6), unit("X", 3, **OGRES, **STEADY), dice={"A: hits": 5})
    assert (fight["X"]["remaining"], fight["X"]["wounds"]["X"][0]) == (2, 4)
    assert fight.go_on({"A: hits": 1})["X"]["remaining"] == 1


@pytest.mark.parametrize(
    ("wounds", "weapon", "rolls", "scored"),
    [pytest.param(2, "D3", [1, 2, 3], 5, id="E14"), pytest.param(3, "D6", [2, 2, 6], 7, id="E37")],
)
def test_multiple_wounds_are_capped_one_by_one(wounds, weapon, rolls, scored):
    dice = {"A: hits": 3, "A: multiple wounds": rolls}
    fight = play(hero("A", multiple_wounds=weapon), unit("X", 5, W=wounds, **STEADY), dice=dice)
    assert fight.scores[0] == {"wounds": scored}
    assert (fight["X"]["remaining"], fight["X"]["wounds"]["X"][0]) == (3, 3 * wounds - 1)


def test_e15_a_regenerated_troll_returns_but_has_lost_its_attacks():
    dice = {"A: hits": 5, "X: hits": 3, "X: regeneration": 3}
    fight = play(unit("A", 5, mount=HORSE), unit("X", 3, **TROLLS), dice=dice)
    assert (fight.dice("X: hits"), fight.dice("X: regeneration")) == ([6], [5])
    assert [score["wounds"] for score in fight.scores] == [2, 3]
    assert fight["X"]["remaining"] == 3


def test_e16_regeneration_rolls_for_capped_wounds():
    dice = {"A: hits": 3, "A: multiple wounds": [6, 5, 2], "X: regeneration": 4}
    fight = play(hero("A", multiple_wounds="D6"), unit("X", 3, **TROLLS), dice=dice)
    assert fight.dice("X: regeneration") == [8]
    assert (fight["X"]["remaining"], fight["X"]["wounds"]["X"][0]) == (2, 5)


def test_e17_q7_kills_may_exceed_those_touched_and_the_fight_goes_on():
    fight = play(hero("A", A=4), unit("X", 10, 10, **STEADY), dice={"A: hits": 4})
    assert (fight["X"]["remaining"], fight["X"]["touching"]) == (6, ["A"])
    assert not fight.asked("A: overrun")


def duel(challenger, accepter, dice):
    return play(
        unit("A"), hero("B", "A", **ISSUE, **challenger), unit("X"), hero("Y", "X", **accepter), dice=dice
    )


def duel_score(fight):
    return fight.scores[0].get("wounds", 0) + fight.scores[0].get("overkill", 0)


def test_e18_overkill_is_at_most_five():
    assert duel_score(duel({"A": 8}, {"wounds_taken": 1}, {"B: hits": 8})) == 6


def test_e19_multiple_wounds_in_a_duel():
    dice = {"B: hits": 4, "Y: saves": 2, "B: multiple wounds": [2, 3]}
    fight = duel({"A": 4, "multiple_wounds": "D3"}, {"W": 3, "save": 4}, dice)
    assert (fight.scores[0]["wounds"], fight.scores[0]["overkill"], fight["Y"]["fate"]) == (3, 2, "wiped_out")


def test_e20_a_duel_lifts_the_cap_on_multiple_wounds():
    blue = unit("A"), hero("B", "A", multiple_wounds="D6", **ISSUE)
    fight = play(*blue, unit("X", command=["champion"]), dice={"B: hits": 1, "B: multiple wounds": 6})
    assert duel_score(fight) == 6


@pytest.mark.parametrize(("healed", "scored"), [(0, 5), (1, 2)])
def test_e21_overkill_counts_only_if_the_victim_stays_dead(healed, scored):
    fight = duel({"A": 5}, {"W": 3, "rules": ["regeneration"]}, {"B: hits": 5, "Y: regeneration": healed})
    assert (fight.dice("Y: regeneration"), duel_score(fight)) == ([3], scored)


@pytest.mark.parametrize(("keys", "attacks"), [({}, 2), ({"A": 2}, 3), ({"weapon": "two hand weapons"}, 3)])
def test_e22_frenzy(keys, attacks):
    assert play(unit("A", 1, rules=["frenzy"], **keys), unit("X")).dice("A: hits") == [attacks]


@pytest.mark.parametrize(("rolled", "fate"), [(9, "standing"), (10, "run_down")])
def test_e23_stubborn(rolled, fate):
    fight = play(unit("A"), unit("X", Ld=9, rules=["stubborn"]), dice={"A: hits": 5, "X: break test": rolled})
    assert fight["X"]["fate"] == fate


def test_e24_daemons():
    dice = {"A: hits": 3, "X: instability test": 7}
    fight = play(unit("A"), unit("X", Ld=8, rules=["daemonic"]), dice=dice)
    assert (fight.result, fight["X"]["remaining"]) == (("Blue", 4), 20 - 3 - 3)


@pytest.mark.parametrize(("inches", "crumbled"), [(12, 2), (13, 3)])
def test_e25_skeletons(inches, crumbled):
    bearer = hero("Y", battle_standard=True, rules=["undead"], near={"X": inches})
    fight = play(unit("A"), unit("X", rules=["undead"]), bearer, dice={"A: hits": 2})
    assert (fight.result, fight["X"]["remaining"]) == (("Blue", 3), 20 - 2 - crumbled)


def test_e29_a_flanker_that_falls_under_strength_5_cancels_ranks_but_earns_nothing():
    fight = play(unit("A", 5), unit("X"), charge("A", "X", "left"), dice={"X: hits": 1})
    assert fight.scores == ({}, {"wounds": 1, "outnumber": 1})


def test_e30_widening_brings_eight_more_spears_to_bear():
    spears = unit("A", 24, 4, weapon="spear", tactics={"redress": "expand"}, first_round=False)
    fight = play(spears, unit("X", 10, 10, **STEADY), touch("A", "X"), rounds=2)
    assert fight.dice("A: hits") == [8, 16]


@pytest.mark.parametrize(("contact", "ranks"), [(charge("X", "A"), 4), (charge("A", "X"), 3)])
def test_e31_pikes(contact, ranks):
    assert play(unit("A", 25, weapon="pike"), unit("X"), contact).dice("A: hits") == [5 * ranks]


def test_e32_e33_e34_dice_and_what_they_need():
    fight = play(unit("A", 10, 10, WS=4), unit("X", 4, **OGRES), dice={"A: hits": 1, "X: hits": 1})
    assert (fight.dice("A: hits"), fight.dice("X: hits")) == ([10], [12])
    assert (fight.needs("A: hits"), fight.needs("X: hits")) == ([3], [4])
    assert fight.needs("A: wounds") == [5]
    assert play(unit("A", S=4), unit("X", T=4), dice={"A: hits": 1}).needs("A: wounds") == [4]


@pytest.mark.parametrize(("margin", "need"), [(1, 9), (3, 8)])
def test_e35_stubborn_troops_take_the_better_of_two_targets(margin, need):
    blue = unit("A", effects=[{"result": margin}])
    red = unit("X", Ld=8, rules=["stubborn"]), hero("Y", general=True, Ld=10, near={"X": 6})
    assert play(blue, *red).tests() == {"X": need}


@pytest.mark.parametrize(("insane_courage", "fate"), [(False, "run_down"), (True, "standing")])
def test_e38_a_double_1_holds_only_as_an_option(insane_courage, fate):
    options = {"insane_courage": insane_courage}
    assert play(unit("A", effects=[{"result": 10}]), unit("X", Ld=5), options=options)["X"]["fate"] == fate


def test_q1_a_flanked_single_rank_may_lap():
    knights = unit("A", 6, 6, mount=HORSE, tactics={"redress": "lap"})
    fight = play(
        knights, unit("X", 2, type="swarm", W=5, **STEADY), charge("X", "A", "left"), dice={"A: hits": 1}
    )
    assert fight.result[0] == "Blue"
    assert fight.told("laps")[0]["faces"] == {"right": 2, "left": 2}


@pytest.mark.parametrize(("weapon", "save", "to_wound"), [("hand weapon", 3, 4), ("great weapon", 5, 2)])
def test_q2_the_weapon_is_chosen_once(weapon, save, to_wound):
    dwarfs = unit("X", gear=["heavy armour", "shield", "great weapon"], **STEADY)
    fight = play(
        unit("A"), dwarfs, dice={"X: weapon": weapon, "A: hits": [1, 1], "X: hits": [1, 1]}, rounds=2
    )
    assert len(fight.asked("X: weapon")) == 1
    assert (fight.needs("X: saves"), fight.needs("X: wounds")) == ([save] * 2, [to_wound] * 2)


def test_q3_a_surrounded_unit_flees_through_the_weaker_enemy():
    blue = unit("A", 25), unit("B", 10), charge("A", "X"), charge("B", "X", "rear")
    fight = play(*blue, unit("X", Ld=2), dice={"X: flight": 12})
    assert [(each["cause"], each["through"]) for each in fight.told("flees")] == [("A", "enemies")]
    assert fight["X"]["fate"] == "fled"
    assert fight.asked("A: pursuit")
    assert fight.asked("B: pursuit")


@pytest.mark.parametrize(("left", "tested"), [(3, False), (6, True)])
def test_q4_only_the_feared_models_count_for_outnumbering(left, tested):
    big = [hero(name, "A", type="ogre", rules=["fear"], base=20) for name in "BC"]
    fight = play(unit("A"), *big, unit("X", left, Ld=10))
    assert bool(fight.asked("X: break test")) == tested
    assert (fight["X"]["fate"] == "standing") == tested


def test_q5_a_chariot_has_its_crews_skill_and_its_own_toughness():
    fight = play(unit("A", WS=4, S=4), unit("X", 1, **CHARIOT), dice={"A: hits": 1})
    assert (fight.needs("A: hits"), fight.needs("A: wounds")) == ([4], [5])


def test_q6_charged_spears_fight_in_two_ranks():
    assert play(unit("A"), unit("X", weapon="spear")).dice("X: hits") == [10]


def test_q8_a_flanked_winner_cannot_turn():
    red = unit("X", 2), unit("Y", 10, **STEADY), charge("X", "A"), charge("Y", "A", "left")
    fight = play(unit("A", A=2, command=["standard"]), *red, dice={"A: hits": [2, 2]})
    assert (fight.result[0], fight["X"]["fate"]) == ("Blue", "wiped_out")
    assert fight.fight.state["contacts"] == [touch("Y", "A", "left", charged=False)]


def test_q9_troopers_who_touch_only_a_duellist_do_not_attack():
    fight = play(hero("A", **ISSUE), unit("X", command=["champion"]))
    assert fight.order == ["A", "X (champion)"]


def test_q10_q12_excess_wounds_never_reach_a_character():
    for troopers, hits, scored in ((unit("X", 10, 10), 14, 10), (unit("X", 1, **OGRES) | {"width": 2}, 4, 3)):
        fight = play(unit("A", 11, 11, A=3), troopers, hero("Y", "X", Ld=10), dice={"A: hits": hits})
        assert (fight.scores[0]["wounds"], fight["Y"]["wounds"]["Y"]) == (scored, [2, 2])


def test_q11_a_killing_blow_in_a_duel():
    assert duel_score(duel({"A": 4, "rules": ["killing blow"]}, {}, {"B: hits": 4, "B: wounds": (4, 1)})) == 5


def test_q13_engaged_units_test_for_panic():
    other = unit("B"), unit("Y", near={"X": 3}), touch("B", "Y")
    fight = play(unit("A", 25), unit("X", Ld=1), charge("A", "X"), *other, dice={"Y: panic test": 12})
    assert fight["Y"]["fate"] == "fled"
    assert not fight.asked("B: pursuit")  # it had only drawn its round


def test_q14_frenzy_is_lost_before_fear_is_judged():
    fight = play(unit("A", 25, rules=["fear"]), unit("X", Ld=10, rules=["frenzy"]))
    assert not fight.asked("X: break test")
    assert fight["X"]["fate"] == "run_down"


def test_q15_a_charged_unit_may_overrun():
    fight = play(unit("A", 2), unit("X"), dice={"X: hits": 2})
    assert [prompt.kind for prompt in fight.asked("X: overrun")] == ["choice", "roll"]


@pytest.mark.parametrize(("hits", "left", "champion"), [(5, 5, 1), (9, 1, 1), (10, 0, 0)])
def test_q16_a_champion_falls_last(hits, left, champion):
    fight = play(unit("A", A=2), unit("X", 10, command=["champion"], **STEADY), dice={"A: hits": hits})
    assert (fight["X"]["remaining"], fight["X"]["wounds"]["X (champion)"][0]) == (left, champion)
