"""R4 to R8. What one striker needs against one target, once every rule has had its say."""

from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.hooks import Blow, Rule
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.rules.effects import banners, body_temper, in_force, part_temper, rules_of
from fracas.systems.regiment.state import Footing
from fracas.systems.regiment.troops import Armies, Part, Striker
from fracas.systems.regiment.weapons import WEAPONS, Shot, has_shield

CERTAIN, IMPOSSIBLE = 1, 7  # as what a die needs
TIERS = ("impact", "strikes_first", "pikes", "charged", "initiative", "strikes_last", "shambling")  # R4.1
IMPACT, STRIKES_FIRST, PIKES, CHARGED, BY_INITIATIVE, STRIKES_LAST, SHAMBLING = range(len(TIERS))


class Strike(NamedTuple):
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
    poisoned: bool
    killing_blow: bool
    smashes: bool  # R9.8
    flaming: bool
    multiple_wounds: Dice | None
    doubled: bool
    most: int | None  # wounds that one blow can cause (R8.6)


class Attack(NamedTuple):
    strike: Strike
    each: Dice  # attacks for each model
    tier: int
    initiative: int


class Fighter(NamedTuple):
    """A part as it stands in this round."""

    part: Part
    footing: Footing
    weapon: str
    duelling: bool = False

    def is_on_foot(self, armies: Armies) -> bool:
        """So is a rider who has lost his monster or chariot, or who duels from a chariot (R9.9, R11.10)."""
        mount = self.part.rides
        if mount is None:
            return self.part.on_foot
        return mount not in self.footing.living or (self.duelling and armies.parts[mount].is_chariot)


class Angle(NamedTuple):
    """How an attacker stands to his target."""

    to_front: bool  # his own
    on_front: bool  # the target's
    charged_by_target: bool


def need_to_hit(attacker: int, defender: int, bonus: int = 0) -> int:
    """R5.1 and R5.2."""
    if not defender:
        return CERTAIN
    need = 3 if attacker > defender else 5 if defender > 2 * attacker else 4
    return min(6, max(2, need - bonus))


def need_to_wound(strength: int, toughness: int, bonus: int = 0) -> int:
    """R6.2. No bonus makes an impossible wound possible."""
    if not strength or toughness - strength >= 4:
        return IMPOSSIBLE
    return min(6, max(2, min(6, max(2, 4 + toughness - strength)) - bonus))


def need_to_save(armour: int, strength: int, piercing: int = 0) -> int:
    """R7.5 and R7.6."""
    if armour >= IMPOSSIBLE:
        return IMPOSSIBLE
    return min(IMPOSSIBLE, max(2, armour + max(0, strength - 3) + piercing))


def _capped(characteristic: int) -> int:
    return min(10, max(0, characteristic))


def _defend(armies: Armies, blow: Blow, target: Fighter) -> None:
    part, weapon = target.part, WEAPONS[target.weapon]
    blow.target_WS, blow.target_T, blow.ward = part.WS, part.T, part.ward or IMPOSSIBLE
    blow.target_on_foot = target.is_on_foot(armies)
    shielded = has_shield(part.sheet) and weapon.allows_shield(blow.target_on_foot)
    blow.armour = part.armour + (shielded and not part.fixed_save)
    attackers = [blow.attacker.index] if blow.attacker else []
    for rule in [weapon, *rules_of(armies, part, target.footing, attackers)]:
        rule.struck(blow)
    if part.rides in target.footing.living and not target.duelling:
        chariot = armies.parts[part.rides]
        if chariot.is_chariot:  # R9.9
            blow.armour = max(chariot.armour, blow.armour + (2 if chariot.troop_type == "chariot" else 1))


def _strike(who: str, blow: Blow, target: Fighter, to_hit: int | None = None, only_sixes: str = "") -> Strike:
    strength, toughness = _capped(blow.S), _capped(blow.target_T)
    skill, target_skill = _capped(blow.WS), _capped(blow.target_WS)
    to_hit = to_hit or (6 if only_sixes else need_to_hit(skill, target_skill, blow.to_hit))
    smashes = blow.target.is_chariot and strength >= 7
    armour = IMPOSSIBLE if blow.ignores_armour or smashes else min(IMPOSSIBLE, 7 - blow.armour)
    return Strike(
        who=who,
        target=blow.target.label,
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
        poisoned=blow.poisoned and to_hit != CERTAIN,
        killing_blow=blow.killing_blow,
        smashes=smashes,
        flaming=blow.flaming,
        multiple_wounds=blow.multiple_wounds,
        doubled=blow.doubled,
        most=None if target.duelling else blow.target.W,
    )


