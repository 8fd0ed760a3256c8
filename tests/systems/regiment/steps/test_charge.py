"""The declared charge, part by part. Every chance is worked out by hand: Ld 7 passes 21 times in 36."""

from math import comb

import pytest

import fracas
from fracas.analysis.advice.adviser import Adviser
from fracas.core.language import speaking
from fracas.core.position import start_of
from fracas.core.scenario.checked import game_of
from systems.regiment.parade import CHARIOT, DRAGON, HORSE, Played, charge, hero, play, table, touch, unit

PASS, FAIL = 21 / 36, 15 / 36
FEARSOME = {"rules": ["fear"]}
TERRIBLE = {"rules": ["terror"]}
STEADY = {"rules": ["unbreakable"]}


def declare(one="A", other="X", face="front", **keys):
    return touch(one, other, face, declared=True, **keys)


def odds(*things, rounds=1, **keys):
    return fracas.odds(table(*things, **keys), rounds, "exact")


def made(*things):
    return odds(*things).details["charges"][0]["made"]


def gunners(name="X", models=10, **keys):
    return unit(name, models, models, **{"BS": 3, "missile": "handgun"} | keys)


# The charger's tests


@pytest.mark.parametrize(
    ("keys", "chance"),
    [
        ({}, 7 / 12),
        ({"Ld": 8, "effects": [{"reroll": "psychology tests"}]}, 299 / 324),
        ({"Ld": 8, "rules": ["cold-blooded"]}, 193 / 216),
    ],
)
def test_a4_4_a_charge_at_a_cause_of_fear(keys, chance):
    assert made(unit("A", **keys), unit("X", **FEARSOME), declare()) == pytest.approx(chance)


def test_a_charger_that_is_afraid_stays_put_and_nobody_wins():
    found = odds(unit("A"), unit("X", **FEARSOME), declare(), rounds=None)
    assert found.reasons == {"no_charge": pytest.approx(FAIL)}
    assert found.details["charges"][0]["not_made"]["stayed"] == pytest.approx(FAIL)
    fight = play(unit("A"), unit("X", **FEARSOME), declare(), dice={"A: fear test": 8})
    assert (fight.fight.state["reason"], fight["A"]["fate"]) == ("no_charge", "standing")


def test_the_result_once_in_contact_is_that_of_the_charge_made():
    sides = unit("A", 10), unit("X", 10, **FEARSOME)
    declared, charged = (odds(*sides, each, rounds=None) for each in (declare(), charge("A", "X")))
    assert declared.details["charges"][0]["wins_in_contact"] == pytest.approx(charged.wins)
    assert declared.wins["Blue"] == pytest.approx(PASS * charged.wins["Blue"])


def test_a_charger_that_fails_a_terror_test_flees_and_has_lost():
    found = odds(unit("A", 40), unit("X", 1, A=0, T=10, rules=["terror", "unbreakable"]), declare())
    assert found.details["charges"][0]["not_made"]["charger_fled"] == pytest.approx(FAIL)
    assert (found.wins["Red"], found.combatants["A"].fates["fled"]) == pytest.approx((FAIL, FAIL))


@pytest.mark.parametrize("keys", [FEARSOME, {"terror_tested": True}])
def test_terror_is_only_fear_to_the_fearsome_and_after_one_test(keys):
    fight = play(unit("A", **keys), unit("X", **TERRIBLE), declare(), dice={"A: fear test": 12})
    assert fight["A"]["fate"] == "standing"


def test_a_stupid_charger_tests_once_and_before_its_fear():
    sides = unit("A", rules=["stupidity"]), unit("X", **FEARSOME), declare()
    assert made(*sides) == pytest.approx(PASS * PASS)
    asked = [each.purpose for each in play(*sides).prompts if each.who == "A" and "test" in each.purpose]
    assert asked == ["stupidity test", "fear test"]


def test_a_stupid_mount_stops_the_charge():
    riders = unit("A", 5, mount=HORSE | {"rules": ["stupidity"]})
    assert made(riders, unit("X"), declare()) == pytest.approx(PASS)


