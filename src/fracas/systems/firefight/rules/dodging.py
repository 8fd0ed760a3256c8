"""F1. The dodge: who may, who would, and where it can end."""

from functools import partial
from math import dist
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import shown
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.distances import Point, point_id, read_point
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import aiming, damage, morale, movement, useful_steps, wounds
from fracas.systems.firefight.setup import Fighter, Weapon
from fracas.systems.firefight.state import MutableState, Status


class Dodge(NamedTuple):
    to: Point | None = None  # where it ends, if not on the spot


_ON_THE_SPOT = Dodge()


def can_dodge(status: Status) -> bool:
    """The fallen and the gravely wounded cannot dodge. F6."""
    return not (status.grave or status.fallen)


def dodge(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Fighter) -> Fighter | None:
    """A dodge costs an action, and is declared before the attack's die. Gives whoever makes it. F1, F10."""
    dodger = fight.pilot(target)
    if not fight.actions[dodger.place] or not can_dodge(fight.status[dodger.place]):
        return None
    wished = _to_cover(fight, attacker, target) if _would_dodge(fight, weapon, dodger) else None
    chosen = fight.table.choose(wished, _choice_to_dodge, fight, attacker, dodger)
    if chosen is None:
        return None
    fight.actions[dodger.place] = max(0, fight.actions[dodger.place] - 1)
    fight.moved_or_dodged |= {target.place}
    fight.table.tell("dodge", who=dodger.name, actions=fight.actions[dodger.place])
    if chosen.to:
        shelter = fight.terrain.shelter_of(chosen.to, fight.at[attacker.place])
        if shelter and not movement.is_within(fight, dodger, chosen.to, fight.rules.step):
            movement.go(fight, dodger, chosen.to, "dodge_to_cover", cover=shelter.name)
        else:
            movement.go(fight, dodger, chosen.to, "step")
    return dodger


def _would_dodge(fight: MutableState, weapon: Weapon, dodger: Fighter) -> bool:
    """Sparingly means to survive, but never at the cost of the whole turn. F7."""
    body, rules = dodger.body, fight.rules
    status, tactic = fight.status[body.place], dodger.tactics.dodge
    if tactic not in ("to survive", "sparingly"):
        return tactic != "never"
    worst = damage.forecast(rules, weapon, weapon.burst, weapon.damage, status.shields, status.protection)
    if worst.life < wounds.damage_to_kill(rules, status):
        return False
    if tactic == "to survive" or fight.actions[dodger.place] > 1:
        return True
    return not (aiming.owes_a_shot(fight, dodger) or morale.breaks(fight, body))


def _to_cover(fight: MutableState, attacker: Fighter, target: Fighter) -> Dodge:
    """The tactics carry a dodge on to the nearest cover from which the fighter can shoot back. F7."""
    terrain, here, there = fight.terrain, fight.at[target.place], fight.at[attacker.place]
    if terrain.covers and target.tactics.take_cover != "never" and not fight.status[target.place].cover:
        for _obstacle, to in _shelters(fight, attacker, target):
            in_range = any(dist(to, there) <= each.range for each in aiming.firepower(fight, target))
            if in_range and not terrain.cover_between(there, here) and not terrain.wall_between(there, to):
                return Dodge(to)
    return _ON_THE_SPOT


def _reach(fight: MutableState, dodger: Fighter) -> float:
    """A dodge that ends behind a cover or a wall may go beyond a step, though not beyond a move. F1."""
    return max(fight.rules.step, min(fight.rules.dodge_to_cover, dodger.speed))


def _shelters(fight: MutableState, attacker: Fighter, dodger: Fighter) -> list[tuple[Obstacle, Point]]:
    return fight.terrain.shelters(fight.at[dodger.place], fight.at[attacker.place], _reach(fight, dodger))


def _choice_to_dodge(fight: MutableState, attacker: Fighter, dodger: Fighter) -> Choice[Dodge | None]:
    here, there, body = fight.at[dodger.place], fight.at[attacker.place], dodger.body
    is_exposed = not (fight.status[body.place].cover or fight.terrain.cover_between(there, here))
    found = [
        useful_steps.Shelter("behind", obstacle, to)
        for obstacle, to in _shelters(fight, attacker, dodger)
        if is_exposed or obstacle.kind == "wall"
    ]
    for step in useful_steps.shelters(fight, body, attacker):
        if all(step.target is not each.target and step.to != each.to for each in found):
            found.append(step)
    options: list[Option[Dodge | None]] = [Option("yes", _ON_THE_SPOT), Option("no", None)]
    for way, target, to in {each.to: each for each in found}.values():
        kind = "step" if movement.is_within(fight, dodger, to, fight.rules.step) else "move"
        walk = {"action": kind, "way": way, "target": target.name, "to": to}
        options.append(Option(point_id(to), Dodge(to), walk))
    data = {"attacker": attacker.name, "actions": fight.actions[dodger.place], "step": fight.rules.step}
    return Choice("dodge", dodger.side, dodger.name, options, data, partial(_read, fight, attacker, dodger))


def _read(fight: MutableState, attacker: Fighter, dodger: Fighter, text: str) -> Option[Dodge | None]:
    if (to := read_point(text)) is None:
        text = _("{value} is not an option. Type yes, no, or X,Y to dodge with a step.", value=shown(text))
        raise InputError(text)
    to = fight.terrain.on_grid(to)
    is_sheltered = fight.terrain.shelter_of(to, fight.at[attacker.place])
    movement.check_way(fight, dodger, to, _reach(fight, dodger) if is_sheltered else fight.rules.step)
    return Option(point_id(to), Dodge(to))
