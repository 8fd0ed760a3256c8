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
from fracas.systems.firefight.state import Mark, Scene


class Action(NamedTuple):
    """An attack, use, move, stand, take cover or pass; or, for free, a step, hold or wait."""

    kind: str
    mark: Mark | None = None
    item: Item | None = None
    to: Point | None = None


STAND, TAKE_COVER, PASS, HOLD, WAIT = map(Action, ("stand", "take cover", "pass", "hold", "wait"))


def perform(scene: Scene, fighter: Fighter, action: Action) -> None:
    kind, mark, item, to = action
    place = fighter.place
    if kind == "hold":
        scene.queue = scene.queue[1:]
        return scene.table.tell("hold", who=fighter.name, actions=scene.actions[place])
    if kind == "wait":
        # Those who wait come back in reverse order, so the higher initiative keeps the last word.
        rest = scene.queue[1:]
        ahead = sum(each not in scene.waited for each in rest)
        scene.queue, scene.waited = (*rest[:ahead], place, *rest[ahead:]), scene.waited | {place}
        return scene.table.tell("wait", who=fighter.name)
    scene.eventful = scene.eventful or kind not in ("use", "pass")
    scene.stepped = kind == "step"
    if kind != "step":
        scene.actions[place] -= 1
    if to:
        return movement.go(scene, fighter, to, kind)
    body = scene.bodies[place]
    if body.moving:
        scene.change(fighter, moving=False)
    if item and item.uses:
        scene.change(fighter, used=tuple(count + (slot == item.slot) for slot, count in enumerate(body.used)))
    if isinstance(item, Weapon) and mark:
        return attacks.attack(scene, fighter, item, mark)
    if item and isinstance(mark, Fighter):
        scene.table.tell("use", who=fighter.name, item=item.name, target=mark.name)
        return effects.apply(scene, item.name, item.effects, mark)
    if kind == "stand":
        scene.change(fighter, fallen=False)
    elif kind == "take cover":
        scene.change(fighter, cover=True)
    return scene.table.tell(kind.replace(" ", "_"), who=fighter.name)


def is_legal(scene: Scene, fighter: Fighter, action: Action) -> bool:
    try:
        check(scene, fighter, action)
    except IllegalAction:
        return False
    return True


def check(scene: Scene, fighter: Fighter, action: Action) -> None:
    """Raises IllegalAction, with the reason, if the rules forbid it."""
    kind, mark, item, to = action
    body, who = scene.bodies[fighter.place], fighter.name
    if scene.stepped and kind in ("move", "step", "hold", "wait"):
        raise IllegalAction(
            _("{who} has taken a step, and must now take the action that it goes with", who=who)
        )
    if body.fallen and kind not in ("stand", "step", "hold", "wait"):
        raise IllegalAction(_("{who} has fallen, and must stand up first", who=who))
    if kind == "stand" and not body.fallen:
        raise IllegalAction(_("{who} has not fallen", who=who))
    if kind == "wait":
        others = [each for each in scene.queue[1:] if each not in scene.waited]
        if not any(scene.actions[each] >= scene.phase for each in others):
            raise IllegalAction(_("nobody else is left to go before {who} in this phase", who=who))
    if kind == "take cover":
        _check_cover(scene, fighter)
    if to:
        movement.check_way(scene, fighter, to, fighter.speed if kind == "move" else scene.rules.step)
    if item and mark:
        _check_item(scene, fighter, item, mark)
        _check_mark(scene, fighter, item, mark)


def _check_cover(scene: Scene, fighter: Fighter) -> None:
    if scene.bodies[fighter.place].cover:
        raise IllegalAction(_("{who} has taken cover already", who=fighter.name))
    # A scenario that maps no obstacles leaves the ground to the game master's description.
    if not scene.setup.obstacles and not fighter.is_structure:
        return
    here, terrain = scene.at[fighter.place], scene.terrain
    if not any(each.distance(here) <= scene.rules.reach + SLACK for each in terrain.covers + terrain.walls):
        raise IllegalAction(_("there is no cover within reach of {who}", who=fighter.name))


def _check_item(scene: Scene, fighter: Fighter, item: Item, mark: Mark) -> None:
    body = scene.bodies[fighter.place]
    if item.slot in body.broken:
        raise IllegalAction(_("{item} is knocked out", item=item.name))
    if not body.can_use(item):
        raise IllegalAction(_("{item} has no use left", item=item.name))
    if isinstance(item, Weapon) and not aiming.can_wield(body, item):
        raise IllegalAction(_("{who} is gravely wounded, and cannot throw", who=fighter.name))
    if isinstance(item, Device) and not item.takes_action:
        raise IllegalAction(_("{item} works all the time, and takes no action", item=item.name))
    if not _suits(fighter, item, mark):
        target = movement.point_id(mark) if isinstance(mark, tuple) else mark.name
        raise IllegalAction(_("{item} cannot be used on {target}", item=item.name, target=target))


def _suits(fighter: Fighter, item: Item, mark: Mark) -> bool:
    if isinstance(item, Weapon):
        return item.blast is not None or not (mark is fighter or isinstance(mark, tuple))
    assert isinstance(item, Device)
    if item.target == "self":
        return mark is fighter
    return isinstance(mark, Fighter) and (mark.side == fighter.side) == (item.target == "ally")


def _check_mark(scene: Scene, fighter: Fighter, item: Item, mark: Mark) -> None:
    target = movement.point_id(mark) if isinstance(mark, tuple) else mark.name
    if isinstance(mark, Fighter) and scene.bodies[mark.place].down and not mark.is_structure:
        raise IllegalAction(_("{target} is dead", target=target))
    if (isinstance(mark, Fighter) and scene.bodies[mark.place].down) or (
        isinstance(mark, Obstacle) and scene.obstacles[mark.place] == 0
    ):
        raise IllegalAction(_("{target} is destroyed", target=target))
    if isinstance(mark, Obstacle) and not mark.armour and isinstance(item, Weapon) and item.blast is None:
        raise IllegalAction(_("{target} has no armour, so nothing can destroy it", target=target))
    if aiming.has_shot(scene, fighter, item, mark):
        return
    here = scene.at[fighter.place]
    there = scene.spot(mark, here)
    if dist(here, there) <= item.range + SLACK and (wall := scene.terrain.wall_between(here, there)):
        raise IllegalAction(_("{wall} hides {target}", wall=wall.name, target=target))
    raise IllegalAction(
        _(
            "{target} is out of range: {distance} {unit} away, and {item} reaches {range} {unit}",
            target=target,
            distance=short_number(dist(here, there)),
            item=item.name,
            range=short_number(item.range),
            unit=scene.rules.unit,
        )
    )
