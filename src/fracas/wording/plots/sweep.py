"""A sweep as a line plot, or as a heat map for each value of any axes beyond the second."""

from itertools import product
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fracas.analysis.batch.sweep import Sweep
from fracas.core.language import _, short_number
from fracas.wording.plots.canvas import (
    NEITHER,
    SIDE_COLOURS,
    as_percent,
    chance_axis,
    heat_map,
    legend,
    render,
    short,
    whole_percent,
)
from fracas.wording.spreadsheets import as_text
from fracas.wording.sweeps import aim_of, method_note, setting


def plot_sweep(sweep: Sweep, form: str) -> bytes:
    def draw(figure: Figure) -> None:
        if len(sweep.axes) > 1 and not sweep.searched:
            _heat_maps(figure, sweep)
        else:
            figure.set_size_inches(9, 5)
            (_break_even if len(sweep.axes) > 1 else _lines)(figure.subplots(), sweep)

    notes = [method_note([point.figures for point in sweep.points], sweep.request), *sweep.assumptions()]
    return render(draw, sweep.scenario.title, notes, form)


def _lines(axes: Axes, sweep: Sweep) -> None:
    axis, points = sweep.axes[0], sweep.lines()[()]
    places = [point.values[0] if axis.is_numeric else point.place[0] for point in points]
    series = [[point.wins[side] for point in points] for side in (0, 1)]
    undecided = [point.figures["undecided"] for point in points]
    series += [undecided] * (max(undecided) > 0.0005)
    errors, handles = [point.figures["error"] for point in points], []
    for number, (chances, colour) in enumerate(zip(series, (*SIDE_COLOURS, NEITHER), strict=False)):
        if axis.is_numeric:
            handles += axes.plot(
                places, chances, color=colour, marker="o" * (len(points) <= 60), markersize=4
            )
            low, high = ([c + sign * e for c, e in zip(chances, errors, strict=True)] for sign in (-1, 1))
            axes.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)
        else:
            width = 0.8 / len(series)
            shifted = [place - 0.4 + width * (number + 0.5) for place in places]
            margins = errors if max(errors) > 1e-9 else None
            handles.append(axes.bar(shifted, chances, width, color=colour, yerr=margins))  # type: ignore[arg-type]
    if not axis.is_numeric:
        _name_ticks(axes, [as_text(value) for value in axis.values])
    elif all(type(value) is int for value in axis.values):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for each in sweep.break_even().get((), [])[:3]:
        axes.axvline(each.value, color="black", linewidth=0.8, linestyle="--")
        label = " " + _("even at {value}", value=short_number(each.value))
        if sweep.aim:
            label = " " + _("{chance} at {value}", chance=aim_of(sweep), value=short_number(each.value))
        axes.text(each.value, 1, label, transform=axes.get_xaxis_transform(), va="top", size=9)
    axes.set_xlabel(short(axis.name, 80))
    chance_axis(axes, _("Who wins"))
    legend(axes, handles, [*sweep.scenario.sides, _("undecided")][: len(handles)])


def _name_ticks(axes: Axes, names: list[str]) -> None:
    slant = 30 * (sum(map(len, names)) > 60)
    axes.set_xticks(
        range(len(names)), [short(n) for n in names], rotation=slant, ha="right" if slant else "center"
    )


def _break_even(axes: Axes, sweep: Sweep) -> None:
    found = sweep.break_even()
    values = [crossings[0].value if crossings else float("nan") for crossings in found.values()]
    others = sweep.axes[1:]
    if len(others) == 1 and others[0].is_numeric:
        pairs = sorted(zip((others[0].values[place[0]] for place in found), values, strict=True))
        axes.plot(*zip(*pairs, strict=True), marker="o", color=SIDE_COLOURS[0])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.bar(range(len(found)), values, color=SIDE_COLOURS[0])
        labels = [[as_text(axis.values[n]) for axis, n in zip(others, place, strict=True)] for place in found]
        _name_ticks(axes, [", ".join(each) for each in labels])
    axes.set_xlabel(short(", ".join(axis.name for axis in others), 80))
    name = short(sweep.axes[0].name, 40)
    axes.set_ylabel(
        _("{name} for a chance of {chance}", name=name, chance=aim_of(sweep))
        if sweep.aim
        else _("{name} for an even fight", name=name)
    )
    axes.grid(axis="y")


def _heat_maps(figure: Figure, sweep: Sweep) -> None:
    across, down, *others = sweep.axes
    panels = list(product(*(range(len(axis.values)) for axis in others)))
    columns = min(len(panels), 2 if len(panels) == 4 else 3)
    rows = ceil(len(panels) / columns)
    width, height = min(11, 2 + 0.42 * len(across.values)), min(8, 1.2 + 0.34 * len(down.values))
    figure.set_size_inches(max(7.5, columns * width + 1.5), max(4, rows * height + 1))
    grid = figure.subplots(rows, columns, squeeze=False).ravel()
    chances = {point.place: None if point.failed else point.wins[0] for point in sweep.points}
    for axes, panel in zip(grid, panels, strict=False):
        values = [[chances[x, y, *panel] for x in range(len(across.values))] for y in range(len(down.values))]
        names = ([as_text(value) for value in axis.values] for axis in (across, down))
        image = heat_map(axes, values, next(names), next(names), (0, 1), whole_percent)
        axes.invert_yaxis()
        axes.set(xlabel=short(across.name, 50), ylabel=short(down.name, 40))
        axes.set_title(short(setting(others, panel), 50))
    for axes in grid[len(panels) :]:
        axes.set_axis_off()
    label = _("{side} wins", side=short(sweep.scenario.sides[0]))
    figure.colorbar(image, ax=grid, format=as_percent(), label=label)
