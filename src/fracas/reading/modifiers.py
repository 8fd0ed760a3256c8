"""The modifiers of a BattleScribe catalogue: which always apply, how often, and what they do to a value."""

import math
import operator
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from fracas.reading.rosters import number_in, text_of, tidy_text

# Scopes that reach beyond one unit, where a catalogue has nothing to count.
ARMY_SCOPES = ("force", "roster", "primary-catalogue", "primary-category")

_CONDITIONS = ("conditions/*", "conditionGroups/*")
_SUMS = {"increment": operator.add, "decrement": operator.sub}


class Modifier(NamedTuple):
    element: Element
    repeats: tuple[Element, ...]  # its own, and those of the groups around it

    def times(self, counts: Mapping[str, int]) -> int:
        """`counts` are the unit's selections, by their ids and by their types."""
        return sum(_repetitions(each, counts) for each in self.repeats) if self.repeats else 1

    def apply(self, value: str, counts: Mapping[str, int]) -> str:
        kind, given, times = self.element.get("type", ""), text_of(self.element, "value"), self.times(counts)
        if not times:
            return value
        try:
            if kind in _SUMS:
                return f"{_SUMS[kind](float(value or 0), float(given) * times):g}"
            if kind == "multiply":
                return f"{float(value or 0) * float(given):g}"
        except ValueError:
            return value
        join = self.element.get("join", " ")
        changes = {"set": given, "append": f"{value}{join}{given}", "prepend": f"{given}{join}{value}"}
        return tidy_text(changes.get(kind, value))


def unconditional(element: Element, repeats: tuple[Element, ...] = ()) -> Iterator[Modifier]:
    for each in (*element.iterfind("modifiers/modifier"), *element.iterfind("modifierGroups/modifierGroup")):
        if all(each.find(path) is None for path in _CONDITIONS):
            own = (*repeats, *each.iterfind("repeats/repeat"))
            yield from [Modifier(each, own)] if each.tag == "modifier" else unconditional(each, own)


def _repetitions(repeat: Element, counts: Mapping[str, int]) -> int:
    """So many times for every so many of one selection."""
    if repeat.get("field", "selections") != "selections" or repeat.get("scope") in ARMY_SCOPES:
        return 0
    every = number_in(repeat, "value", 1)
    if every < 1:
        return 0
    whole = math.ceil if repeat.get("roundUp") == "true" else math.floor
    return whole(counts.get(repeat.get("childId", "model"), 0) / every) * int(number_in(repeat, "repeats", 1))
