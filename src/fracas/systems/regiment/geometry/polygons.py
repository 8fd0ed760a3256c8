"""Plane geometry for outlines, which need not be convex. An outline includes its own border."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import hypot

Point = tuple[float, float]
Polygon = Sequence[Point]
Segment = tuple[Point, Point]


def sides(polygon: Polygon) -> Iterator[Segment]:
    return zip(polygon, [*polygon[1:], polygon[0]], strict=True)


def _turn(start: Point, end: Point, point: Point) -> float:
    """Above 0 if the point lies to the left of the line, and below 0 if to the right."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def _boxes_meet(one: Polygon, other: Polygon) -> bool:
    """Whether the upright rectangles round the two do."""
    (xs, ys), (other_xs, other_ys) = zip(*one, strict=True), zip(*other, strict=True)
    return bool(
        min(xs) <= max(other_xs)
        and min(other_xs) <= max(xs)
        and min(ys) <= max(other_ys)
        and min(other_ys) <= max(ys)
    )


def _segments_meet(one: Segment, other: Segment) -> bool:
    return (
        _turn(*one, other[0]) * _turn(*one, other[1]) <= 0
        and _turn(*other, one[0]) * _turn(*other, one[1]) <= 0
        and _boxes_meet(one, other)
    )


def _borders_meet(one: Polygon, other: Polygon) -> bool:
    own = list(sides(one))
    return any(_segments_meet(side, theirs) for theirs in sides(other) for side in own)


def encloses(polygon: Polygon, point: Point) -> bool:
    """Whether a ray from the point crosses the border an odd number of times. On it, either may be said."""
    x, y = point
    crossings = [
        x0 + (y - y0) * (x1 - x0) / (y1 - y0) > x
        for (x0, y0), (x1, y1) in sides(polygon)
        if (y0 > y) != (y1 > y)
    ]
    return sum(crossings) % 2 == 1


def intersects(one: Polygon, other: Polygon) -> bool:
    return _boxes_meet(one, other) and (
        encloses(one, other[0]) or encloses(other, one[0]) or _borders_meet(one, other)
    )


def surrounds(outer: Polygon, inner: Polygon) -> bool:
    """Whether `inner` lies wholly inside, clear of the border."""
    return encloses(outer, inner[0]) and not _borders_meet(outer, inner)


def _distance_to(point: Point, segment: Segment) -> float:
    (x0, y0), (x1, y1) = segment
    x, y, dx, dy = point[0] - x0, point[1] - y0, x1 - x0, y1 - y0
    share = min(1.0, max(0.0, (x * dx + y * dy) / (dx * dx + dy * dy))) if dx or dy else 0.0
    return hypot(x - share * dx, y - share * dy)


def distance(one: Polygon, other: Polygon) -> float:
    if intersects(one, other):
        return 0.0
    return min(
        _distance_to(corner, side)
        for corners, border in ((one, other), (other, one))
        for side in sides(border)
        for corner in corners
    )


def is_simple(polygon: Polygon) -> bool:
    """Whether it encloses some ground, and never meets itself. A corner may be given twice running."""
    border = [(start, end) for start, end in sides(polygon) if start != end]
    neighbours = (1, len(border) - 1)
    pairs = combinations(enumerate(border), 2)
    if any(_segments_meet(one, other) for (m, one), (n, other) in pairs if n - m not in neighbours):
        return False
    return len(border) > 2 and sum(_turn(polygon[0], *side) for side in border) != 0


def convex_hull(points: Iterable[Point]) -> list[Point]:
    """By Andrew's monotone chain."""

    def half(ordered: Iterable[Point]) -> list[Point]:
        chain: list[Point] = []
        for point in ordered:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered = sorted(set(points))
    return half(ordered) + half(reversed(ordered)) or ordered


def first_crossing(polygon: Polygon, half_width: float) -> float | None:
    """The least y at which the border lies in the lane that runs up the y axis from 0, if it ever does."""
    found = []
    for side in sides(polygon):
        (x0, y0), (x1, y1) = sorted(side)
        if x1 < -half_width or x0 > half_width:
            continue
        if x0 != x1:
            slope = (y1 - y0) / (x1 - x0)
            y0, y1 = y0 + slope * max(0, -half_width - x0), y1 - slope * max(0, x1 - half_width)
        if max(y0, y1) >= 0:
            found.append(max(0.0, min(y0, y1)))
    return min(found, default=None)
