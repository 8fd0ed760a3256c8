"""Lays out a fight's log, its standings, and the rules that it cites."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from fracas.cli.render.odds import SIDE_STYLES
from fracas.cli.render.output import indented, table
from fracas.core.events import Json, Line
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable
from fracas.reading.rule_index import RuleLine
from fracas.wording.standings import standings

_STYLES = {
    "section": "bold",
    "harm": "yellow",
    "grave": "bold red",
    "ruling": "italic blue",
    "result": "bold green",
}


def print_lines(console: Console, lines: Iterable[Line]) -> None:
    for text, rule, tone in lines:
        if tone in ("heading", "result"):
            console.print()
        if tone == "heading":
            console.print(Rule(Text(text, "bold"), align="left", style="dim"), width=min(console.width, 80))
            continue
        line = Text.assemble((text, _STYLES.get(tone, "")), (f"  [{rule}]" if rule else "", "dim"))
        console.print(indented(line, 0 if tone in ("section", "result") else 2))


def print_sketch(console: Console, words: Words, state: Json) -> None:
    if state.get("adventure", {}).get("stage", "fight") != "fight":
        return
    if rows := words.sketch(state, min(console.width, 80) - 2):
        console.print(Padding(Text("\n".join(map(printable, rows))), (1, 0, 1, 2), expand=False))


def print_standings(console: Console, words: Words, state: Json) -> None:
    headings, rows = standings(words, state)
    styles = dict(zip(dict.fromkeys(row[0] for row in rows), SIDE_STYLES, strict=False))
    styled = [
        [
            Text(cell, "dim" if each["fate"] != "standing" else styles.get(row[0], "") if n == 0 else "")
            for n, cell in enumerate(row[1:])
        ]
        for row, each in zip(rows, state["combatants"].values(), strict=True)
    ]
    console.print(indented(table(["", *headings[2:]], styled)))


def print_rules(console: Console, lines: Iterable[RuleLine]) -> None:
    console.print(table(["", ""], ((Text(line.number, "bold"), line.text) for line in lines)))
