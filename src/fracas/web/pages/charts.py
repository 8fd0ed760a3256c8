"""Chances as lines. The page's own colours are used, so that a chart follows its theme."""

from collections.abc import Sequence
from typing import NamedTuple

from nicegui import ui

from fracas.core.events import Json
from fracas.core.language import _


class Dot(NamedTuple):
    x: float
    chance: float
    text: str  # shown when it is pointed at


def chance_chart(label: str) -> ui.echart:
    chart = ui.echart({}, renderer="svg").classes("chart")
    chart.props.update({"role": "img", "aria-label": label})
    return chart


def plot(chart: ui.echart, lines: Sequence[Sequence[Dot]], x_axis: Json, *, marked: bool = False) -> None:
    """A line for each side. The second is dashed, so that colour is not needed."""
    quiet, rule = {"color": "var(--soft)", "fontSize": 13}, {"lineStyle": {"color": "var(--line)"}}
    axis = {"type": "value", "axisLine": rule | {"onZero": False}, "axisTick": {"show": False}}
    chart.options.clear()
    chart.options.update(
        animation=False,
        textStyle={"fontFamily": "inherit"},
        grid={"left": 48, "right": 16, "top": 12, "bottom": 44},
        # As rich text, a name is drawn as text and never read as HTML.
        tooltip={
            "trigger": "axis",
            "renderMode": "richText",
            "confine": True,
            ":formatter": "(dots) => dots.map((dot) => dot.data.name.replace(/[{}]/g, '')).join('\\n')",
        },
        xAxis=axis
        | {"splitLine": {"show": False}, "nameLocation": "middle", "nameGap": 28, "nameTextStyle": quiet}
        | x_axis
        | {"axisLabel": quiet | x_axis.get("axisLabel", {})},
        yAxis=axis
        | {
            "min": 0,
            "max": 100,
            "interval": 25,
            "splitLine": rule,
            "axisLabel": quiet | {"formatter": _("{number}%", number="{value}")},
        },
        series=[
            {
                "type": "line",
                "data": [
                    {"value": [each.x, round(100 * each.chance, 2)], "name": each.text} for each in dots
                ],
                "symbol": ("circle", "diamond")[side],
                "symbolSize": 9,
                "showSymbol": marked or len(dots) == 1,
                "itemStyle": {"color": f"var(--side-{side})"},
                "lineStyle": {"width": 2.5, "type": ("solid", "dashed")[side]},
                "emphasis": {"disabled": True},
            }
            for side, dots in enumerate(lines)
        ],
    )
    chart.update()
