"""One striker's attacks at one target, once every weapon, special rule and effect has had its say."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.hooks import Blow, Rule, Situation
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules import fear
from fracas.systems.regiment.rules.charts import capped, need_to_hit, need_to_save, need_to_wound
from fracas.systems.regiment.rules.effects import Fighter, rules_of_fighter, rules_of_striker
from fracas.systems.regiment.troops import Armies, Part, Striker
from fracas.systems.regiment.weapons import WEAPONS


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

    @property
    def can_wound(self) -> bool:
        return self.sixes_wound or self.to_wound < IMPOSSIBLE


class Attack(NamedTuple):
    needs: Needs
    each: Dice  # attacks for each model
    blow: Blow


class Angle(NamedTuple):
    """How an attacker stands to his target."""

    to_front: bool  # his own
    on_front: bool  # the target's
    charged_by_target: bool
    touching: tuple[Fighter, ...] = ()  # the enemies that he touches, if any rule asks


@cached
def attacks(
    armies: Armies, striker: Striker, attacker: Fighter, target: Fighter, angle: Angle
) -> tuple[Attack, ...]:
    """A model makes its Attacks, with any extra ones, but none at all with A 0. R2.2."""
    if not striker.A.most:
        return ()
    only_sixes = _only_sixes(armies, attacker, target, angle)

    def attack(each: Dice, *more: Rule) -> Attack:
        blow = _blow(armies, striker, attacker, target, angle, more)
        return Attack(_needs(striker.label, blow, target, only_sixes), each.times(striker.count), blow)

    blow = _blow(armies, striker, attacker, target, angle)
    each = striker.A._replace(plus=max(-striker.A.number, striker.A.plus + blow.extra_attacks))
    if blow.all_attacks_with:
        made = [attack(each, blow.all_attacks_with)]
    elif blow.one_attack_with and each.number + each.plus:
        made = [attack(Dice(plus=1), blow.one_attack_with), attack(each._replace(plus=each.plus - 1))]
    else:
        made = [Attack(_needs(striker.label, blow, target, only_sixes), each.times(striker.count), blow)]
    return tuple(kind for kind in made if kind.each.most)


@cached
def automatic_hit(armies: Armies, who: str, strength: int, source: Part | None, target: Fighter) -> Needs:
    """An impact hit, or one from a wreck or from rough ground. No weapon or special rule adds to it. R9.5."""
    blow = Blow(source, target.part, Situation(()), S=strength)
    _defend(armies, blow, target, [source.index] if source else [])
    return _needs(who, blow, target, automatic=True)


def _blow(
    armies: Armies,
    striker: Striker,
    attacker: Fighter,
    target: Fighter,
    angle: Angle,
    more: Sequence[Rule] = (),
) -> Blow:
    """Runs the hooks: the attacker's, those of the enemies that he touches, and then the target's."""
    blow = Blow(attacker.part, target.part, attacker.situation, striker.WS, striker.S, striker.I)
    blow.to_front, blow.charged_by_target = angle.to_front, angle.charged_by_target
    blow.on_foot, blow.target_on_foot = attacker.is_on_foot(armies), target.is_on_foot(armies)
    blow.contacts = tuple(enemy.part for enemy in angle.touching) if armies.sees_contact else None
    for rule in (*rules_of_striker(armies, striker, attacker, target.part), *more):
        rule.strike(blow)
    for enemy in angle.touching:
        for rule in rules_of_fighter(armies, enemy, [attacker.part.index]):
            rule.touching_enemy_strikes(blow)
    _defend(armies, blow, target, [attacker.part.index])
    return blow


def _defend(armies: Armies, blow: Blow, target: Fighter, attackers: list[int]) -> None:
    """A shield counts if the weapon allows it, and a chariot shelters its rider. R7.4, R9.9."""
    part = target.part
    blow.target_WS, blow.target_T, blow.armour, blow.ward = (
        part.WS,
        part.T,
        part.armour,
        part.ward or IMPOSSIBLE,
    )
    blow.target_on_foot = target.is_on_foot(armies)
    if part.has_shield and not part.fixed_save and WEAPONS[target.weapon].allows_shield(blow.target_on_foot):
        blow.armour += 1
    for rule in rules_of_fighter(armies, target, attackers):
        rule.struck(blow)
    blow.armour += blow.parries
    if part.rides in target.situation.living and not target.duelling:
        chariot = armies.parts[part.rides]
        if chariot.is_chariot:
            blow.armour = max(chariot.armour, blow.armour + (2 if chariot.troop_type == "chariot" else 1))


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
    smashes = blow.target.is_chariot and strength >= 7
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
        to_wound=need_to_wound(strength, toughness, blow.to_wound),
        save=need_to_save(armour, strength, blow.piercing),
        ward=blow.ward,
        only_sixes=only_sixes,
        rerolls=frozenset(blow.rerolls),
        sixes_wound=blow.sixes_wound and to_hit != CERTAIN,
        sixes_slay=blow.sixes_slay,
        smashes=smashes,
        stops_healing=blow.stops_healing,
        multiple_wounds=blow.multiple_wounds,
        doubled=blow.doubled,
        most=None if target.duelling else blow.target.W,
    )
