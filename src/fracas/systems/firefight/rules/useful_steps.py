"""Which steps are worth offering: those that change a shot, the fighter's own or an enemy's."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.errors import IllegalAction
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.rules import aiming, movement
from fracas.systems.firefight.setup import Fighter, Weapon
from fracas.systems.firefight.state import MutableState


class Shelter(NamedTuple):
    way: str
    target: Fighter | Obstacle
    to: Point


def betters_a_shot(fight: MutableState, fighter: Fighter, to: Point, enemy: Fighter) -> bool:
    return _is_harder(fight, _after_a_step(fight, fighter, to), fighter.body, enemy)


def shelters(fight: MutableState, fighter: Fighter, threat: Fighter) -> Iterator[Shelter]:
    """The steps that make some enemy's shot harder, or deny it."""
    here, there, step = fight.at[fighter.place], fight.at[threat.place], fight.rules.step
    tried = [
        Shelter("behind", each, movement.behind(fight, fighter, each, there, step))
        for each in fight.terrain.covers + fight.terrain.walls
        if each.distance(here) <= 2 * step
    ]
    tried.append(Shelter("away from", threat, movement.away_from(fight, fighter, there, step)))
    for shelter in {each.to: each for each in reversed(tried)}.values():
        try:
            movement.check_way(fight, fighter, shelter.to, step)
        except IllegalAction:
            continue
        after = _after_a_step(fight, fighter, shelter.to)
        if any(_is_harder(after, fight, enemy, fighter.body) for enemy in fight.living(1 - fighter.side)):
            yield shelter


def _after_a_step(fight: MutableState, fighter: Fighter, to: Point) -> MutableState:
    after = MutableState(fight.setup, fight.state())
    after.put(fighter.body, to)
    after.change(fighter.body, cover=False)
    return after


def _is_harder(one: MutableState, other: MutableState, attacker: Fighter, target: Fighter) -> bool:
    """Whether any of the attacker's weapons has a worse shot in one state than in the other."""
    weapons = aiming.firepower(one, attacker)
    return any(_hardness(one, attacker, w, target) > _hardness(other, attacker, w, target) for w in weapons)


def _hardness(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Fighter) -> int:
    if not aiming.has_shot(fight, attacker, weapon, target):
        return len(aiming.DICE)
    return aiming.DICE.index(aiming.die_for(fight, attacker, weapon, target))
