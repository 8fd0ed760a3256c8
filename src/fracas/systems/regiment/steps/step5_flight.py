"""Step 5. Restraint is declared and tested, then the broken and the panicked run (R17, R18.1 to R18.3)."""

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment import shortcuts
from fracas.systems.regiment.geometry import routes
from fracas.systems.regiment.geometry.footprint import bearing, rounded
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.paces import pace
from fracas.systems.regiment.rules import casualties
from fracas.systems.regiment.rules.attack_dice import amount, strike_blows
from fracas.systems.regiment.rules.attacks import Fighter, automatic_hit
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.state import FRONT


def may_follow(scene: Scene, body: int) -> bool:
    """The crew of a war machine never leaves it. R18.3."""
    return scene.stands(body) and scene.bodies[body].sheet.type != "war machine"


def declare_pursuits(table: Table, scene: Scene) -> dict[int, int]:
    """Each pursuer's quarry."""
    pursuits = {}
    for body in sorted(scene.verdict):
        enemies = scene.enemies(body) if scene.won(body) and may_follow(scene, body) else []
        if enemies and all(enemy in scene.fleeing for enemy in enemies):  # R18.1
            enemies.sort(key=lambda enemy: not _in_front(scene, body, enemy))
            if (quarry := _declare(table, scene, body, enemies)) is not None:
                pursuits[body] = quarry
    return pursuits


def _in_front(scene: Scene, body: int, enemy: int) -> bool:
    link = scene.link(body, enemy)
    return link is not None and link.face_of(body) == FRONT


def _declare(table: Table, scene: Scene, body: int, enemies: list[int]) -> int | None:
    who, compelling = scene.name(body), [enemy for enemy in enemies if scene.temper(body, enemy).must_pursue]
    if compelling:  # R18.3
        table.tell("must_pursue", who=who)
    quarries = compelling or enemies
    tactic = quarries[0] if compelling or scene.bodies[body].sheet.tactics.pursue == "always" else None
    quarry = table.choose(tactic, _pursuit, scene, body, quarries, not compelling)
    if quarry is None and not _is_held_back(table, scene, body):
        quarry = quarries[0]
    table.tell("pursuit_declared", who=who, quarry=None if quarry is None else scene.name(quarry))
    return quarry


def _is_held_back(table: Table, scene: Scene, body: int) -> bool:
    """Restraint takes a test, but not behind an obstacle, which flyers ignore (R18.2, R3.10)."""
    on_foot = [enemy for enemy in scene.enemies(body) if not scene.armies.flies(scene.muster(enemy).living)]
    return bool(scene.units[body].obstacle and on_foot) or plain_test(table, scene, body, "restraint test")


def _pursuit(scene: Scene, body: int, quarries: list[int], free: bool) -> Choice[int | None]:
    options: list[Option[int | None]] = [
        Option(
            "pursue" if len(quarries) == 1 else f"pursue {scene.name(each)}",
            each,
            {"quarry": scene.name(each)},
        )
        for each in quarries
    ]
    return Choice("pursue", scene.side(body), scene.name(body), options + [Option("restrain", None)] * free)


def choose_what_to_flee(table: Table, scene: Scene) -> None:
    """R17.3. A body in combat runs from the strongest enemy that it touches."""
    for body in sorted(scene.fleeing):
        if enemies := scene.enemies(body):
            strongest = [e for e in enemies if scene.strength(e) == max(map(scene.strength, enemies))]
            scene.fleeing[body] = table.choose(strongest[0], _pursuer, scene, body, strongest)
        elif scene.fleeing[body] is None:
            # Its own opponent is dead, so it runs from the strongest of those who beat its side.
            victors = [each for each in scene.verdict[body].bodies if scene.won(each)]
            scene.fleeing[body] = max(victors, key=scene.strength)


def _pursuer(scene: Scene, body: int, enemies: list[int]) -> Choice[int]:
    options = [Option(scene.name(enemy), enemy) for enemy in enemies]
    return Choice("flee from", scene.side(body), scene.name(body), options)


def _heading(scene: Scene, body: int, cause: int) -> float:
    own, link = scene.footprint(body), scene.link(body, cause)
    if link is None:
        return round(bearing(scene.footprint(cause).centre, own.centre), 6)
    return own.outward(link.face_of(body)) + 180


def _route(scene: Scene, body: int, heading: float, inches: float) -> routes.Route | None:
    """Those further off are looked at only if the flight has to go on past its roll."""

    def among(others: list[int]) -> routes.Route | None:
        friends = [each for each in others if scene.side(each) == scene.side(body)]
        engaged = [each for each in others if scene.link(body, each)]
        groups = friends, engaged, [each for each in others if each not in friends and each not in engaged]
        crowd = routes.Crowd(*(tuple(map(scene.footprint, group)) for group in groups))
        return routes.flight(scene.footprint(body), heading, inches, crowd, scene.ground(body))

    reach = inches + routes.WIDE_BERTH
    route = among(scene.neighbours(body, reach))
    return among(scene.neighbours(body)) if route and route.inches > reach else route


def flee(table: Table, scene: Scene, body: int) -> float:
    """A unit runs its roll, away from the cause. Gives the roll, in inches. R17.2."""
    who, cause = scene.name(body), scene.fleeing[body]
    assert cause is not None
    inches = shortcuts.distance(table, scene, body, pace(scene, body, "flight"))
    if shortcuts.skips_move(scene, body):
        return inches
    route = _route(scene, body, _heading(scene, body, cause), inches)
    if route is None:  # R17.6
        own = scene.muster(body).living
        scene.wounds = tuple(0 if part in own else left for part, left in enumerate(scene.wounds))
        lose(table, scene, body, "wiped_out", "trapped")
        return inches
    path = rounded([scene.footprint(body).centre, route.end.centre]) if table.narrating else []
    scene.move(body, route.end)
    table.tell(
        "flees", who=who, cause=scene.name(cause), swerve=route.swerve, through=route.through, path=path
    )
    if route.off_table:  # R17.7
        lose(table, scene, body, "off_table", "off_table")
    elif route.rough:
        jolt(table, scene, body)
    return inches


def lose(table: Table, scene: Scene, body: int, fate: str, kind: str, **told: object) -> None:
    scene.change(body, fate=fate)
    table.tell(kind, who=scene.name(body), remaining=0, **told)


def jolt(table: Table, scene: Scene, body: int) -> None:
    """R9.10. Chariots that are forced through difficult ground."""
    chariot = scene.bodies[body].parts[0]
    if not chariot.is_chariot or not (models := chariot.models_left(scene.wounds)):
        return
    table.tell("rough_ground", who=chariot.label)
    target = Fighter(chariot, scene.footing(body), scene.weapons[chariot.combatant])
    hits = amount(table, Dice(1), models, "rough ground", chariot.label)
    harm = strike_blows(table, automatic_hit(scene.armies, chariot.label, 6, None, target), hits)
    scene.wounds = casualties.suffer(table, scene.armies, scene.wounds, chariot, harm).wounds
    if not scene.wounds[chariot.index]:
        scene.wounds = casualties.wreck(table, scene.armies, scene.wounds, chariot, scene.weapons)
    if not scene.strength(body):
        scene.change(body, fate="wiped_out")
