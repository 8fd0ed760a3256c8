"""An adventure's odds: where the run ends, and the chance to win by each rolled score."""

from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from fracas.analysis.result import Odds, samples_with, wilson
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.wording.adventures import score_name
from fracas.wording.chances import chance_in
from fracas.wording.plots.canvas import SIDE_COLOURS, as_percent, chance_axis, legend, short

_ACROSS = 3
_MOST_SCORES = 12


def heights(odds: Odds) -> list[float]:
    """In inches: of the encounters, and of the scores. A part that there is nothing for has none."""
    rows = ceil(min(len(odds.by_score), _MOST_SCORES) / _ACROSS)
    return [min(30, 0.9 + 0.28 * len(odds.encounters)) if odds.encounters else 0, 2.4 * rows]


def draw_encounters(axes: Axes, odds: Odds) -> None:
    encounters = odds.encounters or []
    places, through = range(len(encounters)), [each.reached - each.lost for each in encounters]
    passed = axes.barh(places, through, color=SIDE_COLOURS[0])
    lost = axes.barh(places, [each.lost for each in encounters], left=through, color=SIDE_COLOURS[1])
    axes.bar_label(
        lost, [chance_in(odds, each.lost) if each.lost else "" for each in encounters], padding=4, size=8
    )
    axes.set_yticks(places, [short(each.name) for each in encounters])
    axes.set(
        title=_("Where the run ends"),
        xlim=(0, 1.12),
        ylim=(len(encounters) - 0.5, -0.5),
        xticks=[0, 0.25, 0.5, 0.75, 1],
    )
    axes.xaxis.set_major_formatter(as_percent())
    legend(axes, [passed, lost], [_("Comes through"), _("Ends here")])


def draw_scores(figure: SubFigure, words: Words, odds: Odds) -> None:
    scores = list(odds.by_score)[:_MOST_SCORES]
    grid = figure.subplots(ceil(len(scores) / _ACROSS), min(len(scores), _ACROSS), squeeze=False, sharey=True)
    for number, (axes, score) in enumerate(zip(grid.ravel(), scores, strict=False)):
        values = odds.by_score[score]
        axes.plot(list(values), list(values.values()), marker="o", color=SIDE_COLOURS[0])
        if odds.samples:
            low, high = zip(
                *(wilson(values[each], samples_with(odds, score, each)) for each in values), strict=True
            )
            axes.fill_between(list(values), low, high, color=SIDE_COLOURS[0], alpha=0.2, linewidth=0)
        axes.set_title(short(score_name(words, score), 40))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        chance_axis(axes, "" if number % _ACROSS else _("{side} wins", side=short(next(iter(odds.wins)))))
    for axes in grid.ravel()[len(scores) :]:
        axes.set_axis_off()
