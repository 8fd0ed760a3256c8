"""The units of a roster or a catalogue."""

import re
from dataclasses import replace

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.army import check_size, numbered
from fracas.core.plugins.importer import BuiltList, Entry, Force, Muster, Recruit
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Origin
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.importing.options import note_options
from fracas.systems.regiment.importing.outfit import champion_of, fitted, outfit
from fracas.systems.regiment.importing.roles import Roles
from fracas.systems.regiment.importing.selections import is_troops
from fracas.systems.regiment.importing.splitting import SplitUnit, separate_units, split
from fracas.systems.regiment.importing.stand_ins import add_stand_ins
from fracas.systems.regiment.importing.troop_types import rides_monster
from fracas.systems.regiment.packs.library import Packs
from fracas.systems.regiment.packs.pack import Bearer
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules import SPECIAL_RULES

_LONGEST_NAME = 100
_OWN_KIND_ONLY = {name for name, record in SPECIAL_RULES.items() if record.own_kind_only}
# New Recruit copies these definitions into every force. They are a weapon's, and never an army's.
_WEAPON_RULES = ("armour piercing", "ignores armour", "killing blow", "strikes last", "always strikes first")

Tables = dict[SplitUnit, Json]


def muster_of(built: BuiltList) -> Muster:
    muster, skipped, unresolved = Muster(), [], []
    tables: Tables = {}
    firsts: dict[Entry | None, SplitUnit] = {}  # the first unit of each entry
    origin = Origin(True, not built.is_catalogue, words.SIXTH_EDITION.get(built.game, ""))
    check_size(sum(len(force.entries) for force in built.forces))
    for force in built.forces:
        kit = Kit(Packs(Bearer(force.army or "-", origin.data_set)))
        notes = [*built.notes, *([] if built.is_catalogue else _rules_of_the_force(force, kit))]
        muster.warnings += notes
        first = len(muster.recruits)
        for entry, parent in (
            unit for each in force.entries for unit in separate_units(each, built.is_catalogue)
        ):
            if is_troops(entry):
                tables |= (added := _add_units(entry, force, origin, muster))
                for unit in list(added)[:1]:
                    firsts[entry], unit.parent = unit, firsts.get(parent)
            elif entry.unresolved:
                unresolved.append(entry.name)
            elif entry.kind in ("unit", "model") or any(each.points for each in entry.walk()):
                muster.leave_out(shown(entry.name), _("the list gives it no profile"))
            elif kit.verdict(entry.name) != "irrelevant" and not words.ARMY_RULES(entry.name):
                skipped.append(entry.name or "?")
            check_size(len(muster.recruits))
        for recruit in muster.recruits[first:]:
            _add_notes(recruit.table, *notes)
    if unresolved:
        muster.warnings.append(
            _("These are described in another file, and are left out: {names}.", names="; ".join(unresolved))
        )
    if skipped:
        muster.warnings.append(
            _("These are not troops, and are left out: {names}.", names="; ".join(dict.fromkeys(skipped)))
        )
    _number(tables)
    _join(tables)
    for key in ("general", "battle_standard"):
        _keep_one(key, muster)
    return muster


def _add_notes(table: Json, *notes: str) -> None:
    table["notes"] = fitted([*table["notes"], *notes])


def _rules_of_the_force(force: Force, kit: Kit) -> list[str]:
    """A note of those that no unit has for itself, and that no pack gives to those who have them."""
    own = {rule for entry in force.entries for each in entry.walk() for rule in each.rules}
    rules = [each for each in force.rules if each not in own and not kit.verdict(each)]
    names = "; ".join(each for each in rules if words.look_up(each, words.RULES) not in _WEAPON_RULES)
    army = force.army or "-"
    return [
        _("Rules that are listed for {army} as a whole are left out: {names}.", army=army, names=names)
    ] * bool(names)


def _add_units(entry: Entry, force: Force, origin: Origin, muster: Muster) -> Tables:
    try:
        units = split(entry)
    except InputError as error:
        muster.leave_out(shown(entry.name), error)
        return {}
    tables = {}
    for unit in units:
        try:
            recruit = _recruit(unit, force, entry.categories, origin, muster)
        except InputError as error:
            muster.leave_out(shown(unit.entry.name), error)
            continue
        muster.recruits.append(recruit)
        tables[unit] = recruit.table
    return tables


