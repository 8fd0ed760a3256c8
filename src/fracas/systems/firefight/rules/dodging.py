"""F1. The dodge: who may, who would, and where it can step to."""

from functools import partial
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import shown
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.distances import Point, point_id, read_point
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import damage, movement, useful_steps, wounds
from fracas.systems.firefight.setup import Fighter, Weapon
from fracas.systems.firefight.state import MutableState, Status


class Dodge(NamedTuple):
    to: Point | None = None  # its step, if it takes one


_ON_THE_SPOT = Dodge()


def can_dodge(status: Status) -> bool:
    """The fallen and the gravely wounded cannot dodge. F6."""
    return not (status.grave or status.fallen)


def dodges(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """A dodge is a reaction that costs an action, and is declared before the attack's die. F1."""
    status, tactic, rules = fight.status[target.place], target.sheet.tactics.dodge, fight.rules
    if not fight.actions[target.place] or not can_dodge(status):
        return False
    wished = tactic != "never"
    if tactic == "to survive":
        worst = damage.forecast(rules, weapon, weapon.burst, weapon.damage, status.shields, status.protection)
        wished = worst.life >= wounds.damage_to_kill(rules, status)
    dodge = fight.table.choose(_ON_THE_SPOT if wished else None, _choice_to_dodge, fight, attacker, target)
    if dodge is None:
        return False
    fight.actions[target.place] = max(0, fight.actions[target.place] - 1)
    fight.moved_or_dodged |= {target.place}
    fight.table.tell("dodge", who=target.name, actions=fight.actions[target.place])
    if dodge.to:
        movement.go(fight, target, dodge.to, "step")
    return True


def _choice_to_dodge(fight: MutableState, attacker: Fighter, target: Fighter) -> Choice[Dodge | None]:
    options: list[Option[Dodge | None]] = [Option("yes", _ON_THE_SPOT), Option("no", None)]
    for shelter in useful_steps.shelters(fight, target, attacker):
        step = {"action": "step", "way": shelter.way, "target": shelter.target.name, "to": shelter.to}
        options.append(Option(point_id(shelter.to), Dodge(shelter.to), step))
    data = {"attacker": attacker.name, "actions": fight.actions[target.place], "step": fight.rules.step}
    return Choice("dodge", target.side, target.name, options, data, partial(_read_dodge, fight, target))


def _read_dodge(fight: MutableState, target: Fighter, text: str) -> Option[Dodge | None]:
    if (to := read_point(text)) is None:
        text = _("{value} is not an option. Type yes, no, or X,Y to dodge with a step.", value=shown(text))
        raise InputError(text)
    to = fight.terrain.on_grid(to)
    movement.check_way(fight, target, to, fight.rules.step)
    return Option(point_id(to), Dodge(to))
