"""Advice and the luck report on a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from fracas.analysis.advice.adviser import Adviser, before_the_fight, plans_of
from fracas.analysis.advice.comparison import Advice
from fracas.analysis.advice.luck import Luck, luck_report
from fracas.analysis.odds import one_job
from fracas.cli import output, sources
from fracas.cli.fight_view import print_lines
from fracas.cli.odds_view import bar
from fracas.core.errors import within
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.position import Position
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import printable, shown
from fracas.wording import advice as wording
from fracas.wording.narration import narrate, option_label, question

if TYPE_CHECKING:
    from fracas.referee.referee import Referee

_EVENTS_SHOWN = 6
_SWINGS_SHOWN = 10


def _side(name: str, sides: Sequence[str]) -> int:
    with within("--side"):
        return sides.index(named(name, sides))


def advise(
    position: Position,
    side: str | None,
    about: str | None,
    method: str,
    samples: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    game = position.game_state.game
    sides = (0 if side is None else _side(side, game.sides),)
    with one_job(), output.progress_bar() as progress:
        found = Adviser().advise(
            position, sides, method, samples, seed, progress, any_side_now=side is None, about=about
        )
        if position.scenario and (plans := plans_of(position, sides[0], about)):
            found += before_the_fight(position.scenario, plans, method, samples, seed, progress)
    if as_json:
        output.print_json({"system": position.rules.name, "choices": [each.to_dict() for each in found]})
        return
    console = output.console()
    console.print(printable(position.title), style="bold")
    for advice in sorted(found, key=lambda each: each.when != "before"):
        console.print()
        print_advice(console, position.rules.words, advice)
    console.print()
    if about and not found:
        console.print(_("No choice about {about} is likely to arise.", about=shown(about)))
    elif not (about or any(advice.when != "before" for advice in found)):
        over = not position.game_state.finish_step and game.ending(position.game_state.state)
        console.print(_("The fight is over.") if over else no_choice([game.sides[each] for each in sides]))
    print_notes(console, found)


def no_choice(sides: Sequence[str]) -> str:
    return printable(_("No choice for {sides} is likely to arise in the fight.", sides=" / ".join(sides)))


def print_notes(console: Console, found: Sequence[Advice]) -> None:
    for note in wording.advice_notes(*found):
        console.print(printable(note), style="dim")


def print_advice(console: Console, words: Words, advice: Advice) -> None:
    """Options keep the numbers that the referee gives them."""
    if advice.when == "later":
        console.print(wording.supposing(advice), style="dim")
        standing = ", ".join(f"{who} {left}" for who, left in advice.remaining.items())
        console.print(printable(f"  {standing}"), style="dim")
        print_lines(console, (narrate(words, event) for event in advice.events[-_EVENTS_SHOWN:]))
    console.print(printable(question(words, advice.prompt)), style="bold")
    differences, level = advice.differences, advice.level
    rows = [
        [
            Text(f"{number}.", "dim"),
            Text(
                printable(option_label(words, advice.prompt, each.option))
                + " *" * (each.option == advice.prompt.default),
                "bold" if each in level else "",
            ),
            bar(each.odds.wins[advice.side], "green" if each in level else "dim", 10),
            Text(wording.win_of(advice, each), "bold" if each in level else ""),
            *(Text(wording.difference_in(each, difference)) for difference in differences),
        ]
        for number, each in enumerate(advice.options, 1)
    ]
    headings = ["", "", "", _("{side} wins", side=advice.side)]
    headings += [
        wording.difference_heading(words, advice, each).replace(": ", ":\n", 1) for each in differences
    ]
    console.print(output.table(headings, rows, right=[0, *range(3, len(headings))]))
    console.print(printable(wording.verdict(words, advice)))
    basis = _("Later choices: optimal.") if advice.play == "optimal" else _("Later choices: by the tactics.")
    usual = _("* as the scenario has it") if advice.when == "before" else _("* the tactic's option")
    console.print(f"{basis}  {usual}", style="dim")


def luck(
    name: str,
    side: str | None,
    every: bool,
    samples: int | None,
    seed: int | None,
    plot: str | None,
    as_json: bool,
) -> None:
    from fracas.referee.referee import Referee

    output.check_new(plot, output.PLOTS)
    referee = Referee.from_record(sources.saved_fight(name).record)
    report = luck_of(referee, 0 if side is None else _side(side, referee.sides), samples, seed)
    if plot:
        from fracas.wording.plots.odds import plot_luck

        form = output.form_of(plot, output.PLOTS)
        output.write_bytes(plot_luck(referee.title, referee.rules.words, report, form), plot)
    if as_json:
        output.print_json({"system": referee.rules.name} | report.to_dict())
        return
    console = output.console()
    console.print(printable(referee.title), style="bold", end="\n\n")
    print_luck(console, referee, report, every)


def luck_of(referee: "Referee", side: int, samples: int | None = None, seed: int | None = None) -> Luck:
    from fracas.referee.history import history

    with one_job(), output.progress_bar() as progress:
        return luck_report(referee.rules.name, *history(referee), side, samples, seed, progress)


def print_luck(console: Console, referee: "Referee", report: Luck, every: bool = False) -> None:
    words, finished = referee.rules.words, referee.state["finished"]
    for line in wording.luck_summary(report, finished):
        console.print(printable(line))
    if report.swings:
        chances = [report.start.value, *(each.after.value for each in report.swings)]
        columns = min(len(chances), 70)
        picked = (chances[round(n * (len(chances) - 1) / (columns - 1))] for n in range(columns))
        console.print("".join("▁▂▃▄▅▆▇█"[min(7, int(chance * 8))] for chance in picked), style="cyan")
    swings = list(enumerate(report.swings, 1))
    if not every:
        plain = [each for each in swings if abs(each[1].change) > each[1].error + 1e-9]
        swings = sorted(
            sorted(plain, key=lambda each: -abs(each[1].change))[:_SWINGS_SHOWN], key=lambda e: e[0]
        )
    rows = [
        [
            Text(words.round(each.entry.round), "dim"),
            *(Text(printable(cell)) for cell in wording.what_happened(words, each)),
            Text(wording.points(each.change, each.error), "green" if each.change > 0 else "red"),
            Text(wording.chance_text(each.after, finished and number == len(report.swings))),
        ]
        for number, each in swings
    ]
    if rows:
        console.print()
        heading = _("Every roll and choice") if every else _("The greatest swings")
        headings = ["", heading, "", _("Points"), _("{side} wins", side=report.side)]
        console.print(output.table(headings, rows, right=[3, 4]))
    console.print()
    console.print(wording.luck_note(report), style="dim")
