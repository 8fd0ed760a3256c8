"""Changes to a scenario, written `Captain.stamina=12`, from the command line or a game master."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.model import Model
from fracas.core.spelling import find, shown, suggestion
from fracas.core.system import System
from fracas.core.tidy import key_path, model_in, tidy

_PART = r"""\s*(?:"([^"]*)"|'([^']*)'|([^."=]+?))\s*"""


class Change(NamedTuple):
    path: tuple[str, ...]
    value: Any
    adds: bool = False  # `+=` appends to a list

    def __str__(self) -> str:
        path = ".".join(f'"{part}"' if "." in part else part for part in self.path)
        return f"{path} {'+=' if self.adds else '='} {_written(self.value)}"


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_written(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return shown(value)


def read_change(text: str) -> Change:
    path: list[str] = []
    at = 0
    while part := re.compile(_PART + r"(\.|\+?=)").match(text, at):
        path.append(part[1] or part[2] or part[3] or "")
        at = part.end()
        if part[4] != ".":
            return Change(tuple(path), read_value(text[at:]), part[4] == "+=")
    raise InputError(_("write a change as NAME.KEY=VALUE, not {text}", text=shown(text)))


def read_value(text: str) -> Any:
    """A TOML value, or else the bare words."""
    try:
        value = tomllib.loads(f"value = {text.strip()}")["value"]
    except (ValueError, RecursionError):
        if text.strip().startswith(("{", "[")):
            raise InputError(_("{text} is not a TOML list or table", text=shown(text.strip()))) from None
        return text.strip()
    return value if isinstance(value, int | float | str | list | dict) else text.strip()


def apply_change(rules: System, data: Json, change: Change, *, what_is_left: bool = False) -> None:
    """Makes the change in a tidy scenario. With `what_is_left`, a gauge is set as it stands, not in full."""
    path = list(change.path)
    model: type[Model] = rules.model
    table = data
    everyone = {each["name"]: (kind, each) for kind, each in _named_tables(rules.model, data)}
    if len(path) > 1 and (name := find(path[0], everyone)):
        model, table = everyone[name]
        del path[0]
    elif len(path) > 1:
        try:
            key_path(model, path[0])
        except InputError:
            unknown = _("nobody here is called {name}.", name=shown(path[0]))
            raise InputError(f"{unknown} {suggestion(path[0], [*everyone, 'options'])}") from None
    while True:
        key, *path = [*key_path(model, path[0]), *path[1:]]
        if not path:
            break
        inner = model_in(model.model_fields[key].annotation)
        table = table.setdefault(key, {})
        if isinstance(table, list) and inner and len(path) > 1:
            table = _item(table, path.pop(0))
        if not isinstance(table, dict) or (inner is None and len(path) > 1):
            raise InputError(_("{key} has no part called {part}", key=key, part=shown(path[0])))
        if inner is None:
            table[find(path[0], table) or path[0]] = change.value
            return
        model = inner
    value = tidy(model, {key: change.value})[key]
    if change.adds:
        if not isinstance(value, list):
            raise InputError(_("{key} is not a list, so nothing can be added to it", key=key))
        value = [*table.get(key, []), *value]
    if what_is_left and key in rules.gauges and type(value) is int and value >= 0:
        full = max(value, table.get(key, 0))
        table[rules.gauges[key]] = full - value
        value = full
    table[key] = value


def _named_tables(model: type[Model], table: Json) -> Iterator[tuple[type[Model], Json]]:
    """Every table that its name alone picks out. A combatant comes after its side, to win a clash."""
    for key, items in table.items():
        inner = model_in(model.model_fields[key].annotation)
        if inner and isinstance(items, list):
            for item in items:
                if isinstance(item, dict) and isinstance(item.get("name"), str):
                    if inner.unique_name:
                        yield inner, item
                    yield from _named_tables(inner, item)


def _item(items: list[Any], label: str) -> Any:
    by_label = {str(number): item for number, item in enumerate(items, 1)}
    by_label |= {
        item["name"]: item for item in items if isinstance(item, dict) and isinstance(item.get("name"), str)
    }
    if (found := find(label, by_label)) is None:
        raise InputError(_("unknown key {key}.", key=shown(label)) + " " + suggestion(label, by_label))
    return by_label[found]
