"""The special rules, each in one record. hooks.py explains a record's attributes and hooks."""

from collections.abc import Collection

from fracas.core.events import Json, Line
from fracas.systems.regiment.hooks import TERROR, Behaviour, Flag, Names, Nature, Situation, SpecialRule

# isort: off
from fracas.systems.regiment.special_rules import rulebook, army_blows, army_conduct, ridden_monster  # noqa: F401

# isort: on
from fracas.systems.regiment.special_rules.registry import SPECIAL_RULES as SPECIAL_RULES

HAS_FLED = Flag("has_fled", Names("Has fled before", "A déjà fui", "Ya ha huido"), lasting=True)


def records_of(names: Collection[str]) -> list[SpecialRule]:
    """In the order that they are written, which is that in which their hooks run."""
    return [rule for name, rule in SPECIAL_RULES.items() if name in names] if names else []


def nature_of(names: Collection[str]) -> Nature:
    nature = Nature()
    for rule in records_of(names):
        rule.set_up(nature)
    return nature


def rules_implied(names: Collection[str]) -> set[str]:
    """What a model with these rules counts as, when a fight begins."""
    behaviour = Behaviour()
    for rule in records_of(names):
        rule.behave(behaviour, Situation(()))
    return {"immune to psychology"} if behaviour.ignores == TERROR and not behaviour.panics else set()


def narrate(kind: str, data: Json) -> Line | None:
    return next(filter(None, (rule.narrate(kind, data) for rule in SPECIAL_RULES.values())), None)


def _flags() -> list[Flag]:
    return [*(flag for rule in SPECIAL_RULES.values() for flag in rule.flags + rule.enemy_flags), HAS_FLED]


def every_flag() -> dict[str, Names]:
    return {flag.key: flag.label for flag in _flags()}


def passing_flags() -> set[str]:
    """Those that survivors do not carry into their next fight."""
    return {flag.key for flag in _flags() if not flag.lasting}
