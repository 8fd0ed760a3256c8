"""The actions that are offered to a player, each with the id that a saved fight keeps."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import dist

from fracas.core.events import Json
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.distances import Point, point_id
from fracas.systems.firefight.geometry.terrain import Obstacle, along
from fracas.systems.firefight.rules import aiming, attacks, effects, morale, stations, useful_steps
from fracas.systems.firefight.rules.actions import (
    FLEE,
    HOLD,
    PASS,
    STAND,
    SURRENDER,
    TAKE_COVER,
    WAIT,
    Action,
    check,
    is_legal,
)
from fracas.systems.firefight.setup import Device, Fighter, Weapon
from fracas.systems.firefight.state import MutableState, Target, name_of
from fracas.systems.firefight.tactics.commands import Command, read_command, walk


def choice_of_action(fight: MutableState, fighter: Fighter, tactic: Action) -> Choice[Action]:
    commands, walks = [], {(tactic.kind, tactic.to)}
    for command in _sensible(fight, fighter):
        route = command.action.kind, command.action.to
        # Of the ways to name one walk, the first will do.
        is_new = command.action == tactic or not command.action.to or route not in walks
        if command.way == "behind" and command.action[:2] == tactic[:2]:
            continue  # the tactics have picked their own spot there
        if is_new and is_legal(fight, fighter, command.action):
            commands.append(command)
            walks.add(route)
    if all(command.action != tactic for command in commands):
        way = "behind" if isinstance(tactic.target, Obstacle) else "towards"
        commands.insert(0, Command(tactic, way if tactic.to else ""))
    data: Json = {"actions": fight.actions[fighter.place], "speed": fighter.speed, "step": fight.rules.step}
    options = [_option(fight, fighter, command) for command in commands]
    data["unit"] = fight.rules.unit
    return Choice("action", fighter.side, fighter.name, options, data, partial(_typed, fight, fighter))


def _typed(fight: MutableState, fighter: Fighter, text: str) -> Option[Action]:
    command = read_command(fight, fighter, text)
    check(fight, fighter, command.action)
    return _option(fight, fighter, command)


def _sensible(fight: MutableState, fighter: Fighter) -> Iterator[Command]:
    """Others, such as a shot at a friend or a move to any point, can be typed."""
    enemies = fight.nearest_first(fighter, 1 - fighter.side)
    weapons = aiming.ready_weapons(fight, fighter)
    uses = [
        (device, target)
        for device in fight.devices(fighter)
        for target in fight.everyone()
        if fight.status[device.owner].can_use(device) and effects.would_change(fight, device.effects, target)
    ]
    yield Command(STAND)
    for weapon in weapons:
        aims: list[Target] = [*enemies, *_between_enemies(fight, weapon, enemies)]
        yield from (Command(Action("attack", target, weapon)) for target in aims)
    yield from (Command(Action("use", target, device)) for device, target in uses)
    for weapon in weapons:
        yield from (
            Command(Action("attack", each, weapon)) for each in fight.terrain.obstacles if each.armour
        )
    yield from (Command(Action(task)) for task in stations.TASKS)
    yield from _steps(fight, fighter, enemies)
    yield from _moves(fight, fighter, enemies, uses)
    if fight.status[fighter.body.place].fleeing or morale.is_shaken(fight, fighter.body):
        yield from map(Command, (FLEE, SURRENDER))
    yield from map(Command, (TAKE_COVER, PASS) if fight.stepped else (TAKE_COVER, HOLD, WAIT))


def _steps(fight: MutableState, fighter: Fighter, enemies: list[Fighter]) -> Iterator[Command]:
    if not fight.status[fighter.place].fallen:
        for enemy in enemies:
            step = walk(fight, fighter, "step", "towards", enemy)
            if step.action.to and useful_steps.betters_a_shot(fight, fighter, step.action.to, enemy):
                yield step
    for way, target, to in useful_steps.shelters(fight, fighter, enemies[0]):
        yield Command(Action("step", target, None, to), way)


def _moves(
    fight: MutableState, fighter: Fighter, enemies: list[Fighter], uses: list[tuple[Device, Fighter]]
) -> Iterator[Command]:
    yield from (walk(fight, fighter, "move", "towards", enemy) for enemy in enemies)
    yield walk(fight, fighter, "move", "away from", enemies[0])
    for device, other in uses:
        is_for_a_friend = device.target == "ally" and other.side == fighter.side
        if is_for_a_friend and not aiming.has_shot(fight, fighter, device, other):
            yield walk(fight, fighter, "move", "towards", other)
    for obstacle in fight.terrain.covers + fight.terrain.walls:
        if obstacle.distance(fight.at[fighter.place]) <= 2 * fighter.speed:
            yield walk(fight, fighter, "move", "behind", obstacle)


def _between_enemies(fight: MutableState, weapon: Weapon, enemies: list[Fighter]) -> Iterator[Point]:
    """The midpoints from which a blast catches a group that no throw at one of them would."""
    if (radius := weapon.blast) is None:
        return
    spots = [fight.at[enemy.place] for enemy in enemies]
    groups = [{*attacks.caught(fight, spot, radius)} & {*enemies} for spot in spots]
    for first, second in combinations(spots, 2):
        if radius < dist(first, second) <= 2 * radius:
            middle = fight.terrain.on_grid(along(first, second, dist(first, second) / 2))
            group = {*attacks.caught(fight, middle, radius)} & {*enemies}
            if not any(group <= each for each in groups):
                groups.append(group)
                yield middle


def _option(fight: MutableState, fighter: Fighter, command: Command) -> Option[Action]:
    kind, target, item, to = action = command.action
    named = name_of(target) if target else None
    data: Json = {"action": kind}
    name = kind
    if isinstance(item, Weapon) and target:
        name = f"throw {item.name} at {named}" if item.thrown else f"attack {named} with {item.name}"
        data |= attacks.describe(fight, fighter, item, target)
        if item.blast is not None:
            data["catches"] = [each.name for each in attacks.struck_by_blast(fight, data["at"], item.blast)]
    elif item:
        name = f"use {item.name} on {named}"
        data |= {"item": item.name, "target": named}
    elif to:
        name = f"{kind} {command.way} {named or point_id(to)}"
        data |= {"way": command.way, "target": named, "to": to}
    elif kind in stations.TASKS:
        data["die"] = stations.die_for(fight, fighter, kind)
    return Option(name, action, data)
