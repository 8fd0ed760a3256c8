"""Steps 2 to 7 as tables. The rules are run on one round of each kind, which stands for all."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from fracas.core.kernel import Outcomes, TooLarge
from fracas.core.table import Table
from fracas.systems.regiment import phase
from fracas.systems.regiment.kernel.cells import Cells, wastes
from fracas.systems.regiment.rules import fear, rank_bonus
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.shortcuts import QuickMoves, forget_scenery, forget_winners
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps import step2_result, step3_break
from fracas.systems.regiment.steps.step1_state import DuringBlows, RoundNotes
from fracas.systems.regiment.steps.step2_result import Assets
from fracas.systems.regiment.steps.step3_break import BreakTest
from fracas.systems.regiment.steps.step6_pursuit import Moves
from fracas.systems.regiment.troops import Armies

BONUSES = 4  # that ranks can give, from none

Branch = tuple[int, float]  # what to add to the cell to get the next state, and the chance
Tallied = dict[tuple[Hashable, ...], float]


class Sequel(NamedTuple):
    """What may follow the blows."""

    going: list[Branch]  # on to another round
    ending: list[Branch]
    tallies: Tallied


def mode_of(armies: Armies, board: Board) -> Board:
    """All that a round carries over but wounds. With no challenges, whose turn it is seldom matters."""
    return board._replace(wounds=(), turn=board.turn if armies.minds_the_turn else 0)


def as_later_round(armies: Armies, board: Board) -> Board:
    """A first round that nothing tells from the others shares their mode, and so all their tables.

    It also allows an overrun, but on a bare field that changes nothing.
    """
    if armies.moments or "first round" in armies.asked or any(r.minds_first_round for r in armies.records):
        return board
    statuses = list(board.statuses)
    for body in board.links[0].pair:
        statuses[body] = statuses[body]._replace(first_round=False, fought=True)
    return board._replace(statuses=tuple(statuses))


class _Moves(QuickMoves):
    @staticmethod
    def minds_the_ranks(battle: Battle) -> bool:
        """Two bodies that keep their width stay in touch, and a mode holds no places that they move to."""
        return bool(battle.armies.ridden_monsters)


class _Result(NamedTuple):
    """A round as step 2 leaves it, with any margin."""

    scored: AfterResults
    kind: int  # the same for results that steps 4 to 7 cannot tell apart
    tests: dict[int, BreakTest]  # the loser's, by which body is stronger
    fears: bool


class Aftermath:
    def __init__(
        self, field: Battlefield, cells: Cells, outcomes: Outcomes, first_state: Callable[[Board], int]
    ) -> None:
        self._first_state = first_state  # of a mode
        self._field, self._cells, self._outcomes = field, cells, outcomes
        self._wasting = [wastes(field.armies, body) for body in cells.bodies]
        self._bodies = field.bodies  # one of each side
        self._timed = any(effect.when != "always" for effect in field.armies.effects)
        self._openings: list[tuple[Board, Combat]] = []
        self._assets: dict[Hashable, list[Assets]] = {}
        self._bonuses: dict[Hashable, int] = {}
        self._results: dict[Hashable, _Result] = {}
        self._kinds: dict[Hashable, int] = {}
        self._endings: dict[tuple[int, int | None], Sequel] = {}
        self._checked: set[Hashable] = set()
        self._numbers: dict[Hashable, int] = {}
        self.sequels: list[Sequel] = []

    def occasion(self, opening: Board) -> tuple[int, ...]:
        """Numbers a new way for a round to open, and gives what each body scores for each rank bonus."""
        (combat,) = combats_on(self._field, opening)
        self._openings.append((opening, combat))
        return len(self._openings) - 1, *(
            rank_bonus.scored(combat, body, bonus) for body in self._bodies for bonus in range(BONUSES)
        )

    def number(self, occasion: int, cell: int, lead: int) -> int:
        """Of the sequel to blows that leave this cell. `lead` is the first side's, on wounds and ranks."""
        cells = self._cells
        first, second = cells.at(cell)
        stronger = (first.strength > second.strength) - (first.strength < second.strength)
        seen = occasion, first.last_look, second.last_look, cells.facts_at(cell)
        winner, margin = (0 if first.strength else 1 if second.strength else None), None
        if first.strength and second.strength:
            if seen not in self._assets:
                sides = step2_result.sides_left(self._openings[occasion][1], cells.wounds(cell))
                self._assets[seen] = [side.assets for side in sides]
            own, theirs = self._assets[seen]
            if (seen, stronger) not in self._bonuses:
                both = (stronger > 0, own, theirs), (stronger < 0, theirs, own)
                totals = [sum(step2_result.bonuses(0, *each)) for each in both]
                self._bonuses[seen, stronger] = totals[0] - totals[1]
            lead += self._bonuses[seen, stronger]
            winner, margin = step2_result.decide(lead, own, theirs)
        if (result := self._results.get((seen, winner))) is None:
            result = self._results[seen, winner] = self._result(
                *self._openings[occasion], cell, winner, margin or 0
            )
        key = result.kind, result.scored.results[0].ranks, winner, margin, stronger * result.fears
        if key not in self._numbers:
            self._numbers[key] = len(self.sequels)
            going, ending, tallies = self._sequel(result, cell, winner, margin, stronger * result.fears)
            self.sequels.append(
                Sequel(going, ending, tallies | {("result", self._bodies, winner, margin): 1.0})
            )
        return self._numbers[key]

    def _result(self, opening: Board, combat: Combat, cell: int, winner: int | None, margin: int) -> _Result:
        cells, wounds = self._cells, self._cells.wounds(cell)
        fighting = DuringBlows(opening, (combat,), wounds, RoundNotes())
        decided = step2_result.result_of(combat, winner, margin)
        (scored,) = self._outcomes(step2_result.apply_results, self._field.armies, fighting, (decided,))[0]
        scored = forget_winners(self._field, scored)
        fears = False
        if margin and winner is not None:
            battle = Battle(self._field, scored)
            self._check_assumptions(scored, cell)
            fears = bool(
                feared := fear.feared_strength(battle, self._bodies[1 - winner], [self._bodies[winner]])
            )
            if fears and feared != battle.strength(self._bodies[winner]):
                raise TooLarge  # only some of its models are feared, and they would have to be counted
        # That it was a first round matters from here on only to effects that say so, and to an overrun.
        timing = (decided.charging, decided.first_round) if self._timed or scored.wiped_out else None
        looks = tuple(each.last_look for each in cells.at(cell))
        wiped_out = tuple(each.body for each in scored.wiped_out)
        kind = (
            mode_of(self._field.armies, scored.board),
            cells.facts_at(cell),
            looks,
            wiped_out,
            scored.bearers,
            timing,
            fears,
        )
        number = self._kinds.setdefault((kind, winner if wiped_out or fears else None), len(self._kinds))
        return _Result(scored, number, {}, fears)

    def _check_assumptions(self, scored: AfterResults, cell: int) -> None:
        """Gives up on a break test that is not what supported.py assumes, such as one that counts ranks."""
        mode, facts = mode_of(self._field.armies, scored.board), self._cells.facts_at(cell)
        if (looks := (mode, facts, *(each.look for each in self._cells.at(cell)))) in self._checked:
            return
        self._checked.add(looks)
        battles = [Battle(self._field, _at(scored, wounds, 1)) for wounds in self._cells.extremes(cell)]
        for side, body in enumerate(self._bodies):
            tests = {step3_break.break_test_of(each, body)._replace(outnumbered=None) for each in battles}
            if len(tests) > 1 or (
                battles[0].behaviour(body).instead_of_break_test and not self._wasting[side]
            ):
                raise TooLarge

    def _sequel(
        self, result: _Result, cell: int, winner: int | None, margin: int | None, stronger: int
    ) -> Sequel:
        if not margin or winner is None:
            return self._then(result, None)
        if self._wasting[1 - winner]:
            return self._run(phase.steps_3_to_7, _at(result.scored, self._cells.wounds(cell), margin))
        if stronger not in result.tests:
            battle = Battle(self._field, _at(result.scored, self._cells.wounds(cell), margin))
            result.tests[stronger] = step3_break.break_test_of(battle, self._bodies[1 - winner])
        mixed = Sequel([], [], {})
        holds = self._outcomes(step3_break.holds, result.tests[stronger], margin)[0]
        for held, chance in holds.items():
            going, ending, tallies = self._then(result, None if held else self._bodies[1 - winner])
            mixed.going.extend([(shift, chance * share) for shift, share in going])
            mixed.ending.extend([(shift, chance * share) for shift, share in ending])
            for key, share in tallies.items():
                mixed.tallies[key] = mixed.tallies.get(key, 0.0) + chance * share
        return mixed

    def _then(self, result: _Result, broken: int | None) -> Sequel:
        """If nobody breaks or falls, who won is of no more account than the board says."""

        def rest_of_round(table: Table, battle: Battle, moves: type[Moves]) -> Board:
            if broken is not None:
                step3_break.breaks(table, battle, broken)
            return phase.steps_4_to_7(table, battle, moves)

        if (result.kind, broken) not in self._endings:
            self._endings[result.kind, broken] = self._run(rest_of_round, result.scored)
        return self._endings[result.kind, broken]

    def _run(self, steps: Any, scored: AfterResults) -> Sequel:
        boards, tallies = self._outcomes(lambda table: steps(table, Battle(self._field, scored), _Moves))
        sequel, cell = Sequel([], [], tallies), self._cells.of(scored.board.wounds)
        for board, chance in boards.items():
            shift = (
                self._first_state(
                    mode_of(self._field.armies, forget_scenery(self._field, scored.board, board))
                )
                + self._cells.of(board.wounds)
                - cell
            )
            (sequel.going if board.links else sequel.ending).append((shift, chance))
        return sequel


def _at(scored: AfterResults, wounds: tuple[int, ...], margin: int) -> AfterResults:
    return scored._replace(
        board=scored.board._replace(wounds=wounds), results=(scored.results[0]._replace(margin=margin),)
    )
