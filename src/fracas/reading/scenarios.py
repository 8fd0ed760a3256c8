"""Makes a scenario of a file, a bundled example or a mapping."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.plugins.importer import without_stale_notes
from fracas.core.scenario.changes import apply_change, read_change
from fracas.core.scenario.checked import Scenario, rules_of
from fracas.core.scenario.spelling import fold, printable, suggestion
from fracas.reading.files import MOST_IN_SCENARIO, check_nesting, decode, is_file, parse, read_bytes
from fracas.reading.references import Lists, lists_in, resolve_references
from fracas.reading.unsupported import refuse_json_export
from fracas.systems import folder_of, system_named, system_names


def _bundled(pattern: str) -> dict[str, Path]:
    folders = (folder_of(name) / "examples" for name in system_names())
    return {path.stem: path for folder in folders for path in sorted(folder.glob(pattern))}


def examples() -> dict[str, Path]:
    return _bundled("*.toml")


def replays() -> dict[str, Path]:
    """The bundled saved fights."""
    return _bundled("*.json")


def from_mapping(typed: object, lists: Lists | None = None) -> Scenario:
    """Opens no file: a combatant can be taken only from `lists`."""
    if not isinstance(typed, Mapping):
        raise InputError(_("a scenario is a table of keys and values"))
    if "journal" in typed and "format" in typed:
        raise InputError(_("this is a saved fight, which `fracas replay` and `fracas resume` take"))
    keys = [key for key in typed if fold(str(key)) in ("system", "systeme", "sistema")]
    if not keys:
        refuse_json_export(typed)
        raise InputError(
            _(
                "it does not say which game it is for. Add the key system: {names}.",
                names=", ".join(system_names()),
            )
        )
    check_nesting(dict(typed), MOST_IN_SCENARIO)
    rules = system_named(str(typed[keys[0]]))
    return Scenario(rules, resolve_references(rules, {**typed, keys[0]: rules.name}, lists))


def load(source: str | os.PathLike[str] | Mapping[str, Any]) -> Scenario:
    if not isinstance(source, str | os.PathLike):
        return from_mapping(source, lists_in(Path()))
    name = os.fspath(source)
    with within(printable(name)):
        path = locate(name)
        return from_mapping(parse(decode(read_bytes(path))), lists_in(path.parent))


def locate(name: str) -> Path:
    """The file of that name, or else the bundled example."""
    path = Path(name)
    if is_file(name) or path.suffix or len(path.parts) > 1:
        return path
    bundled = examples() | replays()
    if name not in bundled:
        raise InputError(_("there is no such file or example.") + " " + suggestion(name, bundled))
    return bundled[name]


def with_changes(scenario: Scenario, changes: Iterable[str]) -> Scenario:
    """The scenario with each `NAME.KEY=VALUE` set."""
    if not (changes := list(changes)):
        return scenario
    rules, data = rules_of(scenario), scenario.to_dict()
    for text in changes:
        apply_change(rules, data, read_change(text))
    changed = Scenario(rules, data)
    return _without_stale_notes(scenario, changed)


def _without_stale_notes(before: Scenario, after: Scenario) -> Scenario:
    rules, data = rules_of(after), after.to_dict()
    earlier = {each["name"]: each for side in before.to_dict()["side"] for each in side[rules.members]}
    for side in data["side"]:
        side[rules.members] = [
            without_stale_notes(earlier.get(each["name"], {}), each) for each in side[rules.members]
        ]
    return after if data == after.to_dict() else Scenario(rules, data)
