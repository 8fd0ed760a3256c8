"""Fits a few thresholds to best play in one encounter, so that a reader can follow it from a table."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fracas.core.events import Json
from fracas.systems.gamebook.kernel.run_rounds import LuckChoice

_SLIGHT = 1e-5  # a rule that adds less than this to the chance to finish is not worth remembering


class Gains:
    """What each option adds to the chance to finish, against its alternative, wherever best play meets it."""

    def __init__(self) -> None:
        self.meal: defaultdict[int, float] = defaultdict(float)  # by the stamina that is missing
        self.potion: defaultdict[int, float] = defaultdict(float)  # by what is missing of its score
        self.escape: defaultdict[int, float] = defaultdict(float)  # by stamina
        self._blows: defaultdict[int, float] = defaultdict(float)  # by Luck
        self._wounds: defaultdict[int, defaultdict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )  # by stamina first

    def of_luck(self, choice: LuckChoice, stamina: int, by_luck: NDArray[np.float64]) -> None:
        left = stamina - choice.stamina if choice.is_wounded else choice.stamina
        if choice.damage < left:  # otherwise the table's standing advice applies
            gains = self._wounds[left] if choice.is_wounded else self._blows
            for luck, gain in enumerate(by_luck[choice.spent :].tolist()):
                gains[luck] += gain

    def tactics(self, has_luck: bool) -> Json:
        """The thresholds that gather the most gain. None takes away one that the hero has of his own."""
        escape = _from_the_top((-stamina, gain) for stamina, gain in self.escape.items())[1]
        found: Json = {
            "eat_when_missing": _from_the_top(self.meal.items())[1],
            "drink_when_missing": _from_the_top(self.potion.items())[1],
            "escape_at": -escape or None,
            "surrender_at": None,
        }
        if not has_luck:
            return found
        total: defaultdict[int, float] = defaultdict(float)
        most, luck, stamina = 0.0, 0, 0
        for left in sorted(self._wounds):
            for each, gain in self._wounds[left].items():
                total[each] += gain
            gain, least = _from_the_top(total.items())
            if gain > most * 1.01:
                most, luck, stamina = gain, least, left
        return found | {
            "luck": "to survive",
            "luck_on_blows": _from_the_top(self._blows.items())[1] or None,
            "luck_on_wounds": luck or None,
            "luck_at_stamina": stamina or None,
        }


def _from_the_top(gains: Iterable[tuple[int, float]]) -> tuple[float, int]:
    """The most that is gained by acting at every value from some value up, and that value; 0 for never."""
    total, most, least = 0.0, _SLIGHT, 0
    for value, gain in sorted(gains, reverse=True):
        total += gain
        if total > most * (1 + 1e-9):
            most, least = total, value
    return (most if least else 0.0), least
