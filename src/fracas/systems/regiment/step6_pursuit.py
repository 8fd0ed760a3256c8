"""Step 6. Pursuit and overrun (R18)."""

from typing import NamedTuple

from fracas.core.table import Table, merged, yes_or_no
from fracas.systems.regiment import fresh_enemy, ground, routes, trophies
from fracas.systems.regiment.closing import release
from fracas.systems.regiment.placing import bearing, rounded
from fracas.systems.regiment.scene import Scene
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.step5_flight import Pace, flee, jolt, lose, may_follow, pace, run

_SHORT = 1  # R18.6: the inches that a pursuer stops short


class Chase(NamedTuple):
    """Who follows whom, as it stood before anyone moved."""

    body: int
    quarry: int | None  # None for an overrun
    pace: Pace
    heading: float = 0  # of an overrun


def catches(pursuit: float, flight: float) -> bool:
    """R18.5."""
    return pursuit >= flight


def flee_and_follow(table: Table, scene: Scene, pursuits: dict[int, int]) -> None:
    """The flights of step 5, and all that follows them."""
    chases, overruns = pursuers(scene, pursuits), may_overrun(scene)
    takers = trophies.takers(scene, pursuits)
    movers = [*scene.fleeing, *(each.body for each in chases + overruns)]
    if table.narrating or where_matters(scene, movers):
        chase_on_the_table(table, scene, chases, overruns)
    else:
        chase_by_the_dice(table, scene, chases, overruns)
    trophies.take_standards(table, scene, takers)


def pursuers(scene: Scene, pursuits: dict[int, int]) -> list[Chase]:
    """R18.4. The strongest goes first."""
    order = sorted(pursuits, key=lambda body: -scene.strength(body))
    return [Chase(body, pursuits[body], pace(scene, body, "pursuit")) for body in order]


def may_overrun(scene: Scene) -> list[Chase]:
    """R18.10 and R18.12. Straight through where the slain stood, those to its front before any other."""
    chases = []
    for body in sorted(scene.verdict):
        if body in scene.verdict[body].first_round and may_follow(scene, body) and not scene.enemies(body):
            faces = [link.face_of(body) for link in scene.links if link.holds(body)]
            heading = scene.poses[body].facing + 90 * min(faces, default=FRONT)
            chases.append(Chase(body, None, pace(scene, body, "overrun"), heading))
    return chases


def wants_to_overrun(table: Table, scene: Scene, body: int) -> bool:
    if not scene.stands(body) or scene.enemies(body):
        return False
    if scene.temper(body).must_overrun:
        table.tell("must_overrun", who=scene.name(body))
        return True
    tactic = scene.bodies[body].sheet.tactics.overrun == "always"
    return table.choose(tactic, yes_or_no, "overrun", scene.side(body), scene.name(body))


def pursue(table: Table, scene: Scene, chase: Chase, flights: dict[int, float]) -> None:
    body, quarry = chase.body, chase.quarry
    assert quarry is not None
    if not scene.stands(body):  # another pursuer has put it to flight
        return
    inches = run(table, chase.pace)
    if scene.units[quarry].fate == "standing":
        if catches(inches, flights[quarry]):
            lose(table, scene, quarry, "run_down", "caught", by=scene.name(body))
        else:
            table.tell("outrun", who=scene.name(quarry), by=scene.name(body))
    if not scene.enemies(body):  # else a fresh enemy has just pinned it
        move(table, scene, chase, _heading(scene, body, quarry, inches), inches)


def _heading(scene: Scene, body: int, quarry: int, inches: float) -> float:
    """R18.6. At the quarry; or, with a friend in the way, alongside its flight or straight on."""
    own = scene.footprint(body)
    direct = round(bearing(own.centre, scene.footprint(quarry).centre), 6)
    friends = [
        scene.footprint(other) for other in scene.neighbours(body) if scene.side(other) == scene.side(body)
    ]
    friends = [friend for friend in friends if not own.is_far(friend, inches)]
    if not friends:
        return direct

    def clear(heading: float) -> float:
        met = routes.first_met(own.moved(heading, 0), friends)
        return inches if met is None else min(inches, met[0])

    others = (scene.poses[quarry].facing, own.pose.facing)
    return max([direct, *(each for each in others if abs((each - direct + 180) % 360 - 180) < 90)], key=clear)


