"""Exact odds of one regiment against one.

A state is a *mode*, which is all of a board but its wounds, and a *cell*, which is the wounds. Each is
explored when probability first reaches it: `blows` gives the cells that step 1 may leave, and `aftermath`
gives what follows.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.core.game import MOST_ROUNDS, Ending, Game
from fracas.core.kernel import ALLOWANCE, SETTLED, Arrivals, Job, TooLarge, Totals
from fracas.core.table import Table
from fracas.systems.regiment import phase
from fracas.systems.regiment.kernel import arithmetic
from fracas.systems.regiment.kernel.aftermath import BONUSES, Aftermath, Branch, as_later_round, mode_of
from fracas.systems.regiment.kernel.blows import Blows, Floats
from fracas.systems.regiment.kernel.cells import Cells
from fracas.systems.regiment.kernel.charge import negligible
from fracas.systems.regiment.kernel.supported import is_settled
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.state import Board, Status
from fracas.systems.regiment.steps import start_of_round

Ints = NDArray[np.int64]

# Each for an effort of 1
_MOST_STATES = 4_000_000
_MOST_RESULTS = 10_000_000  # of step 1, over all the states; about 40 bytes each
_MOST_AT_ONCE = 2_000_000  # of those, since each takes three times that while it is sorted out
_MOST_WORK = 1_500_000_000  # pushes along an edge

_FEW_CELLS = 2500  # for so few, plain Python is done before Numba would have loaded
_WORK_BETWEEN_BEATS = 5_000_000
_FEW_CODES = 50_000


def _plain(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Python indexes a memoryview several times faster than an array."""
    return lambda *given: loop(*(each.data if isinstance(each, np.ndarray) else each for each in given))


def _by_code(codes: Ints, value: Callable[[int, int], Any]) -> Any:
    """Asks for the value of each distinct code once, given the code and a place where it stands."""
    if (size := int(codes.max()) + 1) < _FEW_CODES:
        examples = np.full(size, -1)
        examples[codes] = np.arange(len(codes))
        distinct = (examples >= 0).nonzero()[0]
        where = examples[distinct]
        examples[distinct] = np.arange(len(distinct))
        places = examples.take(codes)
    else:
        distinct, where, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.array(list(map(value, distinct.tolist(), where.tolist()))).take(places, 0)


def _grown(values: Any, size: int) -> Any:
    if len(values) >= size:
        return values
    more = np.zeros(size, values.dtype)
    more[: len(values)] = values
    return more


