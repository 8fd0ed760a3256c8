"""Step 1 as tables: the rules' own batches, each with its spread of wounds by the strikers slain."""

from array import array
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.core.kernel import Outcomes, TooLarge
from fracas.core.table import Table
from fracas.systems.regiment.geometry.alignment import Edge, face_to_face, most_in_contact
from fracas.systems.regiment.geometry.formation import Formation
from fracas.systems.regiment.kernel.arithmetic import HEALS, NOBODY
from fracas.systems.regiment.kernel.cells import Cells, Remnant
from fracas.systems.regiment.rules import strike_order
from fracas.systems.regiment.rules.attack_dice import roll_amount, roll_attacks
from fracas.systems.regiment.rules.attacks import Needs
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.rules.casualties import healers
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.strike_order import Batch, StrikeOrder
from fracas.systems.regiment.state import FRONT, Board
from fracas.systems.regiment.steps import step1_fight
from fracas.systems.regiment.steps.step1_state import Origin, RoundNotes, champion_behind
from fracas.systems.regiment.troops import Part

Floats = NDArray[np.float64]

_MOST_LAYOUTS = 3000  # that the rules are asked to line up, at about a millisecond each
_MOST_WOUNDS = 2000  # from one batch


class _Volley(NamedTuple):
    """The blows of one part in one batch."""

    batch: Batch
    striker: Part
    behind: int  # the champion who takes the wounds that the target cannot
    models: tuple[int, ...]  # by how many of that part have fallen in this round; the last is 0


class _Halved(NamedTuple):
    """A roll that only half of the models make."""

    whole: Hashable


class _Layout(NamedTuple):
    combat: Combat
    orders: list[tuple[list[_Volley], float]]  # more than one if a roll-off settles the order
    healing: list[tuple[Part, int]]


