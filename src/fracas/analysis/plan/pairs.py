"""Which two units, charging together, beat an enemy that none beats alone."""

from itertools import permutations
from typing import NamedTuple

from fracas.analysis.plan.matchups import FINE, ROUGH, USUAL, Matchup, Result, Scorer, ranked
from fracas.analysis.plan.matrix import Matrix, rivals
from fracas.reading.charge import Party

_FIRST_TRIED, _MOST_TRIED = 4, 6  # units
_FINALISTS = 3


class Pairing(NamedTuple):
    enemy: Party
    alone: Result  # the best charge by one unit
    tried: list[Result]  # one unit to the front and one to the flank; the best first
    side_by_side: Result | None  # the best two, if both must take the front


def pairings(matrix: Matrix, enemies: list[int], scorer: Scorer) -> list[Pairing]:
    """Pairs are drawn from the units that come nearest alone, and from more of them if none is enough."""

    def pairs(enemy: int, count: int) -> list[Matchup]:
        column = sorted(ranked(matrix.charges_at(enemy)), key=_promise, reverse=True)
        units = [each.matchup.ours[0] for each in column[:count]]
        flank = matrix.planner.flank
        return [
            Matchup((a, b._replace(face=flank)), matrix.theirs[enemy], True)
            for a, b in permutations(units, 2)
        ]

    def against(enemy: int, results: list[Result]) -> list[Result]:
        own = [each for each in ranked(results) if each.matchup.enemy is matrix.theirs[enemy]]
        return sorted(own, key=lambda each: not each.may_beat)

    found = scorer.results([each for n in enemies for each in pairs(n, _FIRST_TRIED)], ROUGH, (0, 0.4))
    counts = {
        n: _FIRST_TRIED if any(each.beats for each in against(n, found)) else _MOST_TRIED for n in enemies
    }
    matchups = [each for enemy, count in counts.items() for each in pairs(enemy, count)]
    found = scorer.results(matchups, ROUGH, (0.4, 0.5))
    finalists = [each.matchup for n in enemies for each in against(n, found)[:_FINALISTS]]
    found = scorer.results(finalists, USUAL, (0.5, 0.65))
    close = [each for n in enemies for each in against(n, found)[:2] if each.may_beat and not each.beats]
    close += [each for n in enemies for each in rivals([e for e in against(n, found) if e.beats])]
    scorer.results([each.matchup for each in close], FINE, (0.65, 0.9))
    found = scorer.results(finalists, USUAL, (0.9, 0.9))

    best = {n: sorted(against(n, found), key=lambda each: not each.beats) for n in enemies}
    frontal = [_to_the_front(tried[0].matchup) for tried in best.values() if tried and tried[0].beats]
    found = scorer.results(frontal, USUAL, (0.9, 1))
    return [
        Pairing(matrix.theirs[n], ranked(matrix.charges_at(n))[0], tried, next(iter(against(n, found)), None))
        for n, tried in best.items()
    ]


def _promise(alone: Result) -> tuple[float, float]:
    """Not its net points, by which a cheap unit that is crushed would look better than a near miss."""
    return round(alone.wins[0], 2), alone.figures["rounds"] or 0


def _to_the_front(matchup: Matchup) -> Matchup:
    return matchup._replace(ours=tuple(each._replace(face=None) for each in matchup.ours))
