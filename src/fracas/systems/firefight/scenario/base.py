"""The limits, kinds of value and checks that the tables of a scenario share."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from fracas.core.errors import InputError
from fracas.core.scenario.model import Model, Name
from fracas.systems.firefight.phrasebook import _

MOST_ITEMS = 20  # in each of a fighter's lists
MOST_OBSTACLES = 50
MOST_DAMAGE = 10_000

# Each full value, with the key that counts what is lost of it.
GAUGES = {
    "life": "wounds",
    "armour": "armour_lost",
    "structure": "structure_lost",
    "shields": "shields_lost",
    "protection": "protection_spent",
    "uses": "used",
}
CREW_KEYS = frozenset({"aboard", "station", "mans"})
# Where a fighter is and what it is doing, as against what it is.
PASSING_KEYS = CREW_KEYS.union(
    {"at", "cover", "unaware", "fallen", "moving", "actions", "exploit_phase", "condition"},
    {"fate", "fleeing", "evading", "lined_up", "power_used"},
)

Bonus = Annotated[int, Field(ge=-100, le=100)]
Several = Annotated[int, Field(ge=1, le=100)]
Amount = Annotated[int, Field(ge=0, le=MOST_DAMAGE)]
Count = Annotated[int, Field(ge=1, le=MOST_DAMAGE)]


def needs(given: object, key: str, other: str) -> None:
    if given:
        raise InputError(_("{key} needs {other}", key=key, other=other))


def excludes(given: object, key: str, other: str) -> None:
    if given:
        raise InputError(_("{key} cannot go with {other}", key=key, other=other))


class Named(Model):
    spellings: ClassVar[dict[str, str]] = {
        "at": "position, posición",
        "armour": "armor, blindage, blindaje",
        "armour_lost": "armor lost, blindage perdu, blindaje perdido",
        "protection": "protections, protección",
        "size": "taille, tamaño",
        "cover": "couvert, à couvert, cobertura",
        "shield_recharge": "recharge des boucliers, recarga de escudos",
        "range": "portée, alcance",
        "uses": "utilisations, usos",
        "used": "utilisées, usados",
        "knocked_out": "hors service, fuera de servicio",
        "slot_lost": "emplacement perdu, ranura perdida",
    }

    name: Name

    @model_validator(mode="after")
    def _has_lost_no_more_than_it_had(self) -> Self:
        for full, lost in GAUGES.items():
            if getattr(self, lost, 0) > (getattr(self, full, 0) or 0):
                raise InputError(_("{key} cannot be more than {other}", key=lost, other=full))
        return self
