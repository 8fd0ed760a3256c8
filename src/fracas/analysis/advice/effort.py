"""How much work to give each fight, when one question needs the odds of many."""

from fracas.analysis.adventures import has_kernel
from fracas.analysis.optional import kernel_of
from fracas.analysis.sampling.simulator import Simulator
from fracas.core.position import GameState

BRIEF_RUNS = 15_000  # for the general solver, in one of many fights

_FEWEST_SAMPLES = 200
_KERNEL_GAIN = 4  # it is far faster than that, but the rules must first finish the round in hand


def _has_sampler(game_state: GameState) -> bool:
    kernel = kernel_of(game_state.game)
    return bool(kernel and kernel.repays_sampling(game_state.state, None, 10**9))


def solves_quickly(game_state: GameState) -> bool:
    """A kernel that has no need to sample is one whose exact odds are quick."""
    game = game_state.game
    return has_kernel(game) or (bool(kernel_of(game)) and not _has_sampler(game_state))


def affordable(game_state: GameState, usual: int, steps: float) -> int:
    """How many fights to sample: more if a kernel plays them, and fewer if they would take more `steps`."""
    if _has_sampler(game_state):
        return _KERNEL_GAIN * usual
    each = max(1, Simulator(game_state, None).trial().steps)
    return min(usual, max(_FEWEST_SAMPLES, int(round(steps / each, -2))))
