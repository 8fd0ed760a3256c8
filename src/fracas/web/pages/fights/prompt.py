"""The one thing that a fight is waiting for, with the ways to answer it."""

import re
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.service.fights import FightView
from fracas.service.game_master import is_at_opening
from fracas.service.rolls import RollGuide
from fracas.web.pages.fights.chances import OPTIONS_AT_FIRST
from fracas.web.pages.fights.moves import move_address, shorthand
from fracas.web.routing import address, fingerprint
from fracas.web.views.controls import actions, button, entry, folded, form, link, refusal, submit
from fracas.web.views.live import filled_by, live
from fracas.web.views.markup import Content, sentence, tag
from fracas.wording.narration import asked, option_label

_PIPS = {1: "5", 2: "37", 3: "357", 4: "1379", 5: "13579", 6: "134679"}  # as on a telephone's keys


def card(fight: FightView, guide: RollGuide, at_a_point: Mapping[str, str]) -> Content:
    prompt = fight.pending
    assert prompt
    if prompt.kind == "choice" and not fight.played and is_at_opening(fight.record):
        return _pause(fight, prompt)
    return (
        tag("h2", "question", sentence(asked(fight.rules.words, prompt)), data_prompt=prompt.id),
        refusal(),
        _roll(fight, prompt, guide) if prompt.kind == "roll" else _choice(fight, prompt, at_a_point),
    )


def _pause(fight: FightView, prompt: Prompt) -> Content:
    """Between the rounds of a fight that is left to the tactics."""
    heading = _("{round} is about to begin", round=fight.rules.words.round(prompt.round))
    return (
        tag("h2", "question", heading, data_prompt=prompt.id),
        refusal(),
        tag("p", "note", _("The tactics choose for both sides. Make any ruling now, or go on.")),
        actions(
            button(_("Go on"), move_address(fight, "roll"), "primary large grows", "play"),
            button(_("Play it all"), move_address(fight, "roll-on"), "large", "forward"),
        ),
        link(_("Game master"), f"/fights/{fight.id}/ruling", "", "gavel"),
    )


def _keep(fight: FightView, prompt: Prompt, what: str) -> str:
    """The name under which half an answer outlives a reload."""
    return f"{fight.id} {fight.revision} {prompt.id} {what}"


# A roll


def _which_roll(fight: FightView, prompt: Prompt) -> str:
    """It stays the same through a ruling, so that dice which are half entered can too."""
    return fingerprint(
        [each for each in fight.record["journal"] if each["kind"] == "answer"], prompt.question()
    )


def _die(face: int) -> Content:
    cells = (divmod(int(cell) - 1, 3) for cell in _PIPS[face])
    pips = (tag("circle", cx=8 + 8 * column, cy=8 + 8 * row, r=3) for row, column in cells)
    return tag("svg", "", pips, viewBox="0 0 32 32", aria_hidden="true")


def _guide(prompt: Prompt, guide: RollGuide) -> Content:
    """Which dice, the score that they need, and what each score means."""
    needs = (
        _.plural("Needs {need}+", "Each needs {need}+", prompt.dice, need=prompt.need)
        if prompt.need
        else guide.needs
    )
    bands = (
        tag("li", "", tag("b", "", f"{low}–{high}" if high > low else str(low)), f" {meaning}")
        for low, high, meaning in guide.bands
    )
    return tag(
        "div",
        "roll-guide",
        tag("p", "", tag("b", "", f"{prompt.dice}D{prompt.sides}"), f" · {needs}" if needs else None),
        tag("ul", "plain bands", bands, aria_label=_("What the score means")) if guide.bands else None,
    )


def _roll(fight: FightView, prompt: Prompt, guide: RollGuide) -> Content:
    until = _("{round}: roll to its end, or to the next choice", round=fight.rules.words.round(prompt.round))
    faces = (
        tag(
            "button",
            "face" + " succeeds" * (0 < (prompt.need or 0) <= n),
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
        _guide(prompt, guide),
        actions(
            button(_("Roll for me"), move_address(fight, "roll"), "primary large grows", "die"),
            button(_("Roll on"), move_address(fight, "roll-on"), "large", "forward", title=until),
        ),
        form(
            move_address(fight, "dice"),
            "my-dice",
            tag("h3", "kind", _("Or enter your {dice}", dice=f"{prompt.dice}D{prompt.sides}")),
            tag("div", "pad", faces),
            tag("div", "cells", typed, back, counts, submit(_("OK"))),
            data_dice=prompt.dice,
            data_roll=_which_roll(fight, prompt),
            data_digits=prompt.sides < 10,
        ),
    )


# A choice


def _choice(fight: FightView, prompt: Prompt, at_a_point: Mapping[str, str]) -> Iterator[Content]:
    options = sorted(prompt.options, key=lambda each: each != prompt.default)
    cut = OPTIONS_AT_FIRST if len(options) > OPTIONS_AT_FIRST + 1 else len(options)
    buttons = [_option(fight, prompt, each) for each in options]
    to_the_map = button(_("Map"), None, "quiet to-the-map", "down", data_scroll_to="drawing")
    heading = tag("p", "kind right grows", _("Chance to win for {side}", side=prompt.side))
    yield tag("div", "heading", to_the_map if at_a_point else None, heading)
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