def test_the_general_lends_his_leadership_from_his_given_distance():
    general = hero("B", general=True, Ld=9, near={"A": 11})
    assert made(unit("A"), general, unit("X", **FEARSOME), declare()) == pytest.approx(30 / 36)


def test_a_rule_of_the_turn_of_the_charge_already_holds():
    eager = unit("A", effects=[{"when": "charging", "rules": "immune to psychology"}])
    assert made(eager, unit("X", **TERRIBLE), declare()) == 1


# The target


def test_a_target_that_is_outnumbered_by_fear_flees_and_is_caught_by_the_move():
    """From 3" with a move of 8", a flight of 5 or less is caught: 10 times in 36."""
    found = odds(unit("A", 25, A=0, **FEARSOME), unit("X", A=0), declare(distance=3))
    assert found.details["charges"][0]["not_made"]["target_fled"] == pytest.approx(FAIL)
    dice = {"X: fear test": 8}
    fates = [
        play(unit("A", 25, **FEARSOME), unit("X"), declare(distance=3), dice=dice | {"X: flight": roll})["X"][
            "fate"
        ]
        for roll in (5, 6)
    ]
    assert fates == ["run_down", "fled"]


def test_a_target_that_is_not_outnumbered_stays_and_hits_on_sixes():
    fight = play(unit("A", **FEARSOME), unit("X"), declare(), dice={"X: fear test": 8})
    assert fight.needs("X: hits") == [6]


def test_a_target_flees_from_terror_whatever_its_strength():
    fight = play(unit("A", 1, **TERRIBLE), unit("X"), declare(), dice={"X: terror test": 8, "X: flight": 3})
    assert (fight["X"]["fate"], fight.fight.state["winner"]) == ("fled", "Blue")


def test_fleeing_as_a_reaction():
    """Cavalry with Movement 8 starts from 12", and so catches a flight of 4 or less: 6 times in 36."""
    found = odds(unit("A", 5, mount=HORSE), unit("X", tactics={"reaction": "flee"}), declare())
    assert found.wins["Blue"] == pytest.approx(1)
    assert found.combatants["X"].fates == pytest.approx({"run_down": 6 / 36, "fled": 30 / 36})
    assert any('from 12", three quarters' in each for each in found.assumptions)


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        ({}, ("hold", "stand and shoot", "flee")),
        ({"rules": ["immune to psychology"]}, ("hold", "stand and shoot")),
        ({"rules": ["frenzy"]}, ("hold", "stand and shoot")),
        ({"type": "war machine"}, ("hold", "flee")),
        ({"rules": ["cannot flee", "cannot stand and shoot"]}, None),
        ({"rules": ["undead"]}, None),
    ],
)
def test_the_reactions_that_are_open(keys, options):
    asked = play(unit("A", **STEADY), gunners(**keys), declare()).asked("X: reaction")
    assert [each.options for each in asked] == [options] * bool(options)


@pytest.mark.parametrize(
    ("contact", "keys", "shoots"),
    [
        (declare(distance=4), {}, False),
        (declare(distance=4.1), {}, True),
        (declare(distance=1), {"rules": ["always stands and shoots"]}, True),
        (declare(face="left"), {}, False),
        (declare(face="left"), {"rules": ["skirmishers"]}, True),
        (declare(), {"tactics": {"reaction": "hold"}}, False),
    ],
)
def test_when_a_unit_stands_and_shoots(contact, keys, shoots):
    assert bool(play(unit("A"), gunners(**keys), contact).told("volley")) == shoots


def test_one_charger_that_is_close_stops_all_shooting():
    things = unit("A"), unit("B"), gunners(), declare(distance=7), declare("B", face="left", distance=2)
    assert not play(*things).told("volley")
    assert (
        "X cannot stand and shoot, since a charger starts within half of its move."
        in odds(*things).assumptions
    )


# The volley


