"""Whose Leadership a body uses, and how it tests."""

from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.table import Table, merged
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.hooks import Behaviour, changed, credit
from fracas.systems.regiment.measures import lowest_two
from fracas.systems.regiment.rules import lasting_effects, rank_bonus
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charts import capped
from fracas.systems.regiment.rules.conditions import Model, matches
from fracas.systems.regiment.rules.effects import Outlook
from fracas.systems.regiment.scenario.conditions import PSYCHOLOGY
from fracas.systems.regiment.troops import Body, Part

COMMAND_RANGE = 12
DETACHMENT_RANGE = 3
OTHER_TEST = "Leadership test"  # the purpose of one that an effect asks for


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
    keeps_highest: bool = False
    is_sure: bool = False  # it is passed with no roll
    effects: tuple[str, ...] = ()  # that change it, for the narration

    @property
    def is_rolled(self) -> bool:
        return not self.is_sure and self.need >= min(2, self.dice)

    @property
    def need(self) -> int:
        return max(self.leadership.value - self.margin, 2 if self.double_one_holds else 0)


class _Command(NamedTuple):
    """What decides who of a body may lead."""

    outlook: Outlook
    living: tuple[int, ...]
    front: tuple[int, ...]  # the parts in its front rank, where that matters


@cache
def kind_of(purpose: str) -> str:
    """A test as conditions name it."""
    return "other" if purpose == OTHER_TEST else purpose.removesuffix(" test")


def covers(tests: Collection[str], purpose: str) -> bool:
    """Whether an effect's list of tests includes this one. A break test is no psychology test. R14.10."""
    if not tests:
        return False
    is_psychology = kind_of(purpose) in PSYCHOLOGY
    return f"{purpose}s" in tests or "all tests" in tests or (is_psychology and "psychology tests" in tests)


def leadership_of(battle: Battle, body: int, purpose: str = "break test") -> Leadership:
    """A unit uses the best of its own, its characters', that of a general within 12", and any other that it
    may borrow. R10.6, R10.7."""
    behaviour, own = battle.behaviour(body, None, kind_of(purpose)), leaders(battle, body)
    general = officer_in_range(battle, body, "general")
    others = [general] if general and behaviour.follows_general else []
    if behaviour.lenders or behaviour.borrows or body in battle.field.parents:
        others += _other_lenders(battle, body, behaviour)
    lenders = [part for part in others if part not in own and _leads(part, _command(battle, part.body))]
    return best_leadership(battle, body, (*own, *lenders), purpose)


def _other_lenders(battle: Battle, body: int, behaviour: Behaviour) -> list[Part]:
    """Friends who are not fleeing, and whom an effect names, and a detachment's parent. A1.4, A1.5."""
    parts = [battle.armies.parts[part] for part in behaviour.lenders]
    for friend in battle.bodies:
        if friend.side == battle.side(body) and battle.stands(friend.index):
            is_parent = battle.field.parents.get(body) == friend.index
            for traits, inches in [*behaviour.borrows, *[(None, DETACHMENT_RANGE)] * is_parent]:
                if battle.reaches(inches, body, friend.index):
                    parts += [
                        p for p in leaders(battle, friend.index) if matches(battle.armies, traits, Model(p))
                    ]
    return parts


def _command(battle: Battle, body: int) -> _Command:
    own, left = battle.bodies[body], battle.survivors(body)
    retired = next((each for each in battle.retired if each in left.living), None) if battle.retired else None
    is_joined = len(left.living) > 1 and own.has_characters
    front = formation_of(own, battle.statuses[body], left, retired).rows[0] if is_joined else left.living
    return _Command(battle.outlook(body), left.living, front)


def leaders(battle: Battle, body: int) -> tuple[Part, ...]:
    """Those of a body whose Leadership it may use. An effect may test one that has just been wiped out."""
    return _leaders(battle.bodies[body], _command(battle, body), battle.retired)


@cached
def _leaders(body: Body, command: _Command, retired: tuple[int, ...]) -> tuple[Part, ...]:
    living = [part for part in body.parts if part.index in command.living]
    parts = [part for part in living if part.index not in retired] or living
    return tuple([part for part in parts if _leads(part, command)] or parts or body.parts[:1])


def _leads(part: Part, command: _Command) -> bool:
    """A character outside the front rank lends no Leadership, unless a rule lets him. R10.6, A1.13."""
    if part.kind != "character":
        return True
    behaviour = command.outlook.of_part(part.index)
    if part.is_mount or not behaviour.lends_leadership:
        return False
    is_alone = len(command.living) == 1
    return part.rides is not None or is_alone or behaviour.leads_from_any_rank or part.index in command.front


def officer_in_range(battle: Battle, body: int, office: str) -> Part | None:
    """The general or the battle standard serves within 12", unless his unit has broken. R10.7, R10.8."""
    for part in battle.armies.officers[battle.side(body)]:
        serves = battle.wounds[part.index] and battle.stands(part.body) and part.index not in battle.retired
        if serves and getattr(part.entry, office) and battle.reaches(COMMAND_RANGE, body, part.body):
            return part
    return None


