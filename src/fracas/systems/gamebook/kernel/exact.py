"""Exact odds of a melee.

A *lineup* is a set of living fighters and their engagements. Until somebody dies the engagements are
independent, so a lineup is a dense array with an axis for each fighter's stamina, and a round moves
probability along each engagement's axes in turn. Level 0 of an axis is death, from which it passes to the
next lineup. The game's own step says which lineup that is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from math import gcd, prod
from operator import add
from typing import NamedTuple

import numpy as np

from fracas.core.kernel import ALLOWANCE, SETTLED, Job, TooLarge, Totals
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.kernel.tables import (
    LOSES,
    TARGETS,
    TIES,
    WINS,
    Floats,
    Tables,
    after_round,
    fate,
)
from fracas.systems.gamebook.rules.rounds import active_opponents
from fracas.systems.gamebook.state import Engagement, State

# Each for an effort of 1
_MOST_CELLS = 12_000_000  # of 8 bytes
_MOST_MOVES = 6_000_000  # of 12 bytes
_MOST_EXITS = 20_000
_MOST_WORK = 1_000_000_000  # visits to a cell

_LARGE = 50_000  # cells, beyond which the very unlikely ones are dropped
_NEGLIGIBLE = 1e-18
_WORK_BETWEEN_BEATS = 30_000_000


class _Chain(NamedTuple):
    """One engagement's moves, which every lineup that holds it shares."""

    members: tuple[int, ...]  # the lone fighter first
    cells: int
    outcomes: int
    first_move: int
    deaths: set[int]  # who may die in one round, each as a set of bits


class _Arrival(NamedTuple):
    lineup: int
    cell: int
    mass: float


