"""F7. Whom the tactics attack, and how they close in."""

from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.rules import aiming, effects, endings, wounds
from fracas.systems.firefight.rules.actions import AT_RANDOM, Action
from fracas.systems.firefight.setup import Fighter, Weapon
from fracas.systems.firefight.state import MutableState
from fracas.systems.firefight.tactics.survey import Mark, Shots, Survey, close_in, distance_to_keep, survey
from fracas.systems.firefight.tactics.weapons import best_attack, best_weapon, danger


def offensive(fight: MutableState, fighter: Fighter, seen: Survey | None = None) -> Action | None:
    """Attack an enemy that can be hurt, or else move towards a shot. F7."""
    seen = seen or survey(fight, fighter)
    return (
        _attack(fight, fighter, seen.shots) if seen.shots else seen.closing_in or _stripping(fight, fighter)
    )


def _attack(fight: MutableState, fighter: Fighter, shots: Shots) -> Action:
    """The targeting tactic picks among the enemies that it has a shot at. Ties go to the nearest. F7."""
    tactic = fighter.tactics.target
    if len(shots) == 1 or tactic == "nearest":
        enemy = next(iter(shots))
    elif tactic == "spread":
        return AT_RANDOM
    else:
        enemy = max(shots, key=lambda each: round(_appeal(fight, fighter, each, shots[each]), 9))
    return Action("attack", enemy, best_weapon(fight, fighter, shots[enemy], enemy))


def _appeal(fight: MutableState, fighter: Fighter, enemy: Fighter, weapons: tuple[Weapon, ...]) -> float:
    if fighter.tactics.target == "best shot":
        return best_attack(fight, fighter, weapons, enemy)[0]
    if fighter.tactics.target == "most dangerous":
        return danger(fight, enemy, effects.stats(fight, fighter.body).defence)
    status = fight.status[enemy.place]
    return -wounds.damage_to_kill(fight.rules, status) - status.shields


def at_random(fight: MutableState, fighter: Fighter, shots: Shots) -> Action:
    """A die with a face for each enemy that it has a shot at picks the target. F7."""
    table, enemies = fight.table, [*shots]
    if table.narrating:
        table.tell("targets", who=fighter.name, targets=[each.name for each in enemies])
    face = table.roll(1, "target", fighter.name, len(enemies))
    enemy = enemies[face - 1]
    table.tell("target", who=fighter.name, face=face, target=enemy.name)
    return Action("attack", enemy, best_weapon(fight, fighter, shots[enemy], enemy))


def _stripping(fight: MutableState, fighter: Fighter) -> Action | None:
    """A weapon too weak to wound can still wear shields down for a friend's. F7."""
    ready, enemies = aiming.ready_weapons(fight, fighter), fight.nearest_first(fighter, 1 - fighter.side)
    weapons = [w for w in ready if w.damage and w.blast is None and not w.effects.bypass_shields]
    quarry = [each for each in enemies if weapons and _worth_stripping(fight, fighter, each)]
    for enemy in quarry:
        if shots := tuple(each for each in weapons if aiming.has_shot(fight, fighter, each, enemy)):
            return Action("attack", enemy, best_weapon(fight, fighter, shots, enemy))
    marks = [Mark(each, fight.at[each.place], fight.status[each.place].protection) for each in quarry]
    return close_in(fighter, ready, fight.terrain, fight.at[fighter.place], marks)


def _worth_stripping(fight: MutableState, fighter: Fighter, target: Fighter) -> bool:
    """Whether a friend could hurt it, once its shields were down."""
    status = fight.status[target.place]
    if not status.shields or target in endings.safe_behind_shields(fight, target.side):
        return False
    return any(
        weapon.penetration > status.protection and not weapon.effects.bypass_shields
        for friend in fight.living(fighter.side)
        for weapon in aiming.firepower(fight, friend)
    )


def approach(fight: MutableState, fighter: Fighter, target: Fighter, length: float) -> Point:
    weapons = aiming.ready_weapons(fight, fighter) or aiming.firepower(fight, fighter.body)
    keep_off = distance_to_keep(
        fight.rules, fight.terrain.margin, weapons, fight.status[target.place].protection
    )
    return fight.terrain.towards(fight.at[fighter.place], fight.at[target.place], length, keep_off)
