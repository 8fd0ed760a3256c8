"""F1. What a fighter can do when its turn comes, what forbids it, and doing it."""

from math import dist
from typing import NamedTuple

from fracas.core.errors import IllegalAction
from fracas.core.language import short_number
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import aiming, attacks, effects, morale, movement, stations, wounds
from fracas.systems.firefight.setup import Device, Fighter, Item, Weapon
from fracas.systems.firefight.state import MutableState, Target, name_of


class Action(NamedTuple):
    """An attack, use, move, flight, task, stand, take cover, pass or giving up; or a step, hold or wait."""

    kind: str
    target: Target | None = None
    item: Item | None = None
    to: Point | None = None


STAND, TAKE_COVER, PASS, HOLD, WAIT = map(Action, ("stand", "take cover", "pass", "hold", "wait"))
FLEE, SURRENDER = Action("flee"), Action("surrender")
AT_RANDOM = Action("attack at random")  # a die turns it into an attack before it is performed

_FOR_THE_PILOT = ("move", "step", "take cover", "flee", *morale.FATES)
_PROGRESS = ("attack", "move", "step", "stand", "take cover", "flee", *morale.FATES)


def perform(fight: MutableState, fighter: Fighter, action: Action) -> None:
    """Holding, waiting and a step are free, and anything else costs an action. F1."""
    kind, place = action.kind, fighter.place
    if kind == "hold":
        fight.queue = fight.queue[1:]
        fight.table.tell("hold", who=fighter.name, actions=fight.actions[place])
    elif kind == "wait":
        _wait(fight, fighter)
    else:
        fight.made_progress |= kind in _PROGRESS
        fight.stepped = kind == "step"
        if not fight.stepped:
            fight.actions[place] = max(0, fight.actions[place] - 1)
        if kind == "flee":
            morale.flee(fight, fighter)
            return
        if fight.status[fighter.body.place].fleeing and fight.mans(fighter, "pilot"):
            fight.change(fighter.body, fleeing=0)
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
    kind, target, item, _to = action
    body = fighter.body
    if fight.status[body.place].moving and fight.mans(fighter, "pilot"):
        fight.change(body, moving=False)
    if item and item.uses:
        used = tuple(n + (slot == item.slot) for slot, n in enumerate(fight.status[item.owner].used))
        fight.change(fight.setup.fighters[item.owner], used=used)
    if isinstance(item, Weapon) and target:
        attacks.attack(fight, fighter, item, target)
    elif item and isinstance(target, Fighter):
        fight.table.tell("use", who=fighter.name, item=item.name, target=target.name)
        effects.apply(fight, item.name, item.effects, target)
    elif kind in stations.TASKS:
        stations.perform(fight, fighter, kind)
    elif kind in morale.FATES:
        wounds.leave(fight, body, morale.FATES[kind])
    elif kind == "take cover":
        fight.change(body, cover=True)
        fight.table.tell("take_cover", who=body.name)
    else:
        if kind == "stand":
            fight.change(fighter, fallen=False)
        fight.table.tell(kind, who=fighter.name)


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
    if fight.stepped and kind in ("move", "flee", "step", "hold", "wait"):
        text = _("{who} has taken a step, and must now take the action that it goes with", who=who)
        raise IllegalAction(text)
    if status.fallen and kind not in ("stand", "step", "hold", "wait", *morale.FATES):
        raise IllegalAction(_("{who} has fallen, and must stand up first", who=who))
    if kind == "stand" and not status.fallen:
        raise IllegalAction(_("{who} has not fallen", who=who))
    if kind == "wait" and not any(fight.may_act(n) for n in fight.queue[1:] if n not in fight.waited):
        raise IllegalAction(_("nobody else is left to go before {who} in this phase", who=who))
    if kind in _FOR_THE_PILOT and not fight.mans(fighter, "pilot"):
        raise IllegalAction(_("that is for {who}, who is the pilot", who=fight.pilot(fighter.body).name))
    if kind == "flee" and not fighter.speed:
        raise IllegalAction(_("{who} cannot move, and so cannot flee", who=fighter.body.name))
    if kind in stations.TASKS:
        _check_task(fight, fighter, kind)
    if kind == "take cover":
        _check_cover(fight, fighter.body)
    if to:
        movement.check_way(fight, fighter, to, fighter.speed if kind == "move" else fight.rules.step)
    if item and target:
        _check_item(fight, fighter, item, target)
        _check_target(fight, fighter, item, target)


def _check_task(fight: MutableState, fighter: Fighter, task: str) -> None:
    station, ship = stations.TASKS[task], fighter.body
    if station not in fighter.sheet.station:
        if station == "pilot":
            raise IllegalAction(_("only the pilot of a vehicle or ship can do that"))
        raise IllegalAction(_("only an engineer aboard a vehicle or ship can do that"))
    if task == "boost shields" and ship.sheet.shields and not stations.power_left(fight, ship):
        raise IllegalAction(_("{ship} has no reserve power left", ship=ship.name))
    if not stations.would_help(fight, ship, task):
        raise IllegalAction(_("that would do nothing for {ship} just now", ship=ship.name))


def _check_cover(fight: MutableState, fighter: Fighter) -> None:
    """Taking cover needs a cover or a wall within reach. F2."""
    if fight.status[fighter.place].cover:
        raise IllegalAction(_("{who} has taken cover already", who=fighter.name))
    # A scenario that maps no obstacles leaves the ground to the game master's description.
    if not fight.setup.obstacles and not fighter.is_structure:
        return
    if not fight.terrain.near(fight.at[fighter.place], fight.rules.reach):
        raise IllegalAction(_("there is no cover within reach of {who}", who=fighter.name))


def _check_item(fight: MutableState, fighter: Fighter, item: Item, target: Target) -> None:
    status = fight.status[item.owner]
    if item.slot in status.broken:
        raise IllegalAction(_("{item} is knocked out", item=item.name))
    if not status.can_use(item):
        raise IllegalAction(_("{item} has no use left", item=item.name))
    if item.thrown and status.grave:
        raise IllegalAction(_("{who} is gravely wounded, and cannot throw", who=fighter.name))
    if isinstance(item, Device) and not item.takes_action:
        raise IllegalAction(_("{item} works all the time, and takes no action", item=item.name))
    if not _suits(fighter, item, target):
        raise IllegalAction(_("{item} cannot be used on {target}", item=item.name, target=name_of(target)))


def _suits(fighter: Fighter, item: Item, target: Target) -> bool:
    if isinstance(item, Weapon):
        return item.blast is not None or not (target is fighter.body or isinstance(target, tuple))
    assert isinstance(item, Device)
    if item.target == "self":
        return isinstance(target, Fighter) and target.place == item.owner
    return isinstance(target, Fighter) and (target.side == fighter.side) == (item.target == "ally")


def _check_target(fight: MutableState, fighter: Fighter, item: Item, target: Target) -> None:
    fate = fight.status[target.place].fate if isinstance(target, Fighter) else "standing"
    if fate == "dead":
        raise IllegalAction(_("{target} is dead", target=name_of(target)))
    if fate == "destroyed" or (isinstance(target, Obstacle) and fight.obstacles[target.place] == 0):
        raise IllegalAction(_("{target} is destroyed", target=name_of(target)))
    if fate != "standing":
        raise IllegalAction(_("{target} is out of the fight", target=name_of(target)))
    if (
        isinstance(target, Fighter)
        and target.ship
        and (isinstance(item, Weapon) or target.ship != fighter.body)
    ):
        raise IllegalAction(
            _("{target} is out of reach, aboard {ship}", target=target.name, ship=target.ship.name)
        )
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
