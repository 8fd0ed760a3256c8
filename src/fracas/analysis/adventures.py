"""Exact odds for a whole adventure, where its system has a kernel for it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.exact.table import Budget, ExactTable, OverBudget
from fracas.analysis.optional import is_installed
from fracas.analysis.result import Odds, ShareDone, add_ending, summarise
from fracas.core.adventure.game import Adventure
from fracas.core.game import Game
from fracas.core.kernel import AdventureKernel, TooLarge
from fracas.core.language import _, listed
from fracas.core.position import GameState

MOST_EFFORT = 20  # when exact odds are insisted on
_RUNS = 200_000  # to finish the step in hand, and to roll the scores


class Solver(NamedTuple):
    adventure: Adventure
    kernel: AdventureKernel
    table: ExactTable

    def starts(self, game_state: GameState, best: bool) -> dict[Any, float]:
        """Where it may stand once the step in hand is over and all scores are rolled. Raises OverBudget."""
        if not game_state.finish_step:
            return self._rolled({game_state.state: 1.0})
        if best and not self.adventure.is_rolling(game_state.state):
            return dict(BestPlaySolver(self.adventure, 0).arrivals(game_state, _RUNS, self._values))
        return self._rolled(self.table.outcomes(game_state.finish_step)[0])

    def _values(self, states: list[Any]) -> list[float]:
        return self.kernel.values(states) if states else []

    def _rolled(self, masses: dict[Any, float]) -> dict[Any, float]:
        budget = Budget(_RUNS)
        while any(map(self.adventure.is_rolling, masses)):
            following: defaultdict[Any, float] = defaultdict(float)
            for state, mass in masses.items():
                for each, chance in self.table.outcomes(self.adventure.step, state)[0].items():
                    following[each] += mass * chance
                    budget.spend(1)
            masses = following
        return masses

    def note(self) -> str | None:
        """Where best play fell short of optimal, if it did."""
        if not (places := sorted(self.kernel.left_to_tactics)):
            return None
        return _(
            "Not quite optimal: every choice of {side} is the best, but for targets at {encounters}, "
            "which the tactic picks. --method exact weighs those too, and takes longer.",
            side=self.adventure.sides[0],
            encounters=listed([self.adventure.encounters[place].name for place in places]),
        )


def has_kernel(game: Game[Any]) -> bool:
    return isinstance(game, Adventure) and is_installed("numpy") and game.rules.has_kernel(game)


def solver_of(game: Game[Any], insist: bool, progress: ShareDone | None) -> Solver | None:
    if not (isinstance(game, Adventure) and has_kernel(game)):
        return None
    table = ExactTable(Budget(inf))
    kernel = game.rules.kernel(
        game, table.outcomes, progress or (lambda share: None), MOST_EFFORT if insist else 1
    )
    return Solver(game, kernel, table) if kernel else None


def adventure_odds(
    system: str, game_state: GameState, best: bool, insist: bool, progress: ShareDone | None
) -> Odds | None:
    """None if it is no adventure, or is left to the general path."""
    if not (solver := solver_of(game_state.game, insist, progress)):
        return None
    game = solver.adventure
    with suppress(OverBudget, TooLarge):
        starts = solver.starts(game_state, best)
        going_on = {state: mass for state, mass in starts.items() if not state.end}
        totals, rounds = solver.kernel.solve(going_on, best)
        for state in starts.keys() - going_on.keys():
            add_ending(totals, game, state, state.end, starts[state])
        if game_state.finish_step and game_state.state.fight:
            # The round in hand counts, and the kernel has counted it only where some of it was left.
            rounds += 1 - sum(mass for state, mass in starts.items() if _is_counted_or_unfought(game, state))
        odds = summarise(system, game, totals, None, None)
        odds = replace(odds, rounds=replace(odds.rounds, mean=rounds))
        if note := solver.note():
            return replace(odds, play="best_tactics", assumptions=[note, *game.assumptions_of_best_play(0)])
        return odds
    return None


def _is_counted_or_unfought(game: Adventure, state: Any) -> bool:
    return (
        state.end.before_round
        if state.end
        else not (game.between_rounds(state) or game.between_fights(state))
    )
