"""Turns the units of a scenario into bodies and parts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.units import Member, Profile, Unit
from fracas.systems.regiment.scenario.vocabulary import ARMOURS
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.troops import Armies, Body, BoundEffect, Part, Striker


class Usual(NamedTuple):
    strength: int  # R2.4; a monster's is its W
    base: tuple[int, int]  # R2.5


TROOP_TYPES = {
    "infantry": Usual(1, (20, 20)),
    "cavalry": Usual(2, (25, 50)),
    "beast": Usual(2, (25, 50)),
    "ogre": Usual(3, (40, 40)),
    "swarm": Usual(3, (40, 40)),
    "monster": Usual(0, (50, 50)),
    "chariot": Usual(4, (50, 100)),
    "light chariot": Usual(3, (50, 100)),
    "war machine": Usual(1, (20, 20)),
    "flyer": Usual(1, (20, 20)),
}
_WALKING = 4  # the Movement of an unseated rider whose profile gives none

Bind = Callable[[Iterable[Effect]], tuple[BoundEffect, ...]]


def _refuse_what_is_not_played(scenario: RegimentScenario) -> None:
    played = set(
        "name when against whole_unit WS S T I A Ld to_hit to_wound to_be_hit save enemy_save ward "  # noqa: SIM905
        "regeneration multiple_wounds result flee pursue reroll rules".split()
    )
    for unit in (unit for side in scenario.side for unit in side.unit):
        effects = [effect for member in unit.members for effect in member.effects]
        rules = {rule for each in unit.members for rule in each.rules}.union(*(e.rules for e in effects))
        others = [key for key in ("mixed", "rank", "parent", "under") if getattr(unit, key)]
        others += [rule for rule in rules if ".army_" in type(SPECIAL_RULES[rule]).__module__]
        others += [key for effect in effects for key in effect.keys - played]
        others += [each.when for each in effects if each.when not in ("always", "charging", "first round")]
        rerolls = ("hits", "wounds", "saves", "wards", "break tests", "panic tests")
        others += [roll for each in effects for roll in each.reroll if roll not in rerolls]
        if others:
            raise InputError(_("{name}: {key} cannot be played yet", name=unit.name, key=shown(others[0])))


def armies_of(scenario: RegimentScenario) -> Armies:
    _refuse_what_is_not_played(scenario)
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
            with within(f"unit {shown(member.name)}"):
                own = _parts(member, len(parts), number, side, combatant, partial(_bind, numbered, side))
            parts += own if combatant == host else [_joined(own[0], parts[first])]
        kinds = {part.kind: part for part in parts[first:]}
        troopers, champion = kinds.get("troopers"), kinds.get("champion")
        bodies.append(
            Body(number, side, entry, entry.name, tuple(parts[first:]), base_of(entry), troopers, champion)
        )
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


def base_of(entry: Unit) -> tuple[int, int]:
    if entry.base is None:
        return TROOP_TYPES["monster" if entry.rides_monster else entry.troop_type].base
    return (entry.base, entry.base) if isinstance(entry.base, int) else (entry.base[0], entry.base[1])


def _joined(character: Part, host: Part) -> Part:
    """A character rides a lone chariot or monster, and otherwise fills the spaces of his base. R10.10."""
    if _carries(host.entry):
        return replace(character, rides=host.index, on_foot=False, strength=1)
    own, theirs = base_of(character.entry), base_of(host.entry)
    files, ranks = (max(1, (2 * own[n] + theirs[n] - 1) // (2 * theirs[n])) for n in (0, 1))
    return replace(character, spaces=(files, ranks), file=character.entry.file)


def _bind(armies: Armies | None, side: int, effects: Iterable[Effect]) -> tuple[BoundEffect, ...]:
    if armies is None:
        return ()
    enemies = [part for part in armies.parts if part.side != side]

    def parts_named(name: str) -> frozenset[int]:
        whole_side = armies.sides[1 - side]
        name = named(name, dict.fromkeys([whole_side, *(part.entry.name for part in enemies)]))
        return frozenset(part.index for part in [p for p in enemies if p.entry.name == name] or enemies)

    with within("effects: against"):
        return tuple(
            BoundEffect(each, parts_named(each.against) if each.against else None) for each in effects
        )


def _striker(label: str, profile: Profile, rules: Iterable[str], effects: tuple[BoundEffect, ...]) -> Striker:
    attacks = Dice.of(profile.A or 0)
    return Striker(label, profile.WS or 0, profile.S or 0, profile.I or 0, attacks, frozenset(rules), effects)


def _label(entry: Unit, member: Member | None, role: str) -> str:
    return member.name if member and member.name and role == "champion" else f"{entry.name} ({role})"


def _given_to(kind: str) -> list[str]:
    return [name for name, rule in SPECIAL_RULES.items() if kind in rule.given_to]


def _is_man_sized(entry: Unit) -> bool:
    """Men, riders and crews are. Flyers are only if they have riders. R12.2."""
    if entry.rides_monster:
        return entry.troop_type != "ogre"  # any other type describes his mount
    if entry.is_unit_of_flyers:
        return entry.mount is not None or entry.troop_type == "cavalry"
    return entry.troop_type in ("infantry", "cavalry", "war machine")


def _armour(entry: Unit) -> int:
    """Armour, scaly skin, a steed and its barding each give points towards the save. R7.2."""
    if entry.save is not None:
        return 7 - entry.save
    points = sum(ARMOURS.get(each, 0) for each in set(entry.gear)) + 7 - (entry.scaly_skin or 7)
    if entry.troop_type == "cavalry" or (entry.mount and not entry.rides_monster and not entry.is_chariot):
        points += entry.nature.mount_armour + ("barding" in entry.gear)
    return points


def _parts(entry: Unit, index: int, body: int, side: int, combatant: int, bind: Bind) -> list[Part]:
    profile, mount, crew = entry.profile, entry.mount, entry.crew
    own = [Effect(multiple_wounds=entry.multiple_wounds)] if entry.multiple_wounds else []
    effects, rules = bind([*entry.effects, *own]), frozenset(entry.rules)
    if crew:
        label, crew_effects = _label(entry, crew, "crew"), effects + bind(crew.effects)
        rider = replace(
            _striker(label, crew.profile, rules.union(crew.rules), crew_effects), count=crew.count
        )
    else:
        rider = _striker(entry.name, profile, rules, effects)
    steeds: tuple[Striker, ...] = ()
    if mount:
        label = _label(entry, mount, "beasts" if entry.is_chariot else "mount")
        steed = _striker(label, mount.profile, mount.rules, bind(mount.effects))
        steeds = (replace(steed, count=mount.count, armed=False, front_only=entry.is_chariot),)
    shared = () if entry.rides_monster else steeds
    implied = _given_to("unit of flyers" if entry.is_unit_of_flyers else entry.troop_type)
    move = (mount and mount.profile.M) or profile.M or 0
    part = Part(
        index=index,
        body=body,
        side=side,
        combatant=combatant,
        entry=entry,
        label=entry.name,
        kind="character" if entry.is_character or entry.rides_monster else "troopers",
        models=entry.models - entry.has_champion,
        M=move - ("barding" in entry.gear),
        WS=rider.WS,
        S=profile.S or 0,
        T=profile.T or 0,
        W=profile.W or 1,
        Ld=max(profile.Ld or 0, (crew and crew.profile.Ld) or 0),
        strength=entry.unit_strength or TROOP_TYPES[entry.troop_type].strength or profile.W or 1,
        armour=_armour(entry),
        fixed_save=entry.save is not None,
        ward=entry.ward,
        rules=rider.rules.union(*(each.rules for each in shared), implied),
        effects=(*rider.effects, *(_for_the_model(bound) for each in shared for bound in each.effects)),
        strikers=(rider, *shared),
        troop_type=entry.troop_type,
        on_foot=entry.on_foot,
        is_man_sized=_is_man_sized(entry),
        gear=frozenset(entry.gear),
        magic_weapon=entry.magic_weapon,
    )
    if entry.rides_monster:
        on_it = replace(part, index=index + 1, rides=index, strength=1, M=profile.M or _WALKING)
        return [_monster(part, steeds[0]), on_it]
    return [part, _champion(part, bind)] if entry.has_champion else [part]


def _for_the_model(bound: BoundEffect) -> BoundEffect:
    """A steed's effect guards the whole model, but blows are aimed at the rider's Weapon Skill (R5.3)."""
    return BoundEffect(bound.effect.model_copy(update={"WS": 0}), bound.against)


def _monster(rider: Part, beast: Striker) -> Part:
    mount = rider.entry.mount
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
        strength=rider.entry.unit_strength or mount.profile.W or 1,
        armour=0 if mount.save is None else 7 - mount.save,
        fixed_save=True,
        ward=mount.ward,
        rules=beast.rules.union(_given_to("flying mount") if rider.entry.type == "flyer" else ()),
        effects=beast.effects,
        strikers=(beast,),
        troop_type="monster",
        is_man_sized=False,
    )


def _champion(trooper: Part, bind: Bind) -> Part:
    """With no profile of his own, a champion has one more attack. R10.3."""
    champion, like = trooper.entry.champion, trooper.strikers[0]
    given = champion.profile.model_dump(exclude_none=True) if champion else {}
    rules = frozenset(champion.rules if champion else ())
    effects = bind(champion.effects if champion else ())
    striker = replace(
        like,
        label=_label(trooper.entry, champion, "champion"),
        A=Dice.of(given["A"]) if "A" in given else like.A._replace(plus=like.A.plus + (not given)),
        rules=like.rules | rules,
        effects=like.effects + effects,
        **{key: given[key] for key in ("WS", "S", "I") if key in given},
    )
    return replace(
        trooper,
        index=trooper.index + 1,
        label=striker.label,
        kind="champion",
        models=1,
        rules=trooper.rules | rules,
        effects=trooper.effects + effects,
        strikers=(striker, *trooper.strikers[1:]),
        file=champion.file if champion else None,
        **{key: given[key] for key in ("WS", "S", "T", "W", "Ld") if key in given},
    )
