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
class Slot:
    key: str  # dotted, if it lies in a table that is always there
    label: str
    kind: Kind
    required: bool = False
    default: Any = None
    choices: tuple[tuple[Any, str], ...] = ()  # each value with its label
    parts: tuple["Slot", ...] = ()  # of a pair, or of each row
    model: type[Model] | None = None
    least: float | None = None
    most: float | None = None
    is_mapping: bool = False  # its rows are keys and values
    may_be_single: bool = False  # a pair whose first half will do alone
    names_a_side: bool = False


@dataclass(frozen=True)
class Sheet:
    """The form of one model, in the language in force."""

    slots: dict[str, Slot]
    layout: Layout

    def listed(self, keys: str) -> list[Slot]:
        """A table that is always there stands for all its keys."""
        return [
            slot
            for key in keys.split()
            for own, slot in self.slots.items()
            if f"{own}.".startswith(f"{key}.")
        ]


def sheet_of(rules: System, model: type[Model]) -> Sheet:
    return _sheet(rules.display, model, language())


@cache
def _sheet(display: Display, model: type[Model], _language: str) -> Sheet:
    layouts = display.layouts()
    layout = next((layouts[base] for base in model.__mro__ if base in layouts), Layout())
    return Sheet({slot.key: slot for slot in _slots(display, model, layout)}, layout)


def label_of(display: Display, model: type[Model], key: str) -> str | None:
    common = {"name": _("Name"), "title": _("Title"), "points": _("Points"), "side": _("Side")}
    labels = (
        common | {"notes": _("Notes"), "rounds_fought": _("Rounds already fought")} | dict(display.labels())
    )
    own = (f"{base.__name__}.{key}" for base in model.__mro__)
    return next((labels[each] for each in (*own, key) if each in labels), None)


def _slots(display: Display, model: type[Model], layout: Layout, prefix: str = "") -> Iterator[Slot]:
    for key, field in model.model_fields.items():
        if prefix + key == "system":
            continue
        label = label_of(display, model, key) or key.replace("_", " ").capitalize()
        inner = model_in(field.annotation)
        if inner and alternatives(field.annotation) == [inner] and field.default is not None:
            for slot in _slots(display, inner, layout, f"{prefix}{key}."):
                # In a table within a table, a key such as `mixed` says too little by itself.
                yield replace(slot, label=_("{a}: {b}", a=label, b=slot.label)) if prefix else slot
            continue
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        slot = Slot(prefix + key, label, "text", field.is_required(), default)
        slot = replace(slot, names_a_side=slot.key in layout.side_names.split())
        is_name = slot.names_a_side or slot.key in layout.names.split()
        yield _typed(display, _bounded(slot, field), field.annotation, is_name)


def _bounded(slot: Slot, field: FieldInfo) -> Slot:
    if not {int, float} & set(alternatives(field.annotation)):
        return slot
    schema = TypeAdapter(field.rebuild_annotation()).json_schema()
    own = next((each for each in (schema, *schema.get("anyOf", ())) if "minimum" in each), {})
    return replace(slot, least=own.get("minimum"), most=own.get("maximum"))


def _typed(display: Display, slot: Slot, annotation: Any, is_name: bool) -> Slot:
    kinds = alternatives(annotation)
    listing = next((kind for kind in kinds if get_origin(kind) in (list, dict)), None)
    if inner := model_in(annotation):
        return replace(slot, kind="tables" if listing else "table", model=inner)
    if listing is None:
        if keywords := [arg for kind in kinds if get_origin(kind) is Literal for arg in get_args(kind)]:
            words, key = display.keywords(), slot.key.rpartition(".")[2]
            choices = tuple((each, words.get(f"{key}={each}") or words.get(each, each)) for each in keywords)
            return replace(slot, kind="choice", choices=choices)
        if kinds == [bool]:
            if slot.default is False:
                return replace(slot, kind="flag")
            return replace(slot, kind="choice", choices=((True, _("yes")), (False, _("no"))))
        return replace(slot, kind="name" if is_name else "number" if {int, float} & set(kinds) else "text")
    blank = Slot(slot.key, slot.label, "text")
    parts = tuple(_typed(display, blank, arg, is_name and not n) for n, arg in enumerate(get_args(listing)))
    if get_origin(listing) is dict:
        return replace(slot, kind="rows", parts=parts, is_mapping=True)
    (item,) = parts
    if item.kind == "choice":
        return replace(slot, kind="several", choices=item.choices)
    if item.kind == "number":
        schema = TypeAdapter(get_args(listing)[0]).json_schema()
        if (schema.get("minimum"), schema.get("maximum")) == (1, 6):  # the faces of a die
            return replace(slot, kind="several", choices=tuple((face, str(face)) for face in range(1, 7)))
        return replace(slot, kind="pair", parts=(item, item), may_be_single=len(kinds) > 1)
    return replace(slot, kind="rows", parts=item.parts or (item,))
