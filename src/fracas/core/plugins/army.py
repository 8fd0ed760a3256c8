"""A checked list of one system's combatants."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.importer import Importer, Muster, Recruit
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import model_in, normalise
from fracas.core.scenario.spelling import find, fold, printable, shown, suggestion
from fracas.core.scenario.validate import validate
from fracas.core.system import System

MOST_MEMBERS = 2000
_MOST_WARNINGS = 200


def side_model(rules: System) -> type[Model]:
    return model_in(rules.model.model_fields["side"].annotation) or Model


def importer_of(rules: System) -> Importer:
    return rules.importer(model_in(side_model(rules).model_fields[rules.members].annotation) or Model)


def numbered(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The first of each name keeps it, and the others become `Name 2`, `Name 3`…"""
    names, seen = list(names), set(map(fold, taken))
    wanted, last, unique = set(map(fold, names)), dict[str, int](), []
    for name in names:
        free = name
        while fold(free) in seen or (free != name and fold(free) in wanted):
            last[name] = last.get(name, 1) + 1
            free = f"{name[:94]} {last[name]}"
        seen.add(fold(free))
        unique.append(free)
    return unique


@dataclass(frozen=True)
class Army:
    rules: System
    name: str
    recruits: list[Recruit]
    warnings: list[str]

    @classmethod
    def of(cls, rules: System, name: str, muster: Muster) -> "Army":
        """Keeps the sound combatants, and names each of the others in a warning."""
        check_size(len(muster.recruits))
        side, sound = side_model(rules), []
        member = importer_of(rules).member
        for number, recruit in enumerate(muster.recruits, 1):
            try:
                table = normalise(member, recruit.table)
                checked = validate(side, {"name": "-", rules.members: [table]}, skip=2)
            except InputError as error:
                called = recruit.table.get("name")
                place = [shown(called)] if isinstance(called, str) and called else []
                place += [f"({recruit.place})" if place else recruit.place] if recruit.place else []
                muster.leave_out(" ".join(place) or f"{rules.members} {number}", error)
                continue
            data = checked.model_dump(mode="json", exclude_unset=True, exclude_none=True)
            sound.append(replace(recruit, table=_whole_numbers(data[rules.members][0])))
        warnings = [printable(warning) for warning in dict.fromkeys(muster.warnings)]
        if not sound:
            raise InputError("\n".join([_("it holds nobody who could fight"), *warnings[:8]]))
        if (more := len(warnings) - _MOST_WARNINGS) > 0:
            warnings[_MOST_WARNINGS:] = [_("and {count} more", count=more)]
        for recruit, unique in zip(sound, numbered(each.table["name"] for each in sound), strict=True):
            recruit.table["name"] = unique
        return cls(rules, " ".join(printable(name).split())[:100], sound, warnings)

    @property
    def members(self) -> list[Json]:
        """Each is a table that a scenario accepts as it is."""
        return [deepcopy(recruit.table) for recruit in self.recruits]

    def to_dict(self) -> Json:
        always = importer_of(self.rules).member.model_fields.keys() & {"left_out"}
        return {
            "system": self.rules.name,
            "name": self.name,
            "warnings": list(self.warnings),
            f"{self.rules.members}s": [
                each | {key: each.get(key, []) for key in always} for each in self.members
            ],
        }

    def recruit(self, name: str) -> Recruit:
        """By its name, by the player's label for it, or by words that only its name holds."""
        wanted, names = fold(name), [each.table["name"] for each in self.recruits]
        for found in (
            [each for each in self.recruits if fold(each.table["name"]) == wanted],
            [each for each in self.recruits if wanted in map(fold, each.aliases)],
            [Recruit(part) for each in self.recruits for part in each.parts if fold(part["name"]) == wanted][
                :1
            ],
        ):
            if len(found) == 1:
                return deepcopy(found[0])
        why = next((each for each in self.warnings if fold(each).startswith(f'"{wanted}"')), None)
        if why and not found:
            raise InputError(why)
        found = found or [each for each in self.recruits if f" {wanted} " in f" {fold(each.table['name'])} "]
        if len(found) == 1:
            return deepcopy(found[0])
        if found:
            several = ", ".join(shown(each.table["name"]) for each in found[:12])
            raise InputError(_("{name} could be any of {names}", name=shown(name), names=several))
        raise InputError(_("nobody here is called {name}.", name=shown(name)) + " " + suggestion(name, names))

    def joiners(self, name: str) -> list[Json]:
        """Those who have joined the combatant that has exactly this name."""
        key = importer_of(self.rules).host_key
        guests = (each.table for each in self.recruits if key in each.table)
        return [deepcopy(guest) for guest in guests if find(guest[key], [name])]

    def take(self, name: str, overrides: Json) -> Json:
        """One combatant, with some of its keys overridden."""
        importer = importer_of(self.rules)
        recruit = self.recruit(name)
        with within(shown(recruit.table["name"])):
            return importer.amend(recruit, normalise(importer.member, overrides))


def add_notes(table: Json, notes: list[str]) -> None:
    if notes and isinstance(table.get("notes", []), list):
        table["notes"] = [*table.get("notes", ()), *notes]


def leave_host(importer: Importer, table: Json) -> None:
    """For a combatant that fights without the one that it has joined in its list."""
    host = table.pop(importer.host_key)
    if isinstance(table.get("notes"), list):
        table["notes"] = [
            each for each in table["notes"] if not str(each).startswith(f"{importer.host_key}:")
        ]
    for key in importer.hosted_keys:
        table.pop(key, None)
    add_notes(table, [_("In its list it has joined {name}, but here it fights alone.", name=shown(host))])


def _whole_numbers(value: Any) -> Any:
    """4 rather than 4.0, for files that people edit."""
    if isinstance(value, dict):
        return {key: _whole_numbers(each) for key, each in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def check_size(members: int) -> None:
    if members > MOST_MEMBERS:
        raise InputError(_("it lists more than the limit of {limit} combatants", limit=MOST_MEMBERS))
