"""Works out a unit's saves from its gear, and weighs them against those that the list states."""

from fracas.core.events import Json
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.vocabulary import ARMOURS
from fracas.systems.regiment.special_rules import nature_of

_NO_SAVE = 7
_BEST_SUIT = _NO_SAVE - max(ARMOURS.values())


def add_saves(unit: Json, draft: Draft, kit: Kit) -> None:
    """A list's own save may or may not include the gear, so the two are compared and never added."""
    graded, fighter = kit.graded, draft.crew or draft.trooper
    if "scaly_skin" in graded:
        unit["scaly_skin"] = graded["scaly_skin"]
    if wards := [each for each in (graded.get("ward"), fighter.save("ward")) if each and each > 1]:
        unit["ward"] = min(wards)
    if "save" in draft.given:
        _note_given_save(unit, draft, kit)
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
    if stated >= ours - parries:
        note = _("the list says {stated}, and its gear gives {ours}, which is used.", **figures)
    elif stated != graded.get("save") and _is_stray(stated, unit, draft, kit):
        note = _(
            "the list says {stated}, but nothing that it has explains that. "
            "Its gear gives {ours}, which is used.",
            **figures,
        )
    else:
        unit["save"] = stated
        kit.effects = [each for each in kit.effects if "save" not in each]
        note = _("the list's {stated} is taken as its whole save; its gear alone gives {ours}.", **figures)
    kit.notes.append(f"save: {note}")


def _written(save: int) -> str:
    return _("no save") if save >= _NO_SAVE else f"{save}+"


def _from_gear(unit: Json, kit: Kit) -> int:
    """R7.2, without the point for a hand weapon and shield."""
    gear = unit.get("gear", ())
    points = sum(ARMOURS.get(each, 0) for each in gear) + _NO_SAVE - unit.get("scaly_skin", _NO_SAVE)
    points += ("shield" in gear or "magic shield" in gear) + sum(each.get("save", 0) for each in kit.effects)
    if unit.get("type") == "cavalry":
        nature = nature_of([*kit.rules, *unit.get("mount", {}).get("rules", ())])
        points += nature.mount_armour + ("barding" in gear)
    return int(_NO_SAVE - points)


def _note_given_save(unit: Json, draft: Draft, kit: Kit) -> None:
    stated, ours = draft.given["save"].rstrip("+") + "+", _from_gear(unit, kit)
    if ours < _NO_SAVE and stated != _written(ours):
        figures = {"stated": stated, "ours": _written(ours)}
        note = _("the list's {stated} is taken as its whole save; its gear alone gives {ours}.", **figures)
    elif kit.gear or draft.mount:
        note = _("the list's {value}+ is taken as its whole save, and no gear is added.", value=stated[:-1])
    else:
        return
    kit.notes.append(f"save: {note}")


def _add_scaly_skin(unit: Json, kit: Kit, stated: int | None) -> None:
    """With no figure of its own, it is what the list's save has beyond the gear."""
    points = _from_gear(unit, kit) - (stated or _NO_SAVE)
    if not 1 <= points <= 5:
        kit.left_out.append(kit.scaly)
        return
    unit["scaly_skin"] = _NO_SAVE - points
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
