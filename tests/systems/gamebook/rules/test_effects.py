"""The enemies of real books: G7's dice, early rounds and arrivals, and G8's effects."""

import pytest

import fracas
from helpers import fates, gamebook, played, remaining, told

WIN, LOSE = "1 1 6 6 ", "6 6 1 1 "  # the enemy's dice come first


def against(enemy, dice, own=(), choices=(), **options):
    return played(gamebook([(8, 20, own)], [(8, 10, enemy)], **options), dice, choices)


@pytest.mark.parametrize(
    ("keys", "dice", "lost"),
    [
        ({"damage": "1D6+1"}, LOSE + "4", 5),
        ({"damage": "1D6-2"}, LOSE + "1", 0),
        ({"damage_by": "margin"}, "5 3 2 3", 3),
        ({"damage_by": "higher die"}, "5 3 2 3", 5),
        ({"damage_by": "lower die"}, "5 3 2 3", 3),
        ({"damage_by": "both dice"}, "5 3 2 3", 8),
    ],
)
def test_damage_by_dice(keys, dice, lost):
    assert remaining(against(keys, dice))["A"] == 20 - lost


def test_the_odds_of_damage_by_dice_are_not_left_to_a_kernel():
    # He wins each exchange half the time, and four wounds in six kill him; the second always does.
    odds = fracas.odds(gamebook([(8, 4)], [(8, 2, {"damage": "1D6+1"})]))
    assert odds.wins["Party"] == pytest.approx(1 / 2 + 1 / 2 * 2 / 6 * 1 / 2)
    assert fracas.odds(gamebook([(8, 4)], [(8, 2, {"damage": "1D6+1"})]), best=True).wins == pytest.approx(
        odds.wins
    )


def test_regeneration_stops_at_full_stamina_and_at_death():
    troll = {"effect": {"when": "each round", "every": 2, "whom": "self", "stamina": 3}}
    assert [remaining(against(troll, WIN * n))["X"] for n in (1, 2, 3, 4)] == [8, 9, 7, 8]
    assert remaining(against(troll, LOSE + WIN))["X"] == 10
    assert fates(against(troll, WIN * 2, {"damage": 5}))["X"] == "dead"


def test_an_effect_on_every_third_wound_dealt_or_second_taken():
    wight = {
        "effect": [
            {"when": "wounds", "every": 3, "skill": -1},
            {"when": "is wounded", "every": 2, "stamina": -1},
        ]
    }
    hero = against(wight, LOSE * 2 + WIN * 3 + LOSE * 4).state["combatants"]["A"]
    assert (hero["skill"], hero["remaining"]) == (6, 7)


def test_a_bonus_for_the_first_rounds():
    fight = against({}, WIN * 3, {"attack_bonus": 1, "early_bonus": -3, "early_rounds": 2})
    assert [each["bonus"] for each in told(fight, "attack") if each["who"] == "A"] == [-2, -2, 1]


def test_a_free_opening_blow_is_a_wound_and_may_end_the_fight():
    ambush = {"damage": 3, "effect": {"when": "start", "blow": True}}
    assert remaining(against(ambush, "1 1 " + WIN * 2, {"luck": 9}, ["yes"])) == {"A": 18, "X": 6}
    assert fracas.odds(gamebook([(12, 3)], [(1, 1, ambush)])).wins["Enemy"] == 1


def test_an_enemy_who_arrives_later_is_waited_for():
    late = gamebook([(8, 20)], [(8, 2), (8, 4, {"arrives_after": 2})])
    fight = played(late, LOSE * 2 + LOSE + "6 6")
    assert (remaining(fight)["A"], told(fight, "arrives")) == (12, [{"who": "Y"}])
    waited = played(late, WIN)
    assert (waited.pending.who, waited.pending.round) == ("Y", 3)


def test_test_your_luck_or_suffer():
    gaze = {"attack_strength": 0, "effect": {"when": "start", "on": [1, 2], "test": "luck", "kills": True}}
    assert fracas.odds(gamebook([(8, 9, {"luck": 7})], [(8, 2, gaze)])).wins["Enemy"] == pytest.approx(
        15 / 36 / 3
    )
    luckless = fracas.odds(gamebook([(8, 9)], [(8, 2, gaze)]))
    assert luckless.wins["Enemy"] == pytest.approx(1 / 3)
    assert any("for want of a Luck score" in note for note in luckless.assumptions)


def test_shots_that_cost_stamina_of_the_target_or_of_the_shooter():
    gun = {
        "phaser": "wound",
        "damage": "1D6",
        "effect": {"when": "each round", "whom": "self", "stamina": -1},
    }
    fight = against({"phaser": "wound"}, "1 1 4 1 1 6 6 6 6", gun, mode="phasers")
    assert remaining(fight) == {"A": 15, "X": 6}  # his third shot is paid for, and awaited


@pytest.mark.parametrize(("on_stop", "wins"), [("undecided", (0, 0)), ("win", (1, 0)), ("lose", (0, 1))])
def test_what_a_stop_counts_as(on_stop, wins):
    odds = fracas.odds(
        gamebook([(8, 9)], [(8, 8, {"attack_strength": 0, "stop_at_stamina": 4})], on_stop=on_stop)
    )
    assert tuple(odds.wins.values()) == wins


def test_the_odds_say_how_to_count_a_stop_as_a_win():
    assert any(
        "on_stop" in note
        for note in fracas.odds(gamebook([(8, 9)], [(8, 8, {"stop_at_stamina": 4})])).assumptions
    )


def test_luck_is_tested_while_it_is_high_enough():
    own = {"luck": 9, "tactics": {"luck_on_blows": 9, "luck_on_wounds": 8, "luck_at_stamina": 18}}
    fight = against({}, WIN + "1 1 " + WIN + LOSE + LOSE + "1 1 " + LOSE, own)
    assert (remaining(fight), fight.state["combatants"]["A"]["luck"]) == ({"A": 15, "X": 4}, 7)
