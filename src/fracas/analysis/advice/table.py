"""The deciding table: lays a step out as a tree of rolls and of one side's choices."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.analysis.exact.table import RUNS_BETWEEN_CHECKS, Budget, ExactTable
from fracas.core.dice import Spread
from fracas.core.factored import Effect
from fracas.core.kernel import TallyKey
from fracas.core.table import Choice, Merged, Table

T = TypeVar("T")

Tallied = tuple[TallyKey, ...]


class Branch:
    """Rolls, as far as the step's end or the next choice."""

    __slots__ = ("ends", "forks")

    def __init__(self) -> None:
        self.ends: dict[tuple[int, Tallied], float] = {}  # by the state reached and the tallies on the way
        self.forks: tuple[tuple[float, Fork], ...] = ()


class Fork:
    """A choice, whose pick starts as the tactic's option; or an effect, which has one branch."""

    __slots__ = ("branches", "effect", "pick")

    def __init__(self, options: int, pick: int, effect: Effect | None = None) -> None:
        self.effect = effect
        self.branches = [Branch() for _option in range(options)]
        self.pick = pick


@dataclass(slots=True)
class _Question:
    """A roll or a choice on the path that is being run."""

    answers: Sequence[Any]
    fork: Fork | None = None
    taken: int = 0


class _Foreknowledge(Exception):
    """A choice came after a series was drawn whole, and so might have seen rolls that follow it."""


class DecidingTable(ChanceTable):
    def __init__(self, side: int | None, budget: Budget) -> None:
        """With no side, the tactics make every choice."""
        self._side, self._budget = side, budget
        self._exact = ExactTable(budget)
        self._spreads: dict[tuple[Merged, tuple[Any, ...]], Spread[Any]] = {}
        self._roll_by_roll: set[tuple[Merged, tuple[Any, ...]]] = set()
        self._series: tuple[Merged, tuple[Any, ...]] | None = None  # the latest that this run drew whole
        self._trail: list[_Question] = []
        self._depth, self._chance = 0, 1.0
        self._branch = Branch()
        self._tallied: Tallied = ()
        self.met_unlisted_options = False

    def tree(self, step: Callable[[Table], int]) -> Branch:
        """`step` gives the number of the state that it reaches."""
        while True:
            try:
                return self._grow(step)
            except _Foreknowledge:
                assert self._series
                self._roll_by_roll.add(self._series)

    def _grow(self, step: Callable[[Table], int]) -> Branch:
        root, runs = Branch(), 0
        trail = self._trail = []
        while True:
            self._depth, self._chance, self._branch, self._tallied, self._series = 0, 1.0, root, (), None
            end = step(self), self._tallied
            ends = self._branch.ends
            ends[end] = ends.get(end, 0.0) + self._chance
            while trail and trail[-1].taken + 1 == len(trail[-1].answers):
                trail.pop()
            runs += 1
            if not trail or runs == RUNS_BETWEEN_CHECKS:
                self._budget.spend(runs)
                runs = 0
            if not trail:
                return root
            trail[-1].taken += 1

    def draw(self, spread: Spread[T]) -> T:
        if self._depth == len(self._trail):
            self._trail.append(_Question(spread.results))
        taken = self._trail[self._depth].taken
        self._depth += 1
        self._chance *= spread.chances[taken]
        return spread.results[taken]

    def choose(self, tactic: T, choice: Any, /, *args: Any, **kwargs: Any) -> T:
        if self._side is None:
            return tactic
        if self._depth == len(self._trail):
            self._trail.append(self._open(tactic, choice(*args, **kwargs)))
        value: T = self._pass_fork()
        return value

    def bring_about(self, effect: Effect) -> None:
        if self._depth == len(self._trail):
            self._trail.append(self._fork(Fork(1, 0, effect), [None], effect.holds_a_choice))
        self._pass_fork()

    def _pass_fork(self) -> Any:
        question = self._trail[self._depth]
        self._depth += 1
        if question.fork:
            self._branch, self._chance = question.fork.branches[question.taken], 1.0
        return question.answers[question.taken]

    def _open(self, tactic: Any, choice: Choice[Any]) -> _Question:
        if choice.side == self._side and choice.other:
            self.met_unlisted_options = True
        if choice.side != self._side or len(choice.options) == 1:
            return _Question([tactic])
        values = [option.value for option in choice.options]
        return self._fork(Fork(len(values), values.index(tactic)), values, True)

    def _fork(self, fork: Fork, values: list[Any], decides: bool) -> _Question:
        if self._series and decides:
            raise _Foreknowledge
        self._branch.forks += ((self._chance, fork),)
        return _Question(values, fork)

    def tally(self, *key: Hashable) -> None:
        self._tallied += (key,)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        key = rule, args
        if rule.yields:
            if key in self._roll_by_roll:
                return rule.function(self, *args)
            self._series = key
        spread = self._spreads.get(key)
        if spread is None:
            spread = self._spreads[key] = self._exact.spread(rule, args)
        return self.draw(spread)
