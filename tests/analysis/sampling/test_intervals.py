"""Over many seeds, the interval of each kind of sampled figure holds the truth about 95% of the time."""

from collections import defaultdict
from functools import cache
from statistics import fmean, pvariance

import pytest

import fracas
from fracas.analysis.odds import compute_odds
from fracas.analysis.parallel import using_cores
from fracas.analysis.result import mean_of, samples_with, wilson
from fracas.analysis.sampling import sampler
from fracas.core.position import start_of
from fracas.systems import system_named
from helpers import gamebook
from systems.regiment.parade import charge, table, unit

SEEDS = 100
RIFLE = {"name": "Rifle", "aim": 8, "damage": 2, "range": 30}
GUNMAN = {"initiative": 2, "defence": 7, "life": 4, "weapon": [RIFLE]}
FIGHTS = {
    "gamebook": lambda: gamebook([("D3+7", 8, {"skill_drain": 1})], [(7, 4), (6, 2)]),
    "firefight": lambda: fracas.load(
        {
            "system": "firefight",
            "side": [
                {"name": "Blue", "fighter": [GUNMAN | {"name": "A", "at": [0, 0]}]},
                {"name": "Red", "fighter": [GUNMAN | {"name": "X", "at": [20, 0]}]},
            ],
        }
    ),
    "regiment": lambda: table(unit("A", 8, 4), unit("X", 9, 4, Ld=8), charge("A", "X")),
}


def charted(odds):
    """Some of these are sums of other figures, such as the margins of a first round."""
    charts = system_named(odds.system).words.charts(odds.details)
    return {(heading, label): chance for heading, rows in charts.items() for label, chance in rows.items()}


def chances(odds):
    """By kind."""
    units = odds.combatants.items()
    return {
        "wins": odds.wins,
        "fates": {(name, fate): p for name, each in units for fate, p in each.fates.items()},
        "left": {(name, n): p for name, each in units for n, p in each.remaining.items()},
        "length": odds.rounds.spread,
        "charts": charted(odds),
    }


def intervals(exact, odds):
    """The kind, the exact figure and the stated interval. Very rare results are bound to be covered more."""
    seen = chances(odds)
    for kind, figures in chances(exact).items():
        for key, truth in figures.items():
            if 0.02 < truth < 0.98:
                yield kind, truth, odds.interval(seen[kind].get(key, 0.0))
    means = [("mean length", exact.rounds.mean, odds.rounds.spread)]
    for name, each in exact.combatants.items():
        means.append(("mean left", mean_of(exact, each.remaining)[0], odds.combatants[name].remaining))
    for kind, truth, spread in means:
        mean, error = mean_of(odds, spread)
        yield kind, truth, (mean - error, mean + error)
    for score, values in exact.by_score.items():
        for value, truth in values.items():
            yield "by score", truth, wilson(odds.by_score[score][value], samples_with(odds, score, value))


def samples_of(scenario, samples, seeds, monkeypatch, method="sampled"):
    """By the general path, which keeps what it has worked out from one seed to the next."""
    game_state = start_of(scenario).game_state
    monkeypatch.setattr(sampler, "kernel_of", lambda game: None)
    monkeypatch.setattr(sampler, "_WORTH_A_KERNEL", 1)
    monkeypatch.setattr(sampler, "Simulator", cache(sampler.Simulator))
    monkeypatch.setattr(sampler, "HandOver", cache(sampler.HandOver))
    with using_cores(1):
        return [
            compute_odds(scenario.system, game_state, None, method, samples, n, None, 0) for n in range(seeds)
        ]


def coverage(exact, sampled):
    covered = defaultdict(list)
    for odds in sampled:
        for kind, truth, (low, high) in intervals(exact, odds):
            covered[kind].append(low <= truth <= high)
    return {kind: fmean(each) for kind, each in covered.items()}


@pytest.mark.parametrize("samples", [None, 300])
@pytest.mark.parametrize("system", FIGHTS)
def test_intervals_are_honest(system, samples, monkeypatch):
    exact = fracas.odds(FIGHTS[system](), method="exact")
    sampled = samples_of(FIGHTS[system](), samples, SEEDS, monkeypatch)
    shares = coverage(exact, sampled)
    assert len(shares) >= 6
    assert min(shares.values()) >= 0.88, shares  # three standard errors below 95%, for 100 seeds
    assert 0.93 <= fmean(shares.values()) <= 0.99, shares
    side, truth = next(iter(exact.wins.items()))
    wins = [each.wins[side] for each in sampled]
    assert abs(fmean(wins) - truth) < 3.5 * (pvariance(wins) / SEEDS) ** 0.5
    assert pvariance(wins) < 0.7 * truth * (1 - truth) / fmean(each.samples for each in sampled)
    assert samples or all(each.error <= 0.01 and each.samples < 8000 for each in sampled)


def test_they_are_honest_where_a_kernel_finishes_the_fights_and_another_combat_is_solved(monkeypatch):
    champions = {"command": ["champion"], "tactics": {"challenge": "issue"}, "Ld": 9}
    units = unit("A", 5, 3, **champions), unit("X", 6, 3, **champions), unit("B", 6, 3, S=5), unit("Y", 3, 3)
    scenario = table(*units, charge("A", "X"), charge("B", "Y"))
    exact = fracas.odds(scenario, method="exact")
    sampled = samples_of(scenario, None, 60, monkeypatch, "auto")
    shares = coverage(exact, sampled)
    assert min(shares.values()) >= 0.87, shares
    wins = [each.wins["Blue"] for each in sampled]
    assert 0 < abs(fmean(wins) - exact.wins["Blue"]) < 3.5 * (pvariance(wins) / len(wins)) ** 0.5


def test_a_chance_among_a_few_fights_does_not_borrow_the_interval_of_an_equal_one():
    """With some seed the hero wins half of all the fights, and of the few in which he has 23 STAMINA."""
    scenario = fracas.load("cave-drake", changes=['Hero.skill="1D6+8"', 'Hero.stamina="2D6+12"'])
    for seed in range(200):
        odds = fracas.odds(scenario, method="sampled", samples=64, seed=seed)
        if odds.by_score["Hero.stamina"].get(23) == odds.wins["Adventurer"] == 0.5:
            break
    else:
        pytest.fail("no seed gives the two the same chance")
    low, high = odds.to_dict()["by_score_intervals"]["Hero.stamina"]["23"]
    assert high - low > 0.69  # that of two wins in four fights


def test_one_fight_claims_no_exact_mean():
    assert fracas.odds(fracas.load("ambush"), method="sampled", samples=1).to_dict()["rounds"]["error"] > 5
