"""The edits that a form can ask for. Each is saved before the page is shown again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from urllib.parse import parse_qsl, urlsplit

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.service.drafts.draft import Place
from fracas.service.drafts.fields import form_of
from fracas.service.drafts.gauges import type_what_is_left
from fracas.service.drafts.store import SavedDraft
from fracas.web.routing import Done, Request, action, address, out_of_date
from fracas.web.views.controls import button
from fracas.web.views.form import element_id
from fracas.web.views.markup import tag

_MOST_UNFOLDED = 12


@contextmanager
def editing(request: Request, number: int) -> Iterator[SavedDraft]:
    with request.host.drafts.editing(number) as saved:
        saved.notes.pop("before_removal", None)
        saved.notes.pop("moved", None)
        try:
            yield saved
        except LookupError:
            raise InputError(_("That part of the form has been removed.")) from None


def unfolded(request: Request) -> list[str]:
    """The tables that the page in view shows whole. Its address lists them."""
    return dict(parse_qsl(urlsplit(request.page).query)).get("open", "").split()


def _place(request: Request) -> Place:
    return Place(request.number("table"), request.text("key"))


def _showing(request: Request, number: int, added: Place) -> Done:
    tables = list(dict.fromkeys([str(added.table), *unfolded(request)]))[:_MOST_UNFOLDED]
    return Done(stay=_with_unfolded(request, tables), focus=element_id(number, added))


def _with_unfolded(request: Request, tables: list[str]) -> str:
    here = urlsplit(request.page)
    query = dict(parse_qsl(here.query)) | {"open": " ".join(tables)}
    return address(here.path, **query) if here.path != "/" else ""


@action("/scenarios/{id}/type")
def type_(request: Request, number: int) -> None:
    if request.host.drafts.revision(number) is None:  # typed long ago, while there was no connection
        return
    # Its field may have been removed since.
    with editing(request, number) as saved, suppress(InputError, LookupError, TypeError, ValueError):
        place, typed = _place(request), request.text("value")
        if request.text("left"):
            type_what_is_left(saved.draft, place, typed)
        else:
            saved.draft.type(place, json.loads(request.text("at") or "[]"), typed)


@action("/scenarios/{id}/add")
def add(request: Request, number: int) -> Done:
    with editing(request, number) as saved:
        place, source = _place(request), None
        if request.text("other"):
            model = saved.draft.part(place.table).form.fields[place.key].model
            others = form_of(saved.draft.rules, model).layout.others if model else {}
            source = list(others.values())[request.number("other")]
        return _showing(request, number, saved.draft.add(place, source))


@action("/scenarios/{id}/copy")
def copy(request: Request, number: int) -> Done:
    with editing(request, number) as saved:
        if not saved.draft.part(table := request.number("table")).parent:
            raise out_of_date()
        return _showing(request, number, saved.draft.copy(table))


@action("/scenarios/{id}/unfold")
def unfold(request: Request, number: int) -> Done:
    return _showing(request, number, _place(request))


@action("/scenarios/{id}/fold")
def fold(request: Request, number: int) -> Done:
    draft = request.host.drafts.open(number).draft
    within = {str(each.id) for each in draft.parts(draft.part(request.number("table")))}
    return Done(stay=_with_unfolded(request, [each for each in unfolded(request) if each not in within]))


@action("/scenarios/{id}/pick")
def pick(request: Request, number: int) -> Done:
    with editing(request, number) as saved:
        saved.draft.pick(place := _place(request), request.text("choice"), True)
    return Done(focus=element_id(number, place))


@action("/scenarios/{id}/drop")
def drop(request: Request, number: int) -> None:
    with editing(request, number) as saved:
        saved.draft.pick(_place(request), request.text("choice"), False)


@action("/scenarios/{id}/remove")
def remove(request: Request, number: int) -> Done | None:
    """A table can be put back until anything else is changed."""
    with editing(request, number) as saved:
        place, before = _place(request), deepcopy(saved.draft.data)
        part = saved.draft.part(place.table)
        saved.draft.remove(place, request.number("row") if request.text("row") else None)
        if place.key or not part.field:
            return None
        saved.notes["before_removal"] = before
    said = tag("span", "grows", _("Removed: {name}", name=part.name or part.field.label))
    return Done(notice=(said, button(_("Undo"), f"/scenarios/{number}/put-back", "", "undo")))


@action("/scenarios/{id}/put-back")
def put_back(request: Request, number: int) -> None:
    with request.host.drafts.editing(number) as saved:
        if not (before := saved.notes.pop("before_removal", None)):
            raise InputError(_("The form has been changed since, so that cannot be undone."))
        saved.draft.become(before)
