"""One engagement's round: the lone fighter's target, the dice, and damage each round."""

from collections.abc import Iterator, Sequence

from fracas.core.table import Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.rules.exchange import engagement
from fracas.systems.gamebook.scenario import Options
from fracas.systems.gamebook.state import Blow, Engagement, Fighter


def active_opponents(options: Options, engaged: Engagement) -> tuple[int, ...]:
    """Where they fight one at a time, all but the first listed wait. G3."""
    return engaged.opponents[:1] if options.outnumbered == "one at a time" else engaged.opponents


def facing(
    options: Options, fighters: Sequence[Fighter], engaged: Engagement, waiting_too: bool = False
) -> Iterator[tuple[Fighter, list[Fighter]]]:
    """Each fighter of an engagement, with those whom he faces. The lone fighter comes last."""
    lone = fighters[engaged.lone]
    others = [
        fighters[place]
        for place in (engaged.opponents if waiting_too else active_opponents(options, engaged))
    ]
    for each in others:
        yield each, [lone]
    yield lone, others


def blows(
    table: Table, options: Options, fighters: Sequence[Fighter], stamina: Sequence[int], engaged: Engagement
) -> Iterator[Blow]:
    """The lone fighter picks a target and they all fight; damage each round comes last. G3, G7."""
    lone, opponents = fighters[engaged.lone], active_opponents(options, engaged)
    target = opponents[0]
    if len(opponents) > 1:
        tactic = tactics.target(lone, opponents, stamina)
        target = table.choose(tactic, tactics.choice_of_fighter, "target", lone, fighters, opponents)
    others = tuple([fighters[place] for place in opponents if place != target])
    if table.narrating and len(fighters) > 2:
        table.tell("engagement", who=lone.name, target=fighters[target].name, others=[f.name for f in others])
    yield from engagement(
        table, lone, fighters[target], others, options.ties == "reroll", options.outnumbered
    )
    for place in opponents:
        if fighters[place].sheet.damage_each_round:
            yield Blow("damage_each_round", place, lone.place)
        if lone.sheet.damage_each_round:
            yield Blow("damage_each_round", lone.place, place)
