"""Reads a BattleScribe or New Recruit roster, as XML or as JSON."""

import math
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.importer import BuiltList, Entry, Force, ListProfile
from fracas.core.scenario.spelling import fold, printable, shown
from fracas.reading.archives import MOST_ELEMENTS
from fracas.reading.files import too_many

POINTS = ("pts", "pt", "points", "puntos", "ptos")
_LONGEST_RULE = 2000


def as_xml(tree: Mapping[str, Any], tag: str = "roster") -> Element:
    """New Recruit's JSON is the same tree: an array stands for a container, and `$text` for the text."""
    count = 0

    def convert(tag: str, table: Mapping[str, Any]) -> Element:
        nonlocal count
        if (count := count + 1) > MOST_ELEMENTS:
            raise too_many(MOST_ELEMENTS)
        element = Element(tag)
        for key, value in table.items():
            if isinstance(value, list):
                item, container = _singular(key), Element(key)
                container.extend([convert(item, each) for each in value if isinstance(each, dict)])
                element.append(container)
            elif key == "$text":
                element.text = None if value is None else str(value)
            elif value is not None and not isinstance(value, dict):
                element.set(key, str(value).lower() if isinstance(value, bool) else str(value))
        return element

    return convert(tag, tree)


def _singular(container: str) -> str:
    """`sharedSelectionEntries` holds `selectionEntry` elements."""
    name = container.removeprefix("shared")
    name = name[:1].lower() + name[1:]
    return name.removesuffix("ies") + "y" if name.endswith("ies") else name.removesuffix("s")


def text_of(element: Element, key: str = "name") -> str:
    return tidy_text(element.get(key, ""))


def tidy_text(text: str) -> str:
    return printable(" ".join(text[:500].split()))


def number_in(element: Element, key: str, default: float) -> float:
    written = text_of(element, key)
    try:
        number = float(written.replace(",", ".")) if written else default
    except ValueError:
        number = math.nan
    if not abs(number) < 1e12:
        cause = _("must be a number, not {value}", value=shown(written))
        raise InputError(f"{shown(text_of(element))}: {key}: {cause}")
    return number


def profile_of(element: Element) -> ListProfile:
    cells = {
        text_of(cell): tidy_text(cell.text or cell.get("value", ""))
        for cell in element.iterfind("characteristics/characteristic")
    }
    return ListProfile(
        text_of(element), text_of(element, "typeName") or text_of(element, "profileTypeName"), cells
    )


def description_of(rule: Element) -> str:
    return (rule.findtext("description") or rule.get("description", ""))[:_LONGEST_RULE]


def _visible(element: Element, path: str) -> list[Element]:
    return [each for each in element.iterfind(path) if each.get("hidden") != "true"]


def _names_in(element: Element, path: str) -> list[str]:
    return [name for each in _visible(element, path) if (name := text_of(each))]


def read_roster(root: Element, warnings: list[str]) -> BuiltList:
    forces = []
    for force in root.iter("force"):
        entries = []
        for selection in force.iterfind("selections/selection"):
            try:
                entries.append(_entry(selection))
            except InputError as error:
                warnings.append(_("{name} is left out: {cause}", name=shown(text_of(selection)), cause=error))
        forces.append(Force(text_of(force, "catalogueName"), entries, _names_in(force, "rules/rule")))
    return BuiltList(text_of(root), forces)


def _entry(selection: Element) -> Entry:
    number, kind = number_in(selection, "number", 1), fold(text_of(selection, "type"))
    if number < 0 or number != int(number):
        cause = _("must be a whole number, not {value}", value=shown(text_of(selection, "number")))
        raise InputError(f"{shown(text_of(selection))}: number: {cause}")
    uncounted = kind == "model" and not text_of(selection, "number")
    doubt = _("The list gives no number of {name}, so 1 is assumed.", name=shown(text_of(selection)))
    costs = (cost for cost in selection.iterfind("costs/cost") if fold(text_of(cost)) in POINTS)
    children = (_entry(child) for child in selection.iterfind("selections/selection"))
    return Entry(
        name=text_of(selection),
        kind=kind,
        number=int(number),
        label=text_of(selection, "customName"),
        group=text_of(selection, "group"),
        points=sum(number_in(cost, "value", 0) for cost in costs),
        profiles=[profile_of(each) for each in _visible(selection, "profiles/profile")],
        rules=_names_in(selection, "rules/rule"),
        rule_texts={text_of(each): description_of(each) for each in _visible(selection, "rules/rule")},
        categories=_names_in(selection, "categories/category"),
        doubts=[doubt] * uncounted,
        children=[child for child in children if child.number or child.kind == "model"],
    )
