"""Which rules and effects are in force for a model or a body, at a given moment."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.hooks import Behaviour, Blow, Rule, Situation, SpecialRule
from fracas.systems.regiment.rules.conditions import Model, Viewpoint, given_effect, holds, matches
from fracas.systems.regiment.rules.effect_rule import EffectRule, Held, changes_of
from fracas.systems.regiment.special_rules import SPECIAL_RULES, records_of
from fracas.systems.regiment.troops import Armies, BoundEffect, Part


class Fighter(NamedTuple):
    """A part as it stands in this round."""

    part: Part
    situation: Situation
    weapon: str
    duelling: bool = False

    @property
    def model(self) -> Model:
        return Model(self.part, self.situation)

    def is_on_foot(self, armies: Armies) -> bool:
        """So is a rider who has lost his monster or chariot, or who duels from a chariot. R9.9, R11.10."""
        mount = self.part.rides
        if mount is None:
            return self.part.on_foot
        return mount not in self.situation.living or (self.duelling and armies.parts[mount].is_chariot)


class MagicWeapon(Rule):
    def strike(self, blow: Blow) -> None:
        blow.keywords.add("magical")


def borne_by(model: Model) -> list[Held]:
    """Its own effects, and those given to it. A body's first model bears those given to the body."""
    part, situation = model.part, model.situation
    held = [Held(bound, model) for bound in part.effects if not bound.name or bound.name != situation.without]
    for given in situation.given:
        is_his = given.holder == part.label if given.holder else situation.living[:1] == (part.index,)
        bound = given_effect(given.effect)
        if is_his and not given.single and (not bound.name or bound.name != situation.without):
            held.append(Held(bound, model, given.times, bool(given.by)))
    return held


def _standing(model: Model) -> list[Held]:
    return [held for held in borne_by(model) if not held.bound.effect.on]


def _is_for(bound: BoundEffect, bearer: Part, model: Model) -> bool:
    """Neither a rider's effect nor a banner helps a mount, but a steed's guards the whole model. R8.2."""
    part, whom, is_steed = model.part, bound.whom, model.is_steed
    if bearer is part and bound.of_steed and whom in ("bearer", "mount", "model", "mounts"):
        return is_steed or model.striker is None
    if is_steed or (part.is_mount and bearer is not part):
        is_his = bearer is part or bearer.rides == part.index
        return whom == "mounts" or (is_his and whom in ("mount", "model"))
    return whom == "unit" or (bearer is part and whom in ("bearer", "model"))


def reaching(armies: Armies, model: Model, *, in_contact: bool = False) -> list[Held]:
    """The standing effects that may apply to a model, from its own body and from others."""
    part, situation = model.part, model.situation
    found: dict[tuple[BoundEffect, bool], Held] = {}
    for index in dict.fromkeys((part.index, *situation.living)):
        bearer = model if index == part.index else Model(armies.parts[index], situation)
        for held in _standing(bearer):
            if _is_for(held.bound, bearer.part, model):
                found.setdefault((held.bound, held.imposed), held)  # a champion shares his unit's
    is_mount = "mount" in (model.striker or part).traits
    auras = [
        held
        for held in situation.auras
        if (in_contact or held.bound.whom != "enemies in contact")
        and not (is_mount and held.bound.whom == "friends")
        and (not held.bound.name or held.bound.name != situation.without)
    ]
    return [*found.values(), *auras]


@cached
def imposed_by(armies: Armies, bearer: Model, *whom: str) -> list[Held]:
    """The standing effects that a model has on others."""
    found = [held._replace(imposed=True) for held in _standing(bearer) if held.bound.whom in whom]
    if bearer.striker:  # a rider and his steed each have their own targets
        found = [
            held for held in found if held.bound.whom != "targets" or held.bound.of_steed == bearer.is_steed
        ]
    return working(armies, bearer, found) if found else found


@cached
def triggered(armies: Armies, bearer: Model, moment: str) -> list[Held]:
    """The effects of a model that wait for a moment. If it is striking, a rider's are not his steed's."""
    found = [held for held in borne_by(bearer) if held.bound.effect.on == moment]
    if bearer.striker:
        found = [held for held in found if held.bound.of_steed == bearer.is_steed]
    return working(armies, bearer, found) if found else found


def working(armies: Armies, bearer: Model, borne: Iterable[Held]) -> list[Held]:
    """Less the magic items that something negates."""
    if "negates" not in armies.keys:
        return list(borne)
    negated = _negated(_applying(armies, bearer, reaching(armies, bearer, in_contact=True), (), None))
    return [held for held in borne if held.bound.item not in negated]


def _negated(rules: Iterable[EffectRule]) -> set[str]:
    return {kind for rule in rules for kind in rule.effect.negates}


def _applying(
    armies: Armies, model: Model, reach: Iterable[Held], enemies: Sequence[Model], blow: Blow | None
) -> list[EffectRule]:
    """Those whose conditions hold. Like effects that several others impose count once."""
    rules, imposers, test = [], dict[object, Part](), model.situation.test
    for held in reach:
        bound, bearer = held.bound, held.bearer
        others = enemies if bearer.part.side == model.part.side else [model]
        if bound.against is not None:
            others = [each for each in others if each.part.index in bound.against]
            if not others:
                continue
        alone = Viewpoint(armies, bearer, None, blow, test)
        views = [alone._replace(enemy=each) for each in others] or [alone]
        if not matches(armies, bound.effect.only, model) or not any(holds(bound.condition, v) for v in views):
            continue
        is_aura = held.imposed and bound.whom not in ("bearer", "mount", "model", "unit", "mounts")
        if not is_aura or imposers.setdefault(bound.name or bound, bearer.part) is bearer.part:
            rules.append(EffectRule(held, Viewpoint(armies, model, next(iter(enemies), None), blow, test)))
    return rules


