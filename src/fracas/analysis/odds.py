"""Chooses between exact and sampled odds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from fracas.analysis.adventures import adventure_odds
from fracas.analysis.exact.solver import ExactSolver
from fracas.analysis.exact.table import Budget, ExactTable, OverBudget
from fracas.analysis.optional import kernel_of
from fracas.analysis.result import Odds, summarise
from fracas.analysis.sampling.sampler import sample
from fracas.analysis.separate import SplitGame, apart, only_of, together, whole
from fracas.core.errors import InputError
from fracas.core.game import Game
from fracas.core.kernel import TooLarge, Totals
from fracas.core.language import _
from fracas.core.position import GameState
from fracas.core.scenario.spelling import unknown_value
from fracas.core.scenario.validate import whole_number

METHODS = ("auto", "exact", "sampled")
MOST_SAMPLES = 100_000_000
MOST_RUNS = 30_000_000  # when exact odds are insisted on
_MOST_EFFORT = 8  # likewise, of a kernel
_RUNS_TO_FINISH_A_ROUND = 30_000

# Told the method at work and the share done. It may raise, to call the work off.
Progress = Callable[[str, float], None]

_one_job = ContextVar("one_job", default=False)


def unwatched(work: str, share: float) -> None:
    """The Progress of a job that nobody follows."""


def part_of(
    progress: Progress | None, work: str, start: float, length: float, whole: float
) -> Progress | None:
    """Reports one job as a stretch of a longer one."""
    return progress and (lambda _work, share: progress(work, (start + share * length) / whole))


@contextmanager
def one_job() -> Iterator[None]:
    """For a process that will do little else, so that a small fight is not worth loading Numba for."""
    token = _one_job.set(True)
    try:
        yield
    finally:
        _one_job.reset(token)


def check_request(rounds: int | None, method: str, samples: int | None, seed: int | None) -> None:
    if method not in METHODS:
        raise InputError(f"method: {unknown_value(method, METHODS)}")
    whole_number("rounds", rounds, 1, 1_000_000)
    whole_number("samples", samples, 1, MOST_SAMPLES)
    whole_number("seed", seed, 0, 2**63 - 1)


def compute_odds(
    system: str,
    game_state: GameState,
    rounds: int | None = None,
    method: str = "auto",
    samples: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    most_runs: int = MOST_RUNS,
    tolerance: float = 0,
) -> Odds:
    """The last two are for a caller with many fights to work out.

    `most_runs` lowers the budget of `auto`, and a kernel may leave about `tolerance` unexplored.
    """
    check_request(rounds, method, samples, seed)
    game = game_state.game
    split = SplitGame(game, [whole(game_state)])
    if method != "sampled":
        solving, insist = progress and partial(progress, "exact"), method == "exact"
        if not rounds and (odds := adventure_odds(system, game_state, False, insist, solving)):
            return odds
        fights, unsolved, solved = apart(game_state), [], []
        for done, fight in enumerate(fights):
            stretch = part_of(progress, "exact", done, 1, len(fights))
            if totals := _solve(fight.game_state, rounds, insist, most_runs, tolerance, stretch):
                solved.append(only_of(totals, fight.combatants))
            elif insist:
                raise InputError(
                    _("this fight has too many states for exact odds; sample it, or ask for fewer rounds")
                )
            else:
                unsolved.append(fight)
        if not unsolved:
            return _with_caveats(game, summarise(system, game, together(game, solved), rounds, None))
        split = SplitGame(game, unsolved, solved, may_hand_over=True)
    sampling = partial(progress or unwatched, "sampled")
    return _with_caveats(game, sample(system, split, rounds, samples, seed or 0, sampling))


def _with_caveats(game: Game[Any], odds: Odds) -> Odds:
    return replace(odds, assumptions=[*game.caveats(ExactTable(Budget(inf)).outcomes), *odds.assumptions])


def _solve(
    game_state: GameState,
    rounds: int | None,
    insist: bool,
    most_runs: int,
    tolerance: float,
    progress: Progress | None,
) -> Totals | None:
    """Tries the kernel and the rules. Their order never changes whether the answer is exact."""
    game = game_state.game
    runs = MOST_RUNS if insist else min(most_runs, game.exact_budget(game_state.state, rounds))
    kernel, solving = kernel_of(game), progress and partial(progress, "exact")
    ways = [kernel, None] if kernel else [None]
    if kernel and _one_job.get() and not kernel.repays_solving(game_state.state, rounds):
        ways.reverse()
    for way in ways:
        with suppress(OverBudget, TooLarge):
            if way:
                solver = ExactSolver(game_state, max(runs, _RUNS_TO_FINISH_A_ROUND), solving)
                return solver.hand_over(way, rounds, _MOST_EFFORT if insist else 1, _one_job.get(), tolerance)
            if runs:
                return ExactSolver(game_state, runs, solving).solve(rounds)
    return None
