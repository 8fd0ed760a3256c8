"""The chance to win at each point of a fight, and so how far each roll moved it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

from fracas.analysis.advice.best_odds import BRIEF_RUNS, affordable, solves_quickly
from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import Progress, check_request, compute_odds
from fracas.analysis.result import half_width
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
    game_states = [point for point, same in zip(points, foreseen, strict=True) if not same]
    name, count = start.game.sides[side], len(game_states)

    def tell(share: float = 0.0) -> None:
        if progress:
            progress("luck", (len(chances) + share) / count)

    # From the end backwards: late points have few states, and each earlier one adds only a few more.
    chances: list[Chance] = []
    solver, runs = BestPlaySolver(game_states[-1].game, side, chooses=False), _RUNS
    quick = solves_quickly(start)
    while game_states and not quick:
        game, state, _finish_step = game_states[-1]
        if not (game.ending(state) or game.exact_budget(state, None)):
            break
        if game is not solver.game:
            solver = BestPlaySolver(game, side, chooses=False)
        try:
            chances.append(Chance(min(1.0, solver.solve(game_states[-1], runs, lambda _share: tell())[1])))
        except OverBudget:
            break
        runs -= solver.spent
        game_states.pop()
        tell()
    left = len(game_states) or 1
    fights = samples or affordable(
        start,
        min(_MOST, max(_FEWEST, round(_FIGHTS // left, -2))),
        _STEPS / left / len(start.game.combatants),
    )
    method = "auto" if quick else "sampled"
    for game_state in reversed(game_states):
        odds = compute_odds(
            system, game_state, None, method, fights, seed, lambda _work, share: tell(share), BRIEF_RUNS
        )
        chance = odds.wins[game_state.game.sides[side]]
        chances.append(Chance(chance, half_width(chance, odds.samples) if odds.samples else 0.0))
        method = "sampled" if odds.samples else method
    sampled = fights if any(chance.error for chance in chances) else None
    for place, same in enumerate(reversed(foreseen)):
        if same:
            chances.insert(place, chances[place - 1])
    chances.reverse()
    return Luck(name, chances[0], tuple(map(Swing, entries, chances, chances[1:])), sampled, seed or 0)
