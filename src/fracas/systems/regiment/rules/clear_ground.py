"""Bodies never stand on one another, or in impassable ground.

A charge or a wider front needs clear ground before it is made. Whatever else shifts a body is put right as
ranks close (R19.1): units slide along the faces that they touch, a unit with no place at all loses its
contact, whoever is still in the way steps aside, and lapping models with no room go back.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.geometry import sliding, terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.sliding import Layout, Plan
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules import forming_up, lapping
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.combat import linked, linked_to
from fracas.systems.regiment.rules.keeping_contact import settle, sizes_of
from fracas.systems.regiment.state import FRONT, Lap, Link

_STEP = 0.25  # inches
_WAYS = (180, 0, 90, 270, 135, 225, 45, 315)  # to step aside, in degrees from straight ahead
_FURTHEST = 24  # inches that a body goes out of its way to stay on the table
_SPARE_PASSES = 10


class Landing(NamedTuple):
    """Where a charge would end."""

    link: Link
    layout: Layout
    turns: bool  # whether its target forms up to face it


def _crowd(scene: Scene, place: Footprint, inches: float, but: Sequence[int]) -> tuple[Shape, ...]:
    """What may be in the way."""
    others = [body for body in scene.around(place, inches) if body not in but]
    return *map(scene.footprint, others), *scene.field.ground.of(place.pose.area).impassable


def _plan(scene: Scene, links: Sequence[Link], anchor: int, place: Footprint) -> Plan:
    sizes = sizes_of(scene, links)
    bodies = [body for body, _side, _size in sizes]
    reach = sum(scene.footprint(body).diagonal for body in bodies if body != anchor)
    return Plan(tuple(links), sizes, anchor, place.pose, _crowd(scene, place, reach, bodies))


def take_places(scene: Scene, layout: Layout) -> None:
    laid = {link[:2]: link for link in layout.links}
    scene.links = [laid.get(link[:2], link) for link in scene.links]
    for body, place in layout.places.items():
        scene.poses[body] = place.pose


def for_formation(scene: Scene, body: int) -> Layout | None:
    """Where its combat would stand with a body as wide as it now is, if nobody has to make way for that."""
    enemy = scene.enemies(body)[0]
    return sliding.as_aligned(_plan(scene, linked_to(body, scene.links)[0], enemy, scene.footprint(enemy)))


def for_charge(scene: Scene, link: Link) -> Landing | None:
    """None if there is no room for the charger on that face."""
    target, before = link.against, scene.units[link.against]
    scene.change(target, lap=None)  # R19.8
    place = scene.footprint(target)
    turns = link.face != FRONT and not scene.enemies(target) and forming_up.forms_up(scene, target)
    if turns:  # R3.9
        place, link = forming_up.turned(place, link.face), link._replace(face=FRONT, offset=None)
    links = sliding.freed(linked_to(target, [*scene.links, link])[0])
    layout = sliding.lay_out(_plan(scene, links, target, place))
    scene.units[target] = before
    return Landing(link, layout, turns) if layout else None


def land(scene: Scene, landing: Landing) -> None:
    link = landing.link
    scene.change(link.against, lap=None)  # R19.8
    if landing.turns:
        scene.change(link.against, obstacle=False)
    scene.move(link.unit, None)
    scene.links = [*scene.links, link]
    take_places(scene, landing.layout)


def close_ranks(table: Table, scene: Scene, *, place: bool) -> None:
    """Restores each formation, and finds every standing body clear ground. R19.1."""
    if scene.field.is_bare:
        settle(scene, place=place)
        return
    contacts = scene.links = sliding.freed(scene.locked())
    # Each remedy can call for another, so they are tried until none changes anything.
    for _pass in range(len(contacts) + _SPARE_PASSES):
        settle(scene, place=False)
        settled = scene.links
        for links, _bodies in linked(tuple(scene.links)):
            _line_up(scene, links)
        if scene.links == settled and not _step_aside(table, scene) and not _recall_laps(table, scene):
            break
    for link in contacts if table.narrating else ():
        if not scene.link(link.unit, link.against):
            table.tell("contact_lost", who=scene.name(link.unit), enemy=scene.name(link.against))


def _line_up(scene: Scene, links: Sequence[Link]) -> None:
    """No contact is lost to what stands outside the combat, since the one or the other can step aside."""
    anchor = links[0].against
    plan = _plan(scene, links, anchor, scene.footprint(anchor))
    # Nobody slides to escape what a deeper formation has already put it on top of.
    places = [scene.footprint(body) for body, _side, _size in plan.sizes]
    crowd = [shape for shape in plan.crowd if not any(terrain.overlaps(each, [shape]) for each in places)]
    plan = plan._replace(crowd=tuple(crowd))
    if layout := sliding.lay_out(plan) or sliding.lay_out(plan._replace(crowd=())):
        take_places(scene, layout)
    else:
        lost = sliding.crowded_out(plan)
        scene.links = [link for link in scene.links if link not in lost]


def _step_aside(table: Table, scene: Scene) -> bool:
    """Those who are not engaged give way first, and a combat moves as one. Whether anyone had to."""
    free = [body for body in range(len(scene.bodies)) if scene.stands(body) and not scene.links_of(body)]
    groups = [(body,) for body in reversed(free)] + [bodies for _links, bodies in linked(tuple(scene.links))]
    moved = False
    for group in groups:
        places = [scene.footprint(body) for body in group]
        if _are_clear(scene, places, group):
            continue
        edges = scene.ground(group[0]).edges
        on_table = all(terrain.within(place, edges) for place in places)
        for inches, tried in _steps(places):
            stays_on = (
                not on_table or inches > _FURTHEST or all(terrain.within(each, edges) for each in tried)
            )
            if stays_on and _are_clear(scene, tried, group):
                take_places(scene, Layout((), dict(zip(group, tried, strict=True))))
                names, unit = [scene.name(body) for body in group], scene.field.options.show_lengths
                table.tell("gives_way", units=names, distance=round(inches, 2), unit=unit)
                moved = True
                break
    return moved


def _are_clear(scene: Scene, places: Sequence[Footprint], group: Sequence[int]) -> bool:
    return not any(terrain.overlaps(place, _crowd(scene, place, 0, group)) for place in places)


def _steps(places: Sequence[Footprint]) -> Iterator[tuple[float, list[Footprint]]]:
    """Ever further off, so that clear ground is always found."""
    inches = _STEP
    while True:
        for way in _WAYS:
            yield inches, [place.shifted(places[0].pose.facing + way, inches) for place in places]
        inches += max(_STEP, inches // 10)


def _recall_laps(table: Table, scene: Scene) -> bool:
    """Lapping models whose places are taken go back to the ranks. Whether any did. R19.3."""
    recalled = False
    for body, status in enumerate(scene.units):
        if lap := status.lap:
            models = tuple(
                count and min(count, lapping.places(scene, body, lap.enemy, face))
                for face, count in enumerate(lap.models)
            )
            if models != lap.models:
                scene.change(body, lap=Lap(lap.enemy, models) if any(models) else None)
                table.tell("laps_crowded", who=scene.name(body), models=status.lapping - sum(models))
                recalled = True
    return recalled
