"""Lays a factored fight out for the array solver: its lineups, a graph for each round, and its effects."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.analysis.advice.table import Branch, DecidingTable, Fork
from fracas.analysis.exact.table import Budget, OverBudget
from fracas.core.factored import Effect, Factored, Gauges
from fracas.core.game import Ending, Game
from fracas.core.table import Table

_MOST_COMBATANTS = 9
_MOST_CELLS = 150_000_000  # held at once: 1.2 GB
_LEAST_CELLS = 3000  # a smaller array costs as much as this one, in calls to NumPy


class Node(NamedTuple):
    """A point within a round. It leads only to earlier nodes of its graph, whose first is the round's end."""

    kind: Literal["end", "roll", "choice", "effect"]
    following: tuple[int, ...] = ()  # for a choice, the tactic's option comes first
    chances: tuple[float, ...] = ()
    effect: Effect | None = None


def _tactic_first(fork: Fork) -> list[Branch]:
    return list(dict.fromkeys((fork.branches[fork.pick], *fork.branches)))


class Graph:
    def __init__(self, leaves: Sequence[Node] = (Node("end"),)) -> None:
        self.nodes = list(leaves)
        self._numbers: dict[Node, int] = {}

    def add(self, branch: Branch, leaf: Callable[[int], int]) -> int:
        """Equal parts of the tree become one node."""
        chances: dict[int, float] = {}
        steps = [(leaf(number), chance) for (number, _tallied), chance in branch.ends.items()]
        for chance, fork in branch.forks:
            options = [self.add(each, leaf) for each in _tactic_first(fork)]
            node = Node("effect" if fork.effect else "choice", tuple(dict.fromkeys(options)), (), fork.effect)
            steps.append((self._number(node), chance))
        for number, chance in steps:
            chances[number] = chances.get(number, 0.0) + chance
        following = tuple(sorted(chances))
        return self._number(Node("roll", following, tuple(round(chances[each], 16) for each in following)))

    def _number(self, node: Node) -> int:
        if len(node.following) == 1 and not node.effect:
            return node.following[0]
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]


class Opening(NamedTuple):
    graph: Graph  # its first nodes stand for the lineups
    lineups: list[Any]
    root: int


class Round(NamedTuple):
    graph: Graph
    actions: list[int]  # the node at which each starts, and then the end
    closings: dict[tuple[bool, ...], Any]  # by who is alive: an Ending, or the next lineup


class Shifts(NamedTuple):
    """An effect as arrays, whose last axis runs over the values of its gauges."""

    moves: NDArray[np.intp]  # by outcome and gauge: how many places the gauge moves
    chances: NDArray[np.float64]  # by way of choosing, the tactics' first, and outcome
    may_idle: bool  # it can leave the living as they were


