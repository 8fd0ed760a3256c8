"""F1. What a fighter can do when its turn comes, what forbids it, and doing it."""

from math import dist
from typing import NamedTuple

from fracas.core.errors import IllegalAction
from fracas.core.language import short_number
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import aiming, attacks, effects, movement
from fracas.systems.firefight.setup import Device, Fighter, Item, Weapon
from fracas.systems.firefight.state import MutableState, Target, name_of


class Action(NamedTuple):
    """An attack, use, move, stand, take cover or pass; or, for free, a step, hold or wait."""

    kind: str
    target: Target | None = None
    item: Item | None = None
    to: Point | None = None


STAND, TAKE_COVER, PASS, HOLD, WAIT = map(Action, ("stand", "take cover", "pass", "hold", "wait"))


def perform(fight: MutableState, fighter: Fighter, action: Action) -> None:
    """Holding, waiting and a step are free, and anything else costs an action. F1."""
    kind, place = action.kind, fighter.place
    if kind == "hold":
        fight.queue = fight.queue[1:]
        fight.table.tell("hold", who=fighter.name, actions=fight.actions[place])
    elif kind == "wait":
        _wait(fight, fighter)
    else:
        fight.made_progress |= kind not in ("use", "pass")
        fight.stepped = kind == "step"
        if not fight.stepped:
            fight.actions[place] -= 1
        if action.to:
            movement.go(fight, fighter, action.to, kind)
        else:
            _act_on_the_spot(fight, fighter, action)


def _wait(fight: MutableState, fighter: Fighter) -> None:
    """Those who wait come back in reverse order, so the higher initiative keeps the last word. F1."""
    rest = fight.queue[1:]
    ahead = sum(each not in fight.waited for each in rest)
    fight.queue = (*rest[:ahead], fighter.place, *rest[ahead:])
    fight.waited |= {fighter.place}
    fight.table.tell("wait", who=fighter.name)


def _act_on_the_spot(fight: MutableState, fighter: Fighter, action: Action) -> None:
    status, target, item = fight.status[fighter.place], action.target, action.item
    if status.moving:
        fight.change(fighter, moving=False)
    if item and item.uses:
        fight.change(fighter, used=tuple(n + (slot == item.slot) for slot, n in enumerate(status.used)))
    if isinstance(item, Weapon) and target:
        attacks.attack(fight, fighter, item, target)
    elif item and isinstance(target, Fighter):
        fight.table.tell("use", who=fighter.name, item=item.name, target=target.name)
        effects.apply(fight, item.name, item.effects, target)
    else:
        if action.kind == "stand":
            fight.change(fighter, fallen=False)
        elif action.kind == "take cover":
            fight.change(fighter, cover=True)
        fight.table.tell(action.kind.replace(" ", "_"), who=fighter.name)


def is_legal(fight: MutableState, fighter: Fighter, action: Action) -> bool:
    try:
        check(fight, fighter, action)
    except IllegalAction:
        return False
    return True


def check(fight: MutableState, fighter: Fighter, action: Action) -> None:
    """A step needs an action after it, and the fallen must stand first. Raises IllegalAction. F1, F6."""
    kind, target, item, to = action
    status, who = fight.status[fighter.place], fighter.name
    if fight.stepped and kind in ("move", "step", "hold", "wait"):
        text = _("{who} has taken a step, and must now take the action that it goes with", who=who)
        raise IllegalAction(text)
    if status.fallen and kind not in ("stand", "step", "hold", "wait"):
        raise IllegalAction(_("{who} has fallen, and must stand up first", who=who))
    if kind == "stand" and not status.fallen:
        raise IllegalAction(_("{who} has not fallen", who=who))
    if kind == "wait" and not any(fight.may_act(n) for n in fight.queue[1:] if n not in fight.waited):
        raise IllegalAction(_("nobody else is left to go before {who} in this phase", who=who))
    if kind == "take cover":
        _check_cover(fight, fighter)
    if to:
        movement.check_way(fight, fighter, to, fighter.speed if kind == "move" else fight.rules.step)
    if item and target:
        _check_item(fight, fighter, item, target)
        _check_target(fight, fighter, item, target)


def _check_cover(fight: MutableState, fighter: Fighter) -> None:
    """Taking cover needs a cover or a wall within reach. F2."""
    if fight.status[fighter.place].cover:
        raise IllegalAction(_("{who} has taken cover already", who=fighter.name))
    # A scenario that maps no obstacles leaves the ground to the game master's description.
    if not fight.setup.obstacles and not fighter.is_structure:
        return
    here, terrain = fight.at[fighter.place], fight.terrain
    if not any(each.distance(here) <= fight.rules.reach + SLACK for each in terrain.covers + terrain.walls):
        raise IllegalAction(_("there is no cover within reach of {who}", who=fighter.name))


def _check_item(fight: MutableState, fighter: Fighter, item: Item, target: Target) -> None:
    status = fight.status[fighter.place]
    if item.slot in status.broken:
        raise IllegalAction(_("{item} is knocked out", item=item.name))
    if not status.can_use(item):
        raise IllegalAction(_("{item} has no use left", item=item.name))
    if isinstance(item, Weapon) and not aiming.can_wield(status, item):
        raise IllegalAction(_("{who} is gravely wounded, and cannot throw", who=fighter.name))
    if isinstance(item, Device) and not item.takes_action:
        raise IllegalAction(_("{item} works all the time, and takes no action", item=item.name))
    if not _suits(fighter, item, target):
        raise IllegalAction(_("{item} cannot be used on {target}", item=item.name, target=name_of(target)))


def _suits(fighter: Fighter, item: Item, target: Target) -> bool:
    if isinstance(item, Weapon):
        return item.blast is not None or not (target is fighter or isinstance(target, tuple))
    assert isinstance(item, Device)
    if item.target == "self":
        return target is fighter
    return isinstance(target, Fighter) and (target.side == fighter.side) == (item.target == "ally")


def _check_target(fight: MutableState, fighter: Fighter, item: Item, target: Target) -> None:
    is_down = isinstance(target, Fighter) and fight.status[target.place].down
    if is_down and isinstance(target, Fighter) and not target.is_structure:
        raise IllegalAction(_("{target} is dead", target=target.name))
    if is_down or (isinstance(target, Obstacle) and fight.obstacles[target.place] == 0):
        raise IllegalAction(_("{target} is destroyed", target=name_of(target)))
    if isinstance(target, Obstacle) and not target.armour and isinstance(item, Weapon) and item.blast is None:
        raise IllegalAction(_("{target} has no armour, so nothing can destroy it", target=name_of(target)))
    if aiming.has_shot(fight, fighter, item, target):
        return
    here = fight.at[fighter.place]
    there = fight.spot(target, here)
    if dist(here, there) <= item.range + SLACK and (wall := fight.terrain.wall_between(here, there)):
        raise IllegalAction(_("{wall} hides {target}", wall=wall.name, target=name_of(target)))
    sizes = {"distance": short_number(dist(here, there)), "range": short_number(item.range)}
    values = sizes | {"target": name_of(target), "item": item.name, "unit": fight.rules.unit}
    text = _("{target} is out of range: {distance} {unit} away, and {item} reaches {range} {unit}", **values)
    raise IllegalAction(text)
