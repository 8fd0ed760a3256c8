"""F9. Losing heart, and leaving the fight alive."""

from fracas.systems.firefight.rules import movement, wounds
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import MutableState

FATES = {"surrender": "surrendered", "drop out": "taken_out"}


def is_shaken(fight: MutableState, body: Fighter) -> bool:
    """It is down to its breaking point, in life or in the share of its side that is left. F9."""
    if body.breaks_at and fight.status[body.place].life <= body.breaks_at:
        return True
    return len(fight.living(body.side)) <= body.side_breaks_at * len(fight.setup.teams[body.side])


def breaks(fight: MutableState, body: Fighter) -> bool:
    """A morale tactic acts while the fighter is shaken, and sees a flight through once begun. F9."""
    return body.may_break and (fight.status[body.place].fleeing > 0 or is_shaken(fight, body))


def flee(fight: MutableState, fighter: Fighter) -> None:
    """A move away from the nearest enemy. After enough of them in a row, it has got away. F9."""
    body, enemy = fighter.body, fight.nearest_first(fighter, 1 - fighter.side)[0]
    to = movement.away_from(fight, fighter, fight.at[enemy.place], fighter.speed)
    moves = min(fight.status[body.place].fleeing + 1, fight.rules.options.flee_moves)
    fight.change(body, fleeing=moves)
    movement.go(fight, fighter, to, "flee", left=fight.rules.options.flee_moves - moves)
    if moves == fight.rules.options.flee_moves and not fight.status[body.place].down:
        wounds.leave(fight, body, "fled")
