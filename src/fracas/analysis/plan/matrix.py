"""Every unit against every unit, charging and charged, and what can be read from that alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from fracas.analysis.batch.tasks import Request
from fracas.analysis.plan.matchups import EVEN, FINE, USUAL, Matchup, Result, Scorer, ranked
from fracas.core.errors import InputError
from fracas.core.plugins.army import Army, importer_of
from fracas.core.plugins.planner import Planner
from fracas.core.scenario.spelling import find
from fracas.reading.charge import Party


def parties_of(army: Army) -> list[Party]:
    """What moves as one: each unit with its characters, and each character who is in none."""
    key, names = importer_of(army.rules).host_key, [each["name"] for each in army.members]
    return [
        Party(unit, army.joiners(unit["name"])) for unit in army.members if not find(unit.get(key, ""), names)
    ]


def cost_of(party: Party) -> float:
    return float(sum(each.get("points", 0) for each in party.tables))


@dataclass(frozen=True)
class Matrix:
    armies: tuple[Army, Army]  # as deployed
    request: Request
    ours: list[Party]
    theirs: list[Party]
    results: list[Result]  # by unit, then by enemy; charging, then charged

    @property
    def planner(self) -> Planner:
        return self.armies[0].rules.planner()

    def row(self, unit: int, charging: bool) -> list[Result]:
        first = 2 * unit * len(self.theirs)
        return self.results[first + (not charging) : first + 2 * len(self.theirs) : 2]

    def charges_by(self, unit: int) -> list[Result]:
        """Those that it could make."""
        return self.row(unit, True) if self.planner.can_charge(self.ours[unit].unit) else []

    def charges_at(self, enemy: int) -> list[Result]:
        return [row[enemy] for unit in range(len(self.ours)) if (row := self.charges_by(unit))]

    def targets(self, unit: int) -> list[Result]:
        """The charges that pay, the best first."""
        return [each for each in ranked(self.charges_by(unit)) if each.verdict > 0]

    def dangers(self, unit: int) -> list[Result]:
        """The enemy charges that cost it, the worst first."""
        possible = [
            each for each in self.row(unit, False) if self.planner.can_charge(each.matchup.enemy.unit)
        ]
        return [each for each in reversed(ranked(possible)) if each.verdict < 0]

    def reply(self, result: Result) -> Result:
        """The same two units, with the other one charging."""
        return self.results[next(n for n, each in enumerate(self.results) if each is result) ^ 1]

    def unbeaten(self) -> list[int]:
        """The enemies that no unit beats alone, even on the charge; the costliest first."""
        columns = {enemy: self.charges_at(enemy) for enemy in range(len(self.theirs))}
        found = [
            n for n, column in columns.items() if ranked(column) and not any(each.beats for each in column)
        ]
        return sorted(found, key=lambda enemy: -cost_of(self.theirs[enemy]))

    def best_charges(self) -> list[Result]:
        """Charges that could all be made at once: the best, then the best of the units left, and so on."""
        chosen: list[Result] = []
        for result in ranked([each for unit in range(len(self.ours)) for each in self.targets(unit)]):
            ours, enemy, _charging = result.matchup
            if not any(each.matchup.ours[0] is ours[0] or each.matchup.enemy is enemy for each in chosen):
                chosen.append(result)
        return chosen

    def worst_dangers(self) -> list[list[Result]]:
        """For each enemy, those of its charges that cost us. The worst come first, in both."""
        costly = ranked([each for unit in range(len(self.ours)) for each in self.dangers(unit)])[::-1]
        by_enemy: dict[str, list[Result]] = {}
        for each in costly:
            by_enemy.setdefault(each.matchup.enemy.names[0], []).append(each)
        return list(by_enemy.values())


def matrix_of(one: Army, other: Army, scorer: Scorer) -> Matrix:
    ours, theirs = parties_of(one), parties_of(other)
    matchups = [
        Matchup((unit,), enemy, charging) for unit, enemy, charging in product(ours, theirs, (True, False))
    ]

    def matrix(results: list[Result]) -> Matrix:
        return Matrix((one, other), scorer.runner.request, ours, theirs, results)

    first = scorer.results(matchups, USUAL, (0, 0.75))
    if all(each.failed for each in first):
        raise InputError(first[0].figures["failure"])
    scorer.results([each.matchup for each in _in_doubt(matrix(first))], FINE, (0.75, 1))
    return matrix(scorer.results(matchups, USUAL, (1, 1)))


def _in_doubt(matrix: Matrix) -> Iterator[Result]:
    """The fights in which more samples could change an answer."""
    for each in ranked(matrix.results):
        if abs(each.net) < each.margin > EVEN:
            yield each
    for unit in range(len(matrix.ours)):
        yield from rivals(matrix.targets(unit))
    for enemy in range(len(matrix.theirs)):
        column = ranked(matrix.charges_at(enemy))
        if not any(each.beats and each.wins[0] - each.figures["error"] > 0.5 for each in column):
            yield from (each for each in column if each.may_beat)


def rivals(results: Sequence[Result]) -> Sequence[Result]:
    """The first two, if the second could be the better by more than a trifle."""
    if len(results) > 1 and results[1].net + results[1].margin - (results[0].net - results[0].margin) > EVEN:
        return results[:2]
    return ()
