"""The HTML document that holds the pages, on either host."""

from pathlib import Path

from markupsafe import Markup

from fracas.core.events import Json
from fracas.core.language import LANGUAGES, _, speaking
from fracas.web.views.controls import button
from fracas.web.views.markup import Content, tag

STATIC = Path(__file__).parent.parent / "static"

# Nothing may come from, or go to, another site. Bars and charts are sized by style attributes.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'"
)

_COLOUR = "#1f6f8b"


def document(static: str, script: str, title: str, code: str, page: Content, *more: Content) -> str:
    """`static` is the address of the static files, and `script` starts the page on its host.

    `more` has what a host adds to the head, then before the page, and then after it.
    """
    sheets = (tag("link", rel="stylesheet", href=static + each.name) for each in sorted(STATIC.glob("*.css")))
    head = tag(
        "head",
        "",
        tag("meta", charset="utf-8"),
        more[:1],
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "", title),
        tag("link", rel="icon", href=f"{static}icon.svg"),
        sheets,
        tag("script", src=f"{static}theme.js"),
        tag("script", type="module", src=static + script),
    )
    body = (
        more[1:2],
        tag("div", "", page, id="page"),
        more[2:],
        tag("div", "notice", id="notice", role="status"),
    )
    return f"<!doctype html>{tag('html', '', head, tag('body', '', body), lang=code)}"


def static_document(static: str, size: int) -> str:
    """It shows before Python has loaded, so it holds what it may have to say in every language."""
    head = (
        tag("meta", http_equiv="content-security-policy", content=POLICY),
        tag("meta", name="theme-color", content=_COLOUR),
        tag("link", rel="manifest", href="manifest.json"),
        tag("link", rel="apple-touch-icon", href=f"{static}icon-192.png"),
    )
    said, licences = [], []
    for code in LANGUAGES:
        with speaking(code):
            said.append(tag("div", "", _states(), lang=code))
            link = tag("a", "", _("Licences"), href=f"{static}licences.txt", target="_blank")
            licences.append(tag("span", "", link, lang=code))
    page = (
        tag("header", "top", tag("span", "brand", "Fracas")),
        tag("main", "main", tag("progress", max=size, id="loaded")),
    )
    around = tag("div", "states", said), tag("footer", "licences", licences)
    return document(static, "browser/start.js", "Fracas", "en", page, head, *around)


def _states() -> list[Markup]:
    states: dict[str, Content] = {
        "loading": _("Fetching Fracas. This is needed only once; after that it works with no network."),
        "starting": _("Starting Fracas…"),
        "failed": (
            _("Fracas could not start. It needs a browser from 2024 or later, and a network the first time."),
            button(_("Try again"), data_reload=True),
        ),
        "stopped": (
            _("Fracas has stopped, perhaps for lack of memory. All that it had shown as taken is saved."),
            button(_("Try again"), data_reload=True),
        ),
        "elsewhere": (
            _("Fracas is open in another tab. Only one tab at a time can use your saved fights."),
            button(_("Use it here"), data_take_over=True),
        ),
        "unsaved": _(
            "This browser will not store anything for Fracas, so all is lost when you close the page."
        ),
        "update": (_("A new version of Fracas is ready."), button(_("Use it now"), data_update=True)),
    }
    return [tag("p", "", content, data_state=state, role="status") for state, content in states.items()]


def manifest(static: str) -> Json:
    """What lets a phone install the page."""
    icons = [
        {"src": f"{static}icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    look = {"display": "standalone", "theme_color": _COLOUR, "background_color": "#f5f2ec"}
    return {"name": "Fracas", "start_url": "./", "scope": "./", "icons": icons} | look
