"""F5. Special effects: on their bearer, as they strike a fighter, and at the end of each turn."""

from dataclasses import replace
from math import inf

from fracas.core.caching import cached
from fracas.systems.firefight.rules import wounds
from fracas.systems.firefight.scenario.effects import NO_EFFECTS, Effects
from fracas.systems.firefight.setup import Condition, Fighter, HouseRules, Stats, Weapon
from fracas.systems.firefight.state import MutableState


def stats(fight: MutableState, fighter: Fighter) -> Stats:
    """A fighter's figures, with its working equipment and its conditions counted in."""
    status = fight.status[fighter.place]
    if not (fighter.devices or status.conditions):
        return fighter.own_stats
    return stats_with(fighter, status.broken, status.conditions)


@cached
def stats_with(fighter: Fighter, broken: frozenset[int], conditions: tuple[Condition, ...]) -> Stats:
    bonus = _bonus(fighter, broken, conditions)
    return Stats(
        defence=fighter.sheet.defence + bonus.defence_bonus,
        dodge=fighter.sheet.dodge + bonus.dodge_bonus,
        repair=bonus.repair,
        shield_recharge=fighter.sheet.shield_recharge + bonus.shield_recharge,
    )


def _bonus(fighter: Fighter, broken: frozenset[int], conditions: tuple[Condition, ...]) -> Effects:
    """Equipment that takes no action counts while it works, and a condition while it lasts. F5."""
    worn = [each.effects for each in fighter.devices if not each.takes_action and each.slot not in broken]
    # Damage each turn in a condition burns its bearer, not those whom the bearer hits.
    felt = [each.effects._replace(damage_each_turn=0, turns=1) for each in conditions]
    return Effects.together(worn + felt)


def weapons(fight: MutableState, fighter: Fighter) -> tuple[Weapon, ...]:
    """Its own, or those of its ship that it mans, with their bonuses counted in."""
    return weapons_with(fighter, fight.status[fighter.body.place].broken, conditions_on(fight, fighter))


def conditions_on(fight: MutableState, fighter: Fighter) -> tuple[Condition, ...]:
    own = fight.status[fighter.place].conditions
    return with_those_of_ship(own, fight.status[fighter.ship.place].conditions) if fighter.ship else own


def with_those_of_ship(own: tuple[Condition, ...], ships: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """A gunner's shots are affected by the conditions of its ship too. F10."""
    return tuple({each.name: each for each in own + ships}.values())


@cached
def weapons_with(
    fighter: Fighter, broken: frozenset[int], conditions: tuple[Condition, ...]
) -> tuple[Weapon, ...]:
    bonus = _bonus(fighter.body, broken, conditions)
    return tuple(_improved(weapon, bonus, fighter.rules.summed) for weapon in fighter.guns)


@cached
def _improved(weapon: Weapon, bonus: Effects, summed: bool) -> Weapon:
    """A fighter lends its weapons its aim, its range and the effects that belong to a hit. F5."""
    turns = bonus.turns if bonus.damage_each_turn else 1
    lent = Effects(bonus.piercing, bonus.bypass_shields, bonus.stun, bonus.damage_each_turn, turns=turns)
    effects = Effects.together([weapon.effects, lent])
    heaviest = weapon.damage * (weapon.burst if summed else 1)
    penetration = heaviest + effects.piercing if heaviest else 0
    return replace(
        weapon,
        aim=weapon.aim + bonus.aim_bonus,
        range=weapon.range if weapon.melee else max(0.0, weapon.range + bonus.range_bonus),
        effects=effects,
        penetration=inf if effects.damage_each_turn else penetration,
    )


def would_change(fight: MutableState, effects: Effects, target: Fighter) -> bool:
    status = fight.status[target.place]
    return bool(
        effects.lasting()
        or (effects.stun and fight.actions[wounds.stunnable(fight, target).place])
        or (effects.repair and (status.life < target.full or status.broken != status.lost))
        or (effects.shield_recharge and status.shields < target.sheet.shields)
    )


def apply(fight: MutableState, name: str, effects: Effects, target: Fighter) -> None:
    """Stun, repair and recharge act at once, and the rest lie on the target as a condition. F5."""
    wounds.lose_actions(fight, wounds.stunnable(fight, target), effects.stun, "stun")
    repair(fight, target, effects.repair)
    recharge(fight, target, effects.shield_recharge)
    if lasting := _lasting(fight.rules, effects):
        # An effect of the same name starts afresh, and does not add up.
        others = [each for each in fight.status[target.place].conditions if each.name != name]
        fight.change(target, conditions=tuple(sorted([*others, Condition(name, lasting)])))
        fight.table.tell("condition", who=target.name, name=name, turns=lasting.turns)


@cached
def _lasting(_rules: HouseRules, effects: Effects) -> Effects | None:
    return effects.lasting()


@cached
def on_a_hit(weapon: Weapon) -> Effects | None:
    """Piercing and shield bypass belong to the shot, and the rest to whoever it hits. F5."""
    rest = weapon.effects._replace(piercing=0, bypass_shields=False)
    return None if rest == NO_EFFECTS else rest


def repair(fight: MutableState, fighter: Fighter, points: int) -> None:
    """A repair gives back life or armour, and the first piece knocked out whose slot is left. F5."""
    status = fight.status[fighter.place]
    if points and status.life < fighter.full:
        life = min(fighter.full, status.life + points)
        fight.change(fighter, life=life)
        fight.table.tell("repair", who=fighter.name, measure=fighter.measure, was=status.life, remaining=life)
    if points:
        mend(fight, fighter)


def mend(fight: MutableState, fighter: Fighter) -> None:
    status = fight.status[fighter.place]
    if status.broken != status.lost:
        slot = min(status.broken - status.lost)
        fight.change(fighter, broken=status.broken - {slot})
        fight.table.tell("working_again", who=fighter.name, item=fighter.items[slot].name)
        fight.made_progress = True


def recharge(fight: MutableState, fighter: Fighter, points: int) -> None:
    """Shields recharge up to their full value. F5."""
    was = fight.status[fighter.place].shields
    if points and was < fighter.sheet.shields:
        shields = min(fighter.sheet.shields, was + points)
        fight.change(fighter, shields=shields)
        fight.table.tell("recharge", who=fighter.name, was=was, shields=shields)


def end_turn(fight: MutableState, fighter: Fighter) -> None:
    """Lasting damage goes past every layer; then come repairs, and conditions run down. F5."""
    for name, effects in fight.status[fighter.place].conditions:
        if effects.damage_each_turn:
            fight.table.tell("lasting_damage", who=fighter.name, name=name, damage=effects.damage_each_turn)
            wounds.suffer(fight, fighter, effects.damage_each_turn)
            wounds.after_wound(fight, fighter)
            fight.made_progress = True
            if fight.status[fighter.place].down:
                return
    figures, status = stats(fight, fighter), fight.status[fighter.place]
    if figures.repair or figures.shield_recharge:
        repair(fight, fighter, figures.repair)
        recharge(fight, fighter, figures.shield_recharge)
    if status.conditions or status.exploit_phase:
        left = []
        for name, effects in status.conditions:
            if effects.turns > 1:
                left.append(Condition(name, effects._replace(turns=effects.turns - 1)))
            else:
                fight.table.tell("condition_ends", who=fighter.name, name=name)
            # A shortened range may be all that keeps the fight from going on.
            fight.made_progress |= effects.range_bonus < 0
        fight.change(fighter, conditions=tuple(left), exploit_phase=0)
