"""The running totals of how fights turn out, in probability or in counts of samples."""

from collections.abc import Hashable
from typing import Any

from fracas.core.game import Ending, Game
from fracas.core.kernel import Totals

STILL_FIGHTING = Ending(None, "still_fighting")
STALEMATE = Ending(None, "stalemate")
TOO_LONG = Ending(None, "too_long")


class Ledger(Totals):
    def record(self, game: Game[Any], state: Any, ending: Ending, weight: float) -> None:
        self.endings[ending.winner, ending.reason] += weight
        standings = self.standings
        for who, (fate, remaining) in enumerate(game.standing(state)):
            standings[who, fate, remaining] += weight

    def tally(self, key: tuple[Hashable, ...], round: int, weight: float) -> None:
        self.tallies[key] += weight
        if round == 1:
            self.first_round[key] += weight
