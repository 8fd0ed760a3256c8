"""The game master's dialog: direct actions on one combatant, or on the fight.

Nothing is stored until an action is pressed, so closing the dialog leaves nothing behind.
"""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from fracas.core.language import _
from fracas.core.plugins.game_master import ActionGroup, Input
from fracas.core.scenario.changes import read_value
from fracas.referee.referee import Referee
from fracas.referee.table import Figure
from fracas.service.fights import FightView
from fracas.service.game_master import groups_of, perform
from fracas.web.pages.fights.moves import make, move_address
from fracas.web.pages.fights.play import may_rule, table
from fracas.web.routing import Done, Page, Request, action, address, out_of_date, page
from fracas.web.views.controls import (
    actions,
    button,
    dialog,
    entry,
    folded,
    form,
    link,
    refusal,
    select,
    submit,
)
from fracas.web.views.drawing import draw
from fracas.web.views.markup import Content, sentence, side_mark, tag
from fracas.wording.narration import saved_lines

_FEW = 4  # figures
_KEYBOARDS = {"whole": "numeric"}  # a phone's decimal pad has no minus sign


@page("/fights/{id}/ruling")
def ruling(request: Request, number: int) -> Page:
    who, here = request.text("who"), f"/fights/{number}"
    with request.host.fights.looking_at(number) as held:
        fight, referee = held.view(), held.referee
        under = table(fight, referee)
        if not may_rule(referee):
            return under
        if who not in fight.state["combatants"]:
            who = ""
        groups = groups_of(referee, who)
        figures = [] if who else referee.recent_figures(reopens=True)
    forms = [_group(fight, who, place, each) for place, each in enumerate(groups)]
    if who:
        body: Content = forms
    else:
        body = _everyone(fight), _figures(fight, figures), list(map(_folded, groups, forms))
    is_over = tag("p", "note", _("The fight is over, but it goes on if a ruling undoes what ended it."))
    anything_else = button(_("Change anything else"), address(f"{here}/form", who=who), "grows", "sliders")
    content = (
        None if fight.pending or referee.may_go_on else is_over,
        refusal(),
        body,
        actions(
            link(_("Cancel"), here, data_close=True),
            None if "encounter" in fight.record["latest"] else anything_else,
            classes="foot",
        ),
    )
    return under._replace(dialog=dialog(who or _("Game master"), here, content))


def _everyone(fight: FightView) -> Markup:
    def one(name: str) -> Markup:
        each = fight.state["combatants"][name]
        return tag(
            "a",
            "button" + " out" * (each["fate"] != "standing"),
            tag("span", "", side_mark(fight.sides.index(each["side"])), name),
            tag("b", "", f"{each['remaining']}/{each['full']}"),
            href=address(f"/fights/{fight.id}/ruling", who=name),
        )

    heading = _("Wound, heal, move or remove")
    listing = tag("div", "everyone", map(one, fight.state["combatants"]))
    return tag("nav", "ruling", tag("h3", "", heading), listing, aria_label=heading)


def _folded(group: ActionGroup, written: Markup) -> Markup:
    return folded(f"{group.title} {group.now}".strip(), written, classes="ruling")


def _group(fight: FightView, who: str, place: int, group: ActionGroup) -> Markup:
    buttons = (
        tag(
            "button",
            "button",
            tag("span", "", each.label),
            tag("small", "", each.note) if each.note else None,
            type="submit",
            name="action",
            value=number,
            disabled=not each.is_possible,
        )
        for number, each in enumerate(group.actions)
    )
    heading = tag("div", "heading", tag("h3", "grows", group.title), tag("b", "now", group.now))
    inputs = [_input(each) for each in group.inputs]
    is_small = len(inputs) == 1
    return form(
        move_address(fight, "act", who=who, group=place),
        "ruling moves" if who else "moves",
        heading if who else None,
        _map(fight, folds=bool(who)) if any(each.kind == "point" for each in group.inputs) else None,
        tag(
            "div",
            "does" + " in-line" * is_small,
            tag("div", "inputs", inputs) if inputs else None,
            tag("div", "verbs", buttons),
        ),
        tag("p", "note", group.note) if group.note else None,
        aria_label=group.title,
        id=f"ruling-{list(fight.state['combatants']).index(who) if who else 'fight'}-{place}",
    )


def _input(asked: Input) -> Markup:
    if asked.kind == "choice":
        control = select(asked.options, asked.value, name=asked.key)
    else:
        control = entry(
            asked.value,
            name=asked.key,
            placeholder=asked.hint or ("x,y" if asked.kind == "point" else None),
            inputmode=_KEYBOARDS.get(asked.kind),
            data_point=asked.kind == "point",
        )
    return tag("label", asked.kind, tag("span", "", asked.label), control)


def _map(fight: FightView, folds: bool) -> Content:
    if not (drawing := fight.rules.display.draw(fight.state, None, [])):
        return None
    label = _("Tap the map for a point")
    picture = tag(
        "div", "drawing", draw(replace(drawing, track=(), legend=(), at_a_point={label: ""}), label)
    )
    return folded(label, picture) if folds else picture


@action("/fights/{id}/act")
def act(request: Request, number: int) -> Done:
    def move(referee: Referee) -> None:
        try:
            group = groups_of(referee, request.text("who"))[request.number("group")]
            chosen = group.actions[request.number("action")]
        except IndexError:
            raise out_of_date() from None
        perform(referee, group, chosen, dict(request.values))

    return _told(make(request, number, move))


def _told(fight: FightView) -> Done:
    """A ruling that must wait changes nothing in view yet, so it says so."""
    last = [each for each in fight.record["events"] if each["kind"] == "ruling"][-1:]
    waits = [each for each in last if each["data"]["deferred"]]
    return Done(
        stay=f"/fights/{fight.id}", notice=[line.text for line in saved_lines(fight.rules.words, waits)]
    )


# Figures


def _figures(fight: FightView, figures: Sequence[Figure]) -> Content:
    if not figures:
        return None
    note = tag("p", "note", _("Any dice that were rolled after the figure are taken back."))
    rows = [_figure(fight, each) for each in figures]
    return folded(
        _("Overrule a figure"),
        rows,
        note,
        classes="ruling moves",
        open=not fight.pending and len(rows) <= _FEW,
    )


def _figure(fight: FightView, figure: Figure) -> Markup:
    words = fight.rules.words
    if isinstance(figure.allowed, range):
        control = entry(figure.value, "point", name="value", required=True, inputmode="numeric")
    else:
        control = select(
            [(each, words.term(str(each))) for each in figure.allowed], figure.value, name="value"
        )
    label = tag("span", "grows", sentence(f"{words.term(figure.name)} ({words.term(figure.who)})"))
    overruling = move_address(fight, "overrule", figure=figure.name, who=figure.who)
    return form(overruling, "cells", tag("label", "inline grows", label, control), submit(_("Rule")))


@action("/fights/{id}/overrule")
def overrule(request: Request, number: int) -> Done:
    figure, who, value = request.text("figure"), request.text("who"), read_value(request.text("value"))
    make(request, number, lambda referee: referee.overrule(figure, value, who, reopens=True))
    return Done(stay=f"/fights/{number}")
