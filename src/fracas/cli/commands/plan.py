"""Who should fight whom, in a battle between two lists."""

from contextlib import ExitStack
from typing import Annotated

from fracas.analysis.batch.tasks import Request
from fracas.analysis.odds import Progress
from fracas.analysis.plan.plan import Planning
from fracas.cli import flags, sources
from fracas.cli.batch import Batch, report_failures, running
from fracas.cli.render import output
from fracas.cli.render.progress import progress_bar
from fracas.core.language import _
from fracas.service.plans import document_of, rows_of
from fracas.wording import plans
from fracas.wording.tournaments import heading


class _Bar(ExitStack):
    """A progress bar that can make way for printing, and then comes back."""

    _show: Progress | None = None

    def tell(self, work: str, share: float) -> None:
        if not self._show:
            self._show = self.enter_context(progress_bar(lines=True))
        if self._show:
            self._show(plans.work_labels()[work], share)

    def close(self) -> None:
        self._show = None
        super().close()


def run(
    first: Annotated[str, flags.argument("ARMY", _("Your list, or its deployment."))],
    second: Annotated[str, flags.argument("ARMY", _("The enemy's."))],
    out: flags.Spreadsheet = None,
    plot: flags.Plot = None,
    rounds: flags.Rounds = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    scheduler: flags.Scheduler = None,
    as_json: flags.AsJson = False,
) -> None:
    batch = Batch(Request(rounds, method, False, samples, seed), out, plot, scheduler)
    armies = sources.army(first), sources.army(second)
    for warning in plans.warnings_of(armies):
        output.warn(warning)

    def draw(form: str) -> bytes:
        from fracas.wording.plots.plan import plot_plan

        return plot_plan(plan.matrix, form)

    with running(batch, ["plan", *(each.members for each in armies)]) as (runner, _finish), _Bar() as bar:
        planning = Planning(*armies, runner, bar.tell)
        plan = planning.begin()
        if not as_json:
            from fracas.cli.render import plan as render

            bar.close()
            render.print_beginning(render.console(), plan)
        plan = planning.complete(plan)
        bar.close()
        if as_json:
            output.print_json(document_of(plan))
        else:
            render.print_rest(render.console(), plan)
        batch.save(lambda: rows_of(plan.matrix), draw)
    failures = [
        (f"{row['unit']} / {row['opponent']}, {heading(row['charging'])}", row["failure"])
        for row in rows_of(plan.matrix)
        if "failure" in row
    ]
    report_failures(failures, len(plan.matrix.results))
