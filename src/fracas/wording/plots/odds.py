"""The odds of one fight, and its chance to win roll by roll."""

from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fracas.analysis.advice.luck import Luck
from fracas.analysis.result import Odds
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.wording.advice import luck_note
from fracas.wording.chances import chance_in, mean_in, method_of, middle
from fracas.wording.narration import term
from fracas.wording.plots import adventure
from fracas.wording.plots.canvas import NEITHER, SIDE_COLOURS, as_percent, chance_axis, legend, render, short

_FATE_COLOURS = ("#444444", "#e69f00", "#cc79a7", "#56b4e9", "#b8b8b8")


def plot_odds(title: str, words: Words, odds: Odds, form: str) -> bytes:
    def draw(figure: Figure) -> None:
        rows = max(2.2, 0.45 * len(odds.combatants) + 0.8)
        of_encounters, of_scores = adventure.heights(odds)
        heights = [each for each in (2.4, of_encounters, of_scores, rows) if each]
        figure.set_size_inches(11, 1 + sum(heights))
        grid = figure.add_gridspec(len(heights), height_ratios=heights)
        top, *between, bottom = (figure.add_subfigure(grid[n]) for n in range(len(heights)))
        if of_encounters:
            adventure.draw_encounters(between[0].subplots(), odds)
        if of_scores:
            adventure.draw_scores(between[-1], words, odds)
        winners, lengths = top.subplots(1, 2)
        fates, left = bottom.subplots(1, 2, sharey=True)
        _winners(winners, words, odds)
        _lengths(lengths, words, odds)
        _fates(fates, words, odds)
        _remaining(left, words, odds)

    limit = f" ({words.rounds().lower()}: {odds.rounds.limit})" if odds.rounds.limit else ""
    return render(draw, title + limit, [method_of(odds), *odds.assumptions], form)


def _winners(axes: Axes, words: Words, odds: Odds) -> None:
    names = [*map(short, odds.wins), *(short(term(words, why), 36) for why in odds.reasons)]
    chances = [*odds.wins.values(), *odds.reasons.values()]
    bars = axes.barh(range(len(names)), chances, color=[*SIDE_COLOURS, *[NEITHER] * len(odds.reasons)])
    only = sum(map(bool, chances)) == 1
    axes.bar_label(bars, [chance_in(odds, chance, only_outcome=only) for chance in chances], padding=4)
    axes.set_yticks(range(len(names)), names)
    axes.set(title=_("Who wins"), xlim=(0, 1.25), xticks=[])
    axes.spines["bottom"].set_visible(False)
    axes.invert_yaxis()


def _lengths(axes: Axes, words: Words, odds: Odds) -> None:
    if not (spread := odds.rounds.spread):
        axes.set_axis_off()
        return
    low, high = middle(spread, 0.998)
    shown = {rounds: chance for rounds, chance in spread.items() if low <= rounds <= high}
    axes.bar(list(shown), list(shown.values()), color=NEITHER)
    axes.set_title(_("{figure}: {mean} on average", figure=words.rounds(), mean=mean_in(odds, spread)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(as_percent())
    axes.grid(axis="y")


def _fates(axes: Axes, words: Words, odds: Odds) -> None:
    everyone = odds.combatants.values()
    others = sorted({fate for each in everyone for fate in each.fates} - {"standing"})
    colours = {"standing": "#009e73"} | dict(zip(others, cycle(_FATE_COLOURS), strict=False))
    starts, handles = [0.0] * len(everyone), []
    for fate, colour in colours.items():
        chances = [each.fates.get(fate, 0.0) for each in everyone]
        handles.append(axes.barh(range(len(chances)), chances, left=starts, color=colour))
        labels = [_("{number}%", number=round(100 * each)) if 0.1 < each < 0.995 else "" for each in chances]
        axes.bar_label(handles[-1], labels, label_type="center", color="white", size=8)
        starts = [start + chance for start, chance in zip(starts, chances, strict=True)]
    axes.set_yticks(range(len(everyone)), [short(name) for name in odds.combatants])
    for label, each in zip(axes.get_yticklabels(), everyone, strict=True):
        label.set_color(SIDE_COLOURS[list(odds.wins).index(each.side)])
    axes.set(title=_("Fates"), xlim=(0, 1), ylim=(len(everyone) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(as_percent())
    legend(axes, handles, [term(words, fate) for fate in colours])


def _remaining(axes: Axes, words: Words, odds: Odds) -> None:
    """A small histogram for each combatant."""
    for row, each in enumerate(odds.combatants.values()):
        top, colour = max(each.remaining.values()), SIDE_COLOURS[list(odds.wins).index(each.side)]
        heights = [-0.8 * chance / top for chance in each.remaining.values()]
        axes.bar(list(each.remaining), heights, bottom=row + 0.4, color=colour)
        axes.hlines(row + 0.4, -0.4, each.full + 0.4, color=colour, linewidth=0.6)
        mean = mean_in(odds, each.remaining)
        axes.text(1.01, row, mean, transform=axes.get_yaxis_transform(), va="center", color=colour)
    measures = " / ".join(dict.fromkeys(words.term(each.measure) for each in odds.combatants.values()))
    axes.set_title(_("{measure} left, and the mean", measure=measures))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.tick_params(axis="y", length=0)


def plot_luck(title: str, words: Words, luck: Luck, form: str) -> bytes:
    def draw(figure: Figure) -> None:
        figure.set_size_inches(10, 4.5)
        axes = figure.subplots()
        chances = [luck.start, *(each.after for each in luck.swings)]
        places = range(len(chances))
        axes.step(places, [each.value for each in chances], where="post", color=SIDE_COLOURS[0])
        low, high = ([each.value + sign * each.error for each in chances] for sign in (-1, 1))
        axes.fill_between(places, low, high, step="post", color=SIDE_COLOURS[0], alpha=0.2, linewidth=0)
        starts: dict[int, int] = {}
        for place, each in enumerate(luck.swings):
            starts.setdefault(each.entry.round, place)
        every = len(starts) // 25 + 1
        axes.set_xticks(list(starts.values())[::every], [str(round) for round in starts][::every])
        axes.set_xlabel(words.rounds())
        axes.grid(axis="x")
        chance_axis(axes, _("{side} wins", side=short(luck.side)))

    return render(draw, title, [luck_note(luck)], form)
