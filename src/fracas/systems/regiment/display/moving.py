"""Writes a unit's new place into a form's scenario.

A unit in contact is written as a contact and has no coordinates, so that it follows when a frontage changes.
Whoever would otherwise shift in the drawing is pinned where he stands.
"""

from collections.abc import Iterator
from copy import deepcopy
from math import dist

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.tabletop import Move
from fracas.systems.regiment.display import snapping
from fracas.systems.regiment.display.setting_out import SetOut, set_out, tables_of
from fracas.systems.regiment.display.snapping import Near
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import linked
from fracas.systems.regiment.geometry.footprint import Footprint, posed
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.charge_moves import charge_move
from fracas.systems.regiment.state import FACES, FRONT, Link

_NOBODY = -1, -1
_FURTHEST = 1000  # inches in one move
_SLIDE = {True: 1.5, False: 0.5}  # inches that a unit slides to line up, by whether it was dragged


class Edit:
    """A copy of the scenario, with one body lifted out of it."""

    def __init__(self, scenario: Json, field: SetOut, body: int) -> None:
        self.scenario, self._field, self._body = deepcopy(scenario), field, body
        by_id = {table["_id"]: table for table in tables_of(self.scenario)}
        self._tables = {each: by_id[table["_id"]] for each, table in field.tables.items()}
        self._shapes = dict(field.shapes)
        self._links = [link for link in field.battle.links if not link.holds(body)]
        contacts = self.scenario.get("contact", [])
        self._former = [each for each in contacts if body in pair_of(field, each)]
        self.scenario["contact"] = [each for each in contacts if body not in pair_of(field, each)]
        for key in ("at", "facing", "placed", "lapping", "near"):
            self._tables[body].pop(key, None)
        links = (*field.battle.links, *field.declared)
        for pair in (*(link.pair for link in links), *field.battle.field.near):
            if body in pair:
                self._hold(pair[pair[0] == body])

    def _pin(self, body: int) -> None:
        put(self._tables[body], self._shapes[body])

    def _hold(self, body: int) -> None:
        """Keeps a body's combat where it is."""
        combat = next((each for each in linked(tuple(self._links)) if body in each.bodies), None)
        bodies = (combat.links[0].against, *combat.bodies) if combat else (body,)
        if body in self._shapes and not any("at" in self._tables[each] for each in bodies):
            self._pin(bodies[0])

    def stand(self, shape: Footprint) -> "Edit":
        """With coordinates, which mean something only if the others have them too."""
        following = {link.unit for link in self._field.declared}
        for other in self._shapes.keys() - self._field.idle - following - {self._body}:
            self._hold(other)
        self._shapes[self._body] = shape
        self._pin(self._body)
        return self

    def touch(self, link: Link, offset: float | None = None, *, pinned: bool = False) -> "Edit":
        """The mover's own front makes a charge, unless the two were in such a contact already."""
        other = link.other(self._body)
        (self._pin if pinned else self._hold)(other)
        former = next((each for each in self._former if pair_of(self._field, each) == link.pair), None)
        contact = {"charged": link.unit == self._body}
        if former and not former.get("declared"):
            contact = {key: former[key] for key in former.keys() & {"_id", "charged", "distance", "round"}}
        names = {"unit": self._tables[link.unit]["name"], "against": self._tables[link.against]["name"]}
        more = {} if offset is None else {"offset": round(offset / MM_TO_THE_INCH, 1)}
        self.scenario["contact"].append(contact | names | {"face": FACES[link.face]} | more)
        self._links.append(link)
        return self

    def keep_charges(self) -> "Edit":
        """A charge whose two units have been parted is one that is declared, while it is within reach."""
        battle = self._field.battle
        for former in self._former:
            charger, target = pair_of(self._field, former)
            is_free = not any(link.holds(charger) for link in self._links)
            if not (former.get("charged") or former.get("declared")) or not is_free:
                continue
            own, theirs = self._shapes[charger], self._shapes[target]
            if (inches := terrain.distance(own, theirs)) <= charge_move(battle, charger):
                contact = {key: former[key] for key in ("_id", "unit", "against")} | {"declared": True}
                if "at" not in self._tables[target]:  # or else the two are measured
                    contact |= {"distance": round(inches, 1), "face": FACES[theirs.arc(own.centre)]}
                self.scenario["contact"].append(contact)
        return self

    def done(self) -> Json:
        for body, table in self._tables.items():
            for name in list(table.get("near", ())):
                friend = self._field.named(name)
                is_measured = friend is not None and "at" in table and "at" in self._tables[friend]
                if friend == self._body or (is_measured and body != friend):
                    del table["near"][name]
        return self.scenario


