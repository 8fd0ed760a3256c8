"""Exact odds: pushes probability through the states, round by round and without recursion."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import Any

from fracas.analysis.exact.table import Budget, ExactTable, OverBudget
from fracas.analysis.result import STALEMATE, STILL_FIGHTING, ShareDone, add_ending
from fracas.core.game import Ending
from fracas.core.kernel import ALLOWANCE, SETTLED, Job, Kernel, TallyKey, Totals
from fracas.core.position import GameState

MOST_STATES = 3_000_000  # about 2 GB

# In a large fight a state less likely than this is dropped, up to the allowance.
_NEGLIGIBLE = 1e-15
_LARGE = 5000
_PUSHES_TO_A_RUN = 100

Edges = tuple[tuple[int, float], ...]


class ExactSolver:
    def __init__(self, game_state: GameState, runs: int, progress: ShareDone | None = None) -> None:
        self._game, self._start, self._finish_step = game_state
        self._settled, self._progress = 0.0, progress
        self._budget = Budget(runs, progress and (lambda: progress(self._settled)))
        self._table = ExactTable(self._budget)
        self._totals = Totals()
        # States are numbered as they are met, since numbers hash far faster.
        self._numbers: dict[Any, int] = {}
        self._states: list[Any] = []
        self._edges: list[Edges | None] = []
        self._tallies: dict[int, dict[TallyKey, float]] = {}
        self._endings: dict[int, Ending] = {}
        self._between: set[int] = set()
        self._ended: defaultdict[int, float] = defaultdict(float)
        self._visits: defaultdict[int, float] = defaultdict(float)

    def solve(self, rounds: int | None) -> Totals:
        """Raises OverBudget if that takes more runs or states than allowed."""
        round, waiting = self._begin()
        before = 1.0
        while waiting and round != rounds:
            if (left := sum(waiting.values())) < SETTLED:
                self._totals.unexplored += left
                waiting = {}
                break
            if round >= 8 and round & (round - 1) == 0:
                # While the fights are ending briskly, any that cannot end can wait to be found.
                if round > 8 and left > before * 0.9:
                    self._record(((state, waiting.pop(state)) for state in self._trapped(waiting)), STALEMATE)
                before = left
            round += 1
            waiting = self._finish_round(self._push(waiting, round), round)
        self._record(waiting.items(), STILL_FIGHTING)
        return self._close()

    def hand_over(
        self,
        kernel: Kernel[Any],
        rounds: int | None,
        effort: int,
        one_job: bool = False,
        tolerance: float = 0,
    ) -> Totals:
        """Finishes any round that is in hand, and leaves the rest to the kernel."""
        fought, waiting = self._begin()
        if fought == rounds:
            self._record(waiting.items(), STILL_FIGHTING)
        elif waiting:
            starts = {self._states[state]: mass for state, mass in waiting.items()}
            job = Job(fought, rounds, ExactTable(Budget(inf)).outcomes, one_job, tolerance)
            rest = kernel.solve(starts, job, effort, self._progress or (lambda share: None))
            rest.add(self._close())
            return rest
        return self._close()

    def _begin(self) -> tuple[int, dict[int, float]]:
        if self._finish_step is None:
            round, arrivals = 0, {self._number(self._start): 1.0}
        else:
            results, tallies = self._table.outcomes(self._finish_step)
            round, arrivals = 1, {self._number(state): chance for state, chance in results.items()}
            self._totals.tallies.update(tallies)
            self._totals.first_round.update(tallies)
        return round, self._finish_round(arrivals, round)

    def _record(self, masses: Iterable[tuple[int, float]], ending: Ending | None = None) -> None:
        for state, mass in masses:
            add_ending(self._totals, self._game, self._states[state], ending or self._endings[state], mass)

    def _finish_round(self, arrivals: dict[int, float], round: int) -> dict[int, float]:
        """Steps on until all the probability has ended or waits for the next round."""
        waiting: dict[int, float] = {}
        endings, between, ended, lengths = self._endings, self._between, self._ended, self._totals.lengths
        while arrivals:
            for state in arrivals.keys() & endings.keys():
                ended[state] += (mass := arrivals.pop(state))
                lengths[max(0, round - endings[state].before_round)] += mass
                self._settled += mass
            for state in between.intersection(arrivals):
                waiting[state] = waiting.get(state, 0.0) + arrivals.pop(state)
            arrivals = self._push(arrivals, round)
        return waiting

    def _push(self, masses: dict[int, float], round: int) -> dict[int, float]:
        arrivals: dict[int, float] = {}
        totals, known, so_far = self._totals, self._edges, arrivals.get
        pushes = 20
        for state, mass in masses.items():
            edges = known[state]
            if mass < _NEGLIGIBLE and len(known) > _LARGE and totals.unexplored < ALLOWANCE:
                totals.unexplored += mass
                continue
            if edges is None:
                edges = self._explore(state)
            for following, chance in edges:
                arrivals[following] = so_far(following, 0.0) + mass * chance
            pushes += 4 + len(edges)
        # A state's tallies are weighed once, when all the probability that will ever visit it is known.
        for state in masses.keys() & self._tallies.keys():
            self._visits[state] += masses[state]
            if round == 1:
                for key, chance in self._tallies[state].items():
                    totals.first_round[key] += masses[state] * chance
        self._budget.spend(pushes / _PUSHES_TO_A_RUN)
        return arrivals

    def _explore(self, state: int) -> Edges:
        results, tallies = self._table.outcomes(self._game.step, self._states[state])
        edges = self._edges[state] = tuple(zip(map(self._number, results), results.values()))  # noqa: B905
        if tallies:
            self._tallies[state] = tallies
        return edges

    def _close(self) -> Totals:
        self._record(self._ended.items())
        for state, visits in self._visits.items():
            for key, chance in self._tallies[state].items():
                self._totals.tallies[key] += visits * chance
        return self._totals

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
            if edges is None or any(following in self._endings for following, _chance in edges):
                free.append(state)
                continue
            for following, _chance in edges:
                sources[following].append(state)
                if following not in seen:
                    seen.add(following)
                    unvisited.append(following)
        while free:
            state = free.pop()
            seen.discard(state)
            free.extend(sources.pop(state, ()))
        return [state for state in waiting if state in seen]