def test_a4_5_and_a4_6_the_volley_and_the_panic():
    orcs = unit("A", 12, 4, T=4, A=0, gear=["light armour"], effects=[{"passes": "break tests"}])
    found = odds(orcs, gunners(A=0), declare(distance=7))
    for kills in range(11):
        chance = comb(10, kills) * 5 ** (10 - kills) / 6**10
        assert found.combatants["A"].remaining[12 - kills] == pytest.approx(chance)
    assert sum(found.combatants["A"].remaining[left] for left in range(2, 10)) == pytest.approx(
        566299 / 2519424
    )
    assert found.details["units"]["A"]["panics"] == pytest.approx(2831495 / 30233088)
    assert found.details["charges"][0]["made"] == pytest.approx(1 - 2831495 / 30233088)


def test_losses_to_the_volley_cut_ranks_but_do_not_score():
    fight = play(unit("A", 10), gunners(), declare(), dice={"X: hits": [2, 0]})
    assert fight.scores == ({}, {"outnumber": 1})


def test_a_charger_that_is_shot_down_has_lost():
    fight = play(unit("A", 2), gunners(), declare(), dice={"X: hits": 2})
    assert (fight["A"]["fate"], fight.fight.state["winner"]) == ("wiped_out", "Red")


@pytest.mark.parametrize(
    ("charger", "keys", "inches", "shots", "need"),
    [
        (unit("A"), {}, 7, 10, 5),
        (unit("A", 5, mount=HORSE), {}, 13, 10, 6),
        (unit("A", 5, mount=HORSE), {"missile": "pistol"}, 13, 10, 5),
        (unit("A", rules=["skirmishers"]), {}, 7, 10, 6),
        (hero("A"), {}, 7, 10, 6),
        (unit("A", 1, type="monster", W=5, keywords=["large target"]), {}, 7, 10, 4),
        (unit("A"), {"BS": 9}, 7, 10, 2),
        (unit("A"), {"missile": "repeater crossbow", "BS": 4}, 7, 20, 5),
        (unit("A"), {"missile": "repeater crossbow", "BS": 2}, 7, 10, 6),  # two at 1/12 are no better
        (unit("A"), {"missile": "sling", "BS": 5}, 7, 20, 4),
        (unit("A", 5, mount=HORSE), {"missile": "sling", "BS": 5}, 10, 10, 4),
        (unit("A", effects=[{"on": "charge declared", "to": "enemy unit", "to_shoot": -1}]), {}, 7, 10, 6),
        (unit("A"), {"effects": [{"when": "enemy charge distance > enemy M", "to_shoot": 1}]}, 7, 10, 4),
        (unit("A"), {"missile": {"range": 9, "effects": [{"set": {"hit": 2}}]}}, 7, 10, 2),
    ],
)
def test_what_a_shot_needs(charger, keys, inches, shots, need):
    (volley,) = play(charger, gunners(**keys), declare(distance=inches)).told("volley")
    assert (volley["shots"], volley["need"]) == (shots, need)


def test_only_the_front_rank_shoots_or_two_on_a_hill():
    def shots(**keys):
        archers = unit("X", 20, BS=3, missile="bow", champion={"BS": 4}, **keys)
        told = play(unit("A"), archers, hero("Y", "X"), declare()).told("volley")
        return [(each["shots"], each["need"]) for each in told]

    assert (shots(), shots(high_ground=True)) == ([(3, 5), (1, 4)], [(8, 5), (1, 4)])


def test_a_shot_that_needs_eight_takes_a_six_and_then_a_five():
    """BS 1 at a lone model needs 8: 1/6 * 1/3, and then a 3 to wound. The 6 is no poison."""
    poisoned = {"weapon": "handgun", "rules": ["poisoned attacks"]}
    found = odds(hero("A", W=1, A=0), gunners(models=1, BS=1, A=0, missile=poisoned), declare())
    assert found.details["charges"][0]["not_made"]["charger_destroyed"] == pytest.approx(1 / 18 * 2 / 3)


@pytest.mark.parametrize("weapon", ["hand weapon", "great weapon"])
def test_a_shield_counts_against_a_shot_but_does_not_parry(weapon):
    charger = unit("A", weapon=weapon, gear=["heavy armour", "shield"])
    assert play(charger, gunners(missile="bow"), declare(), dice={"X: hits": 1}).needs("A: saves")[0] == 4


