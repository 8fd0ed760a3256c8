"""A unit's keys: what a scenario or an army list may say of one."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field, create_model

from fracas.core.scenario.model import Model, Name, Notes, Points
from fracas.systems.regiment.hooks import Nature
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.effect_words import SPELLINGS, Lasts
from fracas.systems.regiment.scenario.effects import Effects, GivenEffects
from fracas.systems.regiment.scenario.missiles import Missile
from fracas.systems.regiment.scenario.traits import Keywords
from fracas.systems.regiment.scenario.values import (
    Amount,
    Armour,
    Characteristic,
    Length,
    Movement,
    Position,
    Save,
)
from fracas.systems.regiment.scenario.vocabulary import (
    CommandModel,
    Fate,
    GearName,
    RuleName,
    TroopType,
    WeaponName,
)
from fracas.systems.regiment.special_rules import every_flag, nature_of

MOST_MODELS = 1000
MOST_FILES = 100

Tally = Annotated[int, Field(ge=0, le=MOST_MODELS)]
File = Annotated[int, Field(ge=1, le=MOST_FILES)]
Millimetres = Annotated[int, Field(ge=10, le=300)]
Base = Millimetres | Annotated[list[Millimetres], Field(min_length=2, max_length=2)]
Degrees = Annotated[float, Field(ge=-360, le=360)]

_TROOPS = {
    "models": "size, figurines, effectif, miniaturas",
    "type": "tipo",
    "gear": "equipment, équipement, equipo",
    "scaly_skin": "peau écailleuse, piel escamosa",
    "magic_weapon": "arme magique, arma mágica",
}


class Profile(Model):
    spellings: ClassVar[dict[str, str]] = vocabulary.CHARACTERISTICS

    M: Movement | None = None
    WS: Characteristic | None = None
    BS: Characteristic | None = None
    S: Characteristic | None = None
    T: Characteristic | None = None
    W: Annotated[int, Field(ge=1, le=100)] | None = None
    I: Characteristic | None = None  # noqa: E741
    A: Amount | None = None
    Ld: Characteristic | None = None


class Member(Model):
    """One kind of fighter within a unit."""

    spellings: ClassVar[dict[str, str]] = {**vocabulary.RULES, **vocabulary.GEAR, **vocabulary.KEYS}
    open_tables: ClassVar[tuple[str, ...]] = ("profile",)

    name: Name | None = None
    profile: Profile = Field(default_factory=Profile)
    rules: list[RuleName] = Field(default_factory=list)
    keywords: Keywords = Field(default_factory=list)
    effects: Effects = Field(default_factory=list)
    items: Annotated[list[Name], Field(max_length=100)] = Field(default_factory=list)
    missile: Missile | None = None

    @property
    def innate_rules(self) -> set[str]:
        """Those that it lists, and those that its effects always give it."""
        innate = [effect for effect in self.effects if effect.is_innate]
        given = set(self.rules).union(*(effect.rules for effect in innate))
        return given.difference(*(effect.removes for effect in innate))

    @property
    def more_wounds(self) -> int:
        return sum(effect.W for effect in self.effects)


class Champion(Member):
    """His profile and his arms give what differs from a trooper's."""

    spellings: ClassVar[dict[str, str]] = _TROOPS

    file: File | None = None
    weapon: WeaponName | None = None
    magic_weapon: bool | None = None
    gear: list[GearName] | None = None
    save: Armour | None = None
    ward: Save | None = None


class Mount(Member):
    """A steed, a ridden monster (W 2 or more) or the beasts that draw a chariot."""

    count: Annotated[int, Field(ge=1, le=10)] = 1
    save: Armour | None = None
    ward: Save | None = None


class Crew(Member):
    """A chariot's crew, who use the unit's weapon."""

    count: Annotated[int, Field(ge=1, le=10)] = 1


class Mixed(Member):
    """A second kind of trooper, who stands behind the first. A1.26."""

    spellings: ClassVar[dict[str, str]] = {**vocabulary.TYPES, **_TROOPS}

    models: Annotated[int, Field(ge=1, le=MOST_MODELS)]
    type: TroopType | None = None
    weapon: WeaponName = "hand weapon"
    gear: list[GearName] = Field(default_factory=list)
    save: Armour | None = None
    scaly_skin: Save | None = None
    ward: Save | None = None