def _recruit(unit: SplitUnit, force: Force, categories: list[str], origin: Origin, muster: Muster) -> Recruit:
    entry, aliases = unit.entry, list(unit.aliases)
    if not is_troops(entry):
        raise InputError(_("the list gives it no profile"))
    roles = Roles(entry)
    draft = roles.draft(force.army or "-")
    draft.categories = categories
    draft.origin = origin
    if unit.handlers:
        draft.mixed = Roles(unit.handlers).draft(draft.army)
        draft.mixed.on_monster, draft.mixed.origin = True, origin
    draft.notes[:0] = unit.notes
    draft.army_rules = [rule for each in force.entries if words.ARMY_RULES(each.name) for rule in each.rules]
    if origin.is_roster:
        draft.selections += [it.name for each in force.entries if not is_troops(each) for it in each.walk()]
    draft.doubts[:0] = [doubt for each in roles.entries for doubt in each.doubts]
    draft.given["points"] = round(sum(each.points for each in roles.entries), 2)
    add_stand_ins(draft)
    if len(entry.name) > _LONGEST_NAME:
        draft.name = _shortened(entry.name)
        draft.notes.insert(0, _("Its full name is: {name}", name=entry.name))
        aliases.append(entry.name)
    if entry.label:
        draft.notes.insert(0, _("In the list it is called {name}.", name=shown(entry.label)))
        aliases.append(entry.label)
    spare: Json = {}
    if len(roles.counted) == 1 and roles.counted[0].number == draft.models > 0 and not draft.crew:
        spare["points_each"] = roles.counted[0].points / draft.models
    if not origin.is_roster:
        note_options(roles, draft)
    table = (recruit := outfit(draft)).table
    if unit.handlers and draft.mixed:
        recruit.parts.append(handlers := outfit(draft.mixed).table | {"name": unit.handlers.label})
        note = _(
            "They also fight as part of {name}, so a scenario that has both counts them twice.",
            name=draft.name,
        )
        _add_notes(handlers, note)
    if roles.offered_champion:
        try:
            spare["champion"] = champion_of(roles.offered_champion, table.get("crew", table)["profile"], [])
        except InputError as error:
            _add_notes(table, f"{roles.offered_champion.name}: {error}")
    muster.warnings += [f"{draft.name}: {doubt}" for doubt in draft.doubts]
    return replace(recruit, aliases=aliases, spare=recruit.spare | spare)


def _shortened(name: str) -> str:
    """Remarks in brackets go first, from the last."""
    while len(name) > _LONGEST_NAME and (shorter := re.sub(r" *[(\[][^()\[\]]*[)\]][ .]*$", "", name)):
        if shorter == name:
            break
        name = shorter
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def _number(tables: Tables) -> None:
    """What is split off a unit yields its name to a unit that the list itself calls that."""
    if all(each.is_main and not each.parent for each in tables):
        return
    main = [table for unit, table in tables.items() if unit.is_main]
    rest = [table for unit, table in tables.items() if not unit.is_main]
    names = numbered(each["name"] for each in main)
    names += numbered((each["name"] for each in rest), taken=names)
    for table, name in zip([*main, *rest], names, strict=True):
        table["name"] = name


def _join(tables: Tables) -> None:
    for unit, character in tables.items():
        if unit.parent:
            character["parent"] = tables[unit.parent]["name"]
        host = tables.get(unit.host) if unit.host else None
        if host and _can_join(character, host):
            character["joins"] = host["name"]
            if "crew" in host:
                note = _("he is taken to ride {name}.", name=shown(host["name"]))
            else:
                note = _("he is taken to have joined {name}.", name=shown(host["name"]))
            _add_notes(character, f"joins: {note}")


def _can_join(character: Json, host: Json) -> bool:
    """Joining a lone monster would be riding it."""
    is_pushed = "pushed" in character.get("mount", {}).get("rules", ())
    if (
        not character.get("character")
        or character.get("command")
        or (rides_monster(character) and not is_pushed)
    ):
        return False
    if "crew" in host and ("mount" in character or host["models"] > 1):
        return False
    if rides_monster(host) or (
        host["models"] == 1 and (host["type"] == "monster" or host["profile"]["W"] == 1)
    ):
        return False
    if any(host.get(key) for key in ("character", "general", "battle_standard")):
        return False
    return _OWN_KIND_ONLY.intersection(host.get("rules", ())) <= set(character.get("rules", ()))


def _keep_one(key: str, muster: Muster) -> None:
    """Allied forces may each have one, and a side has one only."""
    holders = [each.table for each in muster.recruits if each.table.get(key)]
    for table in holders[1:]:
        del table[key]
        note = _("a side has only one, and that is taken to be {name}.", name=holders[0]["name"])
        _add_notes(table, f"{key}: {note}")
