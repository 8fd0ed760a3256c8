"""Reads an army list, a spreadsheet or a stat block, and shows it or writes it as an army file."""

from collections.abc import Iterator
from typing import Annotated

from rich.text import Text

from fracas.cli import files, flags, sources
from fracas.cli.render import output
from fracas.core.language import _, short_number
from fracas.core.plugins.army import Army, importer_of
from fracas.core.plugins.importer import Recruit, beyond_left_out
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
    console = output.console()
    game = army.rules.display.title() or army.rules.name
    console.print(Text(f"{army.name} ({game})" if army.name else game, "bold"))
    for recruit in army.recruits:
        member = recruit.table
        points = (
            " " + _("({points} points)", points=short_number(member["points"]))
            if member.get("points")
            else ""
        )
        console.print(Text.assemble("\n", (member["name"], "bold cyan"), points))
        for line, style, indent in _lines(army, recruit):
            console.print(output.indented(Text(printable(line), style), indent))
    console.print(Text("\n" + " ".join(_totals(army)), "bold"))


def _lines(army: Army, recruit: Recruit) -> Iterator[tuple[str, str, int]]:
    """Each with its style and its indent. Only what is left out stands out."""
    member = recruit.table
    for line in importer_of(army.rules).describe(member, army.rules.display):
        yield line, "", 2
    if left_out := member.get("left_out"):
        yield "! " + _("Left out: {names}.", names="; ".join(left_out)), "bold yellow", 2
    if recruit.irrelevant:
        yield _("No bearing on close combat: {names}.", names="; ".join(recruit.irrelevant)), "dim", 2
    for note in beyond_left_out(member.get("notes", ()), left_out or ()):
        yield note, "dim", 4


def _totals(army: Army) -> Iterator[str]:
    tables = [each.table for each in army.recruits]
    total = _.plural("{n} entry", "{n} entries", len(tables))
    points = sum(each.get("points", 0) for each in tables)
    yield f"{total} {_('({points} points)', points=short_number(points))}." if points else f"{total}."
    if lacking := sum(bool(each.get("left_out")) for each in tables):
        yield _.plural("{n} has something left out.", "{n} have something left out.", lacking)
