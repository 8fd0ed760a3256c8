"""The armies, made ready to fight: bodies that move as one, and the parts of them that take wounds."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from fracas.core.events import Json
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.scenario.units import Effect, Unit
from fracas.systems.regiment.state import FACES, Link, Wounds

Kind = Literal["troopers", "champion", "character"]


@dataclass(frozen=True, eq=False)
class Boon:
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
    boons: tuple[Boon, ...]
    count: int = 1  # to a model
    armed: bool = True  # with the unit's weapon
    front_only: bool = False


@dataclass(frozen=True, eq=False)
class Part:
    """One pool of wounds: the troopers (a chariot or a monster too), a champion, or a character."""

    index: int
    body: int
    side: int
    combatant: int
    sheet: Unit
    label: str
    kind: Kind
    models: int
    M: float
    WS: int
    S: int
    T: int
    W: int
    Ld: int
    strength: int  # unit strength, of one model
    armour: int  # points, without a shield
    fixed_save: bool  # the scenario gives the save, so shields add nothing
    ward: int | None
    rules: frozenset[str]
    boons: tuple[Boon, ...]
    strikers: tuple[Striker, ...]
    troop_type: str
    on_foot: bool
    rides: int | None = None  # the monster or chariot that carries him
    spaces: tuple[int, int] = (1, 1)  # files and ranks that his base fills (R10.10)
    file: int | None = None

    @property
    def is_chariot(self) -> bool:
        return self.troop_type in ("chariot", "light chariot")

    @property
    def is_man_sized(self) -> bool:
        """Men, riders and crews are. Flyers are only if they have riders (R12.2)."""
        if self.kind == "character" and self.sheet.rides_monster:
            return self.troop_type != "ogre"  # any other type describes his mount
        if self.sheet.is_unit_of_flyers:
            return self.sheet.mount is not None or self.troop_type == "cavalry"
        return self.troop_type in ("infantry", "cavalry", "war machine")

    @property
    def passes_on_wounds(self) -> bool:
        """Wounds beyond the last trooper can reach his champion, but not in a unit of chariots (R10.3)."""
        return not (self.is_chariot and self.kind == "troopers")

    @property
    def every_rule(self) -> frozenset[str]:
        """Its own, and those that its effects may give."""
        return self.rules.union(*(boon.effect.rules for boon in self.boons))

    def models_left(self, wounds: Wounds) -> int:
        """R9.4."""
        return -(-wounds[self.index] // self.W)


class Muster(NamedTuple):
    """What is left of a body."""

    living: tuple[int, ...]
    troopers: int
    own_models: int  # troopers and champion
    strength: int  # R2.4


@dataclass(frozen=True, eq=False)
class Body:
    """A unit with the characters who have joined it, or a character alone."""

    index: int
    side: int
    sheet: Unit
    name: str
    parts: tuple[Part, ...]  # numbered in a row
    base: tuple[int, int]
    troopers: Part | None
    champion: Part | None
    _musters: dict[Wounds, Muster] = field(default_factory=dict)

    @cached_property
    def has_effects(self) -> bool:
        return any(part.boons for part in self.parts)

    @cached_property
    def may_be_frenzied(self) -> bool:
        return any("frenzy" in part.every_rule for part in self.parts)

    def muster(self, wounds: Wounds) -> Muster:
        own = wounds[self.parts[0].index : self.parts[-1].index + 1]
        if (muster := self._musters.get(own)) is None:
            living, troopers, own_models, strength = [], 0, 0, 0
            for part in self.parts:
                if left := part.models_left(wounds):
                    living.append(part.index)
                    troopers += left * (part is self.troopers)
                    own_models += left * (part.kind != "character")
                    strength += left * part.strength
            muster = self._musters[own] = Muster(tuple(living), troopers, own_models, strength)
        return muster


@dataclass(frozen=True, eq=False)
class Armies:
    sides: tuple[str, str]
    sheets: tuple[Unit, ...]  # one for each combatant
    bodies: tuple[Body, ...]
    parts: tuple[Part, ...]

    @cached_property
    def officers(self) -> tuple[tuple[Part, ...], ...]:
        """Each side's general and battle standard bearer."""
        parts = [
            p for p in self.parts if p.kind == "character" and (p.sheet.general or p.sheet.battle_standard)
        ]
        return tuple(tuple(part for part in parts if part.side == side) for side in (0, 1))

    def rearmed(self, weapons: tuple[str, ...], body: int) -> tuple[str, ...]:
        """With a body free to pick its weapons again."""
        own = {part.combatant for part in self.bodies[body].parts}
        return tuple(self.sheets[n].weapon if n in own else weapon for n, weapon in enumerate(weapons))

    def contact(self, link: Link) -> Json:
        """As scenarios, events and views give it."""
        names = {"unit": self.bodies[link.unit].name, "against": self.bodies[link.against].name}
        return names | {"face": FACES[link.face], "charged": link.charged}

    def flies(self, living: tuple[int, ...]) -> bool:
        """Whether a body does, given its living parts: its troopers or its mount decide."""
        return "flying" in self.parts[living[0]].rules

    def parts_of(self, combatant: int) -> list[Part]:
        return [part for part in self.parts if part.combatant == combatant]

    def remaining(self, combatant: int, wounds: Wounds) -> int:
        """Its models. A rider and his monster are one, for as long as either lives."""
        left = sum(part.models_left(wounds) for part in self.parts_of(combatant))
        return min(left, self.sheets[combatant].models)
