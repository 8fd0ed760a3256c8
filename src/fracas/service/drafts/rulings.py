"""A game master's edits: the fight as a form, and the changes that were made in it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change, read_value
from fracas.core.system import System
from fracas.service.drafts.draft import Draft, Part

_BY_HOW_MUCH = re.compile(r"\s*[-+−]\s*[0-9]+\s*")


def as_it_stands(rules: System, snapshot: Json) -> Draft:
    """Each gauge shows what is left, which is what a ruling sets. What is lost stays under a hidden key."""
    data = deepcopy(snapshot)
    rules.display.game_master().show_what_is_left(data)
    data.pop("rounds_fought", None)
    return Draft.of(_with_losses(rules, data, -1))


def hidden_keys(rules: System) -> frozenset[str]:
    return rules.display.game_master().hidden_keys.union(rules.gauges.values())


def _with_losses(rules: System, value: Any, sign: int) -> Any:
    """With what is lost taken from each gauge within it, or added back."""
    if isinstance(value, list):
        return [_with_losses(rules, each, sign) for each in value]
    if not isinstance(value, dict):
        return value
    table = {key: _with_losses(rules, each, sign) for key, each in value.items()}
    for full, lost in rules.gauges.items():
        if lost in table and type(number := _number(table.get(full))) is int:
            table[full] = number + sign * table[lost]
    return table


def changes(before: Draft, after: Draft) -> list[Change]:
    if found := list(_differences(before, after, before.root, after.root, ())):
        return found
    raise InputError(_("Nothing has been changed."))


def _differences(
    before: Draft, after: Draft, old: Part, new: Part, path: tuple[str, ...]
) -> Iterator[Change]:
    was, now = before.written(old), after.written(new)
    for key, field in new.form.fields.items():
        place = (*path, *key.split("."))
        if (more := _by_how_much(new, key)) is not None:
            yield Change(place, more, adds=True)
            continue
        if (value := _typed(now, new, key)) == _typed(was, old, key):
            continue
        olds, news = before.inside(old, field), after.inside(new, field)
        holds_combatants = key in ("side", before.rules.members)
        kept = [each.id for each in news[: len(olds)]] == [each.id for each in olds]
        if field.kind == "tables" and kept:
            for number, (one, other) in enumerate(zip(olds, news, strict=False), 1):
                start = (one.name,) if holds_combatants else (*place, str(number))
                yield from _differences(before, after, one, other, start)
            if len(news) > len(olds):
                yield Change(place, _with_losses(before.rules, value[len(olds) :], 1), adds=True)
        else:
            yield Change(place, field.default if value is None else _with_losses(before.rules, value, 1))


def _by_how_much(part: Part, key: str) -> int | None:
    """A sign means a difference, in a field that takes no number below 0."""
    field, typed = part.form.fields[key], part.values.get(key)
    if field.kind != "number" or field.least is None or field.least < 0 or not isinstance(typed, str):
        return None
    return int("".join(typed.replace("−", "-").split())) if _BY_HOW_MUCH.fullmatch(typed) else None


def _typed(table: Any, part: Part, key: str) -> Any:
    for step in key.split("."):
        table = (table or {}).get(step)
    if part.form.fields[key].kind in ("number", "pair"):
        return [_number(each) for each in table] if isinstance(table, list) else _number(table)
    return table


def _number(value: Any) -> Any:
    return read_value(value) if isinstance(value, str) else value
