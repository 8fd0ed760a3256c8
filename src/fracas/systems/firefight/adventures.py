"""A firefight's party in an adventure: what it carries from one fight to the next."""

from collections.abc import Sequence
from typing import ClassVar

from fracas.core.adventure.rules import AdventureRules
from fracas.core.adventure.sheet import Party, Sheet
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending
from fracas.core.scenario.spelling import find
from fracas.systems.firefight.scenario.base import CREW_KEYS, GAUGES
from fracas.systems.firefight.scenario.model import fill_in_likenesses

_PIECES = ("weapon", "equipment")


class FirefightAdventures(AdventureRules):
    """Life, protection, uses and damage to structures carry on, and shields recharge. V7."""

    supplies = ("knocked_out",)  # a change of -2 mends two pieces
    recovered_keys = frozenset({"shields_lost"})
    wear_keys = frozenset({*GAUGES.values(), "gravely_wounded", "knocked_out", "slot_lost"})
    escapes = frozenset({"routed"})
    least_combatant: ClassVar[Json] = {"initiative": 1, "defence": 0, "life": 1}

    def written_out(self, enemies: Party, known: Party) -> Party:
        """An enemy may be `like` a member of the party, or an enemy of an earlier encounter."""
        tables = [dict(each) for each in enemies]
        fill_in_likenesses(tables, known)
        return tuple(map(Sheet, tables))

    def fitted(self, sheet: Sheet, party: Party, options: Json) -> Json:
        """A crew whose ship takes no part fights on foot."""
        is_grounded = "aboard" in sheet and not find(sheet["aboard"], [each.name for each in party])
        return dict.fromkeys(CREW_KEYS) if is_grounded else {}

    def carries_on(self, fate: str, side: int, ending: Ending | None) -> bool:
        """The losers leave behind those who surrendered or were taken out. V7."""
        has_lost = ending is not None and ending.winner == 1 - side
        return fate == "fled" if has_lost else super().carries_on(fate, side, ending)

    def deaths(self, party: Sequence[Combatant], fates: Sequence[str]) -> Sequence[bool]:
        lost = "dead" if any(each.measure == "life" for each in party) else "destroyed"
        return [lost in fates[: len(party)]]

    def left(self, sheet: Sheet, key: str) -> int | None:
        if key != "knocked_out":
            return super().left(sheet, key)
        return (
            sum(bool(each.get(key)) for kind in _PIECES for each in sheet.get(kind, ()))
            if "armour" in sheet
            else None
        )

    def gain(self, sheet: Sheet, key: str, amount: int) -> Sheet:
        """Pieces are mended, or knocked out, in listed order. One whose slot is lost stays lost."""
        if key != "knocked_out":
            return super().gain(sheet, key, amount)
        pieces = {
            kind: [dict(each) for each in sheet[kind]]
            for kind in _PIECES
            if kind in sheet and "armour" in sheet
        }
        fitting = [
            each
            for kind in pieces.values()
            for each in kind
            if not each.get("slot_lost") and each.get(key, False) == (amount < 0)
        ]
        for each in fitting[: abs(amount)]:
            each[key] = amount > 0
        return Sheet(sheet | pieces)
