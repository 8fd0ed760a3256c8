"""F7. What a fighter does when nobody chooses for it. Its reactions are beside their own rules."""

from fracas.systems.firefight.rules import aiming, dodging, morale, stations, wounds
from fracas.systems.firefight.rules.actions import FLEE, HOLD, PASS, STAND, SURRENDER, Action
from fracas.systems.firefight.setup import Device, Fighter
from fracas.systems.firefight.state import MutableState
from fracas.systems.firefight.tactics import holding, targets
from fracas.systems.firefight.tactics.survey import Survey


def action(fight: MutableState, fighter: Fighter, seen: Survey) -> Action:
    """Break; else stand up; else use a device that helps; else take cover, hold, attack or close in. F7."""
    body = fighter.body
    plan: Action | None
    if body.may_break and morale.breaks(fight, body) and fight.mans(fighter, "pilot"):
        plan = _way_out(fight, fighter)
    elif fight.status[fighter.place].fallen:
        plan = STAND
    elif fighter.tactics.dodge == "reserve" and _keeps_last_action(fight, fighter):
        plan = HOLD
    else:
        plan = targets.offensive(fight, fighter, seen)
        if body.crew:
            plan = _at_station(fight, fighter, plan)
        if (fighter.usable or body.usable) and (use := _useful_device(fight, fighter, plan)):
            plan = use
        elif fighter.is_cautious and not fight.stepped:
            plan = _caution(fight, fighter, plan, seen) or plan
        plan = plan or _stunning(fight, fighter) or HOLD
    return PASS if fight.stepped and plan.kind in ("move", "flee", "hold") else plan


def _way_out(fight: MutableState, fighter: Fighter) -> Action:
    """One that would flee must be on its feet, and surrenders if it cannot move. F9."""
    if (way := fighter.body.tactics.morale) != "flee":
        return Action(way)
    return SURRENDER if not fighter.speed else STAND if fight.status[fighter.place].fallen else FLEE


def _caution(fight: MutableState, fighter: Fighter, plan: Action | None, seen: Survey) -> Action | None:
    """Cover is worth an action, but not straight after a move, nor the turn's only attack. F7."""
    status, tactics = fight.status[fighter.place], fighter.tactics
    cover = None if status.cover or tactics.take_cover == "never" else seen.into_cover
    if cover and (cover.kind == "step" or not (status.moving or aiming.owes_a_shot(fight, fighter))):
        return cover
    if tactics.hold == "never":
        return None
    if seen.shots:
        return HOLD if holding.holds_fire(fight, fighter, seen.shots) else None
    return HOLD if plan and plan.to and holding.lies_in_wait(fight, fighter) else None


def _at_station(fight: MutableState, fighter: Fighter, own: Action | None) -> Action | None:
    """A gunner fires; a pilot closes to range, then lines up and evades; an engineer mends. F10."""
    ship, status = fighter.body, fight.status[fighter.body.place]
    if own and not own.to:
        return own
    gunners, wanted = fight.at_station(ship, "gunner"), []
    if fight.mans(fighter, "pilot"):
        plans = [plan for each in gunners if (plan := targets.offensive(fight, each))]
        if move := next((each for each in plans if each.to), None):
            return move
        if plans and not status.lined_up and any(fight.actions[each.place] for each in gunners):
            wanted.append("line up")
        if not status.evading:
            wanted.append("evade")
    for task in ("mend", *wanted, "boost shields"):
        if stations.TASKS[task] in fighter.sheet.station and stations.would_help(fight, ship, task):
            return Action(task)
    return None


def _keeps_last_action(fight: MutableState, fighter: Fighter) -> bool:
    """One that has a single action a turn cannot hold it back, or it would never act."""
    is_last = fight.actions[fighter.place] == 1 and not fight.stepped
    can_dodge = fight.mans(fighter, "pilot") and dodging.can_dodge(fight.status[fighter.place])
    return is_last and can_dodge and wounds.actions_per_turn(fight, fighter) > 1


def _stunning(fight: MutableState, fighter: Fighter) -> Action | None:
    """With nothing better to do, a weapon that only stuns is worth an action."""
    for weapon in aiming.ready_weapons(fight, fighter):
        if weapon.effects.stun and weapon.blast is None:
            for enemy in fight.nearest_first(fighter, 1 - fighter.side):
                has_actions = fight.actions[wounds.stunnable(fight, enemy).place]
                if has_actions and aiming.has_shot(fight, fighter, weapon, enemy):
                    return Action("attack", enemy, weapon)
    return None


def _useful_device(fight: MutableState, fighter: Fighter, plan: Action | None) -> Action | None:
    """Sparingly, a device that never runs out leaves the turn's last action for a first attack. F7."""
    for device in fight.devices(fighter) if fighter.tactics.use != "never" else ():
        if not fight.status[device.owner].can_use(device):
            continue
        is_spared = not device.uses and fighter.tactics.use == "sparingly"
        if is_spared and plan and plan.kind not in stations.TASKS and aiming.owes_a_shot(fight, fighter):
            continue
        for target in _within_call(fight, fighter, device):
            helps = _helps(fight, fighter, device, target, on_the_move=bool(plan and plan.to))
            if helps and aiming.has_shot(fight, fighter, device, target):
                return Action("use", target, device)
    return None


def _within_call(fight: MutableState, fighter: Fighter, device: Device) -> list[Fighter]:
    if device.target == "self":
        return [fight.setup.fighters[device.owner]]
    if device.target == "enemy":
        return fight.nearest_first(fighter, 1 - fighter.side)
    # A ship passes a bonus on to its crew, who need only healing of their own.
    return fight.nearest_first(fighter, fighter.side) + (
        fight.shipmates(fighter) if device.effects.repair else []
    )


def _helps(fight: MutableState, fighter: Fighter, device: Device, target: Fighter, on_the_move: bool) -> bool:
    status, effects = fight.status[target.place], device.effects
    if target.side != fighter.side:
        if min(effects.stun, fight.actions[wounds.stunnable(fight, target).place]) > 1:
            return True
    elif (effects.repair and (2 * status.life <= target.full or status.broken != status.lost)) or (
        effects.shield_recharge and target.sheet.shields and not status.shields
    ):
        return True
    if on_the_move or not device.lasts or any(each.name == device.name for each in status.conditions):
        return False
    return bool(effects.damage_each_turn) or effects.turns > 1 or fight.actions[fighter.place] > 1
