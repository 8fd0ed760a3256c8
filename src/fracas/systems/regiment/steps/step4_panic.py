"""Step 4. Panic tests. R16."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from fracas.core.table import Table
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.hooks import Situation, credit
from fracas.systems.regiment.rules.battle import Battle, WipedOut
from fracas.systems.regiment.rules.conditions import Model, matches
from fracas.systems.regiment.rules.effects import part_behaviour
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


@contextmanager
def losses_counted(battle: Battle) -> Iterator[None]:
    """For wounds that are lost after the result: whoever they wipe out is noted, as in step 2. R16.8."""
    wounds = battle.wounds
    yield
    for body in battle.bodies:
        before, after = body.survivors(wounds), battle.survivors(body.index)
        if after != before and is_wiped_out(body, before, after):
            size = formation_of(body, battle.statuses[body.index], before, None).size
            battle.wiped_out.setdefault(body.index, WipedOut(body.index, size, causes_panic(body, before)))
        if before.living and not after.living:
            battle.change(body.index, fate="wiped_out")


def _minds(battle: Battle, body: int, friend: int) -> bool:
    """Some troops ignore the loss of some others, and some are missed by few. A1.10, A1.13."""
    armies, lost = battle.armies, battle.bodies[friend].parts[0]
    if not ("ignores_panic_from" in armies.keys or "panics_only" in armies.keys):
        return True
    own, ignored = (
        Model(armies.parts[battle.survivors(body).living[0]]),
        battle.behaviour(body).ignores_panic_from,
    )
    missed_by = part_behaviour(armies, lost.index, Situation((lost.index,)), ()).panics_only
    is_ignored = any(matches(armies, traits, Model(lost)) for traits in ignored)
    return not is_ignored and all(matches(armies, traits, own) for traits in missed_by)


def panic_tests(table: Table, battle: Battle) -> None:
    """Each unit within 6" of a friend that broke or was wiped out takes one test. R16.1, R16.8."""
    lost = [*battle.broken, *(body for body, each in battle.wiped_out.items() if each.causes_panic)]
    if not lost and not battle.armies.forces_panic:
        return
    testing: dict[int, int] = {}
    lost_by: tuple[list[int], list[int]] = [], []
    for each in lost:
        lost_by[battle.side(each)].append(each)
    for body in filter(battle.stands, range(len(battle.bodies))):
        friends = lost_by[battle.side(body)]
        if close := [each for each in friends if each != body and battle.is_within(PANIC_RANGE, body, each)]:
            close = [friend for friend in close if _minds(battle, body, friend)] or close
            testing[body] = min(sorted(close), key=partial(battle.distance, body))
        if battle.armies.forces_panic and battle.behaviour(body).must_test_for_panic:  # A1.28
            testing[body] = body
    if testing:
        table.tell("step", number=4)
    battle.tested.update(testing)
    # Nobody runs until all have tested.
    for body in [body for body, friend in testing.items() if _panics(table, battle, body, friend)]:
        table.tally("panicked", body)
        battle.fleeing[body] = max(
            battle.enemies(testing[body]), key=battle.strength, default=_cause(battle, body, testing[body])
        )


def _cause(battle: Battle, body: int, friend: int) -> int:
    """What a unit flees from, if that is no enemy of its friend: the friend, or else the nearest enemy."""
    others = [each for each in range(len(battle.bodies)) if battle.side(each) != battle.side(body)]
    enemies = [each for each in others if battle.strength(each) or each in battle.wiped_out]
    return min(enemies, key=partial(battle.distance, body), default=body) if friend == body else friend


def _panics(table: Table, battle: Battle, body: int, friend: int) -> bool:
    def is_immune() -> bool:
        return not battle.behaviour(body).panics or (friend != body and not _minds(battle, body, friend))

    immune = is_immune()
    if table.narrating and friend != body:
        told = {"who": battle.name(body), "friend": battle.name(friend), "broke": friend in battle.broken}
        told |= credit(battle.effects_on(is_immune, body))
        unit = battle.field.options.show_lengths
        table.tell("friend_lost", **told, distance=battle.distance(body, friend), unit=unit, immune=immune)
    return not immune and not plain_test(table, battle, body, "panic test")
