"""How wide a unit would usually stand, and which other frontages are worth trying."""

from collections.abc import Sequence

from fracas.core.events import Json
from fracas.systems.regiment.plans.joining import is_herd, unit_of
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.setup.armies import base_of

_WIDTHS = (3, 4, 5, 6, 7, 8, 10)
_WIDTHS_OF_LARGE_BASES = (2, 3, 4, 5, 6)
_LARGE_BASE = 40  # mm
_LEAST_FOR_RANKS = 4  # R13.3
_HORDE = 30  # models


def usual_widths(unit: Unit) -> Sequence[int]:
    return _WIDTHS_OF_LARGE_BASES if base_of(unit)[0] >= _LARGE_BASE else _WIDTHS


def _has_frontage(unit: Unit) -> bool:
    """Skirmishers and crews have none until they are in a fight. A herd keeps its ranks."""
    is_loose = unit.nature.forms_up or unit.is_unit_of_flyers or unit.troop_type == "war machine"
    return unit.models > 1 and (not is_loose or is_herd(unit))


def propose_width(table: Json, characters: Sequence[Json]) -> int | None:
    unit = unit_of(table)
    abreast = unit.models + len(characters)
    if not _has_frontage(unit):
        return None
    if 0 < unit.nature.wedge_width < abreast:  # the Lance, A1.2
        return unit.nature.wedge_width
    # A character who finds no room beside the command models cannot fight (R10.1).
    front_rank = len({*unit.command, *["champion"] * unit.has_champion}) + len(characters)
    return min(abreast, max(_usual_width(unit, abreast), front_rank))


def _usual_width(unit: Unit, abreast: int) -> int:
    if base_of(unit)[0] >= _LARGE_BASE:
        return abreast if abreast <= 5 else 3 if abreast == 6 else 4
    # Only the front rank shoots.
    if unit.missile and unit.troop_type == "infantry" and not ("standard" in unit.command or is_herd(unit)):
        return min(abreast, 10)
    return abreast if abreast <= 7 else 6 if unit.models >= _HORDE else 5


def widths_to_try(table: Json, characters: Sequence[Json]) -> list[int]:
    unit = unit_of(table)
    if not (_has_frontage(unit) and unit.width):
        return []
    abreast, widths = unit.models + len(characters), usual_widths(unit)
    if widths is _WIDTHS and not unit.nature.wedge_width:
        widths = [each for each in widths if each >= _LEAST_FOR_RANKS]
    return sorted({unit.width, *(min(each, abreast) for each in widths)})
