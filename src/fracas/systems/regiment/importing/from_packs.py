"""Gives an imported unit what the packs hold for it: its items, and what its list leaves unsaid."""

from dataclasses import replace

from fracas.core.events import Json
from fracas.core.language import listed
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.packs.library import Packs
from fracas.systems.regiment.packs.names import counted, key_of, mentions, without_shelves
from fracas.systems.regiment.packs.pack import Bearer
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import items
from fracas.systems.regiment.scenario.items import MEMBERS
from fracas.systems.regiment.scenario.pack_entries import Held, gathered
from fracas.systems.regiment.scenario.pack_model import ABOUT_AN_ENTRY, Row, checked

_IN_A_PROFILE = ("WS", "S", "T", "W", "I", "A", "Ld")


def packs_of(draft: Draft) -> Packs:
    names = (draft.name, *(each.name for each in (draft.trooper, draft.crew, draft.machine) if each))
    return Packs(
        Bearer(draft.army, draft.origin.data_set, names, tuple(draft.categories)), anywhere=not draft.army
    )


class FromPacks:
    """Writes into the unit's table, and reports to its kit."""

    def __init__(self, unit: Json, draft: Draft, packs: Packs, kit: Kit) -> None:
        self.unit, self.draft, self.packs, self.kit = unit, draft, packs, kit
        self._given: set[tuple[str, str]] = set()  # each item, with the member that has it
        self.unsaid: list[str] = []  # the changes that rows made, and that no item answers for
        self._unwanted: list[str] = []
        self._added: list[str] = []  # to a profile that a player typed

    def give(self, found: list[tuple[Json, int]], whose: str = "") -> None:
        for held in gathered(self.packs, found):
            keys, is_whole = held.keys_for(whose)
            self.kit.left_out += [held.name] * (not is_whole)
            self._unwanted += held.entry.get("without", ())
            if keys or is_whole:
                items.give(self.unit, held.name, self._new(held.name, self._beyond_the_profile(held, keys)))

    def _new(self, name: str, keys: Json) -> Json:
        """A list may hang one name on both the unit and its mount, and a row may give it again."""
        places = {key: key if key in MEMBERS else "" for key in keys}
        new = {key: keys[key] for key, place in places.items() if (name, place) not in self._given}
        self._given.update((name, place) for key, place in places.items() if keys[key] != {})
        return new

    def _beyond_the_profile(self, held: Held, keys: Json) -> Json:
        is_included = any(map(self._has_included, held.entry.get("in_profile", ())))
        for member in items.members_of(keys):
            constant = [each for each in member.get("effects", ()) if items.is_constant(each)]
            if is_included:
                member.pop("profile", None)
                for effect in constant:
                    for key in _IN_A_PROFILE:
                        effect.pop(key, None)
                member["effects"] = [each for each in member.get("effects", ()) if items.does_something(each)]
            elif "profile" in member or any(each.keys() & _IN_A_PROFILE for each in constant):
                self._added += [held.name] * (not self.draft.origin.is_built)
        return keys

    def _has_included(self, source: str) -> bool:
        bearer, lists = self.packs.bearer, source.removesuffix(" rosters")
        if bearer.is_from(lists) or lists == "all":
            return lists == source or self.draft.origin.is_roster
        return mentions(bearer.names, [source])

    def give_rows(self, kind: str) -> None:
        """What the army's units, and then their mounts, have without its being said. `kind` is its type."""
        self._give_army_rules()
        for row in self.packs.rows("unit"):
            if self.packs.bearer.fits(row) and self._holds(row, kind):
                self._give_row(row, "")
        mount = replace(self.packs.bearer, names=(self.draft.mount.name,)) if self.draft.mount else None
        for row in self.packs.rows("mount"):
            if mount and mount.fits(row) and self._holds(row, kind):
                self._give_row(row, "mount")
        self._take_away()
        if self._added:
            note = _(
                "the bonuses of {names} are taken not to be in its profile yet.", names=listed(self._added)
            )
            self.kit.notes.append(f"items: {note}")

    def _give_army_rules(self) -> None:
        """Those that its list states once for all. Where a row gives one, the row says who has it."""
        if self.packs.army != self.draft.army:
            return
        in_rows = [self.packs.find(name) for row in self.packs.rows("unit") for name in row.get("items", ())]
        rules = self.kit.beside()
        rules.add_names(self.draft.army_rules)
        self.give([each for each in rules.found if each[0] not in in_rows])

    def _holds(self, row: Json, kind: str) -> bool:
        draft, unit = self.draft, self.unit
        kind = unit.get("type", kind)
        is_mounted = bool(draft.mount) or "chariot" in kind or kind == "cavalry"
        kinds = (kind, "character" if draft.character else "troops", "mounted" if is_mounted else "on foot")
        if not all(each in kinds for each in row.get("is", ())):
            return False
        has = [name for key in ("items", "rules", "gear", "keywords") for name in unit.get(key, ())]
        has = [counted(without_shelves(name))[0] for name in (*has, *draft.selections, *draft.rules)]
        return "with" not in row or not {*map(key_of, row["with"])}.isdisjoint(map(key_of, has))

    def _give_row(self, row: Json, whose: str) -> None:
        """Its keys yield to those that an item has set."""
        keys = {key: value for key, value in checked(Row, row).items() if key not in ABOUT_AN_ENTRY}
        keys, _is_whole = Held(keys | {"name": self.packs.title}).keys_for(whose)
        changes = [each for changes in self.unit.get("applied", {}).values() for each in changes]
        fixed = [each.partition("=")[0] for each in changes]
        if any("effects" in each for each in items.members_of(keys)):
            items.give(self.unit, self.packs.title, keys, fixed)
        else:
            self.unsaid += items.write(self.unit, keys, fixed)
        named = self.kit.beside()
        named.add_names(row.get("items", ()))
        self.give(named.found, whose)
        self._unwanted += row.get("without", ())

    def _take_away(self) -> None:
        entries = filter(None, map(self.packs.find, self._unwanted))
        unwanted = [*self._unwanted, *(entry["name"] for entry in entries)]
        items.take_away(self.unit, unwanted)
        self.kit.left_out[:] = [
            each for each in self.kit.left_out if key_of(each) not in map(key_of, unwanted)
        ]
