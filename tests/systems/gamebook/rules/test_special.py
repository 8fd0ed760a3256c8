"""G6 and G7."""

import pytest

import fracas
from fracas.systems.gamebook.rules.special import SPECIALS
from fracas.systems.gamebook.scenario import Fighter
from helpers import fates, gamebook, played, remaining

WIN, LOSE = " 1 1 6 5 ", " 6 5 1 1 "
LUCKY, UNLUCKY = " 3 4 ", " 4 4 "


@pytest.mark.parametrize(
    ("dice", "left"),
    [(WIN + LUCKY, (8, 4)), (WIN + UNLUCKY, (8, 7)), (LOSE + LUCKY, (7, 8)), (LOSE + UNLUCKY, (5, 8))],
)
def test_luck_changes_the_wound_and_drops_either_way(dice, left):
    fight = played(gamebook([(8, 8, {"luck": 7})], [(8, 8)]), dice, ["yes"], rounds=1)
    assert tuple(remaining(fight).values()) == left
    assert fight.state["combatants"]["A"]["luck"] == 6


def test_luck_to_survive_comes_before_death():
    hero = (8, 2, {"luck": 7, "tactics": {"luck": "to survive"}})
    assert fracas.odds(gamebook([hero], [(8, 2)])).wins["Party"] == pytest.approx(1 / 2 + 1 / 2 * 21 / 36 / 2)


def test_a_luck_test_comes_between_the_wound_and_the_extra_opponent():
    hero = (8, 8, {"luck": 7, "tactics": {"luck": "always", "keep_luck": 6}})
    fight = played(gamebook([hero], [(8, 8), (8, 8)]), WIN + LUCKY + "6 6", rounds=1)
    assert (remaining(fight), fight.pending) == ({"A": 6, "X": 4, "Y": 8}, None)


@pytest.mark.parametrize(
    ("hero", "enemy", "dice", "left"),
    [
        ({}, {"damage": 4}, LOSE, (4, 8)),
        ({}, {"damage_taken": 1}, WIN, (8, 7)),
        ({"attack_bonus": -2}, {}, "3 3 3 4", (6, 8)),
        ({"non_combatant": True}, {}, "3 3 4 4", (6, 8)),
        ({}, {"attack_strength": 15}, "4 4", (8, 6)),
        ({}, {"damage_each_round": 1}, WIN, (7, 6)),
        ({}, {"damage_each_round": 1, "damage_each_round_on": [1, 2]}, WIN + "2" + WIN + "3", (7, 4)),
        ({"kills_on": "doubles"}, {}, "6 5 1 1", (8, 0)),
        ({"kills_on": "double 6"}, {}, "1 1 5 5  6 6 6 6", (8, 0)),
        ({"kill_die_on": [6]}, {}, WIN + "5" + WIN + "6", (8, 0)),
        ({"shield_on": [6]}, {}, LOSE + "6" + LOSE + "5", (5, 8)),
        ({}, {"skill_drain": 2}, LOSE + "3 3 3 4", (4, 8)),
        ({}, {"kills_after_wins": 2}, LOSE + WIN + LOSE, (4, 6)),
        ({}, {"kills_after_wins": 2}, LOSE + LOSE, (0, 8)),
        ({}, {"extra_attacks": 1}, WIN + "6 6", (6, 6)),
    ],
)
def test_special_rules(hero, enemy, dice, left):
    assert tuple(remaining(played(gamebook([(8, 8, hero)], [(8, 8, enemy)]), dice)).values()) == left


def test_a_creature_with_two_attacks_can_wound_two_opponents():
    fight = played(gamebook([(8, 8)] * 3, [(8, 8, {"attacks": 2})]), LOSE + "1 1 1 1", rounds=1)
    assert remaining(fight) == {"A": 6, "B": 6, "C": 8, "X": 8}


@pytest.mark.parametrize(
    ("hero", "enemy", "options", "dice"),
    [
        ({}, {}, {"stop_after_rounds": 2}, WIN + LOSE),
        ({}, {"stop_at_stamina": 4}, {}, WIN + WIN),
        ({"stop_after_wins": 2}, {}, {}, WIN + LOSE + WIN),
        ({}, {"stop_on_attack_strength": 20}, {}, LOSE + "6 6 6 6"),
    ],
)
def test_the_book_can_stop_a_fight(hero, enemy, options, dice):
    state = played(gamebook([(8, 8, hero)], [(8, 8, enemy)], **options), dice).state
    assert (state["winner"], state["reason"]) == (None, "stopped")


def test_equal_fixed_strengths_do_not_tie_for_ever():
    fixed = {"attack_strength": 15, "damage_each_round": 2}
    assert fracas.odds(gamebook([(8, 4, fixed)], [(8, 2, fixed)])).wins["Party"] == 1


@pytest.mark.parametrize("first", ["party", "enemy"])
def test_phasers_hit_strictly_below_skill_and_fire_in_turn(first):
    mine, theirs = 26 / 36, 15 / 36
    decided = 1 - (1 - mine) * (1 - theirs)
    odds = fracas.odds(gamebook([(9, 20, {"phaser": "stun"})], [(7, 20)], mode="phasers", fires_first=first))
    wins = mine / decided * (1 if first == "party" else 1 - theirs)
    assert odds.wins["Party"] == pytest.approx(wins)
    assert odds.combatants["X"].fates["stunned"] == pytest.approx(wins)


def test_a_fighter_who_is_hit_does_not_fire_back():
    fight = played(gamebook([(9, 8)], [(7, 8), (7, 8)], mode="phasers"), "1 1")
    assert fight.pending.who == "Y"


def test_a_ship_loses_2_4_or_6_and_is_destroyed_by_a_hit_at_0():
    hit, miss = " 1 1 ", " 6 6 "
    scenario = gamebook([(9, 12)], [(9, 12)], mode="ships")
    dice = hit + "6 5" + miss + hit + "6 5" + miss + hit + "6 6"
    fight = played(scenario, dice)
    assert (remaining(fight)["X"], fates(fight)["X"]) == (0, "standing")
    assert fates(played(scenario, dice + miss + hit))["X"] == "destroyed"
    sooner = gamebook([(9, 12)], [(9, 12)], mode="ships", ship_destroyed="at 0")
    assert fates(played(sooner, dice))["X"] == "destroyed"


def test_a_key_that_plays_no_part_is_named():
    odds = fracas.odds(gamebook([(9, 8, {"damage": 4})], [(7, 8)], mode="phasers"))
    assert any("damage" in note for note in odds.assumptions)


def test_every_special_key_has_its_record():
    keys = list(Fighter.model_fields)
    assert keys[keys.index("damage") : keys.index("wounds")] == list(SPECIALS)
