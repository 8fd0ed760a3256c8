"""Shows on standard error how long work is going, once it has lasted a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from fracas.analysis.odds import Progress, one_job
from fracas.cli.render.output import console, warn
from fracas.core.language import _
from fracas.wording.chances import work_labels

_SECONDS_BEFORE_A_BAR = 0.3
_SECONDS_BETWEEN_LINES = 10


@contextmanager
def long_job() -> Iterator[Progress | None]:
    """Surrounds the one piece of analysis that a command does."""
    with one_job(), progress_bar() as progress:
        yield progress


@contextmanager
def progress_bar(lines: bool = False) -> Iterator[Progress | None]:
    """With `lines`, a log that is no terminal gets a line now and then."""
    if not sys.stderr.isatty():
        say = _now_and_then()
        yield (lambda _work, share: say(_("{number}% done", number=int(share * 100)))) if lines else None
        return
    from rich.progress import Progress as Bar

    began, bar = monotonic(), Bar(console=console(stderr=True), transient=True)
    task, labels = bar.add_task("", total=1), work_labels()
    with ExitStack() as stack:

        def show(work: str, share: float) -> None:
            if not bar.live.is_started and monotonic() - began > _SECONDS_BEFORE_A_BAR:
                stack.enter_context(bar)
            bar.update(task, description=labels.get(work, work), completed=share)

        yield show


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
