"""Sets out the charges that a scenario declares: how far each has to go, and where its charger starts."""

from fracas.core.errors import InputError
from fracas.core.language import short_number
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charge_moves import USUAL_SHARE, back_off, charge_move
from fracas.systems.regiment.scenario.model import Contact
from fracas.systems.regiment.state import FACES, Arrival, Link


def _is_measured(battle: Battle, link: Link) -> bool:
    """Whether coordinates say how the two stand."""
    return all(battle.bodies[body].entry.at and battle.stands(body) for body in link.pair)


def declared(battle: Battle, contact: Contact, link: Link, wait: int) -> Arrival:
    """With no distance given or to be measured, it starts from three quarters of its charge move. A3.1."""
    names = {"unit": shown(battle.name(link.unit)), "other": shown(battle.name(link.against))}
    move, inches = charge_move(battle, link.unit), contact.distance
    if wait <= 0 and _is_measured(battle, link):
        inches = round(battle.distance(*link.pair), 2) if inches is None else inches
        link = link._replace(face=_face(battle, contact, link, names))
    inches = round(USUAL_SHARE * move, 2) if inches is None else inches
    # In a fight that is under way, losses can slow a charger. That is no error.
    if inches > move and not battle.bodies[link.unit].entry.placed:
        lengths = {"gap": short_number(inches), "move": short_number(move)}
        raise InputError(
            _("{other} is {gap} inches away, and {unit} can charge only {move}", **lengths, **names)
        )
    return Arrival(link._replace(distance=inches), contact.round or 0, max(0, wait), declared=True)


def _face(battle: Battle, contact: Contact, link: Link, names: dict[str, str]) -> int:
    """That in whose arc the charger stands. A detachment may go round to the flank. A3.8."""
    face = battle.footprint(link.against).arc(battle.footprint(link.unit).centre)
    if contact.face is None:
        return face
    if face != link.face and link.unit not in battle.field.parents:
        raise InputError(
            _("by its position, {unit} is on the face {face} of {other}", face=shown(FACES[face]), **names)
        )
    return link.face


def check_are_free(battle: Battle, arrivals: tuple[Arrival, ...]) -> None:
    for link in (each.link for each in arrivals if each.is_due):
        if battle.links_of(link.unit) and not battle.bodies[link.unit].entry.placed:
            name = shown(battle.name(link.unit))
            raise InputError(_("{name} is in combat, so it cannot declare a charge", name=name))


def _has_place(battle: Battle, body: int) -> bool:
    return bool(battle.bodies[body].entry.at or battle.bodies[body].entry.placed)


def bring_into_contact(battle: Battle, arrivals: tuple[Arrival, ...]) -> list[Link]:
    """So that the table is laid out as if the charges were made, where coordinates do not lay it out."""
    links = []
    for link in (each.link for each in arrivals if each.is_due):
        charger, target = link.pair
        is_fixed = _has_place(battle, target) or battle.links_of(target) or battle.links_of(charger)
        if not all(map(battle.stands, link.pair)) or battle.statuses[target].lap:
            continue
        if _has_place(battle, charger) and is_fixed:
            continue
        place = battle.footprint(charger)
        battle.poses[charger] = place.shifted(place.pose.facing, link.distance or 0).pose
        battle.links += (link,)
        links.append(link)
    return links


def draw_back(battle: Battle, arrivals: tuple[Arrival, ...], links: list[Link]) -> tuple[Arrival, ...]:
    """Undoes `bring_into_contact`. A target that has formed up to face its charger stays so."""
    faces = {link.pair: made.face for link in links if (made := battle.link(*link.pair))}
    battle.links = [link for link in battle.links if link.pair not in faces]
    for charger, inches in {link.unit: link.distance for link in links}.items():
        back_off(battle, charger, inches or 0)
    return tuple(
        each._replace(link=each.link._replace(face=faces[each.link.pair])) if each.link in links else each
        for each in arrivals
    )
