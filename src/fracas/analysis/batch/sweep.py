"""Odds over a grid of a scenario's values, and the value that gives the odds that are aimed at."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple

from fracas.analysis.advice.comparison import TIE
from fracas.analysis.batch.runner import Runner
from fracas.analysis.batch.tasks import Request, Task, scenario_of
from fracas.analysis.odds import Progress
from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change, apply_change
from fracas.core.scenario.checked import Scenario, game_of, rules_of
from fracas.reading.axes import Axis, check_cells, read_axis

Place = tuple[int, ...]  # along each axis


class Point(NamedTuple):
    place: Place
    values: tuple[Any, ...]
    figures: Json  # as `tasks.run_task` gives them
    aim: float | None = None  # the chance that the first side should have, if not that of the second

    @property
    def failed(self) -> bool:
        return "failure" in self.figures

    @property
    def wins(self) -> list[float]:
        return list(self.figures["wins"].values())

    @property
    def lead(self) -> float:
        """Of the first side over the second, or over its aim."""
        lead = self.wins[0] - (self.wins[1] if self.aim is None else self.aim)
        return lead if abs(lead) > TIE else 0.0

    @property
    def too_close(self) -> bool:
        margin = self.figures["error"] * (2 if self.aim is None else 1)
        return bool(self.figures["samples"] and abs(self.lead) < margin)

    @property
    def counts(self) -> bool:
        """A fight that neither side can win is not an even one."""
        return not self.failed and (self.aim is not None or sum(self.wins) > TIE)


class BreakEven(NamedTuple):
    """Two neighbours along the first axis, between which the lead changes hands or vanishes."""

    below: Point
    above: Point

    @property
    def nearest(self) -> Point:
        return min(self, key=lambda point: abs(point.lead))

    @property
    def value(self) -> float:
        """Where a straight line between them is even."""
        share = self.below.lead / (self.below.lead - self.above.lead) if self.below.lead else 0
        return float(self.below.values[0] + share * (self.above.values[0] - self.below.values[0]))


@dataclass(frozen=True)
class Sweep:
    scenario: Scenario
    axes: tuple[Axis, ...]
    request: Request
    points: list[Point]  # the last axis changes fastest
    searched: bool = False  # only what a search for the break-even point needed was worked out
    aim: float | None = None

    def lines(self) -> dict[Place, list[Point]]:
        """The sound points along the first axis, for each place along the others."""
        lines: dict[Place, list[Point]] = {}
        for point in self.points:
            lines.setdefault(point.place[1:], []).extend([] if point.failed else [point])
        if self.axes[0].is_numeric:
            for line in lines.values():
                line.sort(key=lambda point: point.values[0])
        return lines

    def break_even(self) -> dict[Place, list[BreakEven]]:
        return {place: _crossings(line) for place, line in self.lines().items() if self.axes[0].is_numeric}

    def assumptions(self) -> list[str]:
        """Those that hold at both ends of the grid."""
        sound, data = [point for point in self.points if not point.failed], self.scenario.to_dict()
        games = [game_of(scenario_of(_task(data, self.axes, each.place))) for each in (sound[0], sound[-1])]
        optimal = all(point.figures["play"] == "optimal" for point in sound)
        first, last = (game.assumptions_of_best_play(0) if optimal else game.assumptions() for game in games)
        return [note for note in first if note in last and not (self.request.best and not optimal)]

    def rows(self) -> list[Json]:
        names = [axis.name for axis in self.axes]
        return [dict(zip(names, each.values, strict=True)) | _columns(each.figures) for each in self.points]

    def to_dict(self) -> Json:
        names = [axis.name for axis in self.axes]
        return {
            "system": self.scenario.system,
            "vary": {axis.name: list(axis.values) for axis in self.axes},
            "seed": self.request.seed or 0,
            "chance": self.aim,
            "rows": self.rows(),
            "break_even": [
                {
                    "nearest": dict(zip(names, each.nearest.values, strict=True)),
                    "between": [each.below.values[0], each.above.values[0]],
                    "interpolated": each.value,
                    "too_close": each.nearest.too_close,
                }
                for crossings in self.break_even().values()
                for each in crossings
            ],
            "assumptions": self.assumptions(),
        }


def _columns(figures: Json) -> Json:
    if "failure" in figures:
        return figures
    row = {f"wins.{side}": chance for side, chance in figures["wins"].items()}
    row |= {key: figures[key] for key in ("undecided", "rounds", "method", "error", "samples", "play")}
    for name, each in figures["combatants"].items():
        row[f"remaining.{name}"] = each["remaining"]
        row |= {f"fates.{name}.{fate}": chance for fate, chance in each["fates"].items()}
    return row


def _crossings(line: Sequence[Point]) -> list[BreakEven]:
    line = [point for point in line if point.counts]
    found = [
        BreakEven(below, above)
        for below, above in pairwise(line)
        if below.lead * above.lead < 0 or (below.lead and not above.lead)
    ]
    return [BreakEven(line[0], line[0]), *found] if line and not line[0].lead else found


def _task(data: Json, axes: Sequence[Axis], place: Place) -> Task:
    chosen = zip(axes, place, strict=True)
    return Task(data, tuple(Change(path, axis.values[n]) for axis, n in chosen for path in axis.paths))


def read_axes(scenario: Scenario, texts: Sequence[str]) -> tuple[Axis, ...]:
    """Refuses a key that does not exist, or that is varied twice."""
    axes, rules, data = tuple(map(read_axis, texts)), rules_of(scenario), scenario.to_dict()
    marked: list[Json] = []
    for axis in axes:
        for path in axis.paths:
            with within(axis.name):
                apply_change(rules, changed := deepcopy(data), Change(path, None))
                if changed in marked:
                    raise InputError(_("it is varied twice"))
            marked.append(changed)
    return axes


def sweep(
    scenario: Scenario, axes: Sequence[Axis], runner: Runner, search: bool = False, aim: float | None = None
) -> Sweep:
    """With `search`, halves the first axis until it finds a break-even point, instead of covering it."""
    data, points = scenario.to_dict(), dict[Place, Point]()

    def work_out(places: Sequence[Place]) -> None:
        for place, figures in zip(places, runner.run([_task(data, axes, p) for p in places]), strict=True):
            values = tuple(axis.values[n] for axis, n in zip(axes, place, strict=True))
            points[place] = Point(place, values, figures, aim)

    check_cells(prod(len(axis.values) for axis in axes[search:]))
    grid = list(product(*(range(len(axis.values)) for axis in axes[search:])))
    if not search:
        work_out(grid)
    elif not axes[0].is_numeric:
        raise InputError(_("a break-even point is sought along the first --vary, which must be numbers"))
    else:
        order = sorted(range(len(axes[0].values)), key=axes[0].values.__getitem__)
        lines = [[(n, *others) for n in order] for others in grid]
        runner.expected = len(lines) * (2 + len(order).bit_length())
        while wanted := [place for line in lines for place in _narrow(line, points)]:
            work_out(wanted)
    if all(point.failed for point in points.values()):
        raise InputError(next(iter(points.values())).figures["failure"])
    return Sweep(
        scenario, tuple(axes), runner.request, [points[place] for place in sorted(points)], search, aim
    )


def _narrow(line: list[Place], points: dict[Place, Point]) -> list[Place]:
    """Cuts the line down to the stretch that holds a break-even point, and says where to look next."""
    line[:] = [p for p in line if p not in points or points[p].counts]
    if ends := [place for place in dict.fromkeys(line[:1] + line[-1:]) if place not in points]:
        return ends
    known = [(at, points[place].lead) for at, place in enumerate(line) if place in points]
    for (low, below), (high, above) in pairwise(known):
        if below * above < 0:
            line[:] = line[low : high + 1]
            return [line[len(line) // 2]] if len(line) > 2 else []
    return []


def vary(
    scenario: Scenario, *texts: str, request: Request | None = None, progress: Progress | None = None
) -> Sweep:
    """A sweep that keeps nothing on disk, as in `vary(scenario, "Hero.skill=6..12")`."""
    with Runner(request or Request(), progress) as runner:
        return sweep(scenario, read_axes(scenario, texts), runner)
