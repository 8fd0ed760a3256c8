"""Fracas: a referee and odds calculator for tabletop fights. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fracas.core.errors import IllegalAction, InputError

if TYPE_CHECKING:
    from fracas.analysis.result import Odds
    from fracas.api import Fight, import_army, load, odds
    from fracas.core.scenario.checked import Scenario

__all__ = ["Fight", "IllegalAction", "InputError", "Odds", "Scenario", "import_army", "load", "odds"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `fracas --help` does not wait for the engine.
    if name in __all__:
        return getattr(import_module("fracas.api"), name)
    raise AttributeError(f"module 'fracas' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
