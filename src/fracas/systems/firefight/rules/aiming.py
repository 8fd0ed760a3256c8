"""F2 and F3. Whether there is a shot, which die it takes, and what that die gives."""

from math import dist

from fracas.core.caching import cached
from fracas.core.table import Table, merged
from fracas.systems.firefight.geometry.terrain import SLACK
from fracas.systems.firefight.rules import effects
from fracas.systems.firefight.setup import Fighter, HouseRules, Item, Weapon
from fracas.systems.firefight.state import MutableState, Status, Target

DICE = ("easy", "normal", "hard")
RESULTS = ("failure", "mixed", "success")  # worst first


def can_wield(status: Status, weapon: Weapon) -> bool:
    """A weapon must work and have a use left, and the gravely wounded cannot throw. F6."""
    return status.can_use(weapon) and not (weapon.thrown and status.grave)


def ready_weapons(fight: MutableState, fighter: Fighter) -> tuple[Weapon, ...]:
    return _ready(fighter, fight.status[fighter.place])


@cached
def _ready(fighter: Fighter, status: Status) -> tuple[Weapon, ...]:
    weapons = effects.stats_with(fighter, status.broken, status.conditions).weapons
    return tuple(weapon for weapon in weapons if can_wield(status, weapon))


def has_shot(fight: MutableState, attacker: Fighter, weapon: Item, target: Target) -> bool:
    """The target must be in range and in sight, though a throw goes over walls. F2."""
    here = fight.at[attacker.place]
    there = fight.spot(target, here)
    return dist(here, there) <= weapon.range + SLACK and (
        weapon.thrown or fight.terrain.wall_between(here, there) in (None, target)
    )


def circumstances(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> list[str]:
    """Range, surprise, aim, cover, movement and size each help or hinder an attack. F3."""
    here = fight.at[attacker.place]
    there = fight.spot(target, here)
    found = []
    if not weapon.melee and dist(here, there) <= weapon.range / 2 + SLACK:
        found.append("point_blank")
    if isinstance(target, Fighter):
        status = fight.status[target.place]
        if status.unaware:
            found.append("unaware")
        lead = weapon.aim - effects.stats(fight, target).defence
        if abs(lead) >= fight.rules.options.aim_margin:
            found.append("high_aim" if lead > 0 else "low_aim")
        if status.cover or (fight.terrain.covers and fight.terrain.cover_between(here, there)):
            found.append("cover")
        if status.moving:
            found.append("target_moved")
        if target.size != "normal":
            found.append(target.size)
    if attacker.place in fight.moved_or_dodged:
        found.append("attacker_moved")
    return found


def die_for(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> str:
    """The steps of the circumstances are summed: above 0 is easy, 0 normal and below 0 hard. F3."""
    steps = 0
    for each in circumstances(fight, attacker, weapon, target):
        steps += fight.rules.steps[each]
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
