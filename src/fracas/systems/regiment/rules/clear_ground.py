"""Bodies never stand on one another, or in impassable ground.

A charge or a wider front needs clear ground before it is made. Whatever else shifts a body is put right as
ranks close (R19.1): units slide along the faces that they touch, a unit with no place at all loses its
contact, whoever is still in the way steps aside, and lapping models with no room go back.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Table
from fracas.systems.regiment.geometry import sliding, terrain
from fracas.systems.regiment.geometry.alignment import linked, linked_to
from fracas.systems.regiment.geometry.footprint import Footprint, arrange
from fracas.systems.regiment.geometry.scene import Scene
from fracas.systems.regiment.geometry.sliding import Layout, Plan
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules import forming_up, lapping
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.keeping_contact import most_lapping, settle, sizes_of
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


def _crowd(battle: Battle, place: Footprint, inches: float, but: Sequence[int]) -> tuple[Shape, ...]:
    """What may be in the way."""
    others = battle.scene().around(place, inches, tuple(but))
    return *map(battle.footprint, others), *battle.field.ground.of(place.pose.area).impassable


def _plan(battle: Battle, links: Sequence[Link], anchor: int, place: Footprint) -> Plan:
    sizes = sizes_of(battle, links)
    bodies = [body for body, _side, _size in sizes]
    reach = sum(battle.footprint(body).diagonal for body in bodies if body != anchor)
    return Plan(tuple(links), sizes, anchor, place.pose, _crowd(battle, place, reach, bodies))


def take_places(battle: Battle, layout: Layout) -> None:
    laid = {link.pair: link for link in layout.links}
    battle.links = [laid.get(link.pair, link) for link in battle.links]
    for body, place in layout.places.items():
        battle.poses[body] = place.pose


def for_formation(battle: Battle, body: int) -> Layout | None:
    """Where its combat would stand with a body as wide as it now is, if nobody has to make way for that."""
    enemy = battle.enemies(body)[0]
    return sliding.as_aligned(
        _plan(battle, linked_to(body, battle.links).links, enemy, battle.footprint(enemy))
    )


def for_charge(battle: Battle, link: Link) -> Landing | None:
    """A charge needs clear ground on the face that it strikes. None if there is none. R18.7."""
    target, before = link.against, battle.statuses[link.against]
    battle.change(target, lap=None)  # R19.8
    place = battle.footprint(target)
    turns = link.face != FRONT and not battle.enemies(target) and forming_up.forms_up(battle, target)
    if turns:  # R3.9
        place, link = forming_up.turned(place, link.face), link._replace(face=FRONT, offset=None)
    links = sliding.freed(linked_to(target, (*battle.links, link)).links)
    layout = sliding.lay_out(_plan(battle, links, target, place))
    battle.statuses[target] = before
    return Landing(link, layout, turns) if layout else None


def land(battle: Battle, landing: Landing) -> None:
    link = landing.link
    battle.change(link.against, lap=None)  # R19.8
    if landing.turns:
        battle.change(link.against, obstacle=False)
    battle.move(link.unit, None)
    battle.links = [*battle.links, link]
    take_places(battle, landing.layout)


def close_ranks(table: Table, battle: Battle) -> None:
    """Restores each formation, and finds every standing body clear ground. R19.1."""
    if battle.field.is_bare:
        if meetings := settle(battle):
            sizes = {body.index: battle.size(body.index) for body in battle.bodies}
            battle.poses[:] = arrange(meetings, sizes, battle.poses)
        return
    contacts = battle.links = sliding.freed(battle.locked())
    before, in_order = _arrangement(battle), _known_to_be_in_order(battle.scene())
    if before in in_order:
        return
    # Each remedy can call for another, so they are tried until none changes anything.
    for passes in range(len(contacts) + _SPARE_PASSES):
        settle(battle)
        settled = battle.links
        for links, _bodies in linked(battle.links):
            _line_up(battle, links)
        if battle.links == settled and not _step_aside(table, battle) and not _recall_laps(table, battle):
            if not passes and _arrangement(battle) == before:
                in_order.add(before)
            break
    for link in contacts:
        if not battle.link(link.unit, link.against):
            table.tell("contact_lost", who=battle.name(link.unit), enemy=battle.name(link.against))


def _arrangement(battle: Battle) -> Hashable:
    """All that decides whether closing ranks changes anything."""
    laps = [
        (body, status.lap, most_lapping(battle, body) >= status.lapping)
        for body, status in enumerate(battle.statuses)
        if status.lap
    ]
    fleeing = [body for body in battle.fleeing if battle.statuses[body].fate == "standing"]
    return battle.scene(), battle.links, tuple(laps), tuple(fleeing)


@cached
def _known_to_be_in_order(_scene: Scene) -> set[Hashable]:
    """Its arrangements in which closing ranks has found nothing to do."""
    return set()


def _line_up(battle: Battle, links: Sequence[Link]) -> None:
    """No contact is lost to what stands outside the combat, since the one or the other can step aside."""
    anchor = links[0].against
    plan = _plan(battle, links, anchor, battle.footprint(anchor))
    # Nobody slides to escape what a deeper formation has already put it on top of.
    places = [battle.footprint(body) for body, _side, _size in plan.sizes]
    crowd = [shape for shape in plan.crowd if not any(terrain.overlaps(each, [shape]) for each in places)]
    plan = plan._replace(crowd=tuple(crowd))
    if layout := sliding.lay_out(plan) or sliding.lay_out(plan._replace(crowd=())):
        take_places(battle, layout)
    else:
        lost = sliding.crowded_out(plan)
        battle.links = [link for link in battle.links if link not in lost]


def _step_aside(table: Table, battle: Battle) -> bool:
    """Those who are not engaged give way first, and a combat moves as one. Whether anyone had to."""
    free = [body for body in range(len(battle.bodies)) if battle.stands(body) and not battle.links_of(body)]
    groups = [(body,) for body in reversed(free)] + [bodies for _links, bodies in linked(battle.links)]
    moved = False
    for group in groups:
        places = [battle.footprint(body) for body in group]
        if _are_clear(battle, places, group):
            continue
        edges = battle.ground(group[0]).edges
        on_table = all(terrain.within(place, edges) for place in places)
        for inches, tried in _steps(places):
            stays_on = (
                not on_table or inches > _FURTHEST or all(terrain.within(each, edges) for each in tried)
            )
            if stays_on and _are_clear(battle, tried, group):
                take_places(battle, Layout((), dict(zip(group, tried, strict=True))))
                names, unit = [battle.name(body) for body in group], battle.field.options.show_lengths
                table.tell("gives_way", units=names, distance=round(inches, 2), unit=unit)
                moved = True
                break
    return moved


def _are_clear(battle: Battle, places: Sequence[Footprint], group: Sequence[int]) -> bool:
    return not any(terrain.overlaps(place, _crowd(battle, place, 0, group)) for place in places)


def _steps(places: Sequence[Footprint]) -> Iterator[tuple[float, list[Footprint]]]:
    """Ever further off, so that clear ground is always found."""
    inches = _STEP
    while True:
        for way in _WAYS:
            yield inches, [place.shifted(places[0].pose.facing + way, inches) for place in places]
        inches += max(_STEP, inches // 10)


def _recall_laps(table: Table, battle: Battle) -> bool:
    """Lapping models whose places are taken go back to the ranks. Whether any did. R19.3."""
    recalled = False
    for body, status in enumerate(battle.statuses):
        if lap := status.lap:
            models = lapping.trimmed(battle, body, lap)
            if models != lap.models:
                battle.change(body, lap=Lap(lap.enemy, models) if any(models) else None)
                table.tell("laps_crowded", who=battle.name(body), models=status.lapping - sum(models))
                recalled = True
    return recalled
