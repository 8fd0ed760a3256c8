"""Runs the server's long work in other processes, where it holds nobody up and can be dropped."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from fracas.analysis.odds import one_job
from fracas.analysis.parallel import NoProcesses, ProcessPool, cores, is_interrupted, using_cores
from fracas.core.errors import InputError
from fracas.core.language import _, language, speaking
from fracas.core.plugins.packs import UserPack, users_packs, using_packs
from fracas.systems import system_named, system_names

T = TypeVar("T")

# A job is a module's generator function. Its first argument is a `progress`, which raises if it is dropped.
Job = Callable[..., Iterator[T]]

MOST_SECONDS = 60.0
MOST_WORKERS = 6
_MOST_CORES = 4  # for one job
_GRACE = 8.0  # seconds for a dropped job to stop by itself: a kernel being compiled cannot hear for a while

_results: Iterator[Any] = iter(())  # in a worker: those of the job in hand


class Busy(InputError):
    """Every worker is taken."""


class _Dropped(Exception):
    pass


def _prepare() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    import fracas.service.jobs  # noqa: F401

    for name in system_names():
        system_named(name)


def _progress(*_how_far: object) -> None:
    if is_interrupted():
        raise _Dropped


def _first_result(
    job: Job[T], arguments: tuple[Any, ...], code: str, packs: tuple[UserPack, ...], own_cores: int
) -> list[T]:
    def results() -> Iterator[T]:
        with speaking(code), using_packs(packs), one_job(), using_cores(own_cores):
            yield from job(_progress, *arguments)

    global _results
    _results = results()
    return _next_result()


def _next_result() -> list[Any]:
    """The job's next result in a list, or an empty list once it has no more."""
    with suppress(StopIteration, _Dropped):
        return [next(_results)]
    return []


async def _finishes(future: Future[Any], seconds: float) -> bool:
    """Unlike `asyncio.wrap_future`, this never cancels the future, and may outlive its event loop."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def tell(_future: object) -> None:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(tell)
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), seconds)
    return future.done()


class Workers:
    """Each worker is a pool of its own, so that one can be killed, or die, without harm to the others."""

    def __init__(self, most_seconds: float = MOST_SECONDS) -> None:
        self._most_seconds = most_seconds
        self._all: set[ProcessPool] = set()
        self._idle: list[ProcessPool] = []
        self._places = asyncio.Semaphore(MOST_WORKERS)
        self._tidying: set[asyncio.Task[None]] = set()

    def warm_up(self) -> None:
        self._idle += [self._hire(), self._hire()]

    def close(self) -> None:
        while self._all:
            self._all.pop().shutdown()

    def _hire(self) -> ProcessPool:
        self._all.add(worker := ProcessPool(1, _prepare))
        return worker

    def _dismiss(self, worker: ProcessPool) -> None:
        self._all.discard(worker)
        worker.shutdown()

    def _begin(self, job: Job[T], arguments: tuple[Any, ...]) -> tuple[ProcessPool, Future[list[T]]]:
        order = job, arguments, language(), users_packs(), min(cores(), _MOST_CORES)
        while self._idle:
            try:
                return (worker := self._idle.pop()), worker.submit(_first_result, *order)
            except BrokenExecutor:  # it died while it was idle
                self._dismiss(worker)
        return (worker := self._hire()), worker.submit(_first_result, *order)

    async def results(self, job: Job[T], *arguments: Any) -> AsyncGenerator[T, None]:
        """Each result as it comes, and each within the limit of time. Leaving early drops the job."""
        try:
            await asyncio.wait_for(self._places.acquire(), self._most_seconds)
        except TimeoutError:
            raise Busy(_("Fracas is busy with other work. Try again in a moment.")) from None
        worker = None
        try:
            if self._tidying and not self._idle:  # a dropped job usually stops sooner than a process starts
                await asyncio.wait(self._tidying, timeout=0.5, return_when=asyncio.FIRST_COMPLETED)
            worker, future = self._begin(job, arguments)
            if not self._idle and len(self._all) < MOST_WORKERS:  # the next job need not wait for a start
                self._idle.append(self._hire())
            while await _finishes(future, self._most_seconds):
                if not (found := future.result()):
                    return
                future = worker.submit(_next_result)
                yield found[0]
            raise InputError(
                _(
                    "That takes longer than the limit of {seconds} seconds. "
                    "Ask for less, or use the terminal, which has no limit.",
                    seconds=f"{self._most_seconds:g}",
                )
            )
        except (BrokenExecutor, NoProcesses):
            raise InputError(_("The work stopped before its end, perhaps for lack of memory.")) from None
        finally:
            if not worker:
                self._places.release()
            elif future.done():
                self._take_back(worker, future)
            else:
                worker.interrupt()
                self._tidying.add(task := asyncio.create_task(self._wait_for_stop(worker, future)))
                task.add_done_callback(self._tidying.discard)

    async def result(self, job: Job[T], *arguments: Any) -> T:
        async with aclosing(self.results(job, *arguments)) as results:
            return [each async for each in results][-1]

    async def _wait_for_stop(self, worker: ProcessPool, future: Future[Any]) -> None:
        try:
            await _finishes(future, _GRACE)
        finally:
            self._take_back(worker, future)

    def _take_back(self, worker: ProcessPool, future: Future[Any]) -> None:
        self._places.release()
        if worker in self._all and future.done() and not isinstance(future.exception(), BrokenExecutor):
            worker.resume()
            self._idle.append(worker)
        else:
            self._dismiss(worker)
