"""Best play, against recursions that are written from the rules and share nothing with the solver."""

from functools import cache
from importlib import import_module
from itertools import product

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis.advice.best_odds import tactics_of
from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import compute_odds
from fracas.core.game import Combatant, Ending, Game
from fracas.core.position import GameState, start_of
from fracas.core.table import yes_or_no
from fracas.systems import system_named, system_names
from helpers import gamebook

TWO_DICE = {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}


def lucky(luck):
    return sum(chance for total, chance in TWO_DICE.items() if total <= luck)


def decided(skill, other):
    """The chance of each pair of Attack Strengths, given that ties are rolled again."""
    pairs = {
        (a + skill, b + other): TWO_DICE[a] * TWO_DICE[b]
        for a, b in product(TWO_DICE, TWO_DICE)
        if a + skill != b + other
    }
    return {pair: chance / sum(pairs.values()) for pair, chance in pairs.items()}


def lone_hero(skill, stamina, luck, enemies, rounds=None):
    """The best chance of a hero who meets every enemy at once. He knows only the dice rolled so far."""

    def maybe_luck(luck, then, plain, good, bad):
        if luck < 2:
            return then(plain, luck)
        tested = lucky(luck) * then(good, luck - 1) + (1 - lucky(luck)) * then(bad, luck - 1)
        return max(then(plain, luck), tested)

    @cache
    def extras(life, luck, lives, strength, waiting, rounds):
        if not waiting or life <= 0:
            return value(life, luck, lives, rounds)
        hit = sum(chance for total, chance in TWO_DICE.items() if total + enemies[waiting[0]][0] > strength)

        def then(damage, luck):
            return extras(life - damage, luck, lives, strength, waiting[1:], rounds)

        return hit * maybe_luck(luck, then, 2, 1, 3) + (1 - hit) * then(0, luck)

    def attack(life, luck, lives, target, rounds):
        others = tuple(n for n, left in enumerate(lives) if left and n != target)
        total = 0
        for (mine, theirs), chance in decided(skill, enemies[target][0]).items():

            def deal(damage, luck, mine=mine):
                hurt = tuple(max(0, left - damage * (n == target)) for n, left in enumerate(lives))
                return extras(life, luck, hurt, mine, others, rounds)

            def take(damage, luck, mine=mine):
                return extras(life - damage, luck, lives, mine, others, rounds)

            total += chance * maybe_luck(luck, *((deal, 2, 4, 1) if mine > theirs else (take, 2, 1, 3)))
        return total

    @cache
    def value(life, luck, lives, rounds):
        if life <= 0 or not any(lives):
            return float(life > 0)
        if rounds == 0:
            return 0.0
        return max(
            attack(life, luck, lives, n, rounds and rounds - 1) for n, left in enumerate(lives) if left
        )

    return value(stamina, luck, tuple(each[1] for each in enemies), rounds)


@pytest.mark.parametrize(
    ("skill", "stamina", "luck", "enemies", "rounds"),
    [
        (8, 8, 9, [(10, 7)], None),
        (8, 8, 9, [(10, 7)], 3),
        (10, 10, 0, [(7, 8), (10, 2)], None),
        # Luck comes between the rolls here, so a solver that saw the later ones would do better.
        (9, 4, 6, [(8, 3), (9, 2)], None),
        (11, 3, 3, [(8, 1), (9, 2), (7, 1)], None),
    ],
)
def test_a_lone_hero_picks_his_targets_and_his_luck(skill, stamina, luck, enemies, rounds):
    odds = fracas.odds(gamebook([(skill, stamina, {"luck": luck})], enemies), rounds, "auto", True)
    assert (odds.play, odds.method) == ("optimal", "exact")
    assert odds.wins["Party"] == pytest.approx(lone_hero(skill, stamina, luck, enemies, rounds), abs=1e-10)


def test_a_spare_crewman_and_the_pairing_are_chosen_too():
    party, enemies = [(7, 2), (11, 4), (9, 4)], [(7, 2), (11, 6)]
    best = fracas.odds(gamebook(party, enemies), best=True).wins["Party"]
    pairings = [
        fracas.odds(
            gamebook([(*each, {"opponents": [foe]}) for each, foe in zip(party, foes, strict=True)], enemies)
        )
        for foes in product("XY", repeat=3)
        if len(set(foes)) == 2
    ]
    assert best >= max(each.wins["Party"] for each in pairings) - 1e-12
    assert best > fracas.odds(gamebook(party, enemies)).wins["Party"] + 0.01


