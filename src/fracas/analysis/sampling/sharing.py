"""Shares the pieces of a sample among the cores. Clocks decide who plays a piece, never what comes of it."""

import pickle
import zlib
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cache, partial
from time import monotonic

from fracas.analysis.parallel import ProcessPool, spare_cores
from fracas.analysis.sampling.batches import Batches, Piece

_WORTH_A_WORKER = 2.0  # seconds of work left, for each one started
_IN_HAND = 2  # pieces for each worker, so that it never waits for the next

_job = b""  # in a worker: the pickled batches, and how their trials came out for the caller


def in_order(
    batches: Batches, expected: Callable[[], float], beat: Callable[[], None]
) -> Generator[Piece, None, None]:
    """Each piece in turn, for as long as they are wanted. `expected` guesses how many that will be.

    Nobody waits, so a worker that dies, is slow to start or cannot start at all costs only its help.
    """
    with ExitStack() as stack:
        workers = _Workers(batches, stack)
        for piece in range(batches.pieces):
            while piece not in workers.done:
                own, began = workers.take(piece), monotonic()
                workers.done[own] = batches.play(own, beat)
                pace = (monotonic() - began) * (1 if own else 0.5)  # the first also fills the caches
                workers.start(int(pace * (expected() - piece - 1) / _WORTH_A_WORKER))
                workers.collect(piece)
            yield workers.done.pop(piece)


class _Workers:
    def __init__(self, batches: Batches, stack: ExitStack) -> None:
        self._batches, self._stack = batches, stack
        self.done: dict[int, Piece] = {}
        self._sent: dict[int, Future[Piece | None]] = {}
        self._pool: ProcessPool | None = None
        self._count = self._untaken = 0

    def start(self, wanted: int) -> None:
        if self._count or wanted < 1:
            return
        self._count = self._stack.enter_context(spare_cores(wanted))
        if self._count:
            with suppress(Exception):
                import cloudpickle

                # Compressed, since a worker's start holds the caller up if this does not fit in a pipe.
                job = zlib.compress(cloudpickle.dumps((self._batches, self._batches.trials())), 1)
                self._pool = self._stack.enter_context(ProcessPool(self._count, partial(_receive, job)))

    def take(self, awaited: int) -> int:
        """Keeps the workers busy, and gives the caller a piece: the awaited one, if that is long overdue."""
        last = min(self._batches.pieces, awaited + (_IN_HAND + 1) * (self._count + 1))
        if self._untaken >= last:
            return awaited
        own, self._untaken = self._untaken, self._untaken + 1
        with suppress(Exception):  # the pool may have broken
            while self._pool and len(self._sent) < _IN_HAND * self._count and self._untaken < last:
                self._sent[self._untaken] = self._pool.submit(_play_in_worker, self._untaken)
                self._untaken += 1
        return own

    def collect(self, awaited: int) -> None:
        for piece in [piece for piece, future in self._sent.items() if future.done()]:
            future = self._sent.pop(piece)
            if future.exception() or not (played := future.result()):
                self._pool = None
            elif piece >= awaited:
                self.done.setdefault(piece, played)


def _receive(job: bytes) -> None:
    global _job
    _job = job


@cache
def _unpickled() -> Batches | None:
    """None if pickling has changed the game, so that it plays otherwise than it does for the caller."""
    batches, trials = pickle.loads(zlib.decompress(_job))
    return batches if batches.trials() == trials else None


def _play_in_worker(piece: int) -> Piece | None:
    return batches.play(piece) if (batches := _unpickled()) else None
