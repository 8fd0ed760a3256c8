"""The sampling table: answers each roll with one random draw."""

from collections.abc import Hashable
from typing import Any, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.analysis.exact.table import Budget, ExactTable, OverBudget
from fracas.analysis.sampling.dice import EvenDice
from fracas.core.dice import Spread
from fracas.core.kernel import Totals
from fracas.core.table import Merged

T = TypeVar("T")

_SMALL = 600  # a merged rule is worth enumerating up to this many runs
_MOST_DICE = 70  # and only if no roll has more dice: larger pools seldom come twice at the same size


class _SmallSpreads(ExactTable):
    """Enumerates merged rules, each within its own budget, so that the verdict never depends on the order."""

    def __init__(self) -> None:
        super().__init__(Budget(0))
        self.known: dict[tuple[Merged, tuple[Any, ...]], Spread[Any] | None] = {}

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> int:
        if dice > _MOST_DICE:
            raise OverBudget
        return super().roll(dice, purpose, who, sides)

    def successes(self, dice: int, need: int, purpose: str, who: str) -> int:
        if dice > _MOST_DICE:
            raise OverBudget
        return super().successes(dice, need, purpose, who)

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
    def __init__(self, totals: Totals) -> None:
        self.dice = EvenDice()
        self.round = 0
        self.totals = totals
        self._small = _SmallSpreads()
        self._known = self._small.known

    def draw(self, spread: Spread[T]) -> T:
        return spread.results[self.dice.draw(spread)]

    def tally(self, *key: Hashable) -> None:
        self.totals.tallies[key] += 1
        if self.round == 1:
            self.totals.first_round[key] += 1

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
        return self.draw(spread)
