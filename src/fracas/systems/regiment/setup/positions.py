"""Where each body starts: by its coordinates, by its contacts, beside a friend, or far from everyone."""

from fracas.core.errors import InputError
from fracas.core.language import short_number
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import linked
from fracas.systems.regiment.geometry.footprint import arrange, posed
from fracas.systems.regiment.geometry.terrain import LEEWAY, MAPPED
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.keeping_contact import meetings_of
from fracas.systems.regiment.state import FACES, FRONT, LEFT, RIGHT, Area, Link

_SQUARE = 1  # degrees that two faces may be out of true
_APART = 8  # inches between groups that have no position, in a drawing


def pose_those_given(battle: Battle) -> None:
    for body in battle.bodies:
        entry, placed = body.entry, body.entry.placed
        usual = placed.facing if placed else 180 * body.side
        facing = usual if entry.facing is None else entry.facing
        if entry.at:
            battle.poses[body.index] = posed((entry.at[0], entry.at[1]), facing, MAPPED)
        elif placed:
            battle.poses[body.index] = posed(
                (placed.at[0], placed.at[1]), facing, Area(placed.area, placed.aside)
            )


def _positioned(battle: Battle) -> list[int]:
    return [body.index for body in battle.bodies if body.entry.at and battle.stands(body.index)]


def _front_on(battle: Battle, unit: int, against: int) -> Link | None:
    own, theirs = battle.footprint(unit), battle.footprint(against)
    for face in range(4):
        along, out = theirs.measured_from(face, own.pose.point)
        askew = (theirs.outward(face) - own.pose.facing) % 360 - 180
        if abs(askew) <= _SQUARE and abs(out) <= LEEWAY * MM_TO_THE_INCH:
            # Coordinates are typed rounded, so the offset goes to the nearest half millimetre.
            return Link(unit, against, face, False, round(along * 2) / 2 + 0.0)
    return None


def touching_enemies(battle: Battle) -> list[Link]:
    """The contacts that coordinates imply."""
    links, positioned = [], set(_positioned(battle))
    pairs = [(one, other) for one in sorted(positioned) for other in battle.neighbours(one, LEEWAY)]
    for one, other in pairs:
        if other < one or other not in positioned:
            continue
        shapes = battle.footprint(one), battle.footprint(other)
        if terrain.distance(*shapes) > LEEWAY:
            continue
        link = _front_on(battle, one, other) or _front_on(battle, other, one)
        names = {"unit": shown(battle.name(one)), "other": shown(battle.name(other))}
        if terrain.overlaps(shapes[0], shapes[1:]) and not link:
            raise InputError(_("{unit} and {other} overlap", **names))
        if battle.side(one) != battle.side(other):
            if link is None:
                raise InputError(
                    _("{unit} and {other} touch, but neither has its front against the other", **names)
                )
            links.append(link)
    return links


def as_positioned(battle: Battle, link: Link, face_given: bool, touching: list[Link]) -> Link:
    """A listed contact between two bodies that have coordinates must agree with them."""
    if not all(battle.bodies[body].entry.at and battle.stands(body) for body in link.pair):
        return link
    names = {"unit": shown(battle.name(link.unit)), "other": shown(battle.name(link.against))}
    if not any(each.holds(link.unit) and each.holds(link.against) for each in touching):
        gap = short_number(battle.distance(link.unit, link.against))
        raise InputError(_("{unit} and {other} do not touch: they are {gap} inches apart", gap=gap, **names))
    found = _front_on(battle, link.unit, link.against)
    if found is None:
        raise InputError(
            _("the front of {unit} is not against {other}; list them the other way round", **names)
        )
    if face_given and found.face != link.face:
        raise InputError(
            _(
                "by its position, {unit} is on the face {face} of {other}",
                face=shown(FACES[found.face]),
                **names,
            )
        )
    return found._replace(charged=link.charged)


def pose_the_rest(battle: Battle) -> None:
    meetings = meetings_of(battle, battle.links)
    sizes = {body.index: battle.size(body.index) for body in battle.bodies}
    groups = [bodies for _links, bodies in linked(battle.links)]
    groups += [(body,) for body in sizes if not any(body in group for group in groups)]
    known = [body.index for body in battle.bodies if body.entry.at or body.entry.placed]
    # A body with coordinates stays put; after it, whoever is attacked first.
    order = dict.fromkeys([*_positioned(battle), *(link.against for link in battle.links), *sizes])
    anchors = sorted(order, key=lambda body: body not in known)
    done = [body for group in groups if not set(group).isdisjoint(known) for body in group]
    battle.poses[:] = arrange(meetings, sizes, battle.poses, anchors)
    fresh = max(max(pose.area) for pose in battle.poses)
    waiting = [group for group in groups if group[0] not in done]
    while waiting:
        pairs = [(own, friend) for own, friend in battle.field.near if friend in done and own not in done]
        anchor = pairs[0][0] if pairs else next(body for body in anchors if body in waiting[0])
        fresh += 1
        if pairs:
            _stand_beside(battle, anchor, pairs[0][1], done, fresh)
        else:
            right = max((x for body in done for x, _y in battle.footprint(body).corners), default=-2 * _APART)
            battle.poses[anchor] = posed(
                (right + _APART + sizes[anchor].width / MM_TO_THE_INCH, 0),
                180 * battle.side(anchor),
                Area(fresh),
            )
        group = next(group for group in waiting if anchor in group)
        own = [each for each in meetings if each.link.unit in group]
        battle.poses[:] = arrange(own, sizes, battle.poses, [anchor])
        waiting.remove(group)
        done += group
    _check_room(battle)


def _stand_beside(battle: Battle, body: int, friend: int, done: list[int], aside: int) -> None:
    """Off to the friend's emptier side, where nothing runs into it."""
    theirs, half = battle.footprint(friend), battle.size(body).width / 2
    area = theirs.pose.area.number
    others = [other for other in done if other != friend and battle.poses[other].area.number == area]
    beside = [theirs.arc(battle.footprint(other).centre) for other in others]
    face = min((RIGHT, LEFT), key=beside.count)
    out = battle.field.near[body, friend] * MM_TO_THE_INCH + half
    behind = beside.count(face) * (battle.size(body).depth + 2 * MM_TO_THE_INCH)
    along = behind if face == RIGHT else -behind
    battle.poses[body] = posed(theirs.on_face(face, along, out), theirs.outward(FRONT), Area(area, aside))


def _check_room(battle: Battle) -> None:
    """Where a fight has left a body is taken on trust."""
    fresh = [b.index for b in battle.bodies if (b.entry.at or not b.entry.placed) and battle.stands(b.index)]
    for body in fresh:
        shape, land, name = battle.footprint(body), battle.ground(body), shown(battle.name(body))
        for other in battle.neighbours(body, 0):
            if not battle.link(body, other) and terrain.overlaps(shape, [battle.footprint(other)]):
                raise InputError(_("{unit} and {other} overlap", unit=name, other=shown(battle.name(other))))
        if land.impassable and terrain.overlaps(shape, land.impassable):
            raise InputError(_("{unit} stands on impassable ground", unit=name))
        if land.edges and not terrain.within(shape, land.edges):
            raise InputError(_("{unit} is not wholly on the table", unit=name))
