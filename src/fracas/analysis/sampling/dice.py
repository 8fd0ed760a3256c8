"""Dice that fall evenly over the fights of a batch.

Fights that are about to make the same roll take their random numbers in turn from one sequence, which goes
round the range from 0 to 1 in equal strides. So about as many of them roll high as should, and a batch strays
from the true odds much less than separate fights would. Each sequence starts at a random point, and no fight
takes two numbers from it, so every fight still has fair and independent dice.
"""

from bisect import bisect
from itertools import product
from random import Random
from typing import Any

from fracas.core.dice import Spread


def _continued_fraction(terms: tuple[int, ...]) -> float:
    return 1 / (terms[0] + _continued_fraction(terms[1:])) if terms else (5**0.5 - 1) / 2


# Small terms keep a stride far from every simple fraction, so that its multiples never bunch. Rolls need
# different strides, or the fights that roll high on one would all roll alike on the next.
_STRIDES = [_continued_fraction(terms) for terms in product((1, 2), repeat=7)]


class EvenDice:
    def __init__(self) -> None:
        self.generator = Random()
        self._sequences: dict[int, list[float]] = {}  # the latest number of each, and its stride
        self._rolled = 0  # a hash of what the fight in hand has rolled in this step

    def next_step(self) -> None:
        self._sequences = {}

    def next_fight(self) -> None:
        self._rolled = 0

    def draw(self, spread: Spread[Any]) -> int:
        """The place of a result. Two rolls count as the same if they follow the same results in the step,
        and have the same first result, as pools of any size do."""
        if not spread.cumulative:  # it has only one result
            return 0
        key = hash((self._rolled, spread.results[0]))
        if (sequence := self._sequences.get(key)) is None:
            random = self.generator.random
            sequence = self._sequences[key] = [random(), _STRIDES[int(random() * len(_STRIDES))]]
        sequence[0] = number = (sequence[0] + sequence[1]) % 1
        place = bisect(spread.cumulative, number)
        self._rolled = hash((self._rolled, place))
        return place
