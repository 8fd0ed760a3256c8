"""R9.1 and R19.1. Closes ranks, slides bodies to keep them touching, and drops the contacts that are lost."""

from collections.abc import Sequence

from fracas.systems.regiment.geometry.alignment import Meeting, Sizes, align
from fracas.systems.regiment.geometry.footprint import arrange
from fracas.systems.regiment.geometry.formation import Size, command
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.combat import linked
from fracas.systems.regiment.state import Lap, Link

_MOST_PASSES = 5


def sizes_of(scene: Scene, links: Sequence[Link]) -> Sizes:
    bodies = sorted({body for link in links for body in link[:2]})
    return tuple([(body, scene.side(body), scene.size(body)) for body in bodies])


def meetings_of(scene: Scene, links: Sequence[Link]) -> tuple[Meeting, ...]:
    """Aligned combat by combat, since each is more often met again than the whole table is."""
    return tuple([each for own, _bodies in linked(tuple(links)) for each in align(own, sizes_of(scene, own))])


def room_to_lap(enemy: Size, face: int, base_width: int) -> int:
    low, high = enemy.span(face)
    return -int((low - high) // base_width)


def most_lapping(scene: Scene, body: int) -> int:
    """Its troopers, less those who must man the front."""
    return scene.muster(body).troopers - max(1, command(scene.bodies[body], scene.units[body]))


def _trim_lap(scene: Scene, body: int, lap: Lap) -> Lap | None:
    """R19.7. Lapping models go back only to keep the front manned, or when their place is gone."""
    link = scene.link(body, lap.enemy)
    if link is None:
        return None
    size, width = scene.size(lap.enemy), scene.bodies[body].base[0]
    held = {each.face_of(lap.enemy) for each in scene.links_of(lap.enemy)}
    models = [
        0 if face in held else min(n, room_to_lap(size, face, width)) for face, n in enumerate(lap.models)
    ]
    spare = most_lapping(scene, body)
    far = (link.face_of(lap.enemy) + 2) % 4
    while sum(models) > max(0, spare):
        models[far if models[far] else models.index(max(models))] -= 1
    return Lap(lap.enemy, tuple(models)) if any(models) else None


def trim_laps(scene: Scene) -> None:
    for body, status in enumerate(scene.units):
        if status.lap and (lap := _trim_lap(scene, body, status.lap)) != status.lap:
            scene.change(body, lap=lap)


def settle(scene: Scene, *, place: bool) -> None:
    """Settling a settled table changes nothing, so a saved round opens as it stood.

    `place` moves the bodies with no look at what is in their way; room.py does that with care.
    """
    for _pass in range(_MOST_PASSES):
        before = list(scene.units)
        trim_laps(scene)
        meetings = meetings_of(scene, scene.links)
        now, listed = dict.fromkeys(each.link for each in meetings), set(scene.links)
        links = [link for link in scene.links if link in now] + [link for link in now if link not in listed]
        if links == scene.links and before == scene.units:
            break
        scene.links = links
    if place:
        sizes = {body: size for body, _side, size in sizes_of(scene, scene.links)}
        scene.poses[:] = arrange(meetings, sizes, scene.poses)
