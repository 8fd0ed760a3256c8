"""A plan's matrix as text: short names, and cells that show their heat without colour."""

import re
from collections.abc import Sequence
from math import ceil

from fracas.analysis.plan.matchups import Result
from fracas.core.language import _

HEAVY = 100  # victory points
CELL = 4  # characters, with the gap before it
_MARKS = {2: "▲", 1: "△", 0: "·", -1: "▽", -2: "▼"}


def heat(result: Result) -> int:
    """From -2, a heavy loss, to 2."""
    return result.verdict and result.verdict * (1 + (abs(round(result.net)) >= HEAVY))


def cell(result: Result) -> str:
    if result.failed:
        return "×"
    return _MARKS[heat(result)] + (str((abs(round(result.net)) + 5) // 10) if result.verdict else "")


def widest_margin(results: Sequence[Result]) -> str:
    """In tens, as the cells are."""
    margin = max((each.margin for each in results if not each.failed), default=0)
    return f"±{ceil(margin / 10)}" if margin else ""


def key() -> str:
    return _(
        "In tens of victory points: ▲ gains {heavy} or more, △ gains, · is even or too close to call, "
        "▽ loses, ▼ loses {heavy} or more. ± is the widest 95% interval in the row.",
        heavy=HEAVY,
    )


def initials(names: Sequence[str]) -> list[str]:
    """Three characters for each, all different."""
    found: list[str] = []
    for name in names:
        words = re.findall(r"[A-Za-zÀ-ÖØ-öø-ÿ][\w'’]*", name, re.ASCII if name.isascii() else 0)
        words = [each for each in words if each[0].isupper()] or words or ["U"]
        letters = "".join(each[0] for each in words[-3:]) if words[1:] else words[0][:3]
        number = "".join(re.findall(r" ([0-9]{1,2})\*?$", name))
        tries = [number, *map(str, range(2, 1000))]
        found.append(next(short for each in tries if (short := letters[: 3 - len(each)] + each) not in found))
    return found


def shortened(name: str, most: int) -> str:
    """It keeps the number or the star at its end, which tells it from others."""
    if len(name) <= most:
        return name
    tail = re.findall(r"(?: [0-9]{1,3})?\*?$", name)[0]
    return name[: most - len(tail) - 1].rstrip() + "…" + str(tail)
