"""Runs many tasks: on every core or on a cluster, keeping each as it comes, and losing none to another."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import ExitStack
from time import monotonic
from typing import Any, Self

from fracas.analysis.odds import Progress, check_request
from fracas.analysis.parallel import cores
from fracas.analysis.resume_file import ResumeFile, key_of
from fracas.analysis.tasks import Request, Task, release, run_batch, run_task
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language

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
        self._pool: tuple[Executor, int] | None = None
        self._paces: deque[float] = deque(maxlen=8)  # seconds that recent tasks took
        self.done = self.expected = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._close_pool()

    def run(self, tasks: Sequence[Task]) -> list[Json]:
        scenarios = {id(task.scenario): task.scenario for task in tasks}
        digests = {which: key_of(scenario) for which, scenario in scenarios.items()}
        keys = [key_of([digests[id(task.scenario)], task.changes]) for task in tasks]
        todo = {key: task for key, task in zip(keys, tasks, strict=True) if key not in self._figures}
        self.expected = max(self.expected, self.done + len(tasks))
        self.done += len(tasks) - len(todo)
        queue = deque(todo)
        while queue and not (self._scheduler or self._pool or self._repays_a_pool(len(queue))):
            key, began = queue.popleft(), monotonic()
            figures = run_task(todo[key], self.request, lambda _work, share: self._tell(share))
            self._paces.append(monotonic() - began)
            self._keep([key], [figures])
        if queue:
            self._share_out(queue, todo)
        return [self._figures[key] for key in keys]

    def _repays_a_pool(self, left: int) -> bool:
        # The first task may have loaded or compiled a kernel, which the workers then find ready.
        paces = list(self._paces)[1:]
        return bool(paces) and left > 1 and cores() > 1 and left * sum(paces) / len(paces) > _WORTH_A_POOL

    def _share_out(self, queue: deque[str], tasks: dict[str, Task]) -> None:
        running: dict[Future[Any], list[str]] = {}
        suspects: deque[str] = deque()  # in hand when a worker died; each is tried again alone
        alone, began, finished = False, monotonic(), 0
        while queue or suspects or running:
            pool, workers = self._open_pool()
            pace = (monotonic() - began) * workers / finished if finished else _BATCH
            while (suspects and not running) or (
                queue and not (suspects or alone) and len(running) < 2 * workers
            ):
                alone = bool(suspects)
                size = min(_MOST_IN_A_BATCH, int(_BATCH / pace), len(queue) // (2 * workers))
                keys = [suspects.popleft()] if alone else [queue.popleft() for _task in range(size or 1)]
                running[self._submit(pool, [tasks[key] for key in keys])] = keys
            broken = False
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                keys = running.pop(future)
                try:
                    self._keep(keys, future.result())
                    finished += len(keys)
                except InputError:
                    raise
                except (CancelledError, OSError):
                    raise InputError(_("the workers were lost. Run the same command to go on.")) from None
                except Exception as error:
                    broken |= isinstance(error, BrokenExecutor)
                    if alone:
                        cause = _("the process that worked on it died ({cause})", cause=type(error).__name__)
                        self._keep(keys, [{"failure": cause}])
                    else:
                        suspects += keys
            if broken:
                suspects += [key for keys in running.values() for key in keys]
                running.clear()
                self._close_pool()
            alone &= bool(running)
            self._tell()

    def _submit(self, pool: Executor, tasks: list[Task]) -> "Future[Any]":
        try:
            return pool.submit(run_batch, tasks, self.request, language(), release())
        except Exception as error:  # the pool broke since it was last heard from
            future: Future[Any] = Future()
            future.set_exception(error if isinstance(error, BrokenExecutor) else OSError(error))
            return future

    def _open_pool(self) -> tuple[Executor, int]:
        if self._pool is None:
            from fracas.analysis.pools import cluster, local_pool

            opened = cluster(self._scheduler) if self._scheduler else local_pool(min(61, cores()))
            self._pool = self._stack.enter_context(opened)
        return self._pool

    def _close_pool(self) -> None:
        self._pool = None
        self._stack.close()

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
