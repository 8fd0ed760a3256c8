"""How far each roll of a saved fight moved the odds."""

from typing import Annotated

from fracas.cli import files, flags, sources
from fracas.cli.render import output
from fracas.cli.render.advice import print_luck
from fracas.cli.render.progress import long_job
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.referee.referee import Referee
from fracas.service import jobs


def run(
    fight: flags.Fight,
    side: flags.Side = None,
    every: Annotated[bool, flags.flag("--all", _("List every roll, not just the greatest swings."))] = False,
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    plot: flags.Plot = None,
    as_json: flags.AsJson = False,
) -> None:
    files.check_new(plot)
    referee = Referee.from_record(sources.saved_fight(fight).record)
    words, number = referee.rules.words, 0 if side is None else sources.side(side, referee.sides)
    with long_job() as progress:
        report = jobs.luck(progress, referee, number, samples, seed)
    if plot:
        from fracas.wording.plots.odds import plot_luck

        files.write_bytes(plot_luck(referee.title, words, report, files.format_of(plot)), plot)
    if as_json:
        output.print_json({"system": referee.rules.name} | report.to_dict())
        return
    console = output.console()
    console.print(printable(referee.title), style="bold", end="\n\n")
    print_luck(console, words, report, referee.state["finished"], every)
