"""The effects that users describe, and which rules and effects are in force at a given moment."""

from collections.abc import Collection, Iterable

from fracas.core.caching import cached
from fracas.systems.regiment.hooks import Blow, Rule, Temper
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.scenario.units import Effect
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.state import Footing
from fracas.systems.regiment.troops import Armies, Boon, Part


class Described(Rule):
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
        blow.ward = min(blow.ward, effect.ward or 7)
        blow.rerolls |= {"saves", "wards"}.intersection(effect.reroll)

    def temper(self, temper: Temper, footing: Footing) -> None:
        effect = self.effect
        temper.Ld += effect.Ld
        temper.flee += effect.flee
        temper.pursue += effect.pursue
        temper.regeneration = min(temper.regeneration, effect.regeneration or 7)
        temper.rerolls.update(effect.reroll)


def works(boon: Boon, footing: Footing, enemies: Collection[int]) -> bool:
    now = {"always": True, "charging": footing.charging, "first round": footing.first_round}[boon.effect.when]
    return now and (boon.against is None or not boon.against.isdisjoint(enemies))


def banners(armies: Armies, footing: Footing) -> list[Boon]:
    """The effects that cover a whole body, for as long as their bearers stand in it."""
    return [boon for part in footing.living for boon in armies.parts[part].boons if boon.effect.whole_unit]


def in_force(
    names: Iterable[str], boons: Iterable[Boon], footing: Footing, enemies: Collection[int]
) -> list[Rule]:
    """`enemies` are the parts that the bearer has to do with. A rule given twice counts once."""
    effects = [boon.effect for boon in dict.fromkeys(boons) if works(boon, footing, enemies)]
    held = set(names).union(*(effect.rules for effect in effects))
    special = [rule for name, rule in SPECIAL_RULES.items() if name in held] if held else []
    return [*special, *map(Described, effects)]


def rules_of(armies: Armies, part: Part, footing: Footing, enemies: Collection[int]) -> list[Rule]:
    is_mount = part.sheet.rides_monster and part.rides is None
    return in_force(
        part.rules, [*part.boons, *(() if is_mount else banners(armies, footing))], footing, enemies
    )


@cached
def part_temper(armies: Armies, part: int, footing: Footing, enemies: tuple[int, ...]) -> Temper:
    temper = Temper()
    for rule in rules_of(armies, armies.parts[part], footing, enemies):
        rule.temper(temper, footing)
    return temper


@cached
def body_temper(armies: Armies, footing: Footing, enemies: tuple[int, ...]) -> Temper:
    """R10.9. A body has its troopers' temper, not its characters'. A rider and his mount share theirs."""
    living = [armies.parts[part] for part in footing.living]
    leading = [*living[:1], *(part for part in living if part.rides is not None)]
    names = [name for part in leading for name in part.rules]
    boons = [*(boon for part in leading for boon in part.boons), *banners(armies, footing)]
    # Flight, pursuit and tests are the whole body's, whoever bears the effect.
    others = [
        boon for part in living for boon in part.boons if boon not in boons and works(boon, footing, enemies)
    ]
    temper = Temper()
    for rule in [*in_force(names, boons, footing, enemies), *(Described(boon.effect) for boon in others)]:
        rule.temper(temper, footing)
    return temper


@cached
def result_bonus(armies: Armies, footing: Footing, enemies: tuple[int, ...]) -> int:
    """What a body's effects add to the combat result. A champion shares his unit's, which count once."""
    boons = {boon for part in footing.living for boon in armies.parts[part].boons}
    return sum(boon.effect.result for boon in boons if works(boon, footing, enemies))
