"""R19.3. The ground that lapping models take up, and whether it is free."""

from collections.abc import Container

from fracas.systems.regiment.geometry import contact, terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.keeping_contact import room_to_lap
from fracas.systems.regiment.state import Lap


def bases(scene: Scene, body: int, lap: Lap | None) -> list[Footprint]:
    if lap is None or not (link := scene.link(body, lap.enemy)):
        return []
    enemy, (width, depth) = scene.footprint(lap.enemy), scene.bodies[body].base
    stretches = contact.lapping_bases(lap, link.face_of(lap.enemy), width, enemy.size)
    return [enemy.against(*stretch, depth) for stretch in stretches]


def crowd(scene: Scene, place: Footprint, inches: float, but: Container[int]) -> list[Shape]:
    """The bodies that may be so close to a place, the models that lap round them, and the terrain."""
    shapes: list[Shape] = [*scene.field.ground.of(place.pose.area).impassable]
    for body in scene.around(place, inches + 2 * scene.field.deepest_base):
        if body not in but:
            shapes.append(scene.footprint(body))
        for enemy in scene.enemies(body):
            if enemy not in but and (lap := scene.units[enemy].lap) and lap.enemy == body:
                shapes += bases(scene, enemy, lap)
    return shapes


def _crowd_round(scene: Scene, body: int, enemy: int) -> list[Shape]:
    if scene.field.is_bare:
        return []
    theirs = scene.footprint(enemy)
    return [each for each in crowd(scene, theirs, 2 * scene.field.deepest_base, [body]) if each != theirs]


def is_open(scene: Scene, body: int, enemy: int, face: int) -> bool:
    """Whether a face of the enemy is free of other units, their lapping models and impassable ground."""
    if any(link.face_of(enemy) == face for link in scene.links_of(enemy)):
        return False
    theirs = scene.footprint(enemy)
    strip = theirs.against(face, *theirs.size.span(face), scene.bodies[body].base[1])
    return not terrain.overlaps(strip, _crowd_round(scene, body, enemy))


def places(scene: Scene, body: int, enemy: int, face: int) -> int:
    """How many models can lap along a face before one finds its place taken."""
    most = room_to_lap(scene.size(enemy), face, scene.bodies[body].base[0])
    if not (others := _crowd_round(scene, body, enemy)):
        return most
    row = bases(scene, body, Lap(enemy, tuple(most * (each == face) for each in range(4))))
    return next((number for number, base in enumerate(row) if terrain.overlaps(base, others)), most)
