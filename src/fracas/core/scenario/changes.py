"""Changes to a scenario, written `Captain.stamina=12`, from the command line or a game master."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from fracas.core.adventure.model import adventure_model
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import is_list, key_path, model_in, normalise, number_of
from fracas.core.scenario.spelling import find, shown, suggestion
from fracas.core.system import System

_PART = r"""\s*(?:"([^"]*)"|'([^']*)'|([^."=]+?))\s*"""
_SIGNED = re.compile(r"\+\s*[0-9]+(\.[0-9]+)?")
_POINT = re.compile(r"-?[0-9]+(\.[0-9]+)?\s*,\s*-?[0-9]+(\.[0-9]+)?")

_Named = tuple[type[Model], Json]


class Change(NamedTuple):
    path: tuple[str, ...]
    value: Any
    adds: bool = False  # to a list or to a number; `-= 4` adds -4

    def __str__(self) -> str:
        path = ".".join(f'"{part}"' if "." in part else part for part in self.path)
        return f"{path} {'+=' if self.adds else '='} {_written(self.value)}"

    def to_dict(self) -> Json:
        return {"path": list(self.path), "value": self.value, "adds": self.adds}

    @classmethod
    def from_dict(cls, saved: Json) -> "Change":
        return cls(tuple(saved["path"]), saved["value"], saved.get("adds", False))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_written(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return shown(value)


def read_change(text: str) -> Change:
    path: list[str] = []
    at = 0
    while part := re.compile(_PART + r"(\.|[-−+]?=)").match(text, at):
        path.append(part[1] or part[2] or part[3] or "")
        at, operator = part.end(), part[4]
        value = text[at:].strip()
        if operator == "=":
            # The sign is kept, since what `=+4` means depends on the key.
            return Change(tuple(path), value if _SIGNED.fullmatch(value) else read_value(value))
        if operator == "+=":
            return Change(tuple(path), read_value(value), adds=True)
        if operator != ".":
            if not re.match(r"[0-9.,]+(\s|$)", value):
                hint = _("To shorten a list, give all that is left of it with =.")
                raise InputError(_("-= takes a number, not {value}.", value=shown(value)) + f" {hint}")
            return Change(tuple(path), read_value(f"-{value}"), adds=True)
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


class Target(NamedTuple):
    """The key of a scenario that a change reaches."""

    table: Json
    model: type[Model] | None  # None in a table whose keys are the user's own, such as skills
    owner: str | None  # the side, combatant or obstacle that it belongs to
    keys: tuple[str, ...]  # from the owner down, as the models spell them
    lost_key: str | None  # if it is to be read as what is left, the key that counts what is lost

    @property
    def key(self) -> str:
        return self.keys[-1]

    @property
    def path(self) -> tuple[str, ...]:
        return (self.owner, *self.keys) if self.owner else self.keys

    @property
    def holds_list(self) -> bool:
        return self.model is not None and is_list(self.model.model_fields[self.key].annotation)

    def value(self) -> Any:
        field = self.model.model_fields[self.key] if self.model else None
        default = field.get_default(call_default_factory=True) if field and not field.is_required() else None
        value = self.table.get(self.key, None if isinstance(default, Model) else default)
        return value - self.table.get(self.lost_key, 0) if self.lost_key and type(value) is int else value

    def put(self, value: Any) -> None:
        if self.lost_key and type(value) is int and value >= 0:
            full = self.table.get(self.key)
            full = max(value, full if type(full) is int else 0 if full else self.value() or 0)
            self.table[self.lost_key], value = full - value, full
        self.table[self.key] = value

    def takes(self, value: Any) -> bool:
        if self.model is None:
            return True
        field = self.model.model_fields[self.key]
        kind: Any = Annotated[field.annotation, field]
        try:
            TypeAdapter(kind).validate_python(value)
        except ValidationError:
            return False
        return True


def apply_change(rules: System, data: Json, change: Change, *, what_is_left: bool = False) -> None:
    """Changes a normalised scenario. With `what_is_left`, a gauge is set as it stands, not in full."""
    target = target_of(rules, data, change.path, what_is_left=what_is_left)
    target.put(new_value(target, change, target.value()))


def new_value(target: Target, change: Change, old: Any) -> Any:
    key, value = target.key, change.value
    if change.adds and not target.holds_list:
        return _sum(target, old, value)
    if isinstance(value, str) and _SIGNED.fullmatch(value):
        if target.takes(1) and not target.takes(-1) and not target.takes("text"):
            either = {"more": f"{key}+={value[1:]}", "same": f"{key}={value[1:]}"}
            raise InputError(
                _("{value} is ambiguous: write {more} to add it, or {same} to set it", value=value, **either)
            )
        value = value if target.takes("text") else read_value(value)
    if target.lost_key and type(value) is int and value < 0:
        raise InputError(
            _("{key} cannot be below 0; to take some off, write {less}", key=key, less=f"{key}-={-value}")
        )
    if isinstance(value, str) and _POINT.fullmatch(value) and target.takes([1, 1]) and not target.takes(1):
        value = read_value(f"[{value}]")
    if target.model:
        value = normalise(target.model, {key: value})[key]
    if target.lost_key and isinstance(value, str):
        value = read_value(value)
    return [*(old or []), *value] if change.adds else value


def _sum(target: Target, old: Any, more: Any) -> Any:
    more = read_value(number_of(more)) if isinstance(more, str) else more
    if old is None and target.model is not None:
        raise InputError(_("{key} has no value yet, so give it one with =", key=target.key))
    if type(old or 0) not in (int, float) or isinstance(old, bool):
        raise InputError(_("{key} is neither a number nor a list, so change it with =", key=target.key))
    if type(more) not in (int, float):
        raise InputError(_("{key} is a number, and {value} is not", key=target.key, value=shown(more)))
    total = (old or 0) + more
    return max(0, total) if target.lost_key else total


def target_of(rules: System, data: Json, path: tuple[str, ...], *, what_is_left: bool = False) -> Target:
    """Adds to `data` any table that is missing on the way."""
    model, table, owner, rest = _owner(rules, data, list(path))
    keys: list[str] = []
    while True:
        key, *rest = [*key_path(model, rest[0]), *rest[1:]]
        keys.append(key)
        if not rest:
            return Target(table, model, owner, tuple(keys), rules.gauges.get(key) if what_is_left else None)
        inner = model_in(model.model_fields[key].annotation)
        table = table.setdefault(key, {})
        if isinstance(table, list) and inner and len(rest) > 1:
            label, table = _item(table, rest.pop(0))
            keys.append(label)
            if inner.unique_name and isinstance(table, dict) and _picks_out(rules, data, table, rest):
                owner, keys = table["name"], []
        if not isinstance(table, dict) or (inner is None and len(rest) > 1):
            raise InputError(_("{key} has no part called {part}", key=key, part=shown(rest[0])))
        if inner is None:
            return Target(table, None, owner, (*keys, find(rest[0], table) or rest[0]), None)
        model = inner


def _picks_out(rules: System, data: Json, table: Json, rest: list[str]) -> bool:
    """Whether a path that starts with the table's name reaches it. In an adventure, enemies may share one."""
    with suppress(InputError):
        return isinstance(table.get("name"), str) and _owner(rules, data, [table["name"], *rest])[1] is table
    return False


