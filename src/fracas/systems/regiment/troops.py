"""The armies, made ready to fight: bodies that move as one, and the parts of them that take wounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.core.events import Json
from fracas.systems.regiment.hooks import Nature, Record, SpecialRule, Troop
from fracas.systems.regiment.measures import Dice, divide_up
from fracas.systems.regiment.scenario.conditions import Condition, Term, condition_of, terms_of
from fracas.systems.regiment.scenario.effect_words import ENEMY_BLOWS, OWN_BLOWS
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.special_rules import nature_of, records_of
from fracas.systems.regiment.state import FACES, Arrival, Link, Wounds
from fracas.systems.regiment.weapons import WEAPONS

AURAS = ("friends", "enemies", "enemies in contact")
_WITHIN_A_BODY = ("bearer", "mount", "model", "unit", "mounts")


@dataclass(frozen=True, eq=False)
class BoundEffect:
    """An effect, with the parts that it works against and what it takes from any effect around it."""

    effect: Effect
    against: frozenset[int] | None = None
    name: str = ""
    item: str | None = None
    lasts: str = "round"
    key: str = ""  # under which its uses are counted
    of_steed: bool = False

    @classmethod
    def of(cls, effect: Effect, key: str = "") -> "BoundEffect":
        lasts = effect.lasts or ("battle" if effect.on == "start of battle" else "round")
        return cls(effect, None, effect.name or "", effect.item, lasts, effect.name or key)

    @cached_property
    def condition(self) -> Condition:
        return condition_of(self.effect.when)

    @cached_property
    def whom(self) -> str:
        return self.effect.whom or "bearer"

    @cached
    def nested(self, key: str) -> list["BoundEffect"]:
        return [
            BoundEffect(
                each,
                name=each.name or self.name,
                item=each.item or self.item,
                lasts=each.lasts or self.lasts,
                key=each.name or f"{self.key} {key} {number}",
                of_steed=self.of_steed,
            )
            for number, each in enumerate(getattr(self.effect, key), 1)
        ]


@dataclass(frozen=True, eq=False)
class Striker:
    """One profile's attacks. A rider and his steed are one part, and two strikers (R4.7)."""

    label: str
    WS: int
    S: int
    I: int  # noqa: E741
    A: Dice
    rules: frozenset[str]
    traits: frozenset[str]
    count: int = 1  # to a model
    armed: bool = True  # with the unit's weapon
    front_only: bool = False


@dataclass(frozen=True, eq=False)
class Part(Troop):
    """One pool of wounds: the troopers (a chariot or a monster too), a champion, or a character."""

    index: int
    body: int
    side: int
    combatant: int
    entry: Unit  # in the scenario
    label: str
    models: int
    strength: int  # unit strength, of one model
    armour: int  # points, without a shield
    ward: int | None
    effects: tuple[BoundEffect, ...]
    strikers: tuple[Striker, ...]
    rides: int | None = None  # the monster or chariot that carries him
    spaces: tuple[int, int] = (1, 1)  # files and ranks that his base fills (R10.10)
    file: int | None = None
    rank: str = "front"
    base: int = 20  # its width
    traits: frozenset[str] = frozenset()
    impact_hits: Dice | None = None
    is_mount: bool = False  # a ridden monster, or a chariot that stands in a unit
    is_mixed: bool = False  # a second kind of trooper
    weapon: str | None = None  # if it is not that of the rest of his entry

    @cached_property
    def nature(self) -> Nature:
        innate = (bound.effect.rules for bound in self.effects if bound.effect.is_innate)
        return nature_of(self.rules.union(*innate))

    @cached_property
    def moments(self) -> frozenset[str]:
        """At which its own effects are triggered."""
        return frozenset(bound.effect.on for bound in self.effects if bound.effect.on)

    @property
    def has_shield(self) -> bool:
        return "shield" in self.gear or "magic shield" in self.gear

    def models_left(self, wounds: Wounds) -> int:
        """A model is removed only when a whole model's Wounds are gone. R9.4."""
        return (wounds[self.index] + self.W - 1) // self.W


class Survivors(NamedTuple):
    """What is left of a body."""

    living: tuple[int, ...]  # parts
    troopers: int  # of either kind
    own_models: int  # troopers and champion
    strength: int  # R2.4
    mixed: int = 0  # troopers of the second kind


