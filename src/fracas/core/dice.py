"""The chances of each result of a roll."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import accumulate, compress, product
from math import comb
from typing import Generic, TypeVar

T = TypeVar("T")


class Spread(Generic[T]):
    """Results and their chances, which sum to 1."""

    __slots__ = ("chances", "cumulative", "results")

    def __init__(self, weights: Mapping[T, float]) -> None:
        whole = sum(weights.values())
        self.results = tuple(compress(weights, weights.values()))
        self.chances = tuple([weight / whole for weight in weights.values() if weight])
        # The last bound is left out, so that rounding can never carry a draw past the end.
        self.cumulative = tuple(accumulate(self.chances[:-1]))


@cache
def totals(dice: int, sides: int = 6) -> Spread[int]:
    ways = [1]  # from the lowest total up
    for _die in range(dice):
        ways = [sum(ways[max(0, n - sides + 1) : n + 1]) for n in range(len(ways) + sides - 1)]
    return Spread(dict(enumerate(ways, dice)))


@cache
def sorted_faces(dice: int) -> Spread[tuple[int, ...]]:
    return Spread(Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice)))


@lru_cache(maxsize=4096)
def binomial(dice: int, good: int, sides: int = 6) -> Spread[int]:
    """How many dice show one of `good` faces."""
    return Spread({k: comb(dice, k) * good**k * (sides - good) ** (dice - k) for k in range(dice + 1)})
