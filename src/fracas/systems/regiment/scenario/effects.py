"""What a scenario may say of an effect. docs/effects.md explains each key."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from fracas.core.errors import InputError, within
from fracas.core.language import language
from fracas.core.scenario.model import Model, Name
from fracas.systems.regiment.hooks import SpecialRule
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import effect_words as words
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.conditions import Figure, Traits, When
from fracas.systems.regiment.scenario.traits import Keywords
from fracas.systems.regiment.scenario.values import Amount, Length, Save, amount_or
from fracas.systems.regiment.scenario.vocabulary import Passed, Reroll, Roll, RuleName
from fracas.systems.regiment.special_rules import SPECIAL_RULES

MOST_EFFECTS = 100  # in one list
MOST_DEPTH = 8  # of effects within effects

Bonus = Annotated[int, Field(ge=-10, le=10)]
Few = Annotated[int, Field(ge=1, le=30)]
Factor = Annotated[float, Field(ge=0, le=100)]
Sentence = Annotated[str, Field(min_length=1, max_length=500)]
Nested = Annotated[list["Effect"], Field(max_length=MOST_EFFECTS)]

_SPELLINGS = {**vocabulary.CHARACTERISTICS, **vocabulary.RULES, **vocabulary.KEYS, **words.SPELLINGS}


class Factors(Model):
    spellings: ClassVar[dict[str, str]] = _SPELLINGS

    WS: Factor | None = None
    S: Factor | None = None
    T: Factor | None = None
    I: Factor | None = None  # noqa: E741
    A: Factor | None = None
    Ld: Factor | None = None
    US: Factor | None = None
    damage: Factor | None = None
    rank_bonus: Factor | None = None
    margin: Factor | None = None
    crumble: Factor | None = None


class Basics(Model):
    spellings: ClassVar[dict[str, str]] = _SPELLINGS

    WS: Figure | None = None
    S: Figure | None = None
    T: Figure | None = None
    I: Figure | None = None  # noqa: E741
    A: Figure | None = None


class Limits(Basics):
    Ld: Figure | None = None
    US: Figure | None = None
    hit: Figure | None = None
    wound: Figure | None = None
    armour: Figure | None = None
    ward: Figure | None = None
    to_be_hit: Figure | None = None
    piercing: Figure | None = None
    damage: Figure | None = None
    rank_bonus: Figure | None = None
    margin: Figure | None = None
    crumble: Figure | None = None


class Settings(Limits):
    poison: Save | None = None
    killing_blow: Save | None = None


class Assumption(Model):
    """A sentence to show beside the odds."""

    en: Sentence
    fr: Sentence | None = None
    es: Sentence | None = None

    def shown(self) -> str:
        return getattr(self, language()) or self.en


class Modifiers(Model):
    """What an effect changes for as long as it is in force."""

    WS: Bonus = 0
    S: Bonus = 0
    T: Bonus = 0
    W: Bonus = 0
    I: Bonus = 0  # noqa: E741
    A: Bonus = 0
    Ld: Bonus = 0
    US: Bonus = 0
    to_hit: Bonus = 0
    to_wound: Bonus = 0
    to_be_hit: Bonus = 0
    to_shoot: Bonus = 0
    save: Bonus = 0
    enemy_save: Bonus = 0
    result: Bonus = 0
    flee: Bonus = 0
    pursue: Bonus = 0
    ranks: Bonus = 0
    outnumber: Bonus = 0
    margin: Bonus = 0
    crumble: Bonus = 0
    more_impact_hits: Bonus = 0
    ward: Save | None = None
    regeneration: Save | None = None
    multiple_wounds: Amount | None = None
    basic: Basics | None = None
    multiply: Factors | None = None
    set: Settings | None = None
    at_least: Limits | None = None
    at_most: Limits | None = None
    reroll: list[Reroll] = Field(default_factory=list)
    reroll_ones: list[Roll] = Field(default_factory=list)
    reroll_successes: list[Roll] = Field(default_factory=list)
    passes: list[Passed] = Field(default_factory=list)
    test_dice: words.TestDice | None = None
    rules: list[RuleName] = Field(default_factory=list)
    removes: list[RuleName] = Field(default_factory=list)
    keywords: Keywords = Field(default_factory=list)
    attacks: Amount | None = None
    impact_hits: Amount | None = None
    denies: list[words.Denied] = Field(default_factory=list)
    wins_by: Few | None = None
    lends_Ld: bool = False
    borrows_Ld: Traits | None = None
    ignores_panic_from: Traits | None = None
    panics_only: Traits | None = None
    flight_dice: words.MoveDice | None = None
    pursuit_dice: words.MoveDice | None = None
    negates: list[words.Item] = Field(default_factory=list)


MODIFIERS = frozenset(Modifiers.model_fields)
ADDED = frozenset(key for key, field in Modifiers.model_fields.items() if field.annotation is int)
NESTED = ("made_with", "otherwise", "gives", "table", "choose", "then")
OUTCOMES = frozenset({"cancel", "hits", "wounds", "slay", "strikes", "heal", "ends", *NESTED[1:]})
_TRIGGERED_ONLY = OUTCOMES | {"chance", "test", "optional", "lasts", "keywords"}
_NEEDS = {
    "strength": ("attacks", "impact_hits", "hits", "strikes"),
    "made_with": ("attacks", "impact_hits", "hits", "strikes", "wounds"),
    "armed": ("attacks",),
    "test_modifier": ("test",),
    "otherwise": ("chance", "test"),
    "saves": ("wounds",),
    "repeats": ("choose",),
    "per": ("uses",),
}


class Effect(Modifiers):
    """A magic item, a banner, a spell or an army's rule. It is triggered if it has `on`."""

    spellings: ClassVar[dict[str, str]] = _SPELLINGS
    unique_name = False

    name: Name | None = None
    item: words.Item | None = None
    assumes: (
        Annotated[Assumption, BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text)]
        | None
    ) = None

    # When
    when: When = "always"
    on: words.Moment | None = None
    against: Name | None = None

    # Whom
    to: words.Whom | None = None
    whole_unit: bool = False
    only: Traits | None = None
    range: Length | None = None

    # The blows that it makes
    strength: Annotated[int, Field(ge=1, le=10)] | None = None
    armed: bool = False
    made_with: Nested = Field(default_factory=list)

    # Rolls and outcomes
    chance: Save | None = None
    test: words.Test | None = None
    test_modifier: Bonus = 0
    otherwise: Nested = Field(default_factory=list)
    cancel: bool = False
    hits: Amount | None = None
    wounds: Annotated[int | str, amount_or(["failed by"], words.SPELLINGS)] | None = None
    saves: Literal["ward", "none", "all"] = "ward"
    slay: bool = False
    strikes: Annotated[int | str, amount_or(["all"], words.SPELLINGS)] | None = None
    heal: Annotated[int | str, amount_or(["all"], words.SPELLINGS)] | None = None
    gives: Nested = Field(default_factory=list)
    ends: list[Name] = Field(default_factory=list)
    table: Nested = Field(default_factory=list)
    faces: list[Annotated[int, Field(ge=1, le=6)]] = Field(default_factory=list)
    choose: Nested = Field(default_factory=list)
    repeats: bool = True
    then: Nested = Field(default_factory=list)

    # How often
    uses: Few | None = None
    per: Literal["battle", "round"] = "battle"
    optional: bool = False
    lasts: words.Lasts | None = None
    times: Annotated[int | str, amount_or(get_args(words.Count), words.SPELLINGS)] | None = None
    most: Few | None = None

    @property
    def whom(self) -> words.Whom | None:
        return "unit" if self.whole_unit else self.to

    @property
    def keys(self) -> frozenset[str]:
        """Those that say something."""
        return frozenset(key for key in self.model_fields_set if getattr(self, key) != _default_of(key))

    @property
    def is_innate(self) -> bool:
        """Whether it is simply a part of what its bearer is."""
        plain = not (self.on or self.against or self.only) and self.when == "always"
        return plain and self.whom in (None, "bearer", "model")

    def with_nested(self) -> Iterator["Effect"]:
        yield self
        for key in NESTED:
            for each in getattr(self, key):
                yield from each.with_nested()

    @model_validator(mode="after")
    def _check(self) -> Self:
        keys = self.keys
        if lasting := sorted(name for name in (*self.rules, *self.removes) if SPECIAL_RULES[name].lasting):
            raise InputError(_("an effect cannot give {rule}; list it in the unit's rules", rule=lasting[0]))
        for key, others in _NEEDS.items():
            if key in keys and keys.isdisjoint(others):
                raise needs(key, " / ".join(others))
        if self.whole_unit and self.to not in (None, "unit"):
            raise _clash("whole_unit", f'to = "{self.to}"')
        if self.range is not None and self.to not in ("friends", "enemies") and not self.borrows_Ld:
            raise needs("range", 'to = "friends" / "enemies"')
        if self.wounds == "failed by" and self.test != "Ld":
            raise needs('wounds = "failed by"', 'test = "Ld"')
        if self.lends_Ld and (self.on or self.to not in ("friends", "unit")):
            raise _clash("lends_Ld", "on") if self.on else needs("lends_Ld", 'to = "friends"')
        return self


