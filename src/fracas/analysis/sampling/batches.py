"""The fights of a sample in batches. Each batch has its own seed, so any process can play any of them."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil

from fracas.analysis.result import FEWEST_EVENED
from fracas.analysis.sampling.simulator import Simulator, unheard
from fracas.core.kernel import Totals

LARGEST = 125  # fights. A larger batch evens out more, but leaves fewer to judge the precision by

_FEWEST = 16  # batches, in a sample that is played to its end
_PIECES = 200  # a piece is one batch, or several in a sample so large that it would have more pieces
_MOST_IN_A_PIECE = 16


class Batches:
    def __init__(self, simulator: Simulator, seed: int, fights: int) -> None:
        self.simulator, self._seed, self._fights = simulator, seed, fights
        self.size = min(LARGEST, fights // _FEWEST) if fights >= FEWEST_EVENED else 1
        self._piece = self.size * min(_MOST_IN_A_PIECE, ceil(fights / self.size / _PIECES))
        self.pieces = ceil(fights / self._piece)

    def play(self, piece: int, beat: Callable[[], None] = unheard) -> Totals:
        totals, fights = Totals(), range(self._fights)[piece * self._piece :][: self._piece]
        with _no_collecting():
            for first in fights[:: self.size]:
                self.simulator.play(
                    min(self.size, fights.stop - first), f"{self._seed}:{first}", totals, beat
                )
        return totals


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Python's collector would search the remembered states again and again, and find nothing to free."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
