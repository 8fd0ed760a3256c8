"""Fills in a scenario's combatants that say `from = "LIST:NAME"`."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fracas.core.adventure.model import lists_encounters
from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, add_notes, importer_of, leave_host, numbered, side_model
from fracas.core.plugins.importer import Importer
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import key_path, normalise, place_of
from fracas.core.scenario.spelling import find, fold, shown
from fracas.core.system import System
from fracas.reading.files import is_file

FROM = ("from", "depuis", "desde")
MOST_LISTS = 20

# Gives the army that a scenario calls by this name, or None if there is none.
Lists = Callable[[str], Army | None]


class _Taken(NamedTuple):
    table: Json
    side: int
    army: Army
    listed: str  # its name in the list
    own: Json  # the keys that the scenario overrides


def lists_in(folder: Path) -> Lists:
    @cache
    def read(path: Path) -> Army:
        from fracas.reading.armies import open_army

        if read.cache_info().currsize >= MOST_LISTS:
            raise InputError(_("it draws on more than the limit of {limit} lists", limit=MOST_LISTS))
        return open_army(path)

    def army(name: str) -> Army | None:
        paths = (folder / os.path.expanduser(each) for each in (name, name.replace("\\", "/")))  # noqa: PTH111 (never raises)
        return next((read(path) for path in paths if is_file(path)), None)

    return army


def find_list(reference: str, lists: Lists) -> tuple[Army, str]:
    """Parts `LIST:NAME`, though either may hold a colon. The name may be absent."""
    reference = reference.strip()
    cuts = [n for n, letter in enumerate(reference[:500]) if letter == ":"]
    for cut in (len(reference), *cuts):
        if army := lists(reference[:cut].strip()):
            return army, reference[cut + 1 :].strip()
    # The colon of a Windows drive parts nothing.
    cut = next((n for n in cuts if n > 1), len(reference))
    raise InputError(_("there is no list {name}", name=shown(reference[:cut])))


def only_name(army: Army) -> str:
    """For a reference that names a list alone."""
    names = [str(each.table["name"]) for each in army.recruits]
    if len(names) > 1:
        raise InputError(_("say which one, as LIST:NAME. The list has: {names}", names=", ".join(names[:60])))
    return names[0]


def resolve_references(rules: System, typed: Mapping[str, Any], lists: Lists | None) -> dict[str, Any]:
    """A copy in which each such combatant is whole. With no `lists`, one is an error."""
    whole: dict[str, Any] = dict(typed)
    for number, encounter in enumerate(_copied(whole, lambda key: lists_encounters([key]))):
        with within(place_of("encounter", number, encounter)):  # it lists its enemies as a side does
            encounter.update(resolve_references(rules, {"side": [encounter]}, lists)["side"][0])
    sides = _copied(whole, lambda key: key_path(rules.model, key, or_none=True) == ("side",))
    members = [
        _copied(side, lambda key: key_path(side_model(rules), key, or_none=True) == (rules.members,))
        for side in sides
    ]
    everyone = [(side, table) for side, tables in enumerate(members) for table in tables]
    if not any(_sources(table) for _side, table in everyone):
        return whole
    importer = importer_of(rules)
    used = [name for _side, table in everyone for name in _names(importer.member, table)]
    taken: list[_Taken] = []
    for number, (side, table) in enumerate(everyone):
        if not (keys := _sources(table)):
            continue
        given = _names(importer.member, table)
        with within(place_of(rules.members, number, table)):
            reference = table.pop(keys[0])
            with within(keys[0]):
                army, name = _source(rules, reference, lists)
                name = name or (given[0] if given else only_name(army))
                listed = army.recruit(name).table["name"]
            filled, own = army.take(name, table), normalise(importer.member, table)
        if not given:
            used += numbered([filled["name"]], used)
            filled["name"] = used[-1]
        table.clear()
        table.update(filled)
        taken.append(_Taken(table, side, army, listed, own))
    for each in taken:
        enemies = [table for side, table in everyone if side != each.side]
        names = [name for table in enemies for name in _names(importer.member, table)]
        names += [name for n, side in enumerate(sides) if n != each.side for name in _names(Model, side)]
        renamed = {other.listed: str(other.table["name"]) for other in taken if other.side != each.side}
        _aim(importer, each, renamed | {name: name for name in names})
        friends = [name for table in members[each.side] for name in _names(importer.member, table)]
        _join(importer, each, [other for other in taken if other.side == each.side], friends)
    return whole


def _names(model: type[Model], table: Mapping[Any, Any]) -> list[str]:
    """Its name, under whichever spelling of the key."""
    return [
        str(value) for key, value in table.items() if key_path(model, str(key), or_none=True) == ("name",)
    ]


def _aim(importer: Importer, taken: _Taken, enemies: Mapping[str, str]) -> None:
    """Only the list's effects can lie dormant. In the scenario's own, an absent name is a mistake."""
    listed = taken.army.recruit(taken.listed)
    add_notes(listed.table, importer.aim_effects(listed.table, enemies))
    taken.table.update(importer.amend(listed, taken.own), name=taken.table["name"])


def _join(importer: Importer, taken: _Taken, others: list[_Taken], friends: list[str]) -> None:
    """Those who are together in a list stay so, if both are taken; a note says if only one is."""
    key = importer.host_key
    fellows = {each.listed: each.table["name"] for each in reversed(others) if each.army == taken.army}
    if key in taken.table and key not in taken.own:
        if host := find(taken.table[key], fellows):
            taken.table[key] = fellows[host]
        elif not find(taken.table[key], friends):
            leave_host(importer, taken.table)
    for other in (each for each in importer.friend_keys if each in taken.table and each not in taken.own):
        if friend := find(taken.table[other], fellows):
            taken.table[other] = fellows[friend]
        elif not find(taken.table[other], friends):
            del taken.table[other]
    absent = [each["name"] for each in taken.army.joiners(taken.listed) if each["name"] not in fellows]
    add_notes(
        taken.table,
        [
            _(
                "{name} has joined it in its list, and fights only if the scenario takes both.",
                name=shown(name),
            )
            for name in absent
            if not find(name, friends)
        ],
    )


def _sources(table: Mapping[Any, Any]) -> list[str]:
    return [key for key in table if fold(str(key)) in FROM]


def _source(rules: System, reference: object, lists: Lists | None) -> tuple[Army, str]:
    if lists is None:
        raise InputError(_("no file can be named here; import the list, and give its table instead"))
    if not isinstance(reference, str):
        raise InputError(_("must be text in quotes, not {value}", value=shown(reference)))
    army, name = find_list(reference, lists)
    if army.rules.name != rules.name:
        raise InputError(_("that list is for {one}, not {other}", one=army.rules.name, other=rules.name))
    return army, name


def _copied(table: dict[str, Any], is_key: Callable[[str], bool]) -> list[dict[str, Any]]:
    """Replaces the tables under a key with copies, and gives those. Other values are refused later."""
    copies = []
    for key, value in table.items():
        if is_key(str(key)) and isinstance(value, Mapping | list | tuple):
            items = [value] if isinstance(value, Mapping) else value
            table[key] = [dict(each) if isinstance(each, Mapping) else each for each in items]
            copies += [each for each in table[key] if isinstance(each, dict)]
    return copies
