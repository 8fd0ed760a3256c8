"""Runs many tasks: on every core or on a cluster, keeping each as it comes, and losing none to another."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack
from time import monotonic
from typing import Self

from fracas.analysis.batch.cluster import cluster
from fracas.analysis.batch.resume import ResumeFile, key_of
from fracas.analysis.batch.tasks import Request, Task, release, run_batch, run_task
from fracas.analysis.odds import Progress, check_request
from fracas.analysis.parallel import NoProcesses, ProcessPool, cores
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.core.plugins.packs import users_packs

_WORTH_A_POOL = 4.0  # seconds of work left; each worker takes a second or two to start
_BATCH = 0.3  # seconds
_MOST_IN_A_BATCH = 200


class Runner:
    """Clocks decide only where a task runs, never what comes of it. `progress` may raise, to call it off."""

    def __init__(
        self,
        request: Request,
        progress: Progress | None = None,
        resume_file: ResumeFile | None = None,
        scheduler: str | None = None,
    ) -> None:
        check_request(request.rounds, request.method, request.samples, request.seed)
        self.request, self._progress, self._resume_file, self._scheduler = (
            request,
            progress,
            resume_file,
            scheduler,
        )
        self._figures: dict[str, Json] = dict(resume_file.done) if resume_file else {}
        self._stack = ExitStack()
        self._pool: Executor | None = None
        self._workers, self._may_start = 0, True
        self._suspects: set[str] = set()
        self._paces: deque[float] = deque(maxlen=8)  # seconds that recent tasks took
        self.done = self.expected = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._close_pool()

    def watch(self, progress: Progress | None) -> None:
        """For a job in stages: the share that is done is counted afresh, and told to `progress`."""
        self._progress, self.done, self.expected = progress, 0, 0

    def run(self, tasks: Sequence[Task]) -> list[Json]:
        scenarios = {id(task.scenario): task.scenario for task in tasks}
        digests = {which: key_of(scenario) for which, scenario in scenarios.items()}
        keys = [key_of([digests[id(task.scenario)], task.changes, task.effort]) for task in tasks]
        todo = {key: task for key, task in zip(keys, tasks, strict=True) if key not in self._figures}
        self.expected = max(self.expected, self.done + len(tasks))
        self.done += len(tasks) - len(todo)
        queue = deque(todo)
        while queue:
            if self._open_pool(len(queue)):
                self._share_out(queue, todo)
            else:
                self._run_here(key := queue.popleft(), todo[key])
        return [self._figures[key] for key in keys]

    def _run_here(self, key: str, task: Task) -> None:
        began = monotonic()
        figures = run_task(task, self.request, lambda _work, share: self._tell(share))
        self._paces.append(monotonic() - began)
        self._keep([key], [figures])

    def _repays_a_pool(self, left: int) -> bool:
        # The first task may have loaded or compiled a kernel, which the workers then find ready.
        paces = list(self._paces)[1:]
        return bool(paces) and left > 1 and cores() > 1 and left * sum(paces) / len(paces) > _WORTH_A_POOL

    def _open_pool(self, left: int) -> bool:
        """Says whether the tasks that are left are to run in a pool."""
        if not self._pool and self._scheduler:
            self._pool, self._workers = self._stack.enter_context(cluster(self._scheduler))
        elif not self._pool and self._may_start and (self._workers or self._repays_a_pool(left)):
            try:
                self._pool, self._workers = self._stack.enter_context(ProcessPool(cores())), cores()
            except NoProcesses:
                self._may_start = False
        return bool(self._pool)

    def _close_pool(self) -> None:
        self._pool = None
        self._stack.close()

    def _share_out(self, queue: deque[str], tasks: dict[str, Task]) -> None:
        """Empties the queue. A task that was running when a worker died is a suspect, and reruns alone."""
        running: dict[Future[list[Json]], list[str]] = {}
        began, before, places = monotonic(), self.done, 2 * self._workers
        while running or (queue and self._pool):
            finished = self.done - before
            pace = (monotonic() - began) * self._workers / finished if finished else _BATCH
            while queue and self._pool and len(running) < places:
                is_suspect = queue[0] in self._suspects
                if running and (is_suspect or any(keys[0] in self._suspects for keys in running.values())):
                    break
                size = 1 if is_suspect else min(_MOST_IN_A_BATCH, int(_BATCH / pace), len(queue) // places)
                keys = [queue.popleft() for _task in range(size or 1)]
                running[self._submit(self._pool, [tasks[key] for key in keys])] = keys
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                queue.extendleft(self._collect(future, running.pop(future)))
            self._tell()

    def _submit(self, pool: Executor, tasks: list[Task]) -> Future[list[Json]]:
        try:
            return pool.submit(run_batch, tasks, self.request, language(), release(), users_packs())
        except Exception as error:  # the pool broke since it was last heard from
            future: Future[list[Json]] = Future()
            future.set_exception(error if isinstance(error, BrokenExecutor) else OSError(error))
            return future

    def _collect(self, future: Future[list[Json]], keys: list[str]) -> list[str]:
        """Keeps what a batch found, and gives the tasks that are to run again."""
        try:
            figures = future.result()
        except InputError:
            raise
        except (CancelledError, OSError):
            raise InputError(_("the workers were lost. Run the same command to go on.")) from None
        except Exception as error:
            if isinstance(error, BrokenExecutor):
                self._close_pool()
            if keys[0] not in self._suspects:
                self._suspects.update(keys)
                return keys
            cause = _("the process that worked on it died ({cause})", cause=type(error).__name__)
            figures = [{"failure": cause}]
        self._keep(keys, figures)
        return []

    def _keep(self, keys: Sequence[str], figures: Sequence[Json]) -> None:
        found = dict(zip(keys, figures, strict=True))
        self._figures |= found
        if self._resume_file:
            self._resume_file.add((key, each) for key, each in found.items() if "failure" not in each)
        self.done += len(keys)
        self._tell()

    def _tell(self, share_of_next: float = 0.0) -> None:
        if self._progress:
            self._progress("cells", min(1.0, (self.done + share_of_next) / max(1, self.expected)))
