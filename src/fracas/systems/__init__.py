"""The rule systems, each found through the entry point group `fracas.systems`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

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
