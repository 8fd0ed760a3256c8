"""Shares numbered pieces of work with other processes.

The caller works up from the first piece and the workers down from the last, until they meet. Nobody waits,
and a worker that is slow to start, or dies, costs nothing but its help. The workers are plain interpreters:
`multiprocessing` would run the user's script again, or fork a process that has threads.
"""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")

_SERVE = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from fracas.analysis.workers import serve; serve()"
)
_CACHED = type(cache(len))


def _recached(function: Callable[..., Any], size: int | None, typed: bool) -> Any:
    return lru_cache(size, typed)(function)


def parcel(work: object) -> bytes:
    """Pickles closures too, and sends the caches that a game keeps of its own methods empty."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, _CACHED):
                cached: Any = thing
                if (
                    getattr(sys.modules.get(cached.__module__), getattr(cached, "__name__", ""), None)
                    is not thing
                ):
                    return _recached, (cached.__wrapped__, *cached.cache_parameters().values())
            return super().reducer_override(thing)

    packed = io.BytesIO()
    Packer(packed).dump(work)
    return packed.getvalue()


@contextmanager
def helping(count: int, work: Callable[[int], T], pieces: int, done: dict[int, T]) -> Iterator[None]:
    """Meanwhile, `count` workers put `work(n)` in `done[n]`. Piece 0 must be there, as a check on them."""
    running: list[tuple[subprocess.Popen[bytes], Thread]] = []
    try:
        # Work that cannot be sent, or a machine that can start no process, leaves it all to the caller.
        with suppress(Exception):
            packed = parcel(work) if count and _has_interpreter() else b""
            for number in range(count if packed else 0):
                share = range(pieces - 1 - number, 0, -count)
                orders = pickle.dumps(sys.path) + pickle.dumps((packed, share))
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _SERVE],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                running.append((process, Thread(target=_collect, args=(process, orders, done), daemon=True)))
                running[-1][1].start()
        yield
    finally:
        for process, _collector in running:
            process.kill()
        for process, collector in running:
            with suppress(OSError, RuntimeError), process:
                collector.join()


def _has_interpreter() -> bool:
    """In a frozen or embedding program, `sys.executable` is that program."""
    return not hasattr(sys, "frozen") and Path(sys.executable or "").name.lower().startswith("python")


def _collect(process: "subprocess.Popen[bytes]", orders: bytes, done: dict[int, Any]) -> None:
    assert process.stdin
    assert process.stdout
    with suppress(Exception):
        process.stdin.write(orders)
        process.stdin.flush()
        if pickle.load(process.stdout) == (0, done[0]):
            while True:
                done.setdefault(*pickle.load(process.stdout))
    process.kill()


def serve() -> None:
    """A worker's life."""
    import gc

    gc.set_threshold(100_000)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    packed, share = pickle.load(sys.stdin.buffer)
    work = pickle.loads(packed)
    # Its input closes when the caller ends, however that happens. Watched only now, since on Windows a
    # waiting read can block the loading of libraries.
    Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    for piece in (0, *share):
        pickle.dump((piece, work(piece)), results)
        results.flush()
