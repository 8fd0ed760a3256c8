"""F7. How a fight ends: in a victory, or because nobody can hurt anybody."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.game import Ending
from fracas.systems.firefight.rules import aiming, damage, effects
from fracas.systems.firefight.setup import Device, Fighter, HouseRules, Weapon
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


class _BestCase(NamedTuple):
    """An attacker's weapons at their best, with what its side could add to them."""

    actions: int
    weapons: tuple[Weapon, ...]
    piercing: int
    bypass_shields: bool


def _out_for_good(fight: MutableState, owner: Fighter) -> frozenset[int]:
    """Its slots that are knocked out, and that nobody can repair."""
    status = fight.status[owner.place]
    if status.broken == status.lost or fight.at_station(owner, "engineer") != [owner]:
        return status.lost
    for item in fight.setup.items_with(owner.side, "repair"):
        if not (bearer := fight.status[item.owner]).down and bearer.can_use(item):
            return status.lost
    return status.broken


def _devices_left(fight: MutableState, side: int, *effects: str) -> Iterator[Device]:
    """Those with any of these effects that a side may yet use, now or after a repair."""
    for item in fight.setup.items_with(side, *effects):
        status, owner = fight.status[item.owner], fight.setup.fighters[item.owner]
        is_left = not status.down and status.used[item.slot] != item.uses
        is_left = is_left and item.slot not in _out_for_good(fight, owner)
        if is_left and isinstance(item, Device) and item.takes_action:
            yield item


def _at_best(fight: MutableState, side: int) -> Iterator[_BestCase]:
    boosts = list(_devices_left(fight, side, "piercing", "bypass_shields"))
    for body in fight.living(side):
        status, gone = fight.status[body.place], _out_for_good(fight, body)
        for attacker in fight.at_station(body, "gunner"):
            conditions = effects.conditions_on(fight, attacker)
            weapons = aiming.ready_with(attacker, status.used, gone, status.grave, conditions)
            piercing, bypass = 0, False
            for each in boosts:
                if each.target == "ally" or (
                    each.target == "self" and each.owner in (body.place, attacker.place)
                ):
                    piercing, bypass = piercing + each.effects.piercing, bypass or each.effects.bypass_shields
            actions = max(attacker.initiative, fight.status[attacker.place].ruled_actions or 0)
            yield _BestCase(actions, weapons, piercing, bypass)


def shields_hold(
    fight: MutableState, target: Fighter, actions: int = 0, weapons: tuple[Weapon, ...] = ()
) -> bool:
    """Whether its shields come back as fast as all its enemies together could wear them down.

    They cannot, if they would give way to the `actions` and `weapons` of just one of those enemies.
    """
    rules, status = fight.rules, fight.status[target.place]
    supply = min(status.shields, effects.stats(fight, target).shield_recharge)
    return (
        supply > 0
        and _absorbs(rules, supply, status.protection, (_BestCase(actions, weapons, 0, False),))
        and _absorbs(rules, supply, status.protection, tuple(_at_best(fight, 1 - target.side)))
    )


@cached
def _absorbs(_rules: HouseRules, supply: int, protection: int, attackers: tuple[_BestCase, ...]) -> bool:
    most, spare = 0, protection
    for actions, weapons, piercing, bypass in attackers:
        for weapon in weapons:
            if (bypass or weapon.effects.bypass_shields) and weapon.penetration + piercing > protection:
                return False
            soak = max(0, protection - weapon.effects.piercing - piercing)
            # Lasting damage needs only to get past the shields.
            spare = min(spare, -1 if weapon.effects.damage_each_turn else soak)
        most += actions * max((weapon.damage * weapon.burst for weapon in weapons), default=0)
    return most <= supply + spare


def repairs_hold(fight: MutableState, target: Fighter) -> bool:
    """Whether it mends, each turn, all that its enemies together could do to it."""
    status, mended = fight.status[target.place], effects.stats(fight, target).repair
    # While it has structure to lose, a hit may knock out what does the mending.
    if not mended or status.structure:
        return False
    protection = 0 if target.tactics.spend_protection == "always" else status.protection
    most = 0
    for actions, weapons, piercing, _bypass in _at_best(fight, 1 - target.side):
        if any(weapon.effects.damage_each_turn for weapon in weapons):
            return False
        left = max(0, protection - piercing)
        harms = (damage.forecast(fight.rules, w, w.burst, w.damage, 0, left).life for w in weapons)
        most += actions * max(harms, default=0)
    return most <= mended and most < status.life


def _stalemate(fight: MutableState) -> str | None:
    """Why nobody can be hurt any more, wherever they go and whatever the dice; None if somebody can."""
    reason = "no_weapons"
    for side in (0, 1):
        for actions, weapons, piercing, _bypass in _at_best(fight, side):
            if weapons and reason == "no_weapons":
                reason = "protection_holds"
            penetration = max(
                [each.penetration + piercing for each in weapons if each.penetration], default=0
            )
            for target in fight.living(1 - side):
                if penetration > fight.status[target.place].protection:
                    if shields_hold(fight, target, actions, weapons):
                        reason = "shields_hold"
                    elif repairs_hold(fight, target):
                        reason = "repairs_hold"
                    else:
                        return None
    conditions = (each for fighter in fight.everyone() for each in fight.status[fighter.place].conditions)
    if any(each.effects.damage_each_turn for each in conditions):
        return None
    return None if any(any(_devices_left(fight, side, "damage_each_turn")) for side in (0, 1)) else reason
