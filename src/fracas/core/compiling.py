"""Numba, as every kernel uses it. Importing this module loads it, which takes most of a second."""

import logging
import pickle
import zlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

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


class _CheckedFiles(caching.IndexDataCacheFile):
    """A kernel's files in the cache. What is damaged counts as absent, and so is compiled and replaced."""

    def _load_index(self) -> Any:
        try:
            return dict(super()._load_index())  # type: ignore[no-untyped-call]
        except Exception:  # a damaged pickle can raise anything
            return {}

    def load(self, key: Any) -> Any:
        try:
            # Damaged machine code would crash the process, or give wrong odds.
            checksum, packed = super().load(key)  # type: ignore[no-untyped-call]
            if checksum != zlib.crc32(packed):
                return None
            source, own_key, code = pickle.loads(packed)
        except Exception:
            return None
        # Numba writes the index first, so after a failed write it can point to the code of an older kernel.
        return code if (source, own_key) == (self._source_stamp, key) else None

    def save(self, key: Any, data: Any) -> None:
        packed = self._dump((self._source_stamp, key, data))  # type: ignore[no-untyped-call]
        super().save(key, (zlib.crc32(packed), packed))  # type: ignore[no-untyped-call]


class _Cache(caching.FunctionCache):
    """Numba's own lets a damaged file or a full disk end the program."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        where = self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(*where)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except OSError as error:
            text = _(
                "the fast solver could not be kept ({cause}). NUMBA_CACHE_DIR can name another folder.",
                cause=error.strerror,
            )
            logging.getLogger("fracas").warning("fracas: %s", text)


def compiled(function: F) -> F:
    """A kernel's entry point. Its `inner` functions must share its file, which alone the cache watches."""
    kernel: Any = numba.njit(**_OPTIONS)(function)
    try:
        kernel._cache = _Cache(function)
        _notice.kept[kernel] = True
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        _notice.kept[kernel] = False
    return cast(F, kernel)


def inner(function: F) -> F:
    """A function that only compiled code calls. It allocates nothing, so it need count no references."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(**options)(function))
