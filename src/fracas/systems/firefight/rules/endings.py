"""F7. How a fight ends: in a victory, or because nobody can hurt anybody."""

from typing import NamedTuple

from fracas.core.game import Ending
from fracas.systems.firefight.rules import damage, effects
from fracas.systems.firefight.setup import Fighter, Item, Weapon
from fracas.systems.firefight.state import MutableState


def victory(fight: MutableState) -> Ending | None:
    """A side wins when no opponent is left. F7."""
    first, second = fight.living(0), fight.living(1)
    if first and second:
        return None
    return Ending(0 if first else 1, "all_down") if first or second else Ending(None, "both_lost")


def between_turns(fight: MutableState) -> Ending | None:
    """Between turns, a fight also ends if nobody can be hurt. F7."""
    if end := victory(fight):
        return end
    reason = _stalemate(fight)
    return Ending(None, reason) if reason else None


class _BestCase(NamedTuple):
    weapons: list[Weapon]
    piercing: int
    bypass_shields: bool


def _may_yet_use(fight: MutableState, fighter: Fighter, item: Item) -> bool:
    """Now, or after a repair."""
    status = fight.status[fighter.place]
    if status.used[item.slot] == item.uses or item.slot in status.lost or (item.thrown and status.grave):
        return False
    return item.slot not in status.broken or any(
        each.effects.repair and fight.status[friend.place].can_use(each)
        for friend in fight.living(fighter.side)
        for each in friend.items
    )


def _at_best(fight: MutableState, attacker: Fighter) -> _BestCase:
    """Its weapons at their best, with the piercing and the shield bypass that its side could add to them."""
    status = fight.status[attacker.place]
    gone = frozenset(
        slot for slot in status.broken if not _may_yet_use(fight, attacker, attacker.items[slot])
    )
    weapons = effects.stats_with(attacker, gone, status.conditions).weapons
    usable = [each for each in weapons if _may_yet_use(fight, attacker, each)]
    boosts = [
        device.effects
        for friend in fight.living(attacker.side)
        for device in friend.usable
        if (device.target == "ally" or (device.target == "self" and friend is attacker))
        and _may_yet_use(fight, friend, device)
    ]
    piercing = sum(each.piercing for each in boosts)
    return _BestCase(usable, piercing, any(each.bypass_shields for each in boosts))


def shields_hold(fight: MutableState, target: Fighter) -> bool:
    """Whether its shields come back as fast as all its enemies together could wear them down."""
    status = fight.status[target.place]
    if not (supply := min(status.shields, effects.stats(fight, target).shield_recharge)):
        return False
    most, spare = 0, status.protection
    for attacker in fight.living(1 - target.side):
        weapons, piercing, bypass = _at_best(fight, attacker)
        for weapon in weapons:
            if (
                bypass or weapon.effects.bypass_shields
            ) and weapon.penetration + piercing > status.protection:
                return False
            soak = max(0, status.protection - weapon.effects.piercing - piercing)
            # Lasting damage needs only to get past the shields.
            spare = min(spare, -1 if weapon.effects.damage_each_turn else soak)
        heaviest = max((weapon.damage * weapon.burst for weapon in weapons), default=0)
        most += _most_actions(fight, attacker) * heaviest
    return most <= supply + spare


def repairs_hold(fight: MutableState, target: Fighter) -> bool:
    """Whether it mends, each turn, all that its enemies together could do to it."""
    status, mended = fight.status[target.place], effects.stats(fight, target).repair
    # While it has structure to lose, a hit may knock out what does the mending.
    if not mended or status.structure:
        return False
    protection = 0 if target.sheet.tactics.spend_protection == "always" else status.protection
    most = 0
    for attacker in fight.living(1 - target.side):
        weapons, piercing, _bypass = _at_best(fight, attacker)
        if any(weapon.effects.damage_each_turn for weapon in weapons):
            return False
        left = max(0, protection - piercing)
        harms = (damage.forecast(fight.rules, w, w.burst, w.damage, 0, left).life for w in weapons)
        most += _most_actions(fight, attacker) * max(harms, default=0)
    return most <= mended and most < status.life


def _most_actions(fight: MutableState, fighter: Fighter) -> int:
    return max(fighter.initiative, fight.status[fighter.place].ruled_actions or 0)


def _stalemate(fight: MutableState) -> str | None:
    """Why nobody can be hurt any more, wherever they go and whatever the dice; None if somebody can."""
    reason = "no_weapons"
    for attacker in fight.everyone():
        if any(each.effects.damage_each_turn for each in fight.status[attacker.place].conditions) or any(
            each.effects.damage_each_turn and _may_yet_use(fight, attacker, each) for each in attacker.usable
        ):
            return None
        weapons, piercing, _bypass = _at_best(fight, attacker)
        if weapons and reason == "no_weapons":
            reason = "protection_holds"
        penetration = max((each.penetration + piercing for each in weapons if each.penetration), default=0)
        for target in fight.living(1 - attacker.side):
            if penetration > fight.status[target.place].protection:
                if shields_hold(fight, target):
                    reason = "shields_hold"
                elif repairs_hold(fight, target):
                    reason = "repairs_hold"
                else:
                    return None
    return reason
