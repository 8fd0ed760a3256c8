"""The first side's best play in a factored fight, solved over arrays: one for each lineup, a cell a state.

Gauges only fall, so the cells whose gauges add up to the same total can all be valued together, lowest first.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.analysis.advice.array_layout import Layout, Node
from fracas.analysis.advice.best_play import BETTER
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.result import ShareDone, add_ending
from fracas.core.factored import Effect, Factored
from fracas.core.game import Ending, Game
from fracas.core.kernel import Totals

Cells = NDArray[np.intp]
Values = NDArray[np.float64]
Picks = dict[int, NDArray[np.int8]]  # by node, then by cell
Masses = tuple[Cells, Values]

_SETTLED = 1e-15
_MOST_PASSES = 500  # over cells from which a round can change nothing
_LEFT_OVER = 1e-13


class _Solved(NamedTuple):
    start: Values  # the chance to win as the round's first action begins
    end: Values  # and as the round ends
    picks: Picks


def _best(options: Sequence[Values]) -> tuple[Values, NDArray[np.int8]]:
    best, pick = options[0], np.zeros(options[0].shape, np.int8)
    for number, option in enumerate(options[1:], 1):
        better = option > best * BETTER
        best = np.where(better, option, best)
        pick[better] = number
    return best, pick


def _mixed(chances: Sequence[Any], values: Sequence[Values]) -> Values:
    total: Values = chances[0] * values[0]
    for chance, value in zip(chances[1:], values[1:], strict=True):
        total += chance * value
    return total


def _gathered(parts: Sequence[Masses]) -> Masses:
    if len(parts) == 1:
        return parts[0]
    cells, masses = (np.concatenate(each) for each in zip(*parts, strict=True))
    totals = np.bincount(cells, masses)
    cells = np.flatnonzero(totals)
    return cells, totals[cells]  # type: ignore[return-value]


class ArraySolver:
    def __init__(
        self, game: Game[Any], parts: Factored, states: Sequence[Any], work: float, progress: ShareDone
    ) -> None:
        """Solves all that can follow these states. Raises OverBudget."""
        self._game, self._parts, self._count = game, parts, len(game.combatants)
        layout = self._layout = Layout(game, parts, states, work)
        self._places = [{value: place for place, value in enumerate(values)} for values in layout.values]
        self._solved: dict[Any, _Solved] = {}
        self._opened: dict[Any, tuple[Values, Picks]] = {}
        self._living: dict[tuple[int, ...], NDArray[np.int16]] = {}  # by shape and cell: a bit for each
        self._progress, self._done, self._whole = progress, 0.0, sum(map(layout.work, layout.rounds))
        for lineup in sorted(layout.rounds, key=lambda each: len(parts.cast(each))):
            self._solve(lineup)

    def knows(self, state: Any) -> bool:
        lineup, turn, gauges = self._parts.split(state)
        known = lineup in (self._layout.openings if turn is None else self._layout.rounds)
        return known and all(value in places for value, places in zip(gauges, self._places, strict=True))

    def value(self, state: Any) -> float:
        lineup, turn, cell = self._find(state)
        if turn is None:
            return float(self._open(lineup)[0][cell])
        cells, masses = self._through_round(lineup, {turn: [(np.array([cell]), np.ones(1))]})
        return float(masses @ self._solved[lineup].end[cells])

    def _find(self, state: Any) -> tuple[Any, int | None, int]:
        lineup, turn, gauges = self._parts.split(state)
        digits = [places[value] for value, places in zip(gauges, self._places, strict=True)]
        return lineup, turn, int(np.ravel_multi_index(digits, self._layout.shape(lineup), mode="clip"))

    # Backwards: the values and the picks

    def _open(self, lineup: Any) -> tuple[Values, Picks]:
        if lineup not in self._opened:
            graph, lineups, root = self._layout.openings[lineup]
            values, picks = [self._solve(each).start for each in lineups], {}
            for number, node in list(enumerate(graph.nodes))[len(lineups) :]:
                following = [values[each] for each in node.following]
                if node.kind == "choice":
                    value, picks[number] = _best(following)
                values.append(value if node.kind == "choice" else _mixed(node.chances, following))
            self._opened[lineup] = values[root], picks
        return self._opened[lineup]

    def _ends(self, lineup: Any) -> tuple[Values, bool]:
        """The values as the round ends, but for the cells that lead back to this lineup, if any do."""
        shape, loops = self._layout.shape(lineup), False
        end = np.zeros(shape)
        for living, following in self._layout.rounds[lineup].closings.items():
            where = tuple(slice(1, None) if lives else slice(1) for lives in living)
            if isinstance(following, Ending):
                end[where] = following.winner == 0
            elif self._layout.openings[following].lineups == [lineup]:
                loops = True
            else:
                end[where] = self._open(following)[0].reshape(self._layout.shape(following))[where]
        return end.ravel(), loops

    def _solve(self, lineup: Any) -> _Solved:
        if lineup in self._solved:
            return self._solved[lineup]
        layout = self._layout
        shape, (graph, actions, _closings) = layout.shape(lineup), layout.rounds[lineup]
        nodes, size, root = graph.nodes, prod(shape), actions[0]
        end, loops = self._ends(lineup)
        start = end if loops else np.zeros(size)
        # An effect looks up other cells, so what follows it is kept whole.
        kept = {node.following[0]: np.zeros(size) for node in nodes if node.effect} | {0: end}
        picks = {number: np.zeros(size, np.int8) for number, node in enumerate(nodes) if layout.decides(node)}
        first = self._needed(nodes, [root], lambda effect: layout.shifts[effect].may_idle)
        rest = self._needed(nodes, list(kept), lambda effect: True)
        cast, effects = self._parts.cast(lineup), {node.effect for node in nodes if node.effect}
        for cells in _levels(shape):
            digits = np.unravel_index(cells, shape)
            alive = np.all([digits[who] for who in cast], axis=0)
            shifts = {effect: self._shift(effect, shape, cells, digits) for effect in effects}
            for _pass in range(_MOST_PASSES):
                before = start[cells[alive]]
                after = start[cells[alive]] = _value(nodes, first, cells, shifts, kept, picks)[root][alive]
                if 0 not in first or not loops or np.all(np.abs(after - before) <= _SETTLED):
                    break
            else:
                raise OverBudget
            _value(nodes, rest, cells, shifts, kept, picks)
            self._done += layout.work(lineup) * len(cells) / size
            self._progress(min(1.0, self._done / self._whole))
        self._solved[lineup] = _Solved(start, end, picks)
        return self._solved[lineup]

    @staticmethod
    def _needed(nodes: Sequence[Node], roots: list[int], passes: Callable[[Effect], bool]) -> list[int]:
        """The nodes whose values at a cell go into those of `roots` at that same cell."""
        needed = set(roots)
        for number in range(len(nodes) - 1, 0, -1):
            effect = nodes[number].effect
            if number in needed and (not effect or passes(effect)):
                needed.update(nodes[number].following)
        return sorted(needed)

    def _shift(
        self, effect: Effect, shape: tuple[int, ...], cells: Cells, digits: Sequence[Cells] | None = None
    ) -> tuple[Cells, Values]:
        """Where each outcome takes each cell, and its chance under each way of choosing."""
        moves, chances, _may_idle = self._layout.shifts[effect]
        strides = np.array([prod(shape[gauge + 1 :]) for gauge in effect.gauges])
        case = np.zeros_like(cells)
        for gauge, stride in zip(effect.gauges, strides, strict=True):
            case = case * shape[gauge] + (digits[gauge] if digits else cells // stride % shape[gauge])
        return cells + (strides @ moves).take(case, axis=1), chances.take(case, axis=2)

    # Forwards: how the fights turn out

    def follow(self, arrivals: Mapping[Any, float], round: int, totals: Totals, progress: ShareDone) -> None:
        """Enters in the totals what becomes of these states, which are within or just after `round`."""
        fighting: defaultdict[Any, defaultdict[int, list[Masses]]] = defaultdict(lambda: defaultdict(list))
        waiting: defaultdict[Any, list[Masses]] = defaultdict(list)
        ended: defaultdict[tuple[Any, Ending], list[Masses]] = defaultdict(list)
        for state, mass in arrivals.items():
            lineup, turn, cell = self._find(state)
            arrived = waiting[lineup] if turn is None else fighting[lineup][turn]
            arrived.append((np.array([cell]), np.array([mass])))
        while True:
            for lineup, starts in fighting.items():
                for following, masses in self._close(lineup, *self._through_round(lineup, starts)):
                    if isinstance(following, Ending):
                        ended[lineup, following].append(masses)
                        totals.lengths[round] += float(masses[1].sum())
                    else:
                        waiting[following].append(masses)
            left = float(sum(masses.sum() for parts in waiting.values() for _cells, masses in parts))
            progress(1 - left)
            if left < _LEFT_OVER:
                break
            round += 1
            fighting.clear()
            for lineup, parts in waiting.items():
                graph, lineups, root = self._layout.openings[lineup]
                reached = self._push(graph.nodes, {root: parts}, self._open(lineup)[1], ())
                for number, masses in reached.items():
                    fighting[lineups[number]][0].append(masses)
            waiting.clear()
        totals.unexplored = left
        for (lineup, ending), parts in ended.items():
            self._record(totals, lineup, ending, *_gathered(parts))

    def _through_round(self, lineup: Any, starts: Mapping[int, list[Masses]]) -> Masses:
        graph, actions, _closings = self._layout.rounds[lineup]
        arrivals: defaultdict[int, list[Masses]] = defaultdict(list)
        for turn, parts in starts.items():
            arrivals[actions[turn]] += parts
        return self._push(graph.nodes, arrivals, self._solved[lineup].picks, self._layout.shape(lineup))[0]

    def _push(
        self, nodes: Sequence[Node], starts: Mapping[int, list[Masses]], picks: Picks, shape: tuple[int, ...]
    ) -> dict[int, Masses]:
        arrivals, ends = defaultdict(list, starts), {}
        while arrivals:
            number = max(arrivals)
            node, (cells, masses) = nodes[number], _gathered(arrivals.pop(number))
            pick = picks[number][cells] if number in picks else np.zeros(len(cells), np.int8)
            if node.effect:
                targets, chances = self._shift(node.effect, shape, cells)
                shares = chances[pick, :, np.arange(len(cells))].T * masses
                arrivals[node.following[0]] += zip(targets, shares, strict=True)
            elif node.kind == "choice":
                for option, following in enumerate(node.following):
                    if (taken := pick == option).any():
                        arrivals[following].append((cells[taken], masses[taken]))
            elif node.kind == "roll":
                for following, chance in zip(node.following, node.chances, strict=True):
                    arrivals[following].append((cells, masses * chance))
            else:
                ends[number] = cells, masses
        return ends

    def _close(self, lineup: Any, cells: Cells, masses: Values) -> Iterator[tuple[Any, Masses]]:
        shape = self._layout.shape(lineup)
        if shape not in self._living:
            digits = np.indices(shape, sparse=True)[: self._count]
            alive = ((digit > 0) << who for who, digit in enumerate(digits))
            self._living[shape] = np.broadcast_to(sum(alive), shape).astype(np.int16).ravel()
        codes = self._living[shape][cells]
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            living = tuple(bool(code >> who & 1) for who in range(self._count))
            following, these = self._layout.rounds[lineup].closings[living], codes == code
            moved = cells[these]
            if not isinstance(following, Ending) and (smaller := self._layout.shape(following)) != shape:
                moved = np.ravel_multi_index(np.unravel_index(moved, shape), smaller, "clip")
            yield following, (moved, masses[these])

    def _record(self, totals: Totals, lineup: Any, ending: Ending, cells: Cells, masses: Values) -> None:
        shape, values = self._layout.shape(lineup), self._layout.values
        # Only the measures matter now, and their axes come first.
        sums = np.bincount(cells // prod(shape[self._count :]), masses)
        cells, others = np.flatnonzero(sums), [each[0] for each in values[self._count :]]
        rows = np.transpose(np.unravel_index(cells, shape[: self._count])).tolist()
        for digits, mass in zip(rows, sums[cells].tolist(), strict=True):
            gauges = (*(values[who][digit] for who, digit in enumerate(digits)), *others)
            add_ending(totals, self._game, self._parts.close(lineup, gauges), ending, mass)


def _levels(shape: tuple[int, ...]) -> list[Cells]:
    totals = np.zeros(1, np.int32)
    for length in shape:
        totals = np.add.outer(totals, np.arange(length, dtype=np.int32)).ravel()
    return np.split(np.argsort(totals, kind="stable"), np.cumsum(np.bincount(totals))[:-1])


def _value(
    nodes: Sequence[Node],
    wanted: Sequence[int],
    cells: Cells,
    shifts: Mapping[Effect, tuple[Cells, Values]],
    kept: Mapping[int, Values],
    picks: Picks,
) -> dict[int, Values]:
    values: dict[int, Values] = {}
    for number in wanted:
        node = nodes[number]
        if node.effect:
            targets, chances = shifts[node.effect]
            options = list(np.einsum("woc,oc->wc", chances, kept[node.following[0]].take(targets)))
        else:
            options = [values[each] for each in node.following] or [kept[0][cells]]
        if node.kind == "roll":
            value = _mixed(node.chances, options)
        elif number in picks:
            value, picks[number][cells] = _best(options)
        else:
            value = options[0]
        values[number] = value
        if number and number in kept:
            kept[number][cells] = value
    return values
