"""Turns the units of a scenario into bodies and parts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.unit_checks import ARMOURS
from fracas.systems.regiment.scenario.units import Effect, Member, Profile, Unit
from fracas.systems.regiment.troops import Armies, Body, Boon, Part, Striker

# R2.4 and R2.5: unit strength (a monster's is its W), and the usual base.
TROOP_TYPES: dict[str, tuple[int, tuple[int, int]]] = {
    "infantry": (1, (20, 20)),
    "cavalry": (2, (25, 50)),
    "beast": (2, (25, 50)),
    "ogre": (3, (40, 40)),
    "swarm": (3, (40, 40)),
    "monster": (0, (50, 50)),
    "chariot": (4, (50, 100)),
    "light chariot": (3, (50, 100)),
    "war machine": (1, (20, 20)),
    "flyer": (1, (20, 20)),
}
_OWN_KIND_ONLY = ("unbreakable", "undead", "daemonic")  # R10.12
_WALKING = 4  # the Movement of an unseated rider whose profile gives none

Boons = Callable[[Iterable[Effect]], tuple[Boon, ...]]


def enlist(scenario: RegimentScenario) -> Armies:
    listed = [(side, sheet) for side in (0, 1) for sheet in scenario.side[side].unit]
    hosts = [_host(listed, combatant) for combatant in range(len(listed))]
    # An effect may name any enemy, so the parts are numbered once before the effects are read.
    plain = _armies(scenario, listed, hosts, lambda _side: lambda _effects: ())
    return _armies(scenario, listed, hosts, lambda side: lambda effects: _boons(plain, side, effects))


def _armies(
    scenario: RegimentScenario,
    listed: list[tuple[int, Unit]],
    hosts: list[int],
    boons: Callable[[int], Boons],
) -> Armies:
    bodies: list[Body] = []
    parts: list[Part] = []
    for host in sorted(set(hosts)):
        side, sheet = listed[host]
        first = len(parts)
        for combatant in [host, *(c for c, each in enumerate(hosts) if each == host != c)]:
            member = listed[combatant][1]
            with within(f"unit {shown(member.name)}"):
                own = _parts(member, len(parts), len(bodies), side, combatant, boons(side))
            parts += own if combatant == host else [_joined(own[0], parts[first])]
        own = parts[first:]
        kinds = {part.kind: part for part in own}
        bodies.append(
            Body(
                len(bodies),
                side,
                sheet,
                sheet.name,
                tuple(own),
                base_of(sheet),
                kinds.get("troopers"),
                kinds.get("champion"),
            )
        )
    sides = scenario.side[0].name, scenario.side[1].name
    return Armies(sides, tuple(sheet for _side, sheet in listed), tuple(bodies), tuple(parts))


def _host(listed: list[tuple[int, Unit]], combatant: int) -> int:
    side, sheet = listed[combatant]
    if sheet.joins is None:
        return combatant
    names = [each.name for _side, each in listed]
    with within(f"unit {shown(sheet.name)}: joins"):
        host = names.index(named(sheet.joins, names))
        host_side, unit = listed[host]
        if host_side != side or unit.is_character or unit.rides_monster:
            raise InputError(
                _("a character joins a unit of his own side, and {name} is none", name=unit.name)
            )
        for rule in _OWN_KIND_ONLY:
            if rule in unit.rules and rule not in sheet.rules:
                raise InputError(_("only a character who is {rule} too can join this unit", rule=f'"{rule}"'))
        riders = [each for _side, each in listed if each.joins and named(each.joins, names) == unit.name]
        if _carries(unit) and (len(riders) > 1 or sheet.mount):
            raise InputError(_("{name} can carry one character, without a mount", name=unit.name))
    return host


def _carries(sheet: Unit) -> bool:
    return sheet.models == 1 and (sheet.is_chariot or sheet.type == "monster")


def base_of(sheet: Unit) -> tuple[int, int]:
    if sheet.base is None:
        return TROOP_TYPES["monster" if sheet.rides_monster else sheet.troop_type][1]
    return (sheet.base, sheet.base) if isinstance(sheet.base, int) else (sheet.base[0], sheet.base[1])


def _joined(character: Part, host: Part) -> Part:
    if _carries(host.sheet):
        return replace(character, rides=host.index, on_foot=False, strength=1)
    own, theirs = base_of(character.sheet), base_of(host.sheet)
    files, ranks = (max(1, (2 * own[n] + theirs[n] - 1) // (2 * theirs[n])) for n in (0, 1))
    return replace(character, spaces=(files, ranks), file=character.sheet.file)


def _boons(armies: Armies, side: int, effects: Iterable[Effect]) -> tuple[Boon, ...]:
    enemies = [part for part in armies.parts if part.side != side]
    by_name = {armies.sides[1 - side]: enemies} | {
        sheet.name: [part for part in enemies if part.sheet is sheet]
        for sheet in (part.sheet for part in enemies)
    }
    with within("effects: against"):
        return tuple(
            Boon(
                each,
                (each.against and frozenset(p.index for p in by_name[named(each.against, by_name)])) or None,
            )
            for each in effects
        )


def _striker(
    label: str, profile: Profile, rules: Iterable[str], boons: tuple[Boon, ...], **more: Any
) -> Striker:
    return Striker(
        label,
        profile.WS or 0,
        profile.S or 0,
        profile.I or 0,
        Dice.of(profile.A or 0),
        frozenset(rules),
        boons,
        **more,
    )


def _label(sheet: Unit, member: Member | None, role: str) -> str:
    return member.name if member and member.name and role == "champion" else f"{sheet.name} ({role})"


def _implied_rules(sheet: Unit) -> set[str]:
    """A unit of flyers skirmishes (R3.10), and light chariots are fast cavalry."""
    if sheet.is_unit_of_flyers:
        return {"flying", "skirmishers"}
    return {"fast cavalry"} if sheet.type == "light chariot" else set()


def _armour(sheet: Unit) -> int:
    """R7.2."""
    if sheet.save is not None:
        return 7 - sheet.save
    points = sum(ARMOURS.get(each, 0) for each in set(sheet.gear)) + 7 - (sheet.scaly_skin or 7)
    if sheet.troop_type == "cavalry" or (sheet.mount and not sheet.rides_monster and not sheet.is_chariot):
        thick_skinned = "thick-skinned" in (*sheet.rules, *(sheet.mount.rules if sheet.mount else ()))
        points += 1 + thick_skinned + ("barding" in sheet.gear)
    return points


def _parts(sheet: Unit, index: int, body: int, side: int, combatant: int, boons_of: Boons) -> list[Part]:
    profile, mount, crew = sheet.profile, sheet.mount, sheet.crew
    own = [Effect(multiple_wounds=sheet.multiple_wounds)] if sheet.multiple_wounds else []
    boons, rules = boons_of([*sheet.effects, *own]), frozenset(sheet.rules)
    if crew:
        label, crew_boons = _label(sheet, crew, "crew"), boons + boons_of(crew.effects)
        rider = _striker(label, crew.profile, rules.union(crew.rules), crew_boons, count=crew.count)
    else:
        rider = _striker(sheet.name, profile, rules, boons)
    steeds: tuple[Striker, ...] = ()
    if mount:
        label = _label(sheet, mount, "beasts" if sheet.is_chariot else "mount")
        more = {"count": mount.count, "armed": False, "front_only": sheet.is_chariot}
        steeds = (_striker(label, mount.profile, mount.rules, boons_of(mount.effects), **more),)
    shared = () if sheet.rides_monster else steeds
    move = (mount and mount.profile.M) or profile.M or 0
    part = Part(
        index=index,
        body=body,
        side=side,
        combatant=combatant,
        sheet=sheet,
        label=sheet.name,
        kind="character" if sheet.is_character or sheet.rides_monster else "troopers",
        models=sheet.models - sheet.has_champion,
        M=move - ("barding" in sheet.gear),
        WS=rider.WS,
        S=profile.S or 0,
        T=profile.T or 0,
        W=profile.W or 1,
        Ld=max(profile.Ld or 0, (crew and crew.profile.Ld) or 0),
        strength=sheet.unit_strength or TROOP_TYPES[sheet.troop_type][0] or profile.W or 1,
        armour=_armour(sheet),
        fixed_save=sheet.save is not None,
        ward=sheet.ward,
        rules=rider.rules.union(*(each.rules for each in shared), _implied_rules(sheet)),
        boons=(*rider.boons, *(_for_the_model(boon) for each in shared for boon in each.boons)),
        strikers=(rider, *shared),
        troop_type=sheet.troop_type,
        on_foot=sheet.on_foot,
    )
    if sheet.rides_monster:
        on_it = replace(part, index=index + 1, rides=index, strength=1, M=profile.M or _WALKING)
        return [_monster(part, steeds[0]), on_it]
    return [part, _champion(part, boons_of)] if sheet.has_champion else [part]


def _for_the_model(boon: Boon) -> Boon:
    """A steed's effect guards the whole model, but blows are aimed at the rider's Weapon Skill (R5.3)."""
    return Boon(boon.effect.model_copy(update={"WS": 0}), boon.against)


def _monster(rider: Part, beast: Striker) -> Part:
    mount = rider.sheet.mount
    assert mount is not None
    return replace(
        rider,
        label=beast.label,
        kind="troopers",
        WS=beast.WS,
        S=beast.S,
        T=mount.profile.T or 0,
        W=mount.profile.W or 1,
        Ld=mount.profile.Ld or 0,
        strength=rider.sheet.unit_strength or mount.profile.W or 1,
        armour=0 if mount.save is None else 7 - mount.save,
        fixed_save=True,
        ward=mount.ward,
        rules=beast.rules.union(["flying"] * (rider.sheet.type == "flyer")),
        boons=beast.boons,
        strikers=(beast,),
        troop_type="monster",
    )


def _champion(trooper: Part, boons_of: Boons) -> Part:
    """R10.3. With no profile of his own, he has one more attack."""
    champion, like = trooper.sheet.champion, trooper.strikers[0]
    given = champion.profile.model_dump(exclude_none=True) if champion else {}
    rules = frozenset(champion.rules if champion else ())
    boons = boons_of(champion.effects if champion else ())
    striker = replace(
        like,
        label=_label(trooper.sheet, champion, "champion"),
        A=Dice.of(given["A"]) if "A" in given else like.A._replace(plus=like.A.plus + (not given)),
        rules=like.rules | rules,
        boons=like.boons + boons,
        **{key: given[key] for key in ("WS", "S", "I") if key in given},
    )
    return replace(
        trooper,
        index=trooper.index + 1,
        label=striker.label,
        kind="champion",
        models=1,
        rules=trooper.rules | rules,
        boons=trooper.boons + boons,
        strikers=(striker, *trooper.strikers[1:]),
        file=champion.file if champion else None,
        **{key: given[key] for key in ("WS", "S", "T", "W", "Ld") if key in given},
    )
