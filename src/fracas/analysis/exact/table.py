"""The exact table: runs a rule once for each sequence of answers, and merges equal results."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.core.dice import Spread
from fracas.core.kernel import TallyKey
from fracas.core.table import Merged, RuleError

T = TypeVar("T")

RUNS_BETWEEN_CHECKS = 256


class OverBudget(Exception):
    """The work would take more runs than it was allowed."""


class Budget:
    """An allowance of runs. Counting runs rather than seconds gives the same verdict on every machine."""

    def __init__(self, runs: float, heartbeat: Callable[[], None] | None = None) -> None:
        self._left = runs
        self._heartbeat = heartbeat
        self._next_beat = runs

    def spend(self, runs: float) -> None:
        self._left -= runs
        if self._left < 0:
            raise OverBudget
        if self._heartbeat and self._left < self._next_beat:
            self._next_beat = self._left - 10_000
            self._heartbeat()


class ExactTable(ChanceTable):
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._spreads: dict[tuple[Merged, tuple[Any, ...]], Spread[Any]] = {}
        self._merging: Merged | None = None
        # The sequence being run: for each draw, the branch to take and the last branch that there is.
        self._trail: list[list[int]] = []
        self._depth = 0
        self._chance = 1.0
        self._tallied: list[TallyKey] = []

    def draw(self, spread: Spread[T]) -> T:
        if (depth := self._depth) == len(self._trail):
            self._trail.append([0, len(spread.cumulative)])
        self._depth, branch = depth + 1, self._trail[depth][0]
        self._chance *= spread.chances[branch]
        return spread.results[branch]

    def choose(self, tactic: T, choice: Any, /, *args: Any, **kwargs: Any) -> T:
        self._refuse_if_merging("choice")
        return tactic

    def tally(self, *key: Hashable) -> None:
        self._refuse_if_merging("tally")
        self._tallied.append(key)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        return self.draw(self._spreads.get((rule, args)) or self.spread(rule, args))

    def outcomes(self, rule: Callable[..., T], *args: Any) -> tuple[dict[T, float], dict[TallyKey, float]]:
        """The chance of each result of `rule`, and how often it tallies each key on average."""
        outer = self._trail, self._depth, self._chance, self._tallied
        trail: list[list[int]] = []
        tallied: list[TallyKey] = []
        self._trail, self._tallied = trail, tallied
        results: dict[T, float] = {}
        tallies: dict[TallyKey, float] = {}
        runs = 0
        try:
            while True:
                self._depth, self._chance = 0, 1.0
                result = rule(self, *args)
                results[result] = results.get(result, 0.0) + self._chance
                while tallied:
                    key = tallied.pop()
                    tallies[key] = tallies.get(key, 0.0) + self._chance
                runs += 1
                if runs == RUNS_BETWEEN_CHECKS:
                    self._budget.spend(runs)
                    runs = 0
                while trail and trail[-1][0] == trail[-1][1]:
                    trail.pop()
                if not trail:
                    self._budget.spend(runs)
                    return results, tallies
                trail[-1][0] += 1
        finally:
            self._trail, self._depth, self._chance, self._tallied = outer

    def spread(self, rule: Merged, args: tuple[Any, ...]) -> Spread[Any]:
        """Enumerates a merged rule, and keeps its spread."""
        rule.check()
        function = rule.function
        outer, self._merging = self._merging, rule
        try:
            results = self.outcomes((lambda *a: tuple(function(*a))) if rule.yields else function, *args)[0]
        finally:
            self._merging = outer
        if rule.until_decided:
            results.pop(None, None)
            if not results:
                raise RuleError(f"{function.__name__} can never be decided")
        spread = self._spreads[rule, args] = Spread(results)
        return spread

    def _refuse_if_merging(self, what: str) -> None:
        if self._merging:
            raise RuleError(f"merged rule {self._merging.function.__name__} holds a {what}")
