"""What the readers of army lists hand to a system, and what it hands back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, short_number
from fracas.core.plugins.display import Display
from fracas.core.plugins.packs import UserPack
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import is_list, key_path, model_in
from fracas.core.scenario.spelling import fold, shown

Path = tuple[str, ...]

BLANKS = ("", "-", "–", "—", "−", ".")


class ListProfile(NamedTuple):
    """A row of characteristics in a list builder's data: a model's, a weapon's or an armour's."""

    name: str
    kind: str
    cells: Mapping[str, str]


@dataclass(eq=False)
class Entry:
    """A selection in a roster, or an entry of a catalogue with its default choices made."""

    name: str
    kind: str = "upgrade"  # or unit, or model; authors use these loosely
    number: int = 1  # a total, not a number for each of its parent
    label: str = ""  # the player's own name for it
    group: str = ""
    points: float = 0  # of all its number, without its children
    profiles: list[ListProfile] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    rule_texts: dict[str, str] = field(default_factory=dict)  # by the rule's name
    categories: list[str] = field(default_factory=list)
    children: list["Entry"] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # what the reader had to assume
    # In a catalogue
    offers: list["Entry"] = field(default_factory=list)  # the choices not taken
    most: int | None = None
    unresolved: bool = False  # it links to a file that is not at hand

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Force(NamedTuple):
    army: str
    entries: list[Entry]
    rules: list[str]


class BuiltList(NamedTuple):
    """A BattleScribe or New Recruit roster, or a catalogue."""

    name: str
    forces: list[Force]
    is_catalogue: bool = False
    notes: Sequence[str] = ()  # that bear on every unit
    game: str = ""  # the id of its data set


class Row(NamedTuple):
    place: str
    cells: Mapping[Path, str]  # by the key that the column stands for; none is empty
    headings: Mapping[Path, str]  # as they were written
    others: Sequence[tuple[str, str]] = ()  # the heading and the cell of each column that has no key

    @property
    def label(self) -> str:
        name = self.cells.get(("name",))
        return f"{shown(name)} ({self.place})" if name else self.place


def left_out_columns(row: Row) -> list[str]:
    """A note, if the row has anything in columns that are not understood."""
    cells = "; ".join(f"{heading}: {cell}" for heading, cell in row.others if cell not in BLANKS)
    return [_("Left out: {names}.", names=cells[:900])] if cells else []


def beyond_left_out(notes: Iterable[str], left_out: Sequence[str]) -> list[str]:
    """Without the note that repeats `left_out`, which is in the language of the day of the import."""
    return [note for note in notes if not (left_out and note.endswith(f": {'; '.join(left_out)}."))]


@dataclass
class Recruit:
    """One combatant of a list."""

    table: Json
    place: str = ""
    aliases: list[str] = field(default_factory=list)
    spare: Json = field(default_factory=dict)  # what the list knows beyond the table, for `Importer.amend`
    parts: list[Json] = field(default_factory=list)  # those in it whom a scenario may also take alone
    irrelevant: list[str] = field(default_factory=list)  # what it has that cannot bear on a fight


@dataclass
class Muster:
    recruits: list[Recruit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, name: str, cause: object) -> None:
        self.warnings.append(
            _("{name} is left out: {cause}", name=name, cause=str(cause).replace("\n", "; "))
        )


class Importer:
    """A system's part in reading lists. This base reads tables whose headings are the system's keys."""

    # Other headings for a key, separated by commas.
    headings: Mapping[str, str] = {
        "name": "unit, unit name, unité, unidad, fighter, combattant, combatiente, character, creature, "
        "monster, enemy, ennemi, adversaire, enemigo, monstre, monstruo, personnage, personaje",
        "points": "cost, point, total points, coût, coste, costo, ptos",
    }

    host_key = ""  # the key that names the combatant whom another has joined, in a game that has one
    hosted_keys: tuple[str, ...] = ()  # those that mean nothing without it
    friend_keys: tuple[str, ...] = ()  # others that name a friend, and lapse in a fight without it

    def __init__(self, member: type[Model]) -> None:
        self.member = member

    def column(self, heading: str) -> Path | None:
        """The key that a heading stands for. `weapon aim` reaches into a sub-table."""
        words = fold(heading.replace(".", " "))
        for key, others in self.headings.items():
            if words in map(fold, others.split(",")):
                return tuple(key.split("."))
        if path := key_path(self.member, words, or_none=True):
            return path
        parts = words.split()[:8]
        for cut in range(1, len(parts)):
            first, last = " ".join(parts[:cut]), " ".join(parts[cut:])
            for table, key in ((first, last), (last, first)):
                outer = key_path(self.member, table, or_none=True)
                inner = len(outer) == 1 and model_in(self.member.model_fields[outer[0]].annotation)
                if inner and (path := key_path(inner, key, or_none=True)):
                    return (*outer, *path)
        return None

    def from_rows(self, rows: Sequence[Row]) -> Muster:
        muster = Muster()
        for row in rows:
            table = self.table_of(row.cells)
            if "notes" in self.member.model_fields and (notes := left_out_columns(row)):
                table["notes"] = [*table.get("notes", ()), *notes]
            muster.recruits.append(Recruit(table, row.place))
        return muster

    def table_of(self, cells: Mapping[Path, str]) -> Json:
        """Cells as the keys of a combatant. A dash is a blank, and commas part the items of a list."""
        whole: Json = {}
        for path, text in cells.items():
            if text in BLANKS:
                continue
            table, model = whole, self.member
            for key in path[:-1]:
                model = model_in(model.model_fields[key].annotation) or model
                table = table.setdefault(key, {})
            annotation = model.model_fields[path[-1]].annotation
            if model_in(annotation):
                table.setdefault(path[-1], {})["name"] = text
            elif path[-1] == "notes":
                table["notes"] = [text]
            elif is_list(annotation):
                table[path[-1]] = [item for item in text.replace(";", ",").split(",") if item.strip()]
            else:
                table[path[-1]] = text
        return whole

    def from_text(self, text: str) -> Muster:
        """The combatants of a pasted stat block; none if it is not this system's."""
        return Muster()

    def plays(self, game_id: str, game_name: str) -> bool:
        """Whether a list builder's game is this system."""
        return False

    def game_called(self, game_id: str) -> str:
        """The name of a game that its lists could be mistaken for. Catalogues give only an id."""
        return ""

    def from_list(self, built: BuiltList) -> Muster:
        return Muster()

    def read_pack(self, typed: Mapping[str, Any]) -> UserPack | None:
        """Checks a user's pack. None in a game that has no packs."""
        return None

    def count_names(self, pack: UserPack) -> Json:
        """Its title as `pack`, its `armies`, and its numbers of `applied`, `irrelevant` and `left_out`."""
        return {}

    def describe(self, table: Json, display: Display) -> list[str]:
        """A few lines that show a combatant, without its name, points or notes."""
        rest = {key: value for key, value in table.items() if key not in ("name", "points", "notes")}
        return [summary(rest, {**display.keywords(), **display.labels()})] * bool(rest)

    def amend(self, recruit: Recruit, overrides: Json) -> Json:
        """A combatant's table with a scenario's own values for some of its keys."""
        if isinstance(overrides.get("notes"), list):
            overrides = {**overrides, "notes": [*recruit.table.get("notes", ()), *overrides["notes"]]}
        return without_stale_notes(recruit.table, merged(recruit.table, overrides))

    def aim_effects(self, table: Json, enemies: Mapping[str, str]) -> list[str]:
        """Points a combatant's effects at the enemies of a fight, and gives a note of each that has none.

        `enemies` gives their names in the fight, by their names in their lists.
        """
        return []

    def charge(self, charger: Json, target: Json, face: str | None) -> Json:
        """Readies two combatants to meet, and gives the scenario's keys that make them."""
        if face is not None:
            raise InputError(_("{value} makes no sense here", value=shown(face)))
        return {}