def in_force(
    armies: Armies,
    model: Model,
    names: Collection[str],
    reach: Iterable[Held],
    enemies: Sequence[Model],
    blow: Blow | None = None,
) -> list[Rule]:
    """Special rules, and then effects. A rule given twice counts once. `enemies` are those that it faces."""
    effects = _applying(armies, model, reach, enemies, blow)
    negated = _negated(effects)
    effects = [
        rule
        for rule in effects
        if rule.held.bound.item not in negated or rule.held.bearer.part.body != model.part.body
    ]
    names = set(names).difference([model.situation.without]).union(*(rule.effect.rules for rule in effects))
    names.difference_update(*(rule.effect.removes for rule in effects))
    is_magical = model.part.magic_weapon and model.striker and model.striker.armed and "weapon" not in negated
    return [*records_of(names), *effects, *([MagicWeapon()] if is_magical else [])]


def _behaviour(rules: Sequence[Rule], situation: Situation) -> Behaviour:
    behaviour = Behaviour(rules={rule for rule in rules if isinstance(rule, SpecialRule)})
    for rule in rules:
        rule.behave(behaviour, situation)
    behaviour.changes, behaviour.imposed = changes_of(rules, imposed=False), changes_of(rules, imposed=True)
    return behaviour


def _models(armies: Armies, parts: Iterable[int]) -> list[Model]:
    return [Model(armies.parts[part]) for part in parts]


@cached
def part_rules(armies: Armies, part: int, situation: Situation, enemies: tuple[int, ...]) -> list[Rule]:
    model = Model(armies.parts[part], situation)
    reach = reaching(armies, model, in_contact=True)
    return in_force(armies, model, model.part.rules, reach, _models(armies, enemies))


@cached
def part_behaviour(armies: Armies, part: int, situation: Situation, enemies: tuple[int, ...]) -> Behaviour:
    return _behaviour(part_rules(armies, part, situation, enemies), situation)


def _each_once(rules: Iterable[Rule]) -> Iterator[Rule]:
    """An effect that reaches several parts of a body counts once, as does a name that several bear."""
    seen, owners = set[object](), dict[str, int]()
    for rule in rules:
        if isinstance(rule, EffectRule):
            held, combatant = rule.held, rule.held.bearer.part.combatant
            is_first = not held.bound.name or owners.setdefault(held.bound.name, combatant) == combatant
            if (held.bound, held.imposed) in seen or not is_first:
                continue
            seen.add((held.bound, held.imposed))
        yield rule


@cached
def body_behaviour(armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> Behaviour:
    """A body behaves as its troopers do, not as its characters. A rider and his mount share. R10.9."""
    living = [armies.parts[part] for part in situation.living]
    riders = [part for part in living[1:] if part.rides == armies.bodies[part.body].parts[0].index]
    leading = [
        rule for part in (*living[:1], *riders) for rule in part_rules(armies, part.index, situation, enemies)
    ]
    rules = list(_each_once(leading))
    records = [record for record in SPECIAL_RULES.values() if record in rules]
    behaviour = _behaviour([*records, *(rule for rule in rules if isinstance(rule, EffectRule))], situation)
    others = [rule for part in living[1:] for rule in part_rules(armies, part.index, situation, enemies)]
    for rule in list(_each_once([*leading, *others]))[len(rules) :]:
        if isinstance(rule, EffectRule):
            rule.serve_body(behaviour)
    return behaviour


class Outlook:
    """How a body and its parts behave in a situation, towards some enemy parts."""

    def __init__(self, armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> None:
        self.armies, self.situation, self.enemies = armies, situation, enemies

    @cached_property
    def behaviour(self) -> Behaviour:
        return body_behaviour(self.armies, self.situation, self.enemies)

    @cached
    def of_part(self, part: int) -> Behaviour:
        return part_behaviour(self.armies, part, self.situation, self.enemies)

    @cached
    def of_parts(self, parts: tuple[int, ...]) -> dict[Part, Behaviour]:
        return {self.armies.parts[part]: self.of_part(part) for part in parts}


@cached
def outlook_of(armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> Outlook:
    return Outlook(armies, situation, enemies)


@cached
def result_bonuses(armies: Armies, situation: Situation, enemies: tuple[int, ...]) -> dict[object, int]:
    """What each of a body's effects adds to the combat result. An aura goes by its name, to count once."""
    rules = [rule for part in situation.living for rule in part_rules(armies, part, situation, enemies)]
    bonuses: dict[object, int] = {}
    for rule in rules:
        if isinstance(rule, EffectRule) and rule.effect.result:
            bound, body = rule.held.bound, rule.held.bearer.part.body
            source = bound.name or bound if bound.whom in ("friends", "enemies") else (bound, body)
            bonuses[source] = rule.effect.result * rule.times
    return bonuses


def names_in_play(armies: Armies, situations: Iterable[Situation]) -> list[str]:
    """Those of the effects and army rules that may be changing what these bodies roll."""
    names: list[str] = []
    for situation in situations:
        for part in (armies.parts[index] for index in situation.living):
            names += [bound.name for bound in part.effects]
            names += [rule.names.en for rule in records_of(part.rules) if rule.is_credited]
        names += [given_effect(given.effect).name for given in situation.given]
        names += [held.bound.name for held in situation.auras]
    return list(filter(None, dict.fromkeys(names)))
