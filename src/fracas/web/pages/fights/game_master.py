"""The game master's dialog: the fight as a form, in which any value can be changed."""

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


@action("/fights/{id}/ruling")
def begin(request: Request, number: int) -> Done:
    """Each ruling has a form of its own, so one that is cancelled leaves nothing behind."""
    fight, drafts = request.host.fights.view(number), request.host.drafts
    before = rulings.as_it_stands(fight.rules, fight.record["latest"])
    with drafts.editing(drafts.add(before, purpose=f"ruling {token_hex()}")) as saved:
        saved.notes = {"before": before.data, "who": request.text("who")}
    return Done(go=address(f"/fights/{number}/ruling", form=saved.id))


@page("/fights/{id}/ruling")
def ruling(request: Request, number: int) -> Page:
    fight, saved = request.host.fights.view(number), request.host.drafts.open(request.number("form"))
    before, here = Draft(saved.notes.get("before") or saved.draft.data), f"/fights/{number}"
    fixed = {each.id for each in (*before.sides(), *before.members())}
    content = (
        tag("p", "note", _("A value that can be lost shows what is left of it. Undo takes a ruling back.")),
        Form(saved, [], only=saved.notes.get("who"), fixed=fixed, unfolded=unfolded(request)).html(),
        refusal(),
        actions(
            link(_("Cancel"), here, data_close=True),
            button(
                _("Apply the ruling"), move_address(fight, "rule", form=saved.id), "primary grows", "gavel"
            ),
            classes="foot moves",
        ),
    )
    return table(fight)._replace(dialog=dialog(_("Game master"), here, content))


@action("/fights/{id}/rule")
def rule(request: Request, number: int) -> Done:
    saved = request.host.drafts.open(request.number("form"))
    changes = rulings.changes(Draft(saved.notes.get("before") or saved.draft.data), saved.draft)
    try:
        make(request, number, lambda referee: referee.change(changes))
    except Conflict:
        raise InputError(_("The fight has moved on. If the ruling still stands, apply it again.")) from None
    return Done(stay=f"/fights/{number}")
