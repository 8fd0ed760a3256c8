"""Turns one unit of a scenario into its parts, and says what traits each has."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.traits import TYPE_TRAITS, implied_by
from fracas.systems.regiment.scenario.units import Member, Mixed, Profile, Unit
from fracas.systems.regiment.scenario.vocabulary import ARMOURS
from fracas.systems.regiment.special_rules import SPECIAL_RULES, rules_implied
from fracas.systems.regiment.troops import BoundEffect, Part, Striker

Bind = Callable[[Iterable[Effect], str], tuple[BoundEffect, ...]]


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


def base_of(entry: Unit) -> tuple[int, int]:
    if entry.base is None:
        return TROOP_TYPES["monster" if entry.rides_monster else entry.troop_type].base
    return (entry.base, entry.base) if isinstance(entry.base, int) else (entry.base[0], entry.base[1])


def _traits(members: Iterable[Member | None], *more: str) -> frozenset[str]:
    """A model's keywords and rules, with whatever else a condition may ask about it. A1.1."""
    traits = set(more)
    for member in filter(None, members):
        traits |= implied_by(member.keywords) | member.innate_rules
        traits |= {"missile weapon"} if member.missile else set()
        traits |= {"magic weapon"} if any(effect.item == "weapon" for effect in member.effects) else set()
    return frozenset(traits | rules_implied(traits))


def _roles(entry: Unit) -> list[str]:
    kind = "infantry" if entry.rides_monster and entry.type != "ogre" else entry.troop_type
    is_character = entry.is_character or entry.rides_monster
    roles = {
        "character": is_character,
        "trooper": not is_character,
        "general": entry.general,
        "battle standard": entry.battle_standard,
        "single model": entry.models == 1,
        "man-sized": _is_man_sized(entry),
        "big": kind in ("ogre", "monster", "chariot", "light chariot"),
        "magic weapon": entry.magic_weapon,
    }
    return [*entry.gear, *TYPE_TRAITS.get(kind, [kind]), *(role for role, has in roles.items() if has)]


def _impact_hits(entry: Unit, troop_type: str) -> Dice | None:
    """A chariot makes D6 hits, a light one D3, and scythes add one. R9.5."""
    usual = {"chariot": Dice(1, 6), "light chariot": Dice(1, 3)}.get(troop_type)
    hits = usual if entry.impact_hits is None else Dice.of(entry.impact_hits)
    return hits._replace(plus=hits.plus + 1) if hits and "scythes" in entry.gear else hits


def _striker(label: str, profile: Profile, rules: Iterable[str], traits: frozenset[str]) -> Striker:
    attacks = Dice.of(profile.A or 0)
    return Striker(label, profile.WS or 0, profile.S or 0, profile.I or 0, attacks, frozenset(rules), traits)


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


def parts_of(entry: Unit, index: int, body: int, side: int, combatant: int, bind: Bind) -> list[Part]:
    profile, mount, crew = entry.profile, entry.mount, entry.crew
    own = [Effect(multiple_wounds=entry.multiple_wounds)] if entry.multiple_wounds else []
    effects, rules = bind([*entry.effects, *own], "effect"), frozenset(entry.rules)
    traits = _traits((entry, crew), *_roles(entry))
    if crew:
        rider = _striker(_label(entry, crew, "crew"), crew.profile, rules.union(crew.rules), traits)
        rider, effects = replace(rider, count=crew.count), effects + bind(crew.effects, "crew")
    else:
        rider = _striker(entry.name, profile, rules, traits)
    steeds: tuple[Striker, ...] = ()
    mounts_effects = bind(mount.effects, "mount") if mount else ()
    if mount:
        label = _label(entry, mount, "beasts" if entry.is_chariot else "mount")
        steed = _striker(label, mount.profile, mount.rules, _traits([mount], "mount"))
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
        models=entry.models - entry.has_champion - entry.mixed_counted,
        M=move - entry.nature.barding_costs * ("barding" in entry.gear),
        WS=rider.WS,
        S=profile.S or 0,
        T=0 if entry.nature.is_machine else profile.T or 0,
        W=entry.wounds_each,
        Ld=max(profile.Ld or 0, (crew and crew.profile.Ld) or 0),
        strength=entry.unit_strength or TROOP_TYPES[entry.troop_type].strength or profile.W or 1,
        armour=_armour(entry),
        fixed_save=entry.save is not None,
        ward=entry.ward,
        rules=rider.rules.union(*(each.rules for each in shared), implied),
        effects=(*effects, *(replace(bound, of_steed=True) for bound in mounts_effects if shared)),
        strikers=(rider, *shared),
        troop_type=entry.troop_type,
        on_foot=entry.on_foot,
        is_man_sized=_is_man_sized(entry),
        gear=frozenset(entry.gear),
        magic_weapon="magic weapon" in traits,
        base=base_of(entry)[0],
        traits=traits,
        impact_hits=_impact_hits(entry, entry.troop_type),
    )
    if entry.rides_monster:
        on_it = replace(part, index=index + 1, rides=index, strength=1, M=profile.M or _WALKING)
        return [_monster(part, steeds[0], mounts_effects), replace(on_it, impact_hits=None)]
    parts = [part, _champion(part, bind)] if entry.has_champion else [part]
    return [*parts, _mixed(entry.mixed, parts[-1], bind)] if entry.mixed else parts


