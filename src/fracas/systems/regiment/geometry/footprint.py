"""Where bodies stand on the table, given whom they touch. Plain trigonometry; terrain.py has the shapes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import atan2, cos, degrees, dist, hypot, radians, sin
from typing import NamedTuple

from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.formation import Size
from fracas.systems.regiment.geometry.polygons import Point
from fracas.systems.regiment.measures import HAIR, MM_TO_THE_INCH
from fracas.systems.regiment.state import FRONT, LEFT, REAR, RIGHT, Area, Pose


def posed(point: Point, facing: float, area: Area) -> Pose:
    """Rounded, so that a pose is the same once it has been saved."""
    return Pose(round(point[0], 6) + 0.0, round(point[1], 6) + 0.0, round(facing, 6) % 360 + 0.0, area)


def rounded(points: Iterable[Point]) -> list[list[float]]:
    """As events and views give them."""
    return [[round(x, 2) + 0.0, round(y, 2) + 0.0] for x, y in points]


def towards(point: Point, facing: float, ahead: float, right: float = 0) -> Point:
    s, c = sin(radians(facing)), cos(radians(facing))
    return point[0] + ahead * s + right * c, point[1] + ahead * c - right * s


def bearing(start: Point, end: Point) -> float:
    return degrees(atan2(end[0] - start[0], end[1] - start[1]))


class Footprint(NamedTuple):
    pose: Pose
    size: Size

    def point(self, right: float, ahead: float) -> Point:
        """From mm, measured from the middle of its front."""
        return towards(self.pose.point, self.pose.facing, ahead / MM_TO_THE_INCH, right / MM_TO_THE_INCH)

    def local(self, point: Point) -> Point:
        """The inverse of `point`."""
        right, ahead = towards((0, 0), -self.pose.facing, point[1] - self.pose.y, point[0] - self.pose.x)
        return right * MM_TO_THE_INCH, ahead * MM_TO_THE_INCH

    def on_face(self, face: int, along: float, out: float = 0) -> Point:
        half, depth = self.size.width / 2, self.size.depth
        spots = {
            FRONT: (along, out),
            RIGHT: (half + out, -along),
            REAR: (-along, -depth - out),
            LEFT: (-half - out, along),
        }
        return self.point(*spots[face])

    def measured_from(self, face: int, point: Point) -> tuple[float, float]:
        """The inverse of `on_face`."""
        (right, ahead), half = self.local(point), self.size.width / 2
        return {
            FRONT: (right, ahead),
            RIGHT: (-ahead, right - half),
            REAR: (-right, -ahead - self.size.depth),
            LEFT: (ahead, -right - half),
        }[face]

    def strip(self, face: int, low: float, high: float, out: float) -> list[Point]:
        """The corners of a rectangle that lies against a face."""
        return [self.on_face(face, *each) for each in ((low, 0), (high, 0), (high, out), (low, out))]

    def against(self, face: int, low: float, high: float, depth: int) -> "Footprint":
        """A block whose front lies along a stretch of a face."""
        pose = posed(self.on_face(face, (low + high) / 2), self.outward(face) + 180, self.pose.area)
        return Footprint(pose, Size(1, 1, round(high - low), depth))

    def outward(self, face: int) -> float:
        return self.pose.facing + 90 * face

    @property
    def centre(self) -> Point:
        return circle(self)[0]

    @property
    def corners(self) -> list[Point]:
        return self.strip(FRONT, *self.size.span(FRONT), -self.size.depth)

    @property
    def diagonal(self) -> float:
        return hypot(self.size.width, self.size.depth) / MM_TO_THE_INCH

    def is_far(self, other: "Footprint", inches: float) -> bool:
        """A quick test that the two are over so far apart, however they turn. It may miss, but never errs."""
        (centre, radius), (other_centre, other_radius) = circle(self), circle(other)
        return dist(centre, other_centre) > radius + other_radius + inches + HAIR

    def moved(self, facing: float, inches: float) -> "Footprint":
        """Turned about its centre, and then moved straight ahead."""
        return _moved(self, facing, inches)

    def shifted(self, heading: float, inches: float) -> "Footprint":
        """Moved with no turn."""
        pose = self.pose
        return Footprint(posed(towards(pose.point, heading, inches), pose.facing, pose.area), self.size)

    def arc(self, point: Point) -> int:
        """The face that a charge from `point` strikes: the arcs divide at 45 degrees from the corners."""
        return max((FRONT, RIGHT, LEFT, REAR), key=lambda face: round(self.measured_from(face, point)[1], 3))


@lru_cache(maxsize=8192)
def circle(body: Footprint) -> tuple[Point, float]:
    """The centre and radius of the smallest that holds it."""
    return body.point(0, -body.size.depth / 2), body.diagonal / 2


@lru_cache(maxsize=8192)
def _moved(body: Footprint, facing: float, inches: float) -> Footprint:
    front = towards(body.centre, facing, inches + body.size.depth / 2 / MM_TO_THE_INCH)
    return Footprint(posed(front, facing, body.pose.area), body.size)


def arrange(
    meetings: Sequence[Meeting], sizes: Mapping[int, Size], poses: Sequence[Pose], anchors: Iterable[int] = ()
) -> tuple[Pose, ...]:
    """In each combat an anchor, or else the first body to be attacked, stays put. The rest follow."""
    placed, done = list(poses), set()
    for anchor in [*anchors, *(link.against for link, _offset in meetings)]:
        waiting = [] if anchor in done else [anchor]
        done.add(anchor)
        for body in waiting:
            for meeting in meetings:
                if meeting.link.holds(body) and (other := meeting.link.other(body)) not in done:
                    placed[other] = beside(Footprint(placed[body], sizes[body]), meeting, other, sizes[other])
                    done.add(other)
                    waiting.append(other)
    return tuple(placed)


@lru_cache(maxsize=4096)
def beside(known: Footprint, meeting: Meeting, body: int, size: Size) -> Pose:
    """Where one body of a meeting stands, given the other."""
    (link, offset), area = meeting, known.pose.area
    if body == link.unit:
        return posed(known.on_face(link.face, offset), known.outward(link.face) + 180, area)
    facing = known.pose.facing - 180 - 90 * link.face
    x, y = Footprint(Pose(0, 0, facing, area), size).on_face(link.face, offset)
    return posed((known.pose.x - x, known.pose.y - y), facing, area)
