"""What a regiment scenario may say."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fracas.core.errors import InputError
from fracas.core.scenario.model import MOST_COMBATANTS, Model, Name, ScenarioModel, check_sides, check_unique
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.unit_checks import CheckedUnit
from fracas.systems.regiment.scenario.values import Coordinate, Length, Position
from fracas.systems.regiment.scenario.vocabulary import FaceName

Outline = Annotated[
    list[Position], Field(min_length=2, max_length=100)
]  # two points are a rectangle's corners


class Options(Model):
    spellings: ClassVar[dict[str, str]] = {
        "inches": "in, inch, pas, ps, pouces, pulgadas",
        "cm": "centimetres, centimeters, centímetros",
        "insane_courage": "courage insensé, valor insensato",
        "monster_reactions": "réactions des monstres, reacciones de monstruos",
    }

    show_lengths: Literal["inches", "cm"] = "inches"
    flight_dice: Literal["inches", "cm"] = "inches"
    insane_courage: bool = False
    monster_reactions: bool | None = None  # if it is not given, whether any charge is declared


class Side(Model):
    spellings: ClassVar[dict[str, str]] = {"unit": "units, unité, unités, unidad, unidades"}

    name: Name
    unit: Annotated[list[CheckedUnit], Field(min_length=1, max_length=MOST_COMBATANTS)]


class Contact(Model):
    """The front of `unit` touches a face of `against`."""

    spellings: ClassVar[dict[str, str]] = {
        **vocabulary.FACES,
        **vocabulary.KEYS,
        "unit": "unité, unidad",
        "face": "côté, lado",
        "charged": "charge, a chargé, carga, ha cargado",
        "declared": "déclarée, charge déclarée, declarada, carga declarada",
        "round": "tour, ronda",
        "offset": "décalage, desplazamiento",
        "distance": "distancia",
        "makes_way": "fait place, deja sitio",
    }

    unit: Name
    against: Name
    face: FaceName | None = None
    charged: bool | None = None
    declared: bool = False
    round: Annotated[int, Field(ge=1, le=100_000)] | None = None
    offset: Coordinate | None = None
    makes_way: bool = False
    distance: Length | None = None  # of the charge

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.declared and self.charged:
            raise InputError(_("a charge is either declared or already made; drop declared or charged"))
        return self


class Challenge(Model):
    """One that is being fought. A champion goes by his own name or his unit's."""

    challenger: Name
    accepter: Name


class Terrain(Model):
    spellings: ClassVar[dict[str, str]] = {
        "kind": "type, tipo",
        "impassable": "infranchissable, impasable",
        "difficult": "difficile, difícil, obstacle, obstáculo",
        "outline": "contour, contorno",
    }
    unique_name = False

    name: Name | None = None
    kind: Literal["impassable", "difficult"] = "impassable"
    outline: Outline


class RegimentScenario(ScenarioModel):
    spellings: ClassVar[dict[str, str]] = {
        "contact": "contacts, contacto, contactos",
        "challenge": "défi, desafío",
        "edges": "bords, bordes",
        "terrain": "décor, terreno",
        "turn": "tour, turno",
    }

    system: Literal["regiment"]
    options: Options = Field(default_factory=Options)
    side: Annotated[list[Side], AfterValidator(check_sides)]
    contact: Annotated[list[Contact], Field(max_length=4 * MOST_COMBATANTS)] = Field(default_factory=list)
    challenge: list[Challenge] = Field(default_factory=list)
    edges: Outline | None = None
    terrain: Annotated[list[Terrain], Field(max_length=100)] = Field(default_factory=list)
    turn: Name | None = None  # the side whose turn comes next

    @model_validator(mode="after")
    def _check(self) -> Self:
        units = [unit for side in self.side for unit in side.unit]
        members = [each for unit in units for each in (unit, unit.champion)]
        check_unique(side.name for side in self.side)
        check_unique(each.name for each in members if each and each.name)
        for side in self.side:
            for key in ("general", "battle_standard"):
                if sum(getattr(unit, key) for unit in side.unit) > 1:
                    raise InputError(_("{side} can have only one {key}", side=shown(side.name), key=key))
        return self
