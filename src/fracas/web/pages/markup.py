"""HTML and SVG as text. Whatever is not itself markup is escaped, so a name is always text."""

from collections.abc import Iterable

from markupsafe import Markup, escape

Content = str | None | Iterable["Content"]


def tag(name: str, classes: str = "", *content: Content, **attributes: object) -> Markup:
    given = {"class": classes or None} | {key.replace("_", "-"): value for key, value in attributes.items()}
    written = "".join(
        f' {key}="{escape(_short(value))}"' for key, value in given.items() if value is not None
    )
    return Markup(f"<{name}{written}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if content is None or isinstance(content, str):
        return escape(content or "")
    return Markup("").join(map(joined, content))


def _short(value: object) -> object:
    return f"{value:.1f}" if isinstance(value, float) else value


def side_mark(side: int) -> Markup:
    """A disc for the first side and a diamond for the second, so that colour is never needed."""
    return tag("span", f"mark side-{side}", aria_hidden="true")


def width(share: float) -> str:
    return f"width:{max(0.0, min(1.0, share)):.2%}"
