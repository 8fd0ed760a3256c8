"""The rule systems, each found through the entry point group `fracas.systems`."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import find, shown, suggestion
from fracas.core.system import System


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="fracas.systems")}


def system_names() -> list[str]:
    return list(_entry_points())


def system_named(name: str) -> System:
    if (found := find(name, _entry_points())) is None:
        raise InputError(
            _("unknown system {name}.", name=shown(name)) + " " + suggestion(name, _entry_points())
        )
    system: System = _entry_points()[found].load()
    return system


def folder_of(name: str) -> Path:
    """A system's `folder`. Loading a system is slow, and one of our own need not be loaded to say."""
    own = Path(__file__).parent / name
    return own if own.is_dir() else system_named(name).folder


def systems_for_lists() -> Iterator[System]:
    """Every system, each loaded only when it is reached. That of most army lists comes first."""
    return map(system_named, sorted(system_names(), key=lambda name: name != "regiment"))
