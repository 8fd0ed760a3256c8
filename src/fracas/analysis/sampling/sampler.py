"""Sampled odds: batches of fights, until the chance of each side to win is known well enough."""

from contextlib import closing
from functools import partial

from fracas.analysis.optional import kernel_of
from fracas.analysis.parallel import cores
from fracas.analysis.result import Odds, ShareDone, summarise
from fracas.analysis.sampling.batches import Batches
from fracas.analysis.sampling.by_kernel import sample_by_kernel
from fracas.analysis.sampling.precision import error_of_wins, with_variances
from fracas.analysis.sampling.sharing import in_order
from fracas.analysis.sampling.simulator import TRIAL_FIGHTS, Simulator
from fracas.core.kernel import Totals
from fracas.core.position import GameState

PRECISION = 0.01  # half the width of the 95% interval
USUAL_SAMPLES = 10_000  # so many give that precision to any chance, even with separate dice
_FEWEST_PIECES = 10  # before the precision is judged
_FIRST_GUESS = 16  # at the pieces that will be needed
_MOST_GROUPS = 32  # further pieces are added to these, since each costs a summary of its own


def sample(
    system: str,
    game_state: GameState,
    rounds: int | None,
    samples: int | None,
    seed: int,
    progress: ShareDone,
) -> Odds:
    game, wanted = game_state.game, samples or USUAL_SAMPLES
    summary = partial(summarise, system, game, rounds=rounds, seed=seed)
    cores()  # a bad setting is refused however small the job
    # The choice rests on the job alone, since a kernel draws other dice from the same seed.
    if (kernel := kernel_of(game)) and kernel.repays_sampling(game_state.state, rounds, wanted):
        return summary(sample_by_kernel(kernel, game_state, rounds, wanted, seed, progress))
    simulator = Simulator(game_state, rounds)
    if not samples:
        simulator.trial()
        wanted = min(wanted, TRIAL_FIGHTS * max(1, game.most_sampled_steps // (simulator.steps + 1)))
    batches = Batches(simulator, seed, wanted)
    groups = _play(batches, not samples and batches.size > 1, progress)
    return with_variances(summary, groups) if batches.size > 1 else summary(Totals.of(groups))


def _play(batches: Batches, may_stop: bool, progress: ShareDone) -> list[Totals]:
    groups: list[Totals] = []
    expected, share = min(batches.pieces, _FIRST_GUESS if may_stop else batches.pieces), 0.0
    with closing(in_order(batches, lambda: expected, lambda: progress(share))) as pieces:
        for played, totals in enumerate(pieces, 1):
            if played <= _MOST_GROUPS:
                groups.append(totals)
            else:
                groups[played % _MOST_GROUPS].add(totals)
            if may_stop and played >= _FEWEST_PIECES:
                if (error := error_of_wins(groups)) <= PRECISION:
                    break
                expected = min(batches.pieces, 1 + int(played * (error / PRECISION) ** 2))
            progress(share := max(share, played / expected))
    progress(1.0)
    return groups
