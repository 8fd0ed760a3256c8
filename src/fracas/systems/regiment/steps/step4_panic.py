"""Step 4. Panic tests. R16."""

from functools import partial

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.troops import Body, Survivors

PANIC_RANGE = 6


def is_wiped_out(body: Body, before: Survivors, after: Survivors) -> bool:
    """A unit is wiped out with the last of its own models, even if a character fights on. R16.1."""
    if after.own_models:
        return False
    rider = any(part.rides is not None and part.index in after.living for part in body.parts)
    return not after.living or (bool(before.own_models) and not rider)


def causes_panic(body: Body, before: Survivors) -> bool:
    """The loss of a single model with fewer than 5 Wounds causes no panic. R16.3."""
    living = [part for part in body.parts if part.index in before.living]
    models = before.own_models + sum(part.kind == "character" and part.rides is None for part in living)
    return models > 1 or max(part.W for part in living) >= 5


def panic_tests(table: Table, battle: Battle) -> None:
    """Each unit within 6" of a friend that broke or was wiped out takes one test. R16.1, R16.8."""
    lost = [*battle.broken, *(body for body, each in battle.wiped_out.items() if each.causes_panic)]
    if not lost:
        return
    testing = {}
    for body in filter(battle.stands, range(len(battle.bodies))):
        friends = [each for each in lost if each != body and battle.side(each) == battle.side(body)]
        if close := [friend for friend in friends if battle.is_within(PANIC_RANGE, body, friend)]:
            testing[body] = min(sorted(close), key=partial(battle.distance, body))
    if testing:
        table.tell("step", number=4)
    battle.tested.update(testing)
    # Nobody runs until all have tested.
    for body in [body for body, friend in testing.items() if _panics(table, battle, body, friend)]:
        table.tally("panicked", body)
        battle.fleeing[body] = max(battle.enemies(testing[body]), key=battle.strength, default=testing[body])


def _panics(table: Table, battle: Battle, body: int, friend: int) -> bool:
    immune = not battle.behaviour(body).panics
    if table.narrating:
        told = {"who": battle.name(body), "friend": battle.name(friend), "broke": friend in battle.broken}
        unit = battle.field.options.show_lengths
        table.tell("friend_lost", **told, distance=battle.distance(body, friend), unit=unit, immune=immune)
    return not immune and not plain_test(table, battle, body, "panic test")