def test_a_missile_has_its_own_strength_and_rules_and_none_of_its_bearers():
    thrower = gunners(
        missile="throwing axe", S=4, weapon="great weapon", effects=[{"S": 3}], rules=["killing blow"]
    )
    told = play(unit("A"), thrower, declare(), dice={"X: hits": 1}).told("wounds")[0]
    assert (told["S"], told["sixes"]) == (5, 0)


@pytest.mark.parametrize(("inches", "strength"), [(10, 4), (13, 3)])
def test_a_missiles_effect_may_ask_how_far_the_charger_is(inches, strength):
    bow = {"weapon": "bow", "effects": [{"when": "enemy charge distance <= 12", "S": 1}]}
    fight = play(
        unit("A", 5, mount=HORSE), gunners(missile=bow), declare(distance=inches), dice={"X: hits": 1}
    )
    assert fight.told("wounds")[0]["S"] == strength


def test_a_missiles_own_effect_is_set_off():
    """A 1 to hit, one time in six, kills the shooter."""
    gun = {"range": 24, "S": 1, "effects": [{"on": "one to hit", "wounds": 1}]}
    found = odds(unit("A", T=10, A=0), gunners(models=1, missile=gun, **STEADY), declare())
    assert found.combatants["X"].fates["wiped_out"] == pytest.approx(1 / 6)
    assert found.wins["Blue"] == pytest.approx(1 / 6)


def test_hits_on_a_ridden_monster_fall_on_the_rider_on_a_five():
    dice = {"X: hits": [3, 0], "A: hits on the rider": 1, "X: wounds": [0, 1]}
    fight = play(hero("A", mount=DRAGON), gunners(**STEADY), declare(), dice=dice)
    assert (fight.needs("A: hits on the rider"), fight.dice("X: wounds")) == ([5], [2, 1])
    assert fight["A"]["wounds"] == {"A (mount)": [6, 6], "A": [1, 2]}


def test_a_shot_that_misses_a_hull_does_nothing():
    tank = unit("A", 1, **CHARIOT | {"W": 25, "rules": ["hull"], "impact_hits": 0})
    fight = play(tank, gunners(A=0, **STEADY), declare(), dice={"X: hits": 1, "X: hull damage": 6})
    assert fight["A"]["wounds"] == {"A": [23, 25]}


def test_wounds_from_a_volley_regenerate_unless_they_burn():
    trolls = unit("A", 3, type="ogre", W=3, rules=["regeneration"])
    fight = play(trolls, gunners(), declare(), dice={"X: hits": [3, 0], "A: regeneration": 1})
    assert (fight["A"]["wounds"], fight.told("heavy_losses")) == ({"A": [7, 9]}, [])
    fiery = gunners(missile={"weapon": "bow", "rules": ["flaming attacks"]})
    assert not play(trolls, fiery, declare(), dice={"X: hits": [1, 1]}).asked("A: regeneration")


def test_artillery_dice_give_shots_or_a_misfire():
    cannons = gunners(models=3, missile={"range": 24, "S": 4, "shots": "artillery"})
    fight = play(unit("A"), cannons, declare(), dice={"X: artillery dice": [1, 5, 6], "X: misfire": 2})
    assert (fight.told("volley")[0]["shots"], fight.told("volley")[0]["need"]) == (12, 5)
    assert fight.told("casualties")[0]["remaining"] == 1


# Effects of the declaration


def test_an_effect_may_stop_a_charge_or_force_a_panic_test():
    banner = {"on": "charge received", "to": "enemy unit", "test": "Ld", "rules": "cannot charge"}
    assert made(unit("A"), unit("X", effects=[banner]), declare()) == pytest.approx(PASS)
    wings = {"on": "charge declared", "to": "enemy unit", "rules": "takes a panic test"}
    found = odds(unit("A", A=0, effects=[wings]), unit("X", A=0), declare())
    assert found.details["units"]["X"]["panics"] == pytest.approx(FAIL)  # and not again in step 4


