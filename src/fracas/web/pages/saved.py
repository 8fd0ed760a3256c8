"""All that is saved: searching, renaming and deleting it, and the backup file."""

from datetime import date

from markupsafe import Markup

from fracas.core.language import _
from fracas.service import backup, saved
from fracas.web.routing import Done, Download, Page, Request, action, address, out_of_date, page
from fracas.web.views.armies import armies_of
from fracas.web.views.controls import actions, button, dialog, entry, form, link, refusal, submit, upload
from fracas.web.views.markup import Content, tag
from fracas.web.views.saved import fight_row, fight_title, scenario_row

_AT_A_TIME = 30


@page("/saved")
def everything(request: Request) -> Page:
    search, hint = request.text("search"), _("Search by title, name or number")
    fights = saved.find_fights(request.host.fights.store, search)
    scenarios = saved.find_scenarios(request.host.drafts, search)
    most = request.number("most") if request.text("most") else _AT_A_TIME
    fight_rows = [_managed(fight_row(f), "fight", f["id"], fight_title(f), search) for f in fights[:most]]
    scenario_rows = [
        _managed(scenario_row(s), "scenario", s.id, s.draft.title(), search) for s in scenarios[:most]
    ]
    more = link(_("Show more"), address("/saved", search=search, most=most + _AT_A_TIME), data_close=True)
    searching = (
        entry(search, name="search", placeholder=hint, aria_label=hint),
        submit(_("Search"), "icon", "search"),
    )
    content = (
        tag("div", "page-heading", tag("h1", "", _("Saved things"))),
        form("/saved/search", "cells searching", searching, role="search"),
        tag(
            "div",
            "gallery shelves",
            _list(_("Your fights"), fight_rows, more if len(fights) > most else None, search),
            _list(_("Your scenarios"), scenario_rows, more if len(scenarios) > most else None, search),
            _moving(request),
        ),
    )
    return Page(_("Saved things"), content)


def _list(heading: str, rows: list[Markup], more: Content, search: str) -> Markup:
    empty = tag("p", "note", _("Nothing here has those words.") if search else _("Nothing yet."))
    return tag("section", "card", tag("h2", "", heading), rows or empty, more, aria_label=heading)


def _managed(row: Markup, kind: str, number: int, title: str, search: str) -> Markup:
    renaming = address(f"/saved/{kind}s/{number}", search=search)
    return tag(
        "div",
        "with-button",
        row,
        link(_("Rename {name}", name=title), renaming, "icon quiet", "edit"),
        button(_("Delete {name}", name=title), f"/saved/{kind}s/{number}/delete", "icon quiet", "bin"),
        id=f"{kind}-{number}",
    )


def _moving(request: Request) -> Markup:
    where = (
        _("Your data is only in this browser, and goes if you clear the browser's data.")
        if request.host.is_browser
        else _("Your data is on the computer that runs Fracas.")
    )
    about = _("A backup file holds all of it. Reading one on another device adds to what is there.")
    pasted = entry(
        name="link",
        placeholder=_("A link from a friend"),
        aria_label=_("A link from a friend"),
        maxlength=9000,
    )
    return tag(
        "section",
        "card",
        tag("h2", "", _("Backup")),
        tag("p", "note", f"{where} {about}"),
        actions(
            button(_("Download a backup"), "/saved/back-up", "", "download"),
            upload(_("Read a backup"), "/saved/restore"),
        ),
        form("/shared/follow", "cells", pasted, submit(_("Open"))),
        refusal(),
        aria_label=_("Backup"),
    )


@action("/saved/search")
def search(request: Request) -> Done:
    return Done(stay=address("/saved", search=request.text("search").strip()))


# Renaming


def _renaming(request: Request, here: str, title: str) -> Page:
    search = request.text("search")
    field = entry(title, name="title", aria_label=_("Title"), required=True, maxlength=100, autofocus=True)
    back = address("/saved", search=search)
    buttons = actions(link(_("Cancel"), back, data_close=True), submit(_("Rename"), "primary grows"))
    content = form(address(f"{here}/rename", search=search), "side", field, refusal(), buttons)
    return everything(request)._replace(dialog=dialog(_("Rename"), back, content))


@page("/saved/fights/{id}")
def renaming_a_fight(request: Request, number: int) -> Page:
    return _renaming(
        request, f"/saved/fights/{number}", request.host.fights.store.open(number).record["title"]
    )


@page("/saved/scenarios/{id}")
def renaming_a_scenario(request: Request, number: int) -> Page:
    return _renaming(request, f"/saved/scenarios/{number}", request.host.drafts.open(number).draft.title())


@action("/saved/fights/{id}/rename")
def rename_fight(request: Request, number: int) -> Done:
    saved.rename_fight(request.host.fights.store, number, request.text("title"))
    return search(request)


@action("/saved/scenarios/{id}/rename")
def rename_scenario(request: Request, number: int) -> Done:
    saved.rename_scenario(request.host.drafts, number, request.text("title"))
    return search(request)


# Deleting


def _deleted(said: str, restoring: str) -> Done:
    return Done(notice=(tag("span", "grows", said), button(_("Undo"), restoring, "", "undo")))


@action("/saved/fights/{id}/delete")
def delete_fight(request: Request, number: int) -> Done:
    saved.delete_fight(request.host.fights.store, number)
    return _deleted(_("Removed: {name}", name=_("Fight {id}", id=number)), f"/saved/fights/{number}/restore")


@action("/saved/fights/{id}/restore")
def restore_fight(request: Request, number: int) -> None:
    saved.restore_fight(request.host.fights.store, number)


@action("/saved/scenarios/{id}/delete")
def delete_scenario(request: Request, number: int) -> Done:
    saved.list_scenario(request.host.drafts, number, False)
    title = request.host.drafts.open(number).draft.title()
    return _deleted(_("Removed: {name}", name=title), f"/saved/scenarios/{number}/restore")


@action("/saved/scenarios/{id}/restore")
def restore_scenario(request: Request, number: int) -> None:
    saved.list_scenario(request.host.drafts, number, True)


# The backup


@action("/saved/back-up")
def back_up(request: Request) -> Done:
    content, damaged = backup.back_up(request.host.fights.store, request.host.drafts, armies_of(request))
    warning = _(
        "These fights are damaged, and are not in the backup: {ids}.", ids=", ".join(map(str, damaged))
    )
    return Done(download=Download(f"fracas-{date.today()}.zip", content), notice=warning if damaged else None)


@action("/saved/restore")
def restore(request: Request) -> Done:
    if not request.files:
        raise out_of_date()
    added = backup.restore(
        next(iter(request.files.values())), request.host.fights.store, request.host.drafts, armies_of(request)
    )
    if not added.total():
        return Done(notice=_("All that the backup holds is here already."))
    counts = {kind: added[kind] for kind in ("fights", "scenarios", "armies")}
    return Done(
        notice=_("The backup is read. Fights: {fights}. Scenarios: {scenarios}. Armies: {armies}.", **counts)
    )
