"""Closes ranks, slides bodies to keep them touching, and drops the contacts that are lost. R9.1, R19.1."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from fracas.systems.regiment.geometry.alignment import Meeting, Sizes, align, linked, links_by_body
from fracas.systems.regiment.geometry.formation import Size, command
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.state import Lap, Link, Links

_MOST_PASSES = 5


def sizes_of(battle: Battle, links: Sequence[Link]) -> Sizes:
    bodies = sorted(links_by_body(tuple(links)))
    return tuple([(body, battle.bodies[body].side, battle.footprint(body).size) for body in bodies])


def meetings_of(battle: Battle, links: Sequence[Link]) -> tuple[Meeting, ...]:
    """Aligned combat by combat, since each is more often met again than the whole table is."""
    return tuple(
        [each for own, _bodies in linked(tuple(links)) for each in align(own, sizes_of(battle, own))]
    )


@lru_cache(maxsize=4096)
def room_to_lap(enemy: Size, face: int, base_width: int) -> int:
    low, high = enemy.span(face)
    return ceil((high - low) / base_width)


def most_lapping(battle: Battle, body: int) -> int:
    """Its troopers, less those who must man the front."""
    status = battle.statuses[body]
    return battle.survivors(body).troopers - max(
        1, command(battle.bodies[body], status.width, status.standard)
    )


def _trim_lap(battle: Battle, body: int, lap: Lap) -> Lap | None:
    """Lapping models go back only to keep the front manned, or when their place is gone. R19.7."""
    link = battle.link(body, lap.enemy)
    if link is None:
        return None
    size, width = battle.size(lap.enemy), battle.bodies[body].base[0]
    held = {each.face_of(lap.enemy) for each in battle.links_of(lap.enemy)}
    models = [
        0 if face in held else min(n, room_to_lap(size, face, width)) for face, n in enumerate(lap.models)
    ]
    spare = most_lapping(battle, body)
    far = (link.face_of(lap.enemy) + 2) % 4
    while sum(models) > max(0, spare):
        models[far if models[far] else models.index(max(models))] -= 1
    return Lap(lap.enemy, tuple(models)) if any(models) else None


def trim_laps(battle: Battle) -> None:
    for body, status in enumerate(battle.statuses):
        if status.lap and (lap := _trim_lap(battle, body, status.lap)) != status.lap:
            battle.change(body, lap=lap)


def settle(battle: Battle) -> tuple[Meeting, ...]:
    """Units slide to stay in touch, without yet being placed. Settling twice changes nothing. R9.1."""
    for _pass in range(_MOST_PASSES):
        before = battle.links, list(battle.statuses)
        trim_laps(battle)
        meetings = meetings_of(battle, battle.links)
        battle.links = _links_of_meetings(meetings, battle.links)
        if (battle.links, battle.statuses) == before:
            break
    return meetings


@lru_cache(maxsize=4096)
def _links_of_meetings(meetings: tuple[Meeting, ...], listed: Links) -> Links:
    """Those that were listed before keep their order, and new ones follow."""
    now = dict.fromkeys(each.link for each in meetings)
    return (*(link for link in listed if link in now), *(link for link in now if link not in listed))
