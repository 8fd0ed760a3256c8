"""F7. What a fighter does when nobody chooses for it. Its reactions are beside their own rules."""

from fracas.systems.firefight.rules import aiming, dodging, wounds
from fracas.systems.firefight.rules.actions import HOLD, PASS, STAND, Action, is_legal
from fracas.systems.firefight.setup import Device, Fighter
from fracas.systems.firefight.state import MutableState
from fracas.systems.firefight.tactics import targets


def action(fight: MutableState, fighter: Fighter) -> Action:
    """Stand up; else use a device that helps; else attack or close in; else stun; else hold. F7."""
    status = fight.status[fighter.place]
    if status.fallen:
        return STAND
    if fighter.sheet.tactics.dodge == "reserve" and _keeps_last_action(fight, fighter):
        return HOLD
    plan = targets.offensive(fight, fighter)
    if fighter.usable and fighter.sheet.tactics.use == "when useful":
        plan = _useful_device(fight, fighter, on_the_move=bool(plan and plan.to)) or plan
    plan = plan or _stunning(fight, fighter) or HOLD
    return PASS if fight.stepped and plan.kind in ("move", "hold") else plan


def _keeps_last_action(fight: MutableState, fighter: Fighter) -> bool:
    """One that has a single action a turn cannot hold it back, or it would never act."""
    status = fight.status[fighter.place]
    is_last = fight.actions[fighter.place] == 1 and not fight.stepped
    return is_last and dodging.can_dodge(status) and wounds.actions_per_turn(fight.rules, fighter, status) > 1


def _stunning(fight: MutableState, fighter: Fighter) -> Action | None:
    """With nothing better to do, a weapon that only stuns is worth an action."""
    for weapon in aiming.ready_weapons(fight, fighter):
        if weapon.effects.stun and weapon.blast is None:
            for enemy in fight.nearest_first(fighter, 1 - fighter.side):
                if fight.actions[enemy.place] and aiming.has_shot(fight, fighter, weapon, enemy):
                    return Action("attack", enemy, weapon)
    return None


def _useful_device(fight: MutableState, fighter: Fighter, on_the_move: bool) -> Action | None:
    for device in fighter.usable:
        if fight.status[fighter.place].can_use(device):
            side = 1 - fighter.side if device.target == "enemy" else fighter.side
            for target in [fighter] if device.target == "self" else fight.nearest_first(fighter, side):
                use = Action("use", target, device)
                if _helps(fight, fighter, device, target, on_the_move) and is_legal(fight, fighter, use):
                    return use
    return None


def _helps(fight: MutableState, fighter: Fighter, device: Device, target: Fighter, on_the_move: bool) -> bool:
    status, effects = fight.status[target.place], device.effects
    if target.side != fighter.side:
        if min(effects.stun, fight.actions[target.place]) > 1:
            return True
    elif (effects.repair and (2 * status.life <= target.full or status.broken != status.lost)) or (
        effects.shield_recharge and target.sheet.shields and not status.shields
    ):
        return True
    if on_the_move or not effects.lasting() or any(each.name == device.name for each in status.conditions):
        return False
    return bool(effects.damage_each_turn) or effects.turns > 1 or fight.actions[fighter.place] > 1
