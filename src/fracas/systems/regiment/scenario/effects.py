"""What a scenario may say of an effect. rules/effects.py has what each key does."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from fracas.core.errors import InputError
from fracas.core.scenario.model import Model, Name
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.values import Amount, Save
from fracas.systems.regiment.scenario.vocabulary import Reroll, RuleName
from fracas.systems.regiment.special_rules import SPECIAL_RULES

Bonus = Annotated[int, Field(ge=-10, le=10)]


class Effect(Model):
    """A magic item, a banner, a spell or an army's rule."""

    spellings: ClassVar[dict[str, str]] = {
        **vocabulary.CHARACTERISTICS,
        **vocabulary.RULES,
        **vocabulary.KEYS,
        "when": "quand, cuando",
        "always": "toujours, siempre",
        "charging": "charge, on the charge, en charge, carga, al cargar",
        "first round": "premier round, primera ronda",
        "whole_unit": "toute l'unité, toda la unidad",
        "to_hit": "pour toucher, para impactar",
        "to_wound": "pour blesser, para herir",
        "to_be_hit": "pour être touché, para ser impactado",
        "enemy_save": "sauvegarde ennemie, salvación enemiga",
        "result": "combat result, résultat, resultado",
        "flee": "fuite, huida",
        "pursue": "pursuit, poursuite, persecución",
        "reroll": "re-roll, rerolls, relance, repetir",
        "hits": "to hit, touches, impactos",
        "wounds": "to wound, blessures, heridas",
        "saves": "armour saves, sauvegardes, salvaciones",
        "wards": "ward saves, sauvegardes invulnérables, salvaciones especiales",
        "break tests": "tests de moral, chequeos de desmoralización",
        "panic tests": "tests de panique, chequeos de pánico",
    }
    unique_name = False

    name: Name | None = None
    when: Literal["always", "charging", "first round"] = "always"
    against: Name | None = None
    whole_unit: bool = False
    WS: Bonus = 0
    S: Bonus = 0
    T: Bonus = 0
    I: Bonus = 0  # noqa: E741
    A: Bonus = 0
    Ld: Bonus = 0
    to_hit: Bonus = 0
    to_wound: Bonus = 0
    to_be_hit: Bonus = 0
    save: Bonus = 0
    enemy_save: Bonus = 0
    ward: Save | None = None
    regeneration: Save | None = None
    multiple_wounds: Amount | None = None
    result: Bonus = 0
    flee: Bonus = 0
    pursue: Bonus = 0
    reroll: list[Reroll] = Field(default_factory=list)
    rules: list[RuleName] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.model_fields_set - {"name", "when", "against", "whole_unit"}:
            raise InputError(_("this effect changes nothing; give it a bonus, a re-roll or a rule"))
        if lasting := sorted(name for name in self.rules if SPECIAL_RULES[name].lasting):
            raise InputError(_("an effect cannot give {rule}; list it in the unit's rules", rule=lasting[0]))
        return self


Effects = Annotated[list[Effect], Field(max_length=30)]
