"""The entries of packs that a unit holds, found by their names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from fracas.core.events import Json
from fracas.core.scenario.normalise import model_in
from fracas.core.scenario.spelling import fold
from fracas.systems.regiment.packs.library import Packs
from fracas.systems.regiment.packs.names import counted, key_of
from fracas.systems.regiment.packs.pack import Bearer
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import (
    MEMBERS,
    give,
    take_away,
    take_back,
    write,
)
from fracas.systems.regiment.scenario.pack_model import ABOUT_AN_ENTRY, Item, checked
from fracas.systems.regiment.scenario.units import Unit

_MOST_COPIES = 9


class Held(NamedTuple):
    """An entry of a pack, in the hands of a unit."""

    entry: Json
    copies: int = 1

    @classmethod
    def of(cls, entry: Json, count: int = 1) -> "Held":
        """More copies count only if the entry says so."""
        copies = min(count, _MOST_COPIES) if entry.get("stacks") else entry.get("count", 1)
        return cls(checked(Item, entry | {"name": entry["name"][:90]}), copies)

    @property
    def name(self) -> str:
        return str(self.entry["name"]) + (f" ×{self.copies}" if self.copies > 1 else "")

    @property
    def keys(self) -> Json:
        """What it gives. An effect with no name of its own goes by the item's."""
        keys = {key: deepcopy(value) for key, value in self.entry.items() if key not in ABOUT_AN_ENTRY}
        for member in (keys, *(keys[key] for key in MEMBERS if key in keys)):
            if "effects" in member:
                times = self.copies if self.entry.get("stacks") else 1
                member["effects"] = [{"name": self.name} | each for each in member["effects"] * times]
        return keys

    def keys_for(self, whose: str) -> tuple[Json, bool]:
        """Its keys in the hands of a mount or a champion, say, and whether they are all that it does."""
        keys, is_whole = self.keys, "left_out" not in self.entry
        if not whose:
            return keys, is_whole
        known = (model_in(Unit.model_fields[whose].annotation) or Unit).model_fields
        if (
            keys.get("magic_weapon")
            and "magic_weapon" not in known
            and keys.get("weapon", "hand weapon") == "hand weapon"
        ):
            keys = {key: value for key, value in keys.items() if key not in ("magic_weapon", "weapon")}
            keys["effects"] = [*keys.get("effects", ()), {"name": self.name, "item": "weapon"}]
        own = keys.pop(whose, {})
        write(own, {key: keys.pop(key) for key in list(keys) if key in known and key != "profile"})
        if whose == "mount":  # what a mount cannot hold, such as barding, is its rider's
            return keys | {whose: own}, is_whole
        return {whose: own}, is_whole and not keys.keys() - {"missile", "mount"}


def find(packs: Packs, name: str, copies: int = 1) -> tuple[Json, int] | None:
    """The entry, and the number of copies, which the name may give as in "Rune x2"."""
    for spelling, times in dict.fromkeys([(name, 1), counted(name)]):
        if entry := packs.find(spelling, copies * times):
            return entry, copies * times
    return None


def gathered(packs: Packs, found: Sequence[tuple[Json, int]]) -> list[Held]:
    """Each entry once, as many times over as it was found, and then those that it includes."""
    entries, counts = {key_of(entry["name"]): entry for entry, _count in found}, Counter[str]()
    for entry, count in found:
        counts[key_of(entry["name"])] += count
    held = [
        Held.of(packs.find(each["name"], counts[key]) or each, counts[key]) for key, each in entries.items()
    ]
    for each in held:
        for name in each.entry.get("items", ()):
            entry, count = find(packs, name) or ({"name": name, "left_out": "unknown"}, 1)
            if not counts[key := key_of(entry["name"])]:
                counts[key] = count
                held.append(Held.of(entry, count))
    return [each for each in held if "irrelevant" not in each.entry]


def give_named(unit: Json, names: list[str], whose: str) -> Iterator[str]:
    """Gives notes of what the unit's own keys had to yield, or had already."""
    army = unit.get("army", "")
    packs = Packs(Bearer(army, "mdn" * ("mdn" in fold(army).split()), (unit["name"],)), anywhere=True)
    found = []
    for name in names:
        if not (entry := find(packs, name)):
            raise packs.unknown(name)
        found.append(entry)
    # The same item under another spelling, or one more copy of it, replaces the one that it has.
    for name in [] if whose else list(unit["applied"]):
        single, count = counted(name)
        if again := next((entry for entry, _count in found if key_of(entry["name"]) == key_of(single)), None):
            take_back(unit, name)
            found.append((again, count))
    own = [*(key for key in unit if key != "weapon"), *(f"tactics.{key}" for key in unit.get("tactics", ()))]
    for held in gathered(packs, found):
        if whose or held.name not in unit["applied"]:
            yield from _give_once(unit, held, whose, own)


def _give_once(unit: Json, held: Held, whose: str, own: list[str]) -> Iterator[str]:
    (keys, is_whole), weapon = held.keys_for(whose), unit.get("weapon")
    for member, given in (
        (unit, keys),
        *((unit[key], keys[key]) for key in MEMBERS if key in unit and key in keys),
    ):
        if "effects" in given and key_of(held.name) in (
            key_of(each.get("name", "")) for each in member.get("effects", ())
        ):
            del given["effects"]
            yield _("Its own effect stands for {item}.", item=held.name)
    if not is_whole:
        keys["left_out"] = [held.name]
    give(unit, held.name, keys, [*own, *["weapon"] * bool(weapon and not keys.get("magic_weapon"))])
    if weapon not in (None, unit.get("weapon")):
        yield "weapon: " + _("{name} is magical, so it must be used.", name=held.name)
    take_away(unit, held.entry.get("without", ()))
