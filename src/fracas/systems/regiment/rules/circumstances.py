"""What the table says about a body's effects: which of their terms hold, and whose auras reach it."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Protocol

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.formation import Formation
from fracas.systems.regiment.hooks import Given, Situation
from fracas.systems.regiment.rules.conditions import (
    SIGNS,
    Fact,
    Model,
    affirmed,
    given_effect,
    names_enemy,
    scaled,
)
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.effects import imposed_by
from fracas.systems.regiment.scenario.conditions import PROFILE, Term, Value, condition_of, terms_of
from fracas.systems.regiment.state import FRONT, Board, Link, Status, Wounds
from fracas.systems.regiment.troops import AURAS, Armies, Body, BoundEffect, Part, Survivors

LONG_CHARGE = 1000  # the inches of a charge whose length is not given


class Tabletop(Protocol):
    """As much of a `Battle` as is needed here."""

    armies: Armies
    board: Board
    statuses: list[Status]
    weapons: tuple[str, ...]

    @property
    def wounds(self) -> Wounds: ...
    def survivors(self, body: int) -> Survivors: ...
    def models(self, body: int) -> int: ...
    def formation(self, body: int) -> Formation: ...
    def links_of(self, body: int) -> Sequence[Link]: ...
    def link(self, one: int, other: int) -> Link | None: ...
    def stands(self, body: int) -> bool: ...
    def is_charging(self, body: int) -> bool: ...
    def reaches(self, inches: float, one: int, other: int) -> bool: ...
    def own_situation(self, body: int, towards: int | None = None) -> Situation: ...


def facts(battle: Tabletop, body: int, enemies: Iterable[int]) -> frozenset[Fact]:
    """`enemies` are the parts that it has to do with."""
    towards = tuple([part for part in enemies if battle.wounds[part]])
    asked = _asked(battle.armies, body, battle.survivors(body).living, towards, battle.statuses[body].given)
    return frozenset([fact for fact in asked if is_fact(battle, fact)])


@cached
def _asked(
    armies: Armies, body: int, living: tuple[int, ...], towards: tuple[int, ...], given: tuple[Given, ...]
) -> list[Fact]:
    """A condition is judged for the bearer of its effect, so no other part is asked about it."""
    return [
        Fact(term, part, enemy)
        for part in living
        for term in armies.watched[body] & _terms_of(_effects_on([armies.parts[part]], given))
        for enemy in (towards if names_enemy(term) else [None])
    ]


def _effects_on(parts: Iterable[Part], given: Iterable[Given]) -> list[BoundEffect]:
    """All that some parts may bear: their own, and those given to anyone in their body."""
    return [bound for part in parts for bound in part.effects] + [given_effect(each.effect) for each in given]


def _terms_of(effects: Iterable[BoundEffect]) -> set[Term]:
    conditions = [condition_of(each.when) for bound in effects for each in bound.effect.with_nested()]
    return {affirmed(term) for condition in conditions for term in terms_of(condition)}


def is_fact(battle: Tabletop, fact: Fact) -> bool:
    term, parts = fact.term, battle.armies.parts
    part = parts[fact.part]
    if term.subject == "comparison":
        enemy = part if fact.enemy is None else parts[fact.enemy]
        return SIGNS[term.sign](*(_number(battle, v, enemy if v.subject else part) for v in term.values))
    if term.subject == "state":
        return _is_in_state(battle, min(term.words), part)
    if term.subject == "using":
        return (part.weapon or battle.weapons[part.combatant]) in term.words
    side = 1 - part.side if term.subject == "enemy army has" else part.side
    matching = _parts_that_are(battle.armies, side, term.words)
    return any(_is_lost(battle, each) == (term.subject == "army lost") for each in matching)


@cached
def _parts_that_are(armies: Armies, side: int, traits: frozenset[str]) -> list[Part]:
    return [part for part in armies.parts if part.side == side and traits & part.traits]


def _is_lost(battle: Tabletop, part: Part) -> bool:
    return not battle.wounds[part.index] or battle.statuses[part.body].fate not in ("standing", "fled")


def _is_in_state(battle: Tabletop, state: str, part: Part) -> bool:
    body, status = part.body, battle.statuses[part.body]
    links = battle.links_of(body)
    match state:
        case "charged":
            return any(link.against == body and battle.is_charging(link.unit) for link in links)
        case "flanked":
            return any(link.face_of(body) != FRONT for link in links)
        case "in a challenge":
            duellists = [battle.armies.parts[each] for duel in battle.board.duels for each in duel]
            return any(part.index in (each.index, each.rides) for each in duellists)
    return {
        "own turn": battle.board.turn == part.side,
        "engaged": bool(links),
        "won last round": status.won,
        "moved": status.moved,
        "wounded": battle.wounds[part.index] < part.models * part.W,
    }[state]


def _number(battle: Tabletop, value: Value, part: Part) -> float:
    if not value.stat:
        return value.plus
    if value.stat in PROFILE:
        return scaled(value, Model(part).stat(value.stat))
    left = battle.survivors(part.body)
    match value.stat:
        case "W left":  # of the model that is wounded, among troopers
            found: float = battle.wounds[part.index] and (battle.wounds[part.index] - 1) % part.W + 1
        case "models":
            found = battle.models(part.body)
        case "US":
            found = left.strength
        case "charge distance":
            links = [*battle.links_of(part.body), *(a.link for a in battle.board.arrivals if a.is_due)]
            given = [k.distance for k in links if k.unit == part.body and k.distance is not None]
            found = min(given, default=LONG_CHARGE) if battle.is_charging(part.body) else 0
        case stat:
            size = battle.formation(part.body).size if left.living else None
            found = 0 if size is None else size.ranks if stat == "ranks" else size.files
    return scaled(value, found)


def auras(battle: Tabletop, body: int) -> tuple[Held, ...]:
    """An aura ends when its bearer dies or flees. One on enemies in contact needs him in the front."""
    armies, found = battle.armies, []
    for other in armies.bodies:
        is_friend = other.side == armies.bodies[body].side
        is_source = _is_source(other, battle.statuses[other.index].given, is_friend)
        if not is_source or not (other.index == body or battle.stands(other.index)):
            continue
        for part, held in _auras_from(armies, battle.own_situation(other.index), is_friend):
            inches = inf if (given := held.bound.effect.range) is None else given
            if held.bound.whom == "enemies in contact":
                reaches = bool(battle.link(body, other.index)) and part.rank == "front"
            else:
                reaches = battle.reaches(inches, body, other.index)
            found += [held] * reaches
    return tuple(found)


def _whom(on_friends: bool) -> tuple[str, ...]:
    return AURAS[:1] if on_friends else AURAS[1:]


@cached
def _is_source(body: Body, given: tuple[Given, ...], on_friends: bool) -> bool:
    """Whether anyone in a body has an aura, or has been given one."""
    effects = _effects_on(body.parts, given)
    return any(bound.whom in _whom(on_friends) and not bound.effect.on for bound in effects)


@cached
def _auras_from(armies: Armies, situation: Situation, on_friends: bool) -> list[tuple[Part, Held]]:
    """Those of a body, each with its bearer."""
    parts, whom = [armies.parts[index] for index in situation.living], _whom(on_friends)
    return [(part, held) for part in parts for held in imposed_by(armies, Model(part, situation), *whom)]
