"""Printing. Everything goes out as Rich `Text`, never as markup, so that users' names stay text."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.spelling import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from fracas.analysis.odds import Progress


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=110 if piped else None)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1))


def warn(message: str) -> None:
    print(f"fracas: {printable(message)}", file=sys.stderr)


def table(
    headings: Sequence[str], rows: Iterable[Sequence["str | Text"]], right: Iterable[int] = ()
) -> "Table":
    """`right` lists the columns that hold figures."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, show_header=any(headings), header_style="bold")
    right = set(right)
    for number, heading in enumerate(headings):
        grid.add_column(Text(heading), justify="right" if number in right else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    return grid


def write(text: str, out: str | None) -> None:
    """To standard output, or to a file that must not exist yet."""
    if out is None:
        sys.stdout.write(text)
        return
    with new_file(out) as path, path.open("x", encoding="utf-8") as file:
        file.write(text)


@contextmanager
def new_file(out: str) -> Iterator[Path]:
    try:
        yield Path(out)
    except FileExistsError:
        raise InputError(_("{path} exists already, and was left as it is", path=out)) from None
    except (OSError, ValueError) as error:
        raise InputError(
            _("{path} cannot be written ({cause})", path=out, cause=getattr(error, "strerror", error))
        ) from None
    print(_("Wrote {path}.", path=printable(out)), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    """A bar on a terminal's standard error, which appears only once the work has lasted a moment."""
    if not sys.stderr.isatty():
        yield None
        return
    from time import monotonic

    from rich.progress import Progress as Bar

    began, bar = monotonic(), Bar(console=console(stderr=True), transient=True)
    task = bar.add_task("", total=1)
    labels = {
        "exact": _("Working out exact odds"),
        "sampled": _("Sampling fights"),
        "best": _("Looking for the best play"),
        "tactics": _("Trying tactics"),
        "options": _("Weighing the options"),
        "luck": _("Weighing each roll"),
    }
    with ExitStack() as stack:

        def show(work: str, share: float) -> None:
            if not bar.live.is_started and monotonic() - began > 0.3:
                stack.enter_context(bar)
            bar.update(task, description=labels.get(work, work), completed=share)

        yield show
