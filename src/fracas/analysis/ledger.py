"""The running totals of how fights turn out, in probability or in counts of samples."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from fracas.core.system import Ending, Game

STILL_FIGHTING = Ending(None, "still_fighting")
STALEMATE = Ending(None, "stalemate")
TOO_LONG = Ending(None, "too_long")


def _weights() -> defaultdict[Any, float]:
    return defaultdict(float)


@dataclass
class Ledger:
    endings: defaultdict[tuple[int | None, str], float] = field(default_factory=_weights)  # winner, reason
    standings: defaultdict[tuple[int, str, int], float] = field(default_factory=_weights)  # who, fate, left
    lengths: defaultdict[int, float] = field(default_factory=_weights)  # of the fights that end
    tallies: defaultdict[tuple[Hashable, ...], float] = field(default_factory=_weights)
    first_round: defaultdict[tuple[Hashable, ...], float] = field(default_factory=_weights)
    unexplored: float = 0.0

    def record(self, game: Game[Any], state: Any, ending: Ending, weight: float) -> None:
        self.endings[ending.winner, ending.reason] += weight
        standings = self.standings
        for who, (fate, remaining) in enumerate(game.standing(state)):
            standings[who, fate, remaining] += weight

    def tally(self, key: tuple[Hashable, ...], round: int, weight: float) -> None:
        self.tallies[key] += weight
        if round == 1:
            self.first_round[key] += weight
