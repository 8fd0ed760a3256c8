"""Sampled odds: batches of fights, until the chance of each side to win is known well enough."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from fracas.analysis.optional import has_kernels, kernel_of
from fracas.analysis.parallel import cores
from fracas.analysis.result import Odds, ShareDone, summarise
from fracas.analysis.sampling.batches import Batches, Piece
from fracas.analysis.sampling.by_kernel import sample_by_kernel
from fracas.analysis.sampling.hand_over import HandOver
from fracas.analysis.sampling.precision import error_of_wins, with_variances
from fracas.analysis.sampling.sharing import in_order
from fracas.analysis.sampling.simulator import Simulator
from fracas.analysis.separate import Unsolved, only_of, together
from fracas.core.game import Game
from fracas.core.kernel import TooLarge, Totals

PRECISION = 0.01  # half the width of the 95% interval
USUAL_SAMPLES = 10_000  # so many give that precision to any chance, even with separate dice
_LIKELY_SAMPLES = 2500  # that it takes with even dice
_FEWEST_SAMPLES = 16
_FEWEST_PIECES = 10  # before the precision is judged
_FIRST_GUESS = 16  # at the pieces that will be needed
_MOST_GROUPS = 32  # further pieces are added to these, since each costs a summary of its own
_WORTH_A_KERNEL = 100_000  # steps saved


def sample(
    system: str,
    game: Game[Any],
    fights: Sequence[Unsolved],
    rounds: int | None,
    samples: int | None,
    seed: int,
    progress: ShareDone,
    solved: Sequence[Totals] = (),
    may_hand_over: bool = False,
) -> Odds:
    """The game is made up of these fights, and of any others that have been solved exactly."""
    wanted, (game_state, _combatants) = samples or USUAL_SAMPLES, fights[0]
    summary = partial(summarise, system, game, rounds=rounds, seed=seed)
    cores()  # a bad setting is refused however small the job
    # The choice rests on the job alone, since a kernel draws other dice from the same seed.
    if (kernel := kernel_of(game)) and kernel.repays_sampling(game_state.state, rounds, wanted):
        return summary(sample_by_kernel(kernel, game_state, rounds, wanted, seed, progress))
    simulators = [Simulator(each.game_state, rounds) for each in fights]
    hand_overs = [HandOver(each.game_state.game, rounds) for each in fights]

    def totals_of(piece: Piece) -> Totals:
        for (totals, handed), hand_over, fight in zip(piece, hand_overs, fights, strict=True):
            totals.add(hand_over.finish(handed))
            only_of(totals, fight.combatants)
        return together(game, [*(each.totals for each in piece), *solved])

    def odds() -> Odds:
        steps = 0 if samples else sum(each.trial().steps for each in simulators)
        most = max(_FEWEST_SAMPLES, int(game.most_sampled_steps / steps)) if steps else wanted
        batches = Batches(simulators, seed, min(wanted, most))
        groups = _play(batches, totals_of, not samples and batches.size > 1, progress)
        return with_variances(summary, groups) if batches.size > 1 else summary(Totals.of(groups))

    if may_hand_over and has_kernels():
        for each in simulators:
            each.hands_over = _repays_handing_over(each, samples or _LIKELY_SAMPLES)
    with suppress(TooLarge):
        return odds()
    for each in simulators:
        each.hands_over = False
    return odds()


def _repays_handing_over(simulator: Simulator, fights: int) -> bool:
    if fights < _FEWEST_SAMPLES or fights * (whole := simulator.trial().steps) < _WORTH_A_KERNEL:
        return False
    simulator.hands_over = True
    return fights * (whole - simulator.trial().steps) >= _WORTH_A_KERNEL


def _play(
    batches: Batches, totals_of: Callable[[Piece], Totals], may_stop: bool, progress: ShareDone
) -> list[Totals]:
    groups: list[Totals] = []
    expected, share = min(batches.pieces, _FIRST_GUESS if may_stop else batches.pieces), 0.0
    with closing(in_order(batches, lambda: expected, lambda: progress(share))) as pieces:
        for played, totals in enumerate(map(totals_of, pieces), 1):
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
