"""Works out a unit's saves from its gear, and weighs them against those that the list states."""

from collections.abc import Iterable

from fracas.core.events import Json
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import does_something, is_constant
from fracas.systems.regiment.scenario.vocabulary import ARMOURS
from fracas.systems.regiment.special_rules import nature_of

NO_SAVE = 7
_BEST_SUIT = NO_SAVE - max(ARMOURS.values())


def add_saves(unit: Json, draft: Draft, kit: Kit) -> None:
    """A list's own save may or may not include the gear, so the two are compared and never added."""
    graded, fighter = kit.graded, draft.crew or draft.trooper
    # The list's cell may show an item's ward, which holds only at times.
    ward = None if fighter.save("ward") in _wards_of_items(kit) else fighter.save("ward")
    for key, listed in (("scaly_skin", None), ("ward", ward)):
        if saves := [each for each in (unit.get(key), graded.get(key), listed) if each and each > 1]:
            unit[key] = min(saves)
    if "save" in draft.given:
        _note_given_save(unit, draft, kit)
        _drop_bonuses(kit)
        return
    if "save" in unit:  # an item's, which is its whole save
        return
    cell = min(filter(None, (fighter.save("save"), draft.trooper.save("save"))), default=None)
    if kit.scaly and "scaly_skin" not in unit:
        _add_scaly_skin(unit, kit, cell)
    if not (stated := min(filter(None, (cell, graded.get("save"))), default=None)):
        return
    ours = _from_gear(unit, kit)
    parries = "shield" in unit.get("gear", ()) and unit.get("type") != "cavalry" and not draft.mount  # R7.3
    figures = {"stated": _written(stated), "ours": _written(ours)}
    if stated == ours:
        return
    at_times = sum(max(0, each.get("save", 0)) for each in kit.effects if not is_constant(each))
    if stated >= ours - parries - at_times:
        note = _("the list says {stated}, and its gear gives {ours}, which is used.", **figures)
    elif stated != graded.get("save") and _is_stray(stated, unit, draft, kit):
        note = _(
            "the list says {stated}, but nothing that it has explains that. "
            "Its gear gives {ours}, which is used.",
            **figures,
        )
    else:
        unit["save"] = stated
        _drop_bonuses(kit)
        note = _("the list's {stated} is taken as its whole save; its gear alone gives {ours}.", **figures)
    kit.notes.append(f"save: {note}")


def _wards_of_items(kit: Kit) -> set[int]:
    rules = {*kit.rules, *(rule for each in kit.effects for rule in each.get("rules", ()))}
    blessing = (5, 6) if "blessing of the lady" in rules else ()  # A1.3
    return {*(each["ward"] for each in kit.effects if "ward" in each), *blessing}


def _drop_bonuses(kit: Kit) -> None:
    """A whole save includes those that always hold."""
    for effect in filter(is_constant, kit.effects):
        effect.pop("save", None)
    kit.effects = list(filter(does_something, kit.effects))


def _written(save: int) -> str:
    return _("no save") if save >= NO_SAVE else f"{save}+"


def _from_gear(unit: Json, kit: Kit) -> int:
    return armour_save({key: unit[key] for key in unit.keys() - {"save"}}, kit.effects, kit.rules)


def armour_save(unit: Json, effects: Iterable[Json], rules: Iterable[str]) -> int:
    """R7.2, with the effects that always hold, and without the point for a hand weapon and shield."""
    gear, mount, constant = unit.get("gear", ()), unit.get("mount", {}), list(filter(is_constant, effects))
    points = sum(ARMOURS.get(each, 0) for each in gear) + NO_SAVE - unit.get("scaly_skin", NO_SAVE)
    points += "shield" in gear or "magic shield" in gear
    if (
        unit.get("type", "cavalry" if mount.get("profile", {}).get("W", 1) == 1 and mount else "")
        == "cavalry"
    ):
        points += nature_of([*rules, *mount.get("rules", ())]).mount_armour + ("barding" in gear)
    save = int(unit.get("save", NO_SAVE - points) - sum(each.get("save", 0) for each in constant))
    for key in ("set", "at_least", "at_most"):
        for figure in (each.get(key, {}).get("armour") for each in constant):
            if isinstance(figure, int):
                save = {"set": figure, "at_least": max(save, figure), "at_most": min(save, figure)}[key]
    return save


def _note_given_save(unit: Json, draft: Draft, kit: Kit) -> None:
    stated, ours = draft.given["save"].rstrip("+") + "+", _from_gear(unit, kit)
    if ours < NO_SAVE and stated != _written(ours):
        figures = {"stated": stated, "ours": _written(ours)}
        note = _("the list's {stated} is taken as its whole save; its gear alone gives {ours}.", **figures)
    elif kit.gear or draft.mount:
        note = _("the list's {value}+ is taken as its whole save, and no gear is added.", value=stated[:-1])
    else:
        return
    kit.notes.append(f"save: {note}")


def _add_scaly_skin(unit: Json, kit: Kit, stated: int | None) -> None:
    """With no figure of its own, it is what the list's save has beyond the gear."""
    points = _from_gear(unit, kit) - (stated or NO_SAVE)
    if not 1 <= points <= 5:
        kit.left_out.append(kit.scaly)
        return
    unit["scaly_skin"] = NO_SAVE - points
    note = _(
        "the list gives no figure, so {value}+ is worked out from its save of {stated}+.",
        value=unit["scaly_skin"],
        stated=stated,
    )
    kit.notes.append(f"scaly_skin: {note}")


def _is_stray(stated: int, unit: Json, draft: Draft, kit: Kit) -> bool:
    """A man's save is better than any suit of armour only if something that he has makes it so."""
    if stated >= _BEST_SUIT or unit.get("type") not in ("infantry", "cavalry", "swarm"):
        return False
    if draft.on_monster or words.SPECIAL_CHARACTER(*draft.categories):
        return False  # their protection is often told only in prose
    if draft.character and "(" in draft.trooper.cells.get("save", ""):
        return True  # one player's choice of gear, left in the profile that every player gets
    kinds = [
        profile.kind for item in draft.items for profile in item.profiles if not words.gear_in(item.name)[1]
    ]
    if words.PROTECTION(*kit.left_out, *kinds):
        return False
    return draft.character or not ARMOURS.keys() & unit.get("gear", ())
