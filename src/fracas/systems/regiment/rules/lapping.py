"""The ground that lapping models take up, and whether it is free. R19.3."""

from collections.abc import Container, Iterable
from functools import lru_cache

from fracas.core.caching import cached
from fracas.systems.regiment.geometry import contact, terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.keeping_contact import room_to_lap
from fracas.systems.regiment.state import Lap
from fracas.systems.regiment.troops import Body


def bases(battle: Battle, body: int, lap: Lap | None) -> list[Footprint]:
    if lap is None or not (link := battle.link(body, lap.enemy)):
        return []
    return _bases(battle.bodies[body], lap, battle.footprint(lap.enemy), link.face_of(lap.enemy))


@cached
def _bases(body: Body, lap: Lap, enemy: Footprint, met_face: int) -> list[Footprint]:
    width, depth = body.base
    return [
        enemy.against(*stretch, depth) for stretch in contact.lapping_bases(lap, met_face, width, enemy.size)
    ]


def crowd(battle: Battle, place: Footprint, inches: float, but: Container[int]) -> list[Shape]:
    """The bodies that may be so close to a place, the models that lap round them, and the terrain."""
    shapes: list[Shape] = [*battle.field.ground.of(place.pose.area).impassable]
    for body in battle.scene().around(place, inches + 2 * battle.field.deepest_base, ()):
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


def open_faces(battle: Battle, body: int, enemy: int, faces: Iterable[int]) -> dict[int, int]:
    """Those that are free of units, lapping models and impassable ground, with the places on each. R19.3."""
    theirs, depth, others = (
        battle.footprint(enemy),
        battle.bodies[body].base[1],
        _crowd_round(battle, body, enemy),
    )
    held = [link.face_of(enemy) for link in battle.links_of(enemy)]
    free = [
        face
        for face in faces
        if face not in held and not terrain.overlaps(_strip(theirs, face, depth), others)
    ]
    return {face: _places(battle, body, enemy, face, others) for face in free}


@lru_cache(maxsize=4096)
def _strip(enemy: Footprint, face: int, depth: int) -> Footprint:
    return enemy.against(face, *enemy.size.span(face), depth)


def trimmed(battle: Battle, body: int, lap: Lap) -> tuple[int, ...]:
    """The models on each face whose places are still free."""
    others = _crowd_round(battle, body, lap.enemy)
    return tuple(
        n and min(n, _places(battle, body, lap.enemy, face, others)) for face, n in enumerate(lap.models)
    )


def _places(battle: Battle, body: int, enemy: int, face: int, others: list[Shape]) -> int:
    """How many models can lap along a face before one finds its place taken."""
    most = room_to_lap(battle.size(enemy), face, battle.bodies[body].base[0])
    if not others:
        return most
    row = Lap(enemy, tuple(most if each == face else 0 for each in range(4)))
    taken = (n for n, base in enumerate(bases(battle, body, row)) if terrain.overlaps(base, others))
    return next(taken, most)
