"""One striker's attacks at one target, and what their dice need."""

from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.systems.regiment.hooks import (
    Blow,
    Change,
    SpareReroll,
    changed,
    credit,
)
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules import fear
from fracas.systems.regiment.rules.blows import Angle, Making, unstruck, worked_out
from fracas.systems.regiment.rules.charts import capped, need_to_hit, need_to_save, need_to_wound
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.effect_rule import EffectRule, Held
from fracas.systems.regiment.rules.effects import (
    Fighter,
    part_rules,
    triggered,
)
from fracas.systems.regiment.troops import Armies, Part, Striker

HULL_AGAINST_HITS, HULL_AGAINST_MISSES = 8, 10  # A1.6
TRIGGERS = "its turn to strike"  # the kind of an attack that only marks that moment


class Needs(NamedTuple):
    """All that the dice of a batch of blows depend on, and the figures that explain it."""

    who: str
    target: str
    WS: int
    target_WS: int
    S: int
    target_T: int
    armour: int  # the save before any modifier
    to_hit: int
    to_wound: int
    save: int
    ward: int
    only_sixes: str  # why, if so
    rerolls: frozenset[str]
    sixes_wound: bool
    sixes_slay: bool
    smashes: bool  # R9.8
    stops_healing: bool
    multiple_wounds: Dice | None
    doubled: bool
    most: int | None  # wounds that one blow can cause (R8.6)
    keywords: frozenset[str] = frozenset()
    wounds_from: int = 6
    slays_from: int = 6
    damage: tuple[Change, ...] = ()
    spare_rerolls: tuple[SpareReroll, ...] = ()
    harmless: bool = False
    hull: bool = False
    effects: tuple[tuple[str, str], ...] = ()  # for the narration: each roll, and an effect that changes it

    def credit(self, roll: str) -> Json:
        return credit(name for each, name in self.effects if each == roll)

    @property
    def can_wound(self) -> bool:
        if self.hull and not self.harmless:
            return self.S + 6 + (self.multiple_wounds or Dice()).most > HULL_AGAINST_HITS
        return self.sixes_wound or self.to_wound < IMPOSSIBLE


class Attack(NamedTuple):
    needs: Needs
    each: Dice  # attacks for each model
    blow: Blow
    kind: str = ""  # tells a striker's batches apart, even after effects have changed them
    is_own: bool = True  # whether the striker's rules and effects go with it


@cached
def attacks(
    armies: Armies, striker: Striker, attacker: Fighter, target: Fighter, angle: Angle
) -> tuple[Attack, ...]:
    """A model makes its Attacks and any extra ones, but none with A 0. Effects may add others. R2.2."""
    blow, rules = worked_out(armies, striker, attacker, target, angle, Making())
    only_sixes = _only_sixes(
        armies, attacker, target, angle._replace(on_front=False) if blow.crosses_obstacles else angle
    )

    def attack(each: Dice, kind: str, making: Making) -> Attack:
        blow, _rules = worked_out(armies, striker, attacker, target, angle, making)
        needs = _needs(striker.label, blow, target, only_sixes)
        return Attack(needs, each.times(striker.count), blow, kind, making.is_own)

    if blow.forbidden:
        return ()
    each = _number_of_attacks(striker.A, blow)
    usual = Attack(_needs(striker.label, blow, target, only_sixes), each.times(striker.count), blow)
    if blow.all_attacks_with:
        made = [attack(each, "", Making(more=(blow.all_attacks_with,)))]
    elif blow.one_attack_with and each.number + each.plus:
        rest = each._replace(plus=each.plus - 1).times(striker.count)
        made = [
            attack(Dice(plus=1), "first", Making(more=(blow.one_attack_with,))),
            usual._replace(each=rest),
        ]
    else:
        made = [usual]
    for rule in rules:
        if isinstance(rule, EffectRule) and (effect := rule.effect).attacks:
            making = Making(rule.held, effect.armed, effect.strength)
            made.append(attack(Dice.of(effect.attacks), f"of {rule.held.bound.key}", making))
    if TRIGGERS in armies.moments and triggered(
        armies, Model(attacker.part, attacker.situation, striker), TRIGGERS
    ):
        made.insert(0, usual._replace(each=Dice(plus=1), kind=TRIGGERS))
    return tuple(kind for kind in made if kind.each.most > 0)


def _number_of_attacks(usual: Dice, blow: Blow) -> Dice:
    """An effect that sets or limits the number does away with any dice for it."""
    if not usual.most:
        return usual
    changes = [change for change in blow.changes if change.figure == "A"]
    if usual.number and any(change.how in ("set", "at_most") for change in changes):
        usual = Dice(plus=usual.most)
    return usual._replace(plus=max(-usual.number, changed(usual.plus + blow.extra_attacks, "A", changes)))


