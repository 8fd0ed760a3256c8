"""A regiment's units in an adventure: what they carry from one combat to the next, and who meets whom."""

from collections.abc import Callable
from typing import Any, ClassVar

from fracas.core.adventure.model import MOST_GAIN
from fracas.core.adventure.rules import AdventureRules
from fracas.core.adventure.sheet import Party, Sheet
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.game import Ending, Game
from fracas.core.scenario.spelling import STAND_IN, find
from fracas.systems.regiment.phrasebook import _

_WOUNDS = ("wounds_taken", "champion_wounds", "mount_wounds", "mixed_wounds")
_OF_A_CHARACTER = ("character", "general", "battle_standard", "joins")
_ENDS = ("unit", "against")  # of a contact


class RegimentAdventures(AdventureRules):
    """Casualties, wounds and spent items carry on, and the winners' units that fled rally. V8."""

    escapes = frozenset({"both_gone"})  # any unit that stood apart from such a fight goes on
    wear_keys = frozenset({"casualties", *_WOUNDS})
    least_combatant: ClassVar[Json] = {
        "profile": dict.fromkeys(("M", "WS", "S", "T", "W", "I", "A", "Ld"), 1),
        "fought": True,  # or the scenario would need a contact
    }

    def snapshot(self, game: Game[Any], state: Any, data: Json) -> Json:
        """A party that is only being shown has taken up no ground."""
        return data if data["side"][1]["name"] == STAND_IN else game.snapshot(state)

    def set_out(self, data: Json, may_be_gone: Callable[[str], bool]) -> Json:
        """A contact with a unit that is lost passes to the first of its side that has none. V8."""
        units = [unit for side in data["side"] for unit in side["unit"]]
        for table, key in [(data, "challenge"), *((unit, "at") for unit in units)]:
            if table.get(key):
                text = _("an adventure's fights are set out by their contacts alone, as units dwindle")
                raise InputError(f"{key}: {text}")
        names = [
            each["name"] for unit in units for each in (unit, unit.get("champion", {})) if "name" in each
        ]
        names += [side["name"] for side in data["side"]]

        def is_gone(name: str) -> bool:
            return not find(name, names) and may_be_gone(name)

        sides = [side | {"unit": [_without(unit, is_gone) for unit in side["unit"]]} for side in data["side"]]
        contacts = _passed_on(data.get("contact", []), [side["unit"] for side in sides], is_gone)
        return data | {"side": sides, "contact": contacts}

    def carries_on(self, fate: str, side: int, ending: Ending | None) -> bool:
        """If nobody holds the field, the party's units that fled do not come back."""
        if side == 0 and ending and ending.winner is None:
            return fate == "standing"
        return super().carries_on(fate, side, ending)

    def lost(self, sheet: Sheet, fate: str) -> Sheet:
        """A character who was run down with his unit now has that fate as his own."""
        return Sheet(
            sheet.without(self.system.passing_keys) | ({} if fate == "wiped_out" else {"fate": fate})
        )

    def living(self, party: Party) -> Party:
        return tuple(
            each for each in party if self._remaining(each) and each.get("fate", "standing") == "standing"
        )

    def _remaining(self, sheet: Sheet) -> int:
        return int(sheet.get("models", 1) - sheet.get("casualties", 0))

    def left(self, sheet: Sheet, key: str) -> int | None:
        return None if any(map(sheet.get, _OF_A_CHARACTER)) else self._remaining(sheet)

    def gain(self, sheet: Sheet, key: str, amount: int) -> Sheet:
        """A number of models leaves characters alone, and "full" heals every wound as well. V8."""
        if amount == MOST_GAIN:
            return sheet.without(self.wear_keys)
        if self.left(sheet, key) is None:
            return sheet
        return super().gain(Sheet({"models": 1} | sheet), key, amount)

    def assumptions(self, party: Party, by_tactics: bool) -> list[str]:
        text = _(
            "A unit that flees from a fight that its side wins has rallied by the next. A contact with a "
            "unit that has been lost passes to the first of its side that has none, or else lapses."
        )
        return [text] if len(party) > 1 else []


def _without(unit: Json, is_gone: Callable[[str], bool]) -> Json:
    """With nothing left that concerns a unit which is gone."""
    has_lost_host = "joins" in unit and is_gone(unit["joins"])
    kept = dict(Sheet(unit).without(("joins", "file", "rank") if has_lost_host else ()))
    if "near" in kept:
        kept["near"] = {name: inches for name, inches in kept["near"].items() if not is_gone(name)}
    for holder in filter(kept.get, ("champion", "mount", "crew", "mixed")):
        kept[holder] = _without(kept[holder], is_gone)
    if "effects" in kept:
        kept["effects"] = [
            each for each in kept["effects"] if not ("against" in each and is_gone(each["against"]))
        ]
    return kept


def _passed_on(contacts: list[Json], sides: list[list[Json]], is_gone: Callable[[str], bool]) -> list[Json]:
    def is_named(unit: Json, end: str) -> bool:
        return bool(find(end, [unit["name"]]))

    def has_contact(unit: Json, side: list[Json]) -> bool:
        body = [unit, *(each for each in side if is_named(unit, each.get("joins", "")))]
        return any(is_named(each, contact[end]) for each in body for contact in contacts for end in _ENDS)

    free = [
        [each["name"] for each in side if "joins" not in each and not has_contact(each, side)]
        for side in sides
    ]
    kept = []
    for contact in contacts:
        gone = [end for end in _ENDS if is_gone(contact[end])]
        lacking = [
            n for n, side in enumerate(sides) if not any(is_named(u, contact[e]) for u in side for e in _ENDS)
        ]
        if not gone:
            kept.append(contact)
        elif all(free[n] for n in lacking):
            kept.append(contact | {end: free[n].pop(0) for end, n in zip(gone, lacking, strict=False)})
    if contacts and not kept:  # those who are left meet front to front
        kept.append({end: side[0]["name"] for end, side in zip(_ENDS, sides, strict=True)})
    return kept
