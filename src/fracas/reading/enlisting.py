"""Fills in a scenario's combatants that say `from = "LIST:NAME"`."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fracas.core.army import Army, importer_of, numbered, side_model
from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.spelling import fold, shown
from fracas.core.system import System
from fracas.core.tidy import key_path, place_of
from fracas.reading.files import is_file

FROM = ("from", "depuis", "desde")
MOST_LISTS = 20

# Gives the army that a scenario calls by this name, or None if there is none.
Lists = Callable[[str], Army | None]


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


def enlisted(rules: System, typed: Mapping[str, Any], lists: Lists | None) -> dict[str, Any]:
    """A copy in which each such combatant is whole. With no `lists`, one is an error."""
    whole: dict[str, Any] = dict(typed)
    everyone: list[dict[str, Any]] = []
    for side in _copied(whole, lambda key: key_path(rules.model, key, or_none=True) == ("side",)):
        everyone += _copied(
            side, lambda key: key_path(side_model(rules), key, or_none=True) == (rules.members,)
        )
    member = importer_of(rules).member if any(_sources(each) for each in everyone) else None
    if member is None:
        return whole
    names = [
        [value for key, value in each.items() if key_path(member, str(key), or_none=True) == ("name",)]
        for each in everyone
    ]
    taken = [str(name) for given in names for name in given]
    for number, (table, given) in enumerate(zip(everyone, names, strict=True)):
        if not (keys := _sources(table)):
            continue
        with within(place_of(rules.members, number, table)):
            reference = table.pop(keys[0])
            with within(keys[0]):
                army, name = _source(rules, reference, lists)
                name = name or (str(given[0]) if given else only_name(army))
                army.recruit(name)
            filled = army.take(name, table)
        if not given:
            taken += numbered([filled["name"]], taken)
            filled["name"] = taken[-1]
        table.clear()
        table.update(filled)
    return whole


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
