"""The browser's own controls, which suit phones, keyboards and screen readers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from fracas.web.pages.markup import Content, joined

Options = Iterable[tuple[object, str]]


def el(tag: str, classes: str = "", text: str | None = None, **attributes: Any) -> ui.element:
    element = ui.element(tag) if text is None else TextElement(tag=tag, text=text)
    element.props.update(
        {key.replace("_", "-"): value for key, value in attributes.items() if value is not None}
    )
    return element.classes(classes)


def text(classes: str = "", tag: str = "p", **attributes: Any) -> TextElement:
    """Text that is filled in later."""
    element = el(tag, classes, "", **attributes)
    assert isinstance(element, TextElement)
    return element


class Canvas(ui.html):
    """A stretch of markup that is redrawn whole."""

    def __init__(self, classes: str = "", *content: Content) -> None:
        super().__init__(str(joined(content)), sanitize=False)
        self.classes(classes)

    def show(self, *content: Content) -> None:
        self.set_content(str(joined(content)))


def icon(name: str) -> None:
    el("i", "material-icons", name, aria_hidden="true")


def button(
    label: str, action: Callable[..., Any] | None, classes: str = "", symbol: str = "", **attributes: Any
) -> ui.element:
    """With the class `icon`, its label is only spoken, or shown on hover."""
    is_bare = "icon" in classes.split()
    named = {"aria_label": label, "title": label} if is_bare else {}
    with el("button", f"button {classes}", **{"type": "button"} | named | attributes) as element:
        if symbol:
            icon(symbol)
        if not is_bare:
            el("span", "", label)
    return element.on("click", action, []) if action else element


def link(label: str, to: str, classes: str = "", symbol: str = "", **attributes: Any) -> ui.element:
    with el("a", classes, href=to, **attributes) as element:
        if symbol:
            icon(symbol)
        el("span", "", label)
    return element


def entry(value: object = "", classes: str = "", **attributes: Any) -> ui.element:
    # As `value`, it would be put back over the user's typing whenever anything on the page changed.
    plain: dict[str, Any] = {"type": "text", "autocomplete": "off", "spellcheck": False, "maxlength": 1000}
    return el("input", classes, defaultValue=str(value), **plain | attributes)


def select(
    options: Options, chosen: object = "", groups: Mapping[str, Options] | None = None, **attributes: Any
) -> ui.element:
    with el("select", **attributes) as element:
        fill_select(options, chosen, groups)
    return element


def fill_select(options: Options, chosen: object, groups: Mapping[str, Options] | None = None) -> None:
    for value, label in options:
        el("option", "", label, value=str(value), selected=str(value) == str(chosen) or None)
    for heading, more in (groups or {}).items():
        with el("optgroup", label=heading):
            fill_select(more, chosen)


def on_pick(element: ui.element, action: Callable[..., Any]) -> None:
    """For a list that acts as a menu. It waits for Enter, if arrow keys are moving through it."""
    for event in ("change", "keydown"):
        element.on(event, action, js_handler="(event) => fracas.picked(event, emit)")


def on_submit(form: ui.element, action: Callable[..., Any]) -> None:
    """`action` is given the form's named values, and those of the button that was pressed."""
    form.on("submit.prevent", action, js_handler="(event) => fracas.submitted(event, emit)")


def on_change(element: ui.element, action: Callable[..., Any]) -> None:
    element.on("change", action, js_handler="(event) => emit(fracas.valueOf(event.target))")
