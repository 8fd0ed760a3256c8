"""R17.4 to R17.7 and R18.6. Where a flight or a pursuit leads."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.systems.regiment import ground
from fracas.systems.regiment.ground import Ground, Shape
from fracas.systems.regiment.placing import Footprint

_SWERVES = (0, 15, -15, 30, -30, 45, -45)  # degrees that still count as running directly away
_DETOURS = tuple(sign * turn for turn in range(60, 181, 15) for sign in (1, -1))
_WIDE_BERTH = 4
_NUDGE = 0.5


class Route(NamedTuple):
    end: Footprint
    swerve: int
    through: str  # "friends", "enemies" or nothing
    off_table: bool
    rough: bool


@lru_cache(maxsize=20_000)
def flight(
    start: Footprint,
    away: float,
    inches: float,
    friends: tuple[Footprint, ...],
    engaged: tuple[Footprint, ...],
    other_enemies: tuple[Footprint, ...],
    land: Ground,
) -> Route | None:
    """None if impassable ground leaves no way at all."""
    enemies = engaged + other_enemies
    best: tuple[int, int, str] | None = None
    for swerve in (*_SWERVES, *_DETOURS):
        if best and (best[0] == 0 or swerve in _DETOURS):
            break
        heading = away + swerve
        if ground.crosses(start, heading, inches, land.impassable):
            continue
        # R17.4. The lowest priority is given up first.
        if ground.crosses(start, heading, inches, enemies):
            given_up, through = 3, "enemies"
        else:
            end = start.moved(heading, inches)
            close = any(ground.distance(end, enemy) < _WIDE_BERTH for enemy in other_enemies)
            through = "friends" if ground.crosses(start, heading, inches, friends) else ""
            given_up = 2 if close else bool(through)
        if best is None or given_up < best[0]:
            best = given_up, swerve, through
    if best is None:
        return None
    _given_up, swerve, through = best
    heading = away + swerve
    crowd: list[Shape] = [*friends, *enemies, *land.impassable]
    while ground.overlaps(start.moved(heading, inches), crowd):  # R17.5
        inches += _NUDGE
    end = start.moved(heading, inches)
    return Route(
        end,
        swerve,
        through,
        not ground.within(end, land.edges),
        ground.crosses(start, heading, inches, land.difficult),
    )


def first_met(mover: Footprint, shapes: Sequence[Shape]) -> tuple[float, int] | None:
    """The gap to the first shape straight ahead, and its place among them."""
    gaps = ((ground.gap_ahead(mover, shape), place) for place, shape in enumerate(shapes))
    return min(((gap, place) for gap, place in gaps if gap is not None), default=None)


@lru_cache(maxsize=20_000)
def advance(
    start: Footprint, heading: float, inches: float, crowd: tuple[Shape, ...]
) -> tuple[Footprint, float]:
    """As far as it can go without ending on top of anything. With no room to turn, it stays as it is."""
    while inches > 0:
        if not ground.overlaps(end := start.moved(heading, inches), crowd):
            return end, inches
        inches -= _NUDGE
    return start, 0
