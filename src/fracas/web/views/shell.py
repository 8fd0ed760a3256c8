"""The HTML document that holds the pages, on either host."""

from pathlib import Path

from fracas.web.views.markup import Content, tag

STATIC = Path(__file__).parent.parent / "static"

# Nothing may come from, or go to, another site. Bars and charts are sized by style attributes.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'"
)


def document(static: str, script: str, title: str, code: str, body: Content, head: Content = None) -> str:
    """`static` is the address of the static files, and `script` starts the page on its host."""
    sheets = (tag("link", rel="stylesheet", href=static + each.name) for each in sorted(STATIC.glob("*.css")))
    head = tag(
        "head",
        "",
        tag("meta", charset="utf-8"),
        head,
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "", title),
        tag("link", rel="icon", href=f"{static}icon.svg"),
        sheets,
        tag("script", src=f"{static}theme.js"),
        tag("script", type="module", src=static + script),
    )
    page = tag("body", "", tag("div", "", body, id="page"), tag("div", "notice", id="notice", role="status"))
    return f"<!doctype html>{tag('html', '', head, page, lang=code)}"