class Layout:
    def __init__(self, game: Game[Any], parts: Factored, states: Sequence[Any], work: float) -> None:
        """Raises OverBudget if solving from these states would take more `work`, in cells of arrays."""
        self._game, self._parts = game, parts
        self._count = len(game.combatants)
        if self._count > _MOST_COMBATANTS:
            raise OverBudget
        self._table = DecidingTable(0, Budget(work / 1000))
        self._trees: dict[Any, Branch] = {}
        self._outcomes: dict[Effect, dict[Gauges, list[dict[Gauges, float]]]] = {}
        self.openings: dict[Any, Opening] = {}
        self.rounds: dict[Any, Round] = {}
        splits = [parts.split(state) for state in states]
        self._gauges = splits[0][2]
        self.values = [sorted({*each}) for each in zip(*(split[2] for split in splits), strict=True)]
        for values in self.values[: self._count]:
            values[:] = sorted({0, *values})
        self._most_work = work
        for lineup, turn, _gauges in splits:
            self._open(lineup) if turn is None else self._fight(lineup)
        self._widen()
        self.shifts = {effect: self._shifts(effect) for effect in self._outcomes}

    def shape(self, lineup: Any) -> tuple[int, ...]:
        cast = self._parts.cast(lineup)
        return tuple(
            len(values) if owner in cast else 1
            for owner, values in zip(self._parts.owners, self.values, strict=True)
        )

    def work(self, lineup: Any) -> int:
        return max(_LEAST_CELLS, prod(self.shape(lineup))) * len(self.rounds[lineup].graph.nodes)

    def decides(self, node: Node) -> bool:
        return node.kind == "choice" or bool(node.effect and len(self.shifts[node.effect].chances) > 1)

    def _open(self, lineup: Any) -> None:
        if lineup in self.openings:
            return
        found: dict[Any, int] = {}
        tree = self._table.tree(lambda table: found.setdefault(self._parts.open(table, lineup), len(found)))
        graph = Graph([Node("end")] * len(found))
        self.openings[lineup] = Opening(graph, list(found), graph.add(tree, lambda number: number))
        for each in found:
            self._fight(each)

    def _fight(self, lineup: Any) -> None:
        if lineup in self.rounds:
            return
        graph, actions = Graph(), [0]
        for action in reversed(self._parts.actions(lineup)):
            actions.insert(0, graph.add(self._tree(action), lambda _number: actions[0]))
        round = self.rounds[lineup] = Round(graph, actions, {})
        if fresh := {node.effect for node in graph.nodes if node.effect} - self._outcomes.keys():
            self._outcomes |= {effect: {} for effect in fresh}
            self._widen()
        cast = self._parts.cast(lineup)
        for living in product(*((True, False) if who in cast else (False,) for who in range(self._count))):
            state = self._parts.close(lineup, (*map(int, living), *self._gauges[self._count :]))
            round.closings[living] = self._game.ending(state) or self._parts.split(state)[0]
        for following in round.closings.values():
            if not isinstance(following, Ending):
                self._open(following)

    def _tree(self, action: Any) -> Branch:
        def act(table: Table) -> int:
            self._parts.act(table, action, self._table.bring_about)
            return 0

        if action not in self._trees:
            self._trees[action] = self._table.tree(act)
        return self._trees[action]

    def _widen(self) -> None:
        """Adds every value that an effect can give a gauge, and checks that the work still fits."""
        before = None
        while before != (before := [len(values) for values in self.values]):
            sizes = [(prod(self.shape(each)), len(round.graph.nodes)) for each, round in self.rounds.items()]
            working = max((size * nodes // 2 for size, nodes in sizes), default=0)
            cells = working + sum(size for size, _nodes in sizes)
            if cells > _MOST_CELLS or sum(map(self.work, self.rounds)) > self._most_work:
                raise OverBudget
            for effect, known in self._outcomes.items():
                for local in product(*(self.values[gauge] for gauge in effect.gauges)):
                    if local not in known:
                        known[local] = self._ways(effect, local)

    def _ways(self, effect: Effect, local: Gauges) -> list[dict[Gauges, float]]:
        """For each way of making the effect's choices, the chance of each new value of its gauges."""
        given = dict(zip(effect.gauges, local, strict=True))
        gauges = tuple(given.get(gauge, value) for gauge, value in enumerate(self._gauges))
        found: dict[Gauges, int] = {}

        def apply(table: Table) -> int:
            after = self._parts.apply(table, effect, gauges)
            return found.setdefault(tuple(after[gauge] for gauge in effect.gauges), len(found))

        tree = self._table.tree(apply)
        for gauge, *values in zip(effect.gauges, *found, strict=True):
            self.values[gauge] = sorted({*self.values[gauge], *values})
        results = list(found)
        return [{results[number]: chance for number, chance in way.items()} for way in _strategies(tree)]

    def _shifts(self, effect: Effect) -> Shifts:
        known = self._outcomes[effect]
        places = [{value: place for place, value in enumerate(self.values[gauge])} for gauge in effect.gauges]
        cases = [(local, known[local]) for local in product(*places)]
        results = [list(dict.fromkeys(each for way in ways for each in way)) for _local, ways in cases]
        outcomes, most_ways = max(map(len, results)), max(len(ways) for _local, ways in cases)
        moves = np.zeros((outcomes, len(places), len(cases)), np.intp)
        chances = np.zeros((most_ways, outcomes, len(cases)))
        may_idle = False
        for case, ((local, ways), found) in enumerate(zip(cases, results, strict=True)):
            measures = (v for gauge, v in zip(effect.gauges, local, strict=True) if gauge < self._count)
            may_idle |= all(measures) and local in found
            for outcome, result in enumerate(found):
                moves[outcome, :, case] = [
                    at[new] - at[old] for at, new, old in zip(places, result, local, strict=True)
                ]
                chances[:, outcome, case] = [ways[way % len(ways)].get(result, 0) for way in range(most_ways)]
        return Shifts(moves, chances, may_idle)


def _strategies(branch: Branch) -> Iterator[dict[int, float]]:
    """What a small tree leads to, for each way of picking at its forks. The tactics' way comes first."""
    options = [[way for each in _tactic_first(fork) for way in _strategies(each)] for _, fork in branch.forks]
    for picked in product(*options):
        ends = {number: chance for (number, _tallied), chance in branch.ends.items()}
        for (reach, _fork), way in zip(branch.forks, picked, strict=True):
            for number, chance in way.items():
                ends[number] = ends.get(number, 0.0) + reach * chance
        yield ends
