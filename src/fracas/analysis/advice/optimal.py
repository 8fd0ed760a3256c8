"""Odds under optimal play, by whichever solver can reach them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fracas.analysis.adventures import adventure_odds, has_kernel
from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import MOST_RUNS, Progress, compute_odds, unwatched
from fracas.analysis.optional import is_installed
from fracas.analysis.result import Odds, add_ending, summarise
from fracas.core.errors import InputError
from fracas.core.factored import Factored
from fracas.core.game import Game
from fracas.core.kernel import Totals
from fracas.core.language import _
from fracas.core.position import GameState

if TYPE_CHECKING:
    from fracas.analysis.advice.array_solver import ArraySolver

_ARRAY_WORK = 250_000_000  # the array solver's work under `auto`: some seconds
_MOST_ARRAY_WORK = 5_000_000_000
_RUNS_FOR_A_STEP = 100_000


class OptimalPlay:
    """One side's. It keeps what it has solved, for later points of the same fight."""

    def __init__(self, system: str, game: Game[Any], side: int, rounds: int | None = None) -> None:
        self.game, self._system, self._side, self._rounds = game, system, side, rounds
        self._solver = BestPlaySolver(game, side, rounds)
        self._arrays: ArraySolver | None = None

    def odds(
        self,
        starts: Sequence[GameState],
        method: str = "auto",
        samples: int | None = None,
        seed: int | None = None,
        progress: Progress | None = None,
        whole: GameState | None = None,
    ) -> list[Odds] | None:
        """None if there are too many states. If all follow from a `whole`, they share its budget."""
        takes_arrays = (
            (self._side, self._rounds) == (0, None) and method != "sampled" and is_installed("numpy")
        )
        if takes_arrays and has_kernel(self.game):
            solving = progress and partial(progress, "best")
            found = [adventure_odds(self._system, each, True, method == "exact", solving) for each in starts]
            if all(found):
                return self._noted([each for each in found if each])
        if takes_arrays and (parts := self.game.factored()):
            with suppress(OverBudget):
                work = _MOST_ARRAY_WORK if method == "exact" else _ARRAY_WORK
                return self._noted(self._by_arrays(parts, starts, whole, work, progress or unwatched))
        if played := self._solved(starts, whole, method == "exact", progress):
            how = "sampled" if method == "sampled" else "exact"
            request = self._rounds, how, samples, seed, progress
            return self._noted([compute_odds(self._system, each, *request) for each in played])
        if method == "exact":
            raise InputError(
                _("this fight has too many states for exact best play; leave the method to auto")
            )
        return None

    def _solved(
        self, starts: Sequence[GameState], whole: GameState | None, insist: bool, progress: Progress | None
    ) -> list[GameState] | None:
        """Each fight with its best choices made, by the general solver."""
        state, solver, solving = starts[0].state, self._solver, progress and partial(progress, "best")
        runs = MOST_RUNS if insist else self.game.best_budget(state, self._rounds, self._side)
        if not (runs := runs or solver.knows(state) * _RUNS_FOR_A_STEP):
            return None
        try:
            if whole:
                solver.solve(whole, runs, solving)
            return [solver.played(solver.solve(s, runs, solving)[0], bool(s.finish_step)) for s in starts]
        except OverBudget:
            self._solver = BestPlaySolver(self.game, self._side, self._rounds)  # frees the memory
            return None

    def _by_arrays(
        self,
        parts: Factored,
        starts: Sequence[GameState],
        whole: GameState | None,
        work: float,
        tell: Progress,
    ) -> list[Odds]:
        from fracas.analysis.advice.array_solver import ArraySolver

        def values_of(states: list[Any]) -> list[float]:
            if states and not (self._arrays and all(map(self._arrays.knows, states))):
                self._arrays = None  # frees the memory first
                self._arrays = ArraySolver(self.game, parts, states, work, partial(tell, "best"))
            return [self._arrays.value(state) for state in states if self._arrays]

        def odds_from(start: GameState) -> Odds:
            totals, round, going_on = Totals(), int(bool(start.finish_step)), {}
            for state, mass in (
                BestPlaySolver(self.game, 0).arrivals(start, _RUNS_FOR_A_STEP, values_of).items()
            ):
                if ending := self.game.ending(state):
                    add_ending(totals, self.game, state, ending, mass)
                    totals.lengths[max(0, round - ending.before_round)] += mass
                else:
                    going_on[state] = mass
            if self._arrays:
                self._arrays.follow(going_on, round, totals, partial(tell, "exact"))
            return summarise(self._system, self.game, totals, None, None)

        if whole:
            BestPlaySolver(self.game, 0).arrivals(whole, _RUNS_FOR_A_STEP, values_of)
        return [odds_from(start) for start in starts]

    def _noted(self, found: list[Odds]) -> list[Odds]:
        sides = self.game.sides
        note = _(
            "Optimal: every choice of {side} is the best for winning, against the tactics of {other}.",
            side=sides[self._side],
            other=sides[1 - self._side],
        )
        if self._solver.met_unlisted_options:
            note += " " + _("Only the listed options were weighed.")
        notes = [note, *self.game.assumptions_of_best_play(self._side)]
        return [
            odds if odds.play == "best_tactics" else replace(odds, play="optimal", assumptions=notes)
            for odds in found
        ]
