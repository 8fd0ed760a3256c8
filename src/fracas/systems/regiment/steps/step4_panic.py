"""Step 4. Panic tests (R16)."""

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.leadership import plain_test

PANIC_RANGE = 6


def panic_tests(table: Table, scene: Scene) -> None:
    causes = [*scene.broken, *(body for body, fallen in scene.fallen.items() if fallen.frightens)]
    testing = []
    for body in range(len(scene.bodies)) if causes else ():
        friends = [each for each in causes if each != body and scene.side(each) == scene.side(body)]
        if scene.stands(body) and (close := [f for f in friends if scene.is_within(PANIC_RANGE, body, f)]):
            inches, friend = min((scene.distance(body, each), each) for each in close)
            testing.append((body, friend, inches))
            scene.tested.add(body)
    if testing:
        table.tell("step", number=4)
    # R16.8. Those who panic cause no more tests, and nobody runs until all have tested.
    for body, friend in [
        (b, friend) for b, friend, inches in testing if _panics(table, scene, b, friend, inches)
    ]:
        table.tally("panicked", body)
        scene.fleeing[body] = max(scene.enemies(friend), key=scene.strength, default=friend)


def _panics(table: Table, scene: Scene, body: int, friend: int, inches: float) -> bool:
    immune = not scene.temper(body).panics
    table.tell(
        "friend_lost",
        who=scene.name(body),
        friend=scene.name(friend),
        broke=friend in scene.broken,
        distance=inches,
        unit=scene.field.options.show_lengths,
        immune=immune,
    )
    return not immune and not plain_test(table, scene, body, "panic test")
