"""What an effect's modifiers do while it is in force. rules/effects.py says which effects are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fracas.systems.regiment.hooks import Behaviour, Blow, Change, Rule, Situation, SpareReroll, Uses
from fracas.systems.regiment.measures import IMPOSSIBLE, Dice
from fracas.systems.regiment.rules.conditions import Model, Viewpoint, number
from fracas.systems.regiment.scenario.conditions import value_of
from fracas.systems.regiment.troops import BoundEffect

_STRIKING, _SAVING = {"hits", "wounds"}, {"saves", "wards"}
_ORDER = ("basic", "add", "multiply", "set", "at_least", "at_most")


class Held(NamedTuple):
    """An effect that may reach a model, and who bears it."""

    bound: BoundEffect
    bearer: Model
    times: int = 1
    imposed: bool = False  # by an enemy or from a distance, so that it comes after the model's own

    @property
    def uses(self) -> Uses | None:
        effect, name, key = self.bound.effect, self.bound.name, self.bound.key
        if effect.on == "start of battle":
            return Uses(self.bearer.part.index, name, f"{key} ({effect.on})", 1, False)
        return (
            Uses(self.bearer.part.index, name, key, effect.uses, effect.per == "round")
            if effect.uses
            else None
        )


class EffectRule(Rule):
    def __init__(self, held: Held, view: Viewpoint) -> None:
        """`view` is the recipient's."""
        self.held, self.view, self.effect, self.times = held, view, held.bound.effect, held.times

    def changes(self) -> Iterator[Change]:
        """Its additions to characteristics, and its tables of figures."""
        effect = self.effect
        for figure in ("WS", "S", "T", "I", "A", "Ld", "US", "margin", "crumble"):
            if added := getattr(effect, figure):
                yield Change("add", figure, added * self.times)
        for how in ("basic", "multiply", "set", "at_least", "at_most"):
            for figure, value in getattr(effect, how) or ():
                if value is not None:
                    worked_out = number(value_of(value), self.view) if isinstance(value, str) else value
                    yield Change(how, figure, worked_out)

    def strike(self, blow: Blow) -> None:
        effect, times = self.effect, self.times
        blow.to_hit += effect.to_hit * times
        blow.to_wound += effect.to_wound * times
        blow.piercing -= effect.enemy_save * times
        self._reroll(blow, _STRIKING)
        if effect.multiple_wounds:
            blow.multiple_wounds = Dice.of(effect.multiple_wounds)
        if effect.set and effect.set.poison:
            blow.keywords.add("poisoned")
            blow.sixes_wound, blow.wounds_from = not blow.target.is_chariot, effect.set.poison
        if effect.set and effect.set.killing_blow:
            blow.sixes_slay, blow.slays_from = True, effect.set.killing_blow

    def struck(self, blow: Blow) -> None:
        effect = self.effect
        blow.to_hit += effect.to_be_hit * self.times
        blow.armour += effect.save * self.times
        blow.ward = min(blow.ward, effect.ward or IMPOSSIBLE)
        self._reroll(blow, _SAVING)

    def _reroll(self, blow: Blow, rolls: set[str]) -> None:
        self._reroll_failures(blow, sorted(rolls.intersection(self.effect.reroll)))
        blow.rerolls |= {f"{roll} of 1" for roll in rolls.intersection(self.effect.reroll_ones)}
        blow.rerolls |= {f"{roll} that pass" for roll in rolls.intersection(self.effect.reroll_successes)}

    def _reroll_failures(self, rolling: Blow | Behaviour, rolls: Iterable[str]) -> None:
        if uses := self.held.uses:
            rolling.spare_rerolls += [SpareReroll(roll, uses) for roll in rolls]
        else:
            rolling.rerolls.update(rolls)

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        effect = self.effect
        self.serve_body(behaviour)
        self._reroll_failures(behaviour, [roll for roll in effect.reroll if roll not in _OF_THE_BODY])
        behaviour.heals_on = min(behaviour.heals_on, effect.regeneration or IMPOSSIBLE)
        behaviour.passes.update(effect.passes)
        behaviour.fighting_ranks += effect.ranks * self.times
        behaviour.to_shoot += effect.to_shoot * self.times
        behaviour.flight_dice += filter(None, [effect.flight_dice])
        behaviour.pursuit_dice += filter(None, [effect.pursuit_dice])
        behaviour.ignores_panic_from += filter(None, [effect.ignores_panic_from])
        behaviour.panics_only += filter(None, [effect.panics_only])
        if effect.test_dice:
            behaviour.test_dice = 1 if effect.test_dice == "one die" else 3
            behaviour.keeps_highest = effect.test_dice == "worst two of three"
        if effect.lends_Ld:
            behaviour.lenders.append(self.held.bearer.part.index)
        if effect.borrows_Ld:
            behaviour.borrows.append(
                (effect.borrows_Ld, float("inf") if effect.range is None else effect.range)
            )

    def serve_body(self, behaviour: Behaviour) -> None:
        """Flight, pursuit, the result, and break and panic tests are the whole body's, whoever bears it."""
        effect = self.effect
        behaviour.flee += effect.flee * self.times
        behaviour.pursue += effect.pursue * self.times
        behaviour.outnumber += effect.outnumber * self.times
        behaviour.wins_by = max(behaviour.wins_by, effect.wins_by or 0)
        behaviour.denies.update(effect.denies)
        self._reroll_failures(behaviour, [roll for roll in effect.reroll if roll in _OF_THE_BODY])


_OF_THE_BODY = ("break tests", "panic tests")


def changes_of(rules: Iterable[Rule], *, imposed: bool) -> list[Change]:
    """Additions, then products, settings and limits. Ranks are capped before they are multiplied."""
    effects = [rule for rule in rules if isinstance(rule, EffectRule) and rule.held.imposed == imposed]
    return sorted(
        (change for rule in effects for change in rule.changes()),
        key=lambda each: ((each.how, each.figure) == ("multiply", "rank_bonus"), _ORDER.index(each.how)),
    )
