"""F3 to F6: dice, hits, damage and wounds."""

import pytest

import fracas
from helpers import told
from systems.firefight.arena import (
    GRENADE,
    arena,
    duel,
    gun,
    of,
    play,
    ship,
    wall,
)

CRATE = {"name": "Crate", "size": [1, 2]}


@pytest.mark.parametrize(
    ("a", "x", "obstacles", "steps", "die"),
    [
        ({}, {}, [], {}, "normal"),
        ({}, {"at": [20, 0], "cover": True}, [], {"point_blank": 2, "cover": -1}, "easy"),
        (
            {},
            {"at": [20.1, 0], "unaware": True, "moving": True},
            [],
            {"unaware": 1, "target_moved": -1},
            "normal",
        ),
        ({"skills": {"Rifles": 3}, **gun(skill="rifles")}, {}, [], {"high_aim": 1}, "easy"),
        (gun(aim=10), {"size": "small"}, [], {"small": -1}, "hard"),
        (gun(aim=3), {"size": "large"}, [], {"low_aim": -1, "large": 1}, "normal"),
        ({}, {}, [CRATE | {"at": [28, 0]}], {"cover": -1}, "hard"),
        ({}, {}, [CRATE | {"at": [2, 0]}], {}, "normal"),
        ({}, {}, [CRATE | {"at": [28, 2]}], {}, "normal"),
        ({"equipment": [{"name": "Scope", "range_bonus": 20}]}, {}, [], {"point_blank": 2}, "easy"),
        ({}, {"equipment": [{"name": "Cloak", "defence_bonus": 5}]}, [], {"low_aim": -1}, "hard"),
    ],
)
def test_the_die_and_its_reasons(a, x, obstacles, steps, die):
    attack = told(play(duel(a, x, obstacles), 1), "attack")[0]
    assert (attack["circumstances"], attack["die"]) == (steps, die)


def test_a_move_hinders_the_mover_in_that_phase_and_its_attackers_until_its_next_action():
    fight = play(duel(), "hold", "move 0,1", 1, "move 30,1", 1)
    assert [each["circumstances"] for each in told(fight, "attack")] == [
        {"attacker_moved": -1},
        {"target_moved": -1},
    ]
    assert of(fight, "A", "moving") is False


def test_a_side_is_unaware_only_until_it_is_attacked():
    fight = play(arena([{}], [{"unaware": True}, {"unaware": True}]), 1, "attack Y", 1)
    assert [each["die"] for each in told(fight, "attack")] == ["easy", "normal"]


@pytest.mark.parametrize(
    ("x", "options", "chances"),
    [
        ({"unaware": True}, {}, (1, 2, 3)),
        ({}, {}, (2, 2, 2)),
        ({"cover": True}, {}, (3, 2, 1)),
        ({"defence": 8}, {}, (4, 0, 2)),
        ({}, {"normal": {"mixed": 2}}, (1, 3, 2)),
        ({"cover": True}, {"circumstances": {"cover": 0}}, (2, 2, 2)),
    ],
)
def test_faces_in_six_that_miss_graze_or_land_the_whole_burst(x, options, chances):
    scenario = duel({"initiative": 1, **gun(burst=2)}, x | {"weapon": []}, ties="first side", **options)
    left = fracas.odds(scenario, 1).combatants["X"].remaining
    assert [6 * left.get(life, 0) for life in (9, 7, 3)] == pytest.approx(chances)


@pytest.mark.parametrize(
    ("attack", "dodge", "bonus", "life"),
    [
        (6, 1, 5, 6),
        (6, 4, 5, 6),
        (6, 6, 1, 9),
        (6, 6, 0, 6),
        (3, 6, 0, 9),
        (3, 4, 1, 9),
        (3, 4, 0, 7),
        (3, 1, 5, 7),
    ],
)
def test_against_a_dodge(attack, dodge, bonus, life):
    fight = play(duel({}, {"dodge": bonus}), "attack X", "yes", attack, dodge)
    assert of(fight, "X", "remaining", "actions") == (life, 0)


@pytest.mark.parametrize(
    ("x", "dodges"), [({"life": 6}, "yes"), ({"life": 7}, "no"), ({"life": 6, "shields": 1}, "no")]
)
def test_by_default_a_fighter_dodges_an_attack_that_could_kill(x, dodges):
    assert (
        play(
            duel(gun(burst=2), x | {"tactics": {}, "initiative": 2}, ties="first side"), "attack X"
        ).pending.default
        == dodges
    )


@pytest.mark.parametrize(
    ("weapon", "options", "left"),
    [
        ({}, {}, (0, 18)),  # 4 to shields; then 1 to shields and 1 to protection
        ({"burst": 3}, {}, (0, 15)),
        ({"burst": 3}, {"burst_damage": "summed"}, (0, 14)),
        ({"piercing": 2}, {}, (0, 17)),
        ({"bypass_shields": True}, {}, (5, 14)),
    ],
)
def test_the_layers(weapon, options, left):
    scenario = duel(
        gun(**{"damage": 4, "burst": 2} | weapon), {"life": 20, "shields": 5, "protection": 1}, **options
    )
    assert of(play(scenario, 6), "X", "shields", "remaining") == left


def test_one_point_of_protection_is_spent_a_turn_and_any_number_in_the_exploit_phase():
    x = {"life": 30, "protection": 3, "tactics": {"dodge": "never", "spend_protection": "always"}}
    # 6 - 3 - 1 spent, then 6 - 2.
    assert of(play(duel(gun(damage=6), x), 6, 6), "X", "remaining", "protection") == (24, 2)
    fight = play(duel(gun(damage=6), x | {"exploit_phase": 2}), 6)
    assert of(fight, "X", "remaining", "protection", "actions") == (30, 0, 1)


