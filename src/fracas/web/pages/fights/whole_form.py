"""For whatever no direct action reaches: the fight as a form, in which any value can be changed."""

from secrets import token_hex

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.referee.store import Conflict
from fracas.service.drafts import rulings
from fracas.service.drafts.draft import Draft
from fracas.web.pages.fights.moves import make, move_address
from fracas.web.pages.fights.play import table
from fracas.web.pages.scenarios.editing import unfolded
from fracas.web.routing import Done, Page, Request, action, address, page
from fracas.web.views.controls import actions, button, dialog, link, refusal
from fracas.web.views.form import Form
from fracas.web.views.markup import tag


@action("/fights/{id}/form")
def begin(request: Request, number: int) -> Done:
    """Each ruling has a form of its own, so one that is cancelled leaves nothing behind."""
    fight, drafts = request.host.fights.view(number), request.host.drafts
    before = rulings.as_it_stands(fight.rules, fight.record["latest"])
    with drafts.editing(drafts.add(before, purpose=f"ruling {token_hex()}")) as saved:
        saved.notes = {"before": before.data, "who": request.text("who")}
    return Done(stay=address(f"/fights/{number}/form", form=saved.id))


@page("/fights/{id}/form")
def whole_form(request: Request, number: int) -> Page:
    saved, here = request.host.drafts.open(request.number("form")), f"/fights/{number}"
    before = Draft(saved.notes.get("before") or saved.draft.data)
    with request.host.fights.looking_at(number) as held:
        fight, would_score = held.view(), held.referee.blows_would_score
        under, blows_score = table(fight, held.referee), held.referee.game_state().game.blows_score
    fixed, hidden = (
        {each.id for each in (*before.sides(), *before.members())},
        rulings.hidden_keys(fight.rules),
    )
    notes = [_("A value that can be lost shows what is left of it. Type +2 or -2 to change it by that much.")]
    if would_score:
        notes.append(_("Losses given here count as this round's blows, and so in its result."))
    elif blows_score:
        notes.append(_("Losses given here do not score."))
    applying = move_address(fight, "rule", form=saved.id)
    content = (
        tag("p", "note", " ".join(notes)),
        Form(
            saved, [], only=saved.notes.get("who"), fixed=fixed, hidden=hidden, unfolded=unfolded(request)
        ).html(),
        refusal(),
        actions(
            link(_("Cancel"), here, data_close=True),
            button(_("Apply the ruling"), applying, "primary grows", "gavel"),
            classes="foot moves",
        ),
    )
    return under._replace(dialog=dialog(_("Game master"), here, content))


@action("/fights/{id}/rule")
def rule(request: Request, number: int) -> Done:
    saved = request.host.drafts.open(request.number("form"))
    changes = rulings.changes(Draft(saved.notes.get("before") or saved.draft.data), saved.draft)
    try:
        make(request, number, lambda referee: referee.change(changes, reopens=True))
    except Conflict:
        raise InputError(_("The fight has moved on. If the ruling still stands, apply it again.")) from None
    return Done(stay=f"/fights/{number}")
