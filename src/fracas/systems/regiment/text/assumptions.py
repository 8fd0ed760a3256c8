"""What the odds take for granted about effects and army rules."""

from collections.abc import Iterator

from fracas.core.scenario.spelling import printable
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.scenario.conditions import condition_of, terms_of
from fracas.systems.regiment.scenario.effect_words import CHARGE_MOMENTS
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.text.narration_of_effects import source
from fracas.systems.regiment.troops import Body


def of_effects(battle: Battle) -> list[str]:
    notes: list[str] = []
    for body in [body for body in battle.bodies if battle.stands(body.index)]:
        notes += _of_rules(battle, body)
        for part in (part for part in body.parts if battle.wounds[part.index]):
            for bound in part.effects:
                named = source(part.entry.name, bound.name)
                notes += [
                    note
                    for each in bound.effect.with_nested()
                    for note in _of_effect(battle, body, each, named)
                ]
    return list(dict.fromkeys(notes))


def _of_rules(battle: Battle, body: Body) -> Iterator[str]:
    index, who = body.index, body.name
    if body.entry.parent and index not in battle.field.parents:
        yield _("{who}: its parent unit, {parent}, is not in this fight.", who=who, parent=body.entry.parent)
    is_new = not body.entry.placed and battle.links_of(index) and battle.side(index) != battle.board.turn
    if not (is_new and battle.armies.tests_each_turn):
        return
    tests = [rule for rule in battle.rules_in_force(index) if rule.tests_each_turn]
    if tests and battle.statuses[index].flags.isdisjoint(flag.key for rule in tests for flag in rule.flags):
        yield _(
            "{who}: taken to have passed its last stupidity test; stupefied = true says otherwise.", who=who
        )


def _of_effect(battle: Battle, body: Body, effect: Effect, named: str) -> Iterator[str]:
    links = [*battle.links_of(body.index), *(each.link for each in battle.board.arrivals)]
    charges = [link for link in links if link.charged and link.holds(body.index)]
    stats = {
        value.stat
        for term in terms_of(condition_of(effect.when))
        for value in term.values
        if not value.subject
    }
    if effect.assumes:
        yield f"{named}: {printable(effect.assumes.shown())}"
    if "charge distance" in stats and any(
        link.unit == body.index and link.distance is None for link in charges
    ):
        yield _(
            "{source}: the charge is taken to be long enough; the contact's distance can say otherwise.",
            source=named,
        )
    declared = [each.link for each in battle.board.arrivals if each.declared]
    if effect.on in CHARGE_MOMENTS and any(
        (k.unit == body.index) == (effect.on == "charge declared") for k in charges if k not in declared
    ):
        yield _(
            "{source}: it acts as a charge is declared, and this charge has already been made.", source=named
        )
    if effect.range and _has_unplaced(battle, body):
        yield _("{source}: with no map, its range is measured from contacts and from near.", source=named)
    if effect.choose and not battle.armies.preferences(body.parts[0]):
        yield _(
            "{source}: it takes {option} when it can; tactics.prefer can say otherwise.",
            source=named,
            option=effect.choose[0].name,
        )
    if effect.optional:
        yield _("{source}: used at the first chance.", source=named)


def _has_unplaced(battle: Battle, body: Body) -> bool:
    """Whether the distance to some other body is not simply given."""
    others = [each for each in battle.bodies if each is not body and not battle.link(body.index, each.index)]
    return any(
        not (each.entry.at and body.entry.at) and (body.index, each.index) not in battle.field.near
        for each in others
    )
