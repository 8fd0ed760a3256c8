"""Numbers every way in which the two bodies can be wounded, and sorts them into kinds that fight alike."""

from collections.abc import Collection, Hashable
from itertools import product
from math import prod
from typing import NamedTuple

from fracas.core.kernel import TooLarge
from fracas.systems.regiment.geometry.formation import Formation, formation_of, rank_bonus
from fracas.systems.regiment.kernel import WASTING
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.state import FRONT, Board, Wounds
from fracas.systems.regiment.troops import Armies, Body
from fracas.systems.regiment.weapons import WEAPONS

_MOST_CELLS = 1_000_000
_MOST_OF_A_BODY = 10_000


class Remnant(NamedTuple):
    """What may be left of one body."""

    wounds: Wounds  # of its own parts
    formation: Formation | None
    strength: int
    ranks: int  # its bonus
    shape: int  # the same wherever the same models stand ready to strike
    look: int  # the same wherever steps 2 to 7 see no difference but in strength
    last_look: int  # the same again, but a body that may yet lose wounds has one for every remnant


def wastes(body: Body) -> bool:
    return any(part.rules & WASTING for part in body.parts)


class Cells:
    """A cell's digits are the wounds of each part, the first part's lowest."""

    def __init__(self, armies: Armies, boards: Collection[Board], effort: int) -> None:
        self.sizes = [max(each) + 1 for each in zip(*(board.wounds for board in boards), strict=True)]
        self.strides = [prod(self.sizes[:part]) for part in range(len(self.sizes))]
        self.count = prod(self.sizes)
        self.split = self.strides[armies.bodies[1].parts[0].index]  # how many remnants the first body has
        if (
            self.count > _MOST_CELLS * effort
            or max(self.split, self.count // self.split) > _MOST_OF_A_BODY * effort
        ):
            raise TooLarge
        self.remnants = [self._remnants(body, boards) for body in armies.bodies]

    def _remnants(self, body: Body, boards: Collection[Board]) -> list[Remnant]:
        # One whose standard is lost has no troopers left, so the status with a standard serves for all.
        status = max((board.units[body.index] for board in boards), key=lambda each: each.standard)
        link = next(iter(boards)).links[0]
        depth = max(WEAPONS[board.weapons[part.combatant]].ranks for board in boards for part in body.parts)
        before, wasting = (0,) * body.parts[0].index, wastes(body)
        to_front, flanks = link.face_of(body.index) == FRONT, link.face != FRONT and link.unit == body.index
        shapes: dict[Hashable, int] = {}
        looks: dict[Hashable, int] = {}
        remnants: list[Remnant] = []
        for digits in product(*(range(self.sizes[part.index]) for part in reversed(body.parts))):
            wounds = digits[::-1]
            muster = body.muster(before + wounds)
            formation = formation_of(body, status, muster) if muster.living else None
            rows = formation.rows if formation else ((),)
            shape = muster.living, rows[:depth] if to_front else rows
            threatens = flanks and muster.strength >= LEAST_STRENGTH
            look = looks.setdefault((muster.living, frozenset(rows[0]), threatens), len(looks))
            remnants.append(
                Remnant(
                    wounds,
                    formation,
                    muster.strength,
                    rank_bonus(formation) if formation else 0,
                    shapes.setdefault(shape, len(shapes)),
                    look,
                    len(remnants) if wasting else look,
                )
            )
        return remnants

    def of(self, wounds: Wounds) -> int:
        return sum([each * stride for each, stride in zip(wounds, self.strides, strict=True)])

    def wounds(self, cell: int) -> Wounds:
        return self.remnants[0][cell % self.split].wounds + self.remnants[1][cell // self.split].wounds
