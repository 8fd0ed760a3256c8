"""What the pending roll needs, and what each score would mean.

The rules themselves are tried with the scores, so that what is shown cannot differ from what they will do.
"""

from functools import cache
from itertools import groupby
from typing import NamedTuple

from fracas.core.prompt import Prompt
from fracas.referee.referee import Referee

_MOST_SCORES = 20


class Band(NamedTuple):
    """Scores in a row that mean the same."""

    low: int
    high: int
    meaning: str


class RollGuide(NamedTuple):
    needs: str = ""
    bands: tuple[Band, ...] = ()


def guide_to(referee: Referee) -> RollGuide:
    """A pool's prompt has its own score, and needs no guide."""
    prompt, display = referee.pending, referee.rules.display
    if not prompt or prompt.kind != "roll" or prompt.need:
        return RollGuide()
    if not (told := referee.would_tell(_faces(prompt, prompt.dice))):
        return RollGuide()
    needs, totals = display.roll_needs(told), range(prompt.dice, prompt.dice * prompt.sides + 1)
    by_total = prompt.shorthand == "total" or prompt.dice <= 2
    if not by_total or len(totals) > _MOST_SCORES or not display.roll_meaning(prompt, told):
        return RollGuide(needs)

    @cache
    def meaning(total: int) -> str:
        told = referee.would_tell(_faces(prompt, total))
        return display.roll_meaning(prompt, told) if told else ""

    def meanings(low: int, high: int) -> list[str]:
        """Totals between two that mean the same need no trial. One die's faces may come in any order."""
        if low == high or (prompt.dice > 1 and meaning(low) == meaning(high)):
            return [meaning(low)] * (high - low + 1)
        middle = (low + high) // 2
        return meanings(low, middle) + meanings(middle + 1, high)

    found = dict(zip(totals, meanings(totals[0], totals[-1]), strict=True))
    runs = ((text, list(same)) for text, same in groupby(totals, found.__getitem__))
    return RollGuide(needs, tuple(Band(same[0], same[-1], text) for text, same in runs if text))


def _faces(prompt: Prompt, total: int) -> list[int]:
    """As uneven as can be, since a double may do something of its own."""
    spare, step = total - prompt.dice, prompt.sides - 1
    return [1 + max(0, min(step, spare - die * step)) for die in range(prompt.dice)]