class Blows:
    def __init__(self, field: Battlefield, cells: Cells, outcomes: Outcomes, effort: int) -> None:
        self._field, armies = field, field.armies
        self._armies, self._outcomes, self._layouts_left = armies, outcomes, _MOST_LAYOUTS * effort
        self._one_each = tuple([min(1, size - 1) for size in cells.sizes])
        self._all_alike = cells.are_plain and not (
            armies.has_circumstances or armies.sees_contact or armies.moments
        )
        self._usual: dict[int, tuple[_Layout, list[int], list[int]]] = {}
        self._plans: dict[Hashable, int] = {}
        self._sums: dict[Hashable, list[Floats]] = {}
        self._numbers: dict[Hashable, dict[int, int]] = {}
        self._ladder_of: dict[Hashable, int] = {}
        # A plan has an order for each way that a roll-off may go, an order has a row for each volley, and a
        # row has a ladder of spreads. Spread 0 is that of no blows at all.
        self._plan_bounds, self._orders, self._weights = array("q", [0]), array("q", [0]), array("d")
        self._rows, self._ladders = array("q"), array("q")
        self._bounds, self._chances = array("q", [0, 1]), array("d", [1.0])

    def tables(self) -> list[Any]:
        """As `arithmetic.strike` takes them."""
        plans = self._plan_bounds, self._orders, self._weights
        return [np.array(each) for each in (*plans, self._rows, self._ladders, self._bounds, self._chances)]

    def plan(self, mode: int, board: Board, remnants: tuple[Remnant, Remnant]) -> int:
        """Writes the tables for a round that opens thus, and gives their number."""
        if not self._all_alike or board.links[0].charged:
            layout = self._layout(board._replace(wounds=remnants[0].wounds + remnants[1].wounds))
            return self._written(layout, layout.orders)
        # With nobody but troopers, one model a side has the same batches as any number would.
        if mode not in self._usual:
            layout = self._layout(board._replace(wounds=self._one_each))
            link, ranks = board.links[0], layout.combat.lineup.fighting_ranks
            faces = [link.face_of(body) for body in self._field.bodies]
            troopers = [part for part, alive in enumerate(self._one_each) if alive]
            deep = [ranks[part] if face == FRONT else 1 for part, face in zip(troopers, faces, strict=True)]
            self._usual[mode] = layout, faces, deep
        layout, faces, deep = self._usual[mode]
        strikers = _strikers([each.formation for each in remnants if each.formation], faces, deep)
        if (mode, strikers) not in self._plans:
            counts = [tuple(range(count, -1, -1)) for count in strikers]
            orders = [
                ([_Volley(*each[:-1], counts[each.striker.side]) for each in volleys], chance)
                for volleys, chance in layout.orders
            ]
            self._plans[mode, strikers] = self._written(layout, orders)
        return self._plans[mode, strikers]

    def _layout(self, board: Board) -> _Layout:
        self._layouts_left -= 1
        if self._layouts_left < 0:
            raise TooLarge
        (combat,) = combats_on(self._field, board)
        impacts = list(self._volleys(strike_order.impacts(combat), board))
        if impacts and len(combat.survivors[(struck := impacts[0].batch.target).body].living) > 1:
            most = sum(len(self._sum(_roll(each.batch), each.models[0])) - 1 for each in impacts)
            if most >= board.wounds[struck.index]:
                raise TooLarge  # if impact hits kill them all, the other blows go elsewhere
        declared = self._outcomes(step1_fight.declare, combat, board.wounds, RoundNotes(), board.turn)[0]
        orders = [
            ([*impacts, *self._volleys(each, board)], chance) for (each, _marks), chance in declared.items()
        ]
        healing = list(healers(combat.lineup).items())
        for batch, *_rest in orders[0][0]:
            needs, heals = batch.needs, any(part.body == batch.target.body for part, _need in healing)
            # Each blow must come to a plain number of wounds.
            if (needs.sixes_slay or needs.smashes) and (heals or batch.target.W > 1):
                raise TooLarge
            if needs.stops_healing and heals:
                raise TooLarge
        if not any(v.batch.needs.can_wound for v in orders[0][0]):
            raise TooLarge  # this may be a stalemate, which is for the rules to call
        return _Layout(combat, orders, healing)

    def _volleys(self, orders: StrikeOrder, board: Board) -> Iterator[_Volley]:
        for batch in orders.batches:
            groups = [share.group for share in batch.shares]
            strikers = sorted({orders.strikers.groups[group].part for group in groups})
            if batch.halved and len(strikers) > 1:
                raise TooLarge  # they are halved together, and fall apart
            champion = champion_behind(self._armies, batch.target, Origin.of(batch))
            for index in strikers:
                part, own = (
                    self._armies.parts[index],
                    [k for k in groups if orders.strikers.groups[k].part == index],
                )
                models = [sum(orders.strikers.left(group, (), board.wounds[index]) for group in own)]
                if not models[0]:
                    continue
                while models[-1] and part.kind == "troopers":
                    slain = ((orders.strikers.engagements[own[0]], len(models)),)
                    left = sum(orders.strikers.left(group, slain, board.wounds[index]) for group in own)
                    alive = part.models_left(board.wounds) - len(models)
                    models.append(min(alive, left))
                yield _Volley(batch, part, champion.index if champion else NOBODY, (*models, 0))

    def _written(self, layout: _Layout, orders: list[tuple[list[_Volley], float]]) -> int:
        for volleys, chance in orders:
            for batch, striker, behind, models in volleys:
                self._row(striker.index, batch.target.index, behind, _roll(batch), models)
            for part, need in layout.healing:
                self._row(HEALS, part.index, NOBODY, need, tuple(range(self._most_taken(part, orders) + 1)))
            self._orders.append(len(self._rows) // 5)
            self._weights.append(chance)
        self._plan_bounds.append(len(self._weights))
        return len(self._plan_bounds) - 2

    def _most_taken(self, part: Part, orders: list[tuple[list[_Volley], float]]) -> int:
        at_body = [each for each in orders[0][0] if each.batch.target.body == part.body]
        most = sum(len(self._sum(_roll(v.batch), v.models[0])) - 1 for v in at_body)
        return min(most, part.models * part.W)

    def _row(self, striker: int, target: int, behind: int, roll: Hashable, counts: tuple[int, ...]) -> None:
        ladder = self._ladder_of.setdefault((roll, counts), len(self._ladders))
        self._rows.extend((striker, target, behind, ladder, len(counts) - 1))
        if ladder < len(self._ladders):
            return
        numbers = self._numbers.setdefault(roll, {0: 0})
        for count in counts:
            if count not in numbers:
                numbers[count] = len(self._bounds) - 1
                self._chances.frombytes(self._sum(roll, count).tobytes())
                self._bounds.append(len(self._chances))
            self._ladders.append(numbers[count])

    def _sum(self, roll: Hashable, count: int) -> Floats:
        """The spread of the total of so many like rolls."""
        if isinstance(roll, _Halved):
            fighting = self._outcomes(step1_fight.half_of, count, "")[0]
            return _mixture({models: self._sum(roll.whole, models) for models in fighting}, fighting)
        if (sums := self._sums.get(roll)) is None:
            sums = self._sums[roll] = [np.ones(1), self._one(roll)]
        while len(sums) <= count:
            sums.append(np.convolve(sums[-1], sums[1]))
            if len(sums[-1]) > _MOST_WOUNDS:
                raise TooLarge
        return sums[count]

    def _one(self, roll: Any) -> Floats:
        """One wound's regeneration, one attack, or all the attacks of one model."""
        if isinstance(roll, int):
            return _spread(self._outcomes(lambda table: table.successes(1, roll, "", ""))[0])
        if isinstance(roll, Needs):
            return _spread(self._outcomes(_wounds_of_an_attack, roll)[0])
        needs, each = roll
        if not each.number:
            return self._sum(needs, max(0, each.plus))
        attacks = self._outcomes(roll_amount, each, 1, "", "")[0]
        return _mixture({count: self._sum(needs, max(0, count)) for count in attacks}, attacks)


def _roll(batch: Batch) -> Hashable:
    """That of one model."""
    return _Halved((batch.needs, batch.each)) if batch.halved else (batch.needs, batch.each)


def _mixture(spreads: dict[int, Floats], chances: dict[int, float]) -> Floats:
    mixed = np.zeros(max(map(len, spreads.values())))
    for count, spread in spreads.items():
        mixed[: len(spread)] += chances[count] * spread
    return mixed


def _wounds_of_an_attack(table: Table, needs: Needs) -> int:
    return sum(roll_attacks(table, needs, 1))


def _spread(chances: dict[int, float]) -> Floats:
    return np.array([chances.get(number, 0.0) for number in range(max(chances) + 1)])


def _strikers(formations: list[Formation], faces: list[int], deep: list[int]) -> tuple[int, int]:
    """R3.3 and R3.5: those who touch the enemy, and the ranks that fight from behind them."""
    one, other = Edge(0, faces[0], formations[0].size), Edge(1, faces[1], formations[1].size)
    if one.size.step(one.face) == other.size.step(other.face):
        own, theirs = most_in_contact(one, other), most_in_contact(other, one)
    else:
        _shift, own, theirs = face_to_face(one, other)
    return (
        own + sum([min(len(row), own) for row in formations[0].rows[1 : deep[0]]]),
        theirs + sum([min(len(row), theirs) for row in formations[1].rows[1 : deep[1]]]),
    )
