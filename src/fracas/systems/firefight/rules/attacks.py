"""F4. An attack: the dodge, the dice, and what is hit."""

from functools import partial
from math import atan2, cos, dist, pi, sin
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.scenario.spelling import shown
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import aiming, damage, movement, useful_steps, wounds
from fracas.systems.firefight.scenario.model import MOST_DAMAGE
from fracas.systems.firefight.setup import Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import Body, Mark, Scene

HITS = ("hit", "graze")
_ANY_DAMAGE = range(MOST_DAMAGE + 1)


class Dodge(NamedTuple):
    to: Point | None = None  # its step, if it takes one


_ON_THE_SPOT = Dodge()


def describe(scene: Scene, attacker: Fighter, weapon: Weapon, mark: Mark) -> Json:
    """An attack as events and options show it, with the reasons for its die."""
    here, rules = scene.at[attacker.place], scene.rules
    there, found = scene.spot(mark, here), aiming.circumstances(scene, attacker, weapon, mark)
    return {
        "target": None if isinstance(mark, tuple) else mark.name,
        "at": there,
        "weapon": weapon.name,
        "manner": "throw" if weapon.thrown else "blow" if weapon.melee else "shot",
        "distance": round(dist(here, there), rules.scale.decimals),
        "unit": rules.unit,
        "die": aiming.die_for(rules, found),
        "circumstances": {each: rules.steps[each] for each in found if rules.steps[each]},
    }


def attack(scene: Scene, attacker: Fighter, weapon: Weapon, mark: Mark) -> None:
    table, rules, who = scene.table, scene.rules, attacker.name
    die = aiming.die_for(rules, aiming.circumstances(scene, attacker, weapon, mark))
    if table.narrating:
        table.tell(
            "attack",
            who=who,
            actions=scene.actions[attacker.place],
            **describe(scene, attacker, weapon, mark),
        )
    dodged = False
    if isinstance(mark, Fighter):
        _alert(scene, mark.side)
        dodged = weapon.blast is None and _dodges(scene, attacker, weapon, mark)
    # The damage is open to a ruling both before the dice and once they have hit.
    each = table.figure("damage", who, weapon.damage, _ANY_DAMAGE)
    result = aiming.roll(table, rules, "attack", who, die)
    if weapon.blast is not None:
        return _explode(scene, attacker, weapon, mark, result, each)
    assert not isinstance(mark, tuple), "only a blast is aimed at a point"
    defence = dodge = dodge_result = None
    if isinstance(mark, Fighter):
        stats = scene.stats(mark)
        defence, dodge = stats.defence, stats.dodge
        if dodged:
            dodge_result = aiming.roll(table, rules, "dodge", mark.name, rules.options.dodge_die)
    outcome = outcome_of(result, dodge_result, weapon.aim, defence, dodge or 0)
    if table.narrating:
        figures = {"aim": weapon.aim, "defence": defence, "dodge": dodge, "burst": weapon.burst}
        table.tell(
            "outcome", who=who, target=mark.name, outcome=outcome, tied=result == dodge_result, **figures
        )
    if outcome in HITS:
        shots, each = shots_that_hit(rules, weapon, outcome, each)
        damage.strike(scene, weapon, mark, shots, table.figure("damage", who, each, _ANY_DAMAGE))
    return None


def shots_that_hit(rules: HouseRules, weapon: Weapon, outcome: str, each: int) -> tuple[int, int]:
    """How many, and the damage of each."""
    return (weapon.burst, each) if outcome == "hit" else (1, max(0, each - rules.graze))


def outcome_of(result: str, dodge_result: str | None, aim: int, defence: int | None, dodge: int) -> str:
    """A `hit` with the whole burst, a `graze` with one shot, or the reason for a miss."""
    if result == "failure":
        return "miss"
    if dodge_result and defence is not None:
        lead = aiming.RESULTS.index(dodge_result) - aiming.RESULTS.index(result)
        if lead > 0 or (lead == 0 and aim <= defence + dodge):
            return "dodged"
    if result == "success":
        return "hit"
    return "graze" if defence is None or aim > defence else "defended"


