"""The page on which a scenario is set up and weighed."""

import tomlkit

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.referee import Referee
from fracas.web.pages.scenarios import odds, tabletop
from fracas.web.pages.scenarios.editing import unfolded
from fracas.web.routing import Done, Download, Page, Request, action, page
from fracas.web.views.controls import actions, button, upload
from fracas.web.views.form import Form
from fracas.web.views.frame import file_name, title_of
from fracas.web.views.markup import tag


@page("/scenarios/{id}")
def setup(request: Request, number: int) -> Page:
    saved, here = request.host.drafts.open(number), f"/scenarios/{number}"
    scenario, problems = checked = saved.draft.checked()
    form = Form(saved, problems, unfolded=unfolded(request))
    tools = actions(
        button(_("Download"), f"{here}/download", "short", "download"),
        upload(_("Upload"), "/scenarios/open", "short"),
        button(_("Share"), None, "short", "qr", data_share=f"/shared/from/{number}"),
        button(_("Copy"), f"{here}/duplicate", "short", "copy"),
    )
    content = (
        tag(
            "div", "page-heading", tag("h1", "", _("Set up: {game}", game=title_of(saved.draft.rules))), tools
        ),
        tag(
            "div",
            "columns",
            tag("div", "column", tabletop.card(saved, checked), form.html()),
            tag("aside", "column weighing", odds.panel(saved, scenario, form.first_problem())),
        ),
        tag(
            "div",
            "dock",
            odds.echo() if scenario else form.first_problem(),
            button(_("Odds"), data_scroll_to="odds") if scenario else None,
            button(_("Play"), f"{here}/play", "primary"),
        ),
    )
    return Page(saved.draft.title(), content, watch=("scenario", number, saved.revision))


@action("/scenarios/{id}/play")
def play(request: Request, number: int) -> Done:
    saved = request.host.drafts.open(number)
    if not (scenario := saved.draft.checked().scenario):
        raise InputError(_("Correct the marked fields first."))
    referee = Referee(scenario)
    settings: Json = {"quick": saved.purpose} if saved.purpose else {}
    if "played" in saved.notes:  # as in the fight that this one follows
        settings["sides"] = [referee.sides[side] for side in saved.notes["played"]]
    return Done(go=f"/fights/{request.host.fights.start_with_tactics(referee, settings).id}")


@action("/scenarios/{id}/download")
def download(request: Request, number: int) -> Done:
    draft = request.host.drafts.open(number).draft
    if not (scenario := draft.checked().scenario):  # such a file would not open again
        raise InputError(_("Correct the marked fields first."))
    return Done(
        download=Download(file_name(draft.title(), ".toml"), tomlkit.dumps(scenario.to_dict()).encode())
    )
