"""Judges the conditions of effects, which scenario/conditions.py reads."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fracas.systems.regiment.hooks import Blow, Situation
from fracas.systems.regiment.scenario.conditions import PSYCHOLOGY, Condition, Term, Value, condition_of
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.traits import implied_by
from fracas.systems.regiment.troops import Armies, BoundEffect, Part, Striker

SIGNS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


class Fact(NamedTuple):
    """A term that the table bears out for a part, and towards an enemy if the term names one."""

    term: Term
    part: int
    enemy: int | None = None


class Model(NamedTuple):
    """A model as a condition sees it."""

    part: Part
    situation: Situation = Situation(())
    striker: Striker | None = None  # if it is striking, since a rider and his steed differ

    @property
    def is_steed(self) -> bool:
        return self.striker is not None and not self.striker.armed and not self.part.is_mount

    @property
    def traits(self) -> frozenset[str]:
        traits = (self.striker or self.part).traits
        for given in self.situation.given:
            if given.holder in ("", self.part.label) and not given.single:
                effect = given_effect(given.effect).effect
                traits = traits if effect.on else traits.union(implied_by(effect.keywords), effect.rules)
        return traits

    def stat(self, name: str) -> float:
        striker = self.striker or self.part.strikers[0]
        if name == "A":
            return striker.A.most
        return float(
            getattr(striker if name == "I" or (self.striker and name in ("WS", "S")) else self.part, name)
        )


class Viewpoint(NamedTuple):
    """The bearer of an effect, and what he has to do with."""

    armies: Armies
    own: Model
    enemy: Model | None = None
    blow: Blow | None = None
    test: str = ""
    measure: Callable[[Fact], bool] | None = None  # asks the table, in place of the situation's facts
    double: bool = False


@lru_cache(maxsize=2048)
def given_effect(written: str) -> BoundEffect:
    """That of a `Given`."""
    return BoundEffect.of(Effect.model_validate_json(written), "given")


def holds(condition: Condition, view: Viewpoint) -> bool:
    return any(all(_is_true(term, view) != term.negated for term in row) for row in condition)


def matches(armies: Armies, traits: str | None, model: Model) -> bool:
    """Whether a model fits a condition on its traits, if there is one."""
    return traits is None or holds(condition_of(traits), Viewpoint(armies, model))


def names_enemy(term: Term) -> bool:
    return any(value.subject == "enemy" for value in term.values)


def affirmed(term: Term) -> Term:
    return term._replace(negated=False) if term.negated else term


def _is_true(term: Term, view: Viewpoint) -> bool:
    own, enemy, words = view.own, view.enemy, term.words
    if enemy is None and (term.subject == "enemy" or names_enemy(term)):
        return False
    if term.needs_table:
        towards = enemy.part.index if enemy and names_enemy(term) else None
        fact = Fact(affirmed(term), own.part.index, towards)
        return view.measure(fact) if view.measure else fact in own.situation.facts
    match term.subject:
        case "comparison":
            if view.blow is None and any(value.subject == "blow" for value in term.values):
                return False
            return SIGNS[term.sign](*(number(value, view) for value in term.values))
        case "state":
            return _is_in_state(min(words), view)
        case "enemy":
            return enemy is not None and not words.isdisjoint(enemy.traits)
        case "unit has":
            return any(
                words & Model(view.armies.parts[p], own.situation).traits for p in own.situation.living
            )
        case "blow":
            return view.blow is not None and not words.isdisjoint(view.blow.keywords)
        case "test":
            return view.test in words or ("psychology" in words and view.test in PSYCHOLOGY)
    return not words.isdisjoint(own.traits)


def _is_in_state(state: str, view: Viewpoint) -> bool:
    part, situation, blow = view.own.part, view.own.situation, view.blow
    on_foot = part.on_foot if part.rides is None else part.rides not in situation.living
    states = {
        "always": True,
        "charging": situation.charging,
        "first round": situation.first_round,
        "on foot": on_foot,
        "mounted": not on_foot,
        "supporting": blow is not None and blow.contacts == (),
        "to the front": blow is None or blow.to_front,
        "rolled a double": view.double,
    }
    return states.get(state, state in situation.flags)


def scaled(value: Value, stat: float) -> float:
    return min(value.most, value.factor * stat + value.plus)


def number(value: Value, view: Viewpoint) -> float:
    """A value of the profile. The Toughness of a blow's target includes his effects."""
    model, blow = view.enemy if value.subject == "enemy" else view.own, view.blow
    if not value.stat or model is None:
        return value.plus
    if value.subject == "blow":
        return scaled(value, blow.S if blow else 0)
    if blow and value.subject == "enemy" and value.stat == "T" and model.part is blow.target:
        return scaled(value, blow.target_T)
    return scaled(value, model.stat(value.stat))