def summary(value: object, words: Mapping[str, str] = MappingProxyType({})) -> str:
    """A table's keys and values on one line. `words` has what they are called in the language in force."""
    if isinstance(value, Mapping):
        rest = ", ".join(_pair(key, each, words) for key, each in value.items() if key != "name")
        return f"{value['name']} ({rest})" if "name" in value and rest else str(value.get("name", rest))
    if isinstance(value, list):
        return ", ".join(summary(each, words) for each in value)
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return (
        short_number(value)
        if isinstance(value, float) and round(value, 1) == value
        else words.get(str(value), str(value))
    )


def _pair(key: str, value: object, words: Mapping[str, str]) -> str:
    label, text = words.get(key, key), summary(value, words)
    if isinstance(value, Mapping | list):
        return _("{label}: {words}", label=label, words=text)
    return label if value is True else f"{label} {text}"


def merged(table: Mapping[str, Any], overrides: Mapping[str, Any]) -> Json:
    """Sub-tables are merged, and any other value is replaced."""
    whole = dict(table)
    for key, value in overrides.items():
        both = isinstance(value, Mapping) and isinstance(whole.get(key), Mapping)
        whole[key] = merged(whole[key], value) if both else value
    return whole


def without_stale_notes(before: Json, after: Json) -> Json:
    """A note that starts `key:` is about that key's value, and goes when the value changes."""
    if not isinstance(after.get("notes"), list):
        return after
    changed = tuple(f"{key}:" for key in after if after[key] != before.get(key))
    stale = [note for note in before.get("notes", ()) if note.startswith(changed)]
    return {**after, "notes": [note for note in after["notes"] if note not in stale]}
