"""A scenario as it stands in a form: perhaps half filled in, and with values as they were typed.

Each table has an id, by which edits and other tables name it. An edit that comes late therefore still finds
its table, and a contact follows its unit through a change of name.
"""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import place_of
from fracas.core.scenario.spelling import find, fold
from fracas.reading.scenarios import from_mapping
from fracas.systems import system_named
from fracas.web.forms.slots import Sheet, Slot, sheet_of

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
    """One table of a draft. Its values lie under the dotted keys of its sheet."""

    values: Json
    sheet: Sheet
    parent: "Part | None" = None
    slot: Slot | None = None  # where it lies in its parent

    @property
    def id(self) -> int:
        return int(self.values["_id"])

    @property
    def line(self) -> list[Slot]:
        either = (each.split("|") for each in self.sheet.layout.line.split())
        keys = (next((key for key in keys if self.values.get(key, "") != ""), keys[0]) for keys in either)
        return self.sheet.listed(" ".join(keys))

    @property
    def name(self) -> str:
        return " ".join(str(self.values.get("name", "")).split())


class Draft:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.rules = system_named(data["system"])
        self.root = Part(data, sheet_of(self.rules, self.rules.model))

    @classmethod
    def of(cls, tidy: Json) -> "Draft":
        draft = cls({"system": tidy["system"], "_id": 0, "_last": 0})
        draft._fill(draft.root, tidy)
        draft._link(draft.root)
        return draft

    # Its tables

    def inside(self, part: Part, slot: Slot) -> list[Part]:
        if not slot.model:
            return []
        sheet = sheet_of(self.rules, slot.model)
        return [Part(each, sheet, part, slot) for each in part.values.get(slot.key, ())]

    def parts(self, top: Part | None = None) -> Iterator[Part]:
        top = top or self.root
        yield top
        for slot in top.sheet.slots.values():
            for inner in self.inside(top, slot):
                yield from self.parts(inner)

    def part(self, number: int) -> Part:
        if found := next((each for each in self.parts() if each.id == number), None):
            return found
        raise InputError(_("That part of the form has been removed."))

    def sides(self) -> list[Part]:
        return self.inside(self.root, self.root.sheet.slots["side"])

    def members(self, side: Part | None = None) -> list[Part]:
        sides = [side] if side else self.sides()
        return [each for side in sides for each in self.inside(side, side.sheet.slots[self.rules.members])]

    def member_model(self) -> type[Model]:
        model = self.sides()[0].sheet.slots[self.rules.members].model
        assert model
        return model

    def named_by(self, slot: Slot) -> list[Part]:
        return self.sides() if slot.names_a_side else self.members()

    def title(self) -> str:
        return str(self.data.get("title", "")).strip() or " / ".join(side.name for side in self.sides())

    # From a scenario

    def _fill(self, part: Part, tidy: Json) -> None:
        for key, slot in part.sheet.slots.items():
            value: Any = tidy
            for step in key.split("."):
                value = value.get(step) if isinstance(value, dict) else None
            if value is None:
                continue
            if slot.model:
                for each in value if isinstance(value, list) else [value]:
                    self._fill(self._append(part, slot), each)
            elif slot.kind == "rows":
                rows = value.items() if slot.is_mapping else value
                part.values[key] = [list(row) if len(slot.parts) > 1 else [row] for row in rows]
            elif slot.kind == "pair":
                part.values[key] = list(value) if isinstance(value, list) else [value, ""]
            else:
                part.values[key] = deepcopy(value)

    def _append(self, part: Part, slot: Slot) -> Part:
        self.data["_last"] += 1
        part.values.setdefault(slot.key, []).append({"_id": self.data["_last"]})
        return self.inside(part, slot)[-1]

    def _link(self, top: Part) -> None:
        def linked(slot: Slot, value: Any) -> Any:
            if slot.kind != "name" or not isinstance(value, str):
                return value
            known = {each.name: each.id for each in self.named_by(slot)}
            return {"id": known[name]} if (name := find(value, known)) else value

        for part in self.parts(top):
            for key, slot in part.sheet.slots.items():
                if key in part.values and slot.kind == "rows":
                    part.values[key] = [list(map(linked, slot.parts, row)) for row in part.values[key]]
                elif key in part.values:
                    part.values[key] = linked(slot, part.values[key])

    # Edits

    def type(self, place: Place, at: list[int], typed: str) -> None:
        """Takes what a field holds. `at` picks a half of a pair, or a row and its column."""
        part = self.part(place.table)
        slot = part.sheet.slots[place.key]
        if slot.kind == "pair":
            part.values.setdefault(slot.key, ["", ""])[at[0]] = typed[:MOST_TEXT]
        elif slot.kind == "rows":
            part.values[slot.key][at[0]][at[1]] = _taken(slot.parts[at[1]], typed)
        elif slot.kind in ("text", "number", "flag", "choice", "name"):
            part.values[slot.key] = _taken(slot, typed)

    def pick(self, place: Place, choice: str, wanted: bool) -> None:
        part = self.part(place.table)
        value = _taken(part.sheet.slots[place.key], choice)
        others = [each for each in part.values.get(place.key, ()) if each != value]
        part.values[place.key] = others + [value] * (wanted and value != "")

    def add(self, place: Place, tidy: Json | None = None) -> Place:
        """Shows a field, or adds a row or a table to it."""
        part = self.part(place.table)
        slot, values = part.sheet.slots[place.key], part.values
        size = len(values.get(slot.key, ())) if slot.kind in ("rows", "table", "tables") else 0
        if size >= _MOST_ITEMS or len(json.dumps([self.data, tidy])) > _MOST_BYTES:
            raise InputError(_("The scenario is too large to take any more."))
        if slot.kind == "table" and size:
            return place
        if slot.model:
            added = self._append(part, slot)
            self._fill(added, added.sheet.layout.new if tidy is None else tidy)
            self._link(added)
            self._name(added, slot)
            return Place(added.id)
        if slot.kind == "rows":
            values.setdefault(slot.key, []).append([""] * len(slot.parts))
        else:
            values.setdefault(slot.key, {"flag": True, "several": [], "pair": ["", ""]}.get(slot.kind, ""))
        return place

    def _name(self, added: Part, slot: Slot) -> None:
        """Gives it a name that nobody else has, if it needs one."""
        if "name" not in added.sheet.slots or not (added.name or added.sheet.slots["name"].required):
            return
        assert slot.model
        everyone = self.parts(None if slot.model.unique_name else added.parent)
        taken = {fold(each.name) for each in everyone if each.id != added.id}
        name = added.name or slot.label
        stem = name.rstrip("0123456789").strip()[:90] or name
        numbered = (f"{stem} {number}" for number in range(2, len(taken) + 3))
        added.values["name"] = next(each for each in (name, *numbered) if fold(each) not in taken)

    def become(self, data: Json) -> None:
        self.data.clear()
        self.data.update(data)

    def copy(self, table: int) -> Place:
        part = self.part(table)
        assert part.parent
        assert part.slot
        return self.add(Place(part.parent.id, part.slot.key), self.written(part))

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
        elif part.parent and part.slot:
            siblings = part.parent.values[part.slot.key]
            siblings[:] = [each for each in siblings if each["_id"] != part.id]
            self._forget({"id": part.id})

    def _forget(self, link: Json) -> None:
        for part in list(self.parts()):
            for key, slot in part.sheet.slots.items():
                if slot.kind == "rows" and key in part.values:
                    part.values[key] = [row for row in part.values[key] if link not in row]
                elif part.values.get(key) == link:
                    self.remove(Place(part.id, "" if slot.required else key))
                    break

    # To a scenario

    def written(self, part: Part | None = None) -> Json:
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
            for key, slot in part.sheet.slots.items():
                if slot.model:
                    tables = [write(each) for each in self.inside(part, slot)]
                    value = tables[0] if slot.kind == "table" and tables else tables
                else:
                    value = _written(slot, plain(part.values.get(key, "")))
                if value not in ("", []):
                    *outer, last = key.split(".")
                    inner = table
                    for step in outer:
                        inner = inner.setdefault(step, {})
                    inner[last] = value
            return table

        return write(part or self.root)

    def checked(self) -> Checked:
        try:
            return Checked(from_mapping(self.written()), [])
        except InputError as error:
            return Checked(None, self.placed(error))

    def placed(self, error: InputError) -> list[tuple[Place, str]]:
        return [self._place(self.root, line) for line in str(error).split("\n")]

    def _place(self, top: Part, line: str) -> tuple[Place, str]:
        """A message starts with its place, as in `side "Crew": fighter "Captain": skill: …`."""
        for part in self.parts(top):
            if part.id != top.id and part.parent and part.slot and part.slot.kind == "tables":
                number = [each.id for each in self.inside(part.parent, part.slot)].index(part.id)
                start = place_of(part.slot.key, number, {"name": str(part.values.get("name", "")).strip()})
                if line.startswith(f"{start}: "):
                    return self._place(part, line[len(start) + 2 :])
        for key, slot in top.sheet.slots.items():
            if line.startswith(start := key.replace(".", ": ") + ": "):
                if slot.kind == "table" and (inner := self.inside(top, slot)):
                    return self._place(inner[0], line[len(start) :])
                return Place(top.id, key), line[len(start) :]
        return Place(top.id), line


def _taken(slot: Slot, typed: str) -> Any:
    if slot.kind == "flag":
        return bool(typed)
    if slot.choices:
        return next((value for value, _label in slot.choices if str(value) == typed), "")
    if slot.kind == "name" and typed.startswith("#") and typed[1:9].isdecimal():
        return {"id": int(typed[1:9])}
    return typed[:MOST_TEXT]


def _written(slot: Slot, value: Any) -> Any:
    if slot.kind == "flag":
        return value or ""
    if slot.kind == "pair" and value:
        if value[1] == "" and (slot.may_be_single or value[0] == ""):
            return value[0]
    elif slot.kind == "rows":
        rows = [row for row in value if any(each != "" for each in row)]
        return (dict(rows) or "") if slot.is_mapping else [row if len(row) > 1 else row[0] for row in rows]
    return value
