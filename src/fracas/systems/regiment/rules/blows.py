"""One blow at one target: every weapon, special rule and effect has its say."""

from dataclasses import replace
from typing import NamedTuple

from fracas.systems.regiment.hooks import (
    Blow,
    Change,
    Rule,
    Situation,
    SpecialRule,
    changed,
)
from fracas.systems.regiment.measures import IMPOSSIBLE
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.effect_rule import EffectRule, Held, changes_of
from fracas.systems.regiment.rules.effects import (
    Fighter,
    MagicWeapon,
    imposed_by,
    in_force,
    part_rules,
    reaching,
)
from fracas.systems.regiment.scenario.conditions import Term, terms_of
from fracas.systems.regiment.troops import Armies, Part, Striker
from fracas.systems.regiment.weapons import WEAPONS


class Angle(NamedTuple):
    """How an attacker stands to his target."""

    to_front: bool  # his own
    on_front: bool  # the target's
    charged_by_target: bool
    touching: tuple[Fighter, ...] = ()  # the enemies that he touches, if any rule asks
    around: tuple[Fighter, ...] = ()  # likewise, his friends who touch his target


class Making(NamedTuple):
    """What sets apart the blows that an effect makes."""

    source: Held | None = None
    is_own: bool = True  # whether the striker's weapon, rules and effects go with them
    strength: int | None = None
    keywords: tuple[str, ...] = ()
    behind: int = 0  # the models in the striker's file
    more: tuple[Rule, ...] = ()


def unstruck(armies: Armies, strength: int, source: Part | None, target: Fighter) -> Blow:
    """A blow that nobody strikes, so that only the target's rules have a say."""
    blow = _plain_blow(armies, Blow(source, target.part, Situation(()), S=strength), target)
    reach, enemies = reaching(armies, target.model), [Model(source)] if source else []
    _defend(armies, blow, target, reach, enemies)
    _protect(armies, blow, target, reach, enemies)
    return blow


def _plain_blow(armies: Armies, blow: Blow, target: Fighter) -> Blow:
    """A shield counts if the weapon allows it. R7.4."""
    part = target.part
    blow.target_WS, blow.target_T, blow.armour, blow.ward = (
        part.WS,
        part.T,
        part.armour,
        part.ward or IMPOSSIBLE,
    )
    blow.target_on_foot, blow.target_flags = target.is_on_foot(armies), target.situation.flags
    if part.has_shield and not part.fixed_save and WEAPONS[target.weapon].allows_shield(blow.target_on_foot):
        blow.armour += 1
    return blow


def worked_out(
    armies: Armies, striker: Striker, attacker: Fighter, target: Fighter, angle: Angle, making: Making
) -> tuple[Blow, list[Rule]]:
    """Runs the hooks: the attacker's, those of the enemies that he touches, and then the target's. Gives
    the attacker's rules too."""
    model, enemy = Model(attacker.part, attacker.situation, striker), target.model

    def struck_with(reach: list[Held], known: Blow | None) -> tuple[Blow, list[Rule]]:
        blow = Blow(attacker.part, target.part, attacker.situation, striker.WS, making.strength or striker.S)
        blow.I, blow.keywords, blow.on_foot = striker.I, set(making.keywords), attacker.is_on_foot(armies)
        blow.to_front, blow.charged_by_target = angle.to_front, angle.charged_by_target
        blow.contacts = tuple(each.part for each in angle.touching) if armies.sees_contact else None
        _plain_blow(armies, blow, target)
        rules = _rules_of_blow(armies, model, attacker.weapon, reach, enemy, known or blow, making)
        basics = [
            each
            for imposed in (False, True)
            for each in changes_of(rules, imposed=imposed)
            if each.how == "basic"
        ]
        blow.WS, blow.S, blow.I = (changed(getattr(blow, name), name, basics) for name in ("WS", "S", "I"))
        blow.extra_attacks = changed(striker.A.plus, "A", basics) - striker.A.plus
        for rule in rules:
            rule.strike(blow)
        return blow, rules

    # The target's effects may depend on the kind of blow, and the attacker's on the target's Toughness.
    reach, guard = reaching(armies, model), _guard(armies, model, target, angle, making)
    sketch, rules = struck_with(reach, None)
    _defend(armies, sketch, target, guard, [model])
    reach += imposed_by(armies, enemy, "attackers")
    reach += [
        held for each in angle.touching for held in imposed_by(armies, each.model, "enemies in contact")
    ]
    blow, rules = struck_with(reach, sketch) if reach or making.source else (sketch, rules)
    blow.target_WS, blow.target_T = sketch.target_WS, sketch.target_T
    for each in angle.touching:
        for rule in part_rules(armies, each.part.index, each.situation, (attacker.part.index,)):
            rule.touching_enemy_strikes(blow)
    own = [
        each
        for each in changes_of(rules, imposed=False)
        if each[:2] != ("add", "S") or not blow.has_own_strength
    ]
    blow.changes = [
        each for each in (*own, _MOST_STRENGTH, *changes_of(rules, imposed=True)) if each.how != "basic"
    ]
    blow.WS, blow.S, blow.I = (changed(getattr(blow, name), name, blow.changes) for name in ("WS", "S", "I"))
    _protect(armies, blow, target, guard, [model])
    return blow, rules


