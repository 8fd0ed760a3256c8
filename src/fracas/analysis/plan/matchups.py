"""The fights that a plan weighs, and what comes of each for the first army."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from fracas.analysis.batch.resume import key_of
from fracas.analysis.batch.runner import Runner
from fracas.analysis.batch.scoring import Effort
from fracas.analysis.batch.tasks import Task
from fracas.analysis.odds import Progress
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.scenario.checked import Scenario
from fracas.core.system import System
from fracas.reading.charge import Party, charge_data

EVEN = 10  # a fight that is worth fewer victory points than this, either way, is even

ROUGH = Effort(largest_exact=1000, least_samples=20, most_samples=40, margin=60)
USUAL = Effort(largest_exact=2500, least_samples=40, most_samples=120, margin=40, share=0.3)
CLOSE = Effort(largest_exact=2500, least_samples=60, most_samples=120, margin=40)  # to tell options apart
FINE = Effort(largest_exact=20_000, least_samples=160, most_samples=400, margin=20)


class Matchup(NamedTuple):
    ours: tuple[Party, ...]  # several, only if they charge
    enemy: Party
    charging: bool  # or else they are charged

    def data(self, rules: System, nameless: bool = False) -> Json:
        chargers, target = (self.ours, self.enemy) if self.charging else ((self.enemy,), self.ours[0])
        return rules.planner().approach(charge_data(rules, chargers, target, nameless), True, None)

    def scenario(self, rules: System) -> Scenario:
        """The fight itself, for its full odds or to referee it. The chargers are its first side."""
        return Scenario(rules, self.data(rules))


class Result(NamedTuple):
    matchup: Matchup
    figures: Json  # as `scoring.score` gives them, in which the chargers come first

    @property
    def failed(self) -> bool:
        return "failure" in self.figures

    def _ours_first(self, pair: Sequence[float]) -> Sequence[float]:
        return pair if self.matchup.charging else pair[::-1]

    @property
    def wins(self) -> Sequence[float]:
        """Our chance, then the enemy's."""
        return self._ours_first(list(self.figures["wins"].values()))

    @property
    def points_lost(self) -> float:
        return self._ours_first(self.figures["points"])[0]

    @property
    def points_won(self) -> float:
        return self._ours_first(self.figures["points"])[1]

    @property
    def net(self) -> float:
        return self.points_won - self.points_lost

    @property
    def margin(self) -> float:
        """The 95% half-width of `net`; 0 if it is exact."""
        return float(self.figures["margin"])

    @property
    def verdict(self) -> int:
        """1 if it plainly pays, -1 if it plainly costs, and 0 if it is even or too close to call."""
        if self.failed or abs(self.net) < max(EVEN, self.margin):
            return 0
        return 1 if self.net > 0 else -1

    @property
    def beats(self) -> bool:
        """It pays, and it is won more often than not."""
        return self.verdict > 0 and self.wins[0] > 0.5

    @property
    def may_beat(self) -> bool:
        """More samples could show that it does."""
        if self.failed:
            return False
        return self.net + self.margin >= EVEN and self.wins[0] + float(self.figures["error"]) > 0.5


def ranked(results: Sequence[Result]) -> list[Result]:
    """The best first, without those that failed."""
    return sorted((each for each in results if not each.failed), key=lambda each: -each.net)


class Scorer:
    """Works fights out on a runner. Like fights are worked out once, and again only with more effort."""

    def __init__(self, rules: System, runner: Runner, progress: Progress | None = None) -> None:
        self.rules, self.runner, self._progress = rules, runner, progress
        self._known: dict[str, tuple[Effort, Json]] = {}
        self._stage = "", 0.0, 1.0

    def at_stage(self, work: str, begins: float, ends: float) -> Self:
        """Names the work that follows, and the part of the whole plan's progress that it stands for."""
        self._stage = work, begins, ends
        return self

    def results(self, matchups: Sequence[Matchup], effort: Effort, span: tuple[float, float]) -> list[Result]:
        """`span` is the part of the stage's progress which these fights stand for."""
        scenarios = [each.data(self.rules, nameless=True) for each in matchups]
        keys = [key_of(each) for each in scenarios]
        todo = {key: data for key, data in zip(keys, scenarios, strict=True) if self._needs(key, effort)}
        self.runner.watch(lambda _cells, share: self._tell(span[0] + share * (span[1] - span[0])))
        found = self.runner.run([Task(data, (), effort) for data in todo.values()])
        self._known |= {key: (effort, figures) for key, figures in zip(todo, found, strict=True)}
        return [self._result(each, self._known[key][1]) for each, key in zip(matchups, keys, strict=True)]

    def _tell(self, share: float) -> None:
        work, begins, ends = self._stage
        if self._progress:
            self._progress(work, begins + share * (ends - begins))

    def _needs(self, key: str, effort: Effort) -> bool:
        if key not in self._known:
            return True
        spent, figures = self._known[key]
        return bool(figures.get("samples")) and spent < effort and not self.runner.request.samples

    def _result(self, matchup: Matchup, figures: Json) -> Result:
        if "failure" in figures:  # it is told again, with the units' names
            try:
                matchup.scenario(self.rules)
            except InputError as error:
                figures = {"failure": str(error).replace("\n", "; ")}
        return Result(matchup, figures)