class _Plan:
    """The lineups that a melee can reach, and the ways between them."""

    def __init__(self, game: Gamebook, starts: Iterable[State], job: Job, effort: int) -> None:
        self.game, self._outcomes, self._effort = game, job.outcomes, effort
        self._tables = Tables(game, job.outcomes)
        self.places = range(len(game.fighters))
        # The stamina that each fighter can be left with, from 0 up.
        self.levels: list[range] = []
        for place in self.places:
            amounts = [state.stamina[place] for state in starts]
            foes = game.enemies if place < game.party_size else game.party
            top, blows = max(amounts), [self._tables.damage[foe.place][place] for foe in foes]
            gap = gcd(*blows, *(top - left for left in amounts if left)) or top or 1
            self.levels.append(range((top - 1) % gap + 1 - gap, top + 1, gap))
        self.sizes = [len(each) for each in self.levels]
        self._rounds = min(sum(self.sizes), job.rounds or _MOST_WORK)
        self.cells = self.moves = 0
        self.states: list[State] = []  # of each lineup, with a stamina of 1 for the living
        self.spans: list[tuple[int, int]] = []
        self.strides: list[list[int]] = []
        self.chains: dict[Engagement, _Chain] = {}
        self.chain_rows: list[tuple[list[list[int]], list[float]]] = []
        self.passes: list[list[tuple[int, int, int, int]]] = []
        self.exits: list[list[tuple[int, float, bool]]] = []  # to a lineup; the last one takes what is left
        self._numbers: dict[State, int] = {}
        self._entrances: dict[State, list[tuple[int, float]]] = {}

    def entrances(self, state: State) -> list[tuple[int, float]]:
        """The lineups that may follow a state between rounds."""
        if (found := self._entrances.get(state)) is None:
            opened = {state: 1.0} if state.end else self._outcomes(self.game.step, state)[0]
            found = self._entrances[state] = [(self._number(each), chance) for each, chance in opened.items()]
        return found

    def _number(self, state: State) -> int:
        if state.end:
            state = state._replace(engagements=())
        number = self._numbers.setdefault(state, len(self.states))
        if number < len(self.states):
            return number
        cells = prod([size for size, lives in zip(self.sizes, state.stamina, strict=True) if lives])
        self.spans.append((self.cells, cells))
        self.cells += cells
        if self.cells > _MOST_CELLS * self._effort or self.cells * self._rounds > _MOST_WORK * self._effort:
            raise TooLarge
        strides, stride, passes = [0] * len(self.sizes), 1, []
        for chain in sorted(map(self._chain, state.engagements), key=lambda chain: -chain.cells):
            passes.append((stride, chain.cells, chain.outcomes, chain.first_move))
            for place in chain.members:
                strides[place], stride = stride, stride * self.sizes[place]
        for place in self.places:
            if state.stamina[place] and not strides[place]:
                strides[place], stride = stride, stride * self.sizes[place]
        self.states.append(state)
        self.strides.append(strides)
        self.passes.append(passes)
        return number

    def explore(self, beat: Callable[[], None]) -> None:
        count = 0
        for state in self.states:  # which grows meanwhile
            exits = []
            deaths = [self.chains[each].deaths for each in state.engagements]
            count += (ways_out := prod(map(len, deaths)))
            # A lineup with very many ways out leads to very many more.
            if max(count, 25 * ways_out) > _MOST_EXITS * self._effort:
                raise TooLarge
            for dead in filter(None, map(sum, product(*deaths))):
                living = [lives and 1 - (dead >> place & 1) for place, lives in enumerate(state.stamina)]
                ways = self.entrances(after_round(self.game, living, state.engagements))
                exits += [(lineup, chance, lineup == ways[-1][0]) for lineup, chance in ways]
            self.exits.append(exits)
            beat()

    def _chain(self, engaged: Engagement) -> _Chain:
        if chain := self.chains.get(engaged):
            return chain
        lone = engaged.lone
        members = (lone, *active_opponents(self.game.options, engaged))
        first_only = self.game.fighters[lone].sheet.tactics.target == "first"
        spreads = [self._losses(members, target) for target in range(1, 2 if first_only else len(members))]
        cells, outcomes = prod([self.sizes[place] for place in members]), max(map(len, spreads))
        losses, chances, deaths = [], [], {0}
        for spread in spreads:
            padding = outcomes - len(spread)
            losses += [list(loss) for loss in spread] + [[0] * len(members)] * padding
            chances += [*spread.values()] + [0.0] * padding
            for loss in spread:
                hurt = [(0, 1 << place) for place, lost in zip(members, loss, strict=True) if lost]
                deaths.update(map(sum, product(*hurt)))
        chain = self.chains[engaged] = _Chain(members, cells, outcomes, self.moves, deaths)
        self.chain_rows.append((losses, chances))
        self.moves += cells * outcomes
        if self.moves > _MOST_MOVES * self._effort:
            raise TooLarge
        return chain

    def _losses(self, members: tuple[int, ...], target: int) -> dict[tuple[int, ...], float]:
        """The chance of each set of losses in one round, in levels."""
        tables, lone = self._tables, members[0]

        def loss(opponent: int, result: int) -> tuple[int, ...]:
            lost = [0] * len(members)
            if result != TIES:
                victim, striker = (0, opponent) if result == LOSES else (opponent, 0)
                damage = tables.damage[members[striker]][members[victim]]
                lost[victim] = damage // self.levels[members[victim]].step
            return tuple(lost)

        # Each chance is kept apart by the lone fighter's roll, which the extra attacks are set against.
        blows = [(target, tables.exchange[lone, members[target]], WINS)]
        exposed = self.game.fighters[lone].sheet.attacks - 1
        for number, other in enumerate(place for place in range(1, len(members)) if place != target):
            blows.append((other, tables.extra[lone, members[other]], WINS if number < exposed else TIES))
        spread: dict[tuple[int, ...], Floats | float] = {(0,) * len(members): 1.0}
        for opponent, chances, best in blows:
            before, spread = spread, defaultdict(float)
            for result in (LOSES, TIES, WINS):
                more, chance = loss(opponent, min(result, best)), chances[:, result]
                for lost, so_far in before.items():
                    spread[tuple(map(add, lost, more))] += so_far * chance
            if len(spread) > 200 * self._effort:
                raise TooLarge
        sums = np.array(list(spread.values())).sum(1).tolist()
        return {lost: chance for lost, chance in zip(spread, sums, strict=True) if chance}


