"""Ties a unit's effects to the fight in hand, and drops those that nobody in it could bring into play."""

from collections.abc import Iterable
from dataclasses import replace

from fracas.core.caching import cached
from fracas.core.errors import within
from fracas.core.scenario.model import named
from fracas.systems.regiment.scenario.conditions import Term
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.traits import implied_by
from fracas.systems.regiment.troops import Armies, BoundEffect


def bind_effects(
    armies: Armies | None, side: int, body: int, effects: Iterable[Effect], role: str
) -> tuple[BoundEffect, ...]:
    """`armies` has the parts numbered, with no effects yet."""
    if armies is None:
        return ()
    bound = [BoundEffect.of(effect, f"{role} {number}") for number, effect in enumerate(effects, 1)]
    with within("effects: against"):
        bound = [replace(each, against=_parts_named(armies, side, each.effect.against)) for each in bound]
    return tuple(
        each
        for each in bound
        if any(all(_may_hold(armies, body, term) for term in row) for row in each.condition)
    )


def _parts_named(armies: Armies, side: int, name: str | None) -> frozenset[int] | None:
    if name is None:
        return None
    enemies = [part for part in armies.parts if part.side != side]
    name = named(name, dict.fromkeys([armies.sides[1 - side], *(part.entry.name for part in enemies)]))
    return frozenset(part.index for part in [p for p in enemies if p.entry.name == name] or enemies)


def _may_hold(armies: Armies, body: int, term: Term) -> bool:
    """No match is no error: the effect lies dormant. A1.1."""
    side = armies.bodies[body].side
    if not term.subject and term.negated:
        return not all(term.words & part.traits for part in armies.bodies[body].parts)
    if term.subject in ("enemy", "enemy army has"):
        parts = [part for part in armies.parts if part.side != side]
    elif term.subject in ("army has", "army lost"):
        parts = [part for part in armies.parts if part.side == side]
    elif term.subject in ("", "unit has"):
        parts = list(armies.bodies[body].parts)
    else:
        return True
    traits = _traits_given(armies).union(*(each.traits for part in parts for each in part.strikers))
    return term.negated or not term.words.isdisjoint(traits)


@cached
def _traits_given(armies: Armies) -> set[str]:
    """Those that a model may come to have in the fight."""
    borne = [effect for entry in armies.entries for member in entry.members for effect in member.effects]
    given = [*armies.effects, *(each for effect in borne if effect.on for each in effect.with_nested())]
    return set[str]().union(*(implied_by(effect.keywords).union(effect.rules) for effect in given))
