"""F7. Which weapon the tactics attack with, and what an attack is worth."""

from collections.abc import Sequence

from fracas.core.caching import cached
from fracas.systems.firefight.rules import aiming, attacks, damage, effects, wounds
from fracas.systems.firefight.setup import Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import MutableState


def best_weapon(fight: MutableState, fighter: Fighter, weapons: Sequence[Weapon], target: Fighter) -> Weapon:
    if len(weapons) == 1:
        return weapons[0]
    return max(weapons, key=lambda weapon: round(expected_damage(fight, fighter, weapon, target), 9))


def expected_damage(fight: MutableState, fighter: Fighter, weapon: Weapon, target: Fighter) -> float:
    """To the shields and life of every enemy that it may catch, if nobody dodges."""
    rules, status = fight.rules, fight.status[target.place]
    die = aiming.die_for(fight, fighter, weapon, target)
    if weapon.blast is None:
        defence = effects.stats(fight, target).defence
        return _expected_of_shots(rules, weapon, die, defence, status.shields, status.protection)
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        centres = attacks.landings(rules, fight.at[fighter.place], fight.at[target.place], result)
        for centre in centres:
            for victim in attacks.caught(fight, centre, weapon.blast):
                status = fight.status[victim.place]
                worth = _worth(rules, weapon, 1, weapon.damage, status.shields, status.protection)
                total += chance * worth / len(centres)
    return total


@cached
def _expected_of_shots(
    rules: HouseRules, weapon: Weapon, die: str, defence: int, shields: int, protection: int
) -> float:
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        outcome = attacks.outcome_of(result, None, weapon.aim, defence, 0)
        if outcome in attacks.HITS:
            shots, each = attacks.shots_that_hit(rules, weapon, outcome, weapon.damage)
            total += chance * _worth(rules, weapon, shots, each, shields, protection)
    return total


def _worth(rules: HouseRules, weapon: Weapon, shots: int, each: int, shields: int, protection: int) -> int:
    lasting = weapon.effects.damage_each_turn * weapon.effects.turns
    return sum(damage.forecast(rules, weapon, shots, each, shields, protection)) + lasting


def danger(fight: MutableState, enemy: Fighter, defence: int) -> float:
    """The damage that it deals in a turn on the normal die, before shields and protection."""
    total = 0.0
    for gunner in fight.at_station(enemy, "gunner"):
        ready = aiming.ready_weapons(fight, gunner)
        best = max(
            (_expected_of_shots(fight.rules, each, "normal", defence, 0, 0) for each in ready), default=0
        )
        total += best * wounds.actions_per_turn(fight, gunner)
    return total
