"""Best play: the choices that give one side its highest chance to win, against the other's tactics.

Values are worked back from the fight's ends, one set of states that lead to one another at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

from fracas.analysis.advice.table import Branch, DecidingTable, Tallied
from fracas.analysis.chance import ChanceTable
from fracas.analysis.exact.table import Budget, OverBudget
from fracas.analysis.result import ShareDone
from fracas.core.dice import Spread
from fracas.core.events import Json
from fracas.core.game import Ending, Game, Tallies
from fracas.core.kernel import TallyKey
from fracas.core.position import GameState
from fracas.core.table import Table

MOST_STATES = 1_500_000  # about 3 GB

_SETTLED = 1e-15
BETTER = 1 + 1e-12  # an option must beat the one in hand by more than rounding
_VALUATIONS_TO_A_RUN = 4


class _Allowance(Budget):
    """A budget that each question renews, since the tables outlive it."""

    def renew(self, runs: float, heartbeat: Callable[[], None] | None) -> None:
        Budget.__init__(self, runs, heartbeat)
        self.spent = 0.0

    def spend(self, runs: float) -> None:
        self.spent += runs
        super().spend(runs)


@dataclass(slots=True)
class _Visit:
    place: int  # among the states whose group is still open
    earliest: int  # the earliest place that it leads back to
    left: Iterator[int]  # the states that follow it, and are still to visit


class BestPlaySolver:
    """Keeps what it has solved, so that later points of the same fight cost next to nothing."""

    def __init__(self, game: Game[Any], side: int, rounds: int | None = None, chooses: bool = True) -> None:
        """If the side never `chooses`, the values are those of its tactics."""
        self.game, self.side, self._rounds = game, side, rounds
        self._budget = _Allowance(0)
        self._table = DecidingTable(side if chooses else None, self._budget)
        # Under a limit the best choice depends on the round, so a point is a state with its round.
        self._numbers: dict[tuple[Any, int], int] = {}
        self.points: list[tuple[Any, int]] = []
        self.trees: list[Branch | None] = []
        self._values: list[float] = []
        self._solved: list[bool] = []

    @property
    def met_unlisted_options(self) -> bool:
        return self._table.met_unlisted_options

    @property
    def spent(self) -> int:
        """The runs that the last question took."""
        return int(self._budget.spent)

    def knows(self, state: Any) -> bool:
        number = self._numbers.get((state, 0))
        return number is not None and self._solved[number]

    def solve(
        self, game_state: GameState, runs: float, progress: ShareDone | None = None
    ) -> tuple[Branch, float]:
        """The tree from there, with its picks made, and its chance to win. Raises OverBudget."""
        beats = count(1)
        # The number of states is not known beforehand, so this is the share of the budget that is spent.
        self._budget.renew(runs, progress and (lambda: progress(min(1.0, next(beats) * 10_000 / runs))))
        root = self._root(game_state)
        for number in _following(root):
            for group in self._groups(number):
                self._settle(group)
        return root, self._value(root, improve=True)

    def arrivals(
        self, game_state: GameState, runs: float, values_of: Callable[[list[Any]], list[float]]
    ) -> dict[Any, float]:
        """Where the best choices take the step in hand, given the values of the states that may follow."""
        self._budget.renew(runs, None)
        root = self._root(game_state)
        numbers = [number for number in dict.fromkeys(_following(root)) if not self._solved[number]]
        for number, value in zip(numbers, values_of([self.points[n][0] for n in numbers]), strict=True):
            self._values[number] = value
        self._value(root, improve=True)
        spread, arrivals = _picked(root), defaultdict[Any, float](float)
        for (number, _tallied), chance in zip(spread.results, spread.chances, strict=True):
            arrivals[self.points[number][0]] += chance
        return arrivals

    def _root(self, game_state: GameState) -> Branch:
        _game, state, finish_step = game_state
        if finish_step:
            return self._table.tree(lambda table: self._number(finish_step(table), int(bool(self._rounds))))
        root = Branch()
        root.ends[self._number(state, 0), ()] = 1.0
        return root

    def _number(self, state: Any, round: int) -> int:
        point = state, round
        number = self._numbers.get(point)
        if number is None:
            number = len(self.points)
            if number == MOST_STATES:
                raise OverBudget
            ending = self.game.ending(state)
            self._numbers[point] = number
            self.points.append(point)
            self.trees.append(None)
            self._values.append(float(bool(ending and ending.winner == self.side)))
            self._solved.append(bool(ending) or (round == self._rounds and self.game.between_rounds(state)))
        return number

    def _explore(self, number: int) -> Iterator[int]:
        tree = self.trees[number]
        if tree is None:
            state, round = self.points[number]
            round += bool(self._rounds and self.game.between_rounds(state))
            step, numbered = self.game.step, self._number
            tree = self.trees[number] = self._table.tree(lambda table: numbered(step(table, state), round))
        return iter(_following(tree))

    def _groups(self, start: int) -> Iterator[list[int]]:
        """The unsolved sets of states that lead to one another, the last in the fight first (Tarjan)."""
        solved = self._solved
        if solved[start]:
            return
        places, open_ = {start: 0}, [start]
        path = [_Visit(0, 0, self._explore(start))]
        while path:
            visit = path[-1]
            for following in visit.left:
                if solved[following]:
                    continue
                if following in places:
                    visit.earliest = min(visit.earliest, places[following])
                    continue
                place = places[following] = len(open_)
                open_.append(following)
                path.append(_Visit(place, place, self._explore(following)))
                break
            else:
                path.pop()
                if visit.earliest < visit.place:
                    path[-1].earliest = min(path[-1].earliest, visit.earliest)
                else:
                    yield open_[visit.place :][::-1]
                    del open_[visit.place :]

    def _settle(self, group: list[int]) -> None:
        values = self._values
        trees = [cast(Branch, self.trees[number]) for number in group]
        if len(group) == 1 and group[0] not in _following(trees[0]):
            values[group[0]] = self._value(trees[0], improve=True)
        else:
            # Values rise from those of the tactics, and a pick changes only for a gain. Otherwise an option
            # that merely puts off the win, and so looks as good as winning, could be picked for ever.
            for improve in (False, True):
                change = 1.0
                while change > _SETTLED:
                    change = 0.0
                    for number, tree in zip(group, trees, strict=True):
                        value = self._value(tree, improve)
                        change = max(change, value - values[number])
                        values[number] = value
                    self._budget.spend(len(group) / _VALUATIONS_TO_A_RUN)
        for number in group:
            self._solved[number] = True

    def _value(self, branch: Branch, improve: bool) -> float:
        values, value = self._values, 0.0
        for (number, _tallied), chance in branch.ends.items():
            value += chance * values[number]
        for chance, fork in branch.forks:
            if improve:
                worths = [self._value(each, True) for each in fork.branches]
                if max(worths) > worths[fork.pick] * BETTER:
                    fork.pick = worths.index(max(worths))
                value += chance * worths[fork.pick]
            else:
                value += chance * self._value(fork.branches[fork.pick], False)
        return value

    def played(self, root: Branch, in_mid_step: bool) -> GameState:
        """The fight from a solved tree with every pick made, for the usual odds to be worked out on."""
        game = _Played(self)
        if in_mid_step:
            spread = _picked(root)
            return GameState(game, spread.results[0][0], lambda table: _follow(table, spread))
        return GameState(game, next(iter(root.ends))[0])


def _following(branch: Branch) -> list[int]:
    numbers = [number for number, _tallied in branch.ends]
    for _chance, fork in branch.forks:
        for each in fork.branches:
            numbers += _following(each)
    return numbers


def _picked(root: Branch) -> Spread[tuple[int, Tallied]]:
    ends: dict[tuple[int, Tallied], float] = {}
    branches = [(1.0, root)]
    while branches:
        reach, branch = branches.pop()
        for end, chance in branch.ends.items():
            ends[end] = ends.get(end, 0.0) + reach * chance
        branches += [(reach * chance, fork.branches[fork.pick]) for chance, fork in branch.forks]
    return Spread(ends)


def _follow(table: Table, spread: Spread[tuple[int, Tallied]]) -> int:
    number, tallied = cast(ChanceTable, table).draw(spread)
    for key in tallied:
        table.tally(*key)
    return number


class _Played(Game[int]):
    """A solved game, in which nothing is left but chance. It serves for odds only."""

    def __init__(self, solver: BestPlaySolver) -> None:
        self._game, self._points, self._trees = solver.game, solver.points, solver.trees
        self.sides, self.combatants, self.start = self._game.sides, self._game.combatants, 0
        self._spreads: dict[int, Spread[tuple[int, Tallied]]] = {}

    def step(self, table: Table, state: int) -> int:
        if state not in self._spreads:
            self._spreads[state] = _picked(cast(Branch, self._trees[state]))
        return _follow(table, self._spreads[state])

    def between_rounds(self, state: int) -> bool:
        return self._game.between_rounds(self._points[state][0])

    def ending(self, state: int) -> Ending | None:
        return self._game.ending(self._points[state][0])

    def standing(self, state: int) -> Sequence[tuple[str, int]]:
        return self._game.standing(self._points[state][0])

    def deaths(self, state: int) -> Sequence[bool]:
        return self._game.deaths(self._points[state][0])

    def tallies_at_end(self, state: int, ending: Ending) -> Iterable[TallyKey]:
        return self._game.tallies_at_end(self._points[state][0], ending)

    def report_run(self, whole: Tallies) -> Json:
        return self._game.report_run(whole)

    def snapshot(self, state: int) -> Json:
        return self._game.snapshot(self._points[state][0])

    def carry_on(self, earlier: Any, state: int) -> int:
        raise TypeError("a solved game takes no rulings")

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        return self._game.report(whole, first_round)
