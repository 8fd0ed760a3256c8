"""How many cores a job may use, and the pool of processes that all parallel work runs in."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from threading import Lock, Thread
from time import sleep
from typing import Any, cast

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import shown

_limit: ContextVar[int | None] = ContextVar("cores", default=None)
_lock = Lock()
_lent = 0
_interruption: Any = None  # in a worker: the semaphore that its pool releases to interrupt it

# No module is imported from the user's folder, and loky cleans up after a killed worker without a warning.
_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "PYTHONWARNINGS": "ignore:resource_tracker"}


def cores() -> int:
    if limit := _limit.get():
        return limit
    # A worker in a pool of processes has siblings on the other cores.
    if (pools := sys.modules.get("multiprocessing")) and pools.parent_process():
        return 1
    if asked := os.environ.get("FRACAS_CORES", "").strip():
        if not (asked.isascii() and asked.isdecimal() and len(asked) < 4 and int(asked)):
            raise InputError(
                _("FRACAS_CORES must be a whole number from 1 to 999, not {value}", value=shown(asked))
            )
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """For a caller that shares out the cores itself, as a sweep does."""
    token = _limit.set(count)
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def spare_cores(wanted: int) -> Iterator[int]:
    """Lends up to so many cores beside the caller's own. Jobs that run at once share them."""
    global _lent
    with _lock:
        count = max(0, min(wanted, cores() - 1 - _lent))
        _lent += count
    try:
        yield count
    finally:
        with _lock:
            _lent -= count


class NoProcesses(OSError):
    """This Python cannot start workers, as in a browser or a frozen program."""


class ProcessPool(Executor):
    """Workers that start at once, never run the user's script, ignore Ctrl-C and die with their parent."""

    def __init__(self, workers: int, prepare: Callable[[], object] = int) -> None:
        """Each worker calls `prepare` before its first task. Raises NoProcesses."""
        if hasattr(sys, "frozen") or not Path(sys.executable or "").name.lower().startswith("python"):
            raise NoProcesses
        self._pool: Any = None
        try:
            import loky

            with _lock:
                _start_trackers()
            self._interruption = loky.backend.get_context().Semaphore(0)
            self._pool = loky.ProcessPoolExecutor(
                min(workers, 60),  # the most that Windows can wait for
                initializer=_start_worker,
                initargs=(os.getpid(), self._interruption, prepare),
                env=_ENVIRONMENT | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"},  # a solver's memory is no leak
            )
            with ExitStack() as stack:
                if os.name == "posix":  # workers inherit the mask, so Ctrl-C spares them as they start
                    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                    stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
                self.submit(int)  # the first task starts them
        except BaseException as error:
            for process in list(self._pool._processes.values()) if self._pool else ():
                process.terminate()
            if isinstance(error, Exception):
                raise NoProcesses from error
            raise

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return cast(Future[Any], self._pool.submit(function, *args, **kwargs))

    def interrupt(self) -> None:
        """Makes `is_interrupted` true in the workers, until `resume`."""
        self._interruption.release()

    def resume(self) -> None:
        self._interruption.acquire(False)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kills the workers, whatever they are doing. Unfinished tasks fail."""
        self._pool.shutdown(wait, kill_workers=True)


def is_interrupted() -> bool:
    """For a task to ask from time to time, in its worker."""
    if interrupted := bool(_interruption.acquire(False)):
        _interruption.release()
    return interrupted


@cache
def _start_trackers() -> None:
    """loky keeps two small processes that free its semaphores. They inherit this process's environment."""
    import multiprocessing.resource_tracker

    import loky.backend.resource_tracker

    before = {name: os.environ.pop(name) for name in _ENVIRONMENT if name in os.environ}
    os.environ.update(_ENVIRONMENT)
    try:
        loky.backend.resource_tracker.ensure_running()
        if os.name == "posix":
            multiprocessing.resource_tracker.ensure_running()
    finally:
        for name in _ENVIRONMENT:
            del os.environ[name]
        os.environ.update(before)


def _start_worker(parent: int, interruption: Any, prepare: Callable[[], object]) -> None:
    import psutil

    def follow_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                sleep(0.2)
        os._exit(1)

    global _interruption
    _interruption = interruption
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # solvers make many objects that last
    Thread(target=follow_parent, daemon=True).start()
    prepare()
