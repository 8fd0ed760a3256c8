"""A unit's troop type, unit strength and base, which many lists leave out."""

from fracas.core.events import Json
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import quoted
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.importing.stats import base_in
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules import nature_of

_USUAL_STRENGTH = {"cavalry": 2, "beast": 2, "ogre": 3, "swarm": 3, "chariot": 4, "light chariot": 3}  # R2.4


def rides_monster(unit: Json) -> bool:
    return bool("crew" not in unit and unit.get("mount", {}).get("profile", {}).get("W", 1) > 1)


def add_troop_type(unit: Json, draft: Draft, kit: Kit) -> str:
    """Gives the type. That of a monster's rider is infantry, and is not written. A pack's keys stand."""
    kind, is_assumed = troop_type(unit, draft, kit.rules)
    if is_assumed and kind != "infantry":
        kit.notes.append("type: " + _("the list gives none, so {value} is assumed.", value=quoted(kind)))
    if "type" in draft.given and words.look_up(str(draft.given["type"]).split(",")[0], words.TYPES):
        draft.given["type"] = kind
    if not rides_monster(unit):
        unit["type"] = kind
    if "unit_strength" not in unit:
        _add_unit_strength(kind, unit, draft, kit)
    if "base" not in draft.given and "base" not in unit:
        _add_base(kind, unit, draft, kit)
    return kind


def troop_type(unit: Json, draft: Draft, rules: list[str]) -> tuple[str, bool]:
    """And whether it is only what the profile suggests."""
    cell = draft.trooper.cells.get("type", "")
    stated = words.look_up(str(draft.given.get("type") or cell).split(",")[0], words.TYPES)
    if "type" in draft.given and stated:
        return stated, False
    if "type" in unit and ("chariot" in unit["type"] or not draft.crew):
        return unit["type"], False
    if draft.crew:
        light = words.LIGHT_CHARIOT(*draft.rules, cell, *(each.name for each in draft.items))
        return "light chariot" if light else "chariot", False
    if draft.machine:
        return "war machine", False
    if draft.mount:
        return "infantry" if rides_monster(unit) else "cavalry", False
    if stated and stated not in ("cavalry", "war machine"):
        return stated, False
    profile = dict.fromkeys(("M", "WS", "S", "W"), 0) | unit["profile"]
    return _likely_type(profile, draft, nature_of(rules).airborne), True


def _likely_type(profile: Json, draft: Draft, flies: bool) -> str:
    base = base_in(draft.trooper.cells.get("base", ""))
    width = (base[0] if isinstance(base, list) else base) or 0
    ogres = words.OGRE(draft.army) and not words.HIRED(*draft.categories)
    if words.SWARM(draft.name, *draft.rules):
        return "swarm"
    if draft.character:
        if width >= 50 and profile["W"] >= 5:
            return "monster"
        big = width >= 40 or draft.trooper.number("unit_strength") == 3
        if big or (profile["W"] >= 3 and (ogres or words.OGRE(draft.name))):
            return "ogre"
        return "monster" if profile["W"] >= 5 else "infantry"
    manlike = profile["M"] <= 5 and profile["W"] <= 4 and profile["WS"] >= 4 and profile.get("BS") != 0
    if draft.models == 1 and manlike:
        return "infantry"  # a hero, in a table that does not say so
    if profile["W"] >= 3:
        if not profile["WS"] and not profile["S"]:
            return "war machine"
        if profile["S"] <= 3:
            return "swarm"
        large = flies or profile["W"] >= (5 if ogres else 4)
        return "monster" if large and draft.models == 1 else "ogre"
    if flies:
        return "flyer"
    long_base, swift, dumb = isinstance(base, list), profile["M"] >= 7, not profile.get("BS")
    return "beast" if long_base + swift + dumb >= 2 and (long_base or swift) else "infantry"


def _add_unit_strength(kind: str, unit: Json, draft: Draft, kit: Kit) -> None:
    """A rider's cell is his own and not the model's, and so is a crewman's."""
    wounds = unit["profile"].get("W", 1)
    stated = kit.graded.get("unit_strength")
    if not stated and (draft.crew or not (draft.mount or draft.machine)):
        stated = draft.trooper.number("unit_strength")
    elif not stated and draft.mount and not rides_monster(unit):
        cells = (each.number("unit_strength") or 0 for each in (draft.trooper, draft.mount))
        stated = max((each for each in cells if each > 2), default=None)
    usual = wounds if kind == "monster" else _USUAL_STRENGTH.get(kind, 1)
    if stated and stated > max(10, wounds):
        kit.notes.append("unit_strength: " + _("the list's {value} is taken for a slip.", value=stated))
    elif stated and stated != usual:
        unit["unit_strength"] = stated


def _add_base(kind: str, unit: Json, draft: Draft, kit: Kit) -> None:
    bearer = draft.mount if draft.mount and not draft.crew else draft.trooper
    if base := base_in(bearer.cells.get("base", "")):
        unit["base"] = base
    elif kind == "infantry" and not draft.mount and words.BROAD(draft.name, draft.trooper.name):
        unit["base"] = 25  # R2.5
        kit.notes.append("base: " + _("the list gives none, so {value} is assumed.", value="25 mm"))
    else:
        usual = quoted("monster" if rides_monster(unit) else kind)
        kit.notes.append(
            "base: " + _("the list gives none, so the usual one of {value} is assumed.", value=usual)
        )
