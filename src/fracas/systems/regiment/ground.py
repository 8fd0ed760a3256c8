"""The table's shapes: distances, overlaps and clear paths. Shapely is loaded only once one is asked for."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.placing import Footprint, Point, towards
from fracas.systems.regiment.state import FRONT, Area

if TYPE_CHECKING:
    from shapely import Polygon

Outline = tuple[Point, ...]
Shape = Footprint | Outline

LEEWAY = 0.05  # inches; shapes that overlap by less only touch
MAPPED = Area(0)  # the area that coordinates, edges and terrain are in


class Ground(NamedTuple):
    edges: Outline | None = None
    impassable: tuple[Outline, ...] = ()
    difficult: tuple[Outline, ...] = ()

    def of(self, area: Area) -> "Ground":
        return self if area == MAPPED else Ground()


def outline(points: Sequence[Sequence[float]]) -> Outline:
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        return (x0, y0), (x1, y0), (x1, y1), (x0, y1)
    return tuple((x, y) for x, y in points)


@lru_cache(maxsize=8192)
def _polygon(shape: Shape) -> "Polygon":
    import shapely

    polygon: Polygon = shapely.polygons(shape.corners if isinstance(shape, Footprint) else shape)
    return polygon


@lru_cache(maxsize=8192)
def _core(shape: Shape) -> "Polygon":
    """What is left inside the leeway."""
    if isinstance(shape, Footprint):
        less, half = LEEWAY * MM_TO_THE_INCH, shape.size.width / 2
        across, along = (less - half, half - less), (-less, less - shape.size.depth)
        return _polygon(tuple(shape.point(across[a], along[b]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))))
    return _polygon(shape).buffer(-LEEWAY, join_style="mitre")


def is_sound(shape: Outline) -> bool:
    return bool(_polygon(shape).is_valid and _polygon(shape).area > 0)


@lru_cache(maxsize=20_000)
def distance(one: Shape, other: Shape) -> float:
    """Between nearest points, rounded so that six inches stays six however the table is turned."""
    return round(float(_polygon(one).distance(_polygon(other))), 4)


def overlaps(one: Shape, others: Iterable[Shape]) -> bool:
    return any(_core(one).intersects(_polygon(other)) for other in others)


def within(shape: Shape, edges: Outline | None) -> bool:
    return edges is None or bool(_polygon(edges).covers(_core(shape)))


def crosses(start: Footprint, heading: float, inches: float, others: Sequence[Shape]) -> bool:
    """Whether a body would pass over any of `others` on a straight move."""
    if not others:
        return False
    import shapely

    corners = shapely.get_coordinates(_core(start))
    swept = shapely.convex_hull(
        shapely.linestrings([*corners, *(corners + towards((0, 0), heading, inches))])
    )
    return bool(shapely.intersects(swept, [_polygon(other) for other in others]).any())


@lru_cache(maxsize=20_000)
def gap_ahead(mover: Footprint, other: Shape, outside: bool = False) -> float | None:
    """How far a body can go straight on before its front meets a shape, or what lies outside that shape."""
    import shapely

    half = mover.size.width / 2 - LEEWAY * MM_TO_THE_INCH
    lane = shapely.polygons(mover.strip(FRONT, -half, half, 200 * MM_TO_THE_INCH))
    met = lane.difference(_polygon(other)) if outside else lane.intersection(_polygon(other))
    if met.is_empty:
        return None
    return round(
        min(mover.local((x, y))[1] for x, y in shapely.get_coordinates(met).tolist()) / MM_TO_THE_INCH, 4
    )
