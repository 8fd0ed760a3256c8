"""F4. An attack: the dice, and what is hit."""

from math import atan2, cos, dist, pi, sin

from fracas.core.events import Json
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle
from fracas.systems.firefight.rules import aiming, damage, dodging, effects
from fracas.systems.firefight.scenario.base import MOST_DAMAGE
from fracas.systems.firefight.setup import Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import MutableState, Target

HITS = ("hit", "graze")
_ANY_DAMAGE = range(MOST_DAMAGE + 1)


def describe(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> Json:
    """An attack as events and options show it, with the reasons for its die."""
    here, rules = fight.at[attacker.place], fight.rules
    there, found = fight.spot(target, here), aiming.circumstances(fight, attacker, weapon, target)
    return {
        "target": None if isinstance(target, tuple) else target.name,
        "at": there,
        "weapon": weapon.name,
        "manner": "throw" if weapon.thrown else "blow" if weapon.melee else "shot",
        "distance": round(dist(here, there), rules.scale.decimals),
        "unit": rules.unit,
        "die": aiming.die_for(fight, attacker, weapon, target),
        "circumstances": {each: rules.steps[each] for each in found if rules.steps[each]},
    }


def attack(fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target) -> None:
    """The die is settled, the target may dodge anything but a blast, and then the die is rolled. F4."""
    table, who, die = fight.table, attacker.name, aiming.die_for(fight, attacker, weapon, target)
    if table.narrating:
        described = describe(fight, attacker, weapon, target)
        table.tell("attack", who=who, actions=fight.actions[attacker.place], **described)
    dodger = None
    if attacker.body.saves_a_shot:
        fight.attacked |= {attacker.body.place}
    if left := fight.status[attacker.body.place].lined_up:
        fight.change(attacker.body, lined_up=left - 1)
    if isinstance(target, Fighter):
        _alert(fight, target.side)
        if left := fight.status[target.place].evading:
            fight.change(target, evading=left - 1)
        dodger = dodging.dodge(fight, attacker, weapon, target) if weapon.blast is None else None
    # The damage is open to a ruling both before the dice and once they have hit.
    each = table.figure("damage", who, weapon.damage, _ANY_DAMAGE)
    result = aiming.roll(table, fight.rules, "attack", who, die)
    if weapon.blast is not None:
        _explode(fight, attacker, weapon, target, result, each)
        return
    assert not isinstance(target, tuple), "only a blast is aimed at a point"
    if (outcome := _contest(fight, who, weapon, target, result, dodger)) in HITS:
        shots, each = shots_that_hit(fight.rules, weapon, outcome, each)
        damage.strike(fight, weapon, target, shots, table.figure("damage", who, each, _ANY_DAMAGE))


def _contest(
    fight: MutableState,
    who: str,
    weapon: Weapon,
    target: Fighter | Obstacle,
    result: str,
    dodger: Fighter | None,
) -> str:
    """A dodge rolls its own die, after the attack's. A pilot adds its skill to its ship's dodge. F4, F10."""
    table, rules = fight.table, fight.rules
    defence = dodge = dodge_result = None
    if isinstance(target, Fighter):
        stats = effects.stats(fight, target)
        defence, dodge = stats.defence, stats.dodge
        if dodger and not fight.status[dodger.place].down:  # a ruling may have killed it meanwhile
            dodge += dodger.bonus_in(dodger.skill_at("pilot")) if dodger.ship else 0
            dodge_result = aiming.roll(table, rules, "dodge", dodger.name, rules.options.dodge_die)
    outcome = outcome_of(result, dodge_result, weapon.aim, defence, dodge or 0)
    if table.narrating:
        figures = {"aim": weapon.aim, "defence": defence, "dodge": dodge, "burst": weapon.burst}
        table.tell(
            "outcome", who=who, target=target.name, outcome=outcome, tied=result == dodge_result, **figures
        )
    return outcome


def shots_that_hit(rules: HouseRules, weapon: Weapon, outcome: str, each: int) -> tuple[int, int]:
    """A hit lands the whole burst, and a graze one weaker shot. Gives the shots and their damage. F4."""
    return (weapon.burst, each) if outcome == "hit" else (1, max(0, each - rules.options.graze))


def outcome_of(result: str, dodge_result: str | None, aim: int, defence: int | None, dodge: int) -> str:
    """A success hits, and a mixed result grazes if aim is above defence, unless a dodge does better. F4."""
    if result == "failure":
        return "miss"
    if dodge_result and defence is not None:
        lead = aiming.RESULTS.index(dodge_result) - aiming.RESULTS.index(result)
        if lead > 0 or (lead == 0 and aim <= defence + dodge):
            return "dodged"
    if result == "success":
        return "hit"
    return "graze" if defence is None or aim > defence else "defended"


def _alert(fight: MutableState, side: int) -> None:
    """A side is unaware only until it is first attacked. F3."""
    for fighter in fight.setup.unaware[side]:
        if fight.status[fighter.place].unaware:
            fight.change(fighter, unaware=False)


def landing(start: Point, target: Point, off: float, face: int) -> Point:
    """A 1 falls long, and each further face a sixth of a circle to the left. F4."""
    angle = atan2(target[1] - start[1], target[0] - start[0]) + (face - 1) * pi / 3
    return target[0] + off * cos(angle), target[1] + off * sin(angle)


def landings(rules: HouseRules, start: Point, target: Point, result: str) -> list[Point]:
    """The places where a blast may land on that result, each as likely as the others."""
    off = rules.scatter.get(result)
    return [landing(start, target, off, face) for face in range(1, 7)] if off else [target]


def caught(fight: MutableState, centre: Point, radius: float) -> list[Fighter]:
    on_the_map = fight.living(0) + fight.living(1)
    return [each for each in on_the_map if dist(centre, fight.at[each.place]) <= radius + SLACK]


def struck_by_blast(fight: MutableState, centre: Point, radius: float) -> list[Fighter | Obstacle]:
    things = [it for it in fight.terrain.obstacles if it.armour and it.distance(centre) <= radius + SLACK]
    return [*things, *caught(fight, centre, radius)]


def _explode(
    fight: MutableState, attacker: Fighter, weapon: Weapon, target: Target, result: str, each: int
) -> None:
    """A blast scatters unless it is a success, and strikes everything within its radius. F4."""
    table, here, radius = fight.table, fight.at[attacker.place], weapon.blast or 0
    centre = fight.spot(target, here)
    if off := fight.rules.scatter.get(result):
        face = table.roll(1, "scatter", attacker.name)
        centre = landing(here, centre, off, face)
        unit = fight.rules.unit
        table.tell("scatter", who=attacker.name, weapon=weapon.name, face=face, distance=off, unit=unit)
    victims = struck_by_blast(fight, centre, radius)
    if table.narrating:
        names = [victim.name for victim in victims]
        table.tell("blast", weapon=weapon.name, at=fight.terrain.on_grid(centre), radius=radius, caught=names)
    # A blast is an attack on the other side even if it is aimed at the ground.
    for side in {1 - attacker.side, *(each.side for each in victims if isinstance(each, Fighter))}:
        _alert(fight, side)
    each = table.figure("damage", attacker.name, each, _ANY_DAMAGE)
    for victim in victims:
        damage.strike(fight, weapon, victim, 1, each)
