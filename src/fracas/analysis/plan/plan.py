"""A whole plan, in two stages, so that the first can be shown while the second is worked out."""

from typing import NamedTuple

from fracas.analysis.batch.runner import Runner
from fracas.analysis.odds import Progress
from fracas.analysis.plan.matchups import Scorer
from fracas.analysis.plan.matrix import Matrix, matrix_of
from fracas.analysis.plan.options import Comparison, frontages, places
from fracas.analysis.plan.pairs import Pairing, pairings
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.reading.charge import common_rules
from fracas.reading.deployments import with_proposals

_URGENT = 2  # enemies


class BattlePlan(NamedTuple):
    matrix: Matrix
    pairings: list[Pairing]
    places: list[Comparison]
    frontages: list[Comparison]


class Planning:
    """For the first army. What either list leaves open is proposed.

    `progress` is told of the works `matrix`, `pairs`, `characters` and `frontages`.
    """

    def __init__(self, one: Army, other: Army, runner: Runner, progress: Progress | None = None) -> None:
        rules = common_rules(one, other)
        if not rules.planner().has_victory_points:
            text = _("{game} has no victory points to plan by; try `fracas tournament`", game=rules.name)
            raise InputError(text)
        self._armies = with_proposals(one), with_proposals(other)
        self._scorer = Scorer(rules, runner, progress)

    def begin(self) -> BattlePlan:
        """The matrix, and the pairs against the costliest of the enemies that need them."""
        stage = self._scorer.at_stage
        matrix = matrix_of(*self._armies, stage("matrix", 0, 0.3))
        return BattlePlan(
            matrix, pairings(matrix, matrix.unbeaten()[:_URGENT], stage("pairs", 0.3, 0.35)), [], []
        )

    def complete(self, begun: BattlePlan) -> BattlePlan:
        matrix, stage = begun.matrix, self._scorer.at_stage
        return BattlePlan(
            matrix,
            begun.pairings + pairings(matrix, matrix.unbeaten()[_URGENT:], stage("pairs", 0.35, 0.45)),
            places(matrix, stage("characters", 0.45, 0.7)),
            frontages(matrix, stage("frontages", 0.7, 1)),
        )
