"""Chooses between exact and sampled odds."""

from collections.abc import Callable
from functools import partial

from fracas.analysis.enumeration import OverBudget
from fracas.analysis.exact import ExactSolver
from fracas.analysis.result import Odds, summarise
from fracas.analysis.sampled import sample
from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.spelling import shown, suggestion
from fracas.core.standpoint import Standpoint
from fracas.core.validation import whole_number

METHODS = ("auto", "exact", "sampled")
MOST_SAMPLES = 100_000_000
MOST_RUNS = 30_000_000  # when exact odds are insisted on

# Told the method at work and the share done. It may raise, to call the work off.
Progress = Callable[[str, float], None]


def check_request(rounds: int | None, method: str, samples: int | None, seed: int | None) -> None:
    if method not in METHODS:
        with within("method"):
            raise InputError(
                _("unknown value {value}.", value=shown(method)) + " " + suggestion(str(method), METHODS)
            )
    whole_number("rounds", rounds, 1, 1_000_000)
    whole_number("samples", samples, 1, MOST_SAMPLES)
    whole_number("seed", seed, 0, 2**63 - 1)


def reckon(
    system: str,
    standpoint: Standpoint,
    rounds: int | None = None,
    method: str = "auto",
    samples: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    check_request(rounds, method, samples, seed)
    game = standpoint.game
    runs = {"auto": game.exact_budget(standpoint.state, rounds), "exact": MOST_RUNS, "sampled": 0}[method]
    if runs:
        try:
            ledger = ExactSolver(standpoint, runs, progress and partial(progress, "exact")).solve(rounds)
            return summarise(system, game, ledger, rounds, None)
        except OverBudget:
            if method == "exact":
                raise InputError(
                    _("this fight has too many states for exact odds; sample it, or ask for fewer rounds")
                ) from None
    ledger = sample(standpoint, rounds, samples, seed or 0, progress and partial(progress, "sampled"))
    return summarise(system, game, ledger, rounds, seed or 0)
