"""Turns the units of a scenario into bodies and parts."""

from dataclasses import replace
from functools import partial

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.setup.binding import bind_effects
from fracas.systems.regiment.setup.parts import base_of as base_of
from fracas.systems.regiment.setup.parts import parts_of
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.troops import Armies, Body, Part


def armies_of(scenario: RegimentScenario) -> Armies:
    # An effect may name any enemy, so the parts are numbered once before the effects are read.
    return _armies(scenario, _armies(scenario, None))


def _armies(scenario: RegimentScenario, numbered: Armies | None) -> Armies:
    listed = [(side, entry) for side in (0, 1) for entry in scenario.side[side].unit]
    hosts = [_host(listed, combatant) for combatant in range(len(listed))]
    bodies: list[Body] = []
    parts: list[Part] = []
    for number, host in enumerate(sorted(set(hosts))):
        (side, entry), first = listed[host], len(parts)
        for combatant in [host, *(c for c, each in enumerate(hosts) if each == host != c)]:
            member = listed[combatant][1]
            bind = partial(bind_effects, numbered, side, number)
            with within(f"unit {shown(member.name)}"):
                own = parts_of(member, len(parts), number, side, combatant, bind)
            parts += own if combatant == host else [_joined(each, parts[first]) for each in own]
        kinds = {"mixed" if part.is_mixed else part.kind: part for part in parts[first:]}
        special = (kinds.get(kind) for kind in ("troopers", "champion", "mixed"))
        bodies.append(Body(number, side, entry, entry.name, tuple(parts[first:]), base_of(entry), *special))
    sides = scenario.side[0].name, scenario.side[1].name
    return Armies(sides, tuple(entry for _side, entry in listed), tuple(bodies), tuple(parts))


def _host(listed: list[tuple[int, Unit]], combatant: int) -> int:
    side, entry = listed[combatant]
    if entry.joins is None:
        return combatant
    names = [each.name for _side, each in listed]
    with within(f"unit {shown(entry.name)}: joins"):
        host = names.index(named(entry.joins, names))
        host_side, unit = listed[host]
        if host_side != side or unit.is_character or unit.rides_monster:
            raise InputError(
                _("a character joins a unit of his own side, and {name} is none", name=unit.name)
            )
        for rule, record in SPECIAL_RULES.items():
            if record.own_kind_only and rule in unit.rules and rule not in entry.rules:
                raise InputError(_("only a character who is {rule} too can join this unit", rule=f'"{rule}"'))
        riders = [each for _side, each in listed if each.joins and named(each.joins, names) == unit.name]
        if _carries(unit) and (len(riders) > 1 or entry.mount):
            raise InputError(_("{name} can carry one character, without a mount", name=unit.name))
    return host


def _carries(entry: Unit) -> bool:
    return entry.models == 1 and (entry.is_chariot or entry.type == "monster")


def _joined(character: Part, host: Part) -> Part:
    """A character rides a lone chariot or monster, and otherwise fills the spaces of his base. R10.10."""
    if _carries(host.entry):
        return replace(character, rides=host.index, on_foot=False, strength=1)
    own, theirs = base_of(character.entry), base_of(host.entry)
    files, ranks = (max(1, (2 * own[n] + theirs[n] - 1) // (2 * theirs[n])) for n in (0, 1))
    is_sheltered = host.nature.wedge_width and "wizard" in character.traits  # A1.2
    rank = character.entry.rank or ("second" if is_sheltered else character.nature.rank)
    placed = replace(character, kind="character", file=character.entry.file, rank=rank)
    return placed if character.rides is not None else replace(placed, spaces=(files, ranks))
