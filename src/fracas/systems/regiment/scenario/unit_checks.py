"""Refuses a unit that could not be fielded, and says why."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from fracas.core.errors import InputError, within
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.held import with_items
from fracas.systems.regiment.scenario.units import Profile, Unit
from fracas.systems.regiment.scenario.vocabulary import ARMOURS
from fracas.systems.regiment.special_rules import SPECIAL_RULES, nature_of
from fracas.systems.regiment.weapons import WEAPONS

_TO_STRIKE = ("WS", "S", "I", "A")


def _check_unit(unit: Unit) -> Unit:
    _check_profiles(unit)
    _check_gear(unit)
    _check_numbers(unit)
    if unit.facing is not None and unit.at is None and unit.placed is None:
        raise _needs("facing", "at")
    if unit.file and not unit.joins:
        raise _needs("file", "joins")
    if unit.rank and not unit.joins:
        raise _needs("rank", "joins")
    if unit.mixed_wounds and not unit.mixed:
        raise _needs("mixed_wounds", "mixed")
    if unit.impact_strength and not (unit.impact_hits or unit.is_chariot):
        raise _needs("impact_strength", "impact_hits")
    if unit.champion_wounds and not unit.has_champion:
        raise _needs("champion_wounds", "champion")
    if unit.mount_wounds and not unit.rides_monster:
        raise InputError(_("only a mount with W 2 or more takes wounds of its own"))
    return unit


CheckedUnit = Annotated[Unit, BeforeValidator(with_items), AfterValidator(_check_unit)]


def _needs(key: str, other: str) -> InputError:
    return InputError(_("{key} needs {other}", key=key, other=other))


def _require(place: str, profile: Profile, keys: tuple[str, ...]) -> None:
    if missing := [key for key in keys if getattr(profile, key) is None]:
        with within(place):
            raise InputError(_("lacks {keys}", keys=", ".join(missing)))


def _check_profiles(unit: Unit) -> None:
    if unit.crew and not unit.is_chariot:
        raise _needs("crew", 'type = "chariot"')
    if unit.crew:
        _require("profile", unit.profile, ("S", "T", "W"))
        _require("crew", unit.crew.profile, (*_TO_STRIKE, *(() if unit.profile.Ld else ("Ld",))))
    else:
        _require("profile", unit.profile, (*_TO_STRIKE, "T", "W", "Ld"))
    if unit.mixed:
        _require("mixed", unit.mixed.profile, ("M", *_TO_STRIKE, "T", "W", "Ld"))
    if any(each.more_wounds for each in (unit.crew, None if unit.rides_monster else unit.mount) if each):
        raise InputError(_("only a mount with W 2 or more takes wounds of its own"))
    if not unit.mount:
        _require("profile", unit.profile, ("M",))
        return
    moves = () if unit.is_chariot and unit.profile.M else ("M",)
    _require("mount", unit.mount.profile, (*moves, *_TO_STRIKE, *(("T", "Ld") if unit.rides_monster else ())))
    if unit.mount.count > 1 and not unit.is_chariot:
        raise _needs("mount.count", 'type = "chariot"')
    if not unit.rides_monster and any(
        each.T or each.Ld or each.whole_unit for each in unit.mount.effects if not each.to
    ):
        raise InputError(_("an effect with T, Ld or whole_unit belongs to the rider, not to the mount"))
    if not unit.rides_monster and (unit.mount.save is not None or unit.mount.ward):
        raise InputError(_("only a mount with W 2 or more has saves of its own"))


def _check_gear(unit: Unit) -> None:
    carried = [unit.weapon, *unit.gear]
    weapons = [WEAPONS[name] for name in carried if name in WEAPONS]
    on_foot = [*(weapons if unit.on_foot else ()), *([WEAPONS[unit.mixed.weapon]] if unit.mixed else ())]
    if any(each.needs_mount for each in on_foot):
        raise InputError(_('a lance cannot be used on foot: give the unit a mount, or write "spear"'))
    if not unit.on_foot and (barred := [each.names.en for each in weapons if each.needs_foot]):
        raise InputError(_("{weapon} can only be used on foot", weapon=f'"{barred[0]}"'))
    if len(ARMOURS.keys() & unit.gear) > 1:
        raise InputError(_("a model wears one suit of armour at most"))
    if "barding" in unit.gear and unit.on_foot:
        raise _needs('"barding"', "mount")
    if "scythes" in unit.gear and not unit.is_chariot:
        raise _needs('"scythes"', 'type = "chariot"')
    if unit.using not in (None, "hand weapon", *carried):
        raise InputError(_("it is using {weapon}, which it does not carry", weapon=f'"{unit.using}"'))


def _check_numbers(unit: Unit) -> None:
    if unit.casualties > unit.models:
        raise InputError(_("{lost} cannot be more than {full}", lost="casualties", full="models"))
    mixed = unit.mixed
    if mixed and (unit.is_character or unit.rides_monster or unit.lapping):
        raise InputError(_("a character, a ridden monster or a unit that laps round cannot be mixed"))
    if mixed and (rules := [each for each in mixed.rules if nature_of([each]).all_champions]):
        raise InputError(_("{key} cannot go with {other}", key="mixed", other=f'"{rules[0]}"'))
    if unit.mixed_counted >= unit.models:
        raise InputError(_("models counts both kinds of trooper, so it must be more than mixed.models"))
    full_wounds = {
        "wounds_taken": unit.models * unit.wounds_each,
        "champion_wounds": unit.champions_wounds,
        "mount_wounds": (unit.mount.profile.W or 1) + unit.mount.more_wounds if unit.mount else 1,
        "mixed_wounds": mixed.models * ((mixed.profile.W or 1) + mixed.more_wounds) if mixed else 0,
    }
    for lost, full in full_wounds.items():
        if getattr(unit, lost) > full:
            raise InputError(_("{lost} cannot be more than {full}", lost=lost, full=full))
    if unit.is_character and unit.models > 1:
        raise InputError(_("a character is a single model, so models must be 1"))
    if unit.rides_monster and unit.models > 1:
        raise InputError(_("a mount with W 2 or more is a monster, so models must be 1"))
    if unit.has_champion and (unit.is_character or unit.rides_monster):
        raise InputError(_("a character or a monster's rider has no champion"))
    if unit.joins and (unit.rides_monster or unit.is_chariot) and not unit.nature.stands_in_unit:
        raise InputError(_("a character on a monster or a chariot cannot join a unit"))
    if unit.joins:
        flags = [flag.key for rule in SPECIAL_RULES.values() for flag in rule.flags if not flag.lasting]
        own = ("at", "near", "afraid", "high_ground", "defends_obstacle", "lapping", "command", *flags)
        if key := next((key for key in own if getattr(unit, key)), None):
            raise InputError(_("{key} belongs to the unit that this character joins", key=key))
