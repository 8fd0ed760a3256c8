"""Step 6. Pursuit and overrun (R18)."""

from typing import NamedTuple

from fracas.core.table import Table, yes_or_no
from fracas.systems.regiment import shortcuts
from fracas.systems.regiment.geometry import routes, terrain
from fracas.systems.regiment.geometry.footprint import Footprint, bearing, rounded
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.paces import Pace, catches, pace
from fracas.systems.regiment.rules import standards
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.steps import fresh_enemy
from fracas.systems.regiment.steps.end_of_round import release
from fracas.systems.regiment.steps.step5_flight import flee, jolt, lose, may_follow

_SHORT = 1  # R18.6: the inches that a pursuer stops short


class Pursuit(NamedTuple):
    """As it stood before anyone moved."""

    quarry: int
    pace: Pace


class Overrun(NamedTuple):
    """Likewise."""

    heading: float
    pace: Pace


class Obstacle(NamedTuple):
    gap: float
    body: int | None  # None for impassable ground


def flee_and_follow(table: Table, scene: Scene, quarries: dict[int, int]) -> None:
    """Those who flee move first, then their pursuers, then those who overrun. R18.4."""
    pursuits, overruns = _pursuits(scene, quarries), _overruns(scene)
    takers = standards.takers(scene, quarries)
    if not table.narrating and not shortcuts.where_matters(scene, [*pursuits, *overruns]):
        scene.foregone = shortcuts.roll_at_once(table, scene, pursuits)
    flights = {body: flee(table, scene, body) for body in sorted(scene.fleeing)}
    release(scene)
    if pursuits or overruns:
        table.tell("step", number=6)
    for body, pursuit in pursuits.items():
        if scene.stands(body):  # else another pursuer has put it to flight
            _pursue(table, scene, body, pursuit, flights[pursuit.quarry])
    for body, overrun in overruns.items():
        if _wants_to_overrun(table, scene, body):
            _overrun(table, scene, body, overrun)
    standards.take_standards(table, scene, takers)
    # Those who got away are in nobody's way from here on.
    for body in scene.fleeing:
        if scene.units[body].fate == "standing":
            scene.change(body, fate="fled")


def _pursuits(scene: Scene, quarries: dict[int, int]) -> dict[int, Pursuit]:
    """The strongest goes first. R18.4."""
    order = sorted(quarries, key=lambda body: -scene.strength(body))
    return {body: Pursuit(quarries[body], pace(scene, body, "pursuit")) for body in order}


def _overruns(scene: Scene) -> dict[int, Overrun]:
    """A unit whose opponents are all slain in its first round may overrun, whoever won. R18.10, R18.12."""
    overruns = {}
    for body in sorted(scene.verdict):
        if body in scene.verdict[body].first_round and may_follow(scene, body) and not scene.enemies(body):
            # Straight through where the slain stood, those to its front before any other.
            face = min((link.face_of(body) for link in scene.links_of(body)), default=FRONT)
            overruns[body] = Overrun(scene.poses[body].facing + 90 * face, pace(scene, body, "overrun"))
    return overruns


def _wants_to_overrun(table: Table, scene: Scene, body: int) -> bool:
    """An overrun is optional, except under frenzy. R18.10."""
    if not scene.stands(body) or scene.enemies(body):  # a pursuer has run into it
        return False
    if scene.temper(body).must_overrun:
        table.tell("must_overrun", who=scene.name(body))
        return True
    tactic = scene.bodies[body].sheet.tactics.overrun == "always"
    return table.choose(tactic, yes_or_no, "overrun", scene.side(body), scene.name(body))


def _overrun(table: Table, scene: Scene, body: int, overrun: Overrun) -> None:
    inches = shortcuts.distance(table, scene, body, overrun.pace)
    if not shortcuts.skips_move(scene, body):
        _move(table, scene, body, overrun.heading, inches, overrun=True)


