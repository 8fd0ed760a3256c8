"""A game master's edits: the fight as a form, and the changes that were made in it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change, read_value
from fracas.core.system import System
from fracas.service.drafts.draft import Draft, Part


def as_it_stands(rules: System, snapshot: Json) -> Draft:
    """Each combatant's gauges show what is left, which is what a ruling sets."""
    data = deepcopy(snapshot)
    data.pop("rounds_fought", None)
    for member in (each for side in data["side"] for each in side[rules.members]):
        for full, lost in rules.gauges.items():
            if full in member and lost in member:
                member[full] -= member.pop(lost)
    return Draft.of(data)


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
        if (value := _typed(now, new, key)) == _typed(was, old, key):
            continue
        olds, news = before.inside(old, field), after.inside(new, field)
        holds_combatants = key in ("side", before.rules.members)
        kept = [each.id for each in news[: len(olds)]] == [each.id for each in olds]
        inner: list[Change] = []
        if field.kind == "tables" and kept:
            for number, (one, other) in enumerate(zip(olds, news, strict=False), 1):
                start = (one.name,) if holds_combatants else (*place, str(number))
                inner += _differences(before, after, one, other, start)
            # An item's gauge is shown in full, so its list is given whole.
            kept = holds_combatants or not any(each.path[-1] in before.rules.gauges for each in inner)
        if field.kind == "tables" and kept:
            yield from inner
            if len(news) > len(olds):
                yield Change(place, value[len(olds) :], adds=True)
        else:
            yield Change(place, field.default if value is None else value)


def _typed(table: Any, part: Part, key: str) -> Any:
    for step in key.split("."):
        table = (table or {}).get(step)
    if part.form.fields[key].kind in ("number", "pair"):
        return [_number(each) for each in table] if isinstance(table, list) else _number(table)
    return table


def _number(value: Any) -> Any:
    return read_value(value) if isinstance(value, str) else value
