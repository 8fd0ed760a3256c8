"""The rolls and tests on which a triggered effect depends."""

from typing import NamedTuple

from fracas.core.table import Table, merged
from fracas.systems.regiment.hooks import changed
from fracas.systems.regiment.rules import attack_dice, leadership
from fracas.systems.regiment.rules.attacks import usual_blow
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.troops import Part


class ProfileTest(NamedTuple):
    who: str
    characteristic: str
    need: int
    dice: int


def comes_up(table: Table, held: Held, need: int) -> bool:
    who = held.bearer.part.label
    passed = table.successes(1, need, "effect", held.bound.name or who)
    table.tell("effect_roll", who=who, effect=held.bound.name, need=need, passed=bool(passed))
    return bool(passed)


def failed_by(table: Table, battle: Battle, held: Held, part: Part) -> int:
    """The recipient takes the effect's test. Gives 0 if he passes, and otherwise at least 1."""
    effect, bearer = held.bound.effect, held.bearer.part
    if effect.test == "Ld":
        if any(each.wounds == "failed by" for each in effect.with_nested()):
            return leadership.failed_by(table, battle, part.body, -effect.test_modifier)
        return not leadership.plain_test(
            table, battle, part.body, leadership.OTHER_TEST, -effect.test_modifier
        )
    if effect.test in ("to hit", "fend off"):
        attacker, target = (bearer, part) if effect.test == "to hit" else (part, bearer)
        needs = usual_blow(
            battle.armies, None, attacker.strikers[0], battle.fighter(attacker), battle.fighter(target)
        )
        hits = attack_dice.roll_to_hit(table, needs, 1, False).dice
        if effect.test == "to hit":
            return hits
        return not (hits and attack_dice.roll_to_wound(table, needs, 1, False).dice)
    assert effect.test is not None
    name, behaviour = effect.test.split()[0], battle.part_behaviour(part.index)
    if "characteristic tests" in behaviour.passes or part.nature.is_machine:
        return part.nature.is_machine and name == "I"
    value = changed(int(Model(part).stat(name)), name, [*behaviour.changes, *behaviour.imposed])
    test = ProfileTest(part.label, name, value + effect.test_modifier, 2 if "2D6" in effect.test else 1)
    return not _passes(table, test)


@merged
def _passes(table: Table, test: ProfileTest) -> bool:
    """On a roll that is no more than the characteristic. On one die, a 6 always fails."""
    total = table.roll(test.dice, "characteristic test", test.who)
    passed = total <= test.need and (test.dice > 1 or total < 6)
    told = {"who": test.who, "characteristic": test.characteristic, "need": test.need}
    table.tell("characteristic_test", **told, total=total, passed=passed)
    return passed
