"""The start page: a quick duel, fights to resume, the user's scenarios and the examples."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from babel.dates import format_timedelta
from markupsafe import Markup

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.core.system import System
from fracas.reading.files import decode, parse
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.store import SavedDraft
from fracas.service.errors import NotFound
from fracas.systems import system_named, system_names
from fracas.web.pages.scenarios import odds
from fracas.web.routing import Done, Page, Request, action, address, page
from fracas.web.views.controls import actions, button, dialog, first_few, upload
from fracas.web.views.form import Form
from fracas.web.views.frame import title_of
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, side_mark, tag

_AT_FIRST = 5  # rows of a list, before the rest is folded away


@page("/")
def start(request: Request) -> Page:
    systems = [system_named(name) for name in system_names()]
    rules, quick = next((each, quick) for each in systems if (quick := each.display.quick()))
    drafts = request.host.drafts
    duel = drafts.open(drafts.add(Draft.of(quick), purpose=f"quick {rules.name}"))
    content = (
        tag("div", "page-heading", tag("h1", "", _("Know the odds. Fight by the book."))),
        tag(
            "div",
            "columns start",
            tag("div", "column", _quick(duel)),
            _fights(request.host.fights.store.summaries()),
            _scenarios(drafts.listed()),
        ),
        tag("h2", "chapter", _("Start from an example")),
        tag("div", "gallery", map(_examples, systems)),
    )
    return Page("", content, watch=("scenario", duel.id, duel.revision))


def _quick(saved: SavedDraft) -> Markup:
    scenario, problems = saved.draft.checked()
    return tag(
        "section",
        "card quick",
        tag(
            "div",
            "heading",
            tag("h2", "", _("Quick duel")),
            tag("span", "note", _("Your hero is remembered.")),
        ),
        Form(saved, problems, brief=True).html(),
        odds.headline(saved, scenario),
        actions(
            button(_("Play"), f"/scenarios/{saved.id}/play", "primary grows", "play"),
            button(_("More options"), f"/scenarios/{saved.id}/duplicate", "", "sliders"),
        ),
        aria_label=_("Quick duel"),
    )


def _ago(moment: datetime) -> str:
    since = moment - datetime.now(UTC)
    if since.total_seconds() > -60:
        return _("just now")
    return format_timedelta(since, add_direction=True, locale=language())


def _status(fight: Json) -> str:
    if fight["damaged"]:
        return _("damaged")
    try:
        rules = system_named(fight["system"])
        parts = [title_of(rules), _ago(datetime.fromisoformat(fight["updated"]))]
    except (InputError, ValueError, TypeError):
        return str(fight["system"])
    if not fight["finished"]:
        return " · ".join([rules.words.round(fight["round"]), *parts])
    return " · ".join(
        [_("Won by {side}", side=fight["winner"]) if fight["winner"] else _("Undecided"), *parts]
    )


def _row(to: str, symbol: str, title: str, about: str) -> Markup:
    return tag(
        "a",
        "listed",
        icon(symbol),
        tag("div", "grows", tag("b", "", title), tag("span", "note", about)),
        href=to,
    )


def _fights(fights: list[Json]) -> Markup:
    rows = [
        _row(
            f"/fights/{f['id']}",
            "flag" if f.get("finished") else "play",
            f"{f['id']}. {f.get('title', '')}",
            _status(f),
        )
        for f in sorted(fights, key=lambda each: each.get("finished", True))
    ]
    empty = tag("p", "note", _("Each fight is saved as you play it."))
    listed = first_few(rows, _AT_FIRST) if rows else empty
    return tag("section", "card fights", tag("h2", "", _("Your fights")), listed, aria_label=_("Your fights"))


def _scenarios(mine: list[SavedDraft]) -> Markup:
    def row(saved: SavedDraft) -> Markup:
        title = saved.draft.title()
        about = f"{title_of(saved.draft.rules)} · {_ago(datetime.fromtimestamp(saved.updated, UTC))}"
        deleting = button(
            _("Delete {name}", name=title), address("/delete", id=saved.id), "icon quiet", "bin"
        )
        return tag("div", "with-button", _row(f"/scenarios/{saved.id}", "edit", title, about), deleting)

    empty = tag("p", "note", _("Change an example, or start a new one, and it is kept here."))
    return tag(
        "section",
        "card",
        tag("h2", "", _("Your scenarios")),
        first_few(list(map(row, mine)), _AT_FIRST) if mine else empty,
        actions(upload(_("Open a file"), "/scenarios/open")),
        aria_label=_("Your scenarios"),
    )


@action("/delete")
def delete(request: Request) -> Done:
    with request.host.drafts.editing(number := request.number("id")) as saved:
        saved.listed = False
    said = tag("span", "grows", _("Removed: {name}", name=saved.draft.title()))
    return Done(notice=(said, button(_("Undo"), address("/restore", id=number), "", "undo")))


@action("/restore")
def restore(request: Request) -> None:
    with request.host.drafts.editing(request.number("id")) as saved:
        saved.listed = True


@cache
def _example(path: Path) -> Json:
    """As it is written. Checking each would hold up the first page."""
    data: Json = parse(decode(path.read_bytes()))
    return data


def _examples(rules: System) -> Markup:
    def row(path: Path) -> Content:
        data = _example(path)
        if "encounter" in data:
            names = {"title": data["title"], "name": path.stem}
            return tag("p", "note", _("{title} is an adventure. In a terminal: fracas play {name}", **names))
        sides = (
            tag("span", "", side_mark(n), ", ".join(each["name"] for each in side[rules.members]))
            for n, side in enumerate(data["side"])
        )
        about = tag("div", "grows", tag("b", "", data["title"]), tag("span", "note", sides))
        opening = address("/scenarios/example", name=path.stem)
        return tag("button", "listed example", about, icon("next"), type="button", data_do=opening)

    return tag(
        "section",
        "card",
        tag("h3", "", title_of(rules)),
        tag("p", "note", rules.display.blurb()),
        map(row, sorted(rules.folder.glob("examples/*.toml"))),
        actions(button(_("New scenario"), address("/scenarios/new", system=rules.name), "", "add")),
        aria_label=title_of(rules),
    )


@page("/invite")
def invite(request: Request) -> Page:
    if (links := request.host.phone_links) is None:
        raise NotFound(_("There is no such page."))
    content: Content = tag("p", "", _("This computer is on no network, so no phone can join yet."))
    if links:
        import segno

        code = tag("img", src=segno.make(links[0]).svg_data_uri(scale=8, light="white"), alt=_("QR code"))
        content = (
            tag("div", "invite", code, (tag("code", "", each) for each in links)),
            tag("p", "note", _("Whoever has this link can see and change every fight and scenario.")),
        )
    return start(request)._replace(dialog=dialog(_("Invite a phone"), "/", content))
