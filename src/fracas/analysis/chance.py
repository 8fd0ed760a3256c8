"""What the exact and sampling tables share: every question becomes one draw from a spread."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from fracas.core.dice import Spread, binomial, sorted_faces, totals
from fracas.core.table import Table

T = TypeVar("T")


class ChanceTable(Table):
    @abstractmethod
    def draw(self, spread: Spread[T]) -> T: ...

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> int:
        return self.draw(totals(dice, sides))

    def faces(self, dice: int, purpose: str, who: str) -> tuple[int, ...]:
        return self.draw(sorted_faces(dice))

    def successes(self, dice: int, need: int, purpose: str, who: str) -> int:
        if not dice or need > 6:
            return 0
        return dice if need <= 1 else self.draw(binomial(dice, 7 - need))

    def successes_and_sixes(self, dice: int, need: int, purpose: str, who: str) -> tuple[int, int]:
        if not dice or need > 6:
            return 0, 0
        successes = self.successes(dice, need, purpose, who)
        return successes, self.draw(binomial(successes, 1, 7 - max(1, need)))

    def roll_off(self, purpose: str, contenders: Sequence[str]) -> int:
        return self.draw(totals(1, len(contenders))) - 1

    def choose(self, tactic: T, choice: Any, /, *args: Any, **kwargs: Any) -> T:
        return tactic
