"""Step 6. Pursuit and overrun (R18)."""

from typing import NamedTuple

from fracas.core.table import Table, yes_or_no
from fracas.systems.regiment.geometry import routes, terrain
from fracas.systems.regiment.geometry.footprint import Footprint, bearing, rounded
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules import standards
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.steps import fresh_enemy
from fracas.systems.regiment.steps.end_of_round import release
from fracas.systems.regiment.steps.step5_flight import (
    MoveRoll,
    credited_roll,
    cross_rough_ground,
    flee,
    lose,
    may_follow,
    roll_distance,
)

_SHORT = 1  # R18.6: the inches that a pursuer stops short


class Pursuit(NamedTuple):
    """As it stood before anyone moved."""

    quarry: int
    roll: MoveRoll


class Overrun(NamedTuple):
    """Likewise."""

    heading: float
    roll: MoveRoll


class Obstacle(NamedTuple):
    gap: float
    body: int | None  # None for impassable ground


Pursuits = dict[int, Pursuit]
Overruns = dict[int, Overrun]


class Moves:
    """Rolls each distance, and measures each move on the table."""

    def __init__(self, table: Table, battle: Battle, pursuits: Pursuits, overruns: Overruns) -> None:
        self.table, self.battle, self.pursuits, self.overruns = table, battle, pursuits, overruns

    @staticmethod
    def minds_the_ranks(battle: Battle) -> bool:
        """Whether they are closed once the moves are over."""
        return True

    def flee(self, body: int) -> float:
        return flee(self.table, self.battle, body)

    def roll(self, body: int, roll: MoveRoll) -> float:
        return roll_distance(self.table, roll)

    def advance(self, body: int, inches: float) -> None:
        pursuit = self.pursuits.get(body)
        heading = (
            _heading(self.battle, body, pursuit.quarry, inches) if pursuit else self.overruns[body].heading
        )
        _move(self.table, self.battle, body, heading, inches, overrun=pursuit is None)


def flee_and_follow(table: Table, battle: Battle, quarries: dict[int, int], moves_by: type[Moves]) -> None:
    """Those who flee move first, then their pursuers, then those who overrun. R18.4."""
    pursuits, overruns = pursuits_of(table, battle, quarries), _overruns(table, battle)
    takers = standards.takers(battle, quarries)
    moves = moves_by(table, battle, pursuits, overruns)
    flights = {body: moves.flee(body) for body in sorted(battle.fleeing)}
    release(battle)
    if pursuits or overruns:
        table.tell("step", number=6)
    for body, pursuit in pursuits.items():
        if battle.stands(body):  # else another pursuer has put it to flight
            pursue(moves, body, pursuit, flights[pursuit.quarry])
    for body, overrun in overruns.items():
        if _wants_to_overrun(table, battle, body):
            moves.advance(body, moves.roll(body, overrun.roll))
    standards.take_standards(table, battle, takers)
    # Those who got away are in nobody's way from here on.
    for body in battle.falling_back:  # and those who fell back rally at once
        del battle.fleeing[body]
    for body in battle.fleeing:
        if battle.statuses[body].fate == "standing":
            battle.change(body, fate="fled")


def pursuits_of(table: Table, battle: Battle, quarries: dict[int, int]) -> dict[int, Pursuit]:
    """The strongest goes first. R18.4."""
    order = sorted(quarries, key=lambda body: -battle.strength(body))
    return {body: Pursuit(quarries[body], credited_roll(table, battle, body, "pursuit")) for body in order}


def _overruns(table: Table, battle: Battle) -> dict[int, Overrun]:
    """A unit whose opponents are all slain in its first round may overrun, whoever won. R18.10, R18.12."""
    overruns = {}
    for body in sorted(battle.result):
        is_clear = (
            body in battle.result[body].first_round and may_follow(battle, body) and not battle.enemies(body)
        )
        if is_clear and battle.behaviour(body).may_overrun:
            # Straight through where the slain stood, those to its front before any other.
            face = min((link.face_of(body) for link in battle.links_of(body)), default=FRONT)
            overruns[body] = Overrun(
                battle.poses[body].facing + 90 * face, credited_roll(table, battle, body, "overrun")
            )
    return overruns


def _wants_to_overrun(table: Table, battle: Battle, body: int) -> bool:
    """An overrun is optional, unless a rule compels it. R18.10."""
    if not battle.stands(body) or battle.enemies(body):  # a pursuer has run into it
        return False
    if battle.behaviour(body).must_overrun:
        table.tell("must_overrun", who=battle.name(body))
        return True
    tactic = battle.bodies[body].entry.tactics.overrun == "always"
    return table.choose(tactic, yes_or_no, "overrun", battle.side(body), battle.name(body))


