"""The odds as sentences, bars and small charts."""

from collections.abc import Iterator
from itertools import islice
from math import hypot

from markupsafe import Markup

from fracas.analysis.advice.comparison import Advice
from fracas.analysis.advice.luck import Chance
from fracas.analysis.result import Odds, Prospects, error_of
from fracas.core.events import Json
from fracas.core.language import _, decimal
from fracas.core.plugins.words import Words
from fracas.web.views.markup import Content, sentence, side_mark, tag, width
from fracas.wording.advice import chance_text, points, verdict, win_of
from fracas.wording.chances import chance_in, charts_of, length_of, mean_in, method_of, middle
from fracas.wording.narration import option_label, term

_MOST_COLUMNS = 24
_CHIEF_CHARTS, _CHIEF_ROWS = 3, 4


def win_text(odds: Odds, chance: float) -> str:
    only = sum(each > 0 for each in (*odds.wins.values(), odds.undecided)) == 1
    return chance_in(odds, chance, only_outcome=only)


def _figure(text: str) -> Content:
    chance, plus_or_minus, margin = text.partition(" ±")
    return chance, tag("small", "", plus_or_minus + margin) if margin else None


def in_plain_words(odds: Odds) -> str:
    (side, chance), (_other, rival) = sorted(odds.wins.items(), key=lambda each: -each[1])
    if odds.undecided > chance:
        if odds.reasons.get("still_fighting", 0) > odds.undecided / 2:
            return _("Most likely, the fight is still going on by then.")
        return _("Most likely, nobody wins.")
    if chance > 0.99:
        return _("Victory is all but certain for {side}.", side=side)
    if chance - rival < 0.06:
        return _("An even fight: it could go either way.")
    # The simplest fraction that is near enough.
    fractions = [(round(chance * whole), whole) for whole in (3, 4, 5, 6, 10, 20, 100)]
    times, whole = next(
        ((n, d) for n, d in fractions if n < d and abs(n / d - chance) <= min(0.025, (1 - chance) / 4)),
        fractions[-1],
    )
    if times == 1:
        return _("The likeliest end is a victory for {side}.", side=side)
    return _("Victory goes to {side} about {times} times in {whole}.", side=side, times=times, whole=whole)


def who_wins(odds: Odds) -> Markup:
    first, second = odds.wins.values()
    return tag(
        "div",
        "who-wins",
        tag(
            "div",
            "contenders",
            (
                tag(
                    "div",
                    f"contender side-{n}",
                    tag("span", "who", side_mark(n), tag("span", "", side)),
                    tag("strong", "", _figure(win_text(odds, chance))),
                )
                for n, (side, chance) in enumerate(odds.wins.items())
            ),
        ),
        tag(
            "div",
            "split",
            tag("span", "side-0", style=width(first)),
            tag("span", "neither", style=width(odds.undecided)),
            tag("span", "side-1", style=width(second)),
            aria_hidden="true",
        ),
    )


def headline(words: Words, odds: Odds, is_final: bool) -> Content:
    said = in_plain_words(odds) if is_final else _("A first estimate…")
    return who_wins(odds), _undecided(words, odds), tag("p", "verdict" + " final" * is_final, said)


def _undecided(words: Words, odds: Odds) -> Iterator[Markup]:
    for why, chance in odds.reasons.items():
        text = _("Undecided, {reason}: {chance}", reason=term(words, why), chance=win_text(odds, chance))
        yield tag("p", "note centred", text)


def pin_of(odds: Odds) -> Json:
    return {
        "wins": list(odds.wins.values()),
        "errors": [error_of(odds, each) for each in odds.wins.values()],
        "rounds": odds.rounds.mean,
    }


def against_the_pin(words: Words, sides: list[str], now: Json, pin: Json) -> Markup:
    def row(n: int, side: str) -> Markup:
        was, is_now = (Chance(each["wins"][n], each["errors"][n]) for each in (pin, now))
        cells = [chance_text(each, settled=each.value in (0, 1)) for each in (was, is_now)]
        cells.append(points(is_now.value - was.value, hypot(was.error, is_now.error)))
        return tag(
            "tr", "", tag("th", "", side_mark(n), side), (tag("td", "", _figure(each)) for each in cells)
        )

    lengths = ("–" if each["rounds"] is None else decimal(each["rounds"]) for each in (pin, now))
    return tag(
        "div",
        "pinned",
        tag(
            "table",
            "",
            tag("tr", "", tag("td"), (tag("th", "", each) for each in (_("Pinned"), _("Now"), _("Change")))),
            (row(n, side) for n, side in enumerate(sides)),
            tag(
                "tr", "", tag("th", "", words.rounds()), (tag("td", "", each) for each in lengths), tag("td")
            ),
        ),
        tag("p", "note", " · ".join(pin["changes"]) or _("Change a value to compare it with this result.")),
    )


