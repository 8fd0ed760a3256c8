"""F1. Moves and steps: where they can go, and what they change."""

import re
from math import dist

from fracas.core.errors import IllegalAction
from fracas.core.language import short_number
from fracas.systems.firefight.geometry.distances import FARTHEST, Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle, along, length_of
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import Scene

_NUMBER = r"[-+]?[0-9]{1,10}(?:\.[0-9]{1,20})?"


def read_point(text: str) -> Point | None:
    """`3,4`, `3 4` or `[3, 4]`, in the unit of the map. With decimal commas, `3,5; 4`."""
    text = text.strip(" []()").replace("−", "-")
    match = re.fullmatch(
        rf"({_NUMBER})\s*[,;\s]\s*({_NUMBER})", text.replace(",", ".") if ";" in text else text
    )
    if not match or max(abs(float(match[1])), abs(float(match[2]))) > FARTHEST:
        return None
    return float(match[1]) + 0.0, float(match[2]) + 0.0


def point_id(point: Point) -> str:
    return ",".join(f"{each:.6f}".rstrip("0").rstrip(".") for each in point)


def away_from(scene: Scene, fighter: Fighter, there: Point, length: float) -> Point:
    here = scene.at[fighter.place]
    return scene.terrain.straight(here, along(here, there, -length), length)


def behind(scene: Scene, fighter: Fighter, obstacle: Obstacle, threat: Point, length: float) -> Point:
    """Towards the side of the obstacle that faces away from the threat."""
    centre = obstacle.centre
    beyond = along(centre, threat, -dist(obstacle.low, obstacle.high))
    share = obstacle.entry(beyond, centre) or 0
    spot = along(beyond, centre, share * dist(beyond, centre) - scene.terrain.margin)
    return scene.terrain.towards(scene.at[fighter.place], scene.terrain.on_grid(spot), length, 0)


def check_way(scene: Scene, fighter: Fighter, to: Point, length: float) -> None:
    """Raises IllegalAction unless the fighter can walk there."""
    terrain, here, unit = scene.terrain, scene.at[fighter.place], scene.rules.unit
    if to == here:
        raise IllegalAction(_("{who} would get no farther that way", who=fighter.name))
    if wall := terrain.wall_at(to):
        raise IllegalAction(_("that is inside {wall}", wall=wall.name))
    if not (route := terrain.route(here, to)):
        raise IllegalAction(_("walls leave no way there"))
    # A walk that ends on the grid may overshoot by less than one of its squares.
    if (way := length_of(route)) > length + 10.0**-scene.rules.scale.decimals + SLACK:
        raise IllegalAction(
            _(
                "the way there is {way} {unit}, and {who} can go {length} {unit}",
                who=fighter.name,
                way=short_number(way),
                length=short_number(length),
                unit=unit,
            )
        )


def go(scene: Scene, fighter: Fighter, to: Point, kind: str) -> None:
    """A `move` or a `step`. Either gives up the cover that the fighter had taken."""
    if scene.table.narrating:
        scene.table.tell(kind, who=fighter.name, start=scene.at[fighter.place], to=to)
    scene.put(fighter, to)
    body = scene.bodies[fighter.place]
    if kind == "move":
        scene.hurried |= {fighter.place}
    if body.cover or (kind == "move" and not body.moving):
        scene.change(fighter, cover=False, moving=body.moving or kind == "move")
