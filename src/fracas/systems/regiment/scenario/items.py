"""Writes a unit's `items` into its other keys, so that a fight never depends on a pack.

`applied` lists what each item gave, which is how it is given only once, and how it is taken back:
"rules+frenzy" was added to a list, "gear-shield" was taken from one, and "save=4" was set, and used to be 4.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from fracas.core.events import Json
from fracas.core.plugins.importer import beyond_left_out
from fracas.core.scenario.spelling import printable
from fracas.systems.regiment.packs.names import counted, key_of
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.scenario.vocabulary import ARMOURS

MEMBERS = ("mount", "champion", "crew", "mixed")
_SAVES = ("save", "ward", "scaly_skin")
_CHANGE = re.compile(r"(?:(\w+)\.)?(\w+)([-+=])(.*)")


def give(unit: Json, name: str, keys: Json, fixed: Sequence[str] = ()) -> None:
    """Writes an item's keys into a unit's table. The `fixed` keys stay, but for a better save."""
    if name not in unit.setdefault("items", []):
        unit["items"].append(name)
    unit.setdefault("applied", {}).setdefault(name, []).extend(write(unit, keys, fixed))


def write(table: Json, keys: Json, fixed: Sequence[str] = (), place: str = "") -> list[str]:
    """Gives the changes that it made."""
    if keys.get("magic_weapon") and not table.get("magic_weapon"):
        keys = {"weapon": "hand weapon"} | keys
    changes = []
    for key, value in keys.items():
        old = table.get(key)
        if key in MEMBERS or (key in ("profile", "tactics") and not place):
            if key == "tactics" or (key == "champion" and "champion" in table.get("command", ())):
                table.setdefault(key, {})
            if key == "champion" and key in table and "gear" in value:
                table[key].setdefault("gear", list(table.get("gear", ())))  # his own stands for the troopers'
            if key == "mount" and ("crew" in table or table.get(key, {}).get("profile", {}).get("W", 1) == 1):
                value = {each: value[each] for each in value if each not in _SAVES}  # a steed is never struck
            changes += write(table[key], value, fixed, f"{key}.") if key in table else []
        elif key == "effects":
            table[key] = [*table.get(key, ()), *value]
            changes += dict.fromkeys(f"{place}{key}+{each.get('name', '')}" for each in value)
        elif isinstance(value, list) and key != "base":
            changes += [f"{place}{key}{each}" for each in _add(table.setdefault(key, []), value)]
        elif (new := _combined(place + key, old, value, fixed)) != old:
            table[key] = new
            changes.append(f"{place}{key}={'' if old is None else json.dumps(old)}")
    return changes


def _combined(path: str, old: Any, given: Any, fixed: Sequence[str]) -> Any:
    if path.startswith("profile."):
        return min((old or 0) + given, 100 if path in ("profile.M", "profile.W") else 10)  # R2.1
    if path.rpartition(".")[2] in _SAVES and isinstance(old, int):
        return min(old, given)
    if path.endswith("missile") and old and old.keys() != {"weapon"} and given.keys() == {"weapon"}:
        return old  # a special bow is not swapped for the plain one that comes with it
    return old if path in fixed else given


def _add(words: list[str], more: list[str]) -> Iterator[str]:
    """A model wears one suit of armour, the better, and bears one shield."""
    for word in more:
        suits = [each for each in words if each in ARMOURS and word in ARMOURS]
        if word in words or any(ARMOURS[each] > ARMOURS[word] for each in suits):
            continue
        for replaced in (*suits, *(["shield"] if word == "magic shield" and "shield" in words else ())):
            words.remove(replaced)
            yield f"-{replaced}"
        words.append(word)
        yield f"+{word}"


def take_back(unit: Json, name: str) -> None:
    """Undoes `give`."""
    unit["items"] = [each for each in unit.get("items", ()) if each != name]
    for table, key, sign, value in reversed(list(_changes(unit, unit["applied"].pop(name)))):
        if key == "effects":
            table[key] = [each for each in table.get(key, ()) if each.get("name") != value]
        elif sign == "+":
            table[key] = [each for each in table.get(key, ()) if each != value]
        elif sign == "-":
            table[key] = [*table.get(key, ()), value]
        else:
            table.pop(key, None)
            with suppress(ValueError):
                table[key] = json.loads(value)


def _changes(unit: Json, changes: Sequence[str]) -> Iterator[tuple[Json, str, str, str]]:
    for found in filter(None, map(_CHANGE.fullmatch, changes)):
        if isinstance(table := unit.get(found[1]) if found[1] else unit, dict):
            yield table, found[2], found[3], found[4]


def forget_what_is_gone(unit: Json) -> list[str]:
    """Gives the items that added something which the unit no longer has."""

    def is_gone(table: Json, key: str, sign: str, value: str) -> bool:
        if key == "effects":
            return all(each.get("name") != value for each in table.get(key, ()))
        return sign == "+" and value not in (*table.get(key, ()), table.get("weapon"))

    lacking = []
    for name, changes in unit.get("applied", {}).items():
        kept = [each for each in changes if not any(is_gone(*it) for it in _changes(unit, [each]))]
        lacking += [name] * (kept != changes)
        changes[:] = kept
    return lacking


def members_of(unit: Json) -> list[Json]:
    return [unit, *(unit[key] for key in MEMBERS if isinstance(unit.get(key), dict))]


def take_away(unit: Json, names: Sequence[str]) -> None:
    """Takes away the items, rules, gear and keywords of these names."""
    unwanted = set(map(key_of, names))
    for name in [each for each in unit.get("applied", ()) if key_of(counted(each)[0]) in unwanted]:
        take_back(unit, name)
    for member in members_of(unit):
        for key in member.keys() & {"rules", "gear", "keywords"}:
            member[key] = [each for each in member[key] if key_of(each) not in unwanted]
    forget_what_is_gone(unit)


def is_constant(effect: Json) -> bool:
    """Whether its bearer has it at all times."""
    is_own = effect.get("to", "bearer") in ("bearer", "model", "unit")
    return (
        is_own and effect.get("when", "always") == "always" and not effect.keys() & {"on", "against", "only"}
    )


def does_something(effect: Json) -> bool:
    return (
        bool(effect.keys() - {"name", "when", "to", "whole_unit", "item", "assumes"})
        or effect.get("item") == "weapon"
    )


def left_out_note(names: Sequence[str]) -> str:
    return _("Left out: {names}.", names="; ".join(names))


def notes_of(units: Sequence[Unit]) -> list[str]:
    """Lines to show beside the odds: what is left out of any unit, and then their other notes."""
    lines = [(unit, left_out_note(unit.left_out)) for unit in units if unit.left_out]
    lines += [(unit, note) for unit in units for note in beyond_left_out(unit.notes, unit.left_out)]
    return [f"{unit.name}: {printable(note)}" for unit, note in lines]
