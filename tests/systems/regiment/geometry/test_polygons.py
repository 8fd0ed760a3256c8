"""Our own geometry, held equal to Shapely's."""

from math import cos, pi, sin
from random import Random

import pytest
import shapely

from fracas.systems.regiment.geometry import polygons, terrain
from fracas.systems.regiment.geometry.footprint import Footprint, towards
from fracas.systems.regiment.geometry.formation import Size
from fracas.systems.regiment.state import FRONT, Pose

CASES = 500


def star(rng, reach=5):
    """An outline that is seldom convex."""
    x, y, count = rng.uniform(-6, 6), rng.uniform(-6, 6), rng.randint(4, 9)
    spokes = [(2 * pi * (n + rng.random() * 0.9) / count, rng.uniform(0.2, 1) * reach) for n in range(count)]
    return tuple((x + length * cos(angle), y + length * sin(angle)) for angle, length in spokes)


def on_a_grid(rng):
    """Its corners and sides often coincide, with one another and with those of another."""
    x, y = rng.randint(0, 4), rng.randint(0, 4)
    return tuple((x + rng.randint(0, 3), y + rng.randint(0, 3)) for _ in range(rng.randint(3, 6)))


def sound(rng):
    while not shapely.Polygon(shape := on_a_grid(rng)).is_valid:
        pass
    return shape


def body(rng):
    facing = rng.choice([0, 90, 180, rng.uniform(0, 360)])
    pose = Pose(rng.uniform(-6, 6), rng.uniform(-6, 6), facing, terrain.MAPPED)
    return Footprint(pose, Size(rng.randint(1, 8), rng.randint(1, 5), 20, rng.choice([20, 50])))


def core(footprint):
    return shapely.Polygon(footprint.corners).buffer(-terrain.LEEWAY, join_style="mitre")


def test_which_outlines_are_sound():
    rng = Random(1)
    shapes = [on_a_grid(rng) for _ in range(10 * CASES)]
    expected = [shapely.Polygon(each).is_valid and shapely.Polygon(each).area > 0 for each in shapes]
    assert [polygons.is_simple(each) for each in shapes] == expected
    assert set(expected) == {True, False}


@pytest.mark.parametrize("outline", [star, sound])
def test_meeting_and_distance(outline):
    rng = Random(2)
    for _ in range(CASES):
        one, other = outline(rng), outline(rng)
        assert polygons.intersects(one, other) == shapely.Polygon(one).intersects(shapely.Polygon(other))
        assert polygons.distance(one, other) == pytest.approx(
            shapely.Polygon(one).distance(shapely.Polygon(other))
        )


def test_overlapping_and_lying_within():
    rng, seen = Random(3), set()
    for _ in range(CASES):
        own, land = body(rng), star(rng, 14)
        expected = core(own).intersects(shapely.Polygon(land)), shapely.Polygon(land).covers(core(own))
        assert (terrain.overlaps(own, [land]), terrain.within(own, land)) == expected
        seen.add(expected)
    assert len(seen) == 3


def test_crossing():
    rng = Random(4)
    for _ in range(CASES):
        own, land, heading, inches = body(rng), star(rng), rng.uniform(0, 360), rng.randint(0, 12)
        corners = list(core(own).exterior.coords)
        swept = shapely.MultiPoint(corners + [towards(each, heading, inches) for each in corners]).convex_hull
        assert terrain.crosses(own, heading, inches, [land]) == swept.intersects(shapely.Polygon(land))


@pytest.mark.parametrize("outside", [False, True])
def test_the_gap_ahead(outside):
    rng = Random(5)
    for _ in range(CASES):
        own, land = body(rng), star(rng, 14 if outside else 5)
        half = own.size.width / 2 - terrain.LEEWAY * 25.4
        lane = shapely.Polygon(own.strip(FRONT, -half, half, 5000))
        met = (lane.difference if outside else lane.intersection)(shapely.Polygon(land))
        gaps = [own.local(point)[1] / 25.4 for point in shapely.get_coordinates(met).tolist()]
        assert terrain.gap_ahead(own, land, outside) == (pytest.approx(min(gaps), abs=1e-4) if gaps else None)
