"""Dice as a scenario writes them in the place of a number, such as 2D6+12."""

import re
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, NewType

from pydantic import AfterValidator, Discriminator, Tag

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import shown
from fracas.core.table import Table

MOST_DICE = 20
_DICE = re.compile(r"([-+]?)([0-9]{0,4})D([0-9]{0,4})([-+][0-9]{1,4})?")


class Dice(NamedTuple):
    number: int
    sides: int
    bonus: int
    sign: int

    def __str__(self) -> str:
        return f"{'-' * (self.sign < 0)}{self.number}D{self.sides}{f'{self.bonus:+}' if self.bonus else ''}"

    @property
    def values(self) -> list[int]:
        """All that it can give, lowest first."""
        totals = range(self.number, self.number * self.sides + 1)
        return sorted(self.sign * total + self.bonus for total in totals)

    def roll(self, table: Table, purpose: str, who: str) -> int:
        return self.sign * table.roll(self.number, purpose, who, self.sides) + self.bonus


def looks_like_dice(value: object) -> bool:
    return isinstance(value, str) and bool(re.match(r"[-+−0-9\s]*[dD](?![a-zA-Z])", value))


@lru_cache(maxsize=1024)
def read_dice(text: str) -> Dice:
    if not (found := _DICE.fullmatch("".join(text.split()).upper().replace("−", "-"))):
        raise InputError(_("write dice as 1D6 or 2D6+12, not {value}", value=shown(text)))
    dice = Dice(int(found[2] or 1), int(found[3] or 6), int(found[4] or 0), -1 if found[1] == "-" else 1)
    if not (1 <= dice.number <= MOST_DICE and 2 <= dice.sides <= 6):
        text = _("give 1 to {limit} dice of 2 to 6 sides, not {value}", limit=MOST_DICE, value=shown(text))
        raise InputError(text)
    if dice.sign < 0 < dice.bonus:
        more = dice._replace(bonus=-dice.bonus)
        raise InputError(
            _("{value} is ambiguous: to take off both, write {dice}", value=shown(text), dice=more)
        )
    return dice


def _tidied(text: str) -> str:
    return str(read_dice(text))


def _branch(value: object) -> str:
    return "dice" if looks_like_dice(value) else "number"


Written = NewType("Written", str)
DiceText = Annotated[Written, AfterValidator(_tidied), Tag("dice")]
# For a union of `DiceText` and a type tagged "number", so that a bad value gets only the message that fits.
NUMBER_OR_DICE = Discriminator(_branch)


def or_dice(number: Any) -> Any:
    return Annotated[Annotated[number, Tag("number")] | DiceText, NUMBER_OR_DICE]
