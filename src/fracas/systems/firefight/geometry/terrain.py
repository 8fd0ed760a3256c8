"""F2. Obstacles on the map: what they hide, what they cover, and the way round them."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import dist

from fracas.core.caching import cached
from fracas.systems.firefight.geometry.distances import Point

SLACK = 1e-6  # lengths that differ by less are equal, whatever rounding did to them

Route = tuple[Point, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Obstacle:
    """A rectangle, square to the axes."""

    place: int
    name: str
    kind: str
    low: Point
    high: Point
    armour: int | None
    protection: int

    @property
    def centre(self) -> Point:
        return (self.low[0] + self.high[0]) / 2, (self.low[1] + self.high[1]) / 2

    def nearest(self, to: Point) -> Point:
        return min(max(to[0], self.low[0]), self.high[0]), min(max(to[1], self.low[1]), self.high[1])

    def distance(self, to: Point) -> float:
        return dist(to, self.nearest(to))

    def entry(self, start: Point, end: Point) -> float | None:
        """The share of the line that lies before the obstacle; None if the line misses it."""
        enters, leaves = 0.0, 1.0
        for origin, far, low, high in zip(start, end, self.low, self.high, strict=False):
            if (origin < low and far < low) or (origin > high and far > high):
                return None
            if run := far - origin:
                first, second = (low - origin) / run, (high - origin) / run
                enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
        return enters if enters <= leaves else None

    def corners(self, margin: float) -> list[Point]:
        xs, ys = ((low - margin, high + margin) for low, high in zip(self.low, self.high, strict=True))
        return [(x, y) for x in xs for y in ys]


def along(start: Point, end: Point, length: float) -> Point:
    """The point so far from `start`, on the line through `end`."""
    share = length / (dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def length_of(route: Route) -> float:
    return sum(dist(*leg) for leg in pairwise(route))


class Terrain:
    """The obstacles that still stand."""

    def __init__(self, obstacles: Sequence[Obstacle], reach: float, decimals: int) -> None:
        self.obstacles = obstacles
        self.walls = [each for each in obstacles if each.kind == "wall"]
        self.covers = [each for each in obstacles if each.kind == "cover"]
        self.margin = max(reach / 4, 5 * 10.0**-decimals)  # how close to a wall a route runs
        self._reach, self._decimals = reach, decimals
        corners = (self.on_grid(corner) for wall in self.walls for corner in wall.corners(self.margin))
        self._corners = [corner for corner in corners if not self.wall_at(corner)]

    def on_grid(self, point: Point) -> Point:
        # Adding 0.0 turns -0.0 into 0.0.
        return round(point[0], self._decimals) + 0.0, round(point[1], self._decimals) + 0.0

    def wall_at(self, point: Point) -> Obstacle | None:
        return next((wall for wall in self.walls if wall.nearest(point) == point), None)

    @cached
    def wall_between(self, start: Point, end: Point) -> Obstacle | None:
        """The first wall on the line."""
        met = {wall: share for wall in self.walls if (share := wall.entry(start, end)) is not None}
        return min(met, key=lambda wall: met[wall], default=None)

    @cached
    def cover_between(self, attacker: Point, target: Point) -> Obstacle | None:
        """What covers the target. An attacker fires freely over the cover that it is right behind."""
        for cover in self.covers:
            if cover.entry(attacker, target) is not None:
                near = cover.distance(attacker)
                if near > self._reach + SLACK or near >= cover.distance(target) - SLACK:
                    return cover
        return None

    @cached
    def shelters(self, start: Point, threat: Point, length: float) -> list[tuple[Obstacle, Point]]:
        """The spots within a walk that have a cover or a wall between them and the threat, nearest first."""
        found = []
        for obstacle in self.near(start, length):
            spot = self._behind(obstacle, start, threat)
            route = None if spot == start or self.wall_at(spot) else self.route(start, spot)
            if route and (way := length_of(route)) <= length + SLACK and self.shelter_of(spot, threat):
                found.append((round(way, 6), obstacle.place, obstacle, spot))
        return [(obstacle, spot) for _way, _place, obstacle, spot in sorted(found)]

    @cached
    def near(self, point: Point, length: float) -> list[Obstacle]:
        """The covers and walls within that length."""
        return [each for each in self.covers + self.walls if each.distance(point) <= length + SLACK]

    def shelter_of(self, point: Point, threat: Point) -> Obstacle | None:
        return self.wall_between(threat, point) or self.cover_between(threat, point)

    def _behind(self, obstacle: Obstacle, start: Point, threat: Point) -> Point:
        """On the line from the threat through the nearest part of the obstacle, well inside its ends."""
        x, y = (
            min(max(at, low + inset), high - inset)
            for at, low, high in zip(start, obstacle.low, obstacle.high, strict=True)
            for inset in [min(2 * self.margin, (high - low) / 2)]
        )
        beyond = along((x, y), threat, -dist(obstacle.low, obstacle.high) - self.margin)
        share = obstacle.entry(beyond, (x, y)) or 0
        return self.on_grid(along(beyond, (x, y), share * dist(beyond, (x, y)) - self.margin))

    @cached
    def route(self, start: Point, end: Point) -> Route | None:
        """The shortest way on foot, with both its ends. None if walls leave no way."""
        return self._search(start, end) if self.wall_between(start, end) else (start, end)

    @cached
    def walking_distance(self, start: Point, end: Point) -> tuple[bool, float]:
        """To sort by: whether walls leave no way, then how far it is."""
        route = self.route(start, end)
        return route is None, round(length_of(route or (start, end)), 6)

    @cached
    def towards(self, start: Point, end: Point, length: float, keep_off: float) -> Point:
        """Along the shortest way round the walls, or else straight up to them."""
        if route := self.route(start, end):
            return self.walk(route, length, keep_off)
        return self.straight(start, end, min(length, dist(start, end) - keep_off))

    @cached
    def _corners_in_view(self, point: Point) -> list[tuple[Point, float]]:
        return [(each, dist(point, each)) for each in self._corners if not self.wall_between(point, each)]

    def _search(self, start: Point, end: Point) -> Route | None:
        """A* from corner to corner."""
        last_corners = dict(self._corners_in_view(end))
        frontier: list[tuple[float, float, Route]] = [(0.0, 0.0, (start,))]
        reached = set()
        while frontier:
            _estimate, walked, route = heappop(frontier)
            if (here := route[-1]) in last_corners:
                return (*route, end)
            if here not in reached:
                reached.add(here)
                for corner, leg in self._corners_in_view(here):
                    if corner not in reached:
                        heappush(frontier, (walked + leg + dist(corner, end), walked + leg, (*route, corner)))
        return None

    def walk(self, route: Route, length: float, short_of_end: float = 0.0) -> Point:
        """Where a walk of at most that length ends."""
        for number, (start, end) in enumerate(pairwise(route), 2):
            leg = dist(start, end)
            if number == len(route):
                length = min(length, leg - short_of_end)
            if length <= SLACK:
                return start
            if length < leg:
                exact = along(start, end, length)
                rounded = self.on_grid(exact)
                return exact if self.wall_between(start, rounded) else rounded
            length -= leg
        return route[-1]

    def straight(self, start: Point, end: Point, length: float) -> Point:
        """Where a walk along the line ends, if it stops before any wall."""
        wall = self.wall_between(start, end)
        clear = (wall.entry(start, end) or 0) * dist(start, end) - self.margin if wall else length
        return self.walk((start, end), min(length, clear)) if clear >= self.margin or not wall else start