def test_the_distance_declared_is_the_distance_charged():
    bull = unit("A", effects=[{"when": "charge distance >= 6", "impact_hits": 1}])
    hits = [play(bull, unit("X"), declare(distance=each)).dice("A: wounds") for each in (5, 6)]
    assert hits == [[], [5]]


# A charge into a unit that is in combat

LOCKED = unit("A"), unit("X"), touch("A", "X")


@pytest.mark.parametrize(
    ("front", "flanker", "face", "tested"),
    [
        (touch("A", "X"), unit("B", 5), "left", True),
        (touch("A", "X"), unit("B", 5), "rear", True),
        (touch("A", "X"), unit("B", 4), "left", False),
        (charge("A", "X"), unit("B", 5), "left", False),
        (declare(), unit("B", 5), "left", False),
    ],
)
def test_panic_from_a_charge_in_the_flank_or_rear(front, flanker, face, tested):
    fight = play(unit("A"), unit("X"), flanker, front, declare("B", face=face))
    assert bool(fight.asked("X: panic test")) == tested


@pytest.mark.parametrize("won", [False, True])
def test_the_old_enemy_pursues_only_if_it_won_and_friends_do_not_test(won):
    things = unit("A", won_last_round=won), unit("B", 5), unit("X"), unit("Y", near={"X": 1})
    dice = {"X: panic test": 8, "X: flight": 7} | ({"A: pursuit": 7} if won else {})
    fight = play(*things, touch("A", "X"), declare("B", face="left"), dice=dice)
    assert (fight["X"]["fate"], list(fight.tests("panic test"))) == ("run_down" if won else "fled", ["X"])
    assert fight.fight.state["winner"] == "Blue"


def test_ranks_add_nothing_to_the_panic_test_of_the_charge_that_cancels_them():
    rats = unit("X", Ld=5, rules=["strength in numbers"])
    fight = play(unit("A"), rats, unit("B", 5), touch("A", "X"), declare("B", face="left"))
    assert fight.tests("panic test") == {"X": 5}


def test_a_charge_may_be_declared_for_a_later_round():
    things = unit("A", A=0), unit("X", A=0), unit("B", 5, A=0), touch("A", "X")
    found = odds(*things, declare("B", face="rear", round=3), rounds=3)
    assert found.details["charges"][0]["made"] == pytest.approx(PASS)
    assert found.details["units"]["X"]["panics"] == pytest.approx(FAIL)


# Detachments


def detachment(**keys):
    return unit("Y", 10, **{"parent": "X", "near": {"X": 2}} | keys)


def test_a_detachment_shoots_with_no_penalty_however_close():
    (volley,) = play(unit("A"), unit("X"), detachment(BS=3, missile="bow"), declare(distance=1)).told(
        "volley"
    )
    assert (volley["who"], volley["shots"], volley["need"]) == ("Y", 5, 4)


def test_a_detachment_counter_charges_the_flank_and_strikes_first():
    fight = play(unit("A", I=9), unit("X"), detachment(), declare())
    assert fight.told("charge_made")[1]["face"] in ("left", "right")
    assert list(dict.fromkeys(fight.order)) == ["Y", "A", "X"]
    assert ("ranks" in fight.scores[0], fight.scores[1]["flank"]) == (False, 1)
    assert not fight.asked("A: panic test")


def test_a_counter_charge_takes_a_fear_test():
    found = odds(unit("A", A=0, **FEARSOME), unit("X", A=0, **STEADY), detachment(A=0), declare())
    assert found.details["counter_charges"] == [{"unit": "Y", "against": "A", "made": pytest.approx(PASS)}]


@pytest.mark.parametrize("keys", [{"near": {"X": 3.5}}, {"tactics": {"reaction": "hold"}}, {"M": 0.5}])
def test_a_detachment_that_gives_no_support(keys):
    assert play(unit("A"), unit("X", **STEADY), detachment(**keys), declare())["Y"]["touching"] == []


