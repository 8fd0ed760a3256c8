"""F2 and F3. Whether there is a shot, which die it takes, and what that die gives."""

from math import dist

from fracas.core.caching import cached
from fracas.core.table import Table, merged
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Terrain
from fracas.systems.firefight.rules import effects
from fracas.systems.firefight.setup import Condition, Fighter, HouseRules, Item, Weapon
from fracas.systems.firefight.state import MutableState, Target

DICE = ("easy", "normal", "hard")
RESULTS = ("failure", "mixed", "success")  # worst first


def ready_weapons(fight: MutableState, fighter: Fighter) -> tuple[Weapon, ...]:
    """Those that it can attack with now. A ship leaves its own to its gunners. F10."""
    if fighter.crew and not fight.mans(fighter, "gunner"):
        return ()
    status = fight.status[fighter.body.place]
    conditions = effects.conditions_on(fight, fighter) if fighter.ship else status.conditions
    return ready_with(fighter, status.used, status.broken, status.grave, conditions)


@cached
def ready_with(
    fighter: Fighter,
    used: tuple[int, ...],
    broken: frozenset[int],
    grave: bool,
    conditions: tuple[Condition, ...],
) -> tuple[Weapon, ...]:
    """A weapon must work and have a use left, and the gravely wounded cannot throw. F6."""
    return tuple(
        each
        for each in effects.weapons_with(fighter, broken, conditions)
        if each.can_be_used(used, broken) and not (each.thrown and grave)
    )


def firepower(fight: MutableState, body: Fighter) -> tuple[Weapon, ...]:
    """All the weapons that are ready on a fighter, whoever fires them."""
    if not body.crew:
        return ready_weapons(fight, body)
    return tuple(each for gunner in fight.at_station(body, "gunner") for each in ready_weapons(fight, gunner))


def owes_a_shot(fight: MutableState, fighter: Fighter) -> bool:
    """Whether it has one action left, and a weapon that it has not yet used in this turn. F7."""
    is_last = fight.actions[fighter.place] == 1 and fighter.body.place not in fight.attacked
    return is_last and bool(firepower(fight, fighter.body))


def has_shot(fight: MutableState, attacker: Fighter, weapon: Item, target: Target) -> bool:
    here = fight.at[attacker.place]
    return reaches(fight.terrain, weapon, here, fight.spot(target, here), target)


def reaches(terrain: Terrain, weapon: Item, here: Point, there: Point, target: Target | None = None) -> bool:
    """The target must be in range and in sight, though a throw goes over walls. F2."""
    return dist(here, there) <= weapon.range + SLACK and (
        weapon.thrown or not terrain.walls or terrain.wall_between(here, there) in (None, target)
    )


def circumstances(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> tuple[str, ...]:
    """Range, aim, surprise, cover, movement and size each help or hinder an attack. F3."""
    here = fight.at[attacker.place]
    distance = dist(here, fight.spot(target, here))
    defence = effects.stats(fight, target).defence if isinstance(target, Fighter) else None
    return of_weapon(fight.rules, weapon, distance, defence) + of_the_moment(fight, attacker, target)


def of_weapon(rules: HouseRules, weapon: Weapon, distance: float, defence: int | None) -> tuple[str, ...]:
    found = ("point_blank",) if not weapon.melee and distance <= weapon.range / 2 + SLACK else ()
    if defence is None or abs(lead := weapon.aim - defence) < rules.options.aim_margin:
        return found
    return (*found, "high_aim" if lead > 0 else "low_aim")


def of_the_moment(fight: MutableState, attacker: Fighter, target: Target) -> tuple[str, ...]:
    """The circumstances that are the same for any weapon."""
    found = []
    if isinstance(target, Fighter):
        status, terrain = fight.status[target.place], fight.terrain
        if status.unaware:
            found.append("unaware")
        if status.cover or (
            terrain.covers and terrain.cover_between(fight.at[attacker.place], fight.at[target.place])
        ):
            found.append("cover")
        if status.moving:
            found.append("target_moved")
        if status.evading:
            found.append("evading")
        if target.size != "normal":
            found.append(target.size)
    if attacker.body.place in fight.moved_or_dodged:
        found.append("attacker_moved")
    if fight.status[attacker.body.place].lined_up:
        found.append("lined_up")
    return tuple(found)


def die_for(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> str:
    return die_in(fight.rules, circumstances(fight, attacker, weapon, target))


@cached
def die_in(rules: HouseRules, found: tuple[str, ...]) -> str:
    """The steps of the circumstances are summed: above 0 is easy, 0 normal and below 0 hard. F3."""
    steps = sum(rules.steps[each] for each in found)
    return "easy" if steps > 0 else "hard" if steps < 0 else "normal"


def result_of(rules: HouseRules, die: str, face: int) -> str:
    """Each die has a lowest face for a mixed result, and one for a success. F3."""
    needs = rules.dice[die]
    return "success" if face >= needs.success else "mixed" if face >= needs.mixed else "failure"


def chances(rules: HouseRules, die: str) -> list[tuple[str, float]]:
    faces = [result_of(rules, die, face) for face in range(1, 7)]
    return [(result, faces.count(result) / 6) for result in RESULTS if result in faces]


@merged
def roll(table: Table, rules: HouseRules, purpose: str, who: str, die: str) -> str:
    """One die gives the result, unless the game master names another die or states the result. F3."""
    die = table.figure("die", who, die, DICE)
    stated = table.figure("result", who, "roll", ("roll", *RESULTS))
    if stated != "roll":
        return stated
    face = table.roll(1, purpose, who)
    result = result_of(rules, die, face)
    table.tell("roll", who=who, purpose=purpose, die=die, face=face, result=result)
    return table.figure("result", who, result, RESULTS)
