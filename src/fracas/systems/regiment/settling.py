"""R9.1 and R19.1. Closes ranks, slides bodies to keep them touching, and drops the contacts that are lost."""

from collections.abc import Sequence
from functools import lru_cache

from fracas.systems.regiment import ground
from fracas.systems.regiment.combat import linked, linked_to
from fracas.systems.regiment.formation import Size, command
from fracas.systems.regiment.lines import Meeting, Sizes, align
from fracas.systems.regiment.placing import Footprint, arrange
from fracas.systems.regiment.scene import Scene
from fracas.systems.regiment.state import Lap, Link, Pose

_MOST_PASSES = 5


def sizes_of(scene: Scene, links: Sequence[Link]) -> Sizes:
    bodies = sorted({body for link in links for body in link[:2]})
    return tuple([(body, scene.side(body), scene.size(body)) for body in bodies])


def meetings_of(scene: Scene, links: Sequence[Link]) -> tuple[Meeting, ...]:
    """Aligned combat by combat, since each is more often met again than the whole table is."""
    return tuple([each for own, _bodies in linked(tuple(links)) for each in align(own, sizes_of(scene, own))])


@lru_cache(maxsize=20_000)
def _arranged(
    meetings: tuple[Meeting, ...], sizes: Sizes, poses: tuple[Pose, ...], anchor: int | None
) -> tuple[Pose, ...]:
    return arrange(
        meetings, {body: size for body, _side, size in sizes}, poses, () if anchor is None else [anchor]
    )


def poses_for(scene: Scene, meetings: tuple[Meeting, ...], anchor: int | None = None) -> tuple[Pose, ...]:
    return _arranged(meetings, sizes_of(scene, [each.link for each in meetings]), tuple(scene.poses), anchor)


def fits(scene: Scene, links: list[Link], anchor: int) -> tuple[Pose, ...] | None:
    """Where everyone would stand with these contacts in the anchor's combat; None if there is no room."""
    own, bodies = linked_to(anchor, links)
    meetings = meetings_of(scene, own)
    if not set(own) <= {each.link for each in meetings}:
        return None
    poses = poses_for(scene, meetings, anchor)
    others = sorted({*bodies, *scene.neighbours(anchor)})
    if len(others) == 2 and not scene.ground(anchor).impassable:
        return poses
    shapes = {body: Footprint(poses[body], scene.size(body)) for body in others}
    return (
        poses
        if _clear(
            tuple(shapes[b] for b in bodies),
            (*(shapes[b] for b in others if b not in bodies), *scene.ground(anchor).impassable),
        )
        else None
    )


@lru_cache(maxsize=20_000)
def _clear(moved: tuple[Footprint, ...], others: tuple[ground.Shape, ...]) -> bool:
    return not any(ground.overlaps(each, [*moved[:place], *others]) for place, each in enumerate(moved))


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
    held = {each.face_of(lap.enemy) for each in scene.links if each.holds(lap.enemy)}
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
    """Settling a settled table changes nothing, so a saved round opens as it stood."""
    for _pass in range(_MOST_PASSES):
        before = list(scene.units)
        trim_laps(scene)
        meetings = meetings_of(scene, scene.links)
        now = [each.link for each in meetings]
        links = [link for link in scene.links if link in now] + [
            link for link in now if link not in scene.links
        ]
        if links == scene.links and before == scene.units:
            break
        scene.links = links
    if place:
        scene.poses[:] = poses_for(scene, meetings)