def _tier(blow: Blow) -> int:
    """R4.1 to R4.5."""
    if blow.strikes_first:
        return STRIKES_FIRST
    if blow.shambles:
        return SHAMBLING
    if blow.braced:
        return PIKES
    if blow.footing.charging:
        return CHARGED
    return STRIKES_LAST if blow.strikes_last else BY_INITIATIVE


def _only_sixes(armies: Armies, blow: Blow, attacker: Fighter, target: Fighter, angle: Angle) -> str:
    """R5.4 and R5.5."""
    if target.footing.obstacle and angle.on_front and not blow.over_obstacles:
        return "obstacle"
    if attacker.footing.afraid:
        # A rider is as frightening as his mount.
        model = [target.part.index, *(p for p in target.footing.living if p == target.part.rides)]
        causes = max(part_temper(armies, p, target.footing, (attacker.part.index,)).causes for p in model)
        # A character shares the immunity of his unit or his mount (R10.9, R15.3).
        own = part_temper(armies, attacker.part.index, attacker.footing, tuple(model))
        if causes > max(own.ignores, body_temper(armies, attacker.footing, tuple(model)).ignores):
            return "fear"
    return ""


@cached
def attacks(
    armies: Armies, striker: Striker, attacker: Fighter, target: Fighter, angle: Angle
) -> tuple[Attack, ...]:
    """Usually one. A model with one pistol makes two kinds of attack."""
    footing = attacker.footing
    boons = [*striker.boons, *(banners(armies, footing) if striker.armed else ())]
    flies = "flying" in attacker.part.rules or armies.flies(footing.living)
    rules = in_force([*striker.rules, *["flying"] * flies], boons, footing, [target.part.index])
    if striker.armed:
        rules.insert(0, WEAPONS[attacker.weapon])

    def struck_with(*more: Rule) -> Blow:
        blow = Blow(attacker.part, target.part, footing, striker.WS, striker.S, striker.I)
        blow.to_front, blow.charged_by_target = angle.to_front, angle.charged_by_target
        blow.on_foot, blow.target_on_foot = attacker.is_on_foot(armies), target.is_on_foot(armies)
        for rule in [*rules, *more]:
            rule.strike(blow)
        _defend(armies, blow, target)
        return blow

    def attack(blow: Blow, each: Dice) -> Attack:
        strike = _strike(
            striker.label, blow, target, None, _only_sixes(armies, blow, attacker, target, angle)
        )
        each = Dice(each.number * striker.count, each.sides, each.plus * striker.count)
        return Attack(strike, each, _tier(blow), _capped(blow.I))

    blow = struck_with()
    if not striker.A.most:  # R2.2
        return ()
    each = striker.A._replace(plus=max(-striker.A.number, striker.A.plus + blow.extra_attacks))
    if blow.all_shots:
        made = [attack(struck_with(Shot()), each)]
    elif blow.one_shot and each.number + each.plus:
        made = [attack(struck_with(Shot()), Dice(plus=1)), attack(blow, each._replace(plus=each.plus - 1))]
    else:
        made = [attack(blow, each)]
    return tuple(each for each in made if each.each.most)


@cached
def automatic_hit(armies: Armies, who: str, strength: int, source: Part | None, target: Fighter) -> Strike:
    """An impact hit, or one from a wreck or from rough ground. No weapon or special rule adds to it."""
    blow = Blow(source, target.part, Footing(()), S=strength)
    _defend(armies, blow, target)
    return _strike(who, blow, target, CERTAIN)


def impact_hits(part: Part) -> Dice | None:
    """R9.5. For each model in contact."""
    sheet = part.sheet
    if part.rides is not None and sheet.rides_monster:
        return None
    if sheet.impact_hits is not None:
        hits = Dice.of(sheet.impact_hits)
    elif part.is_chariot:
        hits = Dice(1, 6 if part.troop_type == "chariot" else 3)
    else:
        return None
    return hits._replace(plus=hits.plus + ("scythes" in sheet.gear))
