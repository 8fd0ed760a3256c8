"""The start page: a quick duel, fights to resume, the user's scenarios and the examples."""

from pathlib import Path

from markupsafe import Markup

from fracas.core.events import Json
from fracas.core.language import _, in_each_language
from fracas.core.system import System
from fracas.service.bundled import translated
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.store import SavedDraft
from fracas.service.errors import NotFound
from fracas.systems import system_named, system_names
from fracas.web.pages.scenarios import odds
from fracas.web.routing import Page, Request, address, page
from fracas.web.views.armies import armies_card, armies_of
from fracas.web.views.controls import actions, button, dialog, link, upload
from fracas.web.views.form import Form
from fracas.web.views.frame import title_of
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, side_mark, tag
from fracas.web.views.saved import fight_row, is_under_way, scenario_row

_AT_FIRST = 4  # rows of each list


@page("/")
def start(request: Request) -> Page:
    systems = map(system_named, system_names())  # each is loaded only when it is reached
    rules, quick = next((each, quick) for each in systems if (quick := each.display.quick()))
    drafts = request.host.drafts
    duel = drafts.open(drafts.add(fresh := Draft.of(quick), purpose=f"quick {rules.name}"))
    if duel.revision == 1 and duel.draft.data != fresh.data and _is_in_another_language(duel.draft):
        drafts.renew(duel.id, fresh)
        duel = drafts.open(duel.id)
    armies = armies_card(names := armies_of(request).names())
    content = (
        tag("div", "page-heading", tag("h1", "", _("Know the odds. Fight by the book."))),
        tag(
            "div",
            "columns start",
            tag("div", "column", armies if names else None, _quick(duel), None if names else armies),
            _fights(request.host.fights.store.summaries()),
            _scenarios(drafts.listed()),
        ),
        None if request.host.is_starting else _gallery(),
    )
    return Page("", content, watch=("scenario", duel.id, duel.revision))


def _is_in_another_language(duel: Draft) -> bool:
    """Whether it is the quick duel that the page begins with in some language."""
    quick = duel.rules.display.quick
    return duel.data in in_each_language(lambda: Draft.of(quick() or {}).data).values()


def _gallery() -> Content:
    cards = (_examples(system_named(name)) for name in system_names())
    return tag("h2", "chapter", _("Start from an example")), tag("div", "gallery", cards)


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
        link(_("Start an adventure"), address("/adventures/hero", system=saved.draft.rules.name), "", "page"),
        aria_label=_("Quick duel"),
    )


def _latest(heading: str, rows: list[Markup], empty: str, *more: Content) -> Markup:
    all_of_them = link(_("Search, rename, back up"), "/saved", "quiet", "search")
    listed = rows or tag("p", "note", empty)
    return tag(
        "section",
        "card fights",
        tag("h2", "", heading),
        listed,
        actions(more, all_of_them),
        aria_label=heading,
    )


def _fights(fights: list[Json]) -> Markup:
    first = sorted(fights, key=lambda each: not is_under_way(each))[:_AT_FIRST]
    return _latest(_("Your fights"), list(map(fight_row, first)), _("Each fight is saved as you play it."))


def _scenarios(mine: list[SavedDraft]) -> Markup:
    empty = _("Change an example, or start a new one, and it is kept here.")
    rows = list(map(scenario_row, mine[:_AT_FIRST]))
    return _latest(_("Your scenarios"), rows, empty, upload(_("Open a file"), "/scenarios/open"))


def _examples(rules: System) -> Markup:
    def row(path: Path) -> Content:
        data = translated(path)
        run = [each["name"] for each in data.get("encounter", ())]
        sides = (
            tag("span", "", side_mark(n), ", ".join(each["name"] for each in side[rules.members]))
            for n, side in enumerate(data["side"])
        )
        ahead = tag("span", "", side_mark(1), " › ".join(run)) if run else None
        about = tag("div", "grows", tag("b", "", data["title"]), tag("span", "note", sides, ahead))
        opening = address("/adventures/example" if run else "/scenarios/example", name=path.stem)
        return tag("button", "listed example", about, icon("next"), type="button", data_do=opening)

    return tag(
        "section",
        "card",
        tag("h3", "", title_of(rules)),
        tag("p", "note", rules.display.blurb()),
        map(row, sorted(rules.folder.glob("examples/*.toml"))),
        actions(
            button(_("New scenario"), address("/scenarios/new", system=rules.name), "", "add"),
            button(_("New adventure"), address("/adventures/new", system=rules.name), "", "add")
            if rules.adventures
            else None,
        ),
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
