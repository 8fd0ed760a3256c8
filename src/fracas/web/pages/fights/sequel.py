"""The end of a fight, and what may come after it."""

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.referee.survivors import survivors, with_survivors
from fracas.service.drafts.draft import Draft
from fracas.service.fights import FightView
from fracas.web.pages.scenarios.opening import set_up
from fracas.web.routing import Done, Request, action
from fracas.web.views.controls import button, link
from fracas.web.views.markup import Content, tag
from fracas.wording.narration import outcome


def _has_survivors(record: Json) -> bool:
    try:
        return bool(survivors(record))
    except InputError:
        return False


def card(fight: FightView) -> Content:
    here = f"/fights/{fight.id}"
    carrying_on = button(_("Next fight, with the survivors"), f"{here}/carry-on", "primary large")
    options = (
        carrying_on if _has_survivors(fight.record) else None,
        button(_("Fight it again"), f"{here}/again", "large"),
        button(_("Change the scenario"), f"{here}/set-up", "large"),
        link(_("Back to the start"), "/", "large"),
    )
    return tag("h2", "question", outcome(fight.rules.words, fight.state)), tag("div", "options", options)


@action("/fights/{id}/again")
def again(request: Request, number: int) -> Done:
    fight = request.host.fights.view(number)
    referee = Referee(from_mapping(fight.record["scenario"]))
    return Done(go=f"/fights/{request.host.fights.start_with_tactics(referee, fight.settings).id}")


@action("/fights/{id}/set-up")
def change(request: Request, number: int) -> Done:
    return set_up(request, Draft.of(request.host.fights.view(number).record["scenario"]))


@action("/fights/{id}/carry-on")
def carry_on(request: Request, number: int) -> Done:
    """After a quick duel, the hero goes back to the start page with their wounds."""
    fight, drafts = request.host.fights.view(number), request.host.drafts
    scenario = fight.record["scenario"]
    try:
        data = with_survivors(from_mapping(scenario), fight.record).to_dict()
    except InputError:  # it names someone who is gone; the form shows where
        data = scenario | {"side": [survivors(fight.record), *scenario["side"][1:]]}
    if not (purpose := fight.settings.get("quick")):
        return set_up(request, Draft.of(data), listed=True)
    with drafts.editing(drafts.add(Draft.of(data), purpose=purpose)) as saved:
        saved.draft = Draft.of(data)
    return Done(go="/")
