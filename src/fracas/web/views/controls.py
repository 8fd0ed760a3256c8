"""The browser's own controls, which suit phones, keyboards and screen readers.

A control's `do` is the address of the action that it asks for. static/controls.js sends it.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup

from fracas.core.language import _
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, tag

Options = Iterable[tuple[object, str]]


def button(label: str, do: str | None = None, classes: str = "", symbol: str = "", **more: Any) -> Markup:
    return _pressed("button", label, classes, symbol, {"type": "button", "data_do": do} | more)


def submit(label: str, classes: str = "", symbol: str = "", **more: Any) -> Markup:
    return button(label, None, classes, symbol, type="submit", **more)


def link(label: str, to: str, classes: str = "", symbol: str = "", **more: Any) -> Markup:
    """It looks like a button."""
    return _pressed("a", label, classes, symbol, {"href": to} | more)


def upload(label: str, do: str, classes: str = "") -> Markup:
    """Asks for files, and sends them to the action."""
    return button(label, None, classes, "upload", data_upload=do)


def _pressed(name: str, label: str, classes: str, symbol: str, attributes: dict[str, Any]) -> Markup:
    """With the class `icon`, its label is only spoken, or shown on hover."""
    if "icon" in classes.split():
        return tag(
            name, f"button {classes}", icon(symbol), **{"aria_label": label, "title": label} | attributes
        )
    return tag(name, f"button {classes}", symbol and icon(symbol), tag("span", "", label), **attributes)


def form(do: str, classes: str, *content: Content, **more: Any) -> Markup:
    """It sends its named values, with those of the button that was pressed."""
    return tag("form", classes, content, data_do=do, **more)


def entry(value: object = "", classes: str = "", **more: Any) -> Markup:
    plain: dict[str, Any] = {"type": "text", "autocomplete": "off", "spellcheck": "false", "maxlength": 1000}
    return tag("input", classes, value=str(value), **plain | more)


def checkbox(label: str, checked: bool, **more: Any) -> Markup:
    return tag(
        "label", "inline", tag("input", type="checkbox", checked=checked, **more), tag("span", "", label)
    )


def select(
    options: Options,
    chosen: object = "",
    groups: Mapping[str, Options] | None = None,
    classes: str = "",
    **more: Any,
) -> Markup:
    """With the class `menu`, it goes back to its first option once one is picked."""

    def listed(options: Options) -> Content:
        return (tag("option", "", text, value=str(v), selected=str(v) == str(chosen)) for v, text in options)

    grouped = (tag("optgroup", "", listed(each), label=heading) for heading, each in (groups or {}).items())
    return tag("select", classes, listed(options), grouped, **more)


def actions(*content: Content, classes: str = "") -> Markup:
    return tag("div", f"actions {classes}", content)


def folded(summary: str, *content: Content, classes: str = "", **more: Any) -> Markup:
    return tag("details", classes, tag("summary", "", summary), content, **more)


def first_few(rows: list[Markup], count: int) -> Content:
    rest = rows[count:]
    return rows[:count], folded(_("{count} more", count=len(rest)), rest) if rest else None


def refusal() -> Markup:
    """Where the cause is shown when an action of this card or dialog is refused. Without one, it pops up."""
    return tag("p", "problem", role="alert", data_refusal=True)


def dialog(title: str, back: str, *content: Content) -> Markup:
    """`back` is the address of the page under it."""
    heading = tag(
        "div", "heading", tag("h2", "", title), link(_("Close"), back, "icon quiet", "close", data_close=True)
    )
    return tag("dialog", "", tag("div", "card dialog", heading, content), aria_label=title)
