"""Picks the weapon that a unit fights with, and the gear that it can use."""

from dataclasses import replace

from fracas.core.events import Json
from fracas.core.language import listed
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import quoted
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.vocabulary import ARMOURS

# A unit is taken to use the first of these that it carries: what it paid for, rather than its hand weapon.
_PREFERRED = (
    "lance", "pike", "great weapon", "halberd", "flail", "spear", "morning star", "pair of pistols",
    "two hand weapons", "pistol", "hand weapon",
)  # fmt: skip


def add_arms(unit: Json, draft: Draft, kit: Kit, kind: str) -> None:
    chariot = "chariot" in kind
    on_foot = not (draft.mount or chariot or kind == "cavalry")
    barred = ["lance", "barding"] if on_foot else ["two hand weapons", "pike"]
    barred += [] if chariot else ["scythes"]
    suits = sorted({each for each in kit.gear if each in ARMOURS}, key=ARMOURS.__getitem__)
    barred += suits[:-1] + ["shield"] * ("magic shield" in kit.gear)
    gear = [each for each in dict.fromkeys(kit.gear) if each not in barred]
    if unused := [quoted(each) for each in barred if each in kit.gear]:
        kit.assume("gear", _("it cannot use {gear}.", gear=listed(unused)))
    carried = [each for each in _PREFERRED if each in gear or each == "hand weapon"]
    weapon = draft.given.pop("weapon", None)
    if weapon is not None and not unit.get("magic_weapon"):
        unit["weapon"] = weapon
    elif (
        "weapon" in unit
        and unit["weapon"] not in barred
        and (unit.get("magic_weapon") or not kit.magic_weapon)
    ):
        if unit.get("magic_weapon") and set(carried) - {unit["weapon"], "hand weapon"}:
            kit.assume("weapon", _("{name} is magical, so it must be used.", name=_magic_weapon(unit)))
    elif kit.magic_weapon or unit.get("magic_weapon"):  # R8.2
        name, weapon = kit.magic_weapon or (_magic_weapon(unit), unit["weapon"])
        unit |= {"weapon": "hand weapon" if weapon in barred else weapon, "magic_weapon": True}
        kit.assume("weapon", _("{name} is magical, so it must be used.", name=name))
    else:
        unit["weapon"] = carried[0]
        if len(carried) > 1:
            others = listed([quoted(each) for each in carried[1:]])
            kit.assume(
                "weapon",
                _(
                    "the list does not say which is used; {value} is assumed, rather than {others}.",
                    value=quoted(carried[0]),
                    others=others,
                ),
            )
    if gear := [each for each in gear if each not in ("hand weapon", unit["weapon"])]:
        unit["gear"] = gear


def _magic_weapon(unit: Json) -> str:
    applied = unit.get("applied", {})
    return next((name for name in applied if "magic_weapon=" in applied[name]), _("its weapon"))


def add_commands_arms(unit: Json, draft: Draft, kit: Kit, own: Kit) -> None:
    """A champion has the troopers' gear and his `own`. That of the other command models is left out."""
    others = [each for each in draft.bearers_gear if each not in (*kit.gear, "hand weapon")]
    kit.left_out += [_("{name}, for its standard bearer or musician", name=each) for each in others]
    champion = unit.setdefault("champion", {})
    champion["rules"] = list(
        dict.fromkeys([*champion.get("rules", ()), *(each for each in own.rules if each not in kit.rules)])
    )
    champion |= {key: own.graded.pop(key) for key in ("save", "ward") if key in own.graded}
    kit.left_out += [
        _("{name}, for its champion", name=f"{key} {figure}") for key, figure in own.graded.items()
    ]
    gear = [each for each in (*own.gear, *champion.pop("gear", ())) if each not in (*kit.gear, "hand weapon")]
    if not (gear or own.magic_weapon or "weapon" in champion):
        return
    # He fights with a weapon of his own if he has one, and else as the troopers do.
    weapons = [each for each in gear if each in _PREFERRED]
    armour = [each for each in (*unit.get("gear", ()), *gear) if each not in _PREFERRED]
    his = Kit(gear=[*armour, *(weapons or [unit["weapon"]])], magic_weapon=own.magic_weapon)
    add_arms(champion, replace(draft, given={}), his, unit.get("type", "infantry"))
    kit.notes += [
        f"champion: {note}" for note in his.notes if note.startswith("weapon:") and len(weapons) > 1
    ]
    for key in ("weapon", "gear"):
        if champion.get(key) == unit.get(key):
            champion.pop(key, None)
