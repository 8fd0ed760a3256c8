"""What a body remembers of effects: those that it is under, and the uses that it has spent."""

from collections.abc import Iterable

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.table import Table
from fracas.systems.regiment.hooks import Given, Spent, Uses
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.conditions import given_effect
from fracas.systems.regiment.scenario.effects import ADDED, MODIFIERS, Effect
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.state import Status
from fracas.systems.regiment.troops import Body, BoundEffect, Part

MOST_PILED = 10  # times that one effect adds up on a model, unless it says otherwise


def _spent(battle: Battle, uses: Uses) -> tuple[int, Spent]:
    part = battle.armies.parts[uses.bearer]
    unspent = Spent(part.entry.name, uses.key, uses.each_round, 0)
    return part.body, next(
        (each for each in battle.statuses[part.body].spent if each[:3] == unspent[:3]), unspent
    )


def has_uses(battle: Battle, uses: Uses | None) -> bool:
    return uses is None or _spent(battle, uses)[1].times < uses.most


def spend(battle: Battle, uses: Uses) -> None:
    body, spent = _spent(battle, uses)
    others = [each for each in battle.statuses[body].spent if each != spent]
    battle.change(body, spent=tuple(sorted([*others, spent._replace(times=spent.times + 1)])))


def _written(effect: Effect) -> str:
    return effect.model_dump_json(exclude_defaults=True)


@cached
def effects_given(bound: BoundEffect, whom: str, is_hostile: bool) -> list[tuple[str, str]]:
    """What a triggered effect leaves on its recipient, and for how long. `whom` says on what of him."""
    effect, named = bound.effect, {"name": bound.name or None, "item": None if is_hostile else bound.item}
    effects = []
    if keys := effect.keys & MODIFIERS:
        if keys & {"attacks", "impact_hits"}:
            keys |= effect.keys & {"strength", "armed", "made_with"}
        keys |= {"range"} if effect.borrows_Ld else set()
        own = {key: getattr(effect, key) for key in keys}
        own |= {"only": effect.only if whom == "unit" else None}
        # An attack that an enemy takes from a model is the rider's.
        own["to"] = "bearer" if effect.A and whom == "model" and is_hostile else whom
        effects.append(Effect.model_validate(own | named))
    for each in effect.gives:
        goes_to = {} if each.whom or each.on else {"to": whom}
        effects.append(
            each.model_copy(update={k: v for k, v in named.items() if not getattr(each, k)} | goes_to)
        )
    return [(_written(each), bound.lasts) for each in effects]


def last_pick(bearer: Part, option: BoundEffect, lasts: str) -> Given:
    """The reminder of an option that may not be picked twice running."""
    return Given(bearer.label, _written(Effect(name=option.name, keywords=["#picked"])), lasts)


def give(battle: Battle, body: int, given: Given, most: int | None) -> None:
    """Added numbers pile up, and so do the single troopers who are under an effect. Nothing else does."""
    held = battle.statuses[body].given
    before = next((each for each in held if each[:-1] == given[:-1]), None)
    piles_up = not given_effect(given.effect).effect.keys.isdisjoint(ADDED)
    if given.single:
        most = next(part.models for part in battle.bodies[body].parts if part.label == given.holder)
    times = min((before.times if before else 0) + 1, (most or MOST_PILED) if piles_up or given.single else 1)
    battle.change(
        body, given=tuple(sorted([*(each for each in held if each != before), given._replace(times=times)]))
    )


def end(battle: Battle, body: int, holders: Iterable[str], names: list[str]) -> None:
    held = battle.statuses[body].given
    ended = [each for each in held if each.holder in holders and given_effect(each.effect).name in names]
    battle.change(body, given=tuple(each for each in held if each not in ended))


def forget_panic(battle: Battle, body: int) -> None:
    """It has taken the panic test that an effect forced on it for this round."""

    def is_spent(given: Given) -> bool:
        rules = given_effect(given.effect).effect.rules
        return given.lasts == "round" and any(SPECIAL_RULES[name].forces_panic for name in rules)

    battle.change(body, given=tuple(each for each in battle.statuses[body].given if not is_spent(each)))


def suffer_shame(table: Table, battle: Battle, body: int) -> None:
    """Some special rules are lost by fleeing, or by refusing a challenge. A1.3."""
    if not battle.armies.has_shame:
        return
    flags, rules = battle.statuses[body].flags, battle.rules_in_force(body)
    for rule in (rule for rule in SPECIAL_RULES.values() if rule in rules):
        flags = rule.after_shame(table, battle.name(body), flags)
    battle.change(body, flags=flags)


def as_round_ends(battle: Battle, body: int) -> Status:
    """What was for this round is over, and what was for this combat is if the body has left it."""
    living, engaged = battle.survivors(body).living, bool(battle.links_of(body))
    return _aged(battle.bodies[body], battle.statuses[body], living, engaged)


@cached
def _aged(body: Body, status: Status, living: tuple[int, ...], engaged: bool) -> Status:
    holders = {"", *(part.label for part in body.parts if part.index in living)}
    lasting = ("battle", "combat", "two rounds") if engaged else ("battle",)
    given = [each for each in status.given if each.lasts in lasting and each.holder in holders]
    aged = {each._replace(lasts="round") if each.lasts == "two rounds" else each for each in given}
    return status._replace(
        given=tuple(sorted(aged)), spent=tuple(s for s in status.spent if not s.each_round)
    )


def _holder(part: Part) -> str:
    roles = {"mount": part.is_mount, "mixed": part.is_mixed, "champion": part.kind == "champion"}
    return next((role for role, is_so in roles.items() if is_so), "bearer")


def read_given(body: Body) -> tuple[Given, ...]:
    """From the `under` of each of its entries."""
    found = []
    for part in body.parts:
        for under in part.entry.under:
            is_first = part is next(each for each in body.parts if each.entry is part.entry)
            if under.holder == _holder(part) or (under.holder == "unit" and is_first):
                holder, rest = (
                    "" if under.holder == "unit" else part.label,
                    (under.by, under.single, under.times),
                )
                found += [Given(holder, _written(effect), under.lasts, *rest) for effect in under.effects]
    return tuple(sorted(found))


def read_spent(body: Body) -> tuple[Spent, ...]:
    entries = {part.entry.name: part.entry for part in body.parts}
    spent = [
        Spent(name, key, False, n) for name, entry in entries.items() for key, n in entry.spent.items() if n
    ]
    return tuple(sorted(spent))


def written(body: Body, status: Status, combatant: int) -> Json:
    """The `under` and `spent` of one entry."""
    parts = [part for part in body.parts if part.combatant == combatant]
    holders = {part.label: _holder(part) for part in parts} | (
        {"": "unit"} if parts[0].entry is body.entry else {}
    )
    under = [
        {"effects": [given_effect(each.effect).effect.model_dump(mode="json", exclude_defaults=True)]}
        | {"holder": holders[each.holder], "lasts": each.lasts, "by": each.by, "single": each.single}
        | {"times": each.times}
        for each in status.given
        if each.holder in holders
    ]
    spent = [each for each in status.spent if each.entry == parts[0].entry.name and not each.each_round]
    return {"under": under, "spent": {each.key: each.times for each in spent}}
