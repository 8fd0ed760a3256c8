"""The fields of a form, worked out from a system's model and its layout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter
from pydantic.fields import FieldInfo

from fracas.core.language import _, language
from fracas.core.plugins.display import Display, Layout
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import alternatives, model_in
from fracas.core.system import System

Kind = Literal["text", "number", "flag", "choice", "name", "several", "pair", "rows", "table", "tables"]


@dataclass(frozen=True)
class Field:
    key: str  # dotted, if it lies in a table that is always there
    label: str
    kind: Kind
    required: bool = False
    default: Any = None
    choices: tuple[tuple[Any, str], ...] = ()  # each value with its label
    parts: tuple["Field", ...] = ()  # of a pair, or of each row
    model: type[Model] | None = None
    least: float | None = None
    most: float | None = None
    is_mapping: bool = False  # its rows are keys and values
    may_be_single: bool = False  # a pair whose first half will do alone
    names_a_side: bool = False


@dataclass(frozen=True)
class Form:
    """The form of one model, in the language in force."""

    fields: dict[str, Field]
    layout: Layout

    def listed(self, keys: str) -> list[Field]:
        """A table that is always there stands for all its keys."""
        return [
            field
            for key in keys.split()
            for own, field in self.fields.items()
            if f"{own}.".startswith(f"{key}.")
        ]


def form_of(rules: System, model: type[Model]) -> Form:
    return _form(rules.display, model, language())


@cache
def _form(display: Display, model: type[Model], _language: str) -> Form:
    layouts = display.layouts()
    layout = next((layouts[base] for base in model.__mro__ if base in layouts), Layout())
    return Form({field.key: field for field in _fields(display, model, layout)}, layout)


def label_of(display: Display, model: type[Model], key: str) -> str | None:
    common = {"name": _("Name"), "title": _("Title"), "points": _("Points"), "side": _("Side")}
    labels = (
        common | {"notes": _("Notes"), "rounds_fought": _("Rounds already fought")} | dict(display.labels())
    )
    own = (f"{base.__name__}.{key}" for base in model.__mro__)
    return next((labels[each] for each in (*own, key) if each in labels), None)


def _fields(display: Display, model: type[Model], layout: Layout, prefix: str = "") -> Iterator[Field]:
    for key, info in model.model_fields.items():
        if prefix + key == "system":
            continue
        label = label_of(display, model, key) or key.replace("_", " ").capitalize()
        inner = model_in(info.annotation)
        if inner and alternatives(info.annotation) == [inner] and info.default is not None:
            for field in _fields(display, inner, layout, f"{prefix}{key}."):
                # In a table within a table, a key such as `mixed` says too little by itself.
                yield replace(field, label=_("{a}: {b}", a=label, b=field.label)) if prefix else field
            continue
        default = None if info.is_required() else info.get_default(call_default_factory=True)
        field = Field(prefix + key, label, "text", info.is_required(), default)
        field = replace(field, names_a_side=field.key in layout.side_names.split())
        is_name = field.names_a_side or field.key in layout.names.split()
        yield _typed(display, _bounded(field, info), info.annotation, is_name)


def _bounded(field: Field, info: FieldInfo) -> Field:
    if not {int, float} & set(alternatives(info.annotation)):
        return field
    schema = TypeAdapter(info.rebuild_annotation()).json_schema(mode="serialization")  # as it is once read
    own = next((each for each in (schema, *schema.get("anyOf", ())) if "minimum" in each), {})
    return replace(field, least=own.get("minimum"), most=own.get("maximum"))


def _typed(display: Display, field: Field, annotation: Any, is_name: bool) -> Field:
    kinds = alternatives(annotation)
    listing = next((kind for kind in kinds if get_origin(kind) in (list, dict)), None)
    if inner := model_in(annotation):
        return replace(field, kind="tables" if listing else "table", model=inner)
    if listing is None:
        if keywords := [arg for kind in kinds if get_origin(kind) is Literal for arg in get_args(kind)]:
            words, key = display.keywords(), field.key.rpartition(".")[2]
            choices = tuple((each, words.get(f"{key}={each}") or words.get(each, each)) for each in keywords)
            return replace(field, kind="choice", choices=choices)
        if kinds == [bool]:
            if field.default is False:
                return replace(field, kind="flag")
            return replace(field, kind="choice", choices=((True, _("yes")), (False, _("no"))))
        return replace(field, kind="name" if is_name else "number" if {int, float} & set(kinds) else "text")
    blank = Field(field.key, field.label, "text")
    parts = tuple(_typed(display, blank, arg, is_name and not n) for n, arg in enumerate(get_args(listing)))
    if get_origin(listing) is dict:
        return replace(field, kind="rows", parts=parts, is_mapping=True)
    (item,) = parts
    if item.kind == "choice":
        return replace(field, kind="several", choices=item.choices)
    if item.kind == "number":
        schema = TypeAdapter(get_args(listing)[0]).json_schema()
        if (schema.get("minimum"), schema.get("maximum")) == (1, 6):  # the faces of a die
            return replace(field, kind="several", choices=tuple((face, str(face)) for face in range(1, 7)))
        return replace(field, kind="pair", parts=(item, item), may_be_single=len(kinds) > 1)
    return replace(field, kind="rows", parts=item.parts or (item,))
