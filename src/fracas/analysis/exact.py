"""Exact odds: pushes probability through the states, round by round and without recursion."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from fracas.analysis.enumeration import Budget, ExactTable, Key, OverBudget
from fracas.analysis.ledger import STALEMATE, STILL_FIGHTING, Ledger
from fracas.core.standpoint import Standpoint
from fracas.core.system import Ending

MOST_STATES = 3_000_000  # about 2 GB

_SETTLED = 1e-13  # a fight that can go on for ever is followed until this little is left of it
# In a large fight a new state less likely than this is left unexplored, up to the allowance.
_NEGLIGIBLE = 1e-15
_ALLOWANCE = 5e-11
_LARGE = 5000
_PUSHES_TO_A_RUN = 100

Edges = tuple[tuple[int, ...], tuple[float, ...]]


class ExactSolver:
    def __init__(
        self, standpoint: Standpoint, runs: int, progress: Callable[[float], None] | None = None
    ) -> None:
        self._game, self._start, self._finish_step = standpoint
        self._settled = 0.0
        self._budget = Budget(runs, progress and (lambda: progress(self._settled)))
        self._table = ExactTable(self._budget)
        self._ledger = Ledger()
        # States are numbered as they are met, since numbers hash far faster.
        self._numbers: dict[Any, int] = {}
        self._states: list[Any] = []
        self._edges: list[Edges | None] = []
        self._tallies: dict[int, dict[Key, float]] = {}
        self._endings: dict[int, Ending] = {}
        self._between: set[int] = set()
        self._ended: defaultdict[int, float] = defaultdict(float)

    def solve(self, rounds: int | None) -> Ledger:
        """Raises OverBudget if that takes more runs or states than allowed."""
        if self._finish_step is None:
            round, arrivals = 0, {self._number(self._start): 1.0}
        else:
            results, tallies = self._table.outcomes(self._finish_step)
            round, arrivals = 1, {self._number(state): chance for state, chance in results.items()}
            for key, chance in tallies.items():
                self._ledger.tally(key, round, chance)
        waiting = self._finish_round(arrivals, round)
        while waiting and round != rounds:
            if (left := sum(waiting.values())) < _SETTLED:
                self._ledger.unexplored += left
                waiting = {}
                break
            round += 1
            waiting = self._finish_round(self._push(waiting, round), round)
            if round >= 16 and round & (round - 1) == 0:
                self._record(((state, waiting.pop(state)) for state in self._trapped(waiting)), STALEMATE)
        self._record(waiting.items(), STILL_FIGHTING)
        self._record(self._ended.items())
        return self._ledger

    def _record(self, masses: Iterable[tuple[int, float]], ending: Ending | None = None) -> None:
        for state, mass in masses:
            self._ledger.record(self._game, self._states[state], ending or self._endings[state], mass)

    def _finish_round(self, arrivals: dict[int, float], round: int) -> dict[int, float]:
        """Steps on until all the probability has ended or waits for the next round."""
        waiting: defaultdict[int, float] = defaultdict(float)
        while arrivals:
            moving = {}
            for state, mass in arrivals.items():
                if ending := self._endings.get(state):
                    self._ended[state] += mass
                    self._ledger.lengths[max(0, round - ending.before_round)] += mass
                    self._settled += mass
                elif state in self._between:
                    waiting[state] += mass
                else:
                    moving[state] = mass
            arrivals = self._push(moving, round)
        return waiting

    def _push(self, masses: dict[int, float], round: int) -> dict[int, float]:
        arrivals: defaultdict[int, float] = defaultdict(float)
        ledger = self._ledger
        pushes = 20
        for state, mass in masses.items():
            edges = self._edges[state]
            if edges is None:
                if mass < _NEGLIGIBLE and len(self._states) > _LARGE and ledger.unexplored < _ALLOWANCE:
                    ledger.unexplored += mass
                    continue
                edges = self._explore(state)
            for following, chance in zip(*edges, strict=False):
                arrivals[following] += mass * chance
            pushes += 4 + len(edges[0])
            if tallies := self._tallies.get(state):
                for key, chance in tallies.items():
                    ledger.tally(key, round, mass * chance)
        self._budget.spend(pushes / _PUSHES_TO_A_RUN)
        return arrivals

    def _explore(self, state: int) -> Edges:
        results, tallies = self._table.outcomes(self._game.step, self._states[state])
        edges = self._edges[state] = tuple(map(self._number, results)), tuple(results.values())
        if tallies:
            self._tallies[state] = tallies
        return edges

    def _number(self, state: Any) -> int:
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            if number == MOST_STATES:
                raise OverBudget
            self._states.append(state)
            self._edges.append(None)
            if ending := self._game.ending(state):
                self._endings[number] = ending
            elif self._game.between_rounds(state):
                self._between.add(number)
        return number

    def _trapped(self, waiting: dict[int, float]) -> list[int]:
        """The waiting states from which no roll leads to an end, or to anything unexplored."""
        sources: defaultdict[int, list[int]] = defaultdict(list)
        free, seen, unvisited = [], set(waiting), list(waiting)
        while unvisited:
            state = unvisited.pop()
            edges = self._edges[state]
            if edges is None or any(following in self._endings for following in edges[0]):
                free.append(state)
                continue
            for following in edges[0]:
                sources[following].append(state)
                if following not in seen:
                    seen.add(following)
                    unvisited.append(following)
        while free:
            state = free.pop()
            seen.discard(state)
            free.extend(sources.pop(state, ()))
        return [state for state in waiting if state in seen]
