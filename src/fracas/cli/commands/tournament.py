"""Every unit of one list against every unit of another."""

from typing import Annotated

from rich.console import Console
from rich.text import Text

from fracas.analysis.batch.tasks import Request
from fracas.analysis.batch.tournament import Bout, Tournament, tournament
from fracas.cli import flags, sources
from fracas.cli.batch import Batch, report_failures, running
from fracas.cli.commands.charge import Deploy
from fracas.cli.render import output
from fracas.cli.render.odds import SIDE_STYLES
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.reading.deployments import with_proposals
from fracas.service import models
from fracas.wording.plans import list_notes
from fracas.wording.sweeps import chance_of
from fracas.wording.tournaments import deploying_note, entrant_line, heading, points_of, tournament_notes


def run(
    first: Annotated[
        str, flags.argument("ARMY", _("A list of units, from whose side the results are given."))
    ],
    second: Annotated[str, flags.argument("ARMY", _("The list of their opponents."))],
    deploy: Deploy = False,
    out: flags.Spreadsheet = None,
    plot: flags.Plot = None,
    rounds: flags.Rounds = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    scheduler: flags.Scheduler = None,
    as_json: flags.AsJson = False,
) -> None:
    batch = Batch(Request(rounds, method, False, samples, seed), out, plot, scheduler)
    armies = sources.army(first), sources.army(second)
    if deploy:
        armies = with_proposals(armies[0]), with_proposals(armies[1])
    warnings = list(dict.fromkeys(f"{each.name}: {warning}" for each in armies for warning in each.warnings))
    for warning in warnings:
        output.warn(warning)

    def draw(form: str) -> bytes:
        from fracas.wording.plots.tournament import plot_tournament

        return plot_tournament(found, form)

    with running(batch, [each.members for each in armies]) as (runner, finish):
        found = tournament(*armies, runner)
        finish()
        batch.save(found.rows, draw)
    if as_json:
        document = models.Tournament(
            system=armies[0].rules.name,
            armies=[each.name for each in armies],
            seed=seed or 0,
            rows=found.rows(),
            notes=[{t["name"]: t["notes"] for t in each.members if t.get("notes")} for each in armies],
            warnings=warnings,
            assumptions=tournament_notes(found),
        )
        output.print_json(document)
    else:
        _print(output.console(), found)
    report_failures([(_name(b), b.figures["failure"]) for b in found.bouts if b.failed], len(found.bouts))


def _name(bout: Bout) -> str:
    return f"{bout.entrants[0].name} / {bout.entrants[1].name}, {heading(bout.charging)}"


def _print(console: Console, found: Tournament) -> None:
    console.print(printable(found.title), style="bold", end="\n\n")
    for number, each in enumerate(found.armies):
        console.print(printable(_("{army}, as drawn up", army=each.name)), style="bold")
        for entrant in found.entrants(number):
            console.print(printable("  " + entrant_line(each.rules.words, entrant)))
        console.print()
    pairs = list(zip(found.bouts[::2], found.bouts[1::2], strict=True))
    figures = [_("wins"), _("points\ndestroyed"), _("points\nlost")][: 1 + 2 * found.has_points]
    headings = [f"{heading(charging)}:\n{figures[0]}" for charging in (True, False)]
    headings = ["", _("against"), headings[0], *figures[1:], headings[1], *figures[1:]]
    width = len(found.armies[1].recruits)
    rows = [
        [
            Text("" if number % width else charging.entrants[0].name, SIDE_STYLES[0]),
            Text(charging.entrants[1].name, SIDE_STYLES[1]),
            *_cells(charging)[: len(figures)],
            *_cells(charged)[: len(figures)],
        ]
        for number, (charging, charged) in enumerate(pairs)
    ]
    console.print(output.table(headings, rows, right=range(2, len(headings))))
    console.print()
    for note in (*list_notes(found.armies), *deploying_note(found), *tournament_notes(found)):
        console.print(printable(note), style="dim")


def _cells(bout: Bout) -> list[str | Text]:
    if bout.failed:
        return [_("failed"), "", ""]
    (lost, destroyed), wins = bout.points_lost, bout.wins
    chance = Text(chance_of(bout.figures, wins[0]), "bold" if wins[0] > wins[1] else "")
    return [chance, points_of(bout, destroyed), points_of(bout, lost)]
