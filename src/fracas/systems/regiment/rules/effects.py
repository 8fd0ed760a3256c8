"""What the effects that users describe do, and which rules and effects are in force at a given moment."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.hooks import Behaviour, Blow, Rule, Situation
from fracas.systems.regiment.measures import IMPOSSIBLE, Dice
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.special_rules import records_of
from fracas.systems.regiment.troops import Armies, BoundEffect, Part, Striker
from fracas.systems.regiment.weapons import WEAPONS


class EffectRule(Rule):
    def __init__(self, effect: Effect) -> None:
        self.effect = effect

    def strike(self, blow: Blow) -> None:
        effect = self.effect
        blow.WS += effect.WS
        blow.S += effect.S
        blow.I += effect.I
        blow.extra_attacks += effect.A
        blow.to_hit += effect.to_hit
        blow.to_wound += effect.to_wound
        blow.piercing -= effect.enemy_save
        blow.rerolls |= {"hits", "wounds"}.intersection(effect.reroll)
        if effect.multiple_wounds:
            blow.multiple_wounds = Dice.of(effect.multiple_wounds)

    def struck(self, blow: Blow) -> None:
        effect = self.effect
        blow.target_WS += effect.WS
        blow.target_T += effect.T
        blow.to_hit += effect.to_be_hit
        blow.armour += effect.save
        blow.ward = min(blow.ward, effect.ward or IMPOSSIBLE)
        blow.rerolls |= {"saves", "wards"}.intersection(effect.reroll)

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        effect = self.effect
        behaviour.Ld += effect.Ld
        behaviour.flee += effect.flee
        behaviour.pursue += effect.pursue
        behaviour.heals_on = min(behaviour.heals_on, effect.regeneration or IMPOSSIBLE)
        behaviour.rerolls.update(effect.reroll)


class Fighter(NamedTuple):
    """A part as it stands in this round."""

    part: Part
    situation: Situation
    weapon: str
    duelling: bool = False

    def is_on_foot(self, armies: Armies) -> bool:
        """So is a rider who has lost his monster or chariot, or who duels from a chariot. R9.9, R11.10."""
        mount = self.part.rides
        if mount is None:
            return self.part.on_foot
        return mount not in self.situation.living or (self.duelling and armies.parts[mount].is_chariot)


def _works(bound: BoundEffect, situation: Situation, enemies: Collection[int]) -> bool:
    now = {"always": True, "charging": situation.charging, "first round": situation.first_round}
    return now[bound.effect.when] and (bound.against is None or not bound.against.isdisjoint(enemies))


def _banners(armies: Armies, situation: Situation) -> list[BoundEffect]:
    """The effects that cover a whole body, for as long as their bearers stand in it."""
    return [
        each for part in situation.living for each in armies.parts[part].effects if each.effect.whole_unit
    ]


def _in_force(
    names: Iterable[str], held: Iterable[BoundEffect], situation: Situation, enemies: Collection[int]
) -> list[Rule]:
    """`enemies` are the parts that the bearer has to do with. A rule given twice counts once."""
    effects = [bound.effect for bound in dict.fromkeys(held) if _works(bound, situation, enemies)]
    return [*records_of(set(names).union(*(effect.rules for effect in effects))), *map(EffectRule, effects)]


def _rules_of_part(armies: Armies, part: Part, situation: Situation, enemies: Collection[int]) -> list[Rule]:
    is_mount = part.entry.rides_monster and part.rides is None
    held = part.effects if is_mount else (*part.effects, *_banners(armies, situation))
    return _in_force(part.rules, held, situation, enemies)


def rules_of_fighter(armies: Armies, fighter: Fighter, enemies: Collection[int]) -> list[Rule]:
    return [WEAPONS[fighter.weapon], *_rules_of_part(armies, fighter.part, fighter.situation, enemies)]


def rules_of_striker(armies: Armies, striker: Striker, fighter: Fighter, target: Part) -> list[Rule]:
    """Neither a rider's weapon nor a banner helps his mount. R8.2."""
    if not striker.armed:
        return _in_force(striker.rules, striker.effects, fighter.situation, [target.index])
    held = (*striker.effects, *_banners(armies, fighter.situation))
    return [WEAPONS[fighter.weapon], *_in_force(striker.rules, held, fighter.situation, [target.index])]


def _behaviour(rules: Iterable[Rule], situation: Situation) -> Behaviour:
    behaviour = Behaviour()
    for rule in rules:
        rule.behave(behaviour, situation)
    return behaviour


@cached
def part_behaviour(armies: Armies, part: int, situation: Situation, enemies: tuple[int, ...]) -> Behaviour:
    return _behaviour(_rules_of_part(armies, armies.parts[part], situation, enemies), situation)


@cached
def body_behaviour(armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> Behaviour:
    """A body behaves as its troopers do, not as its characters. A rider and his mount share. R10.9."""
    living = [armies.parts[part] for part in situation.living]
    leading = [*living[:1], *(part for part in living if part.rides is not None)]
    held = [*(bound for part in leading for bound in part.effects), *_banners(armies, situation)]
    rules = _in_force([name for part in leading for name in part.rules], held, situation, enemies)
    # Flight, pursuit and tests are the whole body's, whoever bears the effect.
    others = [bound for part in living for bound in part.effects if bound not in held]
    rules += [EffectRule(bound.effect) for bound in others if _works(bound, situation, enemies)]
    return _behaviour(rules, situation)


@cached
def result_bonus(armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> int:
    """What a body's effects add to the combat result. A champion shares his unit's, which count once."""
    held = {bound for part in situation.living for bound in armies.parts[part].effects}
    return sum(bound.effect.result for bound in held if _works(bound, situation, enemies))