def catches(pursuit: float, flight: float) -> bool:
    """A pursuit roll that equals or beats the flight roll destroys the quarry. R18.5."""
    return pursuit >= flight


def pursue(moves: Moves, body: int, pursuit: Pursuit, flight: float) -> None:
    """The rolls decide who is caught, wherever the pursuer ends. R18.5."""
    table, battle, inches = moves.table, moves.battle, moves.roll(body, pursuit.roll)
    if battle.statuses[pursuit.quarry].fate == "standing":
        if catches(inches, flight):
            lose(table, battle, pursuit.quarry, "run_down", "caught", by=battle.name(body))
        else:
            table.tell("outrun", who=battle.name(pursuit.quarry), by=battle.name(body))
    if not battle.enemies(body):  # else a fresh enemy has just run into it
        moves.advance(body, inches)


def _heading(battle: Battle, body: int, quarry: int, inches: float) -> float:
    """At the quarry; or, with a friend in the way, alongside its flight or straight on. R18.6."""
    own = battle.footprint(body)
    direct = round(bearing(own.centre, battle.footprint(quarry).centre), 6)
    others = battle.neighbours(body, inches)
    friends = [battle.footprint(other) for other in others if battle.side(other) == battle.side(body)]
    if not friends:
        return direct

    def clear(heading: float) -> float:
        met = routes.first_met(own.moved(heading, 0), friends)
        return inches if met is None else min(inches, met[0])

    ways = (battle.poses[quarry].facing, own.pose.facing)
    return max([direct, *(each for each in ways if abs((each - direct + 180) % 360 - 180) < 90)], key=clear)


def _move(table: Table, battle: Battle, body: int, heading: float, inches: float, *, overrun: bool) -> None:
    """It goes its whole roll, unless it charges a fresh enemy or must stop short. R18.6 to R18.8."""
    start = battle.footprint(body)
    spared = set(battle.result[body].bodies)  # from having to flee again
    while met := _first_obstacle(battle, body, start.moved(heading, 0), inches):
        gap, other = met
        if other is None or battle.side(other) == battle.side(body):
            break
        if other not in battle.fleeing:
            reached = start.moved(heading, gap).pose.point
            if fresh_enemy.charge(table, battle, body, other, reached, inches - gap, overrun=overrun):
                _cross(table, battle, body, start, heading, gap)
                return
            if battle.stands(other):  # there is no room to charge it
                break
        elif other in spared:
            break
        else:
            table.tell("flees_again", who=battle.name(other), by=battle.name(body))
            fresh_enemy.put_to_flight(table, battle, other, body, inches - gap)
        spared.add(other)
    _advance(table, battle, body, heading, inches, met)


def _in_the_way(battle: Battle, body: int, others: list[int]) -> tuple[Shape, ...]:
    return *map(battle.footprint, others), *battle.ground(body).impassable


def _first_obstacle(battle: Battle, body: int, mover: Footprint, inches: float) -> Obstacle | None:
    others = battle.neighbours(body, inches)
    met = routes.first_met(mover, _in_the_way(battle, body, others))
    if met is None or met[0] > inches:
        return None
    gap, place = met
    return Obstacle(gap, others[place] if place < len(others) else None)


def _advance(
    table: Table, battle: Battle, body: int, heading: float, inches: float, met: Obstacle | None
) -> None:
    """It stops an inch short of an obstacle, and comes back where it leaves the table. R18.6, R18.9."""
    start, edges = battle.footprint(body), battle.ground(body).edges
    crowd = _in_the_way(battle, body, battle.neighbours(body, inches))
    short_of = None
    if met:
        inches, short_of = met.gap - _SHORT, "" if met.body is None else battle.name(met.body)
    to_edge = terrain.gap_ahead(start.moved(heading, 0), edges, True) if edges else None
    leaves = to_edge is not None and to_edge < inches
    end, inches = routes.advance(start, heading, inches if to_edge is None else min(inches, to_edge), crowd)
    battle.move(body, end)
    if table.narrating:
        told = {"who": battle.name(body), "short_of": short_of, "path": rounded([start.centre, end.centre])}
        table.tell(
            "advances", **told, distance=round(inches, 2), unit=battle.field.options.show_lengths, edge=leaves
        )
    if inches:
        _cross(table, battle, body, start, heading, inches)


def _cross(table: Table, battle: Battle, body: int, start: Footprint, heading: float, inches: float) -> None:
    """Difficult ground on the way jolts a chariot. R9.10."""
    if terrain.crosses(start, heading, inches, battle.ground(body).difficult):
        cross_rough_ground(table, battle, body)