def _pursue(table: Table, scene: Scene, body: int, pursuit: Pursuit, flight: float) -> None:
    """The rolls decide who is caught, wherever the pursuer ends. R18.5."""
    quarry, inches = pursuit.quarry, shortcuts.distance(table, scene, body, pursuit.pace)
    if scene.units[quarry].fate == "standing":
        if catches(inches, flight):
            lose(table, scene, quarry, "run_down", "caught", by=scene.name(body))
        else:
            table.tell("outrun", who=scene.name(quarry), by=scene.name(body))
    pinned = scene.enemies(body)  # by a fresh enemy that has just run into it
    if not pinned and not shortcuts.skips_move(scene, body):
        _move(table, scene, body, _heading(scene, body, quarry, inches), inches, overrun=False)


def _heading(scene: Scene, body: int, quarry: int, inches: float) -> float:
    """At the quarry; or, with a friend in the way, alongside its flight or straight on. R18.6."""
    own = scene.footprint(body)
    direct = round(bearing(own.centre, scene.footprint(quarry).centre), 6)
    others = scene.neighbours(body, inches)
    friends = [scene.footprint(other) for other in others if scene.side(other) == scene.side(body)]
    if not friends:
        return direct

    def clear(heading: float) -> float:
        met = routes.first_met(own.moved(heading, 0), friends)
        return inches if met is None else min(inches, met[0])

    ways = (scene.poses[quarry].facing, own.pose.facing)
    return max([direct, *(each for each in ways if abs((each - direct + 180) % 360 - 180) < 90)], key=clear)


def _move(table: Table, scene: Scene, body: int, heading: float, inches: float, *, overrun: bool) -> None:
    """It goes its whole roll, unless it charges a fresh enemy or must stop short. R18.6 to R18.8."""
    start = scene.footprint(body)
    spared = set(scene.verdict[body].bodies)  # from having to flee again
    while met := _first_obstacle(scene, body, start.moved(heading, 0), inches):
        gap, other = met
        if other is None or scene.side(other) == scene.side(body):
            break
        if other not in scene.fleeing:
            reached = start.moved(heading, gap).pose[:2]
            if fresh_enemy.charge(table, scene, body, other, reached, inches - gap, overrun=overrun):
                _cross(table, scene, body, start, heading, gap)
                return
            if scene.stands(other):  # there is no room to charge it
                break
        elif other in spared:
            break
        else:
            table.tell("flees_again", who=scene.name(other), by=scene.name(body))
            fresh_enemy.put_to_flight(table, scene, other, body, inches - gap)
        spared.add(other)
    _advance(table, scene, body, heading, inches, met)


def _in_the_way(scene: Scene, body: int, others: list[int]) -> tuple[Shape, ...]:
    return *map(scene.footprint, others), *scene.ground(body).impassable


def _first_obstacle(scene: Scene, body: int, mover: Footprint, inches: float) -> Obstacle | None:
    others = scene.neighbours(body, inches)
    met = routes.first_met(mover, _in_the_way(scene, body, others))
    if met is None or met[0] > inches:
        return None
    gap, place = met
    return Obstacle(gap, others[place] if place < len(others) else None)


def _advance(
    table: Table, scene: Scene, body: int, heading: float, inches: float, met: Obstacle | None
) -> None:
    """It stops an inch short of an obstacle, and comes back where it leaves the table. R18.6, R18.9."""
    start, edges = scene.footprint(body), scene.ground(body).edges
    crowd = _in_the_way(scene, body, scene.neighbours(body, inches))
    short_of = None
    if met:
        inches, short_of = met.gap - _SHORT, "" if met.body is None else scene.name(met.body)
    to_edge = terrain.gap_ahead(start.moved(heading, 0), edges, True) if edges else None
    leaves = to_edge is not None and to_edge < inches
    end, inches = routes.advance(start, heading, inches if to_edge is None else min(inches, to_edge), crowd)
    scene.move(body, end)
    if table.narrating:
        table.tell(
            "advances",
            who=scene.name(body),
            short_of=short_of,
            path=rounded([start.centre, end.centre]),
            distance=round(inches, 2),
            unit=scene.field.options.show_lengths,
            edge=leaves,
        )
    if inches:
        _cross(table, scene, body, start, heading, inches)


def _cross(table: Table, scene: Scene, body: int, start: Footprint, heading: float, inches: float) -> None:
    """Difficult ground on the way jolts a chariot. R9.10."""
    if terrain.crosses(start, heading, inches, scene.ground(body).difficult):
        jolt(table, scene, body)
