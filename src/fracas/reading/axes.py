"""Reads what a sweep varies: `Warriors.models=15..30`, `Hero.skill=6..12 by 2`, `Hero.luck=7,9`."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.changes import Change, read_change, read_value
from fracas.core.scenario.spelling import shown

MOST_CELLS = 1_000_000

_NUMBER = r"([-+]?\d{1,100}(?:\.\d{1,15})?)"
_RANGE = re.compile(
    rf"{_NUMBER}\s*(?:\.\.\.?|…)\s*{_NUMBER}(?:\s*(?:by|step|par|pas|de|paso|:|\.\.)\s*{_NUMBER})?",
    re.I | re.A,
)
_QUOTED = r""""[^"]*"|(?<![^\s,.=\[{])'[^']*'"""
_PATH = re.compile(rf"((?:{_QUOTED}|[^=\"\[{{])+)=")


class Axis(NamedTuple):
    paths: tuple[tuple[str, ...], ...]  # all take the same value
    values: tuple[Any, ...]

    @property
    def name(self) -> str:
        return " = ".join(str(Change(path, 0)).removesuffix(" = 0") for path in self.paths)

    @property
    def is_numeric(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)


def read_axis(text: str) -> Axis:
    paths, rest = [], text.replace("−", "-")
    while (found := _PATH.match(rest)) and not found[1].endswith("+"):
        paths.append(read_change(found[1] + "=0").path)
        rest = rest[found.end() :]
    items = _split(rest)
    if not paths or not items:
        raise InputError(
            _("write what varies as NAME.KEY=FIRST..LAST or NAME.KEY=A,B,C, not {text}", text=shown(text))
        )
    # One list in brackets is the values themselves. Lists as values come two or more at a time.
    if len(items) == 1 and items[0].startswith("[") and items[0].endswith("]"):
        items = _split(items[0][1:-1]) or items
    if len(items) == 1:  # no value is repeated, and a million take a second to compare
        return Axis(tuple(paths), tuple(_values(items[0])))
    values: dict[str, Any] = {}
    for item in items:
        values |= {repr(value): value for value in _values(item)}
        check_cells(len(values))
    return Axis(tuple(paths), tuple(values.values()))


def _split(text: str) -> list[str]:
    """At the commas that are outside quotes and brackets."""
    items, depth = [""], 0
    for token in re.findall(rf"{_QUOTED}|.", text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token in (",", ";") and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _values(item: str) -> list[Any]:
    if not (found := _RANGE.fullmatch(item)):
        if re.match(r"[-+]?[\d.]*\s*(\.\.|…)|\d+\s*[-–]\s*\d+$", item):
            raise InputError(_("write a range as 15..30 or 15..30 by 5, not {text}", text=shown(item)))
        value = read_value(item)
        return [item if isinstance(value, float) and not abs(value) < float("inf") else value]
    first, last, step = Fraction(found[1]), Fraction(found[2]), abs(Fraction(found[3] or 1))
    if not step:
        raise InputError(_("the step of {text} must not be 0", text=shown(item)))
    count = abs(last - first) // step + 1
    check_cells(count)
    # Counting in whole parts of one keeps 0.1 + 0.2 at 0.3.
    parts = first.denominator * step.denominator
    start, stride = int(first * parts), int(step * parts) * (1 if last > first else -1)
    return [each if parts == 1 else each / parts for each in range(start, start + count * stride, stride)]


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(_("that makes {count} fights; the limit is {limit}", count=count, limit=MOST_CELLS))


def read_chance(text: str) -> float:
    """80%, 80 or 0.8."""
    found = re.fullmatch(r"\s*([0-9]{0,3}[.,]?[0-9]{1,15})\s*(%?)\s*", text)
    number = float(found[1].replace(",", ".")) if found else 0
    chance = number / 100 if found and (found[2] or number > 1) else number
    if not 0 < chance < 1:
        raise InputError(
            _("give a chance above 0% and below 100%, such as 80%, not {text}", text=shown(text))
        )
    return chance
