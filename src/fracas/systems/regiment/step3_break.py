"""Step 3. Break tests (R14)."""

from fracas.core.table import Table
from fracas.systems.regiment import casualties
from fracas.systems.regiment.hooks import Temper
from fracas.systems.regiment.leadership import Leadership, Test, best_of, commander, leadership, passes
from fracas.systems.regiment.scene import Fallen, Scene
from fracas.systems.regiment.troops import Body, Muster


def break_tests(table: Table, scene: Scene) -> None:
    losers = [
        body
        for body in sorted(scene.verdict)
        if scene.verdict[body].margin and not scene.won(body) and scene.stands(body)
    ]
    if losers:
        table.tell("step", number=3)
    # The tests are taken as one, so a general whose unit breaks still steadies those listed after it.
    for body in [body for body in losers if not holds(table, scene, body, scene.verdict[body].margin)]:
        table.tally("broke", body)
        scene.broken.append(body)
        scene.fleeing[body] = None


def holds(table: Table, scene: Scene, body: int, margin: int) -> bool:
    who, temper = scene.name(body), scene.temper(body)
    if temper.in_place_of_breaking:
        _waste(table, scene, body, temper.in_place_of_breaking(table, scene, body, margin))
        return True
    if temper.unbreakable:
        table.tell("unbreakable", who=who)
        return True
    insane_courage = scene.field.options.insane_courage
    if (feared := feared_strength(scene, body, scene.enemies(body))) > scene.strength(body):  # R14.5
        table.tell("outnumbered_by_fear", who=who, strength=scene.strength(body), feared=feared)
        last_chance = Test("break test", who, Leadership(2), 0, temper.cold_blooded)
        return insane_courage and passes(table, last_chance)
    best = leadership(scene, body)
    if temper.stubborn and (own := _stubborn_leadership(scene, body)).value >= best.value - margin:  # R14.3
        table.tell("stubborn", who=who)
        best, margin = own, 0
    return passes(
        table,
        Test(
            "break test", who, best, margin, temper.cold_blooded, _reroll(scene, body, temper), insane_courage
        ),
    )


def _reroll(scene: Scene, body: int, temper: Temper) -> bool:
    return "break tests" in temper.rerolls or commander(scene, body, "battle_standard") is not None


def _stubborn_leadership(scene: Scene, body: int) -> Leadership:
    parts = [scene.armies.parts[part] for part in scene.footing(body).living]
    own = [
        p
        for p in parts
        if p.kind != "character" or p.rides is not None or scene.part_temper(p.index).stubborn
    ]
    return best_of(scene, body, own or parts)


def feared_strength(scene: Scene, body: int, enemies: list[int]) -> int:
    """R14.6 and R15.3. The unit strength of those among `enemies` that this body fears."""
    feared = 0
    for enemy in enemies if scene.field.has_fear else ():
        ignores = scene.temper(body, enemy).ignores
        if scene.temper(enemy).causes > ignores:
            feared += scene.strength(enemy)
        elif len(living := scene.muster(enemy).living) > 1:
            parts = [scene.armies.parts[part] for part in living if scene.part_temper(part).causes > ignores]
            feared += sum(part.strength * part.models_left(scene.wounds) for part in parts)
    return feared


def frightens(body: Body, before: Muster) -> bool:
    """R16.3. Whether its destruction causes panic: that of a single small model does not."""
    living = [part for part in body.parts if part.index in before.living]
    models = before.own_models + sum(part.kind == "character" and part.rides is None for part in living)
    return models > 1 or max(part.W for part in living) >= 5


def has_fallen(body: Body, before: Muster, after: Muster) -> bool:
    """A unit is wiped out with the last of its own models, even if a character fights on."""
    rider = any(part.rides is not None and part.index in after.living for part in body.parts)
    return not after.living or (bool(before.own_models) and not after.own_models and not rider)


def _waste(table: Table, scene: Scene, body: int, wounds: int) -> None:
    before, size = scene.muster(body), scene.size(body)
    scene.wounds = casualties.waste(table, scene.armies, scene.wounds, body, wounds)
    if has_fallen(scene.bodies[body], before, scene.muster(body)):  # R16.8
        scene.fallen.setdefault(body, Fallen(body, size, frightens(scene.bodies[body], before)))
    if not scene.strength(body):
        scene.change(body, fate="wiped_out")