def best_leadership(
    battle: Battle, body: int, parts: tuple[Part, ...], purpose: str = "break test"
) -> Leadership:
    """What others do to a unit's Leadership comes after it has borrowed, and its ranks come last. A1.12."""
    kind = kind_of(purpose)
    outlook, ranks = battle.outlook(body, None, kind), 0
    if outlook.behaviour.adds_ranks:
        opening = dict(battle.result[body].ranks) if kind == "break" and body in battle.result else {}
        ranks = opening[body] if body in opening else rank_bonus.at_present(battle, body)
    theirs = [outlook if part.body == body else battle.outlook(part.body, None, kind) for part in parts]
    return _best(battle.bodies[body], outlook, parts, tuple(theirs), ranks)


@cached
def _best(
    body: Body, outlook: Outlook, parts: tuple[Part, ...], theirs: tuple[Outlook, ...], ranks: int
) -> Leadership:
    values = {
        part: capped(changed(part.Ld, "Ld", his.of_part(part.index).changes))
        for part, his in zip(parts, theirs, strict=True)
    }
    best = max(values, key=values.__getitem__)
    value = changed(values[best], "Ld", outlook.behaviour.imposed) + ranks
    lent = best.body != body.index or (best.kind == "character" and best.entry is not body.entry)
    return Leadership(capped(value), best.label if lent else None)


def _test_of(battle: Battle, body: int, purpose: str, margin: int) -> LeadershipTest:
    behaviour, leadership = (
        battle.behaviour(body, None, kind_of(purpose)),
        leadership_of(battle, body, purpose),
    )
    return LeadershipTest(
        purpose,
        battle.name(body),
        leadership,
        margin,
        behaviour.test_dice,
        reroll=covers(behaviour.rerolls, purpose),
        keeps_highest=behaviour.keeps_highest,
        is_sure=covers(behaviour.passes, purpose),
    )


def plain_test(table: Table, battle: Battle, body: int, purpose: str, margin: int = 0) -> bool:
    """Any test but a break test has no margin of its own, and the battle standard does not help. R16.7."""
    test = _credited(table, battle, body, purpose, margin)
    return passes(table, test) or passes_at_second_try(table, battle, body, test)


def _credited(table: Table, battle: Battle, body: int, purpose: str, margin: int) -> LeadershipTest:
    test = partial(_test_of, battle, body, purpose, margin)
    return test()._replace(effects=battle.effects_on(test, body)) if table.narrating else test()


def failed_by(table: Table, battle: Battle, body: int, margin: int) -> int:
    """Takes a test that an effect asks for, and gives the points by which it is failed."""
    test = _credited(table, battle, body, OTHER_TEST, margin)
    if test.is_sure:
        return 0
    over = _attempt(table, test, False)
    return _attempt(table, test, True) if over and test.reroll else over


def passes_at_second_try(table: Table, battle: Battle, body: int, test: LeadershipTest) -> bool:
    """A re-roll that is used up is spent on the first test that fails, unless that was re-rolled. R1.6."""
    if not battle.armies.has_spare_rerolls or test.reroll or not test.is_rolled:
        return False
    for roll, uses in battle.behaviour(body, None, kind_of(test.purpose)).spare_rerolls:
        if covers([roll], test.purpose) and lasting_effects.has_uses(battle, uses):
            lasting_effects.spend(battle, uses)
            return not _attempt(table, test._replace(effects=(uses.name,) if uses.name else ()), True)
    return False


def passes(table: Table, test: LeadershipTest) -> bool:
    """A test is passed on two dice that are no more than its need. Under 2 there is no roll. R2.3, R14.2."""
    if not test.is_rolled:
        table.tell("sure_test" if test.is_sure else "hopeless_test", **_told(test))
        return test.is_sure
    return _roll_test(table, test)


@merged
def _roll_test(table: Table, test: LeadershipTest) -> bool:
    return not _attempt(table, test, False) or (test.reroll and not _attempt(table, test, True))


def _attempt(table: Table, test: LeadershipTest, again: bool) -> int:
    """Gives the points by which it fails."""
    purpose = f"{test.purpose} again" if again else test.purpose
    if test.keeps_highest:
        total = sum(table.faces(test.dice, purpose, test.who)[-2:])
    else:
        total = lowest_two(table, test.dice, purpose, test.who)
    if table.narrating:
        told = _told(test) | ({"highest": True} if test.keeps_highest else {})
        table.tell("test", total=total, passed=total <= test.need, again=again, cold=test.dice > 2, **told)
    return max(0, total - test.need)


def _told(test: LeadershipTest) -> Json:
    told = {"purpose": test.purpose, "who": test.who, "Ld": test.leadership.value, "margin": test.margin}
    return told | {"lender": test.leadership.lender, "need": test.need} | credit(test.effects)