def needs(key: str, other: str) -> InputError:
    return InputError(_("{key} needs {other}", key=key, other=other))


def _clash(key: str, other: str) -> InputError:
    return InputError(_("{key} cannot go with {other}", key=key, other=other))


def check_effect(effect: Effect, place: str = "effects", moment: str | None = None, depth: int = 0) -> None:
    """Refuses what would do nothing where it stands. `place` is the key that holds it."""
    if depth > MOST_DEPTH:
        raise InputError(_("effects can be nested at most {most} deep", most=MOST_DEPTH))
    follows = place in ("otherwise", "table", "choose", "then")
    says = effect.model_fields_set & (MODIFIERS | OUTCOMES | {"item", "assumes"})
    if not says and not (follows and effect.name):
        raise InputError(_("this effect changes nothing; give it a bonus, a re-roll or a rule"))
    if effect.on and (follows or place == "made_with"):
        raise _clash("on", place)
    if bool(effect.faces) != (place == "table"):
        raise needs("faces", "table") if effect.faces else needs("table", "faces")
    if place == "choose" and not effect.name:
        raise needs("choose", "name")
    if effect.against and place != "effects":
        raise _clash("against", place)
    moment = effect.on or (moment if follows else None)
    _check_triggered(effect, moment) if moment else _check_standing(effect, place)
    settled = [name for name in effect.rules if type(SPECIAL_RULES[name]).set_up is not SpecialRule.set_up]
    if (effect.W or settled) and not (effect.is_innate and place == "effects"):
        what = f'"{settled[0]}"' if settled else "W"
        raise InputError(_("{key} can only be given to the bearer, with no condition", key=what))
    for key in NESTED:
        with within(key):
            for each in getattr(effect, key):
                check_effect(each, key, moment, depth + 1)


