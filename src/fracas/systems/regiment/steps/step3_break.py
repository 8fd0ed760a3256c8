"""Step 3. Break tests (R14)."""

from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.hooks import Temper
from fracas.systems.regiment.rules import casualties
from fracas.systems.regiment.rules.battle import Fallen, Scene
from fracas.systems.regiment.rules.leadership import (
    Leadership,
    Test,
    best_of,
    commander,
    leaders,
    leadership,
    passes,
)
from fracas.systems.regiment.troops import Body, Muster


class Nerve(NamedTuple):
    """All that a body's break test depends on, but for the margin."""

    who: str
    leadership: Leadership
    stubborn: Leadership | None
    outnumbered: tuple[int, int] | None  # its unit strength, and the greater one of those whom it fears
    unbreakable: bool
    cold_blooded: bool
    reroll: bool
    insane_courage: bool


def break_tests(table: Table, scene: Scene) -> None:
    losers = [
        body
        for body in sorted(scene.verdict)
        if scene.verdict[body].margin and not scene.won(body) and scene.stands(body)
    ]
    if losers:
        table.tell("step", number=3)
    # The tests are taken as one: a general or a battle standard serves them all, whatever becomes of him.
    broken, wasted = [], {}
    for body in losers:
        margin = scene.verdict[body].margin
        if in_place := scene.temper(body).in_place_of_breaking:
            wasted[body] = in_place(table, scene, body, margin)
        elif not stands_firm(table, nerve_of(scene, body), margin):
            broken.append(body)
    for body, wounds in wasted.items():
        _waste(table, scene, body, wounds)
    for body in broken:
        breaks(table, scene, body)


def breaks(table: Table, scene: Scene, body: int) -> None:
    table.tally("broke", body)
    scene.broken.append(body)
    scene.fleeing[body] = None


def nerve_of(scene: Scene, body: int) -> Nerve:
    temper, strength = scene.temper(body), scene.strength(body)
    feared = feared_strength(scene, body, scene.enemies(body))
    return Nerve(
        scene.name(body),
        leadership(scene, body),
        _stubborn_leadership(scene, body) if temper.stubborn else None,
        (strength, feared) if feared > strength else None,
        temper.unbreakable,
        temper.cold_blooded,
        _reroll(scene, body, temper),
        scene.field.options.insane_courage,
    )


def stands_firm(table: Table, nerve: Nerve, margin: int) -> bool:
    who, best, stubborn, outnumbered, unbreakable, cold_blooded, reroll, insane_courage = nerve
    if unbreakable:
        table.tell("unbreakable", who=who)
        return True
    if outnumbered:  # R14.5
        table.tell("outnumbered_by_fear", who=who, strength=outnumbered[0], feared=outnumbered[1])
        return insane_courage and passes(table, Test("break test", who, Leadership(2), 0, cold_blooded))
    if stubborn and stubborn.value >= best.value - margin:  # R14.3
        table.tell("stubborn", who=who)
        best, margin = stubborn, 0
    return passes(table, Test("break test", who, best, margin, cold_blooded, reroll, insane_courage))


def _reroll(scene: Scene, body: int, temper: Temper) -> bool:
    return "break tests" in temper.rerolls or commander(scene, body, "battle_standard") is not None


def _stubborn_leadership(scene: Scene, body: int) -> Leadership:
    parts = leaders(scene, body)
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
