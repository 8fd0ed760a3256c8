"""The hero with whom a reader starts a book."""

from markupsafe import Markup

from fracas.core.language import _
from fracas.service.adventures.sheet import begin_with_hero, member_form
from fracas.service.drafts.fields import Field
from fracas.systems import system_named
from fracas.web.pages.start import start
from fracas.web.routing import Done, Page, Request, action, address, out_of_date, page
from fracas.web.views.controls import actions, dialog, entry, form, link, refusal, select, submit
from fracas.web.views.markup import tag


@page("/adventures/hero")
def hero(request: Request) -> Page:
    rules = system_named(request.text("system"))
    if not (usual := rules.display.game_master().new_hero()):
        raise out_of_date()
    fields = member_form(rules).fields
    scores = (
        tag(
            "label",
            "stat",
            tag("span", "", fields[key].label),
            entry(name=key, placeholder=usual[key], inputmode="numeric"),
        )
        for key in usual
        if key in rules.gauges
    )
    supplies = (_field(fields[key], usual[key]) for key in usual if key not in ("name", *rules.gauges))
    content = form(
        address("/adventures/begin", system=rules.name),
        "new-hero",
        _labelled(_("Book"), entry(name="title", maxlength=100)),
        _labelled(_("Name"), entry(name="name", placeholder=usual["name"], maxlength=100)),
        tag("div", "stat-line", scores),
        tag("p", "note", _("Type your initial scores, or leave them blank and roll them next.")),
        tag("div", "cells", supplies),
        refusal(),
        actions(link(_("Cancel"), "/", data_close=True), submit(_("Begin"), "primary grows", "play")),
    )
    return start(request)._replace(dialog=dialog(_("Start an adventure"), "/", content))


def _labelled(label: str, control: Markup) -> Markup:
    return tag("label", "labelled", tag("span", "label", label), control)


def _field(field: Field, value: object) -> Markup:
    if field.choices:
        return _labelled(field.label, select([("", "—"), *field.choices], value, name=field.key))
    return _labelled(field.label, entry(value, name=field.key, inputmode="numeric"))


@action("/adventures/begin")
def begin(request: Request) -> Done:
    rules = system_named(request.text("system"))
    if not rules.display.game_master().new_hero():
        raise out_of_date()
    return Done(go=f"/fights/{request.host.fights.start(begin_with_hero(rules, request.values)).id}")
