"""The end of a fight, and what may come after it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from markupsafe import Markup

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.referee.survivors import survivors, with_survivors
from fracas.service.adventures.sheet import as_played, begin, is_adventure
from fracas.service.drafts.draft import Draft
from fracas.service.fights import FightView
from fracas.web.opening import open_form
from fracas.web.routing import Done, Request, action, address, out_of_date
from fracas.web.views.controls import button, link
from fracas.web.views.markup import Content, tag
from fracas.wording.narration import outcome

_LONGEST_TITLE = 90  # which leaves room for a number


def _surviving(fight: FightView) -> dict[int, Json]:
    """By the number of their side."""
    found = {}
    for number, side in enumerate(() if is_adventure(fight.record) else fight.sides):
        with suppress(InputError):
            found[number] = survivors(fight.record, side)
    return found


def card(fight: FightView) -> Content:
    here = f"/fights/{fight.id}"
    options = (
        _ways_on(fight),
        button(_("Fight it again"), f"{here}/again", "large"),
        button(_("Change the scenario"), f"{here}/set-up", "large"),
        link(_("Back to the start"), "/", "large"),
    )
    return tag("h2", "question", outcome(fight.rules.words, fight.state)), tag("div", "options", options)


def _ways_on(fight: FightView) -> Iterator[Markup]:
    surviving, everyone = _surviving(fight), fight.state["combatants"]
    for number, side in surviving.items():
        names = (each["name"] for each in side[fight.rules.members])
        left = ", ".join(f"{name} {everyone[name]['remaining']}/{everyone[name]['full']}" for name in names)
        yield tag(
            "button",
            "button large carries-on" + " primary" * (number == min(surviving)),
            tag("span", "", _("Next fight for {side}", side=side["name"])),
            tag("small", "", left),
            type="button",
            data_do=address(f"/fights/{fight.id}/carry-on", side=number),
        )
    if len(surviving) > 1:
        yield button(_("Next fight for both sides"), f"/fights/{fight.id}/carry-on?side=both", "large")


@action("/fights/{id}/again")
def again(request: Request, number: int) -> Done:
    fight = request.host.fights.view(number)
    referee = Referee(from_mapping(fight.record["scenario"]))
    return Done(go=f"/fights/{request.host.fights.start_with_tactics(referee, fight.settings).id}")


@action("/fights/{id}/set-up")
def change(request: Request, number: int) -> Done:
    return open_form(request, as_played(request.host.fights.view(number).record))


@action("/fights/{id}/carry-on")
def carry_on(request: Request, number: int) -> Done:
    """The hero of a quick duel goes on with an adventure sheet, and the start page's hero is left alone."""
    fight, drafts = request.host.fights.view(number), request.host.drafts
    surviving = _surviving(fight)
    carried = [0, 1] if request.text("side") == "both" else [request.number("side")]
    if not surviving.keys() >= set(carried):
        raise out_of_date()
    played = [n for n, side in enumerate(fight.sides) if side in fight.played]
    if fight.settings.get("quick") and carried == [0] and fight.rules.adventures:
        referee = begin(fight.rules, surviving[0])
        settings = {"sides": [referee.sides[side] for side in played]}
        return Done(go=f"/fights/{request.host.fights.start(referee, settings).id}")
    data = fight.record["scenario"]
    for side in carried:
        try:
            data = with_survivors(from_mapping(data), fight.record, fight.sides[side]).to_dict()
        except InputError:  # it names someone who is gone; the form shows where
            data = data | {"side": [surviving[n] if n == side else old for n, old in enumerate(data["side"])]}
    with drafts.editing(drafts.add(Draft.of(data | {"title": _following(fight.record["title"])}))) as saved:
        saved.notes["played"] = played
    return Done(go=f"/scenarios/{saved.id}")


def _following(title: str) -> str:
    stem, number = found.groups() if (found := re.fullmatch(r"(.*) \(([0-9]{1,4})\)", title)) else (title, 1)
    return f"{stem[:_LONGEST_TITLE]} ({int(number) + 1})"