def histogram(spread: dict[int, float], low: int, high: int, classes: str, odds: Odds) -> Markup:
    values = [value for value in spread if low <= value <= high]
    # Stamina that falls by twos would otherwise be drawn as a comb.
    stride = 2 if len(values) > 2 and all((high - value) % 2 == 0 for value in values if value != low) else 1
    stride *= -(-(high - low + 1) // (_MOST_COLUMNS * stride))
    columns: list[list[int]] = [[] for _column in range(-(-(high - low) // stride) + 1)]
    for value in values:
        columns[-(-(value - low) // stride)].append(value)
    heights = [min(1.0, sum(spread[value] for value in column)) for column in columns]

    def bar(column: list[int], height: float) -> Markup:
        span = "–".join(map(str, dict.fromkeys((min(column), max(column))))) if column else None
        title = span and _("{a}: {b}", a=span, b=chance_in(odds, height))
        return tag("span", "", tag("i", style=f"height:{height / max(heights):.1%}"), title=title)

    bars = tag("div", "bars", map(bar, columns, heights))
    return tag("div", f"histogram {classes}", tag("small", "", str(low)), bars, tag("small", "", str(high)))


def _prospects(words: Words, odds: Odds, name: str, each: Prospects, order: list[str]) -> Markup:
    side = list(odds.wins).index(each.side)
    fates = [(order.index(fate), fate, each.fates[fate]) for fate in order if fate in each.fates]
    left = _("{measure} left: {mean}", measure=words.term(each.measure), mean=mean_in(odds, each.remaining))
    most = max(each.full, *each.remaining)
    key = (
        tag(
            "span",
            "",
            tag("i", f"swatch fate-{n % 6}"),
            f"{words.term(fate)} ",
            tag("b", "", chance_in(odds, chance, only_outcome=len(fates) == 1)),
        )
        for n, fate, chance in fates
    )
    return tag(
        "li",
        f"prospects side-{side}",
        tag("h4", "", side_mark(side), name),
        tag("span", "left", sentence(left) if most > 1 else ""),
        tag("div", "split thin", (tag("span", f"fate-{n % 6}", style=width(c)) for n, _f, c in fates)),
        histogram(each.remaining, 0, most, "small", odds) if most > 1 else None,
        tag("p", "key", key),
    )


def chief_chances(words: Words, odds: Odds) -> Iterator[Markup]:
    """The first charts, such as a charge's and the first round's, without their finer rows."""
    for heading, rows in islice(charts_of(words, odds), _CHIEF_CHARTS):
        yield tag("h3", "", heading)
        yield _bars([row for row in rows if not row[0].startswith(" ")][:_CHIEF_ROWS])


def details(words: Words, odds: Odds) -> Iterator[Markup]:
    order = list(dict.fromkeys(["standing", *(f for each in odds.combatants.values() for f in each.fates)]))
    yield tag("h3", "", _("Fates and survivors"))
    yield tag("ul", "plain", (_prospects(words, odds, *each, order) for each in odds.combatants.items()))
    if spread := odds.rounds.spread:
        length = length_of(odds, words.rounds())
        yield tag("h3", "", _("Length") if not odds.undecided else _("Length of the fights that end"))
        yield tag("p", "", length)
        first, last = middle(spread, 0.998)
        if last > first:
            yield histogram(spread, first, last, "", odds)
    for heading, rows in charts_of(words, odds):
        yield tag("h3", "", heading)
        yield _bars(rows)
    yield tag("ul", "notes", (tag("li", "", each) for each in (method_of(odds), *odds.assumptions)))


def _bars(rows: list[tuple[str, float, str]]) -> Markup:
    return tag(
        "div",
        "chances",
        (
            (
                tag("span", "within" * label.startswith(" "), label),
                tag("div", "meter", tag("i", style=width(chance))),
                tag("b", "", _figure(text)),
            )
            for label, chance, text in rows
        ),
    )


def plan(words: Words, advice: Advice) -> Content:
    rows = [
        (option_label(words, advice.prompt, each.option), each.odds.wins[advice.side], win_of(advice, each))
        for each in advice.options
    ]
    return (
        tag("h3", "", words.ask(advice.prompt)),
        tag("p", "kind right", _("Chance to win for {side}", side=advice.side)),
        _bars(rows),
        tag("p", "note", verdict(words, advice)),
    )
