"""Whose Leadership a body uses, and how it tests."""

from typing import NamedTuple

from fracas.core.events import Json
from fracas.core.table import Table, merged
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.measures import lowest_two
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charts import capped
from fracas.systems.regiment.troops import Part

COMMAND_RANGE = 12


class Leadership(NamedTuple):
    value: int
    lender: str | None = None  # the character whose it is


class LeadershipTest(NamedTuple):
    purpose: str
    who: str
    leadership: Leadership
    margin: int = 0
    dice: int = 2
    reroll: bool = False
    double_one_holds: bool = False

    @property
    def need(self) -> int:
        return max(self.leadership.value - self.margin, 2 if self.double_one_holds else 0)


def leadership_of(battle: Battle, body: int) -> Leadership:
    """A unit uses the best of its own, its characters' and that of a general within 12". R10.6, R10.7."""
    parts, general = leaders(battle, body), officer_in_range(battle, body, "general")
    return best_leadership(battle, body, [*parts, general] if general and _leads(battle, general) else parts)


def leaders(battle: Battle, body: int) -> list[Part]:
    """Those of a body whose Leadership it may use."""
    parts = [battle.armies.parts[part] for part in battle.situation(body).living]
    return [part for part in parts if _leads(battle, part)] or parts


def _leads(battle: Battle, part: Part) -> bool:
    """A character outside the front rank lends no Leadership. R10.6."""
    body, left = battle.bodies[part.body], battle.survivors(part.body)
    if part.kind != "character" or part.rides is not None or len(left.living) == 1:
        return True
    retired = next((each for each in battle.retired if each in left.living), None)
    return part.index in formation_of(body, battle.statuses[part.body], left, retired).rows[0]


def officer_in_range(battle: Battle, body: int, office: str) -> Part | None:
    """The general or the battle standard serves within 12", unless his unit has broken. R10.7, R10.8."""
    for part in battle.armies.officers[battle.side(body)]:
        serves = battle.wounds[part.index] and battle.stands(part.body) and part.index not in battle.retired
        if serves and getattr(part.entry, office) and battle.is_within(COMMAND_RANGE, body, part.body):
            return part
    return None


def best_leadership(battle: Battle, body: int, parts: list[Part]) -> Leadership:
    values = {part: capped(part.Ld + battle.part_behaviour(part.index).Ld) for part in parts}
    best = max(values, key=values.__getitem__)
    lent = best.kind == "character" and best.entry is not battle.bodies[body].entry
    return Leadership(values[best], best.label if lent else None)


def plain_test(table: Table, battle: Battle, body: int, purpose: str) -> bool:
    """Any test but a break test has no margin, and the battle standard does not help. R16.7."""
    behaviour, leadership = battle.behaviour(body), leadership_of(battle, body)
    reroll = f"{purpose}s" in behaviour.rerolls
    return passes(
        table, LeadershipTest(purpose, battle.name(body), leadership, 0, behaviour.test_dice, reroll)
    )


def passes(table: Table, test: LeadershipTest) -> bool:
    """A test is passed on two dice that are no more than its need. Under 2 there is no roll. R2.3, R14.2."""
    if test.need < 2:
        table.tell("hopeless_test", **_told(test))
        return False
    return _roll_test(table, test)


@merged
def _roll_test(table: Table, test: LeadershipTest) -> bool:
    return _attempt(table, test, False) or (test.reroll and _attempt(table, test, True))


def _attempt(table: Table, test: LeadershipTest, again: bool) -> bool:
    total = lowest_two(table, test.dice, f"{test.purpose} again" if again else test.purpose, test.who)
    if table.narrating:
        table.tell(
            "test", total=total, passed=total <= test.need, again=again, cold=test.dice > 2, **_told(test)
        )
    return total <= test.need


def _told(test: LeadershipTest) -> Json:
    told = {"purpose": test.purpose, "who": test.who, "Ld": test.leadership.value, "margin": test.margin}
    return told | {"lender": test.leadership.lender, "need": test.need}
