"""Reads an army list, a spreadsheet or a stat block, and shows it or writes it as an army file."""

from typing import Annotated

from rich.text import Text

from fracas.cli import files, flags, sources
from fracas.cli.render import output
from fracas.core.language import _
from fracas.core.plugins.army import Army, importer_of
from fracas.core.scenario.spelling import printable
from fracas.wording import exports

_FILE = flags.argument("FILE", _("A list, a spreadsheet or a stat block; - reads pasted text."))


def run(file: Annotated[str, _FILE], out: flags.Out = None, as_json: flags.AsJson = False) -> None:
    army = sources.army(file)
    if out is not None:
        data = {"system": army.rules.name, "name": army.name, army.rules.members: army.members}
        files.write(exports.editable(data, out, as_json), out)
    elif as_json:
        output.print_json(army.to_dict())
        return
    else:
        _print(army)
    for warning in army.warnings:
        output.warn(warning)


def _print(army: Army) -> None:
    console, importer = output.console(), importer_of(army.rules)
    console.print(Text(f"{army.name} ({army.rules.name})" if army.name else army.rules.name, "bold"))
    for member in army.members:
        points = " " + _("({points} points)", points=f"{member['points']:g}") if member.get("points") else ""
        console.print(Text.assemble("\n", (member["name"], "bold cyan"), points))
        for line in importer.describe(member):
            console.print(output.indented(Text(printable(line))))
        for note in member.get("notes", ()):
            console.print(output.indented(Text(printable(note), "dim"), 4))
