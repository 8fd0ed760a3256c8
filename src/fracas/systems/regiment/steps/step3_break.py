"""Step 3. Break tests. R14."""

from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.hooks import Defeat
from fracas.systems.regiment.rules import casualties, fear
from fracas.systems.regiment.rules.battle import Battle, WipedOut
from fracas.systems.regiment.rules.leadership import (
    Leadership,
    LeadershipTest,
    best_leadership,
    leaders,
    leadership_of,
    officer_in_range,
    passes,
)
from fracas.systems.regiment.steps.step4_panic import causes_panic, is_wiped_out


class BreakTest(NamedTuple):
    """All that a body's break test depends on, but for the margin."""

    who: str
    leadership: Leadership
    own_leadership: Leadership | None  # for a body that ignores the margin
    outnumbered: tuple[int, int] | None  # its unit strength, and the greater one of those whom it fears
    never_breaks: str
    ignores_margin: str
    dice: int
    reroll: bool
    insane_courage: bool


def break_tests(table: Table, battle: Battle) -> None:
    """Every losing unit tests. A general or a battle standard serves all the tests as one. R13.11."""
    beaten = [
        body for body, result in sorted(battle.result.items()) if result.margin and not battle.won(body)
    ]
    losers = [body for body in beaten if battle.stands(body)]
    if losers:
        table.tell("step", number=3)
    broken, wounded = [], {}
    for body in losers:
        margin, behaviour = battle.result[body].margin, battle.behaviour(body)
        if behaviour.instead_of_break_test:
            near = officer_in_range(battle, body, "battle_standard") is not None
            defeat = Defeat(
                battle.name(body), margin, leadership_of(battle, body).value, behaviour.test_dice, near
            )
            wounded[body] = behaviour.instead_of_break_test(table, defeat)
        elif not holds(table, break_test_of(battle, body), margin):
            broken.append(body)
    for body, wounds in wounded.items():
        _lose_wounds(table, battle, body, wounds)
    for body in broken:
        breaks(table, battle, body)


def breaks(table: Table, battle: Battle, body: int) -> None:
    table.tally("broke", body)
    battle.broken.append(body)
    battle.fleeing[body] = None


def break_test_of(battle: Battle, body: int) -> BreakTest:
    """A unit within 12" of its battle standard re-rolls a failed test. R10.8."""
    behaviour, strength = battle.behaviour(body), battle.strength(body)
    feared = fear.feared_strength(battle, body, battle.enemies(body))
    return BreakTest(
        who=battle.name(body),
        leadership=leadership_of(battle, body),
        own_leadership=_own_leadership(battle, body) if behaviour.ignores_margin else None,
        outnumbered=(strength, feared) if feared > strength else None,
        never_breaks=behaviour.never_breaks,
        ignores_margin=behaviour.ignores_margin,
        dice=behaviour.test_dice,
        reroll="break tests" in behaviour.rerolls or bool(officer_in_range(battle, body, "battle_standard")),
        insane_courage=battle.field.options.insane_courage,
    )


def holds(table: Table, test: BreakTest, margin: int) -> bool:
    """A unit holds on its Leadership less the margin, unless outnumbered by what it fears. R14.1, R14.5."""
    who, leadership, courage = test.who, test.leadership, test.insane_courage
    if test.never_breaks:  # R14.4
        table.tell(test.never_breaks, who=who)
        return True
    if test.outnumbered:
        strength, feared = test.outnumbered
        table.tell("outnumbered_by_fear", who=who, strength=strength, feared=feared)
        return courage and passes(table, LeadershipTest("break test", who, Leadership(2), 0, test.dice))
    if test.own_leadership and test.own_leadership.value >= leadership.value - margin:  # R14.3
        table.tell(test.ignores_margin, who=who)
        leadership, margin = test.own_leadership, 0
    return passes(
        table, LeadershipTest("break test", who, leadership, margin, test.dice, test.reroll, courage)
    )


def _own_leadership(battle: Battle, body: int) -> Leadership:
    """A character's Leadership is free of the margin only if he ignores it too. R14.3."""
    parts = leaders(battle, body)
    lenders = [part for part in parts if part.kind == "character" and part.rides is None]
    own = [part for part in parts if part not in lenders or battle.part_behaviour(part.index).ignores_margin]
    return best_leadership(battle, body, own or parts)


def _lose_wounds(table: Table, battle: Battle, index: int, wounds: int) -> None:
    """A unit that is removed in place of a break test counts as wiped out. R16.8."""
    body, before, size = battle.bodies[index], battle.survivors(index), battle.size(index)
    battle.wounds = casualties.share_out(table, battle.armies, battle.wounds, index, wounds)
    if is_wiped_out(body, before, battle.survivors(index)):
        battle.wiped_out.setdefault(index, WipedOut(index, size, causes_panic(body, before)))
    if not battle.strength(index):
        battle.change(index, fate="wiped_out")
