"""F7. How a fight ends: in a victory, or because nobody can hurt anybody."""

from fracas.core.game import Ending
from fracas.systems.firefight.rules import effects
from fracas.systems.firefight.rules.best_case import BestCase, best_case
from fracas.systems.firefight.setup import Fighter
from fracas.systems.firefight.state import MutableState


def victory(fight: MutableState) -> Ending | None:
    """A side wins when no opponent is left in the fight. F7, F9."""
    first, second = fight.has_anyone(0), fight.has_anyone(1)
    if first and second:
        return None
    if not (first or second):
        return Ending(None, "both_lost")
    winner = 0 if first else 1
    fates = {fight.status[each.place].fate for each in fight.setup.teams[1 - winner]}
    return Ending(
        winner, "routed" if "fled" in fates else "gave_up" if "surrendered" in fates else "all_down"
    )


def between_turns(fight: MutableState) -> Ending | None:
    """Between turns, a fight also ends if nobody can be hurt. F7."""
    if end := victory(fight):
        return end
    reason = _stalemate(fight)
    return Ending(None, reason) if reason else None


def safe_behind_shields(fight: MutableState, side: int) -> tuple[Fighter, ...]:
    """Those whose shields come back as fast as all their enemies together could wear them down."""
    safe: list[Fighter] = []
    enemies = None
    for fighter in fight.setup.recharging[side]:
        status = fight.status[fighter.place]
        if supply := min(status.shields, effects.stats(fight, fighter).shield_recharge):
            enemies = enemies or best_case(fight, 1 - side)
            if enemies.is_absorbed(supply, status.protection):
                safe.append(fighter)
    return tuple(safe)


def _repairs_hold(fight: MutableState, target: Fighter, enemies: BestCase) -> bool:
    """Whether it mends, each turn, all that its enemies together could do to it."""
    status, mended = fight.status[target.place], effects.stats(fight, target).repair
    # While it has structure to lose, a hit may knock out what does the mending.
    if not mended or status.structure:
        return False
    most = enemies.harm(0 if target.tactics.spend_protection == "always" else status.protection)
    return most <= mended and most < status.life


def _stalemate(fight: MutableState) -> str | None:
    """Why nobody can be hurt any more, wherever they go and whatever the dice; None if somebody can."""
    reason = "no_weapons"
    for side in (0, 1):
        best, safe = best_case(fight, side), safe_behind_shields(fight, 1 - side)
        if best.has_lasting_damage:
            return None
        for penetration in best.penetrations:
            if reason == "no_weapons":
                reason = "protection_holds"
            for target in fight.living(1 - side):
                if penetration > fight.status[target.place].protection:
                    if target in safe:
                        reason = "shields_hold"
                    elif _repairs_hold(fight, target, best):
                        reason = "repairs_hold"
                    else:
                        return None
    conditions = (each for fighter in fight.everyone() for each in fight.status[fighter.place].conditions)
    return None if any(each.effects.damage_each_turn for each in conditions) else reason
