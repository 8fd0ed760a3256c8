"""A scenario as it stands in a form: perhaps half filled in, and with values as they were typed.

Each table has an id, by which edits and other tables name it. An edit that comes late therefore still finds
its table, and a contact follows its unit through a change of name.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.tabletop import without_ids
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import place_of
from fracas.core.scenario.spelling import find, fold
from fracas.reading.scenarios import from_mapping
from fracas.service.drafts.fields import Field, Form, form_of
from fracas.service.drafts.messages import in_form_words
from fracas.systems import system_named

MOST_TEXT = 1000
_MOST_ITEMS = 400
_MOST_BYTES = 1_000_000


class Place(NamedTuple):
    table: int
    key: str = ""  # none for the table as a whole


class Checked(NamedTuple):
    scenario: Scenario | None
    problems: list[tuple[Place, str]]


class Part(NamedTuple):
    """One table of a draft. Its values lie under the dotted keys of its form."""

    values: Json
    form: Form
    parent: "Part | None" = None
    field: Field | None = None  # where it lies in its parent

    @property
    def id(self) -> int:
        return int(self.values["_id"])

    @property
    def line(self) -> list[Field]:
        either = (each.split("|") for each in self.form.layout.line.split())
        keys = (next((key for key in keys if self.values.get(key, "") != ""), keys[0]) for keys in either)
        return self.form.listed(" ".join(keys))

    @property
    def name(self) -> str:
        return " ".join(str(self.values.get("name", "")).split())


class Draft:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.rules = system_named(data["system"])
        self.root = Part(data, form_of(self.rules, self.rules.model))
        self.mended: list[str] = []  # what `checked` has had to put right

    @classmethod
    def of(cls, source: Json) -> "Draft":
        if "encounter" in source:  # it has a draft of its own, in service/adventures
            raise InputError(_("An adventure cannot be opened here."))
        draft = cls({"system": source["system"], "_id": 0, "_last": 0})
        draft._fill(draft.root, source)
        draft._link(draft.root)
        return draft

    # Its tables

    def inside(self, part: Part, field: Field) -> list[Part]:
        if not field.model:
            return []
        form = form_of(self.rules, field.model)
        return [Part(each, form, part, field) for each in part.values.get(field.key, ())]

    def parts(self, top: Part | None = None) -> Iterator[Part]:
        top = top or self.root
        yield top
        for field in top.form.fields.values():
            for inner in self.inside(top, field):
                yield from self.parts(inner)

    def part(self, number: int) -> Part:
        if found := next((each for each in self.parts() if each.id == number), None):
            return found
        raise InputError(_("That part of the form has been removed."))

    def sides(self) -> list[Part]:
        return self.inside(self.root, self.root.form.fields["side"])

    def members(self, side: Part | None = None) -> list[Part]:
        sides = [side] if side else self.sides()
        return [each for side in sides for each in self.inside(side, side.form.fields[self.rules.members])]

    def members_form(self) -> Form:
        return form_of(self.rules, self.member_model())

    def member_model(self) -> type[Model]:
        model = self.sides()[0].form.fields[self.rules.members].model
        assert model
        return model

    def named_by(self, field: Field) -> list[Part]:
        return self.sides() if field.names_a_side else self.members()

    def offered(self, part: Part, field: Field) -> list[Part]:
        """Those that a field of that table can sensibly name."""
        if field.names_a_side:
            return self.sides()
        member: Part | None = part
        while member and member.parent and member.parent.id not in [each.id for each in self.sides()]:
            member = member.parent
        side = member and member.parent and member.parent.id
        return [
            each
            for each in self.members()
            if each.parent
            and not (member and each.id == member.id)
            and self.rules.display.tabletop().may_name(
                field.key, each.values, each.parent.id == side if side else None
            )
        ]

    def title(self) -> str:
        return str(self.data.get("title", "")).strip() or " / ".join(side.name for side in self.sides())

    # From a scenario

    def _fill(self, part: Part, source: Json, only: str = "") -> None:
        for key, field in part.form.fields.items():
            if (only and key != only) or (value := _under(source, key)) is None:
                continue
            if field.model:
                for each in value if isinstance(value, list) else [value]:
                    self._fill(self._append(part, field), each)
            elif field.kind == "rows":
                rows = value.items() if field.is_mapping else value
                part.values[key] = [list(row) if len(field.parts) > 1 else [row] for row in rows]
            elif field.kind == "pair":
                part.values[key] = list(value) if isinstance(value, list) else [value, ""]
            else:
                part.values[key] = deepcopy(value)

    def _append(self, part: Part, field: Field) -> Part:
        self.data["_last"] += 1
        part.values.setdefault(field.key, []).append({"_id": self.data["_last"]})
        return self.inside(part, field)[-1]

    def _link(self, top: Part) -> None:
        def linked(field: Field, value: Any) -> Any:
            if field.kind != "name" or not isinstance(value, str):
                return value
            known = {each.name: each.id for each in self.named_by(field)}
            return {"id": known[name]} if (name := find(value, known)) else value

        for part in self.parts(top):
            for key, field in part.form.fields.items():
                if key in part.values and field.kind == "rows":
                    part.values[key] = [list(map(linked, field.parts, row)) for row in part.values[key]]
                elif key in part.values:
                    part.values[key] = linked(field, part.values[key])

    # Edits

    def type(self, place: Place, at: list[int], typed: str) -> None:
        """Takes what a field holds. `at` picks a half of a pair, or a row and its column."""
        part = self.part(place.table)
        field = part.form.fields[place.key]
        _drop_notes(part, place.key)
        if field.kind == "pair":
            part.values.setdefault(field.key, ["", ""])[at[0]] = typed[:MOST_TEXT]
        elif field.kind == "rows":
            part.values[field.key][at[0]][at[1]] = _taken(field.parts[at[1]], typed)
        elif field.kind in ("text", "number", "flag", "choice", "name"):
            part.values[field.key] = _taken(field, typed)

    def pick(self, place: Place, choice: str, wanted: bool) -> None:
        part = self.part(place.table)
        value = _taken(part.form.fields[place.key], choice)
        others = [each for each in part.values.get(place.key, ()) if each != value]
        part.values[place.key] = others + [value] * (wanted and value != "")
        _drop_notes(part, place.key)
        if not wanted:
            with self.revising(part) as table:
                self.rules.display.tabletop().drop(table, place.key, choice)

    @contextmanager
    def revising(self, part: Part) -> Iterator[Json]:
        """The table as a scenario writes it, with ids. What is changed in that is changed in the draft."""
        yield (table := self.written(part, ids=True))
        self._revise(part, self.written(part, ids=True), table)
        self._link(part)

    def _revise(self, part: Part, before: Json, after: Json) -> None:
        for key, field in part.form.fields.items():
            if (old := _under(before, key)) == (new := _under(after, key)):
                continue
            known = {each.id: each for each in self.inside(part, field)}
            part.values.pop(key, None)
            if not field.model:
                self._fill(part, after if new not in ([], {}) else {}, key)
                continue
            olds = {each["_id"]: each for each in _tables(old)}
            for table in _tables(new):
                if inner := known.get(table.get("_id", -1)):
                    part.values.setdefault(key, []).append(inner.values)
                    self._revise(inner, olds[inner.id], table)
                else:
                    self._fill(self._append(part, field), table)

    def add(self, place: Place, source: Json | None = None) -> Place:
        """Shows a field, or adds a row or a table to it."""
        part = self.part(place.table)
        field, values = part.form.fields[place.key], part.values
        size = len(values.get(field.key, ())) if field.kind in ("rows", "table", "tables") else 0
        if size >= _MOST_ITEMS or len(json.dumps([self.data, source])) > _MOST_BYTES:
            raise InputError(_("The scenario is too large to take any more."))
        if field.kind == "table" and size:
            return place
        if field.model:
            added = self._append(part, field)
            self._fill(added, added.form.layout.new if source is None else source)
            self._link(added)
            self._name(added, field)
            return Place(added.id)
        if field.kind == "rows":
            values.setdefault(field.key, []).append([""] * len(field.parts))
        else:
            values.setdefault(field.key, {"flag": True, "several": [], "pair": ["", ""]}.get(field.kind, ""))
        return place

    def _name(self, added: Part, field: Field) -> None:
        """Gives it a name that nobody else has, if it needs one."""
        if "name" not in added.form.fields or not (added.name or added.form.fields["name"].required):
            return
        assert field.model
        everyone = self.parts(None if field.model.unique_name else added.parent)
        others = {added.id, *(side.id for side in self.sides())}  # a side may have a combatant's name
        taken = {fold(each.name) for each in everyone if each.id not in others}
        added.values["name"] = free_name(added.name or field.label, taken)

    def become(self, data: Json) -> None:
        self.data.clear()
        self.data.update(data)

    def copy(self, table: int) -> Place:
        part = self.part(table)
        assert part.parent
        assert part.field
        return self.add(Place(part.parent.id, part.field.key), self.written(part))

    def remove(self, place: Place, row: int | None = None) -> None:
        """Takes out a row, a field, or a table with whatever cannot stand without it."""
        part = self.part(place.table)
        if row is not None:
            rows = part.values.get(place.key, [])
            del rows[row : row + 1]
            if not rows:
                part.values.pop(place.key, None)
        elif place.key:
            part.values.pop(place.key, None)
            _drop_notes(part, place.key)
        elif part.parent and part.field:
            siblings = part.parent.values[part.field.key]
            siblings[:] = [each for each in siblings if each["_id"] != part.id]
            self._forget({"id": part.id})

    def _forget(self, link: Json) -> None:
        for part in list(self.parts()):
            for key, field in part.form.fields.items():
                if field.kind == "rows" and key in part.values:
                    part.values[key] = [row for row in part.values[key] if link not in row]
                elif part.values.get(key) == link:
                    self.remove(Place(part.id, "" if field.required else key))
                    break

    # To a scenario

    def written(self, part: Part | None = None, *, ids: bool = False) -> Json:
        """As a scenario would write it, whether or not it is sound. Blank fields are left out."""
        names = {each.id: each.name for each in (*self.sides(), *self.members())}

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return names.get(value["id"], "")
            if isinstance(value, str):
                return value.strip()
            return [plain(each) for each in value] if isinstance(value, list) else value

        def write(part: Part) -> Json:
            table: Json = {} if part.parent else {"system": self.rules.name}
            table |= {"_id": part.id} if ids else {}
            for key, field in part.form.fields.items():
                if field.model:
                    tables = [write(each) for each in self.inside(part, field)]
                    value = tables[0] if field.kind == "table" and tables else tables
                else:
                    value = _written(field, plain(part.values.get(key, "")))
                if value not in ("", []):
                    *outer, last = key.split(".")
                    inner = table
                    for step in outer:
                        inner = inner.setdefault(step, {})
                    inner[last] = value
            return table

        return write(part or self.root)

    def checked(self) -> Checked:
        self.mended = []
        try:
            return Checked(from_mapping(self.written()), [])
        except InputError as error:
            problems = self.placed(error)
        if mended := self.rules.display.tabletop().mend(scenario := self.written(ids=True)):
            with suppress(InputError):
                sound = from_mapping(without_ids(scenario))
                self.mended = mended
                return Checked(sound, [])
        return Checked(None, problems)

    def placed(self, error: InputError) -> list[tuple[Place, str]]:
        """Each cause where it belongs, in the form's own words."""
        found = []
        for place, cause in (self._place(self.root, line) for line in str(error).split("\n")):
            part = self.part(place.table)
            field = part.form.fields.get(place.key)
            if blanks := _blanks_named(part, cause):
                found += [(Place(part.id, each.key), _("is missing")) for each in blanks]
            elif field and field.kind == "tables" and not part.values.get(field.key):
                found.append((place, _("add at least one: {what}", what=field.label)))
            else:
                found.append((place, in_form_words(self.rules, cause, part.form)))
        return found

    def _place(self, top: Part, line: str) -> tuple[Place, str]:
        """A message starts with its place, as in `side "Crew": fighter "Captain": skill: …`."""
        for part in self.parts(top):
            if part.id != top.id and part.parent and part.field and part.field.kind == "tables":
                number = [each.id for each in self.inside(part.parent, part.field)].index(part.id)
                start = place_of(part.field.key, number, {"name": str(part.values.get("name", "")).strip()})
                if line.startswith(f"{start}: "):
                    return self._place(part, line[len(start) + 2 :])
        for key, field in top.form.fields.items():
            if line.startswith(start := key.replace(".", ": ") + ": "):
                if field.kind == "table" and (inner := self.inside(top, field)):
                    return self._place(inner[0], line[len(start) :])
                return Place(top.id, key), line[len(start) :]
        return Place(top.id), line


