"""What a list's unit says about enemies, who may not be in the fight."""

from collections.abc import Mapping

from fracas.core.events import Json
from fracas.core.scenario.spelling import find, shown
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import members_of


def aim_effects(unit: Json, enemies: Mapping[str, str]) -> list[str]:
    """Takes out each effect against an absent enemy, and gives a note of it."""
    notes = []
    for member in members_of(unit):
        for effect in [each for each in member.get("effects", ()) if "against" in each]:
            if enemy := find(effect["against"], enemies):
                effect["against"] = enemies[enemy]
                continue
            member["effects"].remove(effect)
            notes.append(
                _(
                    "{effect} lies dormant, since no enemy here is called {enemy}.",
                    effect=shown(effect["name"]) if "name" in effect else _("An effect"),
                    enemy=shown(effect["against"]),
                )
            )
    return notes
