"""The odds over ranges of values."""

from math import prod
from typing import Annotated

from rich.console import Console
from rich.text import Text

from fracas.analysis.batch.sweep import Point, Sweep, read_axes, sweep
from fracas.analysis.batch.tasks import Request
from fracas.cli import flags, sources
from fracas.cli.batch import MOST_ROWS_SHOWN, Batch, report_failures, running, too_many_rows
from fracas.cli.render import output
from fracas.cli.render.odds import SIDE_STYLES, bar
from fracas.core.errors import InputError, within
from fracas.core.language import _, decimal
from fracas.core.scenario.checked import rules_of
from fracas.core.scenario.spelling import printable
from fracas.reading.axes import read_chance
from fracas.wording.spreadsheets import as_text
from fracas.wording.sweeps import break_even_lines, break_even_table, chance_of, method_note, setting

_MOST_PANELS = 12
_MOST_COLUMNS = 10
_VARY = flags.flag(
    "--vary", _("A value and its range or list, as in Hero.skill=6..12. May be repeated."), "NAME.KEY=VALUES"
)
_SEARCH = flags.flag(
    "--break-even", _("Only search the first --vary for the value that makes the fight even.")
)
_CHANCE = flags.flag("--chance", _("Aim at this chance for the first side, and not at an even fight."), "80%")
_AIM = flags.argument("[CHANCE]", _("After --break-even: the same as --chance."))


def run(
    file: flags.File,
    aimed: Annotated[str | None, _AIM] = None,
    texts: Annotated[list[str] | None, _VARY] = None,
    search: Annotated[bool, _SEARCH] = False,
    chance: Annotated[str | None, _CHANCE] = None,
    out: flags.Spreadsheet = None,
    plot: flags.Plot = None,
    rounds: flags.Rounds = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    best: flags.Best = False,
    changes: flags.Changes = None,
    scheduler: flags.Scheduler = None,
    as_json: flags.AsJson = False,
) -> None:
    batch = Batch(Request(rounds, method, best, samples, seed), out, plot, scheduler)
    if aimed is not None and (chance is not None or not search):
        raise InputError(_("too many arguments; put quotes round a value that holds spaces"))
    with within("--chance" if aimed is None else "--break-even"):
        aim = next((read_chance(each) for each in (aimed, chance) if each is not None), None)
    scenario = sources.scenario(file, changes)
    if not texts:
        raise InputError(_("say what to vary, as in {example}", example='--vary "Warriors.models=15..30"'))
    with within("--vary"):
        axes = read_axes(scenario, texts)
    if batch.plot and not search and prod(len(axis.values) for axis in axes[2:]) > _MOST_PANELS:
        raise InputError(
            _(
                "--plot draws a heat map of the first two --vary for each value of the rest, {limit} at most",
                limit=_MOST_PANELS,
            )
        )

    def draw(form: str) -> bytes:
        from fracas.wording.plots.sweep import plot_sweep

        return plot_sweep(found, form)

    with running(batch, scenario.to_dict()) as (runner, finish):
        found = sweep(scenario, axes, runner, search, aim)
        finish()
        batch.save(found.rows, draw)
    if as_json:
        output.print_json(found.to_dict())
    else:
        _print(output.console(), found)
    failures = [(setting(axes, each.place), each.figures["failure"]) for each in found.points if each.failed]
    report_failures(failures, len(found.points))


def _print(console: Console, found: Sweep) -> None:
    console.print(printable(found.scenario.title), style="bold", end="\n\n")
    axes = found.axes
    is_grid = len(axes) == 2 and not found.searched
    if is_grid and len(axes[1].values) <= _MOST_COLUMNS and len(axes[0].values) <= MOST_ROWS_SHOWN:
        _print_grid(console, found)
    elif len(found.points) > MOST_ROWS_SHOWN:
        console.print(too_many_rows(len(found.points)), end="\n\n")
    elif len(axes) == 1 or not found.searched:
        _print_rows(console, found)
    headings, rows = break_even_table(found)
    if len(axes) > 1 and 0 < len(rows) <= MOST_ROWS_SHOWN:
        console.print(output.table(headings, rows, right=range(len(headings))))
        console.print()
    elif lines := break_even_lines(found):
        console.print("\n".join(map(printable, lines)), end="\n\n")
    for note in (method_note([point.figures for point in found.points], found.request), *found.assumptions()):
        console.print(printable(note), style="dim")


def _first_wins(point: Point) -> str:
    return _("failed") if point.failed else chance_of(point.figures, point.wins[0])


def _print_grid(console: Console, found: Sweep) -> None:
    down, across = found.axes
    width = len(across.values)
    rows = [
        [as_text(value), *map(_first_wins, found.points[n * width : (n + 1) * width])]
        for n, value in enumerate(down.values)
    ]
    console.print(printable(_("{side} wins, by {name}", side=found.scenario.sides[0], name=across.name)))
    headings = [down.name, *map(as_text, across.values)]
    console.print(output.table(headings, rows, right=range(width + 1)))
    console.print()


def _print_rows(console: Console, found: Sweep) -> None:
    undecided = any(point.figures.get("undecided") for point in found.points)

    def row(point: Point) -> list[str | Text]:
        values = [as_text(value) for value in point.values]
        if point.failed:
            return [*values, "", _("failed")]
        figures = point.figures
        chances = [*point.wins, *[figures["undecided"]] * undecided]
        rounds = "-" if figures["rounds"] is None else decimal(figures["rounds"])
        first = bar(chances[0], SIDE_STYLES[0], 16)
        return [*values, first, *(chance_of(figures, chance) for chance in chances), rounds]

    headings = [*(axis.name for axis in found.axes), "", *found.scenario.sides]
    headings += [_("undecided")] * undecided + [rules_of(found.scenario).words.rounds()]
    console.print(output.table(headings, map(row, found.points), right=range(len(headings))))
    console.print()
