"""The odds on a terminal."""

from fracas.analysis.odds import reckon
from fracas.cli import output
from fracas.cli.sources import Position


def show(
    position: Position, rounds: int | None, method: str, samples: int | None, seed: int | None, as_json: bool
) -> None:
    with output.progress_bar() as progress:
        odds = reckon(position.rules.name, position.standpoint, rounds, method, samples, seed, progress)
    if as_json:
        output.print_json(odds.to_dict())
    else:
        from fracas.cli.odds_view import print_odds

        print_odds(output.console(), position.title, position.rules.words, odds)
