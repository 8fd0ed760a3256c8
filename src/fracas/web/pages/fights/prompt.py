"""The one thing that a fight is waiting for, with the ways to answer it."""

import re
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.referee.table import Figure
from fracas.service.fights import FightView
from fracas.web.pages.fights.chances import OPTIONS_AT_FIRST
from fracas.web.pages.fights.moves import move_address, shorthand
from fracas.web.routing import address
from fracas.web.views.controls import actions, button, entry, folded, form, refusal, select, submit
from fracas.web.views.live import filled_by, live
from fracas.web.views.markup import Content, sentence, tag
from fracas.wording.narration import asked, option_label

_PIPS = {1: "5", 2: "37", 3: "357", 4: "1379", 5: "13579", 6: "134679"}  # as on a telephone's keys


def card(fight: FightView, at_a_point: Mapping[str, str]) -> Content:
    prompt = fight.pending
    assert prompt
    figures = [_figure(fight, each) for each in fight.figures]
    return (
        tag("h2", "question", sentence(asked(fight.rules.words, prompt)), data_prompt=prompt.id),
        refusal(),
        _roll(fight, prompt) if prompt.kind == "roll" else _choice(fight, prompt, at_a_point),
        folded(_("Overrule a figure"), figures) if figures else None,
    )


def _keep(fight: FightView, prompt: Prompt, what: str) -> str:
    """The name under which half an answer outlives a reload."""
    return f"{fight.id} {fight.revision} {prompt.id} {what}"


# A roll


def _die(face: int) -> Content:
    cells = (divmod(int(cell) - 1, 3) for cell in _PIPS[face])
    pips = (tag("circle", cx=8 + 8 * column, cy=8 + 8 * row, r=3) for row, column in cells)
    return tag("svg", "", pips, viewBox="0 0 32 32", aria_hidden="true")


def _roll(fight: FightView, prompt: Prompt) -> Content:
    dice, until = f"{prompt.dice}D{prompt.sides}", _("Roll until the next choice, or the end of the round")
    heading = _("Or enter your {dice}, needing {need}+", dice=dice, need=prompt.need)
    faces = (
        tag(
            "button",
            "face",
            _die(n) if prompt.sides <= 6 else str(n),
            type="button",
            data_face=n,
            aria_label=n,
        )
        for n in range(1, prompt.sides + 1)
    )
    labels = {
        "typed": _("Faces"),
        "total": _("or total"),
        "successes": _("or successes"),
        "sixes": _("of which sixes"),
    }
    typed, *counts = (
        entry(
            name=key,
            placeholder=labels[key],
            aria_label=labels[key],
            inputmode="numeric",
            data_keep=_keep(fight, prompt, key),
        )
        for key in ("typed", *shorthand(prompt))
    )
    back = button(_("Take back a die"), None, "icon quiet", "backspace", data_face="back")
    return (
        actions(
            button(_("Roll for me"), move_address(fight, "roll"), "primary large grows", "die"),
            button(_("Roll on"), move_address(fight, "roll-on"), "large", "forward", title=until),
        ),
        form(
            move_address(fight, "dice"),
            "my-dice",
            tag("h3", "kind", heading if prompt.need else _("Or enter your {dice}", dice=dice)),
            tag("div", "pad", faces),
            tag("div", "cells", typed, back, counts, submit(_("OK"))),
            data_dice=prompt.dice,
            data_digits=prompt.sides < 10,
        ),
    )


# A choice


def _choice(fight: FightView, prompt: Prompt, at_a_point: Mapping[str, str]) -> Iterator[Content]:
    options = sorted(prompt.options, key=lambda each: each != prompt.default)
    cut = OPTIONS_AT_FIRST if len(options) > OPTIONS_AT_FIRST + 1 else len(options)
    buttons = [_option(fight, prompt, each) for each in options]
    yield tag("p", "kind right", _("Chance to win for {side}", side=prompt.side))
    yield tag("div", "options", buttons[:cut])
    if rest := buttons[cut:]:
        yield folded(_("{count} more", count=len(rest)), tag("div", "options", rest))
    yield live("advice", address(f"/fights/{fight.id}/advice", revision=fight.revision), "advice")
    if not (hint := fight.rules.words.other_answers(prompt)):
        return
    choosing, label = move_address(fight, "choose"), _("Type another answer")
    if at_a_point:
        named = {"placeholder": "x,y", "aria_label": _("Point"), "data_keep": _keep(fight, prompt, "point")}
        point = entry("", "point", name="answer", required=True, data_point=True, **named)
        verbs = (submit(text, name="verb", value=verb) for text, verb in at_a_point.items())
        yield folded(_("Tap the map for a point"), form(choosing, "actions", point, verbs))
    typed = entry(name="answer", aria_label=label, required=True, data_keep=_keep(fight, prompt, "answer"))
    note = tag("p", "note", fight.rules.display.other_answers(prompt) or hint)
    yield folded(label, form(choosing, "cells", typed, submit(_("OK"))), note)


def _option(fight: FightView, prompt: Prompt, option: str) -> Markup:
    is_default, label = option == prompt.default, sentence(option_label(fight.rules.words, prompt, option))
    aside = re.fullmatch(r"(.+?) \(([^()]+)\)", label)
    text = (
        tag("span", "", aside[1] if aside else label),
        tag("small", "badge", _("tactic")) if is_default else None,
        tag("span", "aside", aside[2]) if aside else None,
    )
    return tag(
        "button",
        "button option" + " usual" * is_default,
        tag("span", "grows", text),
        filled_by("advice", f"option-{list(prompt.options).index(option)}", "chance", "…"),
        type="button",
        data_do=move_address(fight, "choose", answer=option),
    )


# A ruling


def _figure(fight: FightView, figure: Figure) -> Markup:
    words = fight.rules.words
    if isinstance(figure.allowed, range):
        control = entry(figure.value, "point", name="value", required=True, inputmode="numeric")
    else:
        control = select(
            [(each, words.term(str(each))) for each in figure.allowed], figure.value, name="value"
        )
    label = tag("span", "grows", sentence(f"{words.term(figure.name)} ({figure.who})"))
    overruling = move_address(fight, "overrule", figure=figure.name, who=figure.who)
    return form(overruling, "cells", tag("label", "inline grows", label, control), submit(_("Rule")))