@pytest.mark.parametrize("system", system_names())
@settings(max_examples=8)
@given(data=st.data(), rounds=st.sampled_from([None, 1, 2]))
def test_best_play_is_never_worse_than_any_tactic(system, data, rounds):
    scenario = fracas.load(data.draw(import_module(f"conformance.scenarios.{system}").small))
    game_state, side = start_of(scenario).game_state, scenario.sides[0]
    solver = BestPlaySolver(game_state.game, 0, rounds)
    try:
        root, value = solver.solve(game_state, 3000)
    except OverBudget:
        reject()
    best = compute_odds(system, solver.played(root, False), rounds, "exact").wins[side]
    assert best == pytest.approx(value, abs=1e-9)
    assert best >= fracas.odds(scenario, rounds, "exact").wins[side] - 1e-9
    names = [each.name for each in game_state.game.combatants if each.side == 0]
    for tactic, word in tactics_of(system_named(system)):
        try:
            other = fracas.load(scenario.to_dict(), changes=[f'"{n}".tactics.{tactic}={word}' for n in names])
        except fracas.InputError:
            continue
        assert best >= fracas.odds(other, rounds, "exact").wins[side] - 1e-9, (tactic, word)


class Dawdle(Game):
    """Before each round one may wait, which costs nothing, or else roll to win on 4 or more."""

    sides, combatants, start = ("A", "B"), (Combatant("a", 0, "life", 1),), "open"

    def __init__(self, waits):
        self.waits = waits

    def step(self, table, state):
        if table.choose(self.waits, yes_or_no, "wait", 0, "a"):
            return "open"
        return "won" if table.roll(1, "try", "a") > 3 else "lost"

    def between_rounds(self, state):
        return True

    def ending(self, state):
        return None if state == "open" else Ending(int(state == "lost"), state)

    def standing(self, state):
        return [("standing", 1)]

    snapshot = carry_on = None


@pytest.mark.parametrize("waits", [True, False])
def test_an_option_that_only_puts_off_the_win_is_not_taken_for_ever(waits):
    game = Dawdle(waits)
    solver = BestPlaySolver(game, 0)
    root, _value = solver.solve(GameState(game, game.start), 1000)
    assert compute_odds("dawdle", solver.played(root, False)).wins["A"] == pytest.approx(0.5)


def test_best_play_can_be_sampled_and_can_start_in_mid_step():
    scenario = gamebook([(8, 6, {"luck": 9})], [(9, 6)])
    sampled = fracas.odds(scenario, method="sampled", best=True, samples=3000)
    assert sampled.play == "optimal"
    assert abs(sampled.wins["Party"] - lone_hero(8, 6, 9, [(9, 6)])) < 1.5 * sampled.error
    fight = fracas.Fight(scenario)
    fight.answer([1, 1])
    fight.answer([6, 6])
    after = [lone_hero(8, 6, luck, [(9, left)]) for luck, left in ((9, 4), (8, 2), (8, 5))]
    expected = max(after[0], lucky(9) * after[1] + (1 - lucky(9)) * after[2])
    assert fracas.odds(fight, best=True).wins["Party"] == pytest.approx(expected)


def test_a_fight_that_is_too_large_gets_the_best_tactics_and_says_so(monkeypatch):
    monkeypatch.setattr("fracas.analysis.advice.best_play.MOST_STATES", 5)
    monkeypatch.setattr("fracas.analysis.advice.array_layout._MOST_CELLS", 5)
    scenario = gamebook([(10, 10)], [(7, 8), (10, 2)])
    odds = fracas.odds(scenario, best=True)
    weakest = fracas.odds(fracas.load(scenario.to_dict(), changes=["A.target=weakest"]))
    assert (odds.play, odds.wins) == ("best_tactics", weakest.wins)
    assert odds.assumptions[0].startswith("Not optimal")
    assert 'target = "weakest"' in odds.assumptions[0]
    with pytest.raises(fracas.InputError, match="too many states for exact best play"):
        fracas.odds(scenario, method="exact", best=True)
