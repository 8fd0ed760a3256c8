"""What all plots share."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from fracas.core.language import _
from fracas.core.scenario.spelling import printable

# Blue and orange stay apart for colour-blind readers.
SIDE_COLOURS = ("#0072b2", "#d55e00")
NEITHER = "#999999"
BALANCE = LinearSegmentedColormap.from_list(
    "balance", [SIDE_COLOURS[1], "#f7f7f7", SIDE_COLOURS[0]]
).with_extremes(bad="#cccccc")

_STYLE: Any = {
    "text.parse_math": False,  # a name may hold dollar signs
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "fracas",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "grid.color": "#e5e5e5",
}
_MOST_LABELS = 40
_lock = Lock()  # Matplotlib's settings are global


def render(draw: Callable[[Figure], None], title: str, notes: Sequence[str], form: str) -> bytes:
    with _lock, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(layout="constrained")
        draw(figure)
        width = figure.get_figwidth()
        figure.suptitle(
            textwrap.fill(printable(title), int(9 * width)), x=0.01, ha="left", size=13, weight="bold"
        )
        footer = textwrap.fill(printable(" ".join(notes)), int(16 * width))
        figure.supxlabel(footer, x=0.01, ha="left", size=8, color="#555555")
        file = io.BytesIO()
        figure.savefig(file, format=form, dpi=150, metadata={"Date": None} if form == "svg" else None)
    return file.getvalue()


def short(name: str, most: int = 28) -> str:
    name = printable(name)
    return name if len(name) <= most else name[: most - 9] + "…" + name[-8:]


def as_percent() -> FuncFormatter:
    return FuncFormatter(lambda value, _place: _("{number}%", number=f"{value * 100:.3g}"))


def chance_axis(axes: Axes, label: str) -> None:
    axes.set(ylim=(-0.02, 1.02), ylabel=label)
    axes.yaxis.set_major_formatter(as_percent())
    axes.grid(axis="y")


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """On the right. Labels are set afterwards, or one that starts with _ would be hidden."""
    shown = axes.legend(handles, ["-"] * len(labels), loc="upper left", bbox_to_anchor=(1, 1))
    for text, label in zip(shown.get_texts(), labels, strict=True):
        text.set_text(short(label))


def heat_map(
    axes: Axes,
    values: Sequence[Sequence[float | None]],
    columns: Sequence[str],
    rows: Sequence[str],
    bounds: tuple[float, float],
    label: Callable[[float], str],
) -> Any:
    """A missing value is grey. The first row is at the top."""
    grid, scale = np.array(values, float), Normalize(*bounds)
    image = axes.imshow(grid, cmap=BALANCE, norm=scale, aspect="auto", interpolation="nearest")
    slanted = max(map(len, columns)) > 4
    for axis, names in ((axes.xaxis, columns), (axes.yaxis, rows)):
        every = -(-len(names) // _MOST_LABELS)
        turned: dict[str, Any] = (
            {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
            if axis is axes.xaxis and slanted
            else {}
        )
        axis.set_ticks(range(0, len(names), every), [short(name) for name in names[::every]], **turned)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if max(grid.shape) <= 25:
        for (row, column), value in np.ndenumerate(grid):
            dark = abs(float(scale(value)) - 0.5) > 0.38
            text = "×" if np.isnan(value) else label(value)
            axes.text(column, row, text, ha="center", va="center", size=8, color="white" if dark else "black")
    return image


def whole_percent(chance: float) -> str:
    return "<1" if chance < 0.005 else ">99" if chance > 0.995 else f"{chance * 100:.0f}"
