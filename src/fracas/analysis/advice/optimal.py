"""Odds under optimal play, by whichever solver can reach them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.ledger import Ledger
from fracas.analysis.odds import MOST_RUNS, Progress, compute_odds
from fracas.analysis.result import Odds, summarise
from fracas.core.errors import InputError
from fracas.core.factored import Factored
from fracas.core.game import Game
from fracas.core.language import _
from fracas.core.position import GameState

if TYPE_CHECKING:
    from fracas.analysis.advice.array_solver import ArraySolver

_ARRAY_WORK = 250_000_000  # the lattice solver's work under `auto`: some seconds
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
        game_states: Sequence[GameState],
        method: str = "auto",
        samples: int | None = None,
        seed: int | None = None,
        progress: Progress | None = None,
        whole: GameState | None = None,
    ) -> list[Odds] | None:
        """None if there are too many states. If all follow from a `whole`, they share its budget."""
        parts = self.game.factored() if (self._side, self._rounds) == (0, None) else None
        if parts and method != "sampled":
            with suppress(OverBudget):
                cells = _MOST_ARRAY_WORK if method == "exact" else _ARRAY_WORK
                return self._noted(self._by_arrays(parts, game_states, whole, cells, progress))
        state, solver = game_states[0].state, self._solver
        runs = MOST_RUNS if method == "exact" else self.game.best_budget(state, self._rounds, self._side)
        if runs := runs or solver.knows(state) * _RUNS_FOR_A_STEP:
            solving = progress and partial(progress, "best")
            how = "sampled" if method == "sampled" else "exact"
            try:
                if whole:
                    solver.solve(whole, runs, solving)
                played = [
                    solver.played(solver.solve(each, runs, solving)[0], bool(each.finish_step))
                    for each in game_states
                ]
            except OverBudget:
                self._solver = BestPlaySolver(self.game, self._side, self._rounds)  # frees the memory
            else:
                return self._noted(
                    [
                        compute_odds(self._system, each, self._rounds, how, samples, seed, progress)
                        for each in played
                    ]
                )
        if method == "exact":
            raise InputError(
                _("this fight has too many states for exact best play; leave the method to auto")
            )
        return None

    def _by_arrays(
        self,
        parts: Factored,
        game_states: Sequence[GameState],
        whole: GameState | None,
        cells: float,
        progress: Progress | None,
    ) -> list[Odds]:
        from fracas.analysis.advice.array_solver import ArraySolver

        def values_of(states: list[Any]) -> list[float]:
            if states and not (self._arrays and all(map(self._arrays.knows, states))):
                self._arrays = None
                self._arrays = ArraySolver(
                    self.game, parts, states, cells, progress and partial(progress, "best")
                )
            return [self._arrays.value(state) for state in states if self._arrays]

        def tell(share: float) -> None:
            if progress:
                progress("exact", share)

        if whole:
            BestPlaySolver(self.game, 0).arrivals(whole, _RUNS_FOR_A_STEP, values_of)
        found = []
        for game_state in game_states:
            ledger, round, going_on = Ledger(), int(bool(game_state.finish_step)), {}
            for state, mass in (
                BestPlaySolver(self.game, 0).arrivals(game_state, _RUNS_FOR_A_STEP, values_of).items()
            ):
                if ending := self.game.ending(state):
                    ledger.record(self.game, state, ending, mass)
                    ledger.lengths[max(0, round - ending.before_round)] += mass
                else:
                    going_on[state] = mass
            if self._arrays:
                self._arrays.follow(going_on, round, ledger, tell)
            found.append(summarise(self._system, self.game, ledger, None, None))
        return found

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
        return [replace(odds, play="optimal", assumptions=notes) for odds in found]
