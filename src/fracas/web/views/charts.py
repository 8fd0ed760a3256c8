"""Chances as lines, in SVG. The style sheet colours them, so that a chart follows the page's theme."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from fracas.core.language import _
from fracas.web.views.markup import Content, tag

_WIDTH, _HEIGHT = 400, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 386, 22, 148
_MOST_TICKS = 10
_LONGEST_TIP = 52


class Dot(NamedTuple):
    x: float
    chance: float
    text: str  # shown when it is pointed at


class Axis(NamedTuple):
    name: str
    low: int
    high: int

    def place(self, x: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (x - self.low) / (self.high - self.low or 1)


def _height(chance: float) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * chance


def chance_chart(label: str, lines: Sequence[Sequence[Dot]], axis: Axis, *, marked: bool = False) -> Markup:
    """A line for each side. The second is dashed, so that colour is not needed."""
    drawn = (_line(side, dots, axis, marked or len(dots) == 1) for side, dots in enumerate(lines))
    return tag(
        "svg", "chart", _grid(axis), drawn, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=label
    )


def _grid(axis: Axis) -> Iterator[Markup]:
    for percent in range(0, 101, 25):
        y = _height(percent / 100)
        yield tag("path", "grid", d=f"M{_LEFT} {y}H{_RIGHT}")
        yield tag("text", "end", _("{number}%", number=percent), x=_LEFT - 6, y=y + 4)
    for x in range(axis.low, axis.high + 1, ceil((axis.high - axis.low + 1) / _MOST_TICKS)):
        yield tag("text", "", str(x), x=axis.place(x), y=_BOTTOM + 18)
    yield tag("text", "", axis.name, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 5)


def _line(side: int, dots: Sequence[Dot], axis: Axis, marked: bool) -> Content:
    spots = [(axis.place(each.x), _height(each.chance)) for each in dots]
    marks = (
        tag(
            "g",
            "dot" + " marked" * marked,
            tag("title", "", dot.text),
            tag("circle", cx=x, cy=y, r=4),
            tag("text", "tip", dot.text.replace("\n", " · ")[:_LONGEST_TIP], x=_WIDTH / 2, y=12),
            tabindex=-1,
        )
        for dot, (x, y) in zip(dots, spots, strict=True)
    )
    path = tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in spots))
    return tag("g", f"side-{side}", path, marks)
