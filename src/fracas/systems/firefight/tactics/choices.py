"""The actions that are offered to a player, each with the id that a saved fight keeps."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import dist

from fracas.core.events import Json
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import along
from fracas.systems.firefight.rules import aiming, attacks, movement, useful_steps
from fracas.systems.firefight.rules.actions import (
    HOLD,
    PASS,
    STAND,
    TAKE_COVER,
    WAIT,
    Action,
    check,
    is_legal,
)
from fracas.systems.firefight.setup import Device, Fighter, Weapon
from fracas.systems.firefight.state import Mark, Scene
from fracas.systems.firefight.tactics import targets
from fracas.systems.firefight.tactics.commands import Order, heading, read_order


def choice_of_action(scene: Scene, fighter: Fighter, tactic: Action) -> Choice[Action]:
    orders, walks = [], {(tactic.kind, tactic.to)}
    for order in _sensible(scene, fighter):
        walk = order.action.kind, order.action.to
        # Of the ways to name one walk, the first will do.
        is_new = order.action == tactic or not order.action.to or walk not in walks
        if is_new and is_legal(scene, fighter, order.action):
            orders.append(order)
            walks.add(walk)
    if all(order.action != tactic for order in orders):
        orders.insert(0, Order(tactic, "towards" if tactic.to else ""))
    data = {"actions": scene.actions[fighter.place], "speed": fighter.speed, "step": scene.rules.step}
    options = [_option(scene, fighter, order) for order in orders]
    return Choice(
        "action",
        fighter.side,
        fighter.name,
        options,
        data | {"unit": scene.rules.unit},
        partial(_typed, scene, fighter),
    )


def _typed(scene: Scene, fighter: Fighter, text: str) -> Option[Action]:
    order = read_order(scene, fighter, text)
    check(scene, fighter, order.action)
    return _option(scene, fighter, order)


def _sensible(scene: Scene, fighter: Fighter) -> Iterator[Order]:
    """Others, such as a shot at a friend or a move to any point, can be typed."""
    enemies = targets.by_distance(scene, fighter, scene.living(1 - fighter.side))
    weapons, here = scene.stats(fighter).weapons, scene.at[fighter.place]
    uses = [
        (device, target)
        for device in fighter.usable
        for target in scene.everyone()
        if scene.bodies[fighter.place].can_use(device) and _has_an_effect(scene, device, target)
    ]
    yield Order(STAND)
    for weapon in weapons:
        marks: list[Mark] = [*enemies, *_between_enemies(scene, weapon, enemies)]
        yield from (Order(Action("attack", mark, weapon)) for mark in marks)
    yield from (Order(Action("use", target, device)) for device, target in uses)
    for weapon in weapons:
        yield from (Order(Action("attack", each, weapon)) for each in scene.terrain.obstacles if each.armour)
    if not scene.bodies[fighter.place].fallen:
        for enemy in enemies:
            step = heading(scene, fighter, "step", "towards", enemy)
            if useful_steps.betters_a_shot(scene, fighter, step.action.to or here, enemy):
                yield step
    for way, mark, to in useful_steps.shelters(scene, fighter, enemies[0]):
        yield Order(Action("step", mark, None, to), way)
    yield from (heading(scene, fighter, "move", "towards", enemy) for enemy in enemies)
    yield heading(scene, fighter, "move", "away from", enemies[0])
    for device, friend in uses:
        if (
            device.target == "ally"
            and friend.side == fighter.side
            and not aiming.has_shot(scene, fighter, device, friend)
        ):
            yield heading(scene, fighter, "move", "towards", friend)
    for obstacle in scene.terrain.covers + scene.terrain.walls:
        if obstacle.distance(here) <= 2 * fighter.speed:
            yield heading(scene, fighter, "move", "behind", obstacle)
    yield from map(Order, (TAKE_COVER, PASS) if scene.stepped else (TAKE_COVER, HOLD, WAIT))


def _has_an_effect(scene: Scene, device: Device, target: Fighter) -> bool:
    body, effects = scene.bodies[target.place], device.effects
    return bool(
        effects.lasting()
        or (effects.stun and scene.actions[target.place])
        or (effects.repair and (body.life < target.full or body.broken != body.lost))
        or (effects.shield_recharge and body.shields < target.sheet.shields)
    )


def _between_enemies(scene: Scene, weapon: Weapon, enemies: list[Fighter]) -> Iterator[Point]:
    """The midpoints from which a blast catches a group that no throw at one of them would."""
    if (radius := weapon.blast) is None:
        return
    spots = [scene.at[enemy.place] for enemy in enemies]
    groups = [{*attacks.caught(scene, spot, radius)} & {*enemies} for spot in spots]
    for first, second in combinations(spots, 2):
        if radius < dist(first, second) <= 2 * radius:
            middle = scene.terrain.on_grid(along(first, second, dist(first, second) / 2))
            group = {*attacks.caught(scene, middle, radius)} & {*enemies}
            if not any(group <= each for each in groups):
                groups.append(group)
                yield middle


def _option(scene: Scene, fighter: Fighter, order: Order) -> Option[Action]:
    kind, mark, item, to = action = order.action
    target = movement.point_id(mark) if isinstance(mark, tuple) else mark.name if mark else None
    data: Json = {"action": kind}
    name = kind
    if isinstance(item, Weapon) and mark:
        name = f"throw {item.name} at {target}" if item.thrown else f"attack {target} with {item.name}"
        data |= attacks.describe(scene, fighter, item, mark)
        if item.blast is not None:
            data["catches"] = [each.name for each in attacks.caught(scene, data["at"], item.blast)]
    elif item:
        name = f"use {item.name} on {target}"
        data |= {"item": item.name, "target": target}
    elif to:
        name = f"{kind} {order.way} {target or movement.point_id(to)}"
        data |= {"way": order.way, "target": target, "to": to}
    return Option(name, action, data)