def solve(
    game: Gamebook, waiting: Mapping[State, float], job: Job, effort: int, progress: Callable[[float], None]
) -> Totals:
    plan = _Plan(game, waiting, job, effort)
    arrivals = []
    for state, mass in waiting.items():
        living = tuple(min(1, left) for left in state.stamina)
        levels = [left and each.index(left) for left, each in zip(state.stamina, plan.levels, strict=True)]
        for lineup, chance in plan.entrances(state._replace(stamina=living, round=game.horizon)):
            cell = sum(level * stride for level, stride in zip(levels, plan.strides[lineup], strict=True))
            arrivals.append(_Arrival(lineup, plan.spans[lineup][0] + cell, mass * chance))
    plan.explore(lambda: progress(0.0))
    return _run(plan, arrivals, job, effort, progress)


def _run(
    plan: _Plan, arrivals: list[_Arrival], job: Job, effort: int, progress: Callable[[float], None]
) -> Totals:
    from fracas.systems.gamebook.kernel import exact_compiled  # a plan that is too large needs no Numba

    sizes = np.array(plan.sizes)
    staminas = np.array([(each.start, each.step) for each in plan.levels])
    falls, chances = np.empty(plan.moves, np.uint32), np.empty(plan.moves)
    for chain, (losses, spread) in zip(plan.chains.values(), plan.chain_rows, strict=True):
        tactic = TARGETS.index(plan.game.fighters[chain.members[0]].sheet.tactics.target)
        moves = slice(chain.first_move, chain.first_move + chain.cells * chain.outcomes)
        given = np.array(chain.members), sizes, staminas, tactic, np.array(losses), np.array(spread)
        exact_compiled.list_moves(*given, chain.outcomes, falls[moves], chances[moves])

    # A lineup is moved before any that feeds it, so that nothing moves twice in a round.
    going = [number for number, state in enumerate(plan.states) if not state.end]
    going.sort(key=lambda number: sum(plan.states[number].stamina))
    rows, passes, exits = [], [], []  # type: ignore[var-annotated]
    for number in going:
        rows.append((number, len(passes), len(plan.passes[number]), len(exits), len(plan.exits[number])))
        passes += plan.passes[number]
        exits += plan.exits[number]
    spans, strides = np.array(plan.spans), np.array(plan.strides)
    ways = np.array(
        [(lineup, last, bool(plan.states[lineup].end)) for lineup, _chance, last in exits], np.int64
    )
    course = np.array(rows), np.array(passes), ways, np.array([chance for _phase, chance, _last in exits])
    cells, held = np.zeros(plan.cells), np.zeros(len(plan.states))
    for lineup, cell, mass in arrivals:
        cells[cell] += mass
        held[lineup] += mass

    totals = Totals()
    fought, work, ended = job.fought, 0, np.zeros(256)
    while fought != job.rounds:
        tiny = _NEGLIGIBLE if plan.cells > _LARGE and totals.unexplored < ALLOWANCE / 2 else 1e-250
        span = ended[: min(len(ended), job.rounds - fought)] if job.rounds else ended
        limits = tiny, SETTLED, _WORK_BETWEEN_BEATS
        count, spent, dropped, left = exact_compiled.push(
            cells, held, spans, strides, sizes, *course, falls, chances, *limits, span
        )
        totals.lengths.update(zip(range(fought + 1, fought + count + 1), ended.tolist(), strict=False))
        totals.unexplored += dropped
        fought, work = fought + count, work + spent
        if left < SETTLED and fought != job.rounds:
            totals.unexplored += left
            held[going] = 0
            break
        if work > _MOST_WORK * effort:
            raise TooLarge
        progress(1 - left)

    standings = np.zeros((len(sizes), max(plan.sizes)))
    exact_compiled.sum_up(cells, held, spans, strides, sizes, standings)
    _count_up(plan, held, standings, totals)
    return totals


def _count_up(plan: _Plan, held: Floats, standings: Floats, totals: Totals) -> None:
    for state, mass in zip(plan.states, held.tolist(), strict=True):
        if mass:
            ending = (state.end.winner, state.end.reason) if state.end else (None, "still_fighting")
            totals.endings[ending] += mass
    for place, (levels, masses) in enumerate(zip(plan.levels, standings.tolist(), strict=True)):
        for level, mass in zip(levels, masses, strict=False):
            if mass:
                totals.standings[place, fate(max(0, level)), max(0, level)] = mass
