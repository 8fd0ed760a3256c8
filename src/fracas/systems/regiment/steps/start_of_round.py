"""Before the first blow: what happens as a battle begins, and as a player's turn does."""

from functools import partial

from fracas.core.caching import cached
from fracas.core.table import Table
from fracas.systems.regiment.hooks import TurnStart
from fracas.systems.regiment.rules import clear_ground
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.rules.triggers import Triggers
from fracas.systems.regiment.scenario.conditions import Condition, Term, condition_of, terms_of
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps.end_of_round import release
from fracas.systems.regiment.troops import Armies, BoundEffect

_OWN_TURN = Term("state", frozenset({"own turn"}))


def has_any(armies: Armies) -> bool:
    return has_any_as_turn_begins(armies) or has_any_in_combat_phase(armies)


@cached
def has_any_as_turn_begins(armies: Armies) -> bool:
    is_any_due = any(map(_comes_as_turn_begins, _conditions(armies)))
    return is_any_due or armies.tests_each_turn or "start of battle" in armies.moments


@cached
def has_any_in_combat_phase(armies: Armies) -> bool:
    return not all(map(_comes_as_turn_begins, _conditions(armies)))


def _conditions(armies: Armies) -> list[Condition]:
    return [condition_of(effect.when) for effect in armies.effects if effect.on == "start of round"]


def _comes_as_turn_begins(condition: Condition) -> bool:
    return _OWN_TURN in terms_of(condition)


def begin_turn(table: Table, field: Battlefield, board: Board) -> Board:
    """All this comes before the combat phase, so its wounds do not score."""
    battle = Battle(field, AfterResults(board))
    triggers, bodies = Triggers(table, battle), range(len(battle.bodies))
    triggers.at("start of battle", filter(battle.stands, bodies))
    set_off(triggers, as_turn_begins=True)
    for body in bodies if field.armies.tests_each_turn else ():
        if battle.side(body) == board.turn and battle.links_of(body) and battle.strength(body):
            own_turn_begins(table, battle, body, has_charged=battle.is_charging(body))
    if battle.wounds != board.wounds:
        for body in bodies:
            if battle.links_of(body):
                battle.change(body, fought=True)
        remove_the_dead(battle)
        clear_ground.close_ranks(table, battle)
        release(battle)
    return battle.as_board()


def own_turn_begins(table: Table, battle: Battle, body: int, *, has_charged: bool) -> None:
    """Some special rules test then. A flag that none of them still looks after lapses. A3.2."""
    rules = [rule for rule in SPECIAL_RULES.values() if rule in battle.rules_in_force(body)]
    lapsed = {flag.key for rule in SPECIAL_RULES.values() if rule.tests_each_turn for flag in rule.flags}
    flags = battle.statuses[body].flags - lapsed
    for rule in rules:
        passes = partial(plain_test, table, battle, body)
        flags = rule.start_of_turn(table, TurnStart(battle.name(body), has_charged, flags, passes))
    battle.change(body, flags=flags)


def set_off(triggers: Triggers, *, as_turn_begins: bool) -> None:
    """A unit that is not in combat sets off only what harms, heals or reaches others."""
    battle = triggers.battle

    def is_due(is_engaged: bool, bound: BoundEffect) -> bool:
        matters = is_engaged or any(
            each.wounds or each.heal or each.to in ("friends", "enemies")
            for each in bound.effect.with_nested()
        )
        return matters and _comes_as_turn_begins(bound.condition) == as_turn_begins

    for body in filter(battle.stands, range(len(battle.bodies))):
        triggers.at("start of round", [body], partial(is_due, bool(battle.links_of(body))))


def remove_the_dead(battle: Battle) -> None:
    for body in range(len(battle.bodies)):
        if not battle.strength(body) and battle.statuses[body].fate == "standing":
            battle.change(body, fate="wiped_out")
    release(battle)
