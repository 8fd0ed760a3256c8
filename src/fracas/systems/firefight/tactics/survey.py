"""F7. What the map offers a fighter: its shots, its way towards one, and its way into cover.

`_survey` is cached, so it is handed all that it reads, and never the state.
"""

from math import dist, inf
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Terrain, length_of
from fracas.systems.firefight.rules import aiming, attacks, damage, effects, endings
from fracas.systems.firefight.rules.actions import TAKE_COVER, Action
from fracas.systems.firefight.setup import Fighter, HouseRules, Setup, Weapon
from fracas.systems.firefight.state import MutableState, distances

Shots = dict[Fighter, tuple[Weapon, ...]]  # by enemy, nearest first


class Survey(NamedTuple):
    shots: Shots  # those that are safe, at an enemy that they can hurt
    closing_in: Action | None = None  # if it has none
    into_cover: Action | None = None  # if it has one, and is under fire


def survey(fight: MutableState, fighter: Fighter) -> Survey:
    setup, weapons = fight.setup, aiming.ready_weapons(fight, fighter)
    protections: list[float | None] = []
    for enemy in setup.teams[1 - fighter.side]:
        status = fight.status[enemy.place]
        if status.down:
            protections.append(None)
        elif status.shields and endings.shields_hold(fight, enemy, fighter.initiative, weapons):
            protections.append(inf)
        else:
            protections.append(status.protection)
    friends = tuple(fight.living(fighter.side)) if fighter.has_blasts else ()
    return _survey(setup, fighter, weapons, fight.terrain, fight.at, tuple(protections), friends)


@cached
def _survey(
    setup: Setup,
    fighter: Fighter,
    weapons: tuple[Weapon, ...],
    terrain: Terrain,
    at: tuple[Point, ...],
    protections: tuple[float | None, ...],  # of each enemy that is still in the fight
    friends: tuple[Fighter, ...],  # that a blast must spare
) -> Survey:
    here, side = at[fighter.place], 1 - fighter.side
    protection_of = dict(zip(setup.teams[side], protections, strict=True))
    enemies, quarry, shots = [], {}, {}
    for _distance, enemy in distances(setup, fighter, side, at):
        if (protection := protection_of[enemy]) is None:
            continue
        enemies.append(enemy)
        there, safe = at[enemy.place], []
        for weapon in weapons:
            if weapon.penetration > protection:
                quarry[enemy] = protection
                if aiming.reaches(terrain, weapon, here, there) and not (
                    weapon.blast is not None
                    and _endangers(setup.rules, weapon.blast, here, there, [at[f.place] for f in friends])
                ):
                    safe.append(weapon)
        if safe:
            shots[enemy] = tuple(safe)
    if not shots:
        return Survey(shots, closing_in=close_in(fighter, weapons, terrain, at, quarry))
    return Survey(shots, into_cover=_into_cover(fighter, terrain, at, enemies, shots))


def _endangers(rules: HouseRules, radius: float, here: Point, there: Point, friends: list[Point]) -> bool:
    """Whether any roll can catch the fighter or a friend in the blast."""
    near = [each for each in friends if dist(each, there) <= radius + SLACK + max(rules.scatter.values())]
    return any(
        dist(friend, centre) <= radius + SLACK
        for friend in near
        for result in aiming.RESULTS
        for centre in attacks.landings(rules, here, there, result)
    )


def close_in(
    fighter: Fighter,
    weapons: tuple[Weapon, ...],
    terrain: Terrain,
    at: tuple[Point, ...],
    quarry: dict[Fighter, float],
) -> Action | None:
    """Makes for the enemy that is the shortest walk away. With no way round a wall, it breaks the wall.

    `quarry` has the enemies that are worth it, nearest first, each with its protection.
    """
    here, enemies = at[fighter.place], [*quarry]
    if terrain.walls:
        enemies.sort(key=lambda enemy: (terrain.walking_distance(here, at[enemy.place]), enemy.place))
    for enemy in enemies:
        there = at[enemy.place]
        wall = terrain.wall_between(here, there)
        if wall and wall.armour and not (fighter.speed and terrain.route(here, there)):
            for weapon in weapons:
                breaks = (
                    weapon.blast is None and damage.layers(weapon, weapon.damage, 0, wall.protection).life
                )
                if breaks and aiming.reaches(terrain, weapon, here, wall.nearest(here), wall):
                    return Action("attack", wall, weapon)
        keep_off = distance_to_keep(fighter.rules, terrain.margin, weapons, quarry[enemy])
        to = terrain.towards(here, there, fighter.speed, keep_off)
        # Rounding can leave a sliver of the way, which is not worth an action.
        if to != here and dist(here, to) >= min(terrain.margin, fighter.speed) / 4:
            return Action("move", enemy, None, to)
    return None


@cached
def distance_to_keep(rules: HouseRules, margin: float, ready: tuple[Weapon, ...], protection: float) -> float:
    """Arm's length. A fighter that has only blasts stays out of their way."""
    weapons = [each for each in ready if each.penetration > protection]
    if weapons and all(each.blast is not None for each in weapons):
        safe = max(rules.scatter.values()) + margin
        return max(0, min(min((each.blast or 0) + safe, each.range - margin) for each in weapons))
    return (rules.reach or min((each.range for each in weapons), default=0)) / 2


def _into_cover(
    fighter: Fighter, terrain: Terrain, at: tuple[Point, ...], enemies: list[Fighter], shots: Shots
) -> Action | None:
    """A character under fire steps behind cover; else takes cover; else moves behind it. F7."""
    here, rules = at[fighter.place], fighter.rules
    if fighter.body.is_structure or not terrain.near(here, max(fighter.speed, rules.reach)):
        return None

    def threats(spot: Point) -> list[Point]:
        """Where the clear shots at it come from. Cover does little against one at point blank."""
        guns = ((at[enemy.place], longest_range(enemy)) for enemy in enemies)
        in_range = (there for there, range_ in guns if range_ / 2 < dist(there, spot) - SLACK <= range_)
        return [there for there in in_range if not terrain.shelter_of(spot, there)]

    def keeps_a_shot(spot: Point) -> bool:
        return any(aiming.reaches(terrain, w, spot, at[enemy.place]) for enemy in shots for w in shots[enemy])

    if not (exposed_to := threats(here)):
        return None
    way = TAKE_COVER if terrain.near(here, rules.reach) else None
    for obstacle, to in terrain.shelters(here, exposed_to[0], fighter.speed):
        if keeps_a_shot(to) and len(threats(to)) < len(exposed_to):
            if length_of(terrain.route(here, to) or ()) <= rules.step:
                return Action("step", obstacle, None, to)
            return way or Action("move", obstacle, None, to)
    return way


@cached
def longest_range(enemy: Fighter) -> float:
    """Of all that it can be seen to carry, spent or not; 0 if it can only strike blows."""
    weapons = effects.weapons_with(enemy, frozenset(), ())
    return max((each.range for each in weapons if not each.melee), default=0)