@dataclass(frozen=True, eq=False)
class Body:
    """A unit with the characters who have joined it, or a character alone."""

    index: int
    side: int
    entry: Unit
    name: str
    parts: tuple[Part, ...]  # numbered in a row
    base: tuple[int, int]
    troopers: Part | None
    champion: Part | None
    mixed: Part | None = None

    @cached_property
    def special_rules(self) -> list[SpecialRule]:
        """Those that anyone in it has, or that a standing effect may give."""
        own = [bound for part in self.parts for bound in part.effects if bound.whom in _WITHIN_A_BODY]
        given = [bound.effect.rules for bound in own if not bound.effect.on]
        return records_of(set[str]().union(*(part.rules for part in self.parts), *given))

    @cached_property
    def has_characters(self) -> bool:
        return any(part.kind == "character" for part in self.parts)

    @cached_property
    def own_weapons(self) -> dict[int, str]:
        """What each of its combatants holds until it picks something else."""
        return {part.combatant: part.entry.weapon for part in self.parts}

    @cached_property
    def _own_wounds(self) -> slice:
        return slice(self.parts[0].index, self.parts[-1].index + 1)

    def wounds_of(self, wounds: Wounds) -> Wounds:
        return wounds[self._own_wounds]

    def survivors(self, wounds: Wounds) -> Survivors:
        return self._survivors(wounds[self._own_wounds])

    @cached
    def _survivors(self, wounds: Wounds) -> Survivors:
        living, troopers, own_models, strength, mixed = [], 0, 0, 0, 0
        for part, own in zip(self.parts, wounds, strict=True):
            if models := divide_up(own, part.W):
                living.append(part.index)
                troopers += models if part.kind == "troopers" else 0
                own_models += models if part.kind != "character" else 0
                strength += models * part.strength
                mixed += models if part is self.mixed else 0
        return Survivors(tuple(living), troopers, own_models, strength, mixed)


