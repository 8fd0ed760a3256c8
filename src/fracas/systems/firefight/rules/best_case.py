"""F7. The most that a side could ever do, wherever it goes and whatever the dice.

`_best_case` is cached, so it is handed all that it reads, and never the state.
"""

from collections.abc import Iterator
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from fracas.core.caching import cached
from fracas.systems.firefight.rules import aiming, damage, effects
from fracas.systems.firefight.setup import Condition, Device, Fighter, HouseRules, Setup, Weapon
from fracas.systems.firefight.state import MutableState


class _Kit(NamedTuple):
    """The part of a status that says what a fighter has left to fight with."""

    down: bool
    grave: bool
    used: tuple[int, ...]
    broken: frozenset[int]
    lost: frozenset[int]
    conditions: tuple[Condition, ...]
    ruled_actions: int | None


_kit_in = attrgetter(*_Kit._fields)
_Kits = dict[Fighter, _Kit]  # of those who are still in the fight


class _Attacker(NamedTuple):
    """Its weapons at their best, with what its side could add to them."""

    actions: int
    weapons: tuple[Weapon, ...]
    piercing: int
    bypass_shields: bool


class BestCase:
    def __init__(self, rules: HouseRules, kits: _Kits) -> None:
        self._rules, self._attackers = rules, tuple(_attackers(kits))
        # For each who has a weapon: it can hurt whatever has less protection than this.
        self.penetrations = [
            max((w.penetration + each.piercing for w in each.weapons if w.penetration), default=0)
            for each in self._attackers
            if each.weapons
        ]
        self.has_lasting_damage = any(each.effects.damage_each_turn for each in _devices_left(kits))

    @cached
    def is_absorbed(self, shields: int, protection: int) -> bool:
        """Whether a whole turn of it leaves unhurt a target that starts the turn with these."""
        most, spare = 0, protection
        for actions, weapons, piercing, bypass in self._attackers:
            for weapon in weapons:
                if (bypass or weapon.effects.bypass_shields) and weapon.penetration + piercing > protection:
                    return False
                soak = max(0, protection - weapon.effects.piercing - piercing)
                # Lasting damage needs only to get past the shields.
                spare = min(spare, -1 if weapon.effects.damage_each_turn else soak)
            most += actions * max((weapon.damage * weapon.burst for weapon in weapons), default=0)
        return most <= shields + spare

    @cached
    def harm(self, protection: int) -> float:
        """The most life that it could take in a turn. Lasting damage has no such limit."""
        most = 0
        for actions, weapons, piercing, _bypass in self._attackers:
            if any(weapon.effects.damage_each_turn for weapon in weapons):
                return inf
            left = max(0, protection - piercing)
            harms = (damage.forecast(self._rules, w, w.burst, w.damage, 0, left).life for w in weapons)
            most += actions * max(harms, default=0)
        return most


def best_case(fight: MutableState, side: int) -> BestCase:
    return _best_case(fight.setup, side, *map(_kit_in, fight.status[fight.setup.places[side]]))


@cached
def _best_case(setup: Setup, side: int, *kits: tuple[Any, ...]) -> BestCase:
    members = zip(setup.members[side], map(_Kit._make, kits), strict=True)
    return BestCase(setup.rules, {each: kit for each, kit in members if not kit.down})


def _attackers(kits: _Kits) -> Iterator[_Attacker]:
    boosts = [each for each in _devices_left(kits) if each.effects.piercing or each.effects.bypass_shields]
    for body, kit in kits.items():
        for gunner in () if body.ship else body.at_station("gunner", kits):
            own = kits[gunner].conditions
            conditions = effects.with_those_of_ship(own, kit.conditions) if gunner.ship else own
            weapons = aiming.ready_with(gunner, kit.used, _out_for_good(kits, body), kit.grave, conditions)
            piercing, bypass = 0, False
            for each in boosts:
                if each.target == "ally" or (
                    each.target == "self" and each.owner in (body.place, gunner.place)
                ):
                    piercing, bypass = piercing + each.effects.piercing, bypass or each.effects.bypass_shields
            actions = max(gunner.initiative, kits[gunner].ruled_actions or 0)
            yield _Attacker(actions, weapons, piercing, bypass)


def _devices_left(kits: _Kits) -> Iterator[Device]:
    """Those that may yet be used, now or after a repair."""
    for owner, kit in kits.items():
        for device in owner.usable:
            if device.can_be_used(kit.used, _out_for_good(kits, owner)):
                yield device


def _out_for_good(kits: _Kits, owner: Fighter) -> frozenset[int]:
    """Its slots that are knocked out, and that nobody can repair."""
    own = kits[owner]
    if own.broken == own.lost or owner.at_station("engineer", kits) != [owner]:
        return own.lost
    for bearer, kit in kits.items():
        if any(item.effects.repair and item.can_be_used(kit.used, kit.broken) for item in bearer.items):
            return own.lost
    return own.broken
