"""Setting regiments up by hand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import listed
from fracas.core.plugins.display import Drawing, Piece, Point
from fracas.core.plugins.tabletop import Arrangement, Move, Switch, Tabletop, gone
from fracas.systems.regiment.display import snapping, views
from fracas.systems.regiment.display.field import draw_field
from fracas.systems.regiment.display.moving import Edit, moved, pair_of, put
from fracas.systems.regiment.display.setting_out import SetOut, set_out, tables_of
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import take_back
from fracas.systems.regiment.state import FACES, Link
from fracas.systems.regiment.text import terms

_ROOM = 2  # inches around the units
_TYPED_ANGLE = 10
_OF_FRIENDS = ("joins", "near", "parent")


class RegimentTabletop(Tabletop):
    def arrange(self, scenario: Json, game: Any) -> Arrangement | None:
        if not (field := set_out(scenario, game and (game.field, game.start))):
            return None
        hint = _("Drag a unit against an enemy to charge. Turn it by the knob behind it.")
        return Arrangement(_drawing(field), list(_switches(field)), hint, can_take_off=True)

    def move(self, scenario: Json, move: Move) -> str:
        field = _to_edit(scenario)
        scenario |= moved(scenario, field, move)
        return _outcome(_to_edit(scenario), field.body_of(move.piece))

    def take_off(self, scenario: Json, piece: str) -> str:
        field = _to_edit(scenario)
        scenario |= Edit(scenario, field, body := field.body_of(piece)).done()
        return _("{unit}: set aside, and out of this fight.", unit=field.battle.name(body))

    def choose(self, scenario: Json, switch: str, choice: str) -> None:
        field = _to_edit(scenario)
        if waiting := [body for body in field.waiting if str(field.tables[body]["_id"]) == choice]:
            scenario |= Edit(scenario, field, waiting[0]).stand(field.waiting[waiting[0]]).done()
            return
        link = next((each for each in _links(field) if _key(field, each) == switch), None)
        if link is None:
            raise gone()
        contacts = scenario.setdefault("contact", [])
        if not (contact := next((each for each in contacts if pair_of(field, each) == link.pair), None)):
            contacts.append(contact := {})  # positions alone implied it
        if choice == "reversed":
            link, choice = Link(link.against, link.unit), "charged"
            contact.pop("distance", None)
        charger, target = (field.tables[body] for body in link.pair)
        contact |= {"unit": charger["name"], "against": target["name"], "face": FACES[link.face]}
        if (choice == "declared") != bool(contact.pop("declared", False)) and "at" in charger:
            # The rules will now place the charger, from its target.
            put(target, field.shapes[link.against])
            del charger["at"]
            charger.pop("facing", None)
        contact.pop("charged", None)
        contact |= {"declared": True} if choice == "declared" else {"charged": choice == "charged"}

    def mend(self, scenario: Json) -> list[str]:
        """Coordinates that are typed are seldom exact."""
        if sum("at" in table for table in tables_of(scenario)) < 2 or not (field := set_out(scenario)):
            return []
        typed = [body for body in field.shapes if "at" in field.tables[body]]
        chargers = [pair_of(field, each)[0] for each in scenario.get("contact", ())]
        declaring, said = [link.unit for link in field.declared], []
        for body in sorted(typed, key=lambda body: body not in chargers):
            nears = snapping.near_contacts(field, body, field.shapes[body], angle=_TYPED_ANGLE)
            near = next((n for n in nears if n.link.unit == body and n.link.against in typed), None)
            if near and body not in declaring and not any(each.is_flush for each in nears):
                field.shapes[body] = snapping.snapped(field, body, near)
                put(field.tables[body], field.shapes[body])
                names = {"unit": field.battle.name(body), "other": field.battle.name(near.link.against)}
                said.append(_("{unit} and {other} all but touch, so they are put in contact.", **names))
        return said

    def drop(self, table: Json, key: str, choice: str) -> None:
        if (key, choice) == ("command", "champion"):
            table.pop("champion", None)
            table.pop("champion_wounds", None)
        elif (key, choice) == ("command", "standard"):
            banners = {each.get("name") for each in table.get("effects", ()) if each.get("item") == "banner"}
            for name, changes in list(table.get("applied", {}).items()):
                if any(f"effects+{banner}" in changes for banner in banners):
                    take_back(table, name)
            table["effects"] = [
                each
                for each in table.get("effects", ())
                if each.get("item") != "banner" and each.get("name") not in banners - {None}
            ]

    def may_name(self, key: str, other: Json, is_friend: bool | None) -> bool:
        is_character = any(map(other.get, ("character", "general", "battle_standard", "joins")))
        if key in _OF_FRIENDS:
            return bool(is_friend) and not (other.get("joins") or (is_character and key != "near"))
        return not is_friend


def _to_edit(scenario: Json) -> SetOut:
    if not (field := set_out(scenario)):
        raise gone()
    if any(
        " ".join(table.get("name", "").split()) != field.battle.name(b) for b, table in field.tables.items()
    ):
        raise InputError(_("Give each unit a name of its own first."))
    return field


def _drawing(field: SetOut) -> Drawing:
    battle = field.battle
    combatants: Json = {}
    for body in sorted(field.shapes):
        entry = battle.bodies[body].entry
        combatants[entry.name] = views.combatant(battle, battle.bodies[body].parts[0].combatant) | {
            "side": battle.side(body),
            "remaining": entry.models - entry.casualties,
            "full": entry.models,
            "fate": battle.statuses[body].fate,
        }
    state = views.whole(battle) | views.land(field.ground) | {"combatants": combatants, "sides": [0, 1]}
    state["contacts"] = [
        battle.armies.contact(link)
        for link in battle.links
        if terrain.distance(*(field.shapes[body] for body in link.pair)) <= terrain.LEEWAY
    ]
    drawing, idle = draw_field(state, None, []), field.idle & field.shapes.keys()
    pieces = [
        Piece(
            str(field.tables[b]["_id"]),
            battle.name(b),
            battle.side(b),
            s.centre,
            s.corners,
            True,
            b in field.idle,
        )
        for b, s in sorted(field.shapes.items())
    ]
    legend = [*drawing.legend, *[_("Pale: not in the fight")] * bool(idle)]
    legend += [_("Separate combats are further apart than shown")] * (not field.is_to_scale)
    room = _around([corner for each in pieces if not each.is_idle for corner in each.outline])
    return replace(drawing, pieces=pieces, legend=legend, room=room, close_up=room * bool(idle))


def _around(points: list[Point]) -> list[Point]:
    return [(x + way, y + way) for x, y in points for way in (-_ROOM, _ROOM)]


def _links(field: SetOut) -> list[Link]:
    links = (*field.battle.links, *field.declared)
    return [link for link in links if link.unit in field.shapes and link.against in field.shapes]


def _key(field: SetOut, link: Link) -> str:
    return "-".join(str(field.tables[body]["_id"]) for body in link.pair)


def _label(field: SetOut, link: Link) -> str:
    unit, other = map(field.battle.name, link.pair)
    return _("{unit} against {other} ({arc})", unit=unit, other=other, arc=terms.faces()[FACES[link.face]])


def _switches(field: SetOut) -> Iterator[Switch]:
    for side in (0, 1):
        bodies = [body for body in field.waiting if field.battle.side(body) == side]
        if names := {str(field.tables[body]["_id"]): field.battle.name(body) for body in bodies}:
            label = _.plural("{n} unit is set aside", "{n} units are set aside", len(names))
            yield Switch(f"side {side}", label, {"": _("Bring one on…")} | names, "", side)
    for link in _links(field):
        choices = {"charged": _("Charge made"), "declared": _("Charge declared"), "none": _("No charge")}
        if FACES[link.face] == "front" and link not in field.declared:
            choices["reversed"] = _("Charge by {unit}", unit=field.battle.name(link.against))
        chosen = "declared" if link in field.declared else "charged" if link.charged else "none"
        yield Switch(_key(field, link), _label(field, link), choices, chosen)


def _outcome(field: SetOut, body: int) -> str:
    battle, said = field.battle, []
    for link in _links(field):
        if not link.holds(body):
            continue
        if link in field.declared:
            inches = terms.length(link.distance or 0, battle.field.options.show_lengths)
            said.append(
                _("{contact}: a charge declared from {length}.", contact=_label(field, link), length=inches)
            )
        elif link.charged:
            said.append(_("{contact}: in contact, as a charge.", contact=_label(field, link)))
        else:
            said.append(_("{contact}: in contact, but not as a charge.", contact=_label(field, link)))
    others = {
        terrain.distance(field.shapes[body], shape): battle.name(other)
        for other, shape in field.shapes.items()
        if other != body and other not in field.idle
    }
    near = [
        _(
            "{length} from {other}",
            length=terms.length(gap, battle.field.options.show_lengths),
            other=others[gap],
        )
        for gap in sorted(others)[:2]
    ]
    alone = _("{unit}: not in contact.", unit=battle.name(body))
    return " ".join(said or [alone, *([f"{listed(near)}."] if near else [])])
