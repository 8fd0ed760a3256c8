"""What a frightening enemy does to a unit. The special rules say who is frightening, and who is immune."""

from functools import partial

from fracas.core.caching import cached
from fracas.core.table import Table
from fracas.systems.regiment.hooks import FEAR, TERROR, Behaviour, Charged
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.effects import Fighter, Outlook, body_behaviour, part_behaviour
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.troops import Armies, Part


def _causes(own: Behaviour, enemy: Behaviour) -> int:
    """Some troops fear an enemy who frightens nobody else. A1.10."""
    return max(enemy.causes, FEAR if own.fears else 0)


def feared_strength(battle: Battle, body: int, enemies: list[int]) -> int:
    """The unit strength of those whom a body fears: whole units, or else single models in them. R14.6."""
    feared = 0
    for enemy in enemies:
        own, theirs = battle.outlook(body, enemy), battle.outlook(enemy, body)
        if _causes(own.behaviour, theirs.behaviour) > own.behaviour.ignores:
            feared += battle.counted_strength(enemy)
            continue
        for part in _feared_models(own, theirs, battle.survivors(enemy).living):
            feared += part.strength * part.models_left(battle.wounds)
    return feared


@cached
def _feared_models(own: Outlook, theirs: Outlook, living: tuple[int, ...]) -> list[Part]:
    """Those who are frightening in a unit that is not."""
    parts = theirs.of_parts(living) if len(living) > 1 else {}
    return [part for part, his in parts.items() if his.causes > own.behaviour.ignores]


def is_afraid_of(armies: Armies, attacker: Fighter, target: Fighter) -> bool:
    """After a failed test, a model is afraid of what neither it nor its unit ignores. R5.5, R10.9, R15.3."""
    if not attacker.situation.afraid:
        return False
    # A rider is as frightening as his mount.
    model = (target.part.index, *(part for part in target.situation.living if part == target.part.rides))
    causes = max(
        part_behaviour(armies, each, target.situation, (attacker.part.index,)).causes for each in model
    )
    own = part_behaviour(armies, attacker.part.index, attacker.situation, model)
    unit = body_behaviour(armies, attacker.situation, model)
    return max(causes, FEAR if own.fears else 0) > max(own.ignores, unit.ignores)


def failed_test(table: Table, battle: Battle, body: int, enemy: int) -> int:
    """A unit tests to charge what it fears, or if charged by it. Gives FEAR or TERROR if it fails. R15.1."""
    enemies = [battle.behaviour(enemy, body), *battle.part_behaviours(enemy, body).values()]
    worst, own = max(enemies, key=lambda each: each.causes), battle.behaviour(body, enemy)
    if _causes(own, worst) <= own.ignores:
        return 0
    passes = partial(plain_test, table, battle, body)
    charged = Charged(own.ignores, battle.statuses[body].flags, partial(battle.set_flag, body), passes)
    if worst.instead_of_fear_test and (flees := worst.instead_of_fear_test(charged)) is not None:
        return TERROR if flees else 0
    return 0 if passes("fear test") else FEAR


def flees_from_charge(table: Table, battle: Battle, body: int, charger: int) -> bool:
    """A unit charged by what it fears tests. If it fails it flees if outnumbered, or is afraid. R15.2."""
    failed = failed_test(table, battle, body, charger)
    if failed != FEAR:
        return failed == TERROR
    if battle.counted_strength(body) < feared_strength(battle, body, [charger]):
        return True
    battle.change(body, afraid=True)
    table.tell("afraid", who=battle.name(body))
    return False