class Under(Model):
    """Effects that others have put on it, as a saved fight keeps them."""

    spellings: ClassVar[dict[str, str]] = {
        **vocabulary.KEYS,
        **SPELLINGS,
        "holder": "détenteur, poseedor",
        "by": "de la part de, de parte de",
        "single": "figurines isolées, miniaturas sueltas",
    }

    effects: GivenEffects
    holder: Literal["bearer", "champion", "mount", "mixed", "unit"] = "bearer"
    lasts: Lasts = "battle"
    by: Annotated[str, Field(max_length=300)] = ""
    single: bool = False
    times: Annotated[int, Field(ge=1, le=MOST_MODELS)] = 1


class Tactics(Model):
    spellings: ClassVar[dict[str, str]] = {
        "pursue": "poursuivre, perseguir",
        "overrun": "charge irrésistible, arrasar",
        "redress": "reformer, ordenar filas",
        "challenge": "défi, desafío",
        "attack": "attaquer, atacar",
        "always": "toujours, siempre",
        "never": "jamais, nunca",
        "none": "aucun, rien, nada",
        "expand": "widen, étendre, ampliar",
        "lap": "lap round, déborder, envolver",
        "issue": "lancer, lanzar",
        "accept": "accepter, aceptar",
        "refuse": "refuser, rechazar",
        "troopers": "soldats, tropa",
        "characters": "personnages, personajes",
        "prefer": "préférer, preferir",
        "reaction": "réaction, reacción",
        "hold": "tenir, maintenir sa position, mantener, mantener la posición",
        "flee": "fuir, huir",
        "stand and shoot": "shoot, stand & shoot, tenir et tirer, tirer, aguantar y disparar, disparar",
        "counter-charge": "countercharge, contre-charge, contre-charger, contracarga, contracargar",
    }

    pursue: Literal["always", "never"] = "always"
    overrun: Literal["always", "never"] = "always"
    redress: Literal["none", "expand", "lap"] = "none"
    challenge: Literal["issue", "accept", "refuse"] = "accept"
    attack: Literal["troopers", "characters"] = "troopers"
    reaction: Literal["hold", "flee", "stand and shoot", "counter-charge"] = "stand and shoot"
    prefer: Annotated[list[Name], Field(max_length=30)] = Field(default_factory=list)


class Lapping(Model):
    """Models that have lapped round an enemy, by the face of it that they touch."""

    spellings: ClassVar[dict[str, str]] = {**vocabulary.FACES, **vocabulary.KEYS}

    against: Name | None = None
    front: Tally = 0
    right: Tally = 0
    rear: Tally = 0
    left: Tally = 0


class Placed(Model):
    """Where a fight has left a unit. Units in different areas are too far apart to meet."""

    at: Position
    facing: Degrees = 0
    area: Tally = 0
    aside: Tally = 0
    moved: bool = False


if TYPE_CHECKING:
    _WithFlags = Member
else:  # the state that special rules keep, as a key for each flag
    _WithFlags = create_model("_WithFlags", __base__=Member, **dict.fromkeys(every_flag(), (bool, False)))


