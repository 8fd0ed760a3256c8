"""Reads what a sweep varies: `Warriors.models=15..30`, `Hero.skill=6..12 by 2`, `Hero.luck=7,9`."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from fracas.core.changes import Change, read_change, read_value
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.spelling import shown

MOST_CELLS = 1_000_000

_NUMBER = r"([-+]?\d{1,9}(?:\.\d{1,6})?)"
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
    values = {repr(value): value for item in items for value in _values(item)}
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
    first, last, step = Decimal(found[1]), Decimal(found[2]), abs(Decimal(found[3] or 1))
    if not step:
        raise InputError(_("the step of {text} must not be 0", text=shown(item)))
    count = int(abs(last - first) / step) + 1
    check_cells(count)
    kind = float if first % 1 or step % 1 else int
    return [kind(first + number * (step if last > first else -step)) for number in range(count)]


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(_("that makes {count} fights; the limit is {limit}", count=count, limit=MOST_CELLS))