def _alert(scene: Scene, side: int) -> None:
    """F3. A side is unaware only until it is first attacked."""
    for fighter in scene.setup.unaware[side]:
        if scene.bodies[fighter.place].unaware:
            scene.change(fighter, unaware=False)


def can_dodge(body: Body) -> bool:
    return not (body.grave or body.fallen)


def _dodges(scene: Scene, attacker: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """F1. A reaction that costs an action, declared before the attack's die."""
    body, tactic, rules = scene.bodies[target.place], target.tactics.dodge, scene.rules
    if not scene.actions[target.place] or not can_dodge(body):
        return False
    wished = tactic != "never"
    if tactic == "to survive":
        worst = damage.forecast(rules, weapon, weapon.burst, weapon.damage, body.shields, body.protection)
        wished = worst[1] >= wounds.endurance(rules, body)
    dodge = scene.table.choose(_ON_THE_SPOT if wished else None, _choice_to_dodge, scene, attacker, target)
    if dodge is None:
        return False
    scene.actions[target.place] = max(0, scene.actions[target.place] - 1)
    scene.hurried |= {target.place}
    scene.table.tell("dodge", who=target.name, actions=scene.actions[target.place])
    if dodge.to:
        movement.go(scene, target, dodge.to, "step")
    return True


def _choice_to_dodge(scene: Scene, attacker: Fighter, target: Fighter) -> Choice[Dodge | None]:
    options: list[Option[Dodge | None]] = [Option("yes", _ON_THE_SPOT), Option("no", None)]
    for way, mark, to in useful_steps.shelters(scene, target, attacker):
        step = {"action": "step", "way": way, "target": mark.name, "to": to}
        options.append(Option(movement.point_id(to), Dodge(to), step))
    data = {"attacker": attacker.name, "actions": scene.actions[target.place], "step": scene.rules.step}
    return Choice("dodge", target.side, target.name, options, data, partial(_read_dodge, scene, target))


def _read_dodge(scene: Scene, target: Fighter, text: str) -> Option[Dodge | None]:
    if (to := movement.read_point(text)) is None:
        raise InputError(
            _("{value} is not an option. Type yes, no, or X,Y to dodge with a step.", value=shown(text))
        )
    to = scene.terrain.on_grid(to)
    movement.check_way(scene, target, to, scene.rules.step)
    return Option(movement.point_id(to), Dodge(to))


def landing(start: Point, mark: Point, off: float, face: int) -> Point:
    """A 1 falls long, and each further face a sixth of a circle to the left."""
    angle = atan2(mark[1] - start[1], mark[0] - start[0]) + (face - 1) * pi / 3
    return mark[0] + off * cos(angle), mark[1] + off * sin(angle)


def caught(scene: Scene, centre: Point, radius: float) -> list[Fighter]:
    return [each for each in scene.everyone() if dist(centre, scene.at[each.place]) <= radius + SLACK]


def _explode(scene: Scene, attacker: Fighter, weapon: Weapon, mark: Mark, result: str, each: int) -> None:
    table, here, radius = scene.table, scene.at[attacker.place], weapon.blast or 0
    centre = scene.spot(mark, here)
    if off := scene.rules.scatter.get(result):
        face = table.roll(1, "scatter", attacker.name)
        centre = landing(here, centre, off, face)
        table.tell(
            "scatter", who=attacker.name, weapon=weapon.name, face=face, distance=off, unit=scene.rules.unit
        )
    fighters = caught(scene, centre, radius)
    things = [
        thing
        for thing in scene.terrain.obstacles
        if thing.armour and thing.distance(centre) <= radius + SLACK
    ]
    victims: list[Fighter | Obstacle] = [*things, *fighters]
    if table.narrating:
        names = [victim.name for victim in victims]
        table.tell("blast", weapon=weapon.name, at=scene.terrain.on_grid(centre), radius=radius, caught=names)
    # A blast is an attack on the other side even if it is aimed at the ground.
    for side in {1 - attacker.side, *(fighter.side for fighter in fighters)}:
        _alert(scene, side)
    each = table.figure("damage", attacker.name, each, _ANY_DAMAGE)
    for victim in victims:
        damage.strike(scene, weapon, victim, 1, each)