def _check_triggered(effect: Effect, moment: str) -> None:
    if effect.to in ("attackers", "targets"):
        raise _clash(f'to = "{effect.to}"', "on")
    if effect.times == "model behind":
        raise needs('times = "model behind"', "made_with")
    if effect.cancel and moment not in words.CANCELLABLE:
        raise _clash("cancel", f'on = "{moment}"')
    faces = [face for row in effect.table for face in set(row.faces)]
    names = [option.name for option in effect.choose]
    for key, given in (("faces", faces), ("choose: name", names)):
        if len(set(given)) < len(given):
            raise InputError(_("{key} is given twice", key=key))


def _check_standing(effect: Effect, place: str) -> None:
    if barred := sorted(effect.keys & (_TRIGGERED_ONLY - ({"keywords"} if place == "gives" else set()))):
        raise needs(barred[0], "on")
    if effect.to in ("enemy", "enemy unit", "one enemy in contact"):
        raise needs(f'to = "{effect.to}"', "on")
    if effect.times is not None and (effect.times, place) != ("model behind", "made_with"):
        raise needs("times", "on")
    if effect.uses and effect.keys & MODIFIERS != {"reroll"}:
        raise needs("uses", "on")
    if effect.uses and (moves := {"flight", "pursuit"}.intersection(effect.reroll)):
        raise _clash("uses", f'reroll = "{min(moves)}"')
    if place == "made_with" and effect.whom not in (None, "bearer", "targets"):
        raise _clash("to", "made_with")


def _checked(place: str, effects: list[Effect]) -> list[Effect]:
    for number, effect in enumerate(effects, 1):
        with within(effect.name or str(number)):
            check_effect(effect, place)
    return effects


@cache
def _default_of(key: str) -> object:
    return Effect.model_fields[key].get_default(call_default_factory=True)


Effects = Annotated[
    list[Effect], Field(max_length=MOST_EFFECTS), AfterValidator(partial(_checked, "effects"))
]
GivenEffects = Annotated[
    list[Effect], Field(max_length=MOST_EFFECTS), AfterValidator(partial(_checked, "gives"))
]