def put(table: Json, shape: Footprint) -> None:
    table["at"] = [round(each, 3) + 0.0 for each in shape.pose.point]
    table["facing"] = round(shape.pose.facing, 2) % 360


def pair_of(field: SetOut, contact: Json) -> tuple[int, int]:
    """Its bodies, if it is a contact of this round between two who are on the table."""
    unit, against = (field.named(contact.get(key, "")) for key in ("unit", "against"))
    if unit is None or against is None or not {unit, against} <= field.shapes.keys():
        return _NOBODY
    later = [each.link.pair for each in field.battle.board.arrivals if each.wait > 0]
    return _NOBODY if contact.get("round") and (unit, against) in later else (unit, against)


def moved(scenario: Json, field: SetOut, move: Move) -> Json:
    body = field.body_of(move.piece)
    if dist((0, 0), move.by) > _FURTHEST:
        raise _no_room(field, body)
    start = field.shapes[body]
    pose = start.moved(start.pose.facing + move.turn, 0).pose
    shape = Footprint(posed((pose.x + move.by[0], pose.y + move.by[1]), pose.facing, pose.area), start.size)
    # An oblong that is turned on the spot draws away from its enemy, or runs into him.
    gap = snapping.SMALL_GAP + bool(move.turn and field.battle.links_of(body)) * (
        abs(start.size.width - start.size.depth) / 2 / MM_TO_THE_INCH
    )
    nears = snapping.near_contacts(field, body, shape, gap) if field.battle.stands(body) else []
    wheel = None if move.turn or not field.battle.stands(body) else snapping.wheeled_in(field, body, shape)
    if nears:
        tries = list(_against(scenario, field, body, nears[0], _SLIDE[move.is_by_hand]))
    elif wheel:
        tries = [Edit(scenario, field, body).touch(_as_before(field, wheel)).done()]
    elif clear := snapping.nearest_clear(field, body, _tidy(shape)):
        return Edit(scenario, field, body).stand(clear).keep_charges().done()
    else:
        raise _no_room(field, body)
    for each in tries:
        if (after := set_out(each)) and after.is_sound:
            return each
    if field.is_sound:
        raise _no_room(field, body)
    return tries[0]  # the fault lies elsewhere


def _no_room(field: SetOut, body: int) -> InputError:
    return InputError(_("There is no room there for {unit}.", unit=field.battle.name(body)))


def _tidy(shape: Footprint) -> Footprint:
    """At a tenth of an inch, since the form shows its coordinates."""
    x, y, facing, area = shape.pose
    return Footprint(posed((round(x, 1), round(y, 1)), facing, area), shape.size)


def _as_before(field: SetOut, link: Link) -> Link:
    """Two that stay front to front keep their charger."""
    before = field.battle.link(*link.pair)
    return Link(before.unit, before.against) if before and before.face == link.face == FRONT else link


def _against(scenario: Json, field: SetOut, body: int, near: Near, slide: float) -> Iterator[Json]:
    """The ways to write a contact, the best first."""
    shape, link = snapping.snapped(field, body, near), _as_before(field, near.link)
    is_clear = field.is_clear(body, shape)
    flush = [each.link for each in snapping.near_contacts(field, body, shape) if each.is_flush]
    if is_clear and len(flush) > 1:
        edit = Edit(scenario, field, body).stand(shape)
        for each in flush:
            edit.touch(_as_before(field, each), pinned=True)
        yield edit.done()
    lined_up = Edit(scenario, field, body).touch(link).done()
    after, other = set_out(lined_up), link.other(body)
    # Sliding may move either of the two, so it is judged by where the one is from the other.
    wanted = field.shapes[other].local(shape.pose.point)
    found = after.shapes[other].local(after.shapes[body].pose.point) if after and after.is_sound else None
    if not is_clear or (found and dist(found, wanted) <= slide * MM_TO_THE_INCH):
        yield lined_up
    if is_clear:
        yield Edit(scenario, field, body).touch(link, near.offset).done()
        yield lined_up