def _owner(rules: System, data: Json, path: list[str]) -> tuple[type[Model], Json, str | None, list[str]]:
    """The model and the table that a path starts in, their name, and the rest of the path."""
    model = adventure_model(rules) if "encounter" in data else rules.model
    at_hand = [*_named_tables(model, {key: data[key] for key in data if key != "encounter"})]
    ahead = [*_named_tables(model, {"encounter": data["encounter"]})] if "encounter" in data else []
    everyone = [each["name"] for _kind, each in at_hand + ahead]
    if len(path) == 1:
        owners = [each["name"] for kind, each in at_hand + ahead if key_path(kind, path[0], or_none=True)]
        if owners and not key_path(model, path[0], or_none=True):
            raise InputError(
                _("say whose {key}, as in {change}", key=path[0], change=f"{owners[0]}.{path[0]}=…")
            )
        return model, data, None, path
    if name := find(path[0], dict.fromkeys(everyone)):
        return *_called(name, path[1], at_hand, ahead), name, path[1:]
    if not key_path(model, path[0], or_none=True):
        unknown = _("nobody here is called {name}.", name=shown(path[0]))
        raise InputError(f"{unknown} {suggestion(path[0], [*everyone, 'options'])}")
    return model, data, None, path


def _called(name: str, key: str, at_hand: list[_Named], ahead: list[_Named]) -> _Named:
    """Of the tables with that name, the one that has the key. One at hand comes before one ahead."""
    near, far = ([each for each in tables if each[1]["name"] == name] for tables in (at_hand, ahead))
    if fitting := [each for each in near if key_path(each[0], key, or_none=True)]:
        return fitting[-1]
    fitting = [each for each in far if key_path(each[0], key, or_none=True)]
    if sum(kind is fitting[-1][0] for kind, _table in fitting) > 1:
        text = _(
            "several encounters have an enemy called {name}; start with the encounter's name, as in {change}",
            name=shown(name),
            change="Cave.fighter.Orc.skill=8",
        )
        raise InputError(text)
    return (fitting or near or far)[-1]


def _named_tables(model: type[Model], table: Json) -> Iterator[_Named]:
    """Every table that its name alone picks out. A combatant comes after its side, to win a clash."""
    for key, items in table.items():
        inner = model_in(model.model_fields[key].annotation)
        if inner and isinstance(items, list):
            for item in items:
                if isinstance(item, dict) and isinstance(item.get("name"), str):
                    if inner.unique_name:
                        yield inner, item
                    yield from _named_tables(inner, item)


def _item(items: list[Any], label: str) -> tuple[str, Any]:
    by_label = {str(number): item for number, item in enumerate(items, 1)}
    tables = [item for item in items if isinstance(item, dict)]
    by_label |= {table["name"]: table for table in tables if isinstance(table.get("name"), str)}
    if (found := find(label, by_label)) is None:
        raise InputError(_("unknown key {key}.", key=shown(label)) + " " + suggestion(label, by_label))
    return found, by_label[found]
