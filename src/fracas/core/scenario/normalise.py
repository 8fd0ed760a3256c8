"""Brings a scenario as it was typed to the spelling that its model expects."""

import re
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.dice import Written
from fracas.core.scenario.model import Model
from fracas.core.scenario.spelling import fold, shown, suggestion, unknown_value

_YES_OR_NO = dict.fromkeys(
    ("true", "yes", "y", "on", "1", "x", "✓", "✔", "oui", "vrai", "si", "verdadero"), True
)
_YES_OR_NO |= dict.fromkeys(("false", "no", "n", "off", "0", "non", "faux", "falso"), False)


def alternatives(annotation: Any) -> list[Any]:
    """The types that an annotation allows, without their constraints."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return alternatives(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [each for arg in get_args(annotation) if arg is not NoneType for each in alternatives(arg)]
    return [annotation]


def model_in(annotation: Any) -> type[Model] | None:
    """The model of a table, or of the tables in a list."""
    for kind in alternatives(annotation):
        if get_origin(kind) is list:
            return model_in(get_args(kind)[0])
        if isinstance(kind, type) and issubclass(kind, Model):
            return kind
    return None


def is_list(annotation: Any) -> bool:
    return all(get_origin(kind) is list for kind in alternatives(annotation))


@cache
def _vocabulary(model: type[Model], words: tuple[str, ...]) -> dict[str, str]:
    known = {
        fold(other): word
        for base in reversed(model.__mro__)
        for word, others in vars(base).get("spellings", {}).items()
        if word in words
        for other in others.split(",")
    }
    return known | {fold(word): word for word in words}


@cache
def _keys(model: type[Model]) -> dict[str, str]:
    return _vocabulary(model, tuple(model.model_fields))


def key_path(model: type[Model], key: str, *, or_none: bool = False) -> tuple[str, ...]:
    """Where a key belongs: in the model itself, or in one of its open tables."""
    if found := _keys(model).get(fold(key)):
        return (found,)
    known = list(model.model_fields)
    for table in model.open_tables:
        if table in model.model_fields and (inner := model_in(model.model_fields[table].annotation)):
            known += inner.model_fields
            if found := _keys(inner).get(fold(key)):
                return (table, found)
    if or_none:
        return ()
    raise InputError(_("unknown key {key}.", key=shown(key)) + " " + suggestion(key, known))


def place_of(key: str, number: int, item: object) -> str:
    """How a message names one table of a list."""
    if not isinstance(item, Mapping):
        return key
    names = _vocabulary(Model, ("name",))
    name = next((value for key, value in item.items() if fold(str(key)) in names), None)
    return f"{key} {shown(name) if isinstance(name, str) and name.strip() else number + 1}"


def normalise(model: type[Model], typed: Mapping[Any, Any]) -> Json:
    """A copy of `typed` with each key and keyword as the model spells it. An unknown one is an error."""
    gathered: Json = {}
    lifted = []
    for key, value in typed.items():
        path = key_path(model, str(key))
        if len(path) > 1:
            lifted.append((path, value))
        else:
            annotation = model.model_fields[path[0]].annotation
            _put(gathered, path[0], _normalise_value(model, path[0], annotation, value))
    for (table, key), value in lifted:
        inner = model_in(model.model_fields[table].annotation)
        if inner and isinstance(gathered.setdefault(table, {}), dict):
            _put(gathered[table], key, normalise(inner, {key: value})[key])
    return gathered


def _put(table: Json, key: str, value: object) -> None:
    if key in table:
        raise InputError(_("{key} is given twice", key=key))
    table[key] = value


def _normalise_value(model: type[Model], key: str, annotation: Any, value: Any, place: str = "") -> Any:
    kinds = alternatives(annotation)
    lists = [kind for kind in kinds if get_origin(kind) is list]
    if lists and value is not None and (isinstance(value, list | tuple) or len(kinds) == 1):
        items = value if isinstance(value, list | tuple) else [value]
        inner = get_args(lists[0])[0]
        if isinstance(value, str) and all(get_origin(kind) is Literal for kind in alternatives(inner)):
            items = [word for word in re.split("[,;]", value) if word.strip()]
        return [
            _normalise_value(model, key, inner, item, place_of(key, n, item)) for n, item in enumerate(items)
        ]
    with within(place or key):
        if isinstance(value, Mapping) and (table := model_in(annotation)):
            return normalise(table, value)
        if isinstance(value, bool) and bool not in kinds:
            raise InputError(_("{value} makes no sense here", value=shown(value)))
        if isinstance(value, str):
            return _normalise_word(model, kinds, value)
    return value


def _normalise_word(model: type[Model], kinds: list[Any], word: str) -> object:
    keywords = tuple(arg for kind in kinds if get_origin(kind) is Literal for arg in get_args(kind))
    if found := _vocabulary(model, keywords).get(fold(word)):
        return found
    if keywords and all(get_origin(kind) is Literal or model_in(kind) for kind in kinds):
        raise InputError(unknown_value(word, keywords))
    if kinds == [bool]:
        return _YES_OR_NO.get(fold(word), word.strip())
    if kinds in ([float], [int]) or Written in kinds:
        return number_of(word)
    return word.strip()


def yes_or_no(word: str) -> bool:
    if (answer := _YES_OR_NO.get(fold(word))) is None:
        raise InputError(_("must be true or false, not {value}", value=shown(word)))
    return answer


def number_of(word: str) -> str:
    """A number with a decimal point and no marks between its thousands. Other text comes back as it is."""
    word = word.strip().replace("−", "-")
    if re.fullmatch(r"[0-9]([.,][0-9]{1,15})?E[+-][0-9]{2}", word):  # as a spreadsheet may export it
        return f"{float(word.replace(',', '.')):.10f}"
    found = re.fullmatch(
        r"([+-]?[0-9][0-9.,'’ ]{0,30}?) ?(?:pts?|points?|puntos?|ptos)?\.?", word, re.IGNORECASE
    )
    if not found:
        return word
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", number := found[1]):
        whole, part = re.split("[.,]", number)
        either = {"one": whole + part, "other": f"{whole}.{part}0"}
        raise InputError(_("{value} is ambiguous: write {one} or {other}", value=shown(word), **either))
    if grouped := re.fullmatch(
        r"([+-]?[1-9][0-9]{0,2}([.,'’ ])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?", number
    ):
        number = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    return number.replace(",", ".") if re.fullmatch(r"[+-]?[0-9]+([.,][0-9]+)?", number) else word
