"""Printing. Everything goes out as Rich `Text`, never as markup, so that users' names stay text."""

import json
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from fracas.analysis.odds import Progress

PLOTS = ("png", "svg")
_SECONDS_BEFORE_A_BAR = 0.3
_SECONDS_BETWEEN_LINES = 10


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
        grid.add_column(
            Text("\n".join(map(printable, heading.split("\n")))),
            justify="right" if number in right else "left",
            overflow="fold",
        )
    for row in rows:
        grid.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    return grid


def write(text: str, out: str | None) -> None:
    """To standard output, or to a file that must not exist yet."""
    if out is None:
        sys.stdout.write(text)
        return
    with writing(out):
        content = text.replace("\n", os.linesep).encode()
    write_bytes(content, out)


def write_bytes(content: bytes, out: str) -> None:
    """Writes a new file whole or not at all: it gets its name only once all of it is on the disk."""
    path = Path(out)
    with writing(out), ExitStack() as tidying:
        if os.path.lexists(path):
            raise FileExistsError
        draft = path.with_name(f".fracas-{os.urandom(8).hex()}.tmp")
        with draft.open("xb") as file:
            tidying.callback(draft.unlink)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        path.touch(exist_ok=False)  # claims the name, which a rename alone would take from another file
        tidying.callback(path.unlink)
        draft.replace(path)
        tidying.pop_all()
    print(_("Wrote {path}.", path=printable(out)), file=sys.stderr)


def form_of(out: str, forms: Collection[str]) -> str:
    """A file's format, by its ending."""
    if (form := Path(out).suffix.lower()[1:]) not in forms:
        endings = ", ".join(f".{each}" for each in forms)
        raise InputError(_("{path} must end in one of {endings}", path=out, endings=endings))
    return form


def check_new(out: str | None, forms: Collection[str]) -> None:
    """Before long work, so that it is not done for nothing."""
    if out is not None:
        form_of(out, forms)
        with writing(out):
            Path(out).touch(exist_ok=False)
            Path(out).unlink()


@contextmanager
def writing(out: str) -> Iterator[None]:
    """Words whatever stops that file from being written."""
    try:
        yield
    except FileExistsError:
        raise InputError(_("{path} exists already, and was left as it is", path=out)) from None
    except (OSError, ValueError) as error:
        raise InputError(
            _("{path} cannot be written ({cause})", path=out, cause=getattr(error, "strerror", error))
        ) from None


@contextmanager
def progress_bar(lines: bool = False) -> Iterator["Progress | None"]:
    """A bar on a terminal's standard error, which appears only once the work has lasted a moment.

    With `lines`, a log that is no terminal gets a line now and then.
    """
    if not sys.stderr.isatty():
        yield _progress_lines() if lines else None
        return
    from rich.progress import Progress as Bar

    began, bar = monotonic(), Bar(console=console(stderr=True), transient=True)
    task = bar.add_task("", total=1)
    labels = {
        "exact": _("Working out exact odds"),
        "sampled": _("Sampling fights"),
        "best": _("Looking for the best play"),
        "tactics": _("Trying tactics"),
        "options": _("Weighing the options"),
        "cells": _("Working out the fights"),
        "luck": _("Weighing each roll"),
    }
    with ExitStack() as stack:

        def show(work: str, share: float) -> None:
            if not bar.live.is_started and monotonic() - began > _SECONDS_BEFORE_A_BAR:
                stack.enter_context(bar)
            bar.update(task, description=labels.get(work, work), completed=share)

        yield show


def _progress_lines() -> "Progress":
    say = _now_and_then()
    return lambda _work, share: say(_("{number}% done", number=int(share * 100)))


@contextmanager
def status() -> Iterator[Callable[[str], None]]:
    """As `progress_bar` with `lines`, for work whose length is unknown: it shows the latest text given."""
    if not sys.stderr.isatty():
        yield _now_and_then()
        return
    began, spinner = monotonic(), None
    with ExitStack() as stack:

        def show(text: str) -> None:
            nonlocal spinner
            if spinner:
                spinner.update(text)
            elif monotonic() - began > _SECONDS_BEFORE_A_BAR:
                spinner = stack.enter_context(console(stderr=True).status(text))

        yield show


def _now_and_then() -> Callable[[str], None]:
    last = monotonic()

    def say(text: str) -> None:
        nonlocal last
        if monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = monotonic()
            warn(text)

    return say
