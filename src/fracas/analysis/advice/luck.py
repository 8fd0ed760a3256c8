"""The chance to win at each point of a fight, and so how far each roll moved it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.advice.effort import BRIEF_RUNS, affordable, solves_quickly
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import Progress, check_request, compute_odds
from fracas.analysis.result import ShareDone, error_of
from fracas.core.events import Json
from fracas.core.position import GameState, HistoryEntry

_RUNS = 300_000  # for the whole report
_FIGHTS = 40_000  # shared among the points that must be sampled
_STEPS = 2_000_000  # likewise, divided by the combatants
_FEWEST, _MOST = 400, 10_000


class Chance(NamedTuple):
    value: float
    error: float = 0.0  # the 95% half-width; 0 if exact


class Swing(NamedTuple):
    entry: HistoryEntry
    before: Chance
    after: Chance

    @property
    def change(self) -> float:
        return self.after.value - self.before.value

    @property
    def error(self) -> float:
        return 0.0 if _is_foreseen(self.entry) else hypot(self.before.error, self.after.error)


def _is_foreseen(entry: HistoryEntry) -> bool:
    """The odds assume the tactics, so a choice that follows them moves nothing."""
    return entry.kind == "choice" and entry.prompt is not None and entry.answer == entry.prompt.default


@dataclass(frozen=True)
class Luck:
    side: str
    start: Chance
    swings: tuple[Swing, ...]
    samples: int | None  # for each point that was sampled
    seed: int

    @property
    def end(self) -> Chance:
        return self.swings[-1].after if self.swings else self.start

    def total(self, kind: str) -> Chance:
        """What the rolls, the choices or the rulings added up to. Errors within a run of them cancel."""
        swings = [each for each in self.swings if not _is_foreseen(each.entry)]
        own = [each.entry.kind == kind for each in swings]
        chances = [self.start, *(each.after for each in swings)]
        edges = zip(chances, [False, *own], [*own, False], strict=True)
        return Chance(
            sum(each.change for each in self.swings if each.entry.kind == kind),
            hypot(*(chance.error for chance, left, right in edges if left != right)),
        )

    def to_dict(self) -> Json:
        view: Json = {"side": self.side, "method": "sampled" if self.samples else "exact"}
        if self.samples:
            view |= {"samples": self.samples, "seed": self.seed}
        return view | {
            "start": self.start._asdict(),
            "end": self.end._asdict(),
            "totals": {kind: self.total(kind)._asdict() for kind in ("roll", "choice", "ruling")},
            "swings": [
                {
                    "kind": each.entry.kind,
                    "round": each.entry.round,
                    "prompt": each.entry.prompt and each.entry.prompt.to_dict(),
                    "answer": each.entry.answer,
                    "chance": each.after._asdict(),
                    "change": {"value": each.change, "error": each.error},
                }
                for each in self.swings
            ],
        }


def luck_report(
    system: str,
    start: GameState,
    entries: Sequence[HistoryEntry],
    side: int = 0,
    samples: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Luck:
    """Every chance is that of winning under the tactics from there. `progress` may raise."""
    check_request(None, "auto", samples, seed)
    points = [start, *(entry.after for entry in entries)]
    foreseen = [*map(_is_foreseen, entries), False]
    latest_first = [point for point, same in zip(points, foreseen, strict=True) if not same][::-1]
    chances: list[Chance] = []

    def tell(_work: str = "", share: float = 0.0) -> None:
        if progress:
            progress("luck", (len(chances) + share) / len(latest_first))

    quick = solves_quickly(start)
    for chance in () if quick else _exact_chances(latest_first, side, lambda _share: tell()):
        chances.append(Chance(chance))
        tell()
    rest, method = latest_first[len(chances) :], "auto" if quick else "sampled"
    left = len(rest) or 1
    usual = min(_MOST, max(_FEWEST, round(_FIGHTS // left, -2)))
    fights = samples or affordable(start, usual, _STEPS / left / len(start.game.combatants))
    for point in rest:
        odds = compute_odds(system, point, None, method, fights, seed, tell, BRIEF_RUNS)
        chance = odds.wins[point.game.sides[side]]
        chances.append(Chance(chance, error_of(odds, chance)))
        method = "sampled" if odds.samples else method
    sampled = fights if any(chance.error for chance in chances) else None
    for place, same in enumerate(reversed(foreseen)):
        if same:
            chances.insert(place, chances[place - 1])
    chances.reverse()
    swings = tuple(map(Swing, entries, chances, chances[1:]))
    return Luck(start.game.sides[side], chances[0], swings, sampled, seed or 0)


def _exact_chances(latest_first: Sequence[GameState], side: int, progress: ShareDone) -> Iterator[float]:
    """As many as the budget allows. Late points have few states, and each earlier one adds only a few."""
    solver, runs = BestPlaySolver(latest_first[0].game, side, chooses=False), _RUNS
    for point in latest_first:
        if not (point.game.ending(point.state) or point.game.exact_budget(point.state, None)):
            return
        if point.game is not solver.game:
            solver = BestPlaySolver(point.game, side, chooses=False)
        try:
            yield min(1.0, solver.solve(point, runs, progress)[1])
        except OverBudget:
            return
        runs -= solver.spent
