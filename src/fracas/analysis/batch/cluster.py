"""A Dask cluster, as a standard Executor."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable, shown

_SECONDS_TO_CONNECT = 10


def _check_installed(client: Any, is_empty: bool) -> None:
    """A Dask worker that is sent work which it cannot import just dies."""

    def has_fracas() -> bool:  # a nested function is sent whole, so it runs where Fracas is absent
        from importlib.util import find_spec

        return find_spec("fracas") is not None

    if not client.run_on_scheduler(has_fracas):
        text = _("Fracas is not installed on the Dask scheduler; install the same release everywhere")
        raise InputError(text)
    if is_empty:  # a task waits for the first worker, and makes an adaptive cluster start one
        client.submit(has_fracas, pure=False).result()
    if not all(client.run(has_fracas, on_error="ignore").values()):
        raise InputError(_("Fracas is not installed on a Dask worker; install the same release everywhere"))


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many tasks it can run at once."""
    try:
        import distributed
    except ImportError:
        command = 'pip install ".[cluster]"'
        text = _("--scheduler needs Dask. In a clone of Fracas, run: {command}", command=command)
        raise InputError(text) from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, AssertionError) as error:
        values = {"address": shown(address), "cause": printable(str(error))}
        raise InputError(_("no Dask scheduler answers at {address} ({cause})", **values)) from None
    muted = logging.root.manager.disable
    try:
        with client:  # leaving it cancels what is still running
            threads = sum(client.nthreads().values())
            if not threads:
                text = _("waiting for a worker to join the cluster")
                logging.getLogger("fracas").warning("fracas: %s", text)
            # Dask logs tracebacks for a lost connection, which is reported in a sentence.
            logging.disable(logging.ERROR)
            try:
                _check_installed(client, is_empty=not threads)
            except (CancelledError, OSError):
                raise InputError(_("the workers were lost. Run the same command to go on.")) from None
            yield client.get_executor(pure=False), max(threads, 8)
    finally:
        logging.disable(muted)
