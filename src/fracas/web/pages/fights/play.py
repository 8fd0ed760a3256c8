"""The page on which a fight is played."""

import json

from markupsafe import Markup

from fracas.core.language import _
from fracas.referee.referee import Referee
from fracas.service.adventures.sheet import is_adventure, is_open_ended
from fracas.service.fights import FightView
from fracas.service.rolls import guide_to
from fracas.web.pages.fights import chances, prompt, sequel, sheet
from fracas.web.pages.fights.moves import move_address
from fracas.web.routing import Done, Download, Page, Request, action, address, page
from fracas.web.views import fight as view
from fracas.web.views.controls import actions, button, checkbox, dialog, link
from fracas.web.views.drawing import draw
from fracas.web.views.frame import file_name
from fracas.web.views.markup import Content, tag
from fracas.wording import markdown


@page("/fights/{id}")
def play(request: Request, number: int) -> Page:
    with request.host.fights.looking_at(number) as held:
        return table(held.view(), held.referee)


def may_rule(referee: Referee) -> bool:
    return bool(referee.pending) or referee.may_be_reopened or referee.may_go_on


def table(fight: FightView, referee: Referee) -> Page:
    """The prompt comes first for a keyboard. play.css places the cards."""
    words, state, events = fight.rules.words, fight.state, fight.record["events"]
    situation = _("The fight is over") if state["finished"] else words.situation(state)
    if not state["finished"] and state.get("adventure", {}).get("stage", "fight") != "fight":
        situation = state["adventure"]["encounter"] or _("Adventure sheet")
    is_resting, reads_on = sheet.is_between_fights(fight), referee.may_go_on and is_open_ended(fight.record)
    if reads_on:
        situation = _("Between encounters")
        events = [each for each in events if each["kind"] != "end"]  # the book goes on
    drawing = None if is_resting else fight.rules.display.draw(state, fight.pending, events)
    described = _("A drawing of the fight. The standings say the same in words.")
    ruling = f"/fights/{fight.id}/ruling" if may_rule(referee) else None
    if fight.pending:
        at_a_point = drawing.at_a_point if drawing else {}
        asked: Content = prompt.card(fight, guide_to(referee), at_a_point), sheet.horizon(fight)
    elif reads_on:
        asked = sheet.next_encounter(fight)
    else:
        asked = (
            sequel.card(fight),
            link(_("Overrule the ending"), ruling, "quiet", "gavel") if ruling else None,
        )
    asking = (
        tag(
            "section",
            "card prompt moves",
            asked,
            aria_label=_("What is needed next"),
            id=f"at-{fight.revision}",
        ),
        None if is_resting and is_open_ended(fight.record) else chances.card(fight),
    )
    showing = (
        tag("div", "card drawing", draw(drawing, described), id="drawing") if drawing else None,
        None if is_resting else view.standings(words, state, fight.sides, ruling),
        sheet.card(fight, referee) if is_adventure(fight.record) else None,
        view.log(words, events, f"/fights/{fight.id}/rules"),
    )
    heading = (
        tag("h1", "", fight.record["title"]),
        tag("p", "situation", situation or words.round(state["round"])),
    )
    content = (
        tag("div", "page-heading in-play", tag("div", "grows", heading), _tools(fight, ruling)),
        tag("div", "table", tag("div", "column asking", asking), tag("div", "column showing", showing)),
    )
    return Page(fight.record["title"], content, watch=("fight", fight.id, fight.revision))


def _tools(fight: FightView, ruling: str | None) -> Markup:
    return actions(
        button(
            _("Undo"),
            move_address(fight, "undo"),
            "short",
            "undo",
            disabled=not fight.can_undo,
            data_undo=True,
        ),
        button(
            _("Redo"),
            move_address(fight, "redo"),
            "icon",
            "redo",
            disabled=not fight.can_redo,
            data_redo=True,
        ),
        link(_("Game master"), ruling, "short", "gavel") if ruling else None,
        link(_("More"), f"/fights/{fight.id}/more", "icon", "more"),
        classes="moves",
    )


@page("/fights/{id}/more")
def more(request: Request, number: int) -> Page:
    with request.host.fights.looking_at(number) as held:
        fight, here = held.view(), f"/fights/{number}"
        under = table(fight, held.referee)
    playing = (
        tag("h3", "", _("Ask for the choices of")),
        [
            checkbox(
                side, side in fight.played, name="wanted", data_do=address(f"{here}/play-side", side=side)
            )
            for side in fight.sides
        ],
        tag("p", "note", _("The tactics choose for any other side.")),
        actions(button(_("Let Fracas finish the fight"), move_address(fight, "finish"), "", "skip")),
    )
    seed = fight.record["seed"]
    elsewhere = _("Seed {seed}. In a terminal: fracas resume {id}", seed=seed, id=number)
    content = (
        playing if fight.pending else None,
        tag("h3", "", _("Download")),
        actions(
            button(_("Report"), f"{here}/report", "", "page"),
            button(_("Saved fight"), f"{here}/export", "", "download"),
        ),
        tag("p", "note", _("Seed {seed}.", seed=seed) if request.host.is_browser else elsewhere),
    )
    return under._replace(dialog=dialog(_("Fight {id}", id=number), here, content))


@action("/fights/{id}/report")
def report(request: Request, number: int) -> Done:
    fight = request.host.fights.view(number)
    return _download(fight, ".md", markdown.report(fight.rules.words, fight.record))


@action("/fights/{id}/export")
def export(request: Request, number: int) -> Done:
    fight = request.host.fights.view(number)
    return _download(fight, ".json", json.dumps(fight.record, indent=1) + "\n")


def _download(fight: FightView, ending: str, text: str) -> Done:
    return Done(download=Download(file_name(fight.record["title"], ending), text.encode()))
