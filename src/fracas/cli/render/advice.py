"""Lays out advice and the luck report."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from fracas.analysis.advice.comparison import Advice, OptionOdds
from fracas.analysis.advice.guide import Guide
from fracas.analysis.advice.luck import Luck
from fracas.cli.render.fight import print_lines
from fracas.cli.render.odds import bar
from fracas.cli.render.output import table
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable
from fracas.wording import advice as wording
from fracas.wording.adventures import guide_summary
from fracas.wording.narration import narrate, option_label, question

_EVENTS_SHOWN = 6


def print_notes(console: Console, found: Sequence[Advice]) -> None:
    for note in wording.advice_notes(*found):
        console.print(printable(note), style="dim")


def print_advice(console: Console, words: Words, advice: Advice) -> None:
    if advice.when == "later":
        console.print(wording.supposing(advice), style="dim")
        standing = ", ".join(f"{who} {left}" for who, left in advice.remaining.items())
        console.print(printable(f"  {standing}"), style="dim")
        print_lines(console, (narrate(words, event) for event in advice.events[-_EVENTS_SHOWN:]))
    console.print(printable(question(words, advice.prompt)), style="bold")
    prompt, differences, level = advice.prompt, advice.differences, advice.level

    def row(number: int, each: OptionOdds) -> list[Text]:
        """Options keep the numbers that the referee gives them."""
        label = option_label(words, prompt, each.option) + (" *" if each.option == prompt.default else "")
        weight, colour = ("bold", "green") if each in level else ("", "dim")
        chance = bar(each.odds.wins[advice.side], colour, 10), Text(wording.win_of(advice, each), weight)
        figures = (Text(wording.difference_in(each, difference)) for difference in differences)
        return [Text(f"{number}.", "dim"), Text(printable(label), weight), *chance, *figures]

    headings = ["", "", "", _("{side} wins", side=advice.side)]
    headings += (wording.difference_heading(words, advice, d).replace(": ", ":\n", 1) for d in differences)
    rows = [row(number, each) for number, each in enumerate(advice.options, 1)]
    console.print(table(headings, rows, right=[0, *range(3, len(headings))]))
    console.print(printable(wording.verdict(words, advice)))
    basis = _("Later choices: optimal.") if advice.play == "optimal" else _("Later choices: by the tactics.")
    usual = _("* as the scenario has it") if advice.when == "before" else _("* the tactic's option")
    console.print(f"{basis}  {usual}", style="dim")


def print_guide(console: Console, guide: Guide) -> None:
    headings, *rows = guide.rows
    console.print(_("To keep beside the book"), style="bold")
    if len(headings) > 1:
        console.print(table(headings, rows, right=range(1, len(headings))))
    for line in (*guide.notes, guide_summary(guide)):
        console.print(printable(line))


def print_luck(console: Console, words: Words, report: Luck, finished: bool, every: bool = False) -> None:
    for line in wording.luck_summary(report, finished):
        console.print(printable(line))
    if report.swings:
        chances = [report.start.value, *(each.after.value for each in report.swings)]
        columns = min(len(chances), 70)
        picked = (chances[round(n * (len(chances) - 1) / (columns - 1))] for n in range(columns))
        console.print("".join("▁▂▃▄▅▆▇█"[min(7, int(chance * 8))] for chance in picked), style="cyan")
    rows = [
        [
            Text(words.round(each.entry.round) if each.entry.round else "", "dim"),
            *(Text(printable(cell)) for cell in wording.what_happened(words, each)),
            Text(wording.points(each.change, each.error), "green" if each.change > 0 else "red"),
            Text(wording.chance_text(each.after, finished and each is report.swings[-1])),
        ]
        for each in (report.swings if every else wording.greatest_swings(report))
    ]
    if rows:
        console.print()
        heading = _("Every roll and choice") if every else _("The greatest swings")
        console.print(table(["", heading, "", _("Points"), _("{side} wins", side=report.side)], rows, [3, 4]))
    console.print("\n" + wording.luck_note(report), style="dim")
