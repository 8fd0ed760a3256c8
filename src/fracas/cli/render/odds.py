"""Lays the odds out as tables and bars."""

from rich.columns import Columns
from rich.console import Console, Group
from rich.text import Text

from fracas.analysis.result import Odds, Prospects
from fracas.cli.render.output import table
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable
from fracas.wording.adventures import chance_with, score_name
from fracas.wording.chances import chance_in, charts_of, length_of, mean_in, method_of, middle
from fracas.wording.narration import term

SIDE_STYLES = ("cyan", "magenta")


def bar(share: float, style: str = "", width: int = 30) -> Text:
    whole, part = divmod(round(min(1.0, share) * width * 8), 8)
    return Text(("█" * whole + " ▏▎▍▌▋▊▉"[part].strip()).ljust(width), style)


def sparkline(spread: dict[int, float], low: int, high: int, width: int) -> str:
    """The shape of a spread from `low` to `high`."""
    values = [value for value in spread if low <= value <= high]
    # Stamina that falls by twos would otherwise be drawn as a comb.
    stride = 2 if len(values) > 2 and all((high - value) % 2 == 0 for value in values if value != low) else 1
    stride *= -(-(high - low + 1) // (width * stride))
    heights = [0.0] * (-(-(high - low) // stride) + 1)
    for value in values:
        heights[-(-(value - low) // stride)] += spread[value]
    top = max(heights)
    return "".join(" ▁▂▃▄▅▆▇█"[-int(-height / top * 8 // 1)] for height in heights)


def print_winners(console: Console, words: Words, odds: Odds) -> None:
    outcomes = [
        (side, chance, style) for (side, chance), style in zip(odds.wins.items(), SIDE_STYLES, strict=True)
    ]
    outcomes += [
        (_("Undecided: {reason}", reason=term(words, why)), chance, "dim")
        for why, chance in odds.reasons.items()
    ]
    only = sum(chance > 0 for _label, chance, _style in outcomes) == 1
    rows = [
        (label, bar(chance, style), Text(chance_in(odds, chance, only_outcome=only), "bold"))
        for label, chance, style in outcomes
    ]
    console.print(table([_("Who wins"), "", ""], rows, right=[2]))


def print_odds(console: Console, title: str, words: Words, odds: Odds) -> None:
    limit = odds.rounds.limit
    console.print(
        Text(title + (f" ({words.rounds().lower()}: {limit})" if limit else ""), "bold"), end="\n\n"
    )
    print_winners(console, words, odds)
    console.print()
    _print_encounters(console, odds)
    _print_scores(console, words, odds)
    _print_fates(console, words, odds)
    for heading, chances in charts_of(words, odds):
        console.print()
        rows = [(label, bar(chance, "blue", 20), text) for label, chance, text in chances]
        console.print(table([heading, "", ""], rows, right=[2]))
    if spread := odds.rounds.spread:
        first, last = middle(spread, 0.998)
        console.print()
        rounds = words.rounds()
        if odds.reasons.get("still_fighting"):
            rounds = _("{rounds} of the fights that end", rounds=rounds)
        console.print(length_of(odds, rounds))
        if last > first:
            console.print(
                Text.assemble(f"{first} ", (sparkline(spread, first, last, 40), "blue"), f" {last}")
            )
    elif odds.rounds.mean:
        console.print("\n" + length_of(odds, words.rounds()))
    console.print()
    for note in (method_of(odds), *odds.assumptions):
        console.print(Text(note, "dim"))


def _print_encounters(console: Console, odds: Odds) -> None:
    if not odds.encounters:
        return
    worst = max(each.lost for each in odds.encounters) or 1
    rows = [
        (
            each.name,
            _("{number}%", number=100) if each.reached > 1 - 1e-12 else chance_in(odds, each.reached),
            bar(each.lost / worst, SIDE_STYLES[1], 20),
            chance_in(odds, each.lost) if each.lost else "-",
        )
        for each in odds.encounters
    ]
    console.print(table([_("Encounter"), _("Reached"), "", _("Ends here")], rows, right=[1, 3]))
    console.print()


def _print_scores(console: Console, words: Words, odds: Odds) -> None:
    """Side by side, as far as the width allows."""
    side, tables = next(iter(odds.wins)), []
    for score, values in odds.by_score.items():
        rows = [
            (str(value), bar(chance, SIDE_STYLES[0], 8), chance_with(odds, score, value))
            for value, chance in values.items()
        ]
        tables.append(
            Group(Text(printable(score_name(words, score)), "bold"), table(["", "", ""], rows, right=[0, 2]))
        )
    if tables:
        console.print(Text(_("{side} wins, by each rolled score", side=side), "bold"))
        console.print(Columns(tables, padding=(1, 4)))
        console.print()


def _print_fates(console: Console, words: Words, odds: Odds) -> None:
    everyone = odds.combatants
    fates = sorted(
        dict.fromkeys(fate for each in everyone.values() for fate in each.fates),
        key=lambda fate: fate != "standing",
    )
    styles = dict(zip(odds.wins, SIDE_STYLES, strict=True))
    measure = " / ".join(dict.fromkeys(words.term(each.measure) for each in everyone.values()))

    def chance(each: Prospects, fate: str) -> str:
        is_only = len(each.fates) == 1
        return chance_in(odds, each.fates[fate], only_outcome=is_only) if fate in each.fates else "-"

    def left(each: Prospects) -> tuple[str, Text]:
        full = max(each.full, *each.remaining)
        shape = sparkline(each.remaining, 0, full, 12)
        return mean_in(odds, each.remaining), Text.assemble("0 ", (shape, styles[each.side]), f" {full}")

    rows: list[list[str | Text]] = [
        [Text(name, styles[each.side]), *(chance(each, fate) for fate in fates), *left(each)]
        for name, each in everyone.items()
    ]
    fate_headings = [words.term(fate) for fate in fates]
    left_headings = [_("{measure} left", measure=measure), ""]
    together = table(["", *fate_headings, *left_headings], rows, right=range(1, len(fates) + 2))
    if console.measure(together, options=console.options.update_width(1000)).maximum <= console.width:
        console.print(together)
        return
    console.print(table(["", *fate_headings], [row[:-2] for row in rows], range(1, len(fates) + 1)))
    console.print()
    console.print(table(["", *left_headings], [row[:1] + row[-2:] for row in rows], [1]))
