"""One fight's worth in victory points: exact where that is cheap, and else sampled until it is known."""

import json
from math import hypot, sqrt
from typing import Any, NamedTuple
from zlib import crc32

from fracas.analysis.odds import Progress, compute_odds
from fracas.analysis.result import Z95, Odds, mean_and_error, summarise
from fracas.analysis.sampling.simulator import Simulator
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.kernel import Totals
from fracas.core.plugins.planner import ScoredGame
from fracas.core.position import GameState
from fracas.core.scenario.checked import Scenario, game_of, rules_of

_BETWEEN_LOOKS = 20  # fights
_BRIEF_RUNS = 400  # of the rules, for exact odds that no kernel gives
_TOLERANCE = 1e-3  # of an exact fight that may go unexplored. Points are shown whole, so the rest is unseen


class Effort(NamedTuple):
    """What to spend on a fight. It is counted in work, so that every machine gives the same figures."""

    largest_exact: int  # as `ScoredGame.size` counts
    least_samples: int
    most_samples: int
    margin: float  # sampling stops once the net points are known so closely
    share: float = 0  # or to within this share of themselves, which makes the answer plain


def score(
    scenario: Scenario, effort: Effort, rounds: int | None, method: str, seed: int, progress: Progress
) -> Json:
    """The scenario's game must be a scored one: see `Planner.scored`."""
    rules, game = rules_of(scenario), game_of(scenario)
    assert isinstance(game, ScoredGame)
    start, odds, margin = GameState(game, game.start), None, 0.0
    if method == "exact" or (method == "auto" and game.size() <= effort.largest_exact):
        # If it is too hard after all, this samples just one fight.
        tolerance = _TOLERANCE if method == "auto" else 0
        odds = compute_odds(rules.name, start, rounds, method, 1, seed, progress, _BRIEF_RUNS, tolerance)
    if odds is None or odds.samples:
        # Each fight has dice of its own, so that the errors of an average over several are independent.
        dice = f"{seed}:{crc32(json.dumps(scenario.to_dict()).encode())}"
        totals, margin = _sample(game, effort, rounds, dice, progress)
        odds = summarise(rules.name, game, totals, rounds, seed)
    return {
        "method": odds.method,
        "error": odds.error,
        "samples": odds.samples,
        "wins": odds.wins,
        "undecided": odds.undecided,
        "rounds": odds.rounds.mean,
        "made": odds.details["made"],
        "points": _given_up(game, odds),
        "margin": margin,
    }


def _given_up(game: Game[Any], odds: Odds) -> list[float]:
    """By each side, on average."""
    points = list(odds.details["other_points"])
    for each in game.combatants:
        points[each.side] += mean_and_error(odds.combatants[each.name].remaining, None)[0] or 0
    return points


def _sample(
    game: ScoredGame[Any], effort: Effort, rounds: int | None, seed: str, progress: Progress
) -> tuple[Totals, float]:
    """Fights are counted one by one, since the two sides' losses are far from independent."""
    simulator, totals = Simulator(GameState(game, game.start), rounds), Totals()
    stakes = game.stakes(0), game.stakes(1)
    nets: list[float] = []
    while len(nets) < effort.most_samples:
        fight = Totals()
        simulator.play(1, f"{seed}:{len(nets)}", fight)
        totals.add(fight)
        points = list(game.report(fight.tallies, {})["other_points"])
        for who, _fate, given_up in fight.standings:
            points[game.combatants[who].side] += given_up
        nets.append(points[1] - points[0])
        if len(nets) % _BETWEEN_LOOKS == 0:
            progress("sampled", len(nets) / effort.most_samples)
            is_free_to_stop = effort.least_samples <= len(nets) < effort.most_samples
            enough = max(effort.margin, effort.share * abs(sum(nets)) / len(nets))
            if is_free_to_stop and margin_of(nets, stakes) <= enough:
                break
    return totals, margin_of(nets, stakes)


def margin_of(nets: list[float], stakes: tuple[int, int]) -> float:
    """The 95% half-width of their mean. As Wilson's interval does, it allows for an upset not yet seen."""
    count, mean = len(nets), sum(nets) / len(nets)
    variance = sum((each - mean) ** 2 for each in nets) / max(1, count - 1)
    upset = max(mean + stakes[0], stakes[1] - mean)
    return hypot(Z95 * sqrt(variance / count), upset * min(1, Z95**2 / 2 / count))