def _mixed(mixed: Mixed, before: Part, bind: Bind) -> Part:
    """A second kind of trooper shares nothing with the first, but its unit. A1.26."""
    alone = Unit.model_construct(
        None, **dict(mixed) | {"name": f"{before.entry.name} ({mixed.name or 'mixed'})"}
    )
    (part,) = parts_of(
        alone,
        before.index + 1,
        before.body,
        before.side,
        before.combatant,
        lambda own, _role: bind(own, "mixed"),
    )
    return replace(
        part, entry=before.entry, is_mixed=True, weapon=mixed.weapon, traits=part.traits - {"single model"}
    )


def _monster(rider: Part, beast: Striker, effects: tuple[BoundEffect, ...]) -> Part:
    kind = "chariot" if rider.entry.nature.stands_in_unit else "monster"
    beast = replace(beast, traits=beast.traits | {kind, "big", "single model"})
    mount = rider.entry.mount
    assert mount is not None
    return replace(
        rider,
        label=beast.label,
        kind="troopers",
        WS=beast.WS,
        S=beast.S,
        T=mount.profile.T or 0,
        W=max(1, (mount.profile.W or 1) + mount.more_wounds),
        Ld=mount.profile.Ld or 0,
        strength=rider.entry.unit_strength or mount.profile.W or 1,
        armour=0 if mount.save is None else 7 - mount.save,
        fixed_save=True,
        ward=mount.ward,
        rules=beast.rules.union(
            _given_to("flying mount") if rider.entry.type == "flyer" else (), _given_to(f"ridden {kind}")
        ),
        effects=effects,
        strikers=(beast,),
        troop_type=kind,
        traits=beast.traits,
        impact_hits=_impact_hits(rider.entry, kind),
        is_mount=True,
        is_man_sized=False,
    )


def _champion(trooper: Part, bind: Bind) -> Part:
    """With no profile of his own, a champion has one more attack. R10.3."""
    champion, like = trooper.entry.champion, trooper.strikers[0]
    given = champion.profile.model_dump(exclude_none=True) if champion else {}
    rules = frozenset(champion.rules if champion else ())
    effects = bind(champion.effects if champion else (), "champion")
    own = {key: getattr(champion, key, None) for key in ("magic_weapon", "gear", "save", "ward")}
    armed = trooper.entry.model_copy(update={key: value for key, value in own.items() if value is not None})
    traits = (_traits((armed, armed.crew, champion), *_roles(armed)) - {"trooper"}) | {"champion"}
    is_better = not given and (champion is not None or "champion" in trooper.entry.command)
    striker = replace(
        like,
        label=_label(trooper.entry, champion, "champion"),
        A=Dice.of(given["A"]) if "A" in given else like.A._replace(plus=like.A.plus + is_better),
        rules=like.rules | rules,
        traits=traits,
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
        traits=traits,
        magic_weapon="magic weapon" in traits,
        weapon=champion.weapon if champion else None,
        gear=frozenset(armed.gear),
        armour=_armour(armed),
        fixed_save=armed.save is not None,
        ward=armed.ward,
        W=trooper.entry.champions_wounds,
        **{key: given[key] for key in ("WS", "S", "T", "Ld") if key in given},
    )
