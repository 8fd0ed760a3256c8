"""Missile weapons, which a unit that is charged may shoot. A3.6."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from fracas.core.errors import InputError
from fracas.core.scenario.model import Model, Name
from fracas.core.scenario.spelling import fold, unknown_value
from fracas.systems.regiment.hooks import Names
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.effects import Bonus, Effects, needs
from fracas.systems.regiment.scenario.values import Length, amount_or
from fracas.systems.regiment.scenario.vocabulary import RuleName

_PIERCING = {"rules": ["armour piercing"]}
_THROWN = {"no_range_penalty": True}
# With no S, a weapon has the Strength of whoever throws it.
MISSILES: dict[Names, dict[str, Any]] = {
    Names("short bow", "arc court", "arco corto"): {"range": 16, "S": 3},
    Names("bow", "arc", "arco"): {"range": 24, "S": 3},
    Names("long bow", "arc long", "arco largo"): {"range": 30, "S": 3},
    Names("crossbow", "arbalète", "ballesta"): {"range": 30, "S": 4},
    Names("repeater crossbow", "arbalète à répétition", "ballesta de repetición"): {
        "range": 24,
        "S": 3,
        "shots": 2,
    },
    Names("handgun", "arquebuse", "arcabuz"): {"range": 24, "S": 4, **_PIERCING},
    Names("repeater handgun", "arquebuse à répétition", "arcabuz de repetición"): {
        "range": 24,
        "S": 4,
        "shots": 3,
        **_PIERCING,
    },
    Names("pistol", "pistolet", "pistola"): {"range": 8, "S": 4, **_PIERCING, **_THROWN},
    Names("sling", "fronde", "honda"): {"range": 18, "S": 3, "shots": 2, "shots_within": 9},
    Names("javelin", "javelot", "jabalina"): {"range": 8, **_THROWN},
    Names("throwing knife", "couteau de lancer", "cuchillo arrojadizo"): {"range": 6, **_THROWN},
    Names("throwing axe", "hache de lancer", "hacha arrojadiza"): {
        "range": 6,
        "effects": [{"S": 1}],
        **_THROWN,
    },
    Names("blowpipe", "sarbacane", "cerbatana"): {
        "range": 12,
        "S": 3,
        "shots": 2,
        "rules": ["poisoned attacks"],
    },
}
_SPELLINGS = {names.en: f"{names.fr}, {names.es}" for names in MISSILES}

if TYPE_CHECKING:
    MissileName = str
else:
    MissileName = Literal[tuple(_SPELLINGS)]


class Missile(Model):
    """Each key overrides that of the weapon named. The name alone will do for the table."""

    spellings: ClassVar[dict[str, str]] = {
        **vocabulary.CHARACTERISTICS,
        **vocabulary.RULES,
        **vocabulary.KEYS,
        **_SPELLINGS,
        "shots": "tirs, disparos",
        "shots_within": "tirs multiples jusqu’à, disparos múltiples hasta",
        "to_hit": "pour toucher, para impactar",
        "no_range_penalty": "sans malus de portée, sin penalización por alcance",
    }
    unique_name = False

    name: Name | None = None
    weapon: MissileName | None = None
    range: Length | None = None
    S: Annotated[int, Field(ge=1, le=10)] | None = None
    shots: Annotated[int | str, amount_or(["artillery"], {"artillery": "artillerie, artillería"})] = 1
    shots_within: Length | None = None  # beyond which it shoots once
    to_hit: Bonus = 0
    no_range_penalty: bool = False
    rules: list[RuleName] = Field(default_factory=list)
    effects: Effects = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        if found := vocabulary.by_spelling(_SPELLINGS).get(fold(given)):
            return {"weapon": found}
        raise InputError(unknown_value(given, _SPELLINGS))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.weapon is None and self.range is None:
            raise needs("missile", "weapon / range")
        return self

    def filled(self) -> "Missile":
        """With its weapon's figures where it gives none."""
        usual = next((figures for names, figures in MISSILES.items() if names.en == self.weapon), {})
        return Missile.model_validate(usual | self.model_dump(exclude_unset=True, exclude_none=True))
