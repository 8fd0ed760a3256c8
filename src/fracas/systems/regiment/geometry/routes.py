"""Where a flight or a pursuit leads. R17.4 to R17.7, R18.6."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.terrain import Ground, Shape

_SWERVES = (0, 15, -15, 30, -30, 45, -45)  # degrees that still count as running directly away
_DETOURS = tuple(sign * turn for turn in range(60, 181, 15) for sign in (1, -1))
WIDE_BERTH = 4
_NUDGE = 0.5
# R17.4. What a route gives up, from the least to the most.
_NOTHING, _AVOIDING_FRIENDS, _THE_BERTH, _AVOIDING_ENEMIES, _FIRM_GROUND = range(5)


class Crowd(NamedTuple):
    friends: tuple[Footprint, ...]
    engaged: tuple[Footprint, ...]
    other_enemies: tuple[Footprint, ...]


class Route(NamedTuple):
    end: Footprint
    inches: float
    swerve: int
    through: str  # "friends", "enemies" or nothing
    off_table: bool
    rough: bool


@lru_cache(maxsize=4096)
def flight(start: Footprint, away: float, inches: float, crowd: Crowd, land: Ground) -> Route | None:
    """The straightest way that gives up the least. None if impassable ground leaves no way. R17.4, R17.6."""
    best: tuple[int, int, str, float] | None = None
    for swerve in (*_SWERVES, *_DETOURS):
        if best and (best[0] == _NOTHING or (swerve in _DETOURS and best[0] < _FIRM_GROUND)):
            break
        heading = away + swerve
        if terrain.crosses(start, heading, inches, land.impassable):
            continue
        given_up, through = _given_up(start, heading, inches, crowd)
        if best and given_up >= best[0]:
            continue
        clear = _until_clear(start, heading, inches, crowd, land)
        if clear > inches and terrain.crosses(start, heading, clear, land.impassable):
            given_up = _FIRM_GROUND
        if best is None or given_up < best[0]:
            best = given_up, swerve, through, clear
    if best is None:
        return None
    _cost, swerve, through, inches = best
    end = start.moved(away + swerve, inches)
    rough = terrain.crosses(start, away + swerve, inches, land.difficult)
    return Route(end, inches, swerve, through, not terrain.within(end, land.edges), rough)


def _given_up(start: Footprint, heading: float, inches: float, crowd: Crowd) -> tuple[int, str]:
    """And whom the way lies through."""
    if terrain.crosses(start, heading, inches, crowd.engaged + crowd.other_enemies):
        return _AVOIDING_ENEMIES, "enemies"
    end = start.moved(heading, inches)
    through = "friends" if terrain.crosses(start, heading, inches, crowd.friends) else ""
    close = (enemy for enemy in crowd.other_enemies if not end.is_far(enemy, WIDE_BERTH))
    if any(terrain.distance(end, enemy) < WIDE_BERTH for enemy in close):
        return _THE_BERTH, through
    return _AVOIDING_FRIENDS if through else _NOTHING, through


def _until_clear(start: Footprint, heading: float, inches: float, crowd: Crowd, land: Ground) -> float:
    """A flight that would end on top of anything goes on until it is clear. R17.5."""
    shapes: list[Shape] = [*crowd.friends, *crowd.engaged, *crowd.other_enemies, *land.impassable]
    while terrain.overlaps(start.moved(heading, inches), shapes):
        inches += _NUDGE
    return inches


def first_met(mover: Footprint, shapes: Sequence[Shape]) -> tuple[float, int] | None:
    """The gap to the first shape straight ahead, and its place among them."""
    gaps = ((terrain.gap_ahead(mover, shape), place) for place, shape in enumerate(shapes))
    return min(((gap, place) for gap, place in gaps if gap is not None), default=None)


@lru_cache(maxsize=4096)
def advance(
    start: Footprint, heading: float, inches: float, crowd: tuple[Shape, ...]
) -> tuple[Footprint, float]:
    """As far as it can go without ending on top of anything. With no room to turn, it stays as it is."""
    while inches > 0:
        if not terrain.overlaps(end := start.moved(heading, inches), crowd):
            return end, inches
        inches -= _NUDGE
    return start, 0
