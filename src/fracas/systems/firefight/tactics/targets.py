"""F7. Whom the tactics attack, with which weapon, and how they close in."""

from math import dist

from fracas.core.caching import cached
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK
from fracas.systems.firefight.rules import aiming, attacks, damage, effects, endings
from fracas.systems.firefight.rules.actions import Action
from fracas.systems.firefight.setup import Fighter, HouseRules, Setup, Weapon
from fracas.systems.firefight.state import MutableState, State, Status, distances

_FEW_FIGHTERS = 3  # with more, the same position seldom comes twice


def offensive(fight: MutableState, fighter: Fighter) -> Action | None:
    if len(fight.status) > _FEW_FIGHTERS:
        return _attack_or_close_in(fight, fighter)
    # All that the choice depends on. A tactic that reads more of the state must add it here.
    moved = fight.moved_or_dodged & {fighter.place}
    return _remembered(fight.setup, fighter, tuple(fight.status), fight.at, fight.obstacles, moved)


@cached
def _remembered(
    setup: Setup,
    fighter: Fighter,
    status: tuple[Status, ...],
    at: tuple[Point, ...],
    obstacles: tuple[int | None, ...],
    moved: frozenset[int],
) -> Action | None:
    fight = MutableState(setup, State(status, at, obstacles))
    fight.moved_or_dodged = moved
    return _attack_or_close_in(fight, fighter)


def _attack_or_close_in(fight: MutableState, fighter: Fighter) -> Action | None:
    """Attack the nearest enemy that can be hurt, or else move towards a shot. F7."""
    weapons = aiming.ready_weapons(fight, fighter)
    quarry: list[Fighter] = []
    for distance, enemy in distances(fight.setup, fighter, 1 - fighter.side, fight.at):
        status = fight.status[enemy.place]
        if status.down or (status.shields and endings.shields_hold(fight, enemy)):
            continue
        can_be_hurt, shots = False, []
        for weapon in weapons:
            if weapon.penetration > status.protection:
                can_be_hurt = True
                if distance <= weapon.range + SLACK and _has_safe_shot(fight, fighter, weapon, enemy):
                    shots.append(weapon)
        if shots:
            return Action("attack", enemy, _best_weapon(fight, fighter, shots, enemy))
        if can_be_hurt:
            quarry.append(enemy)
    return _close_in(fight, fighter, quarry) or _stripping(fight, fighter)


def _stripping(fight: MutableState, fighter: Fighter) -> Action | None:
    """A weapon too weak to wound can still wear shields down for a friend's. F7."""
    ready, enemies = aiming.ready_weapons(fight, fighter), fight.nearest_first(fighter, 1 - fighter.side)
    weapons = [w for w in ready if w.damage and w.blast is None and not w.effects.bypass_shields]
    quarry = [each for each in enemies if weapons and _worth_stripping(fight, fighter, each)]
    for enemy in quarry:
        if shots := [each for each in weapons if aiming.has_shot(fight, fighter, each, enemy)]:
            return Action("attack", enemy, _best_weapon(fight, fighter, shots, enemy))
    return _close_in(fight, fighter, quarry)


def _worth_stripping(fight: MutableState, fighter: Fighter, target: Fighter) -> bool:
    """Whether a friend could hurt it, once its shields were down."""
    status = fight.status[target.place]
    if not status.shields or endings.shields_hold(fight, target):
        return False
    return any(
        weapon.penetration > status.protection and not weapon.effects.bypass_shields
        for friend in fight.living(fighter.side)
        for weapon in aiming.ready_weapons(fight, friend)
    )


