"""Step 3. Break tests. R14."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from fracas.core.caching import cached
from fracas.core.table import Table, yes_or_no
from fracas.systems.regiment.hooks import Change, Defeat, changed, credit
from fracas.systems.regiment.rules import casualties, fear
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.effects import Outlook
from fracas.systems.regiment.rules.leadership import (
    Leadership,
    LeadershipTest,
    best_leadership,
    covers,
    leaders,
    leadership_of,
    officer_in_range,
    passes,
    passes_at_second_try,
)
from fracas.systems.regiment.rules.triggers import Cause, Triggers
from fracas.systems.regiment.steps.step4_panic import losses_counted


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
    keeps_highest: bool = False
    is_sure: bool = False
    changes: tuple[Change, ...] = ()  # to the margin
    effects: tuple[str, ...] = ()  # that change any of this, for the narration


T = TypeVar("T", BreakTest, Defeat)


def break_tests(table: Table, battle: Battle) -> None:
    """Every losing unit tests. A general or a battle standard serves all the tests as one. R13.11."""
    beaten = [
        body for body, result in sorted(battle.result.items()) if result.margin and not battle.won(body)
    ]
    losers = [body for body in beaten if battle.stands(body)]
    if losers:
        table.tell("step", number=3)
    if "defeat" in battle.armies.moments:
        with losses_counted(battle):
            Triggers(table, battle).at("defeat", losers)
    falling_back = _falling_back(table, battle)
    broken, wounded = [], {}
    for body in [body for body in losers if battle.stands(body) and body not in falling_back]:
        margin, behaviour = battle.result[body].margin, battle.behaviour(body)
        if behaviour.instead_of_break_test:
            defeat = _credited(table, battle, body, partial(_defeat, battle, body, margin))
            wounded[body] = behaviour.instead_of_break_test(table, defeat)
        elif not _holds_at_last(table, battle, body, margin):
            broken.append(body)
    if wounded:
        with losses_counted(battle):
            for body, wounds in wounded.items():
                _lose_wounds(table, battle, body, wounds)
    for body in broken:
        breaks(table, battle, body)
    battle.falling_back.update(falling_back)
    battle.fleeing |= dict.fromkeys(falling_back)


def _falling_back(table: Table, battle: Battle) -> list[int]:
    """Some chargers leave the combat with no test if they have not won, and may if they have."""
    found = []
    for body, result in sorted(battle.result.items()):
        if body in result.charging and battle.stands(body) and battle.enemies(body):
            who, falls_back = battle.name(body), battle.behaviour(body).falls_back
            if falls_back and (
                not battle.won(body) or table.choose(False, yes_or_no, "fall back", battle.side(body), who)
            ):
                table.tell("falls_back", who=who)
                found.append(body)
    return found


def _credited(table: Table, battle: Battle, body: int, worked_out: Callable[[], T]) -> T:
    if not table.narrating:
        return worked_out()
    effects = battle.effects_on(lambda: _what_decides(worked_out()), body, *battle.enemies(body))
    return worked_out()._replace(effects=effects)


def _what_decides(test: BreakTest | Defeat) -> object:
    """Where there is no roll, what only changes the Leadership earns no mention."""
    if isinstance(test, Defeat):
        return test
    return test.never_breaks or (not test.is_sure and test.outnumbered) or test


def _defeat(battle: Battle, body: int, margin: int) -> Defeat:
    behaviour = battle.behaviour(body, None, "break")
    near = officer_in_range(battle, body, "battle_standard") is not None
    changes = tuple(each for each in (*behaviour.changes, *behaviour.imposed) if each.figure == "crumble")
    leadership, margin = leadership_of(battle, body).value, behaviour.figure("margin", margin)
    return Defeat(battle.name(body), margin, leadership, max(2, behaviour.test_dice), near, changes)


def _holds_at_last(table: Table, battle: Battle, body: int, margin: int) -> bool:
    test = _credited(table, battle, body, partial(break_test_of, battle, body))
    if holds(table, test, margin):
        return True
    return not test.outnumbered and passes_at_second_try(table, battle, body, _leadership_test(test, margin))


def breaks(table: Table, battle: Battle, body: int) -> None:
    table.tally("broke", body)
    battle.broken.append(body)
    battle.fleeing[body] = None


def break_test_of(battle: Battle, body: int) -> BreakTest:
    outlook, strength = battle.outlook(body, None, "break"), battle.counted_strength(body)
    feared = fear.feared_strength(battle, body, battle.enemies(body))
    return _break_test(
        outlook,
        battle.name(body),
        leadership_of(battle, body),
        _own_leadership(battle, body) if outlook.behaviour.ignores_margin else None,
        (strength, feared) if feared > strength else None,
        officer_in_range(battle, body, "battle_standard") is not None,
        battle.field.options.insane_courage,
    )


@cached
def _break_test(
    outlook: Outlook,
    who: str,
    leadership: Leadership,
    own_leadership: Leadership | None,
    outnumbered: tuple[int, int] | None,
    is_near_standard: bool,
    insane_courage: bool,
) -> BreakTest:
    """A unit within 12" of its battle standard re-rolls a failed test. R10.8."""
    behaviour = outlook.behaviour
    return BreakTest(
        who,
        leadership,
        own_leadership,
        outnumbered,
        never_breaks=behaviour.never_breaks,
        ignores_margin=behaviour.ignores_margin,
        dice=behaviour.test_dice,
        reroll=is_near_standard or covers(behaviour.rerolls, "break test"),
        insane_courage=insane_courage,
        keeps_highest=behaviour.keeps_highest,
        is_sure=covers(behaviour.passes, "break test"),
        changes=tuple(each for each in (*behaviour.changes, *behaviour.imposed) if each.figure == "margin"),
    )


