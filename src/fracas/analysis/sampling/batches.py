"""The fights of a sample in batches. Each batch has its own seed, so any process can play any of them."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from fracas.analysis.result import FEWEST_EVENED
from fracas.analysis.sampling.hand_over import Handed
from fracas.analysis.sampling.simulator import Simulator, Trial, unheard
from fracas.core.kernel import Totals

LARGEST = 250  # fights. A larger batch evens out more, but leaves fewer to judge the precision by

_FEWEST = 16  # batches, among the fights that are likely to be played
_PIECES = 200  # a piece is one batch, or several in a sample so large that it would have more pieces
_MOST_IN_A_PIECE = 16


class Played(NamedTuple):
    totals: Totals
    handed: Handed  # the fights that a kernel is to finish, whose endings the totals lack


Piece = list[Played]  # of each separate fight


class Batches:
    def __init__(self, simulators: Sequence[Simulator], seed: int, fights: int, likely: int) -> None:
        """There are `fights` at most, but the sample is `likely` to stop at about so many."""
        self._simulators, self._seed, self._fights = simulators, seed, fights
        self.size = min(LARGEST, min(fights, likely) // _FEWEST) if fights >= FEWEST_EVENED else 1
        self._piece = self.size * min(_MOST_IN_A_PIECE, ceil(fights / self.size / _PIECES))
        self.pieces = ceil(fights / self._piece)

    def trials(self) -> list[Trial]:
        return [each.trial() for each in self._simulators]

    def play(self, piece: int, beat: Callable[[], None] = unheard) -> Piece:
        found = []
        with _no_collecting():
            for number, simulator in enumerate(self._simulators):
                fights = range(number * self._fights, (number + 1) * self._fights)
                fights, totals, handed = fights[piece * self._piece :][: self._piece], Totals(), Handed()
                for first in fights[:: self.size]:
                    size = min(self.size, fights.stop - first)
                    handed += simulator.play(size, f"{self._seed}:{first}", totals, beat)
                found.append(Played(totals, handed))
        return found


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
