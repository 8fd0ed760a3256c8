"""Finds the packs that serve a unit, and a name in them. A shipped pack is read only when it is needed."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.packs import users_packs
from fracas.core.scenario.spelling import fold, shown, suggestion
from fracas.systems.regiment.packs.names import army_key, counted, without_brackets, without_shelves
from fracas.systems.regiment.packs.pack import Bearer, Pack, precedence
from fracas.systems.regiment.phrasebook import _

FOLDER = Path(__file__).parent
RULEBOOK = "rulebook"


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))


@cache
def shipped(name: str) -> Pack:
    return Pack(tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


@cache
def _packs_by_army() -> dict[str, str]:
    """From the head of each file, which is quick to read."""
    found: dict[str, str] = {}
    for name in shipped_names():
        with (FOLDER / f"{name}.toml").open(encoding="utf-8") as file:
            head = tomllib.loads("".join(takewhile(lambda line: not line.startswith("["), file)))
        found |= dict.fromkeys(map(army_key, (name, head["pack"], *head.get("armies", ()))), name)
    return found


def pack_for(army: str) -> Pack | None:
    name = _packs_by_army().get(army_key(army)) if army else None
    return shipped(name) if name else None


def _users() -> list[Pack]:
    """The last that was given comes first."""
    return [each.indexed(Pack) for each in reversed(users_packs("regiment"))]


def _users_for(army: str) -> list[Pack]:
    """Those that name the army, in any of the ways that its shipped pack knows."""
    names = {army_key(army), *(own.armies if (own := pack_for(army)) else ())}
    return [pack for pack in _users() if pack.armies & names]


def is_known(army: str) -> bool:
    return bool(pack_for(army) or _users_for(army))


def _every_pack() -> list[Pack]:
    return [*_users(), *map(shipped, shipped_names())]


def army_names() -> list[str]:
    return [name for pack in _every_pack() for name in pack.data.get("armies", ())]


class Packs:
    """The packs of one unit, in the order in which they are searched."""

    def __init__(self, bearer: Bearer, anywhere: bool = False) -> None:
        """With `anywhere`, a name may be any army's."""
        self.bearer, self._anywhere = bearer, anywhere
        self.army = self._own_army()
        armies = list(dict.fromkeys(filter(None, (self.army, bearer.army))))
        named = [pack for army in armies for pack in _users_for(army)]
        self._users = [pack for pack in _users() if pack in named or not pack.armies]
        own = [pack for pack in map(pack_for, armies) if pack]
        borrowed = [pack_for(name) for pack in (*named, *own) for name in pack.data.get("borrows", ())]
        self._shipped = list(dict.fromkeys([*own, *filter(None, borrowed), shipped(RULEBOOK)]))

    @property
    def title(self) -> str:
        return (pack_for(self.army) or next(iter(self._users), self._shipped[0])).title[:90]

    @cached_property
    def own(self) -> "Packs":
        """The same, without those of other armies."""
        return Packs(self.bearer) if self._anywhere else self

    def _with_rows(self, army: str) -> list[Pack]:
        """From the most general to the most particular."""
        named = _users_for(army) if army else []
        users = [pack for pack in reversed(_users()) if pack in named or not pack.armies]
        return [shipped(RULEBOOK), *filter(None, [pack_for(army)]), *users]

    def _own_army(self) -> str:
        """That of its list, unless it is an ally or a mercenary."""
        rows = (
            row for pack in reversed(self._with_rows(self.bearer.army)) for row in pack.data.get("unit", ())
        )
        return next(
            (row["army"] for row in rows if "army" in row and self.bearer.fits(row)), self.bearer.army
        )

    def rows(self, kind: str) -> list[Json]:
        """The `unit` or `mount` rows of its own army."""
        return [row for pack in self._with_rows(self.army) for row in pack.data.get(kind, ())]

    def find(self, name: str, count: int = 1) -> Json | None:
        """The entry for a name. That of another army serves only if all who have the name agree on it."""
        if (entry := self._find(name, count)) or not self._anywhere:
            return entry
        meanings = self.meanings_elsewhere(name, count)
        return meanings[0][1] if len(meanings) == 1 else None

    def _spellings(self, name: str) -> list[str]:
        return [name, without_shelves(name, self.bearer.names)]

    def _find(self, name: str, count: int) -> Json | None:
        packs = [*self._users, *self._shipped]
        # A list that borrows an item may say whose it is, as in "Runefang [THE EMPIRE]".
        lenders = filter(None, map(pack_for, re.findall(r"\[([^\[\]]+)\]", name)))
        found = (pack.find(without_brackets(name), self.bearer, count) for pack in lenders)
        lent = next(filter(None, found), None)
        found = (pack.find(each, self.bearer, count) for each in self._spellings(name) for pack in packs)
        if entry := next(filter(None, found), lent):
            return self._overridden(entry, count)
        # No remark makes a scroll or a lore of magic bear on the fight.
        found = (pack.find(without_brackets(name), self.bearer) for pack in packs)
        entry = next(filter(None, found), None)
        return entry if entry and "irrelevant" in entry else None

    def _overridden(self, entry: Json, count: int, more: Sequence[Pack] = ()) -> Json:
        """A user's entry takes over every spelling of the name."""
        found = (pack.find(entry["name"], self.bearer, count) for pack in (*more, *self._users))
        return next(filter(None, found), entry)

    def meanings_elsewhere(self, name: str, count: int = 1) -> list[tuple[str, Json]]:
        """Each different meaning that any pack gives the name, with an army for which it does."""
        meanings: list[tuple[str, Json]] = []
        for pack in _every_pack():
            entries = next(filter(None, (pack.meanings(each, count) for each in self._spellings(name))), [])
            fitting = max(filter(self.bearer.fits, entries), key=precedence, default=None)
            # An item that only one hero or one data set has is still that item to whoever names it.
            most = max((each.get("count", 1) for each in entries), default=1)
            others = [each for each in entries if each.get("count", 1) == most and not _is_an_exception(each)]
            for entry in [fitting] if fitting else others:
                entry = self._overridden(
                    entry, count, [each for each in _users() if each.armies & pack.armies]
                )
                if all(_meaning(entry) != _meaning(known) for _army, known in meanings):
                    catalogues = [each for each in entry.get("only", ()) if pack_for(each)]
                    meanings.append((catalogues[0] if catalogues else pack.title, entry))
        return meanings

    def knows(self, name: str) -> bool:
        """Whether the name has an entry, for this bearer or for any other of its army."""
        is_listed = any(pack.meanings(counted(name)[0], 9) for pack in (*self._users, *self._shipped))
        return is_listed or bool(self.find(name))

    def unknown(self, name: str) -> InputError:
        """Why a name has no entry here."""
        if meanings := self.meanings_elsewhere(name):
            armies = ", ".join(dict.fromkeys(shown(army) for army, _entry in meanings))
            return InputError(
                _(
                    "{name} depends on the army; give army as one of: {armies}.",
                    name=shown(name),
                    armies=armies,
                )
            )
        entries = (entry for pack in _every_pack() for entry in pack.entries())
        known = {fold(each): each for entry in entries for each in (entry["name"], *entry.get("also", ()))}
        near = [known[each] for each in get_close_matches(fold(name[:100]), known, n=1)]
        hint = suggestion(name, near) if near else _("Give it as an effect, or add it with --pack.")
        return InputError(_("no pack knows {name}.", name=shown(name)) + " " + hint)


def _is_an_exception(entry: Json) -> bool:
    """An entry that only cancels a name for certain units says nothing of the others."""
    return "irrelevant" in entry and bool(entry.get("named") or entry.get("category"))


def _meaning(entry: Json) -> object:
    if "irrelevant" in entry:
        return "irrelevant"
    idle = ("name", "also", "only", "named", "except", "category", "in_profile", "left_out")
    return "left_out" in entry, {key: value for key, value in entry.items() if key not in idle}
