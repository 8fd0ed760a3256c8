"""F1. Moves and steps: where they can go, and what they change."""

from math import dist

from fracas.core.errors import IllegalAction
from fracas.core.language import short_number
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import SLACK, Obstacle, along, length_of
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import MutableState


def away_from(fight: MutableState, fighter: Fighter, there: Point, length: float) -> Point:
    here = fight.at[fighter.place]
    to = fight.terrain.straight(here, along(here, there, -length), length)
    # Fights saved in format 1 have the simple tactics, and ended this one walk off the grid.
    return to if fight.rules.options.default_tactics == "simple" else fight.terrain.on_grid(to)


def behind(fight: MutableState, fighter: Fighter, obstacle: Obstacle, threat: Point, length: float) -> Point:
    """Towards the side of the obstacle that faces away from the threat."""
    centre = obstacle.centre
    beyond = along(centre, threat, -dist(obstacle.low, obstacle.high))
    share = obstacle.entry(beyond, centre) or 0
    spot = along(beyond, centre, share * dist(beyond, centre) - fight.terrain.margin)
    return fight.terrain.towards(fight.at[fighter.place], fight.terrain.on_grid(spot), length, 0)


def check_way(fight: MutableState, fighter: Fighter, to: Point, length: float) -> None:
    """A walk goes round walls, and no farther than its length; any other is an IllegalAction. F1."""
    terrain, here, unit = fight.terrain, fight.at[fighter.place], fight.rules.unit
    if to == here:
        raise IllegalAction(_("{who} would get no farther that way", who=fighter.name))
    if wall := terrain.wall_at(to):
        raise IllegalAction(_("that is inside {wall}", wall=wall.name))
    if not (route := terrain.route(here, to)):
        raise IllegalAction(_("walls leave no way there"))
    if not is_within(fight, fighter, to, length):
        sizes = {"way": short_number(length_of(route)), "length": short_number(length), "unit": unit}
        text = _("the way there is {way} {unit}, and {who} can go {length} {unit}", who=fighter.name, **sizes)
        raise IllegalAction(text)


def is_within(fight: MutableState, fighter: Fighter, to: Point, length: float) -> bool:
    """A walk that ends on the grid may overshoot by less than one of its squares."""
    route = fight.terrain.route(fight.at[fighter.place], to)
    return route is not None and length_of(route) <= length + 10.0**-fight.rules.scale.decimals + SLACK


def go(fight: MutableState, fighter: Fighter, to: Point, kind: str, **told: object) -> None:
    """Any walk gives up the cover taken, but only a move or a flight counts as moving. F1, F2."""
    if fight.table.narrating:
        told |= {"pilot": fighter.name} if fighter.ship else {}
        fight.table.tell(kind, who=fighter.body.name, start=fight.at[fighter.place], to=to, **told)
    fighter, is_move = fighter.body, kind in ("move", "flee")
    fight.put(fighter, to)
    status = fight.status[fighter.place]
    if is_move:
        fight.moved_or_dodged |= {fighter.place}
    if status.cover or (is_move and not status.moving):
        fight.change(fighter, cover=False, moving=status.moving or is_move)
