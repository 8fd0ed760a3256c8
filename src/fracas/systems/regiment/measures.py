"""Lengths, and numbers that are rolled for."""

import re
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json, summed
from fracas.core.scenario.spelling import shown
from fracas.core.table import Table
from fracas.systems.regiment.phrasebook import _

CM_TO_THE_INCH = 2.5  # the game's own rate
MM_TO_THE_INCH = 25.4  # for bases, which are real objects
HAIR = 1e-6  # mm that rounding may put between two bases that touch
CERTAIN, IMPOSSIBLE = 1, 7  # as what a die needs


class Dice(NamedTuple):
    """A number that may be rolled for: `number` dice of `sides`, and `plus`."""

    number: int = 0
    sides: int = 6
    plus: int = 0

    @classmethod
    def of(cls, written: int | str) -> "Dice":
        if isinstance(written, int):
            return cls(plus=written)
        if not (found := re.fullmatch(r"(\d{0,2})D([36])([+-]\d{1,2})?", written)):
            raise InputError(
                _("must be a number or dice such as D3 or 2D6+1, not {value}", value=shown(written))
            )
        return cls(int(found[1] or 1), int(found[2]), int(found[3] or 0))

    @property
    def most(self) -> int:
        return self.number * self.sides + self.plus

    def times(self, count: int) -> "Dice":
        return Dice(self.number * count, self.sides, self.plus * count)

    def __str__(self) -> str:
        if not self.number:
            return str(self.plus)
        dice = f"{self.number if self.number > 1 else ''}D{self.sides}"
        return f"{dice}{self.plus:+}" if self.plus else dice


def divide_up(total: int, each: int) -> int:
    return (total + each - 1) // each


def lowest_two(table: Table, dice: int, purpose: str, who: str) -> int:
    """The total of the lowest two of some dice."""
    return table.roll(dice, purpose, who) if dice <= 2 else sum(table.faces(dice, purpose, who)[:2])


def test_roll_text(data: Json) -> str:
    """Such a roll as the narration gives it."""
    if "dice" not in data:
        return str(data["total"])
    if data.get("cold"):
        dice = " ".join(map(str, data["dice"]))
        if data.get("highest"):
            return _("{dice}, the highest two making {total}", dice=dice, total=data["total"])
        return _("{dice}, the lowest two making {total}", dice=dice, total=data["total"])
    return f"{summed(data, 0)} = {data['total']}"
