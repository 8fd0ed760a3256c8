"""The armies, made ready to fight: bodies that move as one, and the parts of them that take wounds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.systems.regiment.hooks import Nature, Record, SpecialRule, Troop
from fracas.systems.regiment.measures import Dice, divide_up
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.special_rules import nature_of, records_of
from fracas.systems.regiment.state import FACES, Link, Wounds
from fracas.systems.regiment.weapons import WEAPONS


@dataclass(frozen=True, eq=False)
class BoundEffect:
    """An effect, with the parts that it works against."""

    effect: Effect
    against: frozenset[int] | None


@dataclass(frozen=True, eq=False)
class Striker:
    """One profile's attacks. A rider and his steed are one part, and two strikers (R4.7)."""

    label: str
    WS: int
    S: int
    I: int  # noqa: E741
    A: Dice
    rules: frozenset[str]
    effects: tuple[BoundEffect, ...]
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

    @cached_property
    def nature(self) -> Nature:
        return nature_of(self.rules)

    @property
    def has_shield(self) -> bool:
        return "shield" in self.gear or "magic shield" in self.gear

    def models_left(self, wounds: Wounds) -> int:
        """A model is removed only when a whole model's Wounds are gone. R9.4."""
        return (wounds[self.index] + self.W - 1) // self.W


class Survivors(NamedTuple):
    """What is left of a body."""

    living: tuple[int, ...]  # parts
    troopers: int
    own_models: int  # troopers and champion
    strength: int  # R2.4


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

    @cached_property
    def special_rules(self) -> list[SpecialRule]:
        """Those that anyone in it has, or that an effect may give."""
        given = [bound.effect.rules for part in self.parts for bound in part.effects]
        return records_of(set[str]().union(*(part.rules for part in self.parts), *given))

    @cached_property
    def _own_wounds(self) -> slice:
        return slice(self.parts[0].index, self.parts[-1].index + 1)

    def survivors(self, wounds: Wounds) -> Survivors:
        return self._survivors(wounds[self._own_wounds])

    @cached
    def _survivors(self, wounds: Wounds) -> Survivors:
        left = {part: divide_up(own, part.W) for part, own in zip(self.parts, wounds, strict=True) if own}
        return Survivors(
            living=tuple(part.index for part in left),
            troopers=sum(models for part, models in left.items() if part is self.troopers),
            own_models=sum(models for part, models in left.items() if part.kind != "character"),
            strength=sum(models * part.strength for part, models in left.items()),
        )


@dataclass(frozen=True, eq=False)
class Armies:
    sides: tuple[str, str]
    entries: tuple[Unit, ...]  # one for each combatant
    bodies: tuple[Body, ...]
    parts: tuple[Part, ...]

    @cached_property
    def officers(self) -> list[list[Part]]:
        """Each side's general and battle standard bearer."""
        parts = [
            p for p in self.parts if p.kind == "character" and (p.entry.general or p.entry.battle_standard)
        ]
        return [[part for part in parts if part.side == side] for side in (0, 1)]

    @cached_property
    def records(self) -> set[Record]:
        """Every special rule and weapon that may come into the fight."""
        carried = {name for entry in self.entries for name in ("hand weapon", entry.weapon, *entry.gear)}
        special = {rule for body in self.bodies for rule in body.special_rules}
        return {*special, *(WEAPONS[name] for name in carried if name in WEAPONS)}

    @cached_property
    def sees_contact(self) -> bool:
        """Whether models with the same targets must be told apart by whom they touch."""
        return any(rule.sees_contact for rule in self.records)

    def contact(self, link: Link) -> Json:
        """As scenarios, events and views give it."""
        names = {"unit": self.bodies[link.unit].name, "against": self.bodies[link.against].name}
        return names | {"face": FACES[link.face], "charged": link.charged}

    def is_airborne(self, living: tuple[int, ...]) -> bool:
        """Whether a body is, given its living parts: its troopers or its mount decide."""
        return self.parts[living[0]].nature.airborne

    def tactic(self, part: Part, name: str) -> str:
        """A character follows his unit's tactic, unless he has his own."""
        own = part.entry.tactics
        return str(
            getattr(own if name in own.model_fields_set else self.bodies[part.body].entry.tactics, name)
        )

    def parts_of(self, combatant: int) -> list[Part]:
        return [part for part in self.parts if part.combatant == combatant]

    def remaining(self, combatant: int, wounds: Wounds) -> int:
        """Its models. A rider and his monster are one, for as long as either lives."""
        left = sum(part.models_left(wounds) for part in self.parts_of(combatant))
        return min(left, self.entries[combatant].models)
