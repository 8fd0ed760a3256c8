"""What an adventure may say. Its model is made from that of its system's fights.

Its combatants' tables are checked here only key by key. The system checks them whole, in each fight.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, cast

from pydantic import Discriminator, Field, Tag, create_model, model_validator

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.dice import looks_like_dice, or_dice
from fracas.core.scenario.model import MOST_COMBATANTS, Model, Name, ScenarioModel
from fracas.core.scenario.normalise import key_path, model_in, normalise

if TYPE_CHECKING:
    from fracas.core.adventure.rules import AdventureRules
    from fracas.core.system import System

MOST_ENCOUNTERS = 400
MOST_GAIN = 10_000
FULL, DEAD = "full", "dead"
_NOT_OF_AN_ENCOUNTER = ("system", "title", "rounds_fought", "side")


class AdventureModel(ScenarioModel):
    spellings: ClassVar[dict[str, str]] = {
        "encounter": "encounters, rencontre, rencontres, encuentro, encuentros",
        "opposition": "adversité, oposición",
    }

    encounter: Any = None
    opposition: Name | None = None
    # In the middle of a run
    encounters_done: Annotated[int, Field(ge=0, le=MOST_ENCOUNTERS)] = 0


class EncounterModel(Model):
    spellings: ClassVar[dict[str, str]] = {
        "party": "groupe, grupo",
        "test": "épreuve, prueba",
        "who": "qui, quién",
        "pass": "réussite, éxito",
        "fail": "échec, fallo",
        "change": "changement, cambio",
        "dead": "mort, muerto",
        "rest": "repos, descanso",
        "survivors": "survivants, supervivientes",
        "without": "sans, sin",
        "on_escape": "en cas de fuite, si huye",
        "go on": "goes on, continuer, seguir",
        "lose": "loses, défaite, derrota",
    }
    open_tables = ("options",)

    name: Name
    who: Name | None = None
    rest: bool = True
    on_escape: Literal["go on", "lose"] = "go on"
    without: list[Name] = Field(default_factory=list, max_length=MOST_COMBATANTS)  # who sit out its fight
    survivors: Name | None = None  # of this earlier encounter, who join its enemies

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        given = self.model_fields_set
        for key in given & {"pass", "fail"}:
            if "test" not in given:
                raise InputError(_("{key} needs {other}", key=key, other="test"))
        if self.who and not given & {"test", "change"}:
            raise InputError(_("{key} needs {other}", key="who", other="test / change"))
        return self


def _spellings(*models: type[Model]) -> dict[str, str]:
    gathered: dict[str, str] = {}
    for base in (base for model in models for base in model.__mro__):
        for word, others in vars(base).get("spellings", {}).items():
            gathered[word] = f"{gathered[word]}, {others}" if word in gathered else others
    return gathered


def _made(name: str, base: type[Model], spelt_as: list[type[Model]], fields: dict[str, Any]) -> type[Model]:
    model: type[Model] = create_model(name, __base__=base, **fields)
    model.spellings = _spellings(*spelt_as)
    model.open_tables = base.open_tables or spelt_as[0].open_tables
    return model


def _optional(model: type[Model], dice: tuple[str, ...] = ()) -> dict[str, Any]:
    """Its fields, of which only the name is required."""
    fields: dict[str, Any] = {}
    for key, info in model.model_fields.items():
        if key != "name" and (key in dice or info.is_required()):
            kind = info.rebuild_annotation()
            fields[key] = (or_dice(kind) if key in dice else kind) | None, None
        else:
            fields[key] = info.annotation, copy(info)
    return fields


def _listing(model: Any, most: int = MOST_COMBATANTS) -> Any:
    return list[model], Field(default_factory=list, max_length=most)


def _change_model(rules: "System", adventures: "type[AdventureRules]", member: type[Model]) -> type[Model]:
    gain = Annotated[int, Field(ge=-MOST_GAIN, le=MOST_GAIN)]
    fields: dict[str, Any] = dict.fromkeys(rules.gauges, (or_dice(gain | Literal["full"]) | None, None))
    fields |= dict.fromkeys(adventures.supplies, (Annotated[int, Field(ge=-100, le=100)] | None, None))
    lists = [model_in(info.annotation) for info in member.model_fields.values()]
    model = _made(f"{rules.name.title()}Change", Model, [member, *filter(None, lists)], fields)
    model.spellings = {**model.spellings, **adventures.spellings, FULL: "all, tout, plein, todo, completo"}
    return model


def adventures_of(rules: "System") -> "type[AdventureRules]":
    if rules.adventures is None:
        raise InputError(
            _(
                "{system} has no adventures; --survivors carries a side from one fight to the next",
                system=rules.name,
            )
        )
    return rules.adventures


@cache
def adventure_model(rules: "System") -> type[Model]:
    prefix, adventures = rules.name.title(), adventures_of(rules)
    side = model_in(rules.model.model_fields["side"].annotation) or Model
    member = model_in(side.model_fields[rules.members].annotation) or Model
    sheet = _made(f"{prefix}Sheet", Model, [member], _optional(member, adventures.rolled_keys))
    override = _made(f"{prefix}Override", Model, [member], _optional(member))
    override.unique_name = False
    setting = {key: each for key, each in _optional(rules.model).items() if key not in _NOT_OF_AN_ENCOUNTER}

    change: Any = _change_model(rules, adventures, member)
    fields = setting | {rules.members: _listing(sheet), "party": _listing(override)}
    fields["change"] = change | None, None
    if adventures.tests:
        table: Any = Annotated[change, Tag("table")]
        outcome: Any = table | Annotated[Literal["dead"], Tag("word")]
        outcome = Annotated[outcome, Discriminator(_table_or_word)]
        fields["test"] = cast(Any, Literal)[adventures.tests] | None, None
        fields |= dict.fromkeys(("pass", "fail"), (outcome | None, None))
    encounter: Any = _made(f"{prefix}Encounter", EncounterModel, [rules.model, side, member], fields)

    aside = setting | {"party": _listing(override), "absent": _listing(Name)}
    party: Any = _made(f"{prefix}Party", Model, [side], _optional(side) | {rules.members: _listing(sheet)})
    set_aside: Any = _made(f"{prefix}SetAside", Model, [rules.model], aside)
    listed: Any = list[encounter]
    whole = setting | {
        "system": (rules.model.model_fields["system"].annotation, ...),
        "side": (list[party], ...),
        "encounter": (listed | None, Field(None, max_length=MOST_ENCOUNTERS)),
        "set_aside": (set_aside | None, None),
    }
    return _made(f"{prefix}Adventure", AdventureModel, [rules.model], whole)


def _table_or_word(value: object) -> str:
    return "word" if isinstance(value, str) else "table"


def lists_encounters(keys: Iterable[Any]) -> bool:
    return any(key_path(AdventureModel, str(key), or_none=True) == ("encounter",) for key in keys)


def model_for(rules: "System", typed: Mapping[Any, Any]) -> type[Model]:
    """That of an adventure if there are encounters or rolled scores, and else that of a fight."""
    if lists_encounters(typed):
        return adventure_model(rules)
    if keys := rules.adventures and rules.adventures.rolled_keys:
        with suppress(InputError, LookupError, TypeError, AttributeError):  # the model will word it
            members = (each for side in normalise(rules.model, typed)["side"] for each in side[rules.members])
            if any(looks_like_dice(each.get(key)) for each in members for key in keys):
                return adventure_model(rules)
    return rules.model
