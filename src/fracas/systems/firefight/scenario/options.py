"""The house rules and rulings that a scenario's `options` can change, with their defaults."""

from fractions import Fraction
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from fracas.core.errors import InputError
from fracas.core.scenario.model import Model
from fracas.core.scenario.spelling import shown
from fracas.systems.firefight.geometry.distances import FARTHEST, Distance
from fracas.systems.firefight.phrasebook import _

Face = Annotated[int, Field(ge=1, le=6)]
Step = Annotated[int, Field(ge=-10, le=10)]
Small = Annotated[int, Field(ge=0, le=100)]
Metres = Annotated[float, Field(ge=0.01, le=FARTHEST)]


def _share(value: object) -> str:
    text = str(value).replace(",", ".").replace(" ", "")
    try:
        if len(text) < 25 and "e" not in text.lower() and 0 <= Fraction(text) < 1:
            return text
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(_('must be a share below 1, such as "2/3" or 0.5, not {value}', value=shown(value)))


Share = Annotated[str | float, BeforeValidator(_share)]


class Die(Model):
    """The lowest face that gives each result."""

    spellings: ClassVar[dict[str, str]] = {"mixed": "mitigé, parcial", "success": "réussite, éxito"}

    mixed: Face
    success: Face


class EasyDie(Die):
    mixed: Face = 2
    success: Face = 4


class NormalDie(Die):
    mixed: Face = 3
    success: Face = 5


class HardDie(Die):
    mixed: Face = 4
    success: Face = 6


class Circumstances(Model):
    spellings: ClassVar[dict[str, str]] = {
        "point_blank": "bout portant, quemarropa",
        "unaware": "surpris, desprevenido",
        "high_aim": "bonne visée, buena puntería",
        "low_aim": "mauvaise visée, mala puntería",
        "cover": "couvert, cobertura",
        "target_moved": "cible en mouvement, objetivo en movimiento",
        "attacker_moved": "attaquant en mouvement, atacante en movimiento",
        "large": "grand, grande",
        "small": "petit, pequeño",
        "evading": "manœuvre d'évitement, manoeuvre d'évitement, maniobra evasiva",
        "lined_up": "aligné, alineado",
    }

    point_blank: Step = 2
    unaware: Step = 1
    high_aim: Step = 1
    low_aim: Step = -1
    cover: Step = -1
    target_moved: Step = -1
    attacker_moved: Step = -1
    large: Step = 1
    small: Step = -1
    evading: Step = -1
    lined_up: Step = 1


class Options(Model):
    spellings: ClassVar[dict[str, str]] = {
        "ties": "égalités, empates",
        "roll off": "au dé, a los dados",
        "first side": "premier camp, primer bando",
        "speed": "vitesse, velocidad",
        "step": "pas, paso",
        "reach": "allonge, alcance cuerpo a cuerpo",
        "planetary_unit": "unité planétaire, unidad planetaria",
        "space_unit": "unité spatiale, unidad espacial",
        "easy": "facile, fácil",
        "hard": "difficile, difícil",
        "dodge_die": "dé d'esquive, dado de esquiva",
        "circumstances": "circonstances, circunstancias",
        "aim_margin": "marge de visée, margen de puntería",
        "graze": "éraflure, rasguño",
        "scatter_mixed": "déviation mitigée, desvío parcial",
        "scatter_failure": "déviation échec, desvío fallo",
        "burst_damage": "dommages de rafale, daño de ráfaga",
        "structure_damage": "dommages de structure, daño de estructura",
        "each shot": "chaque tir, cada disparo",
        "summed": "cumulés, sumado",
        "overflow": "excédent, exceso",
        "wound_actions": "actions par blessure, acciones por herida",
        "grave_wound": "blessure grave, herida grave",
        "grave_damage": "avarie grave, avería grave",
        "dodge_to_cover": "esquive à couvert, esquiva a cubierto",
        "default_tactics": "tactiques par défaut, tácticas por defecto",
        "usual": "habituelles, habituales",
        "simple": "simples",
        "flee_moves": "mouvements de fuite, movimientos de huida",
        "expert_skill": "compétence d'expert, habilidad de experto",
        "reserve_power": "énergie de réserve, energía de reserva",
        "wrecked_crew": "équipage naufragé, tripulación naufragada",
        "dead": "mort, muerta, muerto",
        "taken_out": "hors de combat, fuera de combate",
    }

    # F1, F2
    ties: Literal["roll off", "first side"] = "roll off"
    speed: Distance = 6
    step: Distance = 2
    dodge_to_cover: Distance = 4
    reach: Distance = 2
    planetary_unit: Metres | None = None
    space_unit: Metres | None = None
    # F3
    easy: EasyDie = Field(default_factory=EasyDie)
    normal: NormalDie = Field(default_factory=NormalDie)
    hard: HardDie = Field(default_factory=HardDie)
    dodge_die: Literal["easy", "normal", "hard"] = "hard"
    circumstances: Circumstances = Field(default_factory=Circumstances)
    aim_margin: Annotated[int, Field(ge=1, le=100)] = 4
    # F4
    graze: Small = 1
    scatter_mixed: Distance = 2
    scatter_failure: Distance = 6
    # F5, F6
    burst_damage: Literal["each shot", "summed"] = "each shot"
    structure_damage: Literal["each shot", "overflow"] = "each shot"
    wound_actions: Small = 1
    grave_wound: Share = "2/3"
    grave_damage: Share = "1/2"
    # F7, F9
    default_tactics: Literal["usual", "simple"] = "usual"
    flee_moves: Annotated[int, Field(ge=1, le=100)] = 2
    # F10
    expert_skill: Annotated[int, Field(ge=1, le=100)] = 2
    reserve_power: Small = 2
    wrecked_crew: Literal["dead", "taken_out"] = "dead"

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for name in ("easy", "normal", "hard"):
            if (die := getattr(self, name)).mixed > die.success:
                raise InputError(
                    _("{key} cannot be more than {other}", key=f"{name}.mixed", other=f"{name}.success")
                )
        return self
