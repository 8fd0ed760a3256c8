"""How far the figures of a sample may stray, judged by how much its batches differ from one another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fracas.analysis.result import (
    Z95,
    Odds,
    bare_odds,
    half_width,
    mean_and_error,
    samples_behind,
    student,
    summarise,
    with_intervals,
)
from fracas.core.game import Game
from fracas.core.kernel import Totals

Figures = dict[tuple[Any, ...], float]


def _variance(sizes: Sequence[float], whole: float, without_each: Sequence[float]) -> float:
    """By the jackknife, and widened so that Z95 standard errors make a 95% interval."""
    count, fights = len(sizes), sum(sizes)
    found = sum((1 - n / fights) * (each - whole) ** 2 for n, each in zip(sizes, without_each, strict=True))
    least = count / 4 / fights**2  # batches count whole fights, so they can agree by chance
    # A sample stops once its batches happen to agree. Simulation shows that this factor makes up for that.
    return max(found, least) * (student(count - 1) / Z95) ** 2 * (1 + 1 / count)


def error_of_wins(batches: Sequence[Totals]) -> float:
    """The `error` that odds made from these batches would have."""
    sizes, errors = [each.weight for each in batches], []
    fights = sum(sizes)
    for side in (0, 1):
        won = [sum(n for (winner, _why), n in each.endings.items() if winner == side) for each in batches]
        chance = sum(won) / fights
        others = [(sum(won) - wins) / (fights - size) for wins, size in zip(won, sizes, strict=True)]
        errors.append(half_width(chance, samples_behind(chance, fights, _variance(sizes, chance, others))))
    return max(errors)


def with_variances(
    system: str, game: Game[Any], batches: Sequence[Totals], rounds: int | None, seed: int
) -> Odds:
    """The odds of all the batches, in which every figure has an interval of its own."""
    whole = Totals.of(batches)
    odds, sizes = summarise(system, game, whole, rounds, seed), [each.weight for each in batches]
    others = [
        _figures(game, bare_odds(system, game, _without(whole, each), rounds, seed)) for each in batches
    ]
    variances: dict[float, float] = {}
    of_wins: dict[float, float] = {}
    for path, figure in _figures(game, odds).items():
        variance = _variance(sizes, figure, [each.get(path, 0.0) for each in others])
        for kept in (variances, of_wins) if path[0] == "wins" else (variances,):
            kept[figure] = max(variance, kept.get(figure, 0.0))
    odds = replace(odds, error=error_of_wins(batches), _variances=variances, _win_variances=of_wins)
    return with_intervals(odds)


def _without(whole: Totals, part: Totals) -> Totals:
    rest = Totals.of([whole])
    rest.add(part, -1)
    return rest


def _figures(game: Game[Any], odds: Odds) -> Figures:
    """Every chance and mean."""
    view = {
        "means": [mean_and_error(each.remaining, None)[0] for each in odds.combatants.values()],
        "combatants": [(each.fates, each.remaining) for each in odds.combatants.values()],
        "rounds": (odds.rounds.mean, odds.rounds.spread),
        "undecided": (odds.undecided, odds.reasons),
        "run": ([vars(each) for each in odds.encounters or ()], odds.by_score),
        "details": (odds.details, game.charted(odds.details)),
        "wins": odds.wins,
    }
    return dict(_numbers_in(view, ()))


def _numbers_in(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], float]]:
    if isinstance(value, float):
        yield path, value
    elif isinstance(value, Mapping | list | tuple):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _numbers_in(each, (*path, key))
