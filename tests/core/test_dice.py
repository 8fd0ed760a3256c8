"""Pools of thousands of dice have the right chances, and cost only as much as their spread."""

from collections import Counter
from itertools import product
from math import comb, sqrt

import pytest

import fracas
from fracas.analysis.odds import compute_odds
from fracas.core import dice
from helpers import TESTS
from kernels import start_of

THOUSAND = TESTS / "faults" / "fights" / "thousand-models.json"


def chances(spread):
    return dict(zip(spread.results, spread.chances, strict=True))


@pytest.mark.parametrize("pool", [0, 1, 2, 7, 69, 700])
@pytest.mark.parametrize(("good", "sides"), [(1, 6), (3, 6), (5, 6), (1, 1), (1, 4)])
def test_successes_follow_the_binomial_formula(pool, good, sides):
    ways = {k: comb(pool, k) * good**k * (sides - good) ** (pool - k) for k in range(pool + 1)}
    found = chances(dice.binomial(pool, good, sides))
    for count, each in ways.items():
        assert found.get(count, 0) == pytest.approx(each / sides**pool, rel=1e-14, abs=1e-55)
    if pool < 70:
        assert list(found) == [count for count, each in ways.items() if each]


@pytest.mark.parametrize(("pool", "sides"), [(0, 6), (1, 1), (1, 6), (2, 6), (5, 6), (3, 3), (8, 3), (3, 2)])
def test_totals_are_those_of_every_way_to_roll(pool, sides):
    ways = Counter(map(sum, product(range(1, sides + 1), repeat=pool)))
    assert chances(dice.totals(pool, sides)) == {total: each / sides**pool for total, each in ways.items()}


@pytest.mark.parametrize(
    ("spread", "mean", "variance"),
    [
        (lambda: dice.binomial(12_000, 2), 4000, 12_000 * 2 / 9),
        (lambda: dice.totals(1200), 4200, 1200 * 35 / 12),
    ],
)
def test_a_huge_pool_keeps_its_shape_without_its_far_tails(spread, mean, variance):
    found = chances(spread())
    assert sum(result * chance for result, chance in found.items()) == pytest.approx(mean)
    assert sum((result - mean) ** 2 * chance for result, chance in found.items()) == pytest.approx(variance)
    assert len(found) < 40 * sqrt(variance)


def test_a_thousand_models_a_side_are_sampled_with_progress():
    shares = []
    start = start_of(fracas.load(THOUSAND))
    odds = compute_odds(
        "regiment", start, 1, "sampled", 400, progress=lambda _method, share: shares.append(share)
    )
    # 3,000 attacks slay a quarter as many, and the 250 who are left outrun the pursuit 575 times in 1,296.
    assert odds.combatants["b"].fates["fled"] == pytest.approx(575 / 1296, abs=0.08)
    assert odds.wins["A"] == 1
    assert len(set(shares)) > 10
    assert (shares, shares[-1]) == (sorted(shares), 1)
