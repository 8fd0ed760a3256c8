"""F7. What a fighter does when nobody chooses for it. Its reactions are beside their own rules."""

from collections import Counter
from math import dist, inf

from fracas.systems.firefight import aiming, attacks, damage, movement, prospects, wounds
from fracas.systems.firefight.actions import HOLD, PASS, STAND, Action, is_legal
from fracas.systems.firefight.distances import Point
from fracas.systems.firefight.profiles import Device, Fighter, Weapon
from fracas.systems.firefight.state import Scene
from fracas.systems.firefight.terrain import SLACK, length_of


def action(scene: Scene, fighter: Fighter) -> Action:
    body = scene.bodies[fighter.place]
    if body.fallen:
        return STAND
    if fighter.tactics.dodge == "reserve" and _keeps_last_action(scene, fighter):
        return HOLD
    plan = offensive(scene, fighter)
    if fighter.usable and fighter.tactics.use == "when useful":
        plan = _useful_device(scene, fighter, on_the_move=bool(plan and plan.to)) or plan
    plan = plan or _stunning(scene, fighter) or HOLD
    return PASS if scene.stepped and plan.kind in ("move", "hold") else plan


def _keeps_last_action(scene: Scene, fighter: Fighter) -> bool:
    """One that has a single action a turn cannot hold it back, or it would never act."""
    body = scene.bodies[fighter.place]
    is_last = scene.actions[fighter.place] == 1 and not scene.stepped
    return is_last and attacks.can_dodge(body) and wounds.allowance(scene.rules, fighter, body) > 1


def offensive(scene: Scene, fighter: Fighter) -> Action | None:
    """Attacks the nearest enemy that can be hurt, or else moves towards a shot."""
    weapons, at, bodies = prospects.ready_weapons(scene, fighter), scene.at, scene.bodies
    here, nearest, target = at[fighter.place], inf, None
    shots: list[Weapon] = []
    quarry = []
    for enemy in scene.setup.teams[1 - fighter.side]:
        body = bodies[enemy.place]
        if body.down or (distance := dist(here, at[enemy.place])) >= nearest - SLACK:
            continue
        if body.shields and prospects.shields_hold(scene, enemy):
            continue
        for weapon in weapons:
            if weapon.beats <= body.protection:
                continue
            quarry.append(enemy)
            if distance > weapon.range + SLACK:
                continue  # most are, and this is quicker to tell
            if aiming.has_shot(scene, fighter, weapon, enemy) and (
                weapon.blast is None or _spares_friends(scene, fighter, weapon, enemy)
            ):
                if target is not enemy:
                    nearest, target, shots = distance, enemy, []
                shots.append(weapon)
    if target is None:
        return _close_in(scene, fighter, quarry)
    if len(shots) > 1:
        shots.sort(key=lambda weapon: -_expected_damage(scene, fighter, weapon, target))
    return Action("attack", target, shots[0])


def _landings(scene: Scene, fighter: Fighter, target: Fighter, result: str) -> list[Point]:
    here, there = scene.at[fighter.place], scene.at[target.place]
    off = scene.rules.scatter.get(result)
    return [attacks.landing(here, there, off, face) for face in range(1, 7)] if off else [there]


