"""Fights, scenarios and armies as the text of files."""

import json
from pathlib import Path

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.spelling import find, shown, suggestion
from fracas.systems import system_named
from fracas.wording import markdown

_FORMATS = ("json", "markdown", "scenario")
_ENDINGS = {"md": "markdown", "toml": "scenario"}


def format_for(asked: str | None, file_name: str | None) -> str:
    """Of an exported fight: as asked, or by the file's ending, or else JSON."""
    asked = asked or _ENDINGS.get(Path(file_name or "").suffix.lower()[1:], "json")
    if (found := find(_ENDINGS.get(asked, asked), _FORMATS)) is None:
        raise InputError(_("unknown value {value}.", value=shown(asked)) + " " + suggestion(asked, _FORMATS))
    return found


def fight(record: Json, format: str) -> str:
    import tomlkit

    if format == "markdown":
        return markdown.report(system_named(record["system"]).words, record)
    if format == "scenario":
        # In mid-round, the round's start is the last state that a scenario can give whole.
        is_whole = record["state"]["finished"] or not record["rounds"]
        return tomlkit.dumps(record["latest"] if is_whole else record["rounds"][-1]["scenario"])
    return json.dumps(record, indent=1) + "\n"


def editable(data: Json, file_name: str, as_json: bool = False) -> str:
    """An army or a scenario, as TOML unless JSON is asked for or the file is named so."""
    import tomlkit

    if as_json or file_name.lower().endswith(".json"):
        return json.dumps(data, indent=1) + "\n"
    return tomlkit.dumps(_laid_out(data))


def _laid_out(table: Json) -> Json:
    """A list of tables has a heading for each, and all else is written in line."""
    headed = [
        key for key, each in table.items() if isinstance(each, list) and each and isinstance(each[0], dict)
    ]
    plain = {key: _inline(value) for key, value in table.items() if key not in headed}
    return plain | {key: [_laid_out(each) for each in table[key]] for key in headed}


def _inline(value: object) -> object:
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_inline, value))
        return items.multiline(len(str(value)) > 90)
    return value
