"""F7. What the map offers a fighter: its shots, its way towards one, and its way into cover.

What is cached is handed all that it reads, and never the state.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import dist, inf
from operator import attrgetter
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Terrain, length_of
from fracas.systems.firefight.rules import aiming, attacks, damage, effects, endings
from fracas.systems.firefight.rules.actions import TAKE_COVER, Action
from fracas.systems.firefight.setup import Fighter, HouseRules, Setup, Weapon
from fracas.systems.firefight.state import MutableState

Shots = dict[Fighter, tuple[Weapon, ...]]  # by enemy, nearest first

_MOST_SIGHTINGS = 200  # kept for one fighter on one spot


class Survey(NamedTuple):
    shots: Shots  # those that are safe, at an enemy that they can hurt
    closing_in: Action | None = None  # if it has none
    into_cover: Action | None = None  # if it has one, and is under fire


@dataclass(frozen=True, eq=False, slots=True)
class Mark:
    """An enemy, as the tactics see it."""

    enemy: Fighter
    at: Point
    protection: float  # infinite if its shields can never be worn down


def survey(fight: MutableState, fighter: Fighter) -> Survey:
    weapons, marks = aiming.ready_weapons(fight, fighter), _enemies(fight, 1 - fighter.side)
    has_blast = fighter.has_blasts and any(each.blast is not None for each in weapons)
    friends = tuple([fight.at[each.place] for each in fight.living(fighter.side)]) if has_blast else ()
    return _survey(fight.rules, fighter, weapons, fight.terrain, fight.at[fighter.place], marks, friends)


def _enemies(fight: MutableState, side: int) -> tuple[Mark, ...]:
    places = fight.setup.places[side]
    protections = tuple([None if each.down else each.protection for each in fight.status[places]])
    return _marks(fight.setup, side, fight.at[places], protections, endings.safe_behind_shields(fight, side))


@cached
def _marks(
    setup: Setup,
    side: int,
    at: tuple[Point, ...],
    protections: tuple[int | None, ...],  # None for whoever is down
    safe: tuple[Fighter, ...],  # behind their shields
) -> tuple[Mark, ...]:
    return tuple(
        _mark(enemy, there, inf if enemy in safe else protection)
        for enemy, there, protection in zip(setup.members[side], at, protections, strict=True)
        if protection is not None and not enemy.ship
    )


@cached
def _mark(enemy: Fighter, at: Point, protection: float) -> Mark:
    """Marks compare by identity, which is quick. Reusing them lets the caches below recognise them."""
    return Mark(enemy, at, protection)


@cached
def _survey(
    rules: HouseRules,  # which keeps the surveys of all, so that a crowd takes no more memory than a squad
    fighter: Fighter,
    weapons: tuple[Weapon, ...],
    terrain: Terrain,
    here: Point,
    enemies: tuple[Mark, ...],
    friends: tuple[Point, ...],  # that a blast must spare
) -> Survey:
    sighting = _view_from(rules, fighter, weapons, terrain, here, friends)
    seen = sorted(map(sighting, enemies), key=attrgetter("distance"))
    shots = {each.mark.enemy: each.safe for each in seen if each.safe}
    if not shots:
        quarry = [each.mark for each in seen if each.can_be_hurt]
        return Survey(shots, closing_in=close_in(fighter, weapons, terrain, here, quarry))
    return Survey(shots, into_cover=_into_cover(fighter, terrain, here, seen, shots))


class _Sighting(NamedTuple):
    mark: Mark
    distance: float
    can_be_hurt: bool
    safe: tuple[Weapon, ...]  # those that can hurt it from here, and put no friend in danger


@cached
def _view_from(
    _rules: HouseRules,
    fighter: Fighter,
    weapons: tuple[Weapon, ...],
    terrain: Terrain,
    here: Point,
    friends: tuple[Point, ...],
) -> Callable[[Mark], _Sighting]:
    """How the fighter sees an enemy. In a crowd, most are just as they were at its last survey."""
    return lru_cache(_MOST_SIGHTINGS)(partial(_sighting, fighter, weapons, terrain, here, friends))


def _sighting(
    fighter: Fighter,
    weapons: tuple[Weapon, ...],
    terrain: Terrain,
    here: Point,
    friends: tuple[Point, ...],
    mark: Mark,
) -> _Sighting:
    hurting = [each for each in weapons if each.penetration > mark.protection]
    in_range = [each for each in hurting if aiming.reaches(terrain, each, here, mark.at)]
    safe = [each for each in in_range if not _endangers(fighter.rules, each, here, mark.at, friends)]
    return _Sighting(mark, round(dist(here, mark.at), 6), bool(hurting), tuple(safe))


def _endangers(
    rules: HouseRules, weapon: Weapon, here: Point, there: Point, friends: Sequence[Point]
) -> bool:
    """Whether any roll can catch the fighter or a friend in a blast."""
    if weapon.blast is None:
        return False
    radius = weapon.blast + SLACK
    near = [each for each in friends if dist(each, there) <= radius + max(rules.scatter.values())]
    return any(
        dist(friend, centre) <= radius
        for friend in near
        for result in aiming.RESULTS
        for centre in attacks.landings(rules, here, there, result)
    )


def close_in(
    fighter: Fighter, weapons: tuple[Weapon, ...], terrain: Terrain, here: Point, quarry: list[Mark]
) -> Action | None:
    """Makes for the enemy that is the shortest walk away. With no way round a wall, it breaks the wall."""
    if terrain.walls:
        quarry = sorted(quarry, key=lambda each: (terrain.walking_distance(here, each.at), each.enemy.place))
    for mark in quarry:
        wall = terrain.wall_between(here, there := mark.at)
        if wall and wall.armour and not (fighter.speed and terrain.route(here, there)):
            for weapon in weapons:
                breaks = (
                    weapon.blast is None and damage.layers(weapon, weapon.damage, 0, wall.protection).life
                )
                if breaks and aiming.reaches(terrain, weapon, here, wall.nearest(here), wall):
                    return Action("attack", wall, weapon)
        keep_off = distance_to_keep(fighter.rules, terrain.margin, weapons, mark.protection)
        to = terrain.towards(here, there, fighter.speed, keep_off)
        # Rounding can leave a sliver of the way, which is not worth an action.
        if to != here and dist(here, to) >= min(terrain.margin, fighter.speed) / 4:
            return Action("move", mark.enemy, None, to)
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
    fighter: Fighter, terrain: Terrain, here: Point, seen: list[_Sighting], shots: Shots
) -> Action | None:
    """A character under fire steps behind cover; else takes cover; else moves behind it. F7."""
    rules = fighter.rules
    if fighter.body.is_structure or not terrain.near(here, max(fighter.speed, rules.reach)):
        return None
    marks = [each.mark for each in seen]

    def threats(spot: Point) -> list[Point]:
        """Where the clear shots at it come from. Cover does little against one at point blank."""
        guns = ((each.at, longest_range(each.enemy)) for each in marks)
        in_range = (there for there, range_ in guns if range_ / 2 < dist(there, spot) - SLACK <= range_)
        return [there for there in in_range if not terrain.shelter_of(spot, there)]

    def keeps_a_shot(spot: Point) -> bool:
        return any(aiming.reaches(terrain, w, spot, m.at) for m in marks for w in shots.get(m.enemy, ()))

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