def test_a_charge_beside_the_parent_causes_no_panic():
    things = unit("A"), unit("X"), unit("B"), unit("C", 5, parent="B"), touch("A", "X", "rear")
    assert not play(*things, declare("B"), declare("C", face="left")).asked("X: panic test")


# A riderless monster

UNSEATED = hero("A", mount=DRAGON, wounds_taken=2)


def test_a_riderless_monster_tests_on_its_own_leadership():
    """Ld 8 fails 10 times in 36, and then each third leaves, attacks and stays."""
    general = hero("B", general=True, Ld=10, near={"A": 1})
    (found,) = odds(UNSEATED, general, unit("X", A=0, **STEADY), declare()).details["charges"]
    assert found["made"] == pytest.approx(26 / 36 + 10 / 108)
    assert (found["not_made"]["stayed"], found["not_made"]["called_off"]) == pytest.approx(
        (10 / 108, 10 / 108)
    )


def test_a_monster_whose_rider_is_shot_tests_at_once():
    dice = {
        "X: hits": 2,
        "A: hits on the rider": 2,
        "A (mount): reaction test": 9,
        "A (mount): monster reaction": 2,
    }
    fight = play(hero("A", mount=DRAGON), gunners(**STEADY), declare(), dice=dice)
    assert (fight["A"]["fate"], fight.fight.state["winner"]) == ("off_table", "Red")


@pytest.mark.parametrize(("options", "fate"), [({}, "standing"), ({"monster_reactions": True}, "off_table")])
def test_a_monster_tests_once_its_combat_is_over(options, fate):
    dice = {"A (mount): hits": [0, 1]} | ({"A (mount): reaction test": 9} if options else {})
    fight = play(UNSEATED, unit("X", 1, **STEADY), charge("A", "X"), dice=dice, rounds=2, options=options)
    assert ([each.round for each in fight.asked("A (mount): reaction test")], fight["A"]["fate"]) == (
        [2] * bool(options),
        fate,
    )


def test_a_monster_that_goes_wild_charges_the_nearest_enemy():
    things = (
        UNSEATED | {"at": [0, 0], "tactics": {"overrun": "never"}},
        unit("X", 1, **STEADY),
        unit("Y", at=[0, 9]),
    )
    dice = {"A (mount): hits": 1, "A (mount): reaction test": 9, "A (mount): monster reaction": 3}
    fight = play(*things, charge("A", "X"), dice=dice, rounds=2, options={"monster_reactions": True})
    assert [(each["who"], each["enemy"]) for each in fight.told("charge_made")] == [("A", "Y")]


def test_a_monster_that_guards_its_rider_never_breaks():
    fight = play(UNSEATED | {"monster_tested": True, "guarding": True}, unit("X"), declare("X", "A"))
    assert (fight.result[0], fight.tests(), fight.asked("A: reaction")) == ("Red", {}, [])


# The table, and what the odds say


def test_with_nothing_to_test_a_declared_charge_is_a_made_one():
    things = unit("A", 6, high_ground=True), unit("X", 6), hero("Y", general=True, Ld=9, near={"X": 11.9})
    declared, charged = (odds(*things, each, rounds=None) for each in (declare(), charge("A", "X")))
    assert declared.wins == pytest.approx(charged.wins)


def test_coordinates_give_the_distance_and_the_face():
    things = (
        unit("A", at=[0, 0]),
        unit("X", at=[-1, 7], facing=270),
        {"unit": "A", "against": "X", "declared": True},
    )
    (told,) = play(*things).told("charge_declared")
    assert (told["face"], told["distance"]) == ("left", pytest.approx(7 - 50 / 25.4, abs=0.01))


def test_a_charger_with_coordinates_starts_there():
    fight = Played(table(unit("A", at=[2, 3]), unit("X"), declare(distance=5)), rounds=0)
    assert (fight["A"]["place"]["at"], fight["X"]["place"]["at"]) == ([2, 3], [2, 8])


