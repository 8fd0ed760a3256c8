"""The commands that read army lists."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from fracas.cli import output
from fracas.core.errors import within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, importer_of
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import printable
from fracas.reading import scenarios
from fracas.reading.armies import open_army, read_army
from fracas.reading.charge import charge, common_rules
from fracas.reading.enlisting import find_list, lists_in, only_name
from fracas.reading.files import MOST_BYTES, is_file


def army(file: str) -> Army:
    """A file, a bundled example, `-` for standard input, or a stat block itself."""
    if file == "-":
        if sys.stdin.isatty():
            print(_("Paste the text, then press Ctrl-D (on Windows, Ctrl-Z and Enter)."), file=sys.stderr)
        return read_army(getattr(sys.stdin, "buffer", sys.stdin).read(MOST_BYTES + 1))
    if len(file.split()) > 3 and not file.rpartition(".")[2].isalpha() and not is_file(file):
        return read_army(file)
    with within(printable(file)):
        path = scenarios.locate(file)
    return open_army(path)


def show(file: str, out: str | None, as_json: bool) -> None:
    read = army(file)
    if as_json and out is None:
        output.print_json(read.to_dict())
        return
    if out is None:
        _print(read)
    else:
        write({"system": read.rules.name, "name": read.name, read.rules.members: read.members}, out, as_json)
    for warning in read.warnings:
        output.warn(warning)


def write(data: Json, out: str, as_json: bool) -> None:
    """An army or a scenario, as a file to edit."""
    import tomlkit

    as_json = as_json or out.lower().endswith(".json")
    output.write(json.dumps(data, indent=1) + "\n" if as_json else tomlkit.dumps(_laid_out(data)), out)


def _laid_out(table: Json) -> Json:
    """A list of tables has a heading for each, and all else is written in line."""
    headed = [
        key
        for key, value in table.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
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


def _print(read: Army) -> None:
    from rich.padding import Padding
    from rich.text import Text

    console, importer, members = output.console(), importer_of(read.rules), read.members
    console.print(Text(f"{read.name} ({read.rules.name})" if read.name else read.rules.name, "bold"))
    for member in members:
        points = " " + _("({points} points)", points=f"{member['points']:g}") if member.get("points") else ""
        console.print(Text.assemble("\n", (member["name"], "bold cyan"), points))
        for line in importer.describe(member):
            console.print(Padding(Text(printable(line)), (0, 0, 0, 2), expand=False))
        for note in member.get("notes", ()):
            console.print(Padding(Text(printable(note), "dim"), (0, 0, 0, 4), expand=False))


def charge_of(references: tuple[str, str], face: str | None, changes: Sequence[str]) -> Scenario:
    files = lists_in(Path())

    def lists(name: str) -> Army | None:
        return files(name) or (open_army(path) if (path := scenarios.examples().get(name)) else None)

    armies: list[Army] = []
    tables: list[Json] = []
    for reference in references:
        read, name = find_list(reference, lists)
        with within(printable(reference)):
            tables.append(read.take(name or only_name(read), {}))
        armies.append(read)
    joiners = armies[0].joiners(tables[0]["name"]), armies[1].joiners(tables[1]["name"])
    scenario = charge(common_rules(*armies), tables[0], tables[1], face, joiners)
    with within("--set"):
        return scenarios.with_changes(scenario, changes)