def free_name(name: str, taken: set[str]) -> str:
    """That name, or it with a number. Those that are taken are folded."""
    stem = name.rstrip("0123456789").strip()[:90] or name
    numbered = (f"{stem} {number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if fold(each) not in taken)


def _under(table: Json, key: str) -> Any:
    value: Any = table
    for step in key.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _tables(value: Any) -> list[Json]:
    return value if isinstance(value, list) else [value] if value else []


def _drop_notes(part: Part, key: str) -> None:
    """A note that starts `key:` is about that key's value, and goes when the value changes."""
    if key != "notes" and (notes := part.values.pop("notes", None)):
        start = f"{key.partition('.')[0]}:"
        if kept := [row for row in notes if not row[0].startswith(start)]:
            part.values["notes"] = kept


def _blanks_named(part: Part, cause: str) -> list[Field]:
    """The blank boxes of a stat line, if the cause only lists them, as in `profile: lacks WS, S`."""
    blank = {each.key.rpartition(".")[2]: each for each in part.line if part.values.get(each.key, "") == ""}
    first, *others = cause.split(", ")
    keys = [first.rpartition(" ")[2], *others]
    return [blank[key] for key in keys] if all(key in blank and key[0].isupper() for key in keys) else []


def _taken(field: Field, typed: str) -> Any:
    if field.kind == "flag":
        return bool(typed)
    if field.choices:
        return next((value for value, _label in field.choices if str(value) == typed), "")
    if field.kind == "name" and typed.startswith("#") and typed[1:9].isdecimal():
        return {"id": int(typed[1:9])}
    return typed[:MOST_TEXT]


def _written(field: Field, value: Any) -> Any:
    if field.kind == "flag":
        return value or ""
    if field.kind == "pair" and value:
        if value[1] == "" and (field.may_be_single or value[0] == ""):
            return value[0]
    elif field.kind == "rows":
        rows = [row for row in value if any(each != "" for each in row)]
        return (dict(rows) or "") if field.is_mapping else [row if len(row) > 1 else row[0] for row in rows]
    return value
