"""A combatant's table between fights, and what a change or a new encounter makes of it."""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from fracas.core.events import Json


class Sheet(dict[str, Any]):
    """A table of a scenario that is never changed, and so can be part of a state."""

    @cached_property
    def _text(self) -> str:
        return json.dumps(self, sort_keys=True)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self._text)

    @property
    def name(self) -> str:
        return str(self["name"])

    def without(self, keys: Collection[str]) -> "Sheet":
        return Sheet({key: value for key, value in self.items() if key not in keys})

    def overridden(self, values: Mapping[str, Any]) -> "Sheet":
        """A table within it keeps the keys that `values` does not give, and None takes a key away."""
        return Sheet(_overridden(self, values))


Party = tuple[Sheet, ...]


def _overridden(table: Mapping[str, Any], values: Mapping[str, Any]) -> Json:
    merged = dict(table)
    for key, value in values.items():
        merged[key] = _overridden(merged.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in merged.items() if value is not None}


def with_gain(table: Mapping[str, Any], full: str, lost: str, gain: int) -> Sheet:
    """Nothing heals above its initial score, or falls below 0. Items gain too, as in their uses. V1."""
    changed: Json = {
        key: [with_gain(each, full, lost, gain) for each in value] if _lists_tables(value) else value
        for key, value in table.items()
    }
    if table.get(full) and (missing := max(0, min(table[full], changed.pop(lost, 0) - gain))):
        changed[lost] = missing
    return Sheet(changed)


def without_wear(table: Mapping[str, Any], keys: Collection[str]) -> Sheet:
    """Without those keys, here or in any table that it lists."""
    return Sheet(
        {
            key: [without_wear(each, keys) for each in value] if _lists_tables(value) else value
            for key, value in table.items()
            if key not in keys
        }
    )


def _lists_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def replaced(party: Party, sheet: Sheet) -> Party:
    return tuple(sheet if each.name == sheet.name else each for each in party)