def _has_safe_shot(fight: MutableState, fighter: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """At a target that is in range."""
    in_sight = not fight.terrain.walls or aiming.has_shot(fight, fighter, weapon, target)
    return in_sight and (weapon.blast is None or _spares_friends(fight, fighter, weapon, target))


def _best_weapon(fight: MutableState, fighter: Fighter, weapons: list[Weapon], target: Fighter) -> Weapon:
    if len(weapons) == 1:
        return weapons[0]
    return max(weapons, key=lambda weapon: round(_expected_damage(fight, fighter, weapon, target), 9))


def _landings(fight: MutableState, fighter: Fighter, target: Fighter, result: str) -> list[Point]:
    here, there = fight.at[fighter.place], fight.at[target.place]
    off = fight.rules.scatter.get(result)
    return [attacks.landing(here, there, off, face) for face in range(1, 7)] if off else [there]


def _spares_friends(fight: MutableState, fighter: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """Whether no roll can catch the fighter or a friend in the blast."""
    radius, there = (weapon.blast or 0) + SLACK, fight.at[target.place]
    danger = radius + max(fight.rules.scatter.values())
    near = [at for each in fight.living(fighter.side) if dist(at := fight.at[each.place], there) <= danger]
    return not near or not any(
        dist(friend, centre) <= radius
        for result in aiming.RESULTS
        for centre in _landings(fight, fighter, target, result)
        for friend in near
    )


def _expected_damage(fight: MutableState, fighter: Fighter, weapon: Weapon, target: Fighter) -> float:
    """To the shields and life of every enemy that it may catch, if nobody dodges."""
    rules, status = fight.rules, fight.status[target.place]
    die = aiming.die_for(fight, fighter, weapon, target)
    if weapon.blast is None:
        defence = effects.stats(fight, target).defence
        return _expected_of_shots(rules, weapon, die, defence, status.shields, status.protection)
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        centres = _landings(fight, fighter, target, result)
        for centre in centres:
            for victim in attacks.caught(fight, centre, weapon.blast):
                status = fight.status[victim.place]
                worth = _worth(rules, weapon, 1, weapon.damage, status.shields, status.protection)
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


def approach(fight: MutableState, fighter: Fighter, target: Fighter, length: float) -> Point:
    weapons, protection = aiming.ready_weapons(fight, fighter), fight.status[target.place].protection
    keep_off = _distance_to_keep(fight.rules, fight.terrain.margin, weapons, protection)
    return fight.terrain.towards(fight.at[fighter.place], fight.at[target.place], length, keep_off)


@cached
def _distance_to_keep(rules: HouseRules, margin: float, ready: tuple[Weapon, ...], protection: int) -> float:
    """Arm's length. A fighter that has only blasts stays out of their way."""
    weapons = [each for each in ready if each.penetration > protection]
    if weapons and all(each.blast is not None for each in weapons):
        safe = max(rules.scatter.values()) + margin
        return max(0, min(min((each.blast or 0) + safe, each.range - margin) for each in weapons))
    return (rules.reach or min((each.range for each in weapons), default=0)) / 2


def _close_in(fight: MutableState, fighter: Fighter, quarry: list[Fighter]) -> Action | None:
    """Makes for the enemy that is the shortest walk away. With no way round a wall, it breaks the wall."""
    at, terrain = fight.at, fight.terrain
    here = at[fighter.place]
    if terrain.walls:
        quarry.sort(key=lambda enemy: (terrain.walking_distance(here, at[enemy.place]), enemy.place))
    for enemy in quarry:
        wall = terrain.wall_between(here, at[enemy.place])
        if wall and wall.armour and not (fighter.speed and terrain.route(here, at[enemy.place])):
            for weapon in aiming.ready_weapons(fight, fighter):
                breaks = damage.layers(weapon, weapon.damage, 0, wall.protection).life
                if breaks and weapon.blast is None and aiming.has_shot(fight, fighter, weapon, wall):
                    return Action("attack", wall, weapon)
        to = approach(fight, fighter, enemy, fighter.speed)
        # Rounding can leave a sliver of the way, which is not worth an action.
        if to != here and dist(here, to) >= min(terrain.margin, fighter.speed) / 4:
            return Action("move", enemy, None, to)
    return None
