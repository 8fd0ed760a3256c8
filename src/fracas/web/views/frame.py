"""What surrounds every page."""

import re

from markupsafe import Markup

from fracas.core.language import _, language
from fracas.core.scenario.spelling import fold
from fracas.core.system import System
from fracas.web.routing import MOST_UPLOAD, Host, Page
from fracas.web.views.controls import button, link
from fracas.web.views.markup import Content, joined, sentence, tag

_LANGUAGES = {"en": "English", "fr": "Français", "es": "Español"}


def title_of(rules: System) -> str:
    return rules.display.title() or rules.name.capitalize()


def file_name(title: str, ending: str) -> str:
    return (re.sub(r"[^a-z0-9]+", "-", fold(title)).strip("-")[:60] or "fracas") + ending


def too_large() -> str:
    return _("That is larger than the limit of {limit} MB.", limit=MOST_UPLOAD // 10**6)


def frame(host: Host, page: Page) -> Markup:
    offline = _("No connection to Fracas. What you have entered is kept here, and will be sent by itself.")
    return joined(
        (
            button(_("Skip to the content"), None, "skip", data_skip=True),
            _header(host),
            tag("div", "offline", offline, role="status"),
            tag("main", "main", page.content, id="main", tabindex=-1),
            tag("div", "", page.dialog, id="dialog"),
            _phrases(),
        )
    )


def _header(host: Host) -> Markup:
    languages = (
        tag("a", "", code.upper(), href=f"?lang={code}", aria_label=name, lang=code, aria_current=_is(code))
        for code, name in _LANGUAGES.items()
    )
    return tag(
        "header",
        "top",
        tag("a", "brand", "Fracas", href="/"),
        tag("nav", "languages", languages, aria_label=_("Language")),
        None if host.phone_links is None else link(_("Invite a phone"), "/invite", "icon quiet", "qr"),
        button(_("Light or dark"), None, "icon quiet", "theme", data_theme_switch=True),
    )


def _is(code: str) -> str | None:
    return "true" if code == language() else None


def _phrases() -> Markup:
    """What the script may have to say by itself."""
    phrases = {
        "too_large": too_large(),
        "failed": _("Something went wrong inside Fracas, so that was not done."),
        "unreadable": _("The file did not arrive. Try again."),
        "stopped": _("Stopped."),
        "dice_dropped": _("The fight has moved on, so the dice that you had entered were not taken."),
    }
    data = {f"data_{key}": text for key, text in phrases.items()}
    return tag("div", id="phrases", hidden=True, data_most_upload=MOST_UPLOAD, **data)


def failure(cause: str) -> Content:
    return tag(
        "section", "card empty", tag("h1", "", sentence(cause)), link(_("Back to the start"), "/", "primary")
    )
