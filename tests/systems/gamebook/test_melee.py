"""G1 to G5. Dice are given in the order of the rules: the enemy's first."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest

import fracas
from helpers import fates, gamebook, played, remaining, told

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


def opponents(fight):
    return {name: each["opponents"] for name, each in fight.state["combatants"].items()}


def test_a_duel_is_a_race_of_wounds():
    leads = [a + b + 9 - c - d - 8 for a, b, c, d in product(range(1, 7), repeat=4)]
    p = Fraction(sum(lead > 0 for lead in leads), sum(lead != 0 for lead in leads))
    # The hero needs 4 wounds before he takes 3.
    ways = {taken: comb(3 + taken, taken) * p**4 * (1 - p) ** taken for taken in range(3)}
    odds = fracas.odds(gamebook([(9, 6)], [(8, 7)]))
    assert odds.wins["Party"] == pytest.approx(float(sum(ways.values())))
    assert odds.combatants["A"].remaining[4] == pytest.approx(float(ways[1]))
    assert odds.rounds.spread[3] == pytest.approx(float((1 - p) ** 3))
    passing = fracas.odds(gamebook([(9, 6)], [(8, 7)], ties="pass"))
    assert passing.wins == pytest.approx(odds.wins)
    assert passing.rounds.mean == pytest.approx(odds.rounds.mean * 1296 / sum(lead != 0 for lead in leads))


def test_a_tie_is_rolled_again_within_the_round_or_passes():
    assert remaining(played(gamebook([(8, 6)], [(8, 6)]), "3 3 3 3" + WIN, rounds=1)) == {"A": 6, "X": 4}
    assert played(gamebook([(8, 6)], [(8, 6)], ties="pass"), "3 3 3 3").pending.round == 2


def test_the_spare_enemy_goes_to_the_highest_die_and_ties_roll_again():
    fight = played(gamebook([(8, 6)] * 3, [(8, 6)] * 4), "5 2 5  1 3")
    assert opponents(fight)["C"] == ["Z", "W"]


def test_only_those_with_the_fewest_opponents_roll_unless_all_do():
    assert opponents(played(gamebook([(8, 6)] * 2, [(8, 6)] * 4), "6 1"))["B"] == ["Y", "W"]
    everyone = gamebook([(8, 6)] * 2, [(8, 6)] * 4, spare_enemies="all roll")
    assert opponents(played(everyone, "6 1  6 1"))["A"] == ["X", "Z", "W"]


def test_a_free_fighter_relieves_his_comrade_of_the_last_listed_opponent():
    fight = played(gamebook([(8, 6), (8, 6)], [(8, 6), (8, 2), (8, 6)]), "6 1" + WIN + "1 1" + WIN)
    assert told(fight, "relieves") == [{"who": "B", "opponent": "Z", "comrade": "A"}]


def test_the_player_places_the_party():
    fight = played(gamebook([(8, 6)] * 3, [(8, 6)] * 2), "", ["C", "B", "Y"])
    assert opponents(fight) == {"A": ["Y"], "B": ["Y"], "C": ["X"], "X": ["C"], "Y": ["A", "B"]}


@pytest.mark.parametrize(("extra", "left"), [("4 4", 4), ("3 4", 6), ("1 1", 6)])
def test_an_extra_opponent_wounds_or_is_parried_even_as_the_target_dies(extra, left):
    fight = played(gamebook([(8, 6)], [(8, 2), (8, 6)]), "1 1 3 4 " + extra, rounds=1)
    assert remaining(fight) == {"A": left, "X": 0, "Y": 6}


@pytest.mark.parametrize(("tactic", "target"), [("first", "X"), ("weakest", "Y"), ("strongest", "Z")])
def test_target_tactics(tactic, target):
    scenario = gamebook([(8, 6, {"tactics": {"target": tactic}})], [(8, 6), (8, 4), (8, 8)])
    assert fracas.Fight(scenario).pending.default == target


@pytest.mark.parametrize(
    ("mode", "dice", "left"),
    [
        ("fresh roll", "1 1 6 6  2 2 1 1", {"A": 4, "X": 4, "Y": 6}),
        ("highest wins", "1 1 3 3 4 4", {"A": 4, "X": 6, "Y": 6}),
        ("highest wins", "5 5 3 3 5 5", {"A": 4, "X": 6, "Y": 6}),
        ("highest wins", "1 1 4 4 4 4  1 1 5 5 4 4", {"A": 6, "X": 4, "Y": 6}),
        ("one at a time", WIN, {"A": 6, "X": 4, "Y": 6}),
    ],
)
def test_other_books_ways_of_being_outnumbered(mode, dice, left):
    fight = played(gamebook([(8, 6)], [(8, 6), (8, 6)], outnumbered=mode), dice, rounds=1)
    assert (remaining(fight), fight.pending) == (left, None)


def test_surrender_is_a_win_for_the_enemy_and_nobody_dies():
    odds = fracas.odds(gamebook([(8, 6, {"tactics": {"surrender_at": 4}})], [(8, 2)], may_surrender=True))
    assert odds.wins == pytest.approx({"Party": 0.5, "Enemy": 0.5})
    assert odds.combatants["A"].fates == pytest.approx({"standing": 0.5, "surrendered": 0.5})
    assert odds.rounds.spread == pytest.approx({1: 1})


def test_escape_waits_for_its_round_and_costs_a_wound_each():
    scenario = gamebook([(8, 6), (8, 2)], [(8, 6), (8, 6)], may_escape_after=1)
    fight = played(scenario, WIN + WIN, ["X", "escape"])
    assert fates(fight) == {"A": "escaped", "B": "dead", "X": "standing", "Y": "standing"}
    assert (remaining(fight)["A"], fight.state["winner"]) == (4, "Enemy")


def test_a_side_loses_with_its_leader():
    fight = played(gamebook([(8, 2, {"leader": True}), (8, 6)], [(8, 6), (8, 6)]), LOSE + WIN)
    assert (fight.state["winner"], fight.state["reason"]) == ("Enemy", "leader_dead")


def test_both_sides_can_lose_in_one_round():
    fight = played(
        gamebook([(8, 6), (8, 2, {"leader": True})], [(8, 2, {"leader": True}), (8, 6)]), WIN + LOSE
    )
    assert (fight.state["finished"], fight.state["winner"], fight.state["reason"]) == (
        True,
        None,
        "both_lost",
    )


def test_a_fight_that_nobody_can_win_ends_at_once():
    scenario = gamebook([(8, 6, {"damage": 0})], [(8, 6, {"damage": 0})])
    assert fracas.Fight(scenario).state["reason"] == "stalemate"
    assert fracas.odds(scenario, method="sampled", samples=5).reasons == {"stalemate": 1}


def test_a_scenario_can_start_in_mid_fight():
    wounded = gamebook([(9, 12, {"wounds": 6})], [(8, 9, {"wounds": 2})])
    assert fracas.odds(wounded).wins == pytest.approx(fracas.odds(gamebook([(9, 6)], [(8, 7)])).wins)
    paired = gamebook([(8, 6, {"opponents": ["Y"]}), (8, 6)], [(8, 6), (8, 6)])
    assert opponents(fracas.Fight(paired))["B"] == ["X"]
