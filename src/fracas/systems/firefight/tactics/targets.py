"""F7. What a fighter does when nobody chooses for it. Its reactions are beside their own rules."""

from math import dist

from fracas.core.caching import cached
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK
from fracas.systems.firefight.rules import aiming, attacks, damage, endings, wounds
from fracas.systems.firefight.rules.actions import HOLD, PASS, STAND, Action, is_legal
from fracas.systems.firefight.setup import Device, Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import Scene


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
    weapons, bodies = endings.ready_weapons(scene, fighter), scene.bodies
    quarry: list[Fighter] = []
    for distance, enemy in scene.enemies_in_order(fighter):
        body = bodies[enemy.place]
        if body.down or (body.shields and endings.shields_hold(scene, enemy)):
            continue
        can_be_hurt, shots = False, []
        for weapon in weapons:
            if weapon.beats > body.protection:
                can_be_hurt = True
                if distance <= weapon.range + SLACK and _has_safe_shot(scene, fighter, weapon, enemy):
                    shots.append(weapon)
        if shots:
            best = _best_weapon(scene, fighter, shots, enemy) if len(shots) > 1 else shots[0]
            return Action("attack", enemy, best)
        if can_be_hurt:
            quarry.append(enemy)
    return _close_in(scene, fighter, quarry) or _stripping(scene, fighter)


def _stripping(scene: Scene, fighter: Fighter) -> Action | None:
    """A weapon too weak to wound can still wear shields down for a friend's."""
    weapons = [
        each
        for each in endings.ready_weapons(scene, fighter)
        if each.damage and each.blast is None and not each.effects.bypass_shields
    ]
    quarry = [
        enemy
        for _distance, enemy in scene.enemies_in_order(fighter)
        if weapons
        and not scene.bodies[enemy.place].down
        and endings.worth_stripping(scene, fighter, enemy)
        and not endings.shields_hold(scene, enemy)
    ]
    for enemy in quarry:
        if shots := [each for each in weapons if aiming.has_shot(scene, fighter, each, enemy)]:
            return Action("attack", enemy, _best_weapon(scene, fighter, shots, enemy))
    return _close_in(scene, fighter, quarry)


def _has_safe_shot(scene: Scene, fighter: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """At a target that is in range."""
    if scene.terrain.walls and not aiming.has_shot(scene, fighter, weapon, target):
        return False
    return weapon.blast is None or _spares_friends(scene, fighter, weapon, target)


def _best_weapon(scene: Scene, fighter: Fighter, weapons: list[Weapon], target: Fighter) -> Weapon:
    return max(weapons, key=lambda weapon: round(_expected_damage(scene, fighter, weapon, target), 9))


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
    rules, body = scene.rules, scene.bodies[target.place]
    die = aiming.die_for(rules, aiming.circumstances(scene, fighter, weapon, target))
    if weapon.blast is None:
        return _expected_of_shots(
            rules, weapon, die, scene.stats(target).defence, body.shields, body.protection
        )
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        centres = _landings(scene, fighter, target, result)
        for centre in centres:
            for victim in attacks.caught(scene, centre, weapon.blast):
                body = scene.bodies[victim.place]
                worth = _worth(rules, weapon, 1, weapon.damage, body.shields, body.protection)
                total += chance * worth / len(centres)
    return total


@cached
def _expected_of_shots(
    rules: HouseRules, weapon: Weapon, die: str, defence: int, shields: int, protection: int
) -> float:
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        outcome = attacks.outcome_of(result, None, weapon.aim, defence, 0)
        if outcome in attacks.HITS:
            shots, each = attacks.shots_that_hit(rules, weapon, outcome, weapon.damage)
            total += chance * _worth(rules, weapon, shots, each, shields, protection)
    return total


def _worth(rules: HouseRules, weapon: Weapon, shots: int, each: int, shields: int, protection: int) -> int:
    lasting = weapon.effects.damage_each_turn * weapon.effects.turns
    return sum(damage.forecast(rules, weapon, shots, each, shields, protection)) + lasting


def approach(scene: Scene, fighter: Fighter, target: Fighter, length: float) -> Point:
    weapons, protection = endings.ready_weapons(scene, fighter), scene.bodies[target.place].protection
    keep_off = _distance_to_keep(scene.rules, scene.terrain.margin, weapons, protection)
    return scene.terrain.towards(scene.at[fighter.place], scene.at[target.place], length, keep_off)


@cached
def _distance_to_keep(rules: HouseRules, margin: float, ready: tuple[Weapon, ...], protection: int) -> float:
    """Arm's length. A fighter that has only blasts stays out of their way."""
    weapons = [each for each in ready if each.beats > protection]
    if weapons and all(each.blast is not None for each in weapons):
        safe = max(rules.scatter.values()) + margin
        return max(0, min(min((each.blast or 0) + safe, each.range - margin) for each in weapons))
    return (rules.reach or min((each.range for each in weapons), default=0)) / 2


def _close_in(scene: Scene, fighter: Fighter, quarry: list[Fighter]) -> Action | None:
    """Makes for the enemy that is the shortest walk away. With no way round a wall, it breaks the wall."""
    at, terrain = scene.at, scene.terrain
    here = at[fighter.place]
    if terrain.walls:
        quarry.sort(key=lambda enemy: (terrain.walking_distance(here, at[enemy.place]), enemy.place))
    for enemy in quarry:
        wall = terrain.wall_between(here, at[enemy.place])
        if wall and wall.armour and not (fighter.speed and terrain.route(here, at[enemy.place])):
            for weapon in endings.ready_weapons(scene, fighter):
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
    for weapon in endings.ready_weapons(scene, fighter):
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
