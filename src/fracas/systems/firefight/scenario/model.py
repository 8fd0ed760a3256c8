"""What a firefight scenario may say."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.scenario.model import (
    MOST_COMBATANTS,
    Model,
    Name,
    Notes,
    Points,
    ScenarioModel,
    check_sides,
    check_unique,
    named,
)
from fracas.core.scenario.spelling import shown
from fracas.systems.firefight.geometry.distances import Distance, Extent, Position, Scale, Written
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.base import (
    GAUGES,
    MOST_DAMAGE,
    MOST_ITEMS,
    MOST_OBSTACLES,
    PASSING_KEYS,
    Amount,
    Bonus,
    Count,
    Named,
    Several,
    excludes,
    needs,
)
from fracas.systems.firefight.scenario.effects import Condition, Item
from fracas.systems.firefight.scenario.options import Options, Small
from fracas.systems.firefight.scenario.tactics import Tactics

_WEAR = PASSING_KEYS | {*GAUGES.values(), "gravely_wounded", "knocked_out", "slot_lost"}
_NOT_COPIED = _WEAR | {"count", "spacing"}
LENGTH_KEYS = frozenset({"at", "speed", "step", "reach", "range", "range_bonus", "blast", "spacing"}).union(
    {"scatter_mixed", "scatter_failure", "dodge_to_cover"}
)


class Weapon(Item):
    spellings: ClassVar[dict[str, str]] = {
        "aim": "visée, puntería",
        "damage": "dommages, dégâts, daño",
        "burst": "rafale, ráfaga",
        "skill": "compétence, habilidad",
        "melee": "corps à corps, cuerpo a cuerpo",
        "blast": "souffle, explosión",
        "thrown": "lancée, arrojadiza",
    }

    aim: Bonus
    damage: Amount
    burst: Annotated[int, Field(ge=1, le=20)] = 1
    skill: Name | None = None
    melee: bool = False
    blast: Distance | None = None
    thrown: bool | None = None  # by default, a character's blast weapons are
    knocked_out: bool = False
    slot_lost: bool = False

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.range is None and not self.melee:
            raise InputError(_("needs a range, or melee = true"))
        excludes(self.melee and self.range is not None, "melee", "range")
        excludes(self.melee and self.blast is not None, "melee", "blast")
        excludes(self.melee and self.thrown, "melee", "thrown")
        excludes(self.burst > 1 and self.blast is not None, "burst", "blast")
        return self


class Special(Item):
    spellings: ClassVar[dict[str, str]] = {
        "target": "cible, objetivo",
        "self": "soi, uno mismo",
        "ally": "allié, aliado",
        "enemy": "ennemi, enemigo",
    }

    target: Literal["self", "ally", "enemy"] = "self"

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        needs(self.range is not None and self.target == "self", "range", 'target = "ally" / "enemy"')
        return self


class Equipment(Special):
    spellings: ClassVar[dict[str, str]] = {"action": "acción"}

    action: bool = False  # it works when an action is spent on it, not all the time; `uses` implies this
    knocked_out: bool = False
    slot_lost: bool = False

    @model_validator(mode="after")
    def _is_used_or_worn(self) -> Self:
        needs(self.target != "self" and not (self.action or self.uses), "target", "action = true")
        return self


class Fighter(Named):
    spellings: ClassVar[dict[str, str]] = {
        "like": "comme, como",
        "initiative": "iniciativa",
        "defence": "defense, defensa",
        "life": "vie, vida",
        "structure": "estructura",
        "shields": "shield, bouclier, boucliers, escudo, escudos",
        "dodge": "esquive, esquiva",
        "speed": "vitesse, velocidad",
        "small": "petit, petite, pequeño",
        "large": "grand, grande",
        "quick": "vif, rápido",
        "skills": "compétences, habilidades",
        "weapon": "weapons, arme, armes, arma, armas",
        "equipment": "équipement, équipements, equipo",
        "special": "specials, action spéciale, actions spéciales, acción especial, acciones especiales",
        "tactics": "tactic, tactique, tactiques, táctica, tácticas",
        "unaware": "surpris, desprevenido",
        "wounds": "blessures, heridas",
        "structure_lost": "structure perdue, estructura perdida",
        "shields_lost": "boucliers perdus, escudos perdidos",
        "protection_spent": "protection dépensée, protección gastada",
        "gravely_wounded": "gravement blessé, herido grave",
        "fallen": "à terre, caído",
        "moving": "en mouvement, en movimiento",
        "actions": "acciones",
        "exploit_phase": "phase d'exploit, fase de proeza",
        "condition": "conditions, état, estado",
        "count": "quantité, effectif, cantidad",
        "spacing": "espacement, separación",
        "aboard": "à bord, à bord de, a bordo, a bordo de",
        "station": "stations, poste, postes, puesto, puestos",
        "pilot": "pilote, piloto",
        "gunner": "artilleur, artilleuse, canonnier, artillero, artillera",
        "engineer": "ingénieur, ingénieure, mécanicien, mécanicienne, ingeniero, ingeniera",
        "mans": "sert, maneja",
        "fate": "sort, destino",
        "standing": "en lice, debout, en pie",
        "fled": "en fuite, enfui, huido",
        "surrendered": "rendu, s'est rendu, rendido",
        "taken_out": "out, hors de combat, fuera de combate",
        "fleeing": "fuite, huida",
        "evading": "évitement, evasión",
        "lined_up": "aligné, alineado",
        "power_used": "énergie dépensée, energía gastada",
    }
    open_tables = ("tactics",)

    like: Name | None = None  # another fighter, whose profile this one starts from
    count: Annotated[int, Field(ge=0, le=MOST_COMBATANTS)] = 1
    spacing: Position | None = None  # from each of them to the next
    initiative: Several
    defence: Small
    life: Count | None = None
    armour: Count | None = None
    structure: Small = 0
    protection: Amount = 0
    shields: Amount = 0
    shield_recharge: Amount = 0
    dodge: Small = 0
    speed: Distance | None = None
    size: Literal["small", "normal", "large"] = "normal"
    quick: bool = False
    skills: Annotated[dict[Name, Bonus], Field(max_length=100)] = Field(default_factory=dict)
    weapon: list[Weapon] = Field(default_factory=list, max_length=MOST_ITEMS)
    equipment: list[Equipment] = Field(default_factory=list, max_length=MOST_ITEMS)
    special: list[Special] = Field(default_factory=list, max_length=MOST_ITEMS)
    tactics: Tactics = Field(default_factory=Tactics)
    points: Points | None = None
    notes: Notes = Field(default_factory=list)
    at: Position = Field(default_factory=lambda: list[Written]([0.0, 0.0]))
    cover: bool = False
    unaware: bool = False
    aboard: Name | None = None
    station: list[Literal["pilot", "gunner", "engineer"]] = Field(default_factory=list, max_length=3)
    mans: list[Name] = Field(default_factory=list, max_length=MOST_ITEMS)  # by default, every weapon

    # In mid-fight
    fate: Literal["standing", "fled", "surrendered", "taken_out"] = "standing"
    fleeing: Small = 0  # the moves that it has made to get away
    evading: Small = 0  # the attacks that a pilot's manoeuvre has yet to affect
    lined_up: Small = 0
    power_used: Annotated[int, Field(ge=0, le=100 * MOST_DAMAGE)] = 0
    wounds: Amount = 0
    armour_lost: Amount = 0
    structure_lost: Small = 0
    shields_lost: Amount = 0
    protection_spent: Amount = 0
    gravely_wounded: bool = False
    fallen: bool = False
    moving: bool = False
    actions: Small | None = None
    exploit_phase: Small = 0
    condition: list[Condition] = Field(default_factory=list, max_length=100)

    @property
    def items(self) -> list[Item]:
        return [*self.weapon, *self.equipment, *self.special]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if (self.life is None) == (self.armour is None):
            raise InputError(_("needs either life, for a character, or armour, for a vehicle or ship"))
        needs(self.structure and self.life, "structure", "armour")
        needs(self.fallen and self.armour, "fallen", "life")
        needs(self.gravely_wounded and self.armour, "gravely_wounded", "life")
        needs(self.shield_recharge and not self.shields, "shield_recharge", "shields")
        needs(self.aboard and self.armour, "aboard", "life")
        needs(self.station and not self.aboard, "station", "aboard")
        needs(self.mans and "gunner" not in self.station, "mans", 'station = "gunner"')
        for key in ("evading", "lined_up", "power_used"):
            needs(getattr(self, key) and self.life, key, "armour")
        check_unique(item.name for item in self.items)
        check_unique(self.skills)
        return self


class Obstacle(Named):
    spellings: ClassVar[dict[str, str]] = {
        "kind": "type, genre, tipo",
        "wall": "mur, muro",
        "object": "objet, objeto",
    }

    kind: Literal["cover", "wall", "object"] = "cover"
    at: Position
    size: Extent | None = None
    armour: Count | None = None  # without it, nothing destroys the obstacle
    protection: Amount = 0
    armour_lost: Amount = 0

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        needs(self.kind != "object" and self.size is None, f'kind = "{self.kind}"', "size")
        needs(self.protection and not self.armour, "protection", "armour")
        return self


class Side(Model):
    spellings: ClassVar[dict[str, str]] = {
        "fighter": "fighters, combattant, luchador, combatiente",
        "tactics": Fighter.spellings["tactics"],
    }
    open_tables = ("tactics",)

    name: Name
    tactics: Tactics = Field(default_factory=Tactics)  # for those of its fighters who do not say otherwise
    fighter: Annotated[list[Fighter], Field(min_length=1, max_length=MOST_COMBATANTS)]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if not 1 <= (count := sum(each.count for each in self.fighter)) <= MOST_COMBATANTS:
            text = _("a side has 1 to {limit} fighters, not {count}", limit=MOST_COMBATANTS, count=count)
            raise InputError(text)
        return self


class FirefightScenario(ScenarioModel):
    spellings: ClassVar[dict[str, str]] = {"obstacle": "obstacles, obstáculo, obstáculos"}

    system: Literal["firefight"]
    options: Options = Field(default_factory=Options)
    side: Annotated[list[Side], AfterValidator(check_sides)]
    obstacle: list[Obstacle] = Field(default_factory=list, max_length=MOST_OBSTACLES)

    @property
    def fighters(self) -> list[Fighter]:
        return [fighter for side in self.side for fighter in side.fighter]

    def scale(self) -> Scale:
        return Scale.of(self._distances(), self.options.planetary_unit, self.options.space_unit)

    def _distances(self) -> Iterator[Written]:
        """Those that the scenario states, without the defaults."""
        tables: list[Model] = [self.options, *self.obstacle, *self.fighters]
        tables += [each for fighter in self.fighters for each in (*fighter.items, *fighter.condition)]
        stated = [getattr(table, key) for table in tables for key in LENGTH_KEYS & table.model_fields_set]
        for value in (*stated, *(obstacle.size for obstacle in self.obstacle)):
            yield from value if isinstance(value, list) else [value or 0]

    @model_validator(mode="before")
    @classmethod
    def _with_likenesses_filled_in(cls, data: Any) -> Any:
        fill_in_likenesses(
            [each for side in _tables(data.get("side")) for each in _tables(side.get("fighter"))]
        )
        return data

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        check_unique(side.name for side in self.side)
        check_unique([*(each.name for each in self.fighters), *(each.name for each in self.obstacle)])
        scale, stated = self.scale(), self.options.model_fields_set
        if not scale.knows_metres:
            size = "options.space_unit" if scale.unit == "su" else "options.planetary_unit"
            for weapon in (weapon for fighter in self.fighters for weapon in fighter.weapon):
                with within(f"weapon {shown(weapon.name)}"):
                    needs(weapon.melee and "reach" not in stated, "melee", f"{size} / options.reach")
                    unsized = weapon.blast is not None and not {"scatter_mixed", "scatter_failure"} <= stated
                    needs(unsized, "blast", f"{size} / options.scatter_mixed + options.scatter_failure")
        return self


def fill_in_likenesses(tables: list[Json], others: Sequence[Json] = ()) -> None:
    """Each table with a `like` takes the keys that it lacks from the one so named, here or among `others`."""
    by_name = {each["name"]: each for each in (*others, *tables) if isinstance(each.get("name"), str)}
    for each in tables:
        if isinstance(each.get("like"), str):
            with within(f"fighter {shown(each.get('name', ''))}: like"):
                model = by_name[named(each["like"], by_name)]
                if model is each:
                    model = {other["name"]: other for other in others}.get(each["name"], each)
                if "like" in model:
                    raise InputError(_("name a fighter that is written out in full, or listed earlier"))
            del each["like"]
            each |= _as_new(model) | each


def _tables(unchecked: object) -> list[Json]:
    return [each for each in unchecked if isinstance(each, dict)] if isinstance(unchecked, list) else []


def _as_new(table: Json) -> Json:
    """A fighter's or an item's keys, without what the fight has done to it."""
    fresh = {key: value for key, value in table.items() if key not in _NOT_COPIED}
    for key in ("weapon", "equipment", "special"):
        if isinstance(items := fresh.get(key), list):
            fresh[key] = [_as_new(item) if isinstance(item, dict) else item for item in items]
    return fresh
