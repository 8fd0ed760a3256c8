"""F2 and F3. Whether there is a shot, which die it takes, and what that die gives."""

from math import dist

from fracas.core.table import Table, merged
from fracas.systems.firefight.geometry.terrain import SLACK
from fracas.systems.firefight.setup import Fighter, HouseRules, Item, Weapon
from fracas.systems.firefight.state import Body, Mark, Scene

DICE = ("easy", "normal", "hard")
RESULTS = ("failure", "mixed", "success")  # worst first


def can_wield(body: Body, weapon: Weapon) -> bool:
    """F6. The gravely wounded cannot throw."""
    return body.can_use(weapon) and not (weapon.thrown and body.grave)


def has_shot(scene: Scene, attacker: Fighter, weapon: Item, mark: Mark) -> bool:
    """The mark is in range, and in sight. A throw goes over walls."""
    here = scene.at[attacker.place]
    there = scene.spot(mark, here)
    return dist(here, there) <= weapon.range + SLACK and (
        weapon.thrown or scene.terrain.wall_between(here, there) in (None, mark)
    )


def circumstances(scene: Scene, attacker: Fighter, weapon: Weapon, mark: Mark) -> list[str]:
    """The lines of F3's table that apply."""
    here = scene.at[attacker.place]
    there = scene.spot(mark, here)
    found = []
    if not weapon.melee and dist(here, there) <= weapon.range / 2 + SLACK:
        found.append("point_blank")
    if isinstance(mark, Fighter):
        body = scene.bodies[mark.place]
        if body.unaware:
            found.append("unaware")
        lead = weapon.aim - scene.stats(mark).defence
        if abs(lead) >= scene.rules.aim_margin:
            found.append("high_aim" if lead > 0 else "low_aim")
        if body.cover or (scene.terrain.covers and scene.terrain.cover_between(here, there)):
            found.append("cover")
        if body.moving:
            found.append("target_moved")
        if mark.size != "normal":
            found.append(mark.size)
    if attacker.place in scene.hurried:
        found.append("attacker_moved")
    return found


def die_for(rules: HouseRules, found: list[str]) -> str:
    steps = 0
    for circumstance in found:
        steps += rules.steps[circumstance]
    return "easy" if steps > 0 else "hard" if steps < 0 else "normal"


def result_of(rules: HouseRules, die: str, face: int) -> str:
    needs = rules.dice[die]
    return "success" if face >= needs.success else "mixed" if face >= needs.mixed else "failure"


def chances(rules: HouseRules, die: str) -> list[tuple[str, float]]:
    faces = [result_of(rules, die, face) for face in range(1, 7)]
    return [(result, faces.count(result) / 6) for result in RESULTS if result in faces]


@merged
def roll(table: Table, rules: HouseRules, purpose: str, who: str, die: str) -> str:
    """The game master may name another die, and state the result before the roll or after it."""
    die = table.figure("die", who, die, DICE)
    stated = table.figure("result", who, "roll", ("roll", *RESULTS))
    if stated != "roll":
        return stated
    face = table.roll(1, purpose, who)
    result = result_of(rules, die, face)
    table.tell("roll", who=who, purpose=purpose, die=die, face=face, result=result)
    return table.figure("result", who, result, RESULTS)
