"""Numba, as every kernel uses it. Importing this module loads it, which takes most of a second."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from fracas.core.language import _

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


class _Notice(event.Listener):
    """Says once that a kernel is compiling. Numba raises no such event for code that it finds cached."""

    def __init__(self) -> None:
        self.kept: dict[object, bool] = {}  # each kernel, and whether it has somewhere to be cached
        self._given = False

    def on_start(self, event: Any) -> None:
        kept = self.kept.get(event.data["dispatcher"])
        if kept is None or self._given:
            return
        self._given = True
        if kept:
            text = _("compiling a fast solver. This takes some seconds, the first time only.")
        else:
            text = _("compiling a fast solver. To keep it, set NUMBA_CACHE_DIR to a writable folder.")
        logging.getLogger("fracas").warning("fracas: %s", text)

    def on_end(self, event: Any) -> None:
        return


_notice = _Notice()
event.register("numba:compile", _notice)  # type: ignore[no-untyped-call]


def compiled(function: F) -> F:
    """A kernel's entry point. Its `inner` functions must share its file, which alone the cache watches."""
    try:
        kernel, kept = numba.njit(cache=True, **_OPTIONS)(function), True
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        kernel, kept = numba.njit(**_OPTIONS)(function), False
    _notice.kept[kernel] = kept
    return cast(F, kernel)


def inner(function: F) -> F:
    """A function that only compiled code calls. It allocates nothing, so it need count no references."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(**options)(function))
