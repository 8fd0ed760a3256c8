"""Which units a character may join, and which of those a player would put him in."""

from collections.abc import Sequence
from copy import deepcopy

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.scenario.spelling import find
from fracas.core.scenario.validate import validate
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.traits import implied_by
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.setup.armies import armies_of

_NOBODY = {"name": "\N{EMPTY SET}", "profile": dict.fromkeys(("M", "WS", "S", "T", "W", "I", "A", "Ld"), 1)}
_JOINABLE = ("infantry", "cavalry", "ogre")


def unit_of(table: Json) -> Unit:
    return Unit.model_validate(table)


def is_herd(unit: Unit) -> bool:
    """It forms up as skirmishers do, but keeps a frontage. A1.26."""
    return unit.nature.least_width > 1


def check_joining(unit: Json, characters: Sequence[Json]) -> None:
    """The set-up of a fight is the judge, so they are set up against a token enemy."""
    if not characters:
        return
    guests = [each | {"joins": unit["name"]} for each in characters if each["name"] != unit["name"]]
    party = deepcopy([unit, *guests])
    for table in party:
        table.pop("parent", None)  # like an effect against an enemy, it names someone who is not there
        for member in (
            table,
            *(each for each in table.values() if isinstance(each, dict) and "effects" in each),
        ):
            member["effects"] = [each for each in member.get("effects", ()) if "against" not in each]
    sides = [{"name": "1", "unit": party}, {"name": "2", "unit": [_NOBODY]}]
    armies_of(validate(RegimentScenario, {"system": "regiment", "side": sides}))


def suits(table: Json, characters: Sequence[Json]) -> bool:
    """He keeps up with it, is of its army, and is of a size to be among ogres or skirmishers."""
    unit, character = unit_of(table), unit_of(characters[-1])
    if unit.is_character or unit.models < 2 or unit.troop_type not in _JOINABLE or unit.parent:
        return False
    if character.troop_type not in _JOINABLE or not _are_comrades(unit, character):
        return False
    if unit.nature.airborne or character.nature.airborne or _pace(character) < _pace(unit):
        return False
    if unit.troop_type == "ogre" and character.troop_type != "ogre":
        return False
    if unit.nature.forms_up and not is_herd(unit) and character.troop_type != "infantry":
        return False
    try:
        check_joining(table, characters)
    except InputError:
        return False
    return True


def _kinship(unit: Unit, character: Unit) -> set[str]:
    return implied_by(unit.keywords) & implied_by(character.keywords)


def _are_comrades(unit: Unit, character: Unit) -> bool:
    """Of one army or one people, though men alone fight for many armies."""
    return unit.army == character.army or bool(_kinship(unit, character) - {"human"})


def _pace(unit: Unit) -> float:
    return (unit.mount and unit.mount.profile.M) or unit.profile.M or 0


def propose_places(tables: Sequence[Json], waiting: Sequence[Json]) -> dict[str, str]:
    """Each waiting character's unit, if one suits him. The general chooses first, then the costliest."""
    joined = {
        table["name"]: [each for each in tables if find(each.get("joins", ""), [table["name"]])]
        for table in tables
    }
    places = {}
    for character in sorted(waiting, key=_precedence):
        hosts = [table for table in tables if suits(table, [*joined[table["name"]], character])]
        if hosts:
            host = max(hosts, key=lambda each: _appeal(each, character) / (1 + len(joined[each["name"]])))
            joined[host["name"]].append(character)
            places[character["name"]] = host["name"]
    return places


def _precedence(character: Json) -> tuple[bool, bool, float]:
    return not character.get("general"), not _is_fighter(unit_of(character)), -character.get("points", 0)


def _is_fighter(character: Unit) -> bool:
    """A wizard or an engineer has a trooper's one Attack."""
    return character.profile.A not in (0, 1) or character.battle_standard


def _appeal(host: Json, guest: Json) -> float:
    """A fighter leads a costly unit. Anyone else shelters in a large one, best of all one that shoots."""
    unit, character = unit_of(host), unit_of(guest)
    is_light = unit.nature.forms_up or "fast cavalry" in unit.innate_rules
    if _is_fighter(character):
        appeal = (unit.points or 10.0 * unit.models) / (3 if is_light or unit.missile else 1)
    else:
        appeal = min(unit.models, 20) * (3 if unit.missile else 1)
    if unit.troop_type != character.troop_type:
        appeal /= 2.5
    return appeal * (1 + len(_kinship(unit, character)) / 2)
