"""F10. What a ship's pilot and engineers can do, beyond moving it and using its equipment."""

from fracas.systems.firefight.rules import aiming, effects
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import MutableState

TASKS = {"line up": "pilot", "evade": "pilot", "mend": "engineer", "boost shields": "engineer"}
_POINTS = {"failure": 0, "mixed": 1, "success": 2}


def die_for(fight: MutableState, fighter: Fighter, task: str) -> str:
    """An expert at the station rolls the easy die, and one with no bonus the hard die. F10."""
    bonus = fighter.bonus_in(fighter.skill_at(TASKS[task]))
    return "easy" if bonus >= fight.rules.options.expert_skill else "normal" if bonus > 0 else "hard"


def power_left(fight: MutableState, ship: Fighter) -> int:
    """In one fight, boosts can give back a ship's full shields only so many times. F10."""
    return max(
        0, fight.rules.options.reserve_power * ship.sheet.shields - fight.status[ship.place].power_used
    )


def would_help(fight: MutableState, ship: Fighter, task: str) -> bool:
    status = fight.status[ship.place]
    if task == "mend":
        return status.broken != status.lost
    if task == "boost shields":
        return status.shields < ship.sheet.shields and power_left(fight, ship) > 0
    return ship.speed > 0 and (status.evading if task == "evade" else status.lined_up) < _POINTS["success"]


def perform(fight: MutableState, fighter: Fighter, task: str) -> None:
    """A task is worth 2 on a success and 1 on a mixed result: attacks, pieces or points of shields. F10."""
    table, ship, die = fight.table, fighter.body, die_for(fight, fighter, task)
    table.tell("task", who=fighter.name, ship=ship.name, task=task, die=die)
    points = _POINTS[aiming.roll(table, fight.rules, task.replace(" ", "_"), fighter.name, die)]
    status = fight.status[ship.place]
    if status.down:  # by a ruling
        return
    if task == "mend":
        fight.made_progress = True  # a failure can be tried again
        for _piece in range(points):
            effects.mend(fight, ship)
    elif task == "boost shields":
        points = min(points, ship.sheet.shields - status.shields, power_left(fight, ship))
        fight.change(ship, power_used=status.power_used + points)
        effects.recharge(fight, ship, points)
    elif points > getattr(status, key := "evading" if task == "evade" else "lined_up"):
        fight.change(ship, **{key: points})
        table.tell(key, who=ship.name, attacks=points)
