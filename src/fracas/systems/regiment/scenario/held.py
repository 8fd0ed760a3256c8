"""Keeps a unit's other keys in step with the items that it holds."""

from fracas.core.errors import within
from fracas.core.events import Json
from fracas.core.language import listed
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import (
    MEMBERS,
    forget_what_is_gone,
    members_of,
    take_back,
)
from fracas.systems.regiment.scenario.units import Unit


def with_items(typed: object) -> object:
    """The table with each of its `items` written in, and any that it no longer lists taken out."""
    if not isinstance(typed, dict) or not any(
        each.get("items") or each.get("applied") for each in members_of(typed)
    ):
        return typed
    unit: Json = Unit.model_validate(typed).model_dump(mode="json", exclude_unset=True, exclude_none=True)
    names, notes = list(unit.get("items", ())), []
    for name in reversed([each for each in unit.setdefault("applied", {}) if each not in names]):
        take_back(unit, name)
    if lacking := forget_what_is_gone(unit):
        notes.append(_("Its own keys replace some of what it had from {items}.", items=listed(lacking)))
    wanted = {"": [name for name in names if name not in unit["applied"]]}
    wanted |= {key: unit[key].pop("items", []) for key in MEMBERS if key in unit}
    unit["items"] = list(unit["applied"])
    for whose in filter(wanted.get, wanted):
        from fracas.systems.regiment.scenario.pack_entries import give_named  # slow, and seldom needed

        with within(f"{whose}: items" if whose else "items"):
            notes += give_named(unit, wanted[whose], whose)
    return unit | ({"notes": list(dict.fromkeys([*unit.get("notes", ()), *notes]))} if notes else {})
