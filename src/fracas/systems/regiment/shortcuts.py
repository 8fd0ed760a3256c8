"""A saving for the odds: where no result can turn on where a chase ends, its moves are not measured.

Steps 5 and 6 run as ever. Their dice are rolled beforehand, in the same order, and all the rolls that catch
the same units are one outcome, for which a single set of distances stands.
"""

from collections.abc import Mapping, Sequence

from fracas.core.table import Table, merged
from fracas.systems.regiment.paces import Pace, catches, pace, run
from fracas.systems.regiment.rules.battle import Scene

_FLIGHT, _CATCHING, _FALLING_SHORT = 1, 1, 0  # the inches that stand for all


def where_matters(scene: Scene, followers: Sequence[int]) -> bool:
    """Whether anything could turn on where the moves end: not if they leave no enemy behind or ahead."""
    if scene.field.is_bare:
        return False
    if scene.board.arrivals or any(any(scene.ground(body)) for body in (*scene.fleeing, *followers)):
        return True
    # Those who flee are out for good, unless a pursuer can still run into them.
    for body in followers:
        enemies = [other for other in scene.neighbours(body) if scene.side(other) != scene.side(body)]
        if any(enemy not in scene.fleeing or enemy not in scene.verdict[body].bodies for enemy in enemies):
            return True
    # A combat that goes on may yet measure to them, for panic or for their general.
    locked = {scene.poses[link.unit].area.number for link in scene.locked()}
    return any(scene.poses[body].area.number in locked for body in followers)


def roll_at_once(table: Table, scene: Scene, pursuers: Mapping[int, tuple[int, Pace]]) -> dict[int, float]:
    """A distance for each body that flees or pursues. `pursuers` has each one's quarry and pace, in order."""
    fleeing = sorted(scene.fleeing)
    # Without their names, bodies of one pace share what is known of their rolls.
    flights = tuple([pace(scene, body, "flight")._replace(who="") for body in fleeing])
    hunts = tuple([(fleeing.index(quarry), own._replace(who="")) for quarry, own in pursuers.values()])
    caught = [fleeing[place] for place in _caught(table, flights, hunts)] if fleeing else []
    distances: dict[int, float] = dict.fromkeys(fleeing, _FLIGHT)
    for body, (quarry, _pace) in pursuers.items():
        distances[body] = _CATCHING if quarry in caught else _FALLING_SHORT
    return distances


def distance(table: Table, scene: Scene, body: int, own: Pace) -> float:
    """How far a body runs."""
    if scene.foregone is None:
        return run(table, own)
    return scene.foregone[body] if body in scene.foregone else _away(table, own._replace(who=""))


def skips_move(scene: Scene, body: int) -> bool:
    """If so, the body counts as having moved, and stays where it is drawn."""
    if scene.foregone is not None:
        scene.move(body, None)
    return scene.foregone is not None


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
