"""Where a scenario is opened: in a fight's form, or in an adventure's."""

from fracas.core.events import Json
from fracas.service.adventures.draft import draft_of
from fracas.service.drafts.draft import Draft
from fracas.web.routing import Done, Request


def form_address(number: int, draft: Draft) -> str:
    return f"/adventures/{number}" if "encounter" in draft.data else f"/scenarios/{number}"


def open_form(request: Request, source: Json, listed: bool = False) -> Done:
    draft = draft_of(source)
    return Done(go=form_address(request.host.drafts.add(draft, listed=listed), draft))
