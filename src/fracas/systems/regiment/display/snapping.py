"""Where a unit that is put down ends up: against an enemy, or on clear ground."""

from collections.abc import Iterator
from math import dist
from typing import NamedTuple

from fracas.systems.regiment.display.setting_out import SetOut
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.footprint import Footprint, beside
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.state import FRONT, Link

SMALL_GAP = 0.6  # inches; less than an arrow's step, which can thus break a contact
SLIGHT_ANGLE = 30
_TOUCH = 0.3
_LEAST_SHARED = 2  # mm of frontage
_FURTHEST_NUDGE = 12  # half inches


class Near(NamedTuple):
    """A front that is all but against a face."""

    link: Link
    offset: float  # in mm
    gap: float  # in inches
    askew: float

    @property
    def is_flush(self) -> bool:
        return self.gap <= terrain.LEEWAY and self.askew <= 1


def _near(link: Link, own: Footprint, theirs: Footprint) -> Near | None:
    along, out = theirs.measured_from(link.face, own.pose.point)
    (low, high), half = theirs.size.span(link.face), own.size.width / 2
    if not low - half + _LEAST_SHARED <= along <= high + half - _LEAST_SHARED:
        return None
    askew = abs((theirs.outward(link.face) - own.pose.facing) % 360 - 180)
    return Near(link, along, abs(out) / MM_TO_THE_INCH, askew)


def _enemies(field: SetOut, body: int) -> Iterator[tuple[int, Footprint]]:
    battle = field.battle
    for other, shape in field.shapes.items():
        if battle.side(other) != battle.side(body) and battle.stands(other):
            yield other, shape


def near_contacts(
    field: SetOut, body: int, shape: Footprint, gap: float = SMALL_GAP, angle: float = SLIGHT_ANGLE
) -> list[Near]:
    """Its front against any face of an enemy, or an enemy's front against its others. The nearest first."""
    found = []
    for enemy, theirs in _enemies(field, body):
        found += [_near(Link(body, enemy, face), shape, theirs) for face in range(4)]
        found += [_near(Link(enemy, body, face), theirs, shape) for face in range(4) if face != FRONT]
    close = (each for each in found if each and each.gap <= gap and each.askew <= angle)
    return sorted(close, key=lambda each: each.gap)


def wheeled_in(field: SetOut, body: int, shape: Footprint) -> Link | None:
    """One that is dropped on an enemy, at whatever angle, faces the side in whose arc it is."""
    touched = [each for each in _enemies(field, body) if terrain.distance(shape, each[1]) <= _TOUCH]
    if not touched:
        return None
    enemy, theirs = min(touched, key=lambda each: dist(each[1].centre, shape.centre))
    return Link(body, enemy, theirs.arc(shape.centre))


def snapped(field: SetOut, body: int, near: Near) -> Footprint:
    size, other = field.shapes[body].size, field.shapes[near.link.other(body)]
    return Footprint(beside(other, Meeting(near.link, near.offset), body, size), size)


def nearest_clear(field: SetOut, body: int, shape: Footprint) -> Footprint | None:
    """Where it overlaps nothing, and touches no enemy. Straight back is tried first."""
    enemies = [theirs for other, theirs in _enemies(field, body) if other not in field.idle]
    back = field.shapes[body].pose.facing + 180
    turns = (0, 45, -45, 90, -90, 135, -135, 180)
    nudged = (shape.shifted(back + turn, n / 2) for n in range(1, _FURTHEST_NUDGE + 1) for turn in turns)
    for each in (shape, *nudged):
        if field.is_clear(body, each) and all(terrain.distance(each, other) > _TOUCH for other in enemies):
            return each
    return None