@pytest.mark.parametrize(("life", "left"), [(3, (1, 1)), (2, (1, 0)), (1, (0, 1))])
def test_by_default_protection_is_spent_only_if_that_saves_a_life(life, left):
    x = {"life": life, "protection": 1, "tactics": {"dodge": "never"}}
    assert of(play(duel({}, x), 6), "X", "remaining", "protection") == left


def test_a_grave_wound_fells_once_keeps_cover_and_ends_dodging():
    fight = play(duel({"initiative": 3}, {"life": 12, "cover": True, "initiative": 2}), 6)
    assert of(fight, "X", "remaining", "fallen") == (9, False)
    assert of(play(fight, 6, 1), "X", "remaining", "fallen", "gravely_wounded") == (6, True, True)
    play(fight, 1, 1, 1, "stand", "attack X")
    assert (fight.pending.purpose, of(fight, "X", "cover")) == ("attack", True)
    assert of(play(fight, 6), "X", "remaining", "fallen") == (3, False)


@pytest.mark.parametrize(
    ("dice", "at", "caught"),
    [
        ([6], [30, 0], ["Drum", "B", "X"]),
        ([3, 1], [32, 0], ["Drum", "X"]),
        ([3, 2], [31, 1.73], ["Drum", "X", "Y"]),
        ([1, 4], [24, 0], ["B"]),
    ],
)
def test_a_grenade_scatters_over_a_wall_and_catches_everything_near(dice, at, caught):
    drum = {"name": "Drum", "kind": "object", "at": [32, 0], "armour": 4}
    scenario = arena(
        [{"weapon": [GRENADE]}, {"at": [27, 0]}], [{}, {"at": [31, 4]}], [drum, wall([9, 0], [1, 9])]
    )
    fight = play(scenario, 6, 1, "throw at X")
    assert fight.pending.purpose == "attack"  # nobody is asked to dodge
    blast = told(play(fight, *dice), "blast")[0]
    assert (blast["at"], blast["caught"]) == (at, caught)
    assert {each["who"]: each["was"] - each["remaining"] for each in told(fight, "wound")} == dict.fromkeys(
        caught, 4
    )


def test_a_blast_that_kills_both_sides_leaves_no_winner():
    fight = play(duel({"life": 1, "weapon": [GRENADE]}, {"life": 1, "at": [1, 0]}), "throw", 6)
    assert (fight.state["winner"], fight.state["reason"]) == (None, "both_lost")


PARTS = [{"name": "Sight", "aim_bonus": 4}, {"name": "Drones", "repair": 1, "action": True}]


def test_a_ship_loses_equipment_then_slots_and_only_equipment_can_be_repaired():
    fight = play(duel({}, ship(20, 4, equipment=PARTS)), 6, 2)
    assert of(fight, "X", "remaining", "structure", "actions") == (17, 3, 1)
    assert of(fight, "X", "weapons")[0]["aim"] == 8
    play(fight, 6, 1, "use Drones")
    assert [(each["item"], each["slot_lost"]) for each in told(fight, "knocked_out")] == [
        ("Sight", False),
        ("Gun", True),
    ]
    assert told(fight, "working_again") == [{"who": "X", "item": "Sight"}]
    assert of(fight, "X", "remaining", "structure") == (15, 2)
    assert of(fight, "X", "weapons")[0]["knocked_out"]


def test_a_ship_is_destroyed_at_0_armour_or_with_overflow_at_0_structure():
    assert of(play(duel({}, ship(3, 4)), 6), "X", "fate") == "destroyed"
    fight = play(duel({}, ship(2, 4), structure_damage="overflow"), 6)
    assert of(fight, "X", "fate", "remaining", "structure") == ("standing", 0, 3)
    assert of(play(fight, 6), "X", "fate") == "destroyed"


def test_stun_and_lasting_effects_need_to_get_past_the_shields():
    flamer = gun(damage=1, stun=1, damage_each_turn=2, defence_bonus=-2, turns=2)
    fight = play(duel(flamer, {"shields": 1, "protection": 1}), 6)
    assert of(fight, "X", "actions", "conditions") == (1, [])
    play(fight, 6)
    assert told(fight, "loses_actions") == [{"who": "X", "cause": "stun", "lost": 1, "actions": 0}]
    assert of(fight, "X", "remaining", "defence") == (7, 5)
    assert of(play(fight, 1, 1, 1), "X", "remaining", "defence") == (5, 7)


def test_shields_recharge_at_the_end_of_a_turn_up_to_their_full_value():
    x = {"shields": 6, "shield_recharge": 1, "equipment": [{"name": "Cell", "shield_recharge": 3}], "life": 1}
    fight = play(duel({}, x), 6, 6, 1)
    assert of(fight, "X", "shields") == 4
    assert of(play(fight, 1, 1, 1), "X", "shields") == 6


def test_a_special_action_lends_its_effects_for_its_turns():
    focus = {"name": "Focus", "piercing": 3, "aim_bonus": 3, "dodge_bonus": 1, "uses": 1}
    fight = play(duel({"special": [focus]}, {"protection": 3}))
    assert fight.pending.default == "use Focus on A"
    assert of(play(fight, None), "A", "dodge") == 1
    assert of(play(fight, 4), "X", "remaining") == 6
    assert of(fight, "A", "conditions") == []
