"""Checks a scenario against its model, and words what is wrong with it."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import model_in, place_of
from fracas.core.scenario.spelling import printable, shown

M = TypeVar("M", bound=Model)

_MOST_PROBLEMS = 8


def validate(model: type[M], data: Mapping[str, Any], skip: int = 0) -> M:
    """`skip` is how many of the outer keys and indices a message should not name."""
    _build(model)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for details in error.errors():
            # A value that fits no branch of a union is reported once.
            problems.setdefault(_place(data, details, skip), cause_of(details))
        lines = [f"{place}: {cause}" if place else cause for place, cause in problems.items()]
        raise InputError("\n".join(lines[:_MOST_PROBLEMS])) from None


def _build(model: type[Model], outer: tuple[type[Model], ...] = ()) -> None:
    """Inner models first, or pydantic would build each again for every model that holds it."""
    if model.__pydantic_complete__ or model in outer:
        return
    for field in model.model_fields.values():
        if inner := model_in(field.annotation):
            _build(inner, (*outer, model))
    model.model_rebuild()


def _place(data: Any, details: ErrorDetails, skip: int) -> str:
    places: list[str] = []
    for key in details["loc"][:skip]:
        data = data[key]
    for key in details["loc"][skip:]:
        if isinstance(key, int) and isinstance(data, list) and key < len(data):
            data = data[key]
            places[-1] = place_of(places[-1], key, data)
        elif isinstance(data, Mapping) and key in data:
            data = data[key]
            places.append(printable(str(key)))
    if details["type"] == "missing" and isinstance(details["loc"][-1], str):
        places.append(details["loc"][-1])
    return ": ".join(places)


def cause_of(details: ErrorDetails) -> str:
    kind, limits, value = details["type"], details.get("ctx", {}), shown(details["input"])
    match kind:
        case "value_error":
            return str(limits["error"])
        case "missing":
            return _("is missing")
        case "greater_than_equal":
            return _("must be at least {limit}, not {value}", limit=f"{limits['ge']:.10g}", value=value)
        case "greater_than":
            return _("must be more than {limit}, not {value}", limit=f"{limits['gt']:.10g}", value=value)
        case "less_than_equal":
            return _("must be at most {limit}, not {value}", limit=f"{limits['le']:.10g}", value=value)
        case "too_short":
            return _("needs at least {limit}", limit=limits["min_length"])
        case "too_long":
            count = len(details["input"])
            return _("has {count} items; the limit is {limit}", count=count, limit=limits["max_length"])
        case "string_too_long":
            count = len(details["input"])
            return _("has {count} characters; the limit is {limit}", count=count, limit=limits["max_length"])
        case "literal_error":
            return _("unknown value {value}.", value=value)
    match kind.split("_")[0]:
        case "int":
            return _("must be a whole number, not {value}", value=value)
        case "float" | "finite":
            return _("must be a number, not {value}", value=value)
        case "bool":
            return _("must be true or false, not {value}", value=value)
        case "string":
            return _("must be text in quotes, not {value}", value=value)
        case "list" | "tuple":
            return _("must be a list, not {value}", value=value)
        case "model" | "dict":
            return _("must be a table of keys and values, not {value}", value=value)
    return _("{value} makes no sense here", value=value)


def whole_number(name: str, value: object, least: int, most: int) -> None:
    """Checks an optional argument of a function or command."""
    if value is not None and (type(value) is not int or not least <= value <= most):
        values = {"least": least, "most": most, "value": shown(value)}
        cause = _("must be a whole number from {least} to {most}, not {value}", **values)
        raise InputError(f"{name}: {cause}")