@cached
def impact_hits(armies: Armies, who: str, charger: Fighter, target: Fighter, behind: int) -> Attack | None:
    """A model makes the most impact hits that anything gives it, at its own Strength. R9.5, A1.17."""
    part = charger.part
    rules = part_rules(armies, part.index, charger.situation, (target.part.index,))
    effects = [rule for rule in rules if isinstance(rule, EffectRule)]
    strength = part.S if part.is_mixed else part.entry.impact_strength or part.S
    ways = [(part.impact_hits, Making(None, False, strength))] if part.impact_hits else []
    for rule in effects:
        if hits := rule.effect.impact_hits:
            usual = part.strikers[-1].S if rule.held.bound.of_steed else strength
            ways.append((Dice.of(hits), Making(rule.held, False, rule.effect.strength or usual)))
    if not ways:
        return None
    each, making = max(reversed(ways), key=lambda way: way[0].most)
    each = each._replace(plus=each.plus + sum(rule.effect.more_impact_hits * rule.times for rule in effects))
    making = making._replace(keywords=("impact",), behind=behind)
    blow, _rules = worked_out(armies, part.strikers[0], charger, target, Angle(True, True, False), making)
    return Attack(_needs(who, blow, target, automatic=True), each, blow, "impact", False)


@cached
def blow_of_effect(armies: Armies, source: Held, bearer: Fighter, target: Fighter) -> Needs:
    """An automatic hit, at the bearer's Strength unless the effect has its own."""
    striker = bearer.part.strikers[-1 if source.bound.of_steed else 0]
    making = Making(source, False, source.bound.effect.strength)
    blow, _rules = worked_out(armies, striker, bearer, target, Angle(True, True, False), making)
    return _needs(bearer.part.label, blow, target, automatic=True)


@cached
def usual_blow(
    armies: Armies, source: Held | None, striker: Striker, bearer: Fighter, target: Fighter
) -> Needs:
    """One more of the bearer's own attacks, which an effect asks for."""
    making, angle = (
        Making(source, True, source.bound.effect.strength if source else None),
        Angle(True, True, False, (target,)),
    )
    blow, _rules = worked_out(armies, striker, bearer, target, angle, making)
    return _needs(striker.label, blow, target, _only_sixes(armies, bearer, target, angle))


@cached
def shot(armies: Armies, weapon: Held, striker: Striker, shooter: Fighter, target: Fighter) -> Needs:
    """A missile, at its own Strength or its thrower's. rules/missiles.py has its roll to hit. A3.5."""
    making = Making(weapon, False, weapon.bound.effect.strength, ("missile",))
    blow, _rules = worked_out(armies, striker, shooter, target, Angle(True, True, False), making)
    return _needs(striker.label, blow, target)


@cached
def automatic_hit(armies: Armies, who: str, strength: int, source: Part | None, target: Fighter) -> Needs:
    """A hit from a wreck or from rough ground. No weapon or special rule adds to it."""
    blow = unstruck(armies, strength, source, target)
    return _needs(who, blow, target, automatic=True)


def _only_sixes(armies: Armies, attacker: Fighter, target: Fighter, angle: Angle) -> str:
    """Only a 6 hits across a defended obstacle, or after a failed fear test. Gives which. R5.4, R5.5."""
    airborne = attacker.part.nature.airborne or armies.is_airborne(attacker.situation.living)
    if target.situation.obstacle and angle.on_front and not airborne:
        return "obstacle"
    return "fear" if fear.is_afraid_of(armies, attacker, target) else ""


def _needs(who: str, blow: Blow, target: Fighter, only_sixes: str = "", automatic: bool = False) -> Needs:
    """Reads the charts. Strength 7 smashes a chariot, with no armour save. R9.8."""
    strength, toughness = capped(blow.S), capped(blow.target_T)
    skill, target_skill = capped(blow.WS), capped(blow.target_WS)
    to_hit = CERTAIN if automatic else 6 if only_sixes else need_to_hit(skill, target_skill, blow.to_hit)
    to_hit = to_hit if automatic else _fixed(to_hit, "hit", blow)
    to_wound = (
        IMPOSSIBLE
        if blow.harmless
        else _fixed(need_to_wound(strength, toughness, blow.to_wound), "wound", blow)
    )
    must_roll = blow.harmless or any(each[:2] == ("at_least", "wound") for each in blow.changes)
    smashes = blow.target.is_chariot and strength >= 7 and blow.can_smash
    piercing = changed(max(0, strength - 3) + blow.piercing, "piercing", blow.changes)
    armour = min(IMPOSSIBLE, 7 - blow.armour) if blow.allows_armour and not smashes else IMPOSSIBLE
    return Needs(
        who=who,
        target=target.part.label,
        WS=skill,
        target_WS=target_skill,
        S=strength,
        target_T=toughness,
        armour=armour,
        to_hit=to_hit,
        to_wound=to_wound,
        save=need_to_save(armour, 0, piercing),
        ward=blow.ward,
        only_sixes=only_sixes,
        rerolls=frozenset(blow.rerolls),
        sixes_wound=blow.sixes_wound and to_hit != CERTAIN and not must_roll,
        sixes_slay=blow.sixes_slay and to_wound != CERTAIN,
        smashes=smashes,
        stops_healing=blow.stops_healing,
        multiple_wounds=blow.multiple_wounds,
        doubled=blow.doubled,
        most=None if target.duelling else blow.target.W,
        keywords=frozenset(blow.keywords),
        wounds_from=blow.wounds_from,
        slays_from=blow.slays_from,
        damage=tuple(each for each in blow.changes if each.figure == "damage"),
        spare_rerolls=tuple(blow.spare_rerolls),
        harmless=blow.harmless,
        hull=blow.hull,
    )


def _fixed(need: int, roll: str, blow: Blow) -> int:
    """An effect may fix a roll whatever the modifiers, and the defender's limit has the last word."""
    return min(IMPOSSIBLE, max(CERTAIN, changed(need, roll, blow.changes)))
