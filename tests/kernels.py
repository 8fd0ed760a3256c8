"""Holds a kernel against the general path."""

from math import sqrt

import pytest

from fracas.analysis.exact.solver import ExactSolver
from fracas.analysis.result import summarise
from fracas.core.position import GameState
from fracas.core.scenario.checked import game_of
from fracas.referee.referee import Referee


def start_of(scenario):
    game = game_of(scenario)
    return GameState(game, game.start)


def in_mid_fight(scenario, seed, answers):
    referee = Referee(scenario, seed, None)
    game_state = referee.game_state() if referee.pending else start_of(scenario)
    for _answer in range(answers):
        if referee.pending:
            game_state = referee.game_state()
            referee.answer()
    return game_state


def figures(view, path=()):
    """Every figure of some odds, by its path."""
    if isinstance(view, list):
        view = dict(enumerate(view))
    if not isinstance(view, dict):
        return {path: view}
    return {key: value for name, part in view.items() for key, value in figures(part, (*path, name)).items()}


def by_kernel(game_state, rounds):
    totals = ExactSolver(game_state, 10**6).hand_over(game_state.game.kernel(), rounds, 1)
    return summarise("any", game_state.game, totals, rounds, None)


def by_the_rules(game_state, rounds):
    return summarise("any", game_state.game, ExactSolver(game_state, 10**7).solve(rounds), rounds, None)


def solves_as_the_rules_do(game_state, rounds):
    are_equal(by_kernel(game_state, rounds), by_the_rules(game_state, rounds))


def are_equal(odds, others):
    found, expected = figures(odds.to_dict()), figures(others.to_dict())
    for path in expected.keys() | found.keys():
        figure = expected.get(path, 0)
        near = pytest.approx(figure, abs=2e-10, rel=1e-8) if isinstance(figure, int | float) else figure
        assert found.get(path, 0) == near, path


def is_near(sampled, exact):
    """Every chance is within five standard deviations, and nothing impossible happened."""
    found, expected = figures(sampled.to_dict()), figures(exact.to_dict())
    for path in found.keys() | expected.keys():
        if {"wins", "reasons", "fates", "remaining", "spread"} & set(path):
            chance = expected.get(path, 0)
            margin = (
                5 * sqrt(abs(chance * (1 - chance)) / sampled.samples) + 4 * bool(chance) / sampled.samples
            )
            assert abs(found.get(path, 0) - chance) <= margin, path
