"""Sampled odds: plays many fights with the sampling table."""

from bisect import bisect
from collections.abc import Callable, Hashable
from random import Random
from typing import Any, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.analysis.enumeration import Budget, ExactTable, OverBudget
from fracas.analysis.ledger import STILL_FIGHTING, TOO_LONG, Ledger
from fracas.core.dice import Spread
from fracas.core.standpoint import Standpoint
from fracas.core.system import MOST_ROUNDS
from fracas.core.table import Merged

T = TypeVar("T")

USUAL_SAMPLES = 10_000  # gives every chance to within 1 point
_USUAL_STEPS = 5_000_000  # fights so long that the usual samples would take more steps get fewer
_BATCH = 20  # each batch has its own seed, so a fight does not depend on those before it
_SMALL = 600  # a merged rule is worth enumerating up to this many runs


class _SmallSpreads(ExactTable):
    """Enumerates merged rules, each within its own budget, so that the verdict never depends on the order."""

    def __init__(self) -> None:
        super().__init__(Budget(0))
        self.known: dict[tuple[Merged, tuple[Any, ...]], Spread[Any] | None] = {}

    def spread(self, rule: Merged, args: tuple[Any, ...]) -> Spread[Any]:
        if (rule, args) not in self.known:
            outer, self._budget = self._budget, Budget(_SMALL)
            try:
                self.known[rule, args] = super().spread(rule, args)
            except OverBudget:
                self.known[rule, args] = None
            finally:
                self._budget = outer
        if (spread := self.known[rule, args]) is None:
            raise OverBudget
        return spread


class SamplingTable(ChanceTable):
    def __init__(self, ledger: Ledger) -> None:
        self.generator = Random()
        self.round = 0
        self._random = self.generator.random
        self._ledger = ledger
        self._small = _SmallSpreads()
        self._known = self._small.known

    def draw(self, spread: Spread[T]) -> T:
        return spread.results[bisect(spread.cumulative, self._random())]

    def tally(self, *key: Hashable) -> None:
        self._ledger.tally(key, self.round, 1)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        try:
            spread = self._known[rule, args]
        except KeyError:
            try:
                spread = self._small.spread(rule, args)
            except OverBudget:
                spread = None
        if spread is None:
            return super().run_merged(rule, args)
        return spread.results[bisect(spread.cumulative, self._random())]


def sample(
    standpoint: Standpoint,
    rounds: int | None,
    samples: int | None,
    seed: int,
    progress: Callable[[float], None] | None = None,
) -> Ledger:
    ledger = Ledger()
    table = SamplingTable(ledger)
    wanted, done = samples or USUAL_SAMPLES, 0
    while done < wanted:
        table.generator.seed(f"{seed}:{done}")
        batch = min(_BATCH, wanted - done)
        steps = sum(_play(standpoint, table, rounds, ledger) for _fight in range(batch))
        if not done and not samples:
            wanted = min(wanted, max(batch, _USUAL_STEPS // (steps + 1) * batch))
        done += batch
        if progress:
            progress(done / wanted)
    return ledger


def _play(standpoint: Standpoint, table: SamplingTable, rounds: int | None, ledger: Ledger) -> int:
    """Plays one fight into the ledger, and returns the steps that it took."""
    game, start, finish_step = standpoint
    step, ending_of, between_rounds = game.step, game.ending, game.between_rounds
    table.round = 1 if finish_step else 0
    state = finish_step(table) if finish_step else start
    steps = 0
    while (ending := ending_of(state)) is None:
        if between_rounds(state):
            if table.round in (rounds, MOST_ROUNDS):
                ledger.record(game, state, STILL_FIGHTING if table.round == rounds else TOO_LONG, 1)
                return steps
            table.round += 1
        state = step(table, state)
        steps += 1
    ledger.record(game, state, ending, 1)
    ledger.lengths[max(0, table.round - ending.before_round)] += 1
    return steps
