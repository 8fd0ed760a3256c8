"""The actions that are offered to a player, each with the id that a saved fight keeps."""

from collections.abc import Iterator
from functools import partial

from fracas.core.events import Json
from fracas.core.table import Choice, Option
from fracas.systems.firefight import aiming, attacks, movement, prospects, tactics
from fracas.systems.firefight.actions import HOLD, PASS, STAND, TAKE_COVER, WAIT, Action, check, is_legal
from fracas.systems.firefight.orders import Order, heading, read_order
from fracas.systems.firefight.profiles import Fighter, Weapon
from fracas.systems.firefight.state import Scene


def choice_of_action(scene: Scene, fighter: Fighter, tactic: Action) -> Choice[Action]:
    orders = [order for order in _sensible(scene, fighter) if is_legal(scene, fighter, order.action)]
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
    enemies = tactics.by_distance(scene, fighter, scene.living(1 - fighter.side))
    yield Order(STAND)
    for weapon in scene.stats(fighter).weapons:
        yield from (Order(Action("attack", enemy, weapon)) for enemy in enemies)
    for device in fighter.usable:
        yield from (Order(Action("use", target, device)) for target in scene.everyone())
    for weapon in scene.stats(fighter).weapons:
        yield from (Order(Action("attack", each, weapon)) for each in scene.terrain.obstacles if each.armour)
    for enemy in enemies:
        step = heading(scene, fighter, "step", "towards", enemy)
        if _betters_a_shot(scene, fighter, step.action, enemy):
            yield step
    yield from (heading(scene, fighter, "move", "towards", enemy) for enemy in enemies)
    yield heading(scene, fighter, "move", "away from", enemies[0])
    for obstacle in scene.terrain.covers + scene.terrain.walls:
        if obstacle.distance(scene.at[fighter.place]) <= fighter.speed:
            yield heading(scene, fighter, "move", "behind", obstacle)
    yield from map(Order, (TAKE_COVER, PASS) if scene.stepped else (TAKE_COVER, HOLD, WAIT))


def _betters_a_shot(scene: Scene, fighter: Fighter, step: Action, enemy: Fighter) -> bool:
    after = Scene(scene.setup, scene.state())
    after.put(fighter, step.to or scene.at[fighter.place])

    def rank(where: Scene, weapon: Weapon) -> int:
        if not aiming.has_shot(where, fighter, weapon, enemy):
            return len(aiming.DICE)
        return aiming.DICE.index(
            aiming.die_for(scene.rules, aiming.circumstances(where, fighter, weapon, enemy))
        )

    return not scene.bodies[fighter.place].fallen and any(
        rank(after, weapon) < rank(scene, weapon) for weapon in prospects.ready_weapons(scene, fighter)
    )


def _option(scene: Scene, fighter: Fighter, order: Order) -> Option[Action]:
    kind, mark, item, to = action = order.action
    target = movement.point_id(mark) if isinstance(mark, tuple) else mark.name if mark else None
    data: Json = {"action": kind}
    name = kind
    if isinstance(item, Weapon) and mark:
        name = f"throw {item.name} at {target}" if item.thrown else f"attack {target} with {item.name}"
        data |= attacks.describe(scene, fighter, item, mark)
    elif item:
        name = f"use {item.name} on {target}"
        data |= {"item": item.name, "target": target}
    elif to:
        name = f"{kind} {order.way} {target or movement.point_id(to)}"
        data |= {"way": order.way, "target": target, "to": to}
    return Option(name, action, data)