@dataclass(frozen=True, eq=False)
class Armies:
    sides: tuple[str, str]
    entries: tuple[Unit, ...]  # one for each combatant
    bodies: tuple[Body, ...]
    parts: tuple[Part, ...]

    @cached_property
    def officers(self) -> list[list[Part]]:
        """Each side's general and battle standard bearer."""
        parts = [part for part in self.parts if part.traits & {"general", "battle standard"}]
        return [[part for part in parts if part.side == side] for side in (0, 1)]

    @cached_property
    def battle_standards(self) -> list[Part]:
        return [part for side in self.officers for part in side if part.entry.battle_standard]

    @cached_property
    def ridden_monsters(self) -> list[Part]:
        return [part for part in self.parts if part.is_mount and not part.is_chariot]

    @cached_property
    def records(self) -> set[Record]:
        """Every special rule and weapon that may come into the fight."""
        carried = {name for entry in self.entries for name in ("hand weapon", entry.weapon, *entry.gear)}
        carried |= {part.weapon for part in self.parts if part.weapon}
        special = records_of(set[str]().union(*(each.rules for each in self.parts), *self._rules_given))
        return {*special, *(WEAPONS[name] for name in carried if name in WEAPONS)}

    @cached_property
    def sees_contact(self) -> bool:
        """Whether models with the same targets must be told apart by whom they touch."""
        touches = any(effect.to == "enemies in contact" and not effect.on for effect in self.effects)
        return touches or "supporting" in self.asked or any(rule.sees_contact for rule in self.records)

    @cached_property
    def effects(self) -> list[Effect]:
        """Every one that may come into the fight."""
        borne = dict.fromkeys(bound for part in self.parts for bound in part.effects)
        under = [effect for entry in self.entries for each in entry.under for effect in each.effects]
        return [
            each for effect in (*(bound.effect for bound in borne), *under) for each in effect.with_nested()
        ]

    @property
    def _rules_given(self) -> list[list[str]]:
        return [effect.rules for effect in self.effects]

    @cached_property
    def terms(self) -> frozenset[Term]:
        """Of all their conditions."""
        return frozenset(term for effect in self.effects for term in terms_of(condition_of(effect.when)))

    @cached_property
    def asked(self) -> frozenset[str]:
        """The states, subjects and values that those ask about."""
        words = [(term.subject, *term.words, *(value.stat for value in term.values)) for term in self.terms]
        return frozenset[str]().union(*words)

    @cached_property
    def moments(self) -> frozenset[str]:
        """At which an effect may be triggered."""
        return frozenset(effect.on for effect in self.effects if effect.on)

    @cached_property
    def has_auras(self) -> bool:
        return any(effect.to in AURAS and not effect.on for effect in self.effects)

    @cached_property
    def watched(self) -> list[frozenset[Term]]:
        """For each body, the terms of its standing effects that only the table can settle."""
        given = [each for effect in self.effects for each in effect.gives]
        given += [effect for entry in self.entries for each in entry.under for effect in each.effects]
        found = []
        for body in self.bodies:
            own = [*given, *(bound.effect for part in body.parts for bound in part.effects)]
            effects = [each for each in own if not each.on]
            effects += [
                each for effect in own for nested in effect.with_nested() for each in nested.made_with
            ]
            terms = [term for effect in effects for term in terms_of(condition_of(effect.when))]
            found.append(frozenset(term._replace(negated=False) for term in terms if term.needs_table))
        return found

    @cached_property
    def has_circumstances(self) -> bool:
        """Whether a body's effects may depend on more than its own status."""
        return self.has_auras or any(self.watched)

    @cached_property
    def has_impact_hits(self) -> bool:
        return "impact_hits" in self.keys or any(part.impact_hits for part in self.parts)

    @cached_property
    def has_spare_rerolls(self) -> bool:
        return any(effect.uses and not effect.on for effect in self.effects)

    @cached_property
    def has_effects_on_blows(self) -> bool:
        """Whether a blow may set an effect off, or use one up."""
        moments = OWN_BLOWS | ENEMY_BLOWS | {"its turn to strike", "kill", "death"}
        return self.has_spare_rerolls or not self.moments.isdisjoint(moments)

    @cached_property
    def sways_results(self) -> bool:
        """Whether an effect does more to a combat's result than add to it."""
        return not self.keys.isdisjoint(("US", "outnumber", "wins_by", "denies"))

    @cached_property
    def forces_panic(self) -> bool:
        return any(rule.forces_panic for rule in self.records if isinstance(rule, SpecialRule))

    @cached_property
    def remembers_effects(self) -> bool:
        return bool(self.moments) or self.has_spare_rerolls or any(entry.under for entry in self.entries)

    @cached_property
    def all_champions(self) -> list[Body]:
        """The units in which any trooper may act as one."""
        return [
            body
            for body in self.bodies
            if body.parts[0].nature.all_champions
            and body.champion
            and body.champion.strikers[0].A == body.parts[0].strikers[0].A
        ]

    @cached_property
    def tests_each_turn(self) -> bool:
        return any(rule.tests_each_turn for rule in self.records if isinstance(rule, SpecialRule))

    @cached_property
    def minds_the_turn(self) -> bool:
        return self.tests_each_turn or "own turn" in self.asked

    @cached_property
    def keys(self) -> frozenset[str]:
        """Those that any effect has, and the figures that any changes."""
        tables = [
            table for e in self.effects for table in (e.basic, e.multiply, e.set, e.at_least, e.at_most)
        ]
        figures = [table.model_fields_set for table in tables if table]
        return frozenset[str]().union(*(effect.keys for effect in self.effects), *figures)

    @cached_property
    def has_shame(self) -> bool:
        """Whether any special rule is lost by fleeing."""
        rules = [type(rule) for rule in self.records if isinstance(rule, SpecialRule)]
        return any(rule.after_shame is not SpecialRule.after_shame for rule in rules)

    @cached_property
    def can_challenge(self) -> bool:
        return len({part.side for part in self.parts if part.kind != "troopers"}) == 2

    @cached
    def among(self, parts: tuple[int, ...]) -> "Armies":
        """To ask what these parts bring to a fight. Its lists cannot be looked up by number."""
        if len(parts) == len(self.parts):
            return self
        own = tuple([self.parts[part] for part in parts])
        bodies = tuple([self.bodies[body] for body in sorted({part.body for part in own})])
        # A character who outlives his unit still follows its tactics.
        entries = {each.combatant: each.entry for each in (*(body.parts[0] for body in bodies), *own)}
        return Armies(self.sides, tuple(entries.values()), bodies, own)

    def contact(self, link: Link) -> Json:
        """As scenarios, events and views give it."""
        names = {"unit": self.bodies[link.unit].name, "against": self.bodies[link.against].name}
        return names | {"face": FACES[link.face], "charged": link.charged}

    def charge_to_come(self, arrival: Arrival) -> Json:
        """Likewise."""
        told = self.contact(arrival.link) | ({"round": arrival.round} if arrival.round else {})
        if arrival.declared:
            told |= {"charged": False, "declared": True, "distance": arrival.link.distance}
        return told

    def is_airborne(self, living: tuple[int, ...]) -> bool:
        """Whether a body is, given its living parts: its troopers or its mount decide."""
        return self.parts[living[0]].nature.airborne

    @cached
    def tactic(self, part: Part, name: str) -> str:
        """A character follows his unit's tactic, unless he has his own."""
        own = part.entry.tactics
        return str(
            getattr(own if name in own.model_fields_set else self.bodies[part.body].entry.tactics, name)
        )

    def preferences(self, part: Part) -> list[str]:
        return [*part.entry.tactics.prefer, *self.bodies[part.body].entry.tactics.prefer]

    @cached
    def survivors(self, wounds: Wounds) -> Sequence[Survivors]:
        """Of each body."""
        return [body.survivors(wounds) for body in self.bodies]

    @cached
    def bodies_of(self, side: int) -> list[int]:
        return [body.index for body in self.bodies if body.side == side]

    @cached
    def parts_in(self, *bodies: int) -> tuple[int, ...]:
        return tuple([part.index for body in bodies for part in self.bodies[body].parts])

    @cached
    def parts_of(self, combatant: int) -> list[Part]:
        return [part for part in self.parts if part.combatant == combatant]

    def remaining(self, combatant: int, wounds: Wounds) -> int:
        """Its models. A rider and his monster are one, for as long as either lives."""
        parts, entry = self.parts_of(combatant), self.entries[combatant]
        left = sum([part.models_left(wounds) for part in parts])
        if entry.mixed and not entry.mixed_counted:  # likewise, handlers keep the last of their beasts' count
            left = max(left - parts[-1].models_left(wounds), min(1, left))
        return min(left, entry.models)
