"""The table's shapes: distances, overlaps and clear paths."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.systems.regiment.geometry import polygons
from fracas.systems.regiment.geometry.footprint import Footprint, towards
from fracas.systems.regiment.geometry.polygons import Point
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.state import Area

Outline = tuple[Point, ...]
Shape = Footprint | Outline

LEEWAY = 0.05  # inches; shapes that overlap by less only touch
MAPPED = Area(0)  # the area that coordinates, edges and terrain are in


class Ground(NamedTuple):
    edges: Outline | None = None
    impassable: tuple[Outline, ...] = ()
    difficult: tuple[Outline, ...] = ()

    def of(self, area: Area) -> "Ground":
        return self if area == MAPPED else _OPEN


_OPEN = Ground()


def outline(points: Sequence[Sequence[float]]) -> Outline:
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        return (x0, y0), (x1, y0), (x1, y1), (x0, y1)
    return tuple((x, y) for x, y in points)


@lru_cache(maxsize=4096)
def corners(shape: Shape) -> Outline:
    return tuple(shape.corners) if isinstance(shape, Footprint) else shape


@lru_cache(maxsize=4096)
def _core(body: Footprint) -> Outline:
    """What is left inside the leeway."""
    less, half = LEEWAY * MM_TO_THE_INCH, body.size.width / 2
    across, along = (less - half, half - less), (-less, less - body.size.depth)
    return tuple(body.point(across[a], along[b]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1)))


@lru_cache(maxsize=4096)
def distance(one: Shape, other: Shape) -> float:
    """Between nearest points, rounded so that six inches stays six however the table is turned."""
    return round(polygons.distance(corners(one), corners(other)), 4)


def overlaps(body: Footprint, others: Iterable[Shape]) -> bool:
    return any(_overlap(body, other) for other in others)


@lru_cache(maxsize=4096)
def _overlap(body: Footprint, other: Shape) -> bool:
    return polygons.intersects(_core(body), corners(other))


@lru_cache(maxsize=4096)
def within(body: Footprint, edges: Outline | None) -> bool:
    return edges is None or polygons.surrounds(edges, _core(body))


def crosses(start: Footprint, heading: float, inches: float, others: Sequence[Shape]) -> bool:
    """Whether a body would pass over any of `others` on a straight move."""
    return any(_crosses(start, heading, inches, other) for other in others)


@lru_cache(maxsize=4096)
def _crosses(start: Footprint, heading: float, inches: float, other: Shape) -> bool:
    return polygons.intersects(_swept(start, heading, inches), corners(other))


@lru_cache(maxsize=256)
def _swept(start: Footprint, heading: float, inches: float) -> list[Point]:
    core = _core(start)
    return polygons.convex_hull([*core, *(towards(corner, heading, inches) for corner in core)])


@lru_cache(maxsize=4096)
def gap_ahead(mover: Footprint, other: Shape, outside: bool = False) -> float | None:
    """How far a body can go straight on before its front meets a shape, or what lies outside that shape."""
    seen = [mover.local(corner) for corner in corners(other)]
    if polygons.encloses(seen, (0, 0)) != outside:
        return 0.0
    gap = polygons.first_crossing(seen, mover.size.width / 2 - LEEWAY * MM_TO_THE_INCH)
    return None if gap is None else round(gap / MM_TO_THE_INCH, 4)
