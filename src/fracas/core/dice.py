"""The chances of each result of a roll."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import accumulate, compress, product
from typing import Generic, TypeVar

T = TypeVar("T")

# The weight of a pool's likeliest result. Those that would weigh under 1 are left out, so that the work for a
# huge pool grows only with its spread. No pool of under 70 dice loses any.
_LIKELIEST = 10**60


class Spread(Generic[T]):
    """Results and their chances, which sum to 1."""

    __slots__ = ("chances", "cumulative", "results")

    def __init__(self, weights: Mapping[T, float]) -> None:
        whole = sum(weights.values())
        self.results = tuple(compress(weights, weights.values()))
        self.chances = tuple([weight / whole for weight in weights.values() if weight])
        # The last bound is left out, so that rounding can never carry a draw past the end.
        self.cumulative = tuple(accumulate(self.chances[:-1]))


@lru_cache(maxsize=1024)
def totals(dice: int, sides: int = 6) -> Spread[int]:
    # From the lowest total up, by Miller's recurrence for the power of a polynomial. The halves mirror.
    ways, span = [1], dice * (sides - 1)
    for n in range(1, span // 2 + 1):
        ways.append(sum([((dice + 1) * j - n) * ways[n - j] for j in range(1, min(sides, n + 1))]) // n)
    least = ways[-1] // _LIKELIEST
    weights = {dice + n: ways[min(n, span - n)] for n in range(span + 1)}
    return Spread({total: weight for total, weight in weights.items() if weight > least})


@cache
def sorted_faces(dice: int) -> Spread[tuple[int, ...]]:
    return Spread(Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice)))


@lru_cache(maxsize=4096)
def binomial(dice: int, good: int, sides: int = 6) -> Spread[int]:
    """How many dice show one of `good` faces."""
    bad, likeliest = sides - good, min(dice, (dice + 1) * good // sides)
    weights = {likeliest: _LIKELIEST}
    count = likeliest
    while count < dice and weights[count]:
        weights[count + 1] = weights[count] * (dice - count) * good // ((count + 1) * bad)
        count += 1
    count = likeliest
    while count > 0 and weights[count]:
        weights[count - 1] = weights[count] * count * bad // ((dice - count + 1) * good)
        count -= 1
    return Spread(dict(sorted(weights.items())))