_MOST_STRENGTH = Change("at_most", "S", 10)  # before an enemy weakens the blow


def _made_with(making: Making) -> list[Held]:
    if making.source is None:
        return []
    nested = making.source.bound.nested("made_with")
    return [Held(each, making.source.bearer, making.behind if each.effect.times else 1) for each in nested]


def _rules_of_blow(
    armies: Armies, model: Model, weapon: str, reach: list[Held], enemy: Model, blow: Blow, making: Making
) -> list[Rule]:
    """A rider's weapon does not help his mount. Blows that are not a model's own have only what they are
    made with, what is imposed on him, and the magic of his nature. R8.2, R9.5."""
    striker, made_with = model.striker, [held for held in _made_with(making) if held.bound.whom == "bearer"]
    assert striker is not None
    if making.is_own:
        rules = in_force(armies, model, striker.rules, reach + made_with, [enemy], blow)
        return [*([WEAPONS[weapon]] if striker.armed else []), *rules, *making.more]
    unarmed, nature = model._replace(striker=replace(striker, armed=False)), replace(blow, keywords=set())
    for rule in in_force(armies, unarmed, striker.rules, reach, [enemy], blow):
        if isinstance(rule, SpecialRule):
            rule.strike(nature)
    impact = Term("blow", frozenset({"impact"}))
    kept = [held for held in reach if held.imposed or impact in terms_of(held.bound.condition)]
    is_magical = "magical" in nature.keywords or (making.source and making.source.bound.item == "weapon")
    return [
        *in_force(armies, unarmed, (), kept + made_with, [enemy], blow),
        *[MagicWeapon()] * bool(is_magical),
    ]


def _guard(armies: Armies, attacker: Model, target: Fighter, angle: Angle, making: Making) -> list[Held]:
    """The effects that may reach the target: his own, and those of the enemies about him."""
    reach = reaching(armies, target.model)
    reach += [held._replace(imposed=True) for held in _made_with(making) if held.bound.whom == "targets"]
    reach += imposed_by(armies, attacker, "targets") if making.is_own else []
    return reach + [
        held for each in angle.around for held in imposed_by(armies, each.model, "enemies in contact")
    ]


def _defend(armies: Armies, blow: Blow, target: Fighter, reach: list[Held], enemies: list[Model]) -> None:
    """The target's Weapon Skill and Toughness. Blows are aimed at a rider's skill, not a steed's. R5.3."""
    rules = in_force(armies, target.model, (), reach, enemies, blow)
    own = [rule for rule in rules if isinstance(rule, EffectRule) and not rule.held.bound.of_steed]
    changes = [*changes_of(own, imposed=False), *changes_of(own, imposed=True)]
    changes.sort(key=lambda each: each.how != "basic")
    blow.target_WS, blow.target_T = (
        changed(blow.target_WS, "WS", changes),
        changed(blow.target_T, "T", changes),
    )


def _protect(armies: Armies, blow: Blow, target: Fighter, reach: list[Held], enemies: list[Model]) -> None:
    """The target's saves, once the blow is known. A chariot shelters its rider. R9.9."""
    part = target.part
    rules = [WEAPONS[target.weapon], *in_force(armies, target.model, part.rules, reach, enemies, blow)]
    for rule in rules:
        rule.struck(blow)
    blow.armour += blow.parries
    if part.rides in target.situation.living and not target.duelling:
        chariot = armies.parts[part.rides]
        if chariot.is_chariot:
            blow.armour = max(chariot.armour, blow.armour + (2 if chariot.troop_type == "chariot" else 1))
    changes = [*changes_of(rules, imposed=False), *changes_of(rules, imposed=True)]
    blow.armour = 7 - changed(7 - blow.armour, "armour", changes)
    blow.ward = min(IMPOSSIBLE, max(2, changed(blow.ward, "ward", changes)))
    blow.changes += [each._replace(figure="hit") for each in changes if each.figure == "to_be_hit"]