def holds(table: Table, test: BreakTest, margin: int) -> bool:
    """A unit holds on its Leadership less the margin, unless outnumbered by what it fears. R14.1, R14.5."""
    who = test.who
    if test.never_breaks:  # R14.4
        table.tell(test.never_breaks, who=who, **credit(test.effects))
        return True
    if test.outnumbered and not test.is_sure:
        strength, feared = test.outnumbered
        table.tell("outnumbered_by_fear", who=who, strength=strength, feared=feared, **credit(test.effects))
        return test.insane_courage and passes(
            table, LeadershipTest("break test", who, Leadership(2), 0, test.dice)
        )
    if test.own_leadership and _ignores_margin(test, margin):
        table.tell(test.ignores_margin, who=who)
    return passes(table, _leadership_test(test, margin))


def _ignores_margin(test: BreakTest, margin: int) -> bool:
    """If it may, and its own Leadership is then the better. R14.3."""
    left = test.leadership.value - max(0, changed(margin, "margin", test.changes))
    return test.own_leadership is not None and test.own_leadership.value >= left


@lru_cache(maxsize=1024)
def _leadership_test(test: BreakTest, margin: int) -> LeadershipTest:
    leadership, counted = test.leadership, max(0, changed(margin, "margin", test.changes))
    if test.own_leadership and _ignores_margin(test, margin):
        leadership, counted = test.own_leadership, 0
    dice = test.dice, test.reroll, test.insane_courage, test.keeps_highest, test.is_sure
    return LeadershipTest("break test", test.who, leadership, counted, *dice, test.effects)


def _own_leadership(battle: Battle, body: int) -> Leadership:
    """A character's Leadership is free of the margin only if he ignores it too. R14.3."""
    parts = leaders(battle, body)
    lenders = [part for part in parts if part.kind == "character" and part.rides is None]
    own = [part for part in parts if part not in lenders or battle.part_behaviour(part.index).ignores_margin]
    return best_leadership(battle, body, tuple(own) or parts)


def _lose_wounds(table: Table, battle: Battle, body: int, wounds: int) -> None:
    """A unit that is removed in place of a break test counts as wiped out. R16.8."""
    before = battle.survivors(body).living
    battle.wounds = casualties.share_out(table, battle.armies, battle.wounds, body, wounds)
    for part in before if "death" in battle.armies.moments else ():
        if not battle.wounds[part]:
            Triggers(table, battle).mourn(battle.armies.parts[part], Cause())
