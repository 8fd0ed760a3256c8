"""Printing. Nothing goes out as Rich markup, so that users' names stay text. `--json` never imports Rich."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from fracas.core.events import Json
from fracas.core.scenario.spelling import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

    from fracas.service.models import Shape


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=110 if piped else None)


def print_json(document: "Json | Shape") -> None:
    print(json.dumps(document if isinstance(document, dict) else document.to_dict(), indent=1))


def warn(message: str) -> None:
    print(f"fracas: {printable(message)}", file=sys.stderr)


def indented(content: "RenderableType", spaces: int = 2) -> "RenderableType":
    from rich.padding import Padding

    return Padding.indent(content, spaces)


def table(
    headings: Sequence[str], rows: Iterable[Sequence["str | Text"]], right: Sequence[int] = ()
) -> "RenderableType":
    """`right` lists the columns that hold figures."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, show_header=any(headings), header_style="bold")
    for number, heading in enumerate(headings):
        text = Text("\n".join(map(printable, heading.split("\n"))))
        grid.add_column(text, justify="right" if number in right else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    return grid
