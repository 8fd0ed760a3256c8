"""How far a body can charge, and where it stands before and after a charge that finds no enemy."""

from fracas.systems.regiment.geometry import routes, terrain
from fracas.systems.regiment.geometry.footprint import Footprint, bearing
from fracas.systems.regiment.geometry.terrain import Shape
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.state import Link

FLYING_CHARGE = 20
USUAL_MOVEMENT = 4  # for a profile that gives none
USUAL_SHARE = 0.75  # of its charge move, for a charge whose distance is not given
_STEP = 0.5  # inches


def movement(battle: Battle, body: int) -> float:
    """That of its slowest model, of those that move themselves. 0 if a profile gives none."""
    living = battle.survivors(body).living
    parts = [battle.armies.parts[part] for part in living]
    moves = [FLYING_CHARGE / 2 if p.nature.airborne else p.M for p in parts if p.rides not in living]
    return min(filter(None, moves), default=0)


def charge_move(battle: Battle, body: int) -> float:
    """Twice its Movement, or 20" on the wing. A3.1."""
    return 2 * (movement(battle, body) or USUAL_MOVEMENT)


def _in_the_way(battle: Battle, body: int, inches: float) -> tuple[Shape, ...]:
    return *map(battle.footprint, battle.neighbours(body, inches)), *battle.ground(body).impassable


def back_off(battle: Battle, body: int, inches: float) -> None:
    """From where its charge would end to where it starts, or as near to that as the ground is clear."""
    end, edges = battle.footprint(body), battle.ground(body).edges
    crowd = _in_the_way(battle, body, inches)
    while inches > 0:
        start = end.shifted(end.pose.facing, -inches)
        if not terrain.overlaps(start, crowd) and terrain.within(start, edges):
            battle.poses[body] = start.pose
            return
        inches -= _STEP


def line_up(battle: Battle, link: Link) -> None:
    """A charger from elsewhere is put square on to its target's face, since its march is the players' own."""
    target, size = battle.footprint(link.against), battle.size(link.unit)
    end = target.against(link.face, *target.size.span(link.face), size.depth)
    battle.move(link.unit, Footprint(end.pose, size))
    back_off(battle, link.unit, link.distance or 0)


def run_on(battle: Battle, body: int, quarry: int, inches: float) -> None:
    """Towards a unit that has fled from it, as far as nothing is in the way."""
    start, edges = battle.footprint(body), battle.ground(body).edges
    heading = round(bearing(start.centre, battle.footprint(quarry).centre), 6)
    crowd, turned = _in_the_way(battle, body, inches), start.moved(heading, 0)
    met, to_edge = routes.first_met(turned, crowd), edges and terrain.gap_ahead(turned, edges, True)
    limits = [inches, *([met[0] - 1] if met else []), *([to_edge] if isinstance(to_edge, float) else [])]
    battle.move(body, routes.advance(start, heading, min(limits), crowd)[0])
