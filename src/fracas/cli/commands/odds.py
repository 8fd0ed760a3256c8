"""The odds of a scenario, or of a saved fight from where it stands."""

from fracas.analysis.advice.best_odds import odds_of
from fracas.analysis.batch.tasks import Request
from fracas.cli import files, flags, sources
from fracas.cli.render import output
from fracas.cli.render.progress import long_job
from fracas.core.position import Position


def run(
    file: flags.FileOrId,
    rounds: flags.Rounds = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    best: flags.Best = False,
    plot: flags.Plot = None,
    changes: flags.Changes = None,
    survivors: flags.Survivors = None,
    as_json: flags.AsJson = False,
) -> None:
    position = sources.position(file, changes, survivors)
    show_odds(position, Request(rounds, method, best, samples, seed), plot, as_json)


def show_odds(position: Position, request: Request, plot: str | None, as_json: bool) -> None:
    files.check_new(plot)
    with long_job() as progress:
        odds = odds_of(position, *request, progress)
    if plot:
        from fracas.wording.plots.odds import plot_odds

        files.write_bytes(plot_odds(position.title, position.rules.words, odds, files.format_of(plot)), plot)
    if as_json:
        output.print_json(odds.to_dict())
    else:
        from fracas.cli.render.odds import print_odds

        print_odds(output.console(), position.title, position.rules.words, odds)
