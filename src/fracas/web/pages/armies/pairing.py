"""Two kept armies that face each other, as a charge and a plan both show them."""

from markupsafe import Markup

from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.reading.charge import common_rules
from fracas.service import kept_armies
from fracas.web.routing import Done, Request, action
from fracas.web.views.armies import armies_of
from fracas.web.views.controls import link, select
from fracas.web.views.markup import side_mark, tag


def both(request: Request, ours: int, theirs: int) -> tuple[Army, Army]:
    one, other = (kept_armies.deployed(armies_of(request).open(number)) for number in (ours, theirs))
    common_rules(one, other)
    return one, other


def choice_of_armies(request: Request, screen: str, ours: int, theirs: int) -> Markup:
    names, here = armies_of(request).names().items(), f"/armies/{ours}/{screen}/{theirs}"
    menus = [
        tag(
            "div",
            "cells",
            side_mark(side),
            select(names, chosen, name=key, data_do=f"{here}/pick", aria_label=label),
        )
        for side, (key, chosen, label) in enumerate(
            (("ours", ours, _("Your army")), ("theirs", theirs, _("The enemy")))
        )
    ]
    swapping = link(
        _("Change sides"), f"/armies/{theirs}/{screen}/{ours}", "icon quiet", "swap", data_close=True
    )
    return tag("div", "facing-armies", menus[0], swapping, menus[1])


def _picked(request: Request, screen: str, ours: int, theirs: int) -> Done:
    if "ours" in request.values:
        return Done(stay=f"/armies/{request.number('ours')}/{screen}/{theirs}")
    return Done(stay=f"/armies/{ours}/{screen}/{request.number('theirs')}")


@action("/armies/{id}/charge/{id}/pick")
def pick_for_a_charge(request: Request, ours: int, theirs: int) -> Done:
    return _picked(request, "charge", ours, theirs)


@action("/armies/{id}/plan/{id}/pick")
def pick_for_a_plan(request: Request, ours: int, theirs: int) -> Done:
    return _picked(request, "plan", ours, theirs)
