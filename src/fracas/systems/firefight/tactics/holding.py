"""F7. When the tactics hold an action for a later phase."""

from math import dist

from fracas.systems.firefight.geometry.terrain import SLACK
from fracas.systems.firefight.rules import aiming
from fracas.systems.firefight.setup import Fighter, Weapon
from fracas.systems.firefight.state import MutableState
from fracas.systems.firefight.tactics.survey import Shots, longest_range


def holds_fire(fight: MutableState, fighter: Fighter, shots: Shots) -> bool:
    """Until phase 1, it holds if its own move spoils a shot, or if all its targets are charging. F7."""
    if fight.phase == 1:
        return False
    has_moved = fighter.body.place in fight.moved_or_dodged
    if has_moved and any(_is_spoilt_by_moving(fight, fighter, shots[each][0], each) for each in shots):
        return True
    for enemy, weapons in shots.items():
        if not (fight.status[enemy.place].moving and _is_charging(fight, fighter, weapons, enemy)):
            return False
    return True


def _is_spoilt_by_moving(fight: MutableState, fighter: Fighter, weapon: Weapon, enemy: Fighter) -> bool:
    now = aiming.circumstances(fight, fighter, weapon, enemy)
    later = tuple(each for each in now if each != "attacker_moved")
    return aiming.DICE.index(aiming.die_in(fight.rules, later)) < aiming.DICE.index(
        aiming.die_in(fight.rules, now)
    )


def _is_charging(fight: MutableState, fighter: Fighter, weapons: tuple[Weapon, ...], enemy: Fighter) -> bool:
    """Whether an enemy on the move must come to point blank before it can attack, and is not there yet."""
    point_blank = max(0 if each.melee else each.range / 2 for each in weapons)
    distance = dist(fight.at[fighter.place], fight.at[enemy.place])
    is_coming = not fight.status[enemy.place].fleeing and longest_range(enemy) <= point_blank
    return is_coming and 0 < point_blank < distance - SLACK


def lies_in_wait(fight: MutableState, fighter: Fighter) -> bool:
    """One that has taken cover and has no shot stays there while an enemy is coming. F7."""
    if not fight.status[fighter.body.place].cover or (fight.phase == 1 and not fight.made_progress):
        return False
    enemies = (fight.status[each.place] for each in fight.living(1 - fighter.side))
    return any(each.moving and not each.fleeing for each in enemies)