@pytest.mark.parametrize(
    ("things", "message"),
    [
        ([declare(distance=8.5)], '"X" is 8.5 inches away, and "A" can charge only 8'),
        ([declare(charged=True)], "either declared or already made"),
        ([unit("Y"), touch("A", "Y"), declare()], '"A" is in combat'),
        ([declare(), declare("X", "A")], "already have a contact"),
    ],
)
def test_a_charge_that_could_not_be_is_refused(things, message):
    with pytest.raises(fracas.InputError, match=message):
        table(unit("A"), unit("X"), *things)


def test_a_game_master_may_declare_a_charge_in_mid_fight():
    fight = play(*LOCKED, unit("B", 5)).fight
    fight.set('contact += {unit="B", against="X", face="rear", declared=true}')
    assert (fight.pending.who, fight.pending.purpose, fight.pending.round) == ("X", "panic test", 2)


def test_a_made_charge_says_what_its_declaration_would_have_risked():
    def notes(*things):
        return [each for each in odds(*things).assumptions if "taken as made" in each]

    assert notes(unit("A"), unit("X")) == []
    assert notes(unit("A", Ld=5), unit("X", **FEARSOME))[0].endswith("contact is made 27.8% of the time.")
    assert notes(unit("A", **FEARSOME), unit("X"))[0].endswith("target's blows 41.7% of the time.")
    # One shot, on 5+ and then on 3+
    assert notes(unit("A"), gunners(models=1))[0].endswith("hurt on the way 22.2% of the time.")
    # Four artillery dice, with their misfires, at a chariot and its rider have too many outcomes to list.
    cannon = gunners(models=4, missile={"range": 24, "S": 4, "shots": "artillery"})
    assert notes(unit("A", 1, **CHARIOT), hero("B", "A"), cannon)[0].endswith("could change the odds.")
    with speaking("fr"):
        assert any("27,8" in each for each in odds(unit("A", Ld=5), unit("X", **FEARSOME)).assumptions)


def test_one_against_one_still_goes_to_the_kernel(monkeypatch):
    scenario = table(unit("A", 30, command=["champion"], rules=["fear"]), gunners(models=20), declare())
    monkeypatch.setattr(type(game_of(scenario)), "exact_budget", lambda *_given: 0)
    assert fracas.odds(scenario).method == "exact"


def test_advice_covers_the_reaction():
    scenario = table(unit("A", 2, A=0, **STEADY), gunners(models=2, A=0, **STEADY), declare())
    (advice,) = [
        each for each in Adviser().advise(start_of(scenario), [1]) if each.prompt.purpose == "reaction"
    ]
    wins = {each.option: each.odds.wins["Red"] for each in advice.options}
    assert wins == pytest.approx({"hold": 0, "stand and shoot": (2 / 9) ** 2})


def test_the_odds_say_who_wins_a_challenge():
    """Each blow kills one time in four, and B strikes first: 1/4 in one round, and 4/7 in the end."""
    keen = hero("B", W=1, A=1, tactics={"challenge": "issue"}, I=5, **STEADY)
    things = keen, hero("Y", W=1, A=1, **STEADY), touch("B", "Y")
    (first,), (whole,) = (odds(*things, rounds=rounds).details["challenges"] for rounds in (1, None))
    assert (first["fought"], first["undecided"]) == pytest.approx((1, 9 / 16))
    assert first["wins"] == pytest.approx({"B": 1 / 4, "Y": 3 / 16})
    assert whole["wins"] == pytest.approx({"B": 4 / 7, "Y": 3 / 7})


@pytest.mark.parametrize(("rules", "move"), [([], 14), (["unslowed by barding"], 16)])
def test_barding_shortens_a_charge_unless_the_steed_is_bred_to_it(rules, move):
    knights = unit("A", 5, mount={"profile": HORSE}, gear=["barding"], rules=rules)
    assert play(knights, unit("X"), declare()).told("charge_declared")[0]["move"] == move


def test_a_charge_that_nothing_can_stop_is_certain():
    for models in range(16, 25):
        assert made(unit("A", models), unit("X", save=5), declare()) == 1
