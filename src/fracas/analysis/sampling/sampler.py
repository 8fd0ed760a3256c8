"""Sampled odds: batches of fights, until the chance of each side to win is known well enough."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from fracas.analysis.optional import has_kernels, kernel_of
from fracas.analysis.parallel import cores
from fracas.analysis.result import FEWEST_EVENED, Odds, ShareDone, summarise
from fracas.analysis.sampling.batches import Batches, Piece
from fracas.analysis.sampling.by_kernel import sample_by_kernel
from fracas.analysis.sampling.hand_over import HandOver
from fracas.analysis.sampling.precision import error_of_wins, with_variances
from fracas.analysis.sampling.sharing import in_order
from fracas.analysis.sampling.simulator import Simulator
from fracas.analysis.separate import SplitGame, only_of, together
from fracas.core.game import Game
from fracas.core.kernel import TooLarge, Totals

PRECISION = 0.01  # half the width of the 95% interval
USUAL_SAMPLES = 10_000  # so many give that precision to any chance, even with separate dice
_LIKELY_SAMPLES = 2000  # that it takes with even dice
_LONG = 35  # steps in a fight. Dice even out less over so many
_FEWEST_SAMPLES = 16
_FEWEST_PIECES = 10  # before the precision is judged
_FIRST_GUESS = 16  # at the pieces that will be needed
_MOST_GROUPS = 32  # further pieces are added to these, since each costs a summary of its own
_WORTH_A_KERNEL = 80_000  # steps saved, which take about as long as it does to load and make its tables


def sample(
    system: str, split: SplitGame, rounds: int | None, samples: int | None, seed: int, progress: ShareDone
) -> Odds:
    game, game_state, wanted = split.game, split.unsolved[0].game_state, samples or USUAL_SAMPLES
    cores()  # a bad setting is refused however small the job
    # The choice rests on the job alone, since a kernel draws other dice from the same seed.
    if (kernel := kernel_of(game)) and kernel.repays_sampling(game_state.state, rounds, wanted):
        totals = sample_by_kernel(kernel, game_state, rounds, wanted, seed, progress)
        return summarise(system, game, totals, rounds, seed)
    try:
        return _Sample(split, rounds, samples, seed).odds(system, progress)
    except TooLarge:  # a kernel has met something that it leaves to the rules
        return _Sample(split._replace(may_hand_over=False), rounds, samples, seed).odds(system, progress)


class _Sample:
    def __init__(self, split: SplitGame, rounds: int | None, samples: int | None, seed: int) -> None:
        self._split, self._rounds, self._seed = split, rounds, seed
        self._hand_overs = [HandOver(each.game_state.game, rounds) for each in split.unsolved]
        simulators = [Simulator(each.game_state, rounds) for each in split.unsolved]
        for each in simulators if split.may_hand_over and has_kernels() else ():
            _hand_over_if_it_pays(each, samples or _LIKELY_SAMPLES)
        most, likely = samples or _affordable(split.game, simulators), samples or _likely(simulators)
        self._batches = Batches(simulators, seed, most, likely)
        self._may_stop = not samples and self._batches.size > 1

    def odds(self, system: str, progress: ShareDone) -> Odds:
        game, groups = self._split.game, self._play(progress)
        if self._batches.size > 1:
            return with_variances(system, game, groups, self._rounds, self._seed)
        return summarise(system, game, Totals.of(groups), self._rounds, self._seed)

    def _play(self, progress: ShareDone) -> list[Totals]:
        batches, groups = self._batches, list[Totals]()
        expected, share = min(batches.pieces, _FIRST_GUESS if self._may_stop else batches.pieces), 0.0
        with closing(in_order(batches, lambda: expected, lambda: progress(share))) as pieces:
            for played, totals in enumerate(map(self._totals, pieces), 1):
                if played <= _MOST_GROUPS:
                    groups.append(totals)
                else:
                    groups[played % _MOST_GROUPS].add(totals)
                if self._may_stop and played >= _FEWEST_PIECES:
                    if (error := error_of_wins(groups)) <= PRECISION:
                        break
                    expected = min(batches.pieces, 1 + int(played * (error / PRECISION) ** 2))
                progress(share := max(share, played / expected))
        progress(1.0)
        return groups

    def _totals(self, piece: Piece) -> Totals:
        """Of the whole game."""
        split, sampled = self._split, []
        for (totals, handed), hand_over, fight in zip(piece, self._hand_overs, split.unsolved, strict=True):
            totals.add(hand_over.finish(handed))
            sampled.append(only_of(totals, fight.combatants))
        return together(split.game, [*sampled, *split.solved])


def _affordable(game: Game[Any], simulators: Sequence[Simulator]) -> int:
    """The most fights to sample, which is fewer if they are very long."""
    steps = max(1, sum(each.trial().steps for each in simulators))
    return max(_FEWEST_SAMPLES, min(USUAL_SAMPLES, int(game.most_sampled_steps / steps)))


def _likely(simulators: Sequence[Simulator]) -> int:
    """The fights that the precision will take: twice as many if they are long and may go either way."""
    for totals, steps in (each.trial() for each in simulators):
        won = sum(fights for (winner, _reason), fights in totals.endings.items() if winner == 0)
        if steps >= _LONG and 0.15 * totals.weight < won < 0.85 * totals.weight:
            return 2 * _LIKELY_SAMPLES
    return _LIKELY_SAMPLES


def _hand_over_if_it_pays(simulator: Simulator, fights: int) -> None:
    """Tries a few fights both ways."""
    if fights >= FEWEST_EVENED and fights * (steps := simulator.trial().steps) >= _WORTH_A_KERNEL:
        simulator.hands_over = True
        saved = fights * (steps - simulator.trial().steps)
        simulator.hands_over = saved >= _WORTH_A_KERNEL