class Solver:
    """It can solve again and again, from boards that are like the given ones and have no more wounds."""

    def __init__(
        self, game: Game[Any], field: Battlefield, boards: Collection[Board], job: Job, effort: int
    ) -> None:
        if not all(map(is_settled, boards)) or len(set(map(_line_up, boards))) > 1:
            raise TooLarge
        self._field = field
        self._game, self._armies, self._job, self._effort = game, field.armies, job, effort
        cells = self._cells = Cells(field, boards, effort)
        self._blows = Blows(field, cells, job.outcomes, effort)
        self._aftermath = Aftermath(field, cells, job.outcomes, self._mode)
        self._strike, self._push = _plain(arithmetic.strike), _plain(arithmetic.push)
        if not job.one_job or cells.count > _FEW_CELLS:
            from fracas.systems.regiment.kernel import compiled

            self._strike, self._push = compiled.strike, compiled.push

        # For every cell: the figures of each body, and three numbers that like cells share.
        own, theirs = (np.array([(sum(r.wounds), *r[3:]) for r in each]).T for each in cells.remnants)
        self._balance = (own[0] - theirs[0, :, None]).ravel()
        self._ranks = own[2], theirs[2]
        self._fighting = (own[1] * theirs[1, :, None]).ravel().nonzero()[0]
        facts = np.array(cells.facts).take(cells.kinds(1), 0).take(cells.kinds(0), 1)
        pairs = theirs[3:, :, None] * (own[3:].max(1) + 1)[:, None, None] + own[3:, None]
        numbers = pairs * (max(map(max, cells.facts)) + 1) + facts
        numbers[2] = 3 * numbers[2] + np.sign(own[1] - theirs[1, :, None]) + 1
        self._shapes, self._looks, self._last_looks = numbers = numbers.reshape(3, -1)
        self._counts: list[int] = (numbers.max(1) + 1).tolist()
        # A charge may depend on every rank, and then each cell is a shape of its own.
        if len({board.wounds for board in boards if board.links[0].charged}) > 1:
            self._shapes, self._counts[0] = np.arange(cells.count), cells.count
        self._plans: dict[int, int] = {}
        self._occasions: dict[int, tuple[int, ...]] = {}
        self._openings: dict[Board, int] = {}  # modes, once all that comes before the first blow is rolled
        self._ways: dict[int, list[tuple[int, float]]] = {}
        self._sequels: dict[tuple[int, int], int] = {}

        self._modes: dict[Board, int] = {}
        self._ends: dict[Board, int] = {}
        self._results: list[tuple[Any, ...]] = []  # state, cell after, sequel, chance
        self._result_count, self._settled = 0, 0.0
        self._edges = 1  # the first is never used, so that a stop of 0 can mean unexplored
        self._targets, self._chances = np.zeros(1, np.uint32), np.zeros(1)
        self._masses, self._visits, self._endings, self._arriving = (np.zeros(0) for _each in range(4))
        self._firsts, self._stops = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self._parts = (
            np.array(cells.sizes),
            np.array(cells.strides),
            np.array([p.W for p in field.armies.parts]),
        )
        self._scratch = np.zeros(cells.count), np.empty(2 * cells.count, np.int64), np.empty(cells.count)

    def _arrive(self, boards: Mapping[Board, float]) -> None:
        for board, mass in boards.items():
            first = self._mode(mode_of(self._armies, as_later_round(self._armies, board)))
            if first >= len(self._masses):
                self._make_room()
            self._masses[first + self._cells.of(board.wounds)] += mass

    def _mode(self, mode: Board) -> int:
        """Its first state. Those in which the fight is over are numbered apart, by their fates alone."""
        if not mode.links:
            statuses = tuple([Status(0, unit.fate, fought=unit.fought) for unit in mode.statuses])
            end = Board((), statuses, (), (), (), made=mode.made)
            return self._ends.setdefault(end, len(self._ends)) * self._cells.count
        if mode not in self._modes:
            self._modes[mode] = len(self._modes)
            if len(self._modes) * self._cells.count > _MOST_STATES * self._effort:
                raise TooLarge
        return self._modes[mode] * self._cells.count

    def _make_room(self) -> None:
        """For the states of the modes that have just been numbered."""
        for name in ("_masses", "_visits", "_endings", "_arriving", "_firsts", "_stops"):
            setattr(self, name, _grown(getattr(self, name), len(self._modes) * self._cells.count))

    def solve(self, arrivals: Arrivals[Board], progress: Callable[[float], None]) -> Totals:
        totals, fought, rounds = Totals(), min(arrivals), self._job.rounds
        work, unexplored, ended = 0, True, np.zeros(256)
        allowance, settled = max(ALLOWANCE, self._job.tolerance), max(SETTLED, self._job.tolerance / 10)
        tiny = negligible(self._job)
        self._masses[:] = self._visits[:] = 0
        while fought != rounds:
            self._arrive(arrivals.get(fought, {}))
            if (unexplored or fought in arrivals) and len(states := self._frontier(fought)):
                self._explore(states, progress)
            if not fought:
                self._tally(totals.first_round, self._masses)
            pause = min([each for each in arrivals if each > fought], default=rounds)
            count, spent, dropped, left, unexplored = self._push(
                *(self._masses, self._arriving, self._visits, self._firsts, self._stops, self._endings),
                *(self._targets, self._chances, tiny if totals.unexplored < allowance / 2 else 1e-300),
                *(settled, _WORK_BETWEEN_BEATS, ended[: pause - fought] if pause else ended),
            )
            totals.lengths.update(enumerate(ended[:count].tolist(), fought + 1))
            totals.unexplored += dropped
            fought, work = fought + count, work + spent
            if left < settled and fought != rounds and fought > max(arrivals):
                totals.unexplored += left
                self._masses[:] = 0
                break
            if work > _MOST_WORK * self._effort or fought > MOST_ROUNDS * self._effort:
                raise TooLarge
            self._settled = 1 - left
            progress(self._settled)
        self._tally(totals.tallies, self._visits)
        self._sum_up(totals)
        return totals

    def _frontier(self, fought: int) -> Ints:
        states, count = np.flatnonzero((self._masses > 0) & (self._stops == 0)), self._cells.count
        # Plain regiments will reach most cells of a mode, and it is quicker to explore them all at once.
        is_plain = not self._job.rounds and count <= _FEW_CELLS and self._cells.are_plain
        if is_plain and len(states) and (fought or all(map(_may_recur, self._modes))):
            states = np.concatenate(
                [self._fighting + mode * count for mode in sorted(set((states // count).tolist()))]
            )
            return np.compress(self._stops[states] == 0, states)
        return states

    def _explore(self, states: Ints, progress: Callable[[float], None]) -> None:
        cells, (shapes, looks, last_looks) = self._cells, self._counts
        starts, modes, weights = self._open(states)
        boards, opening = list(self._openings), starts % cells.count
        seconds, firsts = np.divmod(opening, cells.split)

        def plan(code: int, at: int) -> int:
            if code not in self._plans:
                remnants = cells.remnants[0][firsts[at]], cells.remnants[1][seconds[at]]
                self._plans[code] = self._blows.plan(code // shapes, boards[code // shapes], remnants)
                progress(self._settled)
            return self._plans[code]

        def occasion(code: int, at: int) -> tuple[int, ...]:
            if code not in self._occasions:
                board = boards[code // looks]._replace(wounds=cells.wounds(int(opening[at])))
                self._occasions[code] = self._aftermath.occasion(board)
            return self._occasions[code]

        jobs, afters, chances = self._step_1(opening, _by_code(modes * shapes + self._shapes[opening], plan))
        chances = chances if weights is None else chances * weights.take(jobs)
        found, each = _by_code(modes * looks + self._looks[opening], occasion), np.arange(len(opening))
        occasions = found[:, 0]
        ranks = found[each, 1 + self._ranks[0][firsts]] - found[each, 1 + BONUSES + self._ranks[1][seconds]]
        leads = (ranks - self._balance[opening]).take(jobs) + self._balance.take(afters)
        least = int(leads.min())
        span = int(leads.max()) - least + 1

        def sequel(code: int, at: int) -> int:
            seen, lead = code // span, code % span + least
            if (seen, lead) not in self._sequels:
                self._sequels[seen, lead] = self._aftermath.number(seen // last_looks, int(afters[at]), lead)
            return self._sequels[seen, lead]

        sources = starts.take(jobs)
        seen = (occasions * last_looks).take(jobs) + self._last_looks.take(afters)
        sequels = _by_code(seen * span + (leads - least), sequel)
        self._make_room()
        self._link(states, sources, afters, sequels, chances)
        kept = [
            each.astype(np.int32) if len(jobs) > _FEW_CODES else each for each in (sources, afters, sequels)
        ]
        self._results.append((*kept, chances))

    def _open(self, states: Ints) -> tuple[Ints, Ints, Floats | None]:
        """Each state, once for each way that its round may open, with that way's number and chance."""
        cells, boards, (shapes, looks, _last_looks) = self._cells, list(self._modes), self._counts
        modes, opening = np.divmod(states, cells.count)
        if not start_of_round.has_any(self._armies):
            self._openings = self._modes
            return states, modes, None

        def ways(code: int, at: int) -> list[tuple[int, float]]:
            if code not in self._ways:
                board = boards[modes[at]]._replace(wounds=cells.wounds(int(opening[at])))
                opened = self._job.outcomes(_opened, self._field, board)[0]
                self._ways[code] = [
                    (self._openings.setdefault(b, len(self._openings)), p) for b, p in opened.items()
                ]
            return self._ways[code]

        codes = (modes * shapes + self._shapes[opening]) * looks + self._looks[opening]
        found = [
            (state, *way)
            for at, (state, code) in enumerate(zip(states.tolist(), codes.tolist(), strict=True))
            for way in ways(code, at)
        ]
        starts, numbers, chances = map(np.array, zip(*found, strict=True))
        return starts, numbers, chances

    def _step_1(self, opening: Ints, plans: Ints) -> tuple[Ints, Ints, Floats]:
        tables = *self._parts, *self._blows.tables(), *self._scratch
        found: list[Any] = []
        done, room, before = 0, 32 * len(opening) + 1000, self._result_count
        while done < len(opening):
            out = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
            more, written = self._strike(opening[done:], plans[done:], *tables, *out)
            found.append((out[0][:written] + done, out[1][:written], out[2][:written]))
            self._result_count += written
            at_once = self._result_count - before
            if max(self._result_count / _MOST_RESULTS, at_once / _MOST_AT_ONCE) > self._effort:
                raise TooLarge
            done, room = done + more, 2 * room
        jobs, afters, chances = map(np.concatenate, zip(*found, strict=True)) if found[1:] else found[0]
        return jobs, afters, chances

    def _link(self, states: Ints, sources: Ints, afters: Ints, sequels: Ints, chances: Floats) -> None:
        """Adds the edges along which these states go on to another round."""
        known = self._aftermath.sequels
        columns = zip(*_branches([each.going for each in known], sequels, afters, chances), strict=True)
        targets, shares = (np.stack(each, 1).ravel() if each[1:] else each[0] for each in columns)
        taken = (shares > 0).nonzero()[0]
        origins = sources.take(taken // (len(shares) // len(sources)))
        first, self._edges = self._edges, self._edges + len(taken)
        if self._edges > len(self._targets):
            self._targets, self._chances = (
                _grown(a, self._edges * 3 // 2) for a in (self._targets, self._chances)
            )
        self._targets[first : self._edges], self._chances[first : self._edges] = (
            targets.take(taken),
            shares.take(taken),
        )
        self._firsts[states] = first + origins.searchsorted(states)
        self._stops[states] = first + origins.searchsorted(states, "right")
        ending = np.array([sum([chance for _shift, chance in each.ending]) for each in known])
        self._endings += np.bincount(sources, chances * ending.take(sequels), len(self._endings))

    def _tally(self, tallies: Any, visits: Floats) -> None:
        sequels = self._aftermath.sequels
        flows = np.zeros(len(sequels))
        for states, _afters, numbers, chances in self._results:
            flows += np.bincount(numbers, visits[states] * chances, len(sequels))
        for sequel, flow in zip(sequels, flows.tolist(), strict=True):
            for key, chance in sequel.tallies.items() if flow else ():
                tallies[key] += flow * chance

    def _sum_up(self, totals: Totals) -> None:
        cells, game = self._cells, self._game
        ended = np.zeros(len(self._ends) * cells.count)
        endings = [each.ending for each in self._aftermath.sequels]
        for states, afters, sequels, chances in self._results if self._ends else ():
            for targets, flows in _branches(endings, sequels, afters, self._visits.take(states) * chances):
                ended += np.bincount(targets, flows, len(ended))
        grids = np.concatenate([ended, self._masses]).reshape(-1, cells.count // cells.split, cells.split)
        # A body's standing depends on its own fate and wounds alone, so the two are asked about together.
        fates: defaultdict[Status, list[Any]] = defaultdict(lambda: [np.zeros(n) for n in grids.shape[:0:-1]])
        for mode, *shares in zip([*self._ends, *self._modes], grids.sum(1), grids.sum(2), strict=True):
            if whole := float(shares[0].sum()):
                winner, reason, _before = game.ending(mode) or Ending(None, "still_fighting")
                totals.endings[winner, reason] += whole
                for charge in mode.made:
                    totals.tallies["won after charge", charge, Ending(winner, reason)] += whole
                for side, body in enumerate(self._field.bodies):
                    fates[Status(0, mode.statuses[body].fate)][side] += shares[side]
        pairs = list(zip_longest(*cells.remnants))
        wounds = [(own or pairs[0][0]).wounds + (theirs or pairs[0][1]).wounds for own, theirs in pairs]
        sides, standings = [each.side for each in game.combatants], totals.standings
        for status, (own, theirs) in fates.items():
            statuses = (status,) * len(self._armies.bodies)
            for left, weights in zip(wounds, zip_longest(own.tolist(), theirs.tolist()), strict=True):
                if any(weights):
                    for who, (fate, models) in enumerate(game.standing(Board(left, statuses, (), (), ()))):
                        if weight := weights[sides[who]]:
                            standings[who, fate, models] += weight


def _may_recur(mode: Board) -> bool:
    statuses = [mode.statuses[body] for body in mode.links[0].pair]
    return not (mode.links[0].charged or any(each.first_round or each.afraid for each in statuses))


def _line_up(board: Board) -> Hashable:
    return board.links[0].pair, board.links[0].face, *[each.width for each in board.statuses]


def _opened(table: Table, field: Battlefield, board: Board) -> Board:
    now = phase.before_any_blow(table, field, board)
    if now.wounds != board.wounds:
        raise TooLarge
    return mode_of(field.armies, now.opening)


def _branches(
    table: list[list[Branch]], sequels: Ints, afters: Ints, chances: Floats
) -> Iterator[tuple[Ints, Floats]]:
    """Where each result of step 1 leads by its first branch, and with what chance; then by its second."""
    for column in list(zip_longest(*table, fillvalue=(0, 0.0))) or [((0, 0.0),) * len(table)]:
        shifts, shares = map(np.array, zip(*column, strict=True))
        yield shifts.take(sequels) + afters, shares.take(sequels) * chances
