"""How many cores a job may use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import shown

_limit: ContextVar[int | None] = ContextVar("cores", default=None)
_lock = Lock()
_lent = 0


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
