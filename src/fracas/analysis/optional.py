"""NumPy and Numba only make things faster. Without them, every fight takes the general path."""

from functools import cache
from importlib.util import find_spec
from typing import Any

from fracas.core.game import Game
from fracas.core.kernel import Kernel


@cache
def is_installed(package: str) -> bool:
    """Does not import it, which would take most of a second."""
    try:
        return find_spec(package) is not None
    except ImportError:
        return False


def has_kernels() -> bool:
    return is_installed("numpy") and is_installed("numba")


def kernel_of(game: Game[Any]) -> Kernel[Any] | None:
    return game.kernel() if has_kernels() else None
