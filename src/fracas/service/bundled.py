"""The examples and starters as the page offers them, with their titles and names in the user's language.

Commands and programs read the files as they are written, since they call the combatants by name.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fracas.core.events import Json
from fracas.core.language import language
from fracas.reading.files import decode, parse
from fracas.systems import system_named


def translated(path: Path) -> Json:
    """Not yet checked, as that would hold up the first page."""
    data = _read(path)
    table = system_named(data["system"]).folder / "locale" / "names.toml"
    known = _read(table) if language() != "en" and table.exists() else {}
    result: Json = _renamed(data, {name: each.get(language(), name) for name, each in known.items()})
    return result


@cache
def _read(path: Path) -> Json:
    data: Json = parse(decode(path.read_bytes()))
    return data


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Wherever a name stands, even as a key, so that whatever refers to it still does."""
    if isinstance(value, dict):
        return {names.get(key, key): _renamed(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, names) for each in value]
    return names.get(value, value) if isinstance(value, str) else value
