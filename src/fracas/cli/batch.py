"""What sweeps, tournaments and plans share at the terminal: progress, going on, and writing files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from fracas.analysis.batch.resume import ResumeFile
from fracas.analysis.batch.runner import Runner
from fracas.analysis.batch.tasks import Request
from fracas.cli import files
from fracas.cli.render import output
from fracas.cli.render.progress import progress_bar
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.store import home
from fracas.wording.spreadsheets import FORMATS, sheet

MOST_ROWS_SHOWN = 200
_FAILURES_SHOWN = 10


class Batch(NamedTuple):
    request: Request
    out: str | None
    plot: str | None
    scheduler: str | None

    def save(self, rows: Callable[[], Sequence[Json]], draw: Callable[[str], bytes]) -> None:
        if self.out:
            form, table = files.format_of(self.out, FORMATS), rows()
            with files.writing(self.out):  # a workbook is made by way of temporary files
                content = sheet(table, form)
            files.write_bytes(content, self.out)
        if self.plot:
            files.write_bytes(draw(files.format_of(self.plot)), self.plot)


@contextmanager
def running(batch: Batch, subject: object) -> Iterator[tuple[Runner, Callable[[], None]]]:
    """Gives the runner, and what takes its progress bar away. The cells are kept until the block succeeds."""
    files.check_new(batch.out, FORMATS)
    files.check_new(batch.plot)
    resume_file = ResumeFile(home() / "sweeps", [subject, batch.request])
    with ExitStack() as working:
        progress = working.enter_context(progress_bar(lines=True))
        runner = working.enter_context(Runner(batch.request, progress, resume_file, batch.scheduler))
        if resume_file.done:
            done = len(resume_file.done)
            output.warn(_("going on from an interrupted run; fights already done: {count}", count=done))
        try:
            yield runner, working.close
        except KeyboardInterrupt:
            working.close()
            output.warn(_("interrupted. Run the same command to go on."))
            raise
    resume_file.discard()


def report_failures(failures: Sequence[tuple[str, str]], count: int) -> None:
    for where, cause in failures[:_FAILURES_SHOWN]:
        output.warn(f"{where}: {cause}")
    if failures:
        output.warn(_("fights that failed: {failed} of {count}", failed=len(failures), count=count))


def too_many_rows(count: int) -> str:
    return _("That is {count} rows. --out or --json gives them all.", count=count)
