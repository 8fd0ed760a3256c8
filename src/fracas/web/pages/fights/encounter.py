"""The whole form of the encounter that a reader has come to: several enemies, special rules, a test."""

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.service.adventures.draft import AdventureDraft
from fracas.service.adventures.sheet import add_encounter
from fracas.service.adventures.store import AdventureDrafts
from fracas.service.drafts.draft import Place
from fracas.service.drafts.store import SavedDraft
from fracas.service.fights import FightView
from fracas.web.pages.fights.moves import make, move_address
from fracas.web.pages.fights.play import table
from fracas.web.pages.scenarios.editing import unfolded
from fracas.web.routing import Done, Page, Request, action, out_of_date, page
from fracas.web.views.adventure import AdventureForm
from fracas.web.views.controls import actions, button, dialog, link, refusal


def _saved(request: Request, fight: FightView) -> SavedDraft:
    """One for each point of the fight, so what is half filled in outlives a closed dialog."""
    latest = fight.record["latest"]
    name = _("Encounter {number}", number=len(latest["encounter"]) + 1)
    draft = AdventureDraft.of(latest | {"encounters_done": 0})
    draft.type(Place(draft.add(Place(0, "encounter")).table, "name"), [], name)
    drafts = AdventureDrafts(request.host.drafts)
    return drafts.open(
        drafts.add(draft, purpose=f"encounter {fight.id} {fight.record['seed']} {fight.revision}")
    )


@page("/fights/{id}/encounter")
def encounter(request: Request, number: int) -> Page:
    with request.host.fights.looking_at(number) as held:
        fight, here = held.view(), f"/fights/{number}"
        under = table(fight, held.referee)
        if not held.referee.may_go_on:
            return under
    saved = _saved(request, fight)
    meeting = button(_("Go on"), move_address(fight, "meet"), "primary grows", "play")
    content = (
        AdventureForm(saved, saved.draft.checked().problems, unfolded(request)).last_encounter(),
        refusal(),
        actions(link(_("Cancel"), here, data_close=True), meeting, classes="foot"),
    )
    return under._replace(dialog=dialog(_("Who comes next?"), here, content))


@action("/fights/{id}/meet")
def meet(request: Request, number: int) -> Done:
    fight = request.host.fights.view(number)
    if (
        fight.pending
        or fight.revision != request.number("revision")
        or "encounter" not in fight.record["latest"]
    ):
        raise out_of_date()
    if not (scenario := _saved(request, fight).draft.checked().scenario):
        raise InputError(_("Correct the marked fields first."))
    make(request, number, lambda referee: add_encounter(referee, scenario.to_dict()["encounter"][-1]))
    return Done(stay=f"/fights/{number}")
