"""Numbers every way in which the two bodies can be wounded, and sorts them into kinds that fight alike."""

from collections.abc import Collection, Hashable
from itertools import product
from math import prod
from typing import NamedTuple

from fracas.core.kernel import TooLarge
from fracas.systems.regiment.geometry.formation import Formation, formation_of
from fracas.systems.regiment.hooks import Situation
from fracas.systems.regiment.rules import rank_bonus
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.rules.effects import part_behaviour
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


def wastes(armies: Armies, body: Body) -> bool:
    """Whether it loses wounds in place of a break test."""
    return any(
        part_behaviour(armies, p.index, Situation((p.index,)), ()).instead_of_break_test for p in body.parts
    )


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
        self.remnants = [self._remnants(body, boards, wastes(armies, body)) for body in armies.bodies]

    def _remnants(self, body: Body, boards: Collection[Board], wasting: bool) -> list[Remnant]:
        # One whose standard is lost has no troopers left, so the status with a standard serves for all.
        status = max((board.statuses[body.index] for board in boards), key=lambda each: each.standard)
        link = next(iter(boards)).links[0]
        depth = max(WEAPONS[board.weapons[part.combatant]].ranks for board in boards for part in body.parts)
        before = (0,) * body.parts[0].index
        to_front, flanks = link.face_of(body.index) == FRONT, link.face != FRONT and link.unit == body.index
        shapes: dict[Hashable, int] = {}
        looks: dict[Hashable, int] = {}
        remnants: list[Remnant] = []
        for digits in product(*(range(self.sizes[part.index]) for part in reversed(body.parts))):
            wounds = digits[::-1]
            survivors = body.survivors(before + wounds)
            formation = formation_of(body, status, survivors, None) if survivors.living else None
            rows = formation.rows if formation else ((),)
            shape = survivors.living, rows[:depth] if to_front else rows
            threatens = flanks and survivors.strength >= LEAST_STRENGTH
            look = looks.setdefault((survivors.living, frozenset(rows[0]), threatens), len(looks))
            remnants.append(
                Remnant(
                    wounds,
                    formation,
                    survivors.strength,
                    rank_bonus.of_formation(formation) if formation else 0,
                    shapes.setdefault(shape, len(shapes)),
                    look,
                    len(remnants) if wasting else look,
                )
            )
        return remnants

    def at(self, cell: int) -> tuple[Remnant, Remnant]:
        return self.remnants[0][cell % self.split], self.remnants[1][cell // self.split]

    def extremes(self, cell: int) -> list[Wounds]:
        """Of the cells that look like this one, those with one body deepest and the other shallowest."""
        own, theirs = (
            [r for r in all_ if r.look == now.look]
            for all_, now in zip(self.remnants, self.at(cell), strict=True)
        )
        return [own[-1].wounds + theirs[0].wounds, own[0].wounds + theirs[-1].wounds]

    def of(self, wounds: Wounds) -> int:
        return sum([each * stride for each, stride in zip(wounds, self.strides, strict=True)])

    def wounds(self, cell: int) -> Wounds:
        own, theirs = self.at(cell)
        return own.wounds + theirs.wounds