def move(table: Table, scene: Scene, chase: Chase, heading: float, inches: float) -> None:
    """R18.6 to R18.9."""
    body, start, land = chase.body, scene.footprint(chase.body), scene.ground(chase.body)
    mover, own_combat, stopped_by = start.moved(heading, 0), scene.verdict[body].bodies, None
    while True:
        others = scene.neighbours(body)
        met = routes.first_met(mover, scene.obstacles(body))
        if met is None or met[0] > inches:
            break
        gap, other = met[0], others[met[1]] if met[1] < len(others) else None
        if other is not None and scene.side(other) != scene.side(body):
            if other in scene.fleeing and other not in own_combat:  # R18.8
                table.tell("flees_again", who=scene.name(other), by=scene.name(body))
                own_combat += (other,)
                fresh_enemy.put_to_flight(table, scene, other, body, inches - gap)
                continue
            if other not in scene.fleeing:
                if fresh_enemy.charge(
                    table,
                    scene,
                    body,
                    other,
                    start.moved(heading, gap).pose[:2],
                    inches - gap,
                    overrun=chase.quarry is None,
                ):
                    if ground.crosses(start, heading, gap, land.difficult):
                        jolt(table, scene, body)
                    return
                if not scene.stands(other):
                    own_combat += (other,)
                    continue
        inches, stopped_by = gap - _SHORT, "" if other is None else scene.name(other)
        break
    edge = ground.gap_ahead(mover, land.edges, True) if land.edges else None
    leaves = edge is not None and edge < inches
    end, inches = routes.advance(
        start, heading, min(inches, inches if edge is None else edge), tuple(scene.obstacles(body))
    )
    scene.move(body, end)
    if table.narrating:
        told = {"distance": round(inches, 2), "unit": scene.field.options.show_lengths, "edge": leaves}
        table.tell(
            "advances",
            who=scene.name(body),
            short_of=stopped_by,
            path=rounded([start.centre, end.centre]),
            **told,
        )
    if inches and ground.crosses(start, heading, inches, land.difficult):
        jolt(table, scene, body)


def chase_on_the_table(table: Table, scene: Scene, chases: list[Chase], overruns: list[Chase]) -> None:
    flights = {body: flee(table, scene, body) for body in sorted(scene.fleeing)}
    release(scene)
    if chases or overruns:
        table.tell("step", number=6)
    for chase in chases:
        pursue(table, scene, chase, flights)
    for chase in overruns:
        if wants_to_overrun(table, scene, chase.body):
            move(table, scene, chase, chase.heading, run(table, chase.pace))


def where_matters(scene: Scene, movers: list[int]) -> bool:
    """Whether anything could turn on where these bodies end: not if they leave no enemy behind or ahead."""
    if scene.field.is_bare:
        return False
    for body in movers:
        own_combat = scene.verdict[body].bodies if body in scene.verdict else ()
        enemies = [other for other in scene.neighbours(body) if scene.side(other) != scene.side(body)]
        if any(scene.ground(body)):
            return True
        # Those who flee are out for good, unless a pursuer can still run into them.
        if body not in scene.fleeing and any(e not in scene.fleeing or e not in own_combat for e in enemies):
            return True
    # A combat that goes on may yet measure to them, for panic or for their general.
    locked = {scene.poses[link.unit].area.number for link in scene.locked()}
    followers = [body for body in movers if body not in scene.fleeing]
    return bool(scene.board.arrivals) or any(scene.poses[body].area.number in locked for body in followers)


def chase_by_the_dice(table: Table, scene: Scene, chases: list[Chase], overruns: list[Chase]) -> None:
    """The same rolls as on the table, with no moves. The odds need only learn who is caught."""
    fleeing = sorted(scene.fleeing)
    # Without their names, bodies of one pace share what is known of their rolls.
    hunts = tuple(
        [(fleeing.index(c.quarry), c.pace._replace(who="")) for c in chases if c.quarry is not None]
    )
    flights = tuple([pace(scene, body, "flight")._replace(who="") for body in fleeing])
    for place in _caught(table, flights, hunts) if fleeing else ():
        scene.change(fleeing[place], fate="run_down")
    release(scene)
    for chase in overruns:
        if wants_to_overrun(table, scene, chase.body):
            _caught(table, (chase.pace,), ())
            chases = [*chases, chase]
    for body in [*fleeing, *(chase.body for chase in chases)]:
        scene.move(body, None)


@merged
def _caught(table: Table, flights: tuple[Pace, ...], hunts: tuple[tuple[int, Pace], ...]) -> frozenset[int]:
    hunted = dict(hunts)
    fled = [(_distance if n in hunted else _away)(table, each) for n, each in enumerate(flights)]
    return frozenset([quarry for quarry, pursuer in hunts if _overtakes(table, pursuer, fled[quarry])])


@merged
def _distance(table: Table, pace: Pace) -> float:
    return run(table, pace)


@merged
def _away(table: Table, pace: Pace) -> float:
    run(table, pace)
    return 0


@merged
def _overtakes(table: Table, pursuer: Pace, flight: float) -> bool:
    return catches(run(table, pursuer), flight)