def _spares_friends(scene: Scene, fighter: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """Whether no roll can catch the fighter or a friend in the blast."""
    radius, there = (weapon.blast or 0) + SLACK, scene.at[target.place]
    danger = radius + max(scene.rules.scatter.values())
    near = [at for each in scene.living(fighter.side) if dist(at := scene.at[each.place], there) <= danger]
    return not near or not any(
        dist(friend, centre) <= radius
        for result in aiming.RESULTS
        for centre in _landings(scene, fighter, target, result)
        for friend in near
    )


def _expected_damage(scene: Scene, fighter: Fighter, weapon: Weapon, target: Fighter) -> float:
    """To the shields and life of every enemy that it may catch, if nobody dodges."""
    rules = scene.rules

    def worth(victim: Fighter, shots: int, each: int) -> int:
        absorbed, harm = damage.forecast(rules, weapon, scene.bodies[victim.place], shots, each)
        return absorbed + harm + weapon.effects.damage_each_turn * weapon.effects.turns

    die = aiming.die_for(rules, aiming.circumstances(scene, fighter, weapon, target))
    total = 0.0
    for result, faces in Counter(aiming.result_of(rules, die, face) for face in range(1, 7)).items():
        if weapon.blast is not None:
            centres = _landings(scene, fighter, target, result)
            victims = Counter(
                each for centre in centres for each in attacks.caught(scene, centre, weapon.blast)
            )
            total += (
                faces
                * sum(worth(each, 1, weapon.damage) * times for each, times in victims.items())
                / len(centres)
            )
        elif (
            outcome := attacks.outcome_of(result, None, weapon.aim, scene.stats(target).defence, 0)
        ) == "hit":
            total += faces * worth(target, weapon.burst, weapon.damage)
        elif outcome == "graze":
            total += faces * worth(target, 1, max(0, weapon.damage - rules.graze))
    return round(total / 6, 9)


def approach(scene: Scene, fighter: Fighter, target: Fighter, length: float) -> Point:
    """Towards a fighter, and no nearer than arm's length. One that has only blasts stays out of their way."""
    rules, protection = scene.rules, scene.bodies[target.place].protection
    weapons = [each for each in prospects.ready_weapons(scene, fighter) if each.beats > protection]
    keep_off = (rules.reach or min((each.range for each in weapons), default=0)) / 2
    if weapons and all(each.blast is not None for each in weapons):
        safe = max(rules.scatter.values()) + scene.terrain.margin
        keep_off = min(min((each.blast or 0) + safe, each.range - scene.terrain.margin) for each in weapons)
    return movement.towards(scene, fighter, scene.at[target.place], length, max(0, keep_off))


def _close_in(scene: Scene, fighter: Fighter, quarry: list[Fighter]) -> Action | None:
    """Makes for the enemy that is the shortest walk away. With no way round a wall, it breaks the wall."""
    here, terrain = scene.at[fighter.place], scene.terrain

    def walk(enemy: Fighter) -> tuple[bool, float]:
        route = terrain.route(here, scene.at[enemy.place])
        return route is None, round(length_of(route or (here, scene.at[enemy.place])), 6)

    for (walled_off, _length), _place, enemy in sorted(
        (walk(each), each.place, each) for each in set(quarry)
    ):
        wall = terrain.wall_between(here, scene.at[enemy.place])
        if wall and wall.armour and (walled_off or not fighter.speed):
            for weapon in prospects.ready_weapons(scene, fighter):
                breaks = damage.layers(weapon, weapon.damage, 0, wall.protection)[1] and weapon.blast is None
                if breaks and aiming.has_shot(scene, fighter, weapon, wall):
                    return Action("attack", wall, weapon)
        to = approach(scene, fighter, enemy, fighter.speed)
        # Rounding can leave a sliver of the way, which is not worth an action.
        if to != here and dist(here, to) >= min(terrain.margin, fighter.speed) / 4:
            return Action("move", enemy, None, to)
    return None


def _stunning(scene: Scene, fighter: Fighter) -> Action | None:
    """With nothing better to do, a weapon that only stuns is worth an action."""
    for weapon in prospects.ready_weapons(scene, fighter):
        if weapon.effects.stun and weapon.blast is None:
            for enemy in by_distance(scene, fighter, scene.living(1 - fighter.side)):
                if scene.actions[enemy.place] and aiming.has_shot(scene, fighter, weapon, enemy):
                    return Action("attack", enemy, weapon)
    return None


def by_distance(scene: Scene, fighter: Fighter, others: list[Fighter]) -> list[Fighter]:
    return sorted(others, key=lambda each: round(dist(scene.at[fighter.place], scene.at[each.place]), 6))


def _useful_device(scene: Scene, fighter: Fighter, on_the_move: bool) -> Action | None:
    for device in fighter.usable:
        if scene.bodies[fighter.place].can_use(device):
            side = 1 - fighter.side if device.target == "enemy" else fighter.side
            for target in (
                [fighter] if device.target == "self" else by_distance(scene, fighter, scene.living(side))
            ):
                use = Action("use", target, device)
                if _helps(scene, fighter, device, target, on_the_move) and is_legal(scene, fighter, use):
                    return use
    return None


def _helps(scene: Scene, fighter: Fighter, device: Device, target: Fighter, on_the_move: bool) -> bool:
    body, effects = scene.bodies[target.place], device.effects
    if target.side != fighter.side:
        if min(effects.stun, scene.actions[target.place]) > 1:
            return True
    elif (effects.repair and (2 * body.life <= target.full or body.broken != body.lost)) or (
        effects.shield_recharge and target.sheet.shields and not body.shields
    ):
        return True
    if on_the_move or not effects.lasting() or any(each.name == device.name for each in body.conditions):
        return False
    return bool(effects.damage_each_turn) or effects.turns > 1 or scene.actions[fighter.place] > 1
