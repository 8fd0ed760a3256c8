"""The ground that lapping models take up, and whether it is free. R19.3."""

from collections.abc import Container

from fracas.systems.regiment.geometry import contact, terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.keeping_contact import room_to_lap
from fracas.systems.regiment.state import Lap


def bases(battle: Battle, body: int, lap: Lap | None) -> list[Footprint]:
    if lap is None or not (link := battle.link(body, lap.enemy)):
        return []
    enemy, (width, depth) = battle.footprint(lap.enemy), battle.bodies[body].base
    stretches = contact.lapping_bases(lap, link.face_of(lap.enemy), width, enemy.size)
    return [enemy.against(*stretch, depth) for stretch in stretches]


def crowd(battle: Battle, place: Footprint, inches: float, but: Container[int]) -> list[Shape]:
    """The bodies that may be so close to a place, the models that lap round them, and the terrain."""
    shapes: list[Shape] = [*battle.field.ground.of(place.pose.area).impassable]
    for body in battle.around(place, inches + 2 * battle.field.deepest_base):
        if body not in but:
            shapes.append(battle.footprint(body))
        for enemy in battle.enemies(body):
            if enemy not in but and (lap := battle.statuses[enemy].lap) and lap.enemy == body:
                shapes += bases(battle, enemy, lap)
    return shapes


def _crowd_round(battle: Battle, body: int, enemy: int) -> list[Shape]:
    if battle.field.is_bare:
        return []
    theirs = battle.footprint(enemy)
    return [each for each in crowd(battle, theirs, 2 * battle.field.deepest_base, [body]) if each != theirs]


def is_open(battle: Battle, body: int, enemy: int, face: int) -> bool:
    """Whether a face of the enemy is free of other units, their lapping models and impassable ground."""
    if any(link.face_of(enemy) == face for link in battle.links_of(enemy)):
        return False
    theirs = battle.footprint(enemy)
    strip = theirs.against(face, *theirs.size.span(face), battle.bodies[body].base[1])
    return not terrain.overlaps(strip, _crowd_round(battle, body, enemy))


def places(battle: Battle, body: int, enemy: int, face: int) -> int:
    """How many models can lap along a face before one finds its place taken."""
    most = room_to_lap(battle.size(enemy), face, battle.bodies[body].base[0])
    if not (others := _crowd_round(battle, body, enemy)):
        return most
    row = bases(battle, body, Lap(enemy, tuple(most * (each == face) for each in range(4))))
    return next((number for number, base in enumerate(row) if terrain.overlaps(base, others)), most)
