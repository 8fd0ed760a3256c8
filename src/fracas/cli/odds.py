"""The odds on a terminal."""

from fracas.analysis.advice.best_odds import odds_of
from fracas.analysis.odds import one_job
from fracas.cli import output
from fracas.core.position import Position


def show(
    position: Position,
    rounds: int | None,
    method: str,
    samples: int | None,
    seed: int | None,
    as_json: bool,
    best: bool = False,
    plot: str | None = None,
) -> None:
    output.check_new(plot, output.PLOTS)
    with one_job(), output.progress_bar() as progress:
        odds = odds_of(position, rounds, method, best, samples, seed, progress)
    if plot:
        from fracas.wording.plots.odds import plot_odds

        form = output.form_of(plot, output.PLOTS)
        output.write_bytes(plot_odds(position.title, position.rules.words, odds, form), plot)
    if as_json:
        output.print_json(odds.to_dict())
    else:
        from fracas.cli.odds_view import print_odds

        print_odds(output.console(), position.title, position.rules.words, odds)