class Unit(_WithFlags):
    spellings: ClassVar[dict[str, str]] = {
        **vocabulary.TYPES,
        **_TROOPS,
        "width": "frontage, files, largeur, front, frente, anchura",
        "base": "socle, peana",
        "command": "état-major, grupo de mando, mando",
        "champion": "campeón",
        "standard": "standard bearer, banner, porte-étendard, étendard, portaestandarte, estandarte",
        "musician": "musicien, músico",
        "unit_strength": "US, PU, puissance d'unité, potencia de unidad",
        "mount": "steed, beasts, monture, attelage, montura",
        "crew": "équipage, dotación",
        "character": "personnage, personaje",
        "joins": "rejoint, se une a",
        "general": "général",
        "battle_standard": "grande bannière, estandarte de batalla",
        "tactics": "tactic, tactique, tactiques, táctica, tácticas",
        "near": "près de, cerca de",
        "afraid": "apeuré, atemorizado",
        "high_ground": "position surélevée, posición elevada",
        "defends_obstacle": "obstacle défendu, obstáculo defendido",
        "casualties": "pertes, bajas",
        "wounds_taken": "blessures subies, heridas sufridas",
        "first_round": "premier round, primera ronda",
        "lapping": "débordement, envolviendo",
        "fate": "sort, destino",
        "army": "armée, ejército",
        "left_out": "non pris en compte, omitido",
        "applied": "appliqué, aplicado",
        "mixed": "mixte, mixta",
        "mixed_wounds": "blessures du second type, heridas del segundo tipo",
        "parent": "unité mère, unidad principal",
        "rank": "rang, fila",
        "front": "premier, primera",
        "second": "deuxième, segunda",
        "rear": "dernier, arrière, última, retaguardia",
        "spent": "utilisé, gastado",
        "under": "sous l'effet de, bajo el efecto de",
    }
    open_tables = ("profile", "tactics")

    name: Name
    models: Annotated[int, Field(ge=1, le=MOST_MODELS)] = 1
    width: File | None = None
    base: Base | None = None
    type: TroopType | None = None
    unit_strength: Annotated[int, Field(ge=1, le=100)] | None = None  # of one model
    weapon: WeaponName = "hand weapon"
    magic_weapon: bool = False
    gear: list[GearName] = Field(default_factory=list)
    command: list[CommandModel] = Field(default_factory=list)
    save: Armour | None = None
    scaly_skin: Save | None = None
    ward: Save | None = None
    multiple_wounds: Amount | None = None
    impact_hits: Amount | None = None
    impact_strength: Characteristic | None = None
    champion: Champion | None = None
    mount: Mount | None = None
    crew: Crew | None = None
    mixed: Mixed | None = None
    character: bool = False
    joins: Name | None = None
    file: File | None = None
    rank: Literal["front", "second", "rear"] | None = None
    parent: Name | None = None
    general: bool = False
    battle_standard: bool = False
    points: Points | None = None
    tactics: Tactics = Field(default_factory=Tactics)
    notes: Notes = Field(default_factory=list)

    # From the packs
    army: Name | None = None
    left_out: Notes = Field(default_factory=list)
    applied: dict[Name, Notes] = Field(default_factory=dict)  # the items already written into its other keys

    # On the table
    at: Position | None = None
    facing: Degrees | None = None
    near: dict[Name, Length] = Field(default_factory=dict)
    afraid: bool = False
    high_ground: bool = False
    defends_obstacle: bool = False

    # In mid-fight
    casualties: Tally = 0
    wounds_taken: Tally = 0
    champion_wounds: Tally = 0
    mount_wounds: Tally = 0
    mixed_wounds: Tally = 0
    spent: dict[Annotated[str, Field(max_length=300)], Tally] = Field(default_factory=dict)
    under: Annotated[list[Under], Field(max_length=300)] = Field(default_factory=list)
    first_round: bool | None = None
    won_last_round: bool = False
    fought: bool = False
    burnt: bool = False
    using: WeaponName | None = None
    lapping: Lapping | None = None
    trophies: Tally = 0
    fate: Fate = "standing"
    placed: Placed | None = None

    @property
    def is_character(self) -> bool:
        return self.character or self.general or self.battle_standard or self.joins is not None

    @property
    def is_chariot(self) -> bool:
        return self.type in ("chariot", "light chariot")

    @property
    def rides_monster(self) -> bool:
        """A mount with 2 Wounds or more is a monster. R2.7."""
        return bool(self.mount and not self.is_chariot and (self.mount.profile.W or 1) > 1)

    @property
    def troop_type(self) -> TroopType:
        return self.type or ("cavalry" if self.mount and not self.rides_monster else "infantry")

    @property
    def is_unit_of_flyers(self) -> bool:
        """Several models that fly, or any of that type; not monsters or chariots (R3.10)."""
        if self.rides_monster or self.is_chariot or self.type == "monster":
            return False
        return self.type == "flyer" or (self.nature.airborne and self.models > 1)

    @property
    def nature(self) -> Nature:
        return nature_of([*self.rules, *(self.mount.rules if self.mount else ())])

    @property
    def on_foot(self) -> bool:
        return self.troop_type != "cavalry" and not self.is_chariot and not self.mount

    @property
    def has_champion(self) -> bool:
        return self.champion is not None or "champion" in self.command or self.nature.all_champions

    @property
    def wounds_each(self) -> int:
        return max(1, (self.profile.W or 1) + self.more_wounds)

    @property
    def champions_wounds(self) -> int:
        own = (self.champion and self.champion.profile.W) or self.profile.W or 1
        return max(1, own + self.more_wounds + (self.champion.more_wounds if self.champion else 0))

    @property
    def mixed_counted(self) -> int:
        """The models of a second kind that `models` counts: none, if they only handle ogres or a monster."""
        return self.mixed.models if self.mixed and self.type not in ("ogre", "monster") else 0

    @property
    def members(self) -> list[Member]:
        return [each for each in (self, self.champion, self.mount, self.crew, self.mixed) if each]
