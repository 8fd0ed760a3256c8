"""Runs long work in other processes, where it holds nobody up and can be dropped."""

import asyncio
import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from fracas.analysis.odds import one_job
from fracas.analysis.parallel import cores, using_cores
from fracas.core.errors import InputError
from fracas.core.language import _, language, speaking
from fracas.systems import system_named, system_names

T = TypeVar("T")

# A job is a module's generator function. Its first argument is a `progress`, which raises if it is dropped.
Job = Callable[..., Iterator[T]]

MOST_SECONDS = 60.0
MOST_WORKERS = 6
_LEAVE = "leave"
_MOST_CORES = 4  # for one job
_GRACE = 8.0  # seconds for a dropped job to stop by itself: a kernel being compiled cannot hear for a while


class Busy(InputError):
    """Every worker is taken."""


class _Dropped(Exception):
    pass


def _work(pipe: Any, own_cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    if hasattr(os, "nice"):
        os.nice(5)
    import fracas.web.jobs  # noqa: F401

    for name in system_names():
        system_named(name)
    next_look = 0.0

    def progress(*_how_far: object) -> None:
        nonlocal next_look
        if time.monotonic() > next_look:
            next_look = time.monotonic() + 0.02
            if pipe.poll():
                raise _Dropped

    with suppress(EOFError, OSError):
        while (order := pipe.recv()) != _LEAVE:
            if order is None:  # the word to drop a job, which is over by now
                continue
            code, job, arguments = order
            failure: Exception | None = None
            try:
                with speaking(code), one_job(), using_cores(own_cores):
                    for result in job(progress, *arguments):
                        pipe.send((False, result))
            except _Dropped:
                pass
            except InputError as error:
                failure = error
            except Exception:
                failure = RuntimeError(traceback.format_exc())
            pipe.send((True, failure))


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, min(cores(), _MOST_CORES)), daemon=True)
        self.process.start()
        theirs.close()
        self.is_working = False

    def next(self, patience: float) -> tuple[bool, Any] | None:
        """Whether the job is over, and its next result or its failure. None if it says nothing in time."""
        if not self.pipe.poll(patience):
            return None
        is_over, value = self.pipe.recv()
        self.is_working = not is_over
        return is_over, value

    def drop_job(self) -> bool:
        """Says whether the worker is fit for another."""
        with suppress(EOFError, OSError):
            self.pipe.send(None)
            deadline = time.monotonic() + _GRACE
            while self.is_working and time.monotonic() < deadline:
                self.next(0.05)
        return not self.is_working


class Workers:
    def __init__(self, most_seconds: float = MOST_SECONDS) -> None:
        self._most_seconds = most_seconds
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._places = asyncio.Semaphore(MOST_WORKERS)
        self._listeners = ThreadPoolExecutor(MOST_WORKERS)
        self._tidying: set[asyncio.Task[None]] = set()

    def warm_up(self) -> None:
        self._idle += [self._hire(), self._hire()]

    def close(self) -> None:
        """A worker that leaves by itself frees what Numba holds; one that is killed leaves a warning."""
        for worker in self._all:
            with suppress(OSError):
                worker.pipe.send(_LEAVE)
        deadline = time.monotonic() + 1.5
        for worker in self._all:
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()

    def _hire(self) -> _Worker:
        self._all.add(worker := _Worker())
        return worker

    async def results(self, job: Job[T], *arguments: Any) -> AsyncGenerator[T, None]:
        """Each result as it comes, and each within the limit of time. Leaving early drops the job."""
        try:
            await asyncio.wait_for(self._places.acquire(), self._most_seconds)
        except TimeoutError:
            raise Busy(_("Fracas is busy with other work. Try again in a moment.")) from None
        worker: _Worker | None = None
        listening: asyncio.Future[Any] | None = None
        try:
            if self._tidying and not self._idle:  # a dropped job usually stops sooner than a process starts
                await asyncio.wait(self._tidying, timeout=0.5, return_when=asyncio.FIRST_COMPLETED)
            self._all -= {each for each in self._idle if not each.process.is_alive()}
            self._idle = [each for each in self._idle if each in self._all]
            worker = self._idle.pop() if self._idle else self._hire()
            worker.pipe.send((language(), job, arguments))
            worker.is_working = True
            if not self._idle and len(self._all) < MOST_WORKERS:  # the next job need not wait for a start
                self._idle.append(self._hire())
            deadline = time.monotonic() + self._most_seconds
            while time.monotonic() < deadline:
                listening = asyncio.get_running_loop().run_in_executor(self._listeners, worker.next, 0.1)
                if said := await asyncio.shield(listening):
                    is_over, value = said
                    if is_over and value:
                        raise value
                    if is_over:
                        return
                    yield value
                    deadline = time.monotonic() + self._most_seconds
            raise InputError(
                _(
                    "That takes longer than the limit of {seconds} seconds. "
                    "Ask for less, or use the terminal, which has no limit.",
                    seconds=f"{self._most_seconds:g}",
                )
            )
        except (EOFError, OSError):
            raise InputError(_("The work stopped before its end, perhaps for lack of memory.")) from None
        finally:
            if worker and not worker.is_working:
                self._idle.append(worker)
                self._places.release()
            else:
                self._tidying.add(task := asyncio.create_task(self._take_back(worker, listening)))
                task.add_done_callback(self._tidying.discard)

    async def result(self, job: Job[T], *arguments: Any) -> T:
        async with aclosing(self.results(job, *arguments)) as results:
            return [each async for each in results][-1]

    async def _take_back(self, worker: _Worker | None, listening: asyncio.Future[Any] | None) -> None:
        try:
            if listening:
                await asyncio.gather(listening, return_exceptions=True)
            loop = asyncio.get_running_loop()
            is_fit = await loop.run_in_executor(self._listeners, worker.drop_job) if worker else False
            if worker and is_fit:
                self._idle.append(worker)
            elif worker:
                worker.process.kill()
                self._all.discard(worker)
        finally:
            self._places.release()
