"""A fight between combatants of lists: one or more charge another."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import combinations
from typing import NamedTuple

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, add_notes, importer_of, leave_host, numbered
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import find, fold, printable, shown
from fracas.core.system import System
from fracas.reading.references import Lists, find_list, only_name


class Party(NamedTuple):
    """A unit with the characters who have joined it."""

    unit: Json
    characters: Sequence[Json] = ()
    face: str | None = None  # of the target, if it charges

    @property
    def tables(self) -> list[Json]:
        return [self.unit, *self.characters]

    @property
    def names(self) -> list[str]:
        return [each["name"] for each in self.tables]


def common_rules(one: Army, other: Army) -> System:
    if one.rules.name != other.rules.name:
        raise InputError(
            _("one list is for {one} and the other for {other}", one=one.rules.name, other=other.rules.name)
        )
    return one.rules


def charge_data(rules: System, chargers: Sequence[Party], target: Party, nameless: bool = False) -> Json:
    """A scenario, not yet checked. The chargers are its first side, and each unit's characters follow it.

    `nameless` gives numbers for names and drops the notes, so that like fights come out the same.
    """
    importer, parties = importer_of(rules), deepcopy([*chargers, target])
    sides = [[table for party in side for table in party.tables] for side in (parties[:-1], parties[-1:])]
    listed = [table["name"] for side in sides for table in side]
    unique = iter(map(str, range(len(listed))) if nameless else numbered(listed))
    names: list[dict[str, str]] = [{}, {}]
    for side, known in zip(sides, names, strict=True):
        for table in side:
            known.setdefault(table["name"], name := next(unique))
            table["name"] = name
    for side, enemies in zip(sides, reversed(names), strict=True):
        for table in side:
            add_notes(table, importer.aim_effects(table, enemies))
    for side, friends in zip(sides, names, strict=True):
        _name_friends(rules, side, friends)
    for party in parties:
        _join(rules, party)
    units = [party.unit for party in parties]
    for one, other in combinations(units[:-1], 2):
        importer.charge(one, other, None)  # fellow chargers must be fit to share a scenario too
    data: Json = {
        "system": rules.name,
        "side": [{"name": side[0]["name"], rules.members: side} for side in sides],
    }
    for party in parties[:-1]:
        for key, meetings in importer.charge(party.unit, units[-1], party.face).items():
            data[key] = [*data[key], *meetings] if key in data and isinstance(meetings, list) else meetings
    for table in (table for side in sides for table in side if nameless):
        table.pop("notes", None)
    return data


def _name_friends(rules: System, side: list[Json], friends: dict[str, str]) -> None:
    """A key that names a friend follows him if he is renamed, and goes if he is not in the fight."""
    keys = set(rules.planner().friend_keys) - {importer_of(rules).host_key}
    for table in side:
        for key in keys & table.keys():
            if friend := find(table.pop(key), friends):
                table[key] = friends[friend]


def _join(rules: System, party: Party) -> None:
    importer, name = importer_of(rules), party.unit["name"]
    for character in party.characters:
        is_explained = any(each.startswith(f"{importer.host_key}:") for each in character.get("notes", ()))
        if importer.host_key in character and not is_explained:
            add_notes(character, [_("It fights in {name}, as in its list.", name=shown(name))])
        character[importer.host_key] = name
    if importer.host_key in party.unit:
        leave_host(importer, party.unit)


def charge_between(chargers: Sequence[str], target: str, face: str | None, lists: Lists) -> Scenario:
    """Each is `LIST:UNIT+CHARACTER@FACE`, and a later charger may leave out the first one's list.

    A unit brings whoever has joined it in its list, unless he is named elsewhere in the charge.
    """
    army, first = _party(chargers[0], lists)
    if face is not None and first.face is not None:
        raise InputError(_("{key} is given twice", key="--face"))
    ours = [(army, first._replace(face=first.face if face is None else face))]
    ours += [_party(reference, lists, army) for reference in chargers[1:]]
    enemy, charged = _party(target, lists)
    if charged.face is not None:
        raise InputError(_("{name}: the face goes after the unit that charges", name=printable(target)))
    for each, _charger in ours:
        common_rules(each, enemy)
    [charged] = _with_joiners([(enemy, charged)])
    return Scenario(army.rules, charge_data(army.rules, _with_joiners(ours), charged))


def _with_joiners(side: list[tuple[Army, Party]]) -> list[Party]:
    def named(army: Army) -> list[str]:
        return [name for each, party in side if each == army for name in party.names]

    for army, party in side:
        if twice := [name for name in party.names if named(army).count(name) > 1]:
            raise InputError(_("{key} is given twice", key=shown(twice[0])))
    return [
        party._replace(
            characters=[
                *(each for each in army.joiners(party.unit["name"]) if each["name"] not in named(army)),
                *party.characters,
            ]
        )
        for army, party in side
    ]


def _party(reference: str, lists: Lists, usual: Army | None = None) -> tuple[Army, Party]:
    """A name that holds + or @ is first taken as it stands."""
    try:
        army, text = find_list(reference, lists)
    except InputError:
        if not usual or re.search(r"\.\w+:", reference):  # as after a file's ending
            raise
        army, text = usual, reference.strip()
    with within(printable(reference)):
        try:
            return army, Party(army.take(text or only_name(army), {}))
        except InputError:
            if "+" not in text and "@" not in text:
                raise
        text, _at, face = text.rpartition("@") if "@" in text else (text, "", None)
        unit, *characters = (army.take(name, {}) for name in _names(army, text))
        importer = importer_of(army.rules)
        for character in characters:
            if not army.rules.planner().is_character(character):
                raise InputError(_("{name} is not a character", name=shown(character["name"])))
            character["notes"] = [
                each for each in character.get("notes", ()) if not each.startswith(f"{importer.host_key}:")
            ]
            for key in (importer.host_key, *importer.hosted_keys):
                character.pop(key, None)
        return army, Party(unit, characters, face and face.strip())


def _names(army: Army, text: str) -> list[str]:
    """Parts the text at each + that is not within a name of the list."""
    names: list[str] = []
    for piece in text.split("+"):
        if names and any(fold(f"{names[-1]}+{piece}") in fold(each.table["name"]) for each in army.recruits):
            names[-1] += f"+{piece}"
        else:
            names.append(piece)
    return [name.strip() or only_name(army) for name in names]
