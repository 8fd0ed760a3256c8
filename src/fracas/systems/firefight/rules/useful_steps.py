"""Which steps are worth offering: those that change a shot, the fighter's own or an enemy's."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.errors import IllegalAction
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.rules import aiming, endings, movement
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import Scene


class Shelter(NamedTuple):
    way: str
    mark: Fighter | Obstacle
    to: Point


def betters_a_shot(scene: Scene, fighter: Fighter, to: Point, enemy: Fighter) -> bool:
    after = _after_a_step(scene, fighter, to)
    return any(map(int.__lt__, _hardness(after, fighter, enemy), _hardness(scene, fighter, enemy)))


def shelters(scene: Scene, fighter: Fighter, threat: Fighter) -> Iterator[Shelter]:
    """The steps that make some enemy's shot harder, or deny it."""
    here, there, step = scene.at[fighter.place], scene.at[threat.place], scene.rules.step
    tried = [
        Shelter("behind", each, movement.behind(scene, fighter, each, there, step))
        for each in scene.terrain.covers + scene.terrain.walls
        if each.distance(here) <= 2 * step
    ]
    tried.append(Shelter("away from", threat, movement.away_from(scene, fighter, there, step)))
    for shelter in {each.to: each for each in reversed(tried)}.values():
        try:
            movement.check_way(scene, fighter, shelter.to, step)
        except IllegalAction:
            continue
        after = _after_a_step(scene, fighter, shelter.to)
        if any(
            any(map(int.__gt__, _hardness(after, enemy, fighter), _hardness(scene, enemy, fighter)))
            for enemy in scene.living(1 - fighter.side)
        ):
            yield shelter


def _after_a_step(scene: Scene, fighter: Fighter, to: Point) -> Scene:
    after = Scene(scene.setup, scene.state())
    after.put(fighter, to)
    after.change(fighter, cover=False)
    return after


def _hardness(scene: Scene, attacker: Fighter, target: Fighter) -> list[int]:
    """For each weapon, from 0 for the easy die to 3 for no shot at all."""
    return [
        aiming.DICE.index(aiming.die_for(scene.rules, aiming.circumstances(scene, attacker, weapon, target)))
        if aiming.has_shot(scene, attacker, weapon, target)
        else len(aiming.DICE)
        for weapon in endings.ready_weapons(scene, attacker)
    ]
