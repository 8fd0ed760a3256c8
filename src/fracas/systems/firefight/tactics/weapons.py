"""F7. Which weapon the tactics attack with, and what an attack is worth."""

from math import dist

from fracas.core.caching import cached
from fracas.systems.firefight.rules import aiming, attacks, damage, effects, wounds
from fracas.systems.firefight.setup import Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import MutableState


def best_weapon(
    fight: MutableState, fighter: Fighter, weapons: tuple[Weapon, ...], target: Fighter
) -> Weapon:
    return weapons[0] if len(weapons) == 1 else best_attack(fight, fighter, weapons, target)[1]


def best_attack(
    fight: MutableState, fighter: Fighter, weapons: tuple[Weapon, ...], target: Fighter
) -> tuple[float, Weapon]:
    """The most damage that it can expect to do if nobody dodges, and the weapon that does it."""
    status, distance = fight.status[target.place], dist(fight.at[fighter.place], fight.at[target.place])
    moment, defence = aiming.of_the_moment(fight, fighter, target), effects.stats(fight, target).defence
    shots = _expected_of_each(
        fight.rules, weapons, distance, moment, defence, status.shields, status.protection
    )
    best = -1.0, weapons[0]
    for weapon, expected in zip(weapons, shots, strict=True):
        if weapon.blast is not None:
            expected = round(_expected_of_blast(fight, fighter, weapon, target), 9)
        if expected > best[0]:
            best = expected, weapon
    return best


@cached
def _expected_of_each(
    rules: HouseRules,
    weapons: tuple[Weapon, ...],
    distance: float,
    moment: tuple[str, ...],
    defence: int,
    shields: int,
    protection: int,
) -> list[float]:
    dice = {w: aiming.die_in(rules, aiming.of_weapon(rules, w, distance, defence) + moment) for w in weapons}
    return [round(_expected_of_shots(rules, w, dice[w], defence, shields, protection), 9) for w in weapons]


def _expected_of_blast(fight: MutableState, fighter: Fighter, weapon: Weapon, target: Fighter) -> float:
    """To every enemy that it may catch."""
    rules, die = fight.rules, aiming.die_for(fight, fighter, weapon, target)
    total = 0.0
    for result, chance in aiming.chances(rules, die):
        centres = attacks.landings(rules, fight.at[fighter.place], fight.at[target.place], result)
        for centre in centres:
            for victim in attacks.caught(fight, centre, weapon.blast or 0):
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
