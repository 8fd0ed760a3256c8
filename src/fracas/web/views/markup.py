"""HTML and SVG as text. Whatever is not itself markup is escaped, so a name is always text."""

from collections.abc import Iterable

from markupsafe import Markup, escape

Content = str | None | Iterable["Content"]

_VOID = frozenset({"br", "hr", "img", "input", "link", "meta"})


def tag(name: str, classes: str = "", /, *content: Content, **attributes: object) -> Markup:
    """An attribute that is None or False is left out, and one that is True has no value."""
    written = f' class="{escape(classes)}"' if classes else ""
    for key, value in attributes.items():
        if value is not None and value is not False:
            written += f' {key.strip("_").replace("_", "-")}="{escape(_short(value))}"'
    return Markup(f"<{name}{written}/>" if name in _VOID else f"<{name}{written}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if content is None or isinstance(content, str):
        return escape(content or "")
    return Markup("".join(map(joined, content)))


def _short(value: object) -> object:
    return f"{value:.1f}" if isinstance(value, float) else "" if value is True else value


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def side_mark(side: int) -> Markup:
    """A disc for the first side and a diamond for the second, so that colour is never needed."""
    return tag("span", f"mark side-{side}", aria_hidden="true")


def width(share: float) -> str:
    return f"width:{max(0.0, min(1.0, share)):.2%}"
