"""Prints a battle plan and a deployment, within 80 columns unless the terminal is wider."""

import textwrap
from collections.abc import Iterable

from rich.cells import set_cell_size
from rich.console import Console
from rich.text import Text

from fracas.analysis.plan.matrix import Matrix
from fracas.analysis.plan.plan import BattlePlan
from fracas.cli.render import output
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.core.scenario.spelling import printable
from fracas.wording import deployments, heat, plans
from fracas.wording.plans import Line, Section

_USUAL_WIDTH, _MOST_WIDTH = 80, 110
_LEAST_LABEL, _MOST_LABEL = 15, 32
# Blue and orange, as in the plots, stay apart for colour-blind readers.
_HEAT = {
    2: "bold grey100 on deep_sky_blue4",
    1: "grey0 on light_sky_blue1",
    0: "dim",
    -1: "grey0 on navajo_white1",
    -2: "bold grey100 on dark_orange3",
}


def console() -> Console:
    screen = output.console()
    screen.width = min(screen.width, _MOST_WIDTH) if screen.file.isatty() else _USUAL_WIDTH
    return screen


def print_beginning(screen: Console, plan: BattlePlan) -> None:
    matrix = plan.matrix
    screen.print(printable(plans.title_of(matrix)), style="bold")
    _section(screen, plans.what_to_do(plan))
    _lines(screen, plans.assumed(matrix), "dim")
    _matrix(screen, matrix)
    _section(screen, plans.unit_by_unit(matrix))
    for army in matrix.armies[: 1 + (matrix.armies[0] != matrix.armies[1])]:
        screen.print()
        print_deployment(screen, army)


def print_rest(screen: Console, plan: BattlePlan) -> None:
    for section in (plans.hard_enemies(plan), plans.characters(plan), plans.frontages(plan)):
        _section(screen, section)
    screen.print()
    _lines(screen, map(Line, plans.plan_notes(plan.matrix)), "dim")


def print_deployment(screen: Console, army: Army) -> None:
    title = _("{army}, as deployed", army=army.name)
    screen.print(
        printable(title + (" " + _("(? marks a proposal)")) * deployments.has_proposals(army)), style="bold"
    )
    screen.print(
        output.table(deployments.deployment_headings(), deployments.deployment_rows(army), right=[3])
    )


def _section(screen: Console, section: Section) -> None:
    if section.lines:
        screen.print()
        screen.print(section.title, style="bold")
        _lines(screen, section.lines)


def _lines(screen: Console, lines: Iterable[Line], style: str = "") -> None:
    for text, depth in lines:
        indent = "  " * depth
        wrapped = textwrap.fill(
            printable(text),
            screen.width,
            initial_indent=indent,
            subsequent_indent=indent + "    ",
            break_on_hyphens=False,
        )
        screen.print(wrapped, style=style)


def _matrix(screen: Console, matrix: Matrix) -> None:
    """Enemies that do not fit across the screen follow in another block."""
    units, enemies = (
        [printable(plans.name_of(each)) for each in side] for side in (matrix.ours, matrix.theirs)
    )
    heads = heat.initials(enemies)
    cell = max(heat.CELL, *(len(heat.cell(each)) + 1 for each in matrix.results))
    blocks = -(-len(enemies) // max(1, (screen.width - _LEAST_LABEL - heat.CELL) // cell))
    across = -(-len(enemies) // blocks)
    label = min(_MOST_LABEL, max(_LEAST_LABEL, *map(len, units)), screen.width - heat.CELL - across * cell)
    for charging, title in ((True, _("You charge")), (False, _("They charge"))):
        for first in range(0, len(enemies), across):
            columns = slice(first, first + across)
            screen.print()
            screen.print(
                set_cell_size(title, label) + "".join(each.rjust(cell) for each in heads[columns]),
                style="bold",
            )
            for number, unit in enumerate(units):
                row = matrix.row(number, charging)[columns]
                line = Text(set_cell_size(heat.shortened(unit, label), label))
                for each in row:
                    line.append(heat.cell(each).rjust(cell), _HEAT[heat.heat(each)])
                line.append(f" {heat.widest_margin(row)}".rstrip(), "dim")
                screen.print(line)
    screen.print()
    legend = (f"{head} {name}".replace(" ", "\xa0") for head, name in zip(heads, enemies, strict=True))
    for text in (", ".join(legend), heat.key()):
        screen.print(
            textwrap.fill(text, screen.width, break_on_hyphens=False).replace("\xa0", " "), style="dim"
        )
