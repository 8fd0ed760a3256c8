"""Chances and means as people read them."""

from collections.abc import Iterator

from fracas.analysis.result import Odds, half_width, mean_of, wilson, worth
from fracas.core.language import _, decimal
from fracas.core.plugins.words import Words


def percent(chance: float, *, certain: bool = False) -> str:
    """Only a chance known to be `certain` can print as 0% or 100%."""
    if certain and chance in (0, 1):
        return _("{number}%", number=round(chance * 100))
    if chance < 0.001:
        return "<" + _("{number}%", number=decimal(0.1))
    if chance > 0.999:
        return ">" + _("{number}%", number=decimal(99.9))
    return _("{number}%", number=decimal(chance * 100))


def chance_in(odds: Odds, chance: float, *, only_outcome: bool = False, share: float = 1) -> str:
    """One chance of these odds, or of a `share` of their fights, with its interval if it was sampled.

    Rounding makes 1 of a chance just below it, so 100% also needs to be the `only_outcome`.
    """
    if not odds.samples:
        return percent(chance, certain=not odds.error and (only_outcome or chance == 0))
    return sampled_percent(chance, worth(odds, chance, share))


def charts_of(words: Words, odds: Odds) -> Iterator[tuple[str, list[tuple[str, float, str]]]]:
    """Each heading with its rows: a label, a chance, and that chance as text."""
    shares = words.chart_shares(odds.details)
    for heading, chances in words.charts(odds.details).items():
        share = shares.get(heading, 1)
        yield heading, [(label, each, chance_in(odds, each, share=share)) for label, each in chances.items()]


def sampled_percent(chance: float, samples: float) -> str:
    low, high = wilson(chance, samples)
    if chance < 0.001:
        return "<" + _("{number}%", number=decimal(points_up(high)))
    if chance > 0.999:
        return ">" + _("{number}%", number=decimal(100 - points_up(1 - low)))
    return f"{percent(chance)} ±{decimal(points_up(half_width(chance, samples)))}"


def points_up(chance: float) -> float:
    """In points, rounded up to a tenth, so that an interval is never shown narrower than it is."""
    return -(-chance * 1000 // 1) / 10


def mean_in(odds: Odds, spread: dict[int, float]) -> str:
    mean, error = mean_of(odds, spread)
    if mean is None:
        return "-"
    return decimal(mean) + ("" if error is None else f" ±{decimal(points_up(error / 100))}")


def length_of(odds: Odds, rounds: str) -> str:
    """`rounds` is the game's word for them."""
    if not odds.rounds.spread:
        return _("{rounds}: {mean} on average.", rounds=rounds, mean=decimal(odds.rounds.mean or 0))
    (low, high), mean = middle(odds.rounds.spread), mean_in(odds, odds.rounds.spread)
    if low == high:
        return _("{rounds}: {mean} on average.", rounds=rounds, mean=mean)
    return _(
        "{rounds}: {mean} on average; nine times in ten, {low} to {high}.",
        rounds=rounds,
        mean=mean,
        low=low,
        high=high,
    )


def method_of(odds: Odds) -> str:
    if not odds.samples:
        return _("Exact odds.")
    if odds.encounters is not None:
        return _(
            "Sampled odds: {samples} runs, seed {seed}. ± gives the 95% interval.",
            samples=odds.samples,
            seed=odds.seed,
        )
    return _(
        "Sampled odds: {samples} fights, seed {seed}. ± gives the 95% interval.",
        samples=odds.samples,
        seed=odds.seed,
    )


def middle(spread: dict[int, float], share: float = 0.9) -> tuple[int, int]:
    """The range that holds the middle `share` of a spread."""
    whole, below, bounds = sum(spread.values()), 0.0, []
    for value, chance in sorted(spread.items()):
        if below + chance > whole * (1 - share) / 2 and below < whole * (1 + share) / 2:
            bounds.append(value)
        below += chance
    return bounds[0], bounds[-1]


def work_labels() -> dict[str, str]:
    """For each kind of work that the analysis reports progress on."""
    return {
        "exact": _("Working out exact odds"),
        "sampled": _("Sampling fights"),
        "best": _("Looking for the best play"),
        "tactics": _("Trying tactics"),
        "options": _("Weighing the options"),
        "cells": _("Working out the fights"),
        "luck": _("Weighing each roll"),
    }
