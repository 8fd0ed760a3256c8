"""The one thing that a fight is waiting for, with the ways to answer it."""

import re
from collections.abc import Callable, Mapping

from nicegui import ui

from fracas.analysis.advice.comparison import Advice
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import read_value
from fracas.referee.referee import Referee
from fracas.referee.table import Figure
from fracas.service.fights import FightView, run_briefly
from fracas.web.pages.markup import Content, tag
from fracas.web.pages.screen import Screen, sentence
from fracas.web.pages.widgets import Canvas, button, el, entry, on_submit, select, text
from fracas.wording.advice import advice_notes, difference_heading, difference_in, verdict, win_of
from fracas.wording.narration import option_label

# Makes a move from the place at which the prompt was shown.
Move = Callable[[Callable[[Referee], object]], None]

_OPTIONS_AT_FIRST = 6
_PIPS = {1: "5", 2: "37", 3: "357", 4: "1379", 5: "13579", 6: "134679"}  # as on a telephone's keys


def _die(face: int) -> Content:
    cells = (divmod(int(cell) - 1, 3) for cell in _PIPS[face])
    pips = (tag("circle", cx=8 + 8 * column, cy=8 + 8 * row, r=3) for row, column in cells)
    return tag("svg", "", pips, viewBox="0 0 32 32", aria_hidden="true")


class PromptCard:
    def __init__(self, screen: Screen, sight: FightView, move: Move, at_a_point: Mapping[str, str]) -> None:
        assert sight.pending
        self._screen, self._sight, self._move = screen, sight, move
        self._prompt: Prompt = sight.pending
        self._words = sight.rules.words
        self._options: dict[str, tuple[ui.element, Canvas]] = {}
        self._keep = f"{sight.id} {self._prompt.id}"
        el("h2", "question", sentence(self._words.ask(self._prompt)), data_prompt=self._prompt.id)
        self.problem = text("problem", role="alert")
        self._roll() if self._prompt.kind == "roll" else self._choice(at_a_point)
        if sight.figures:
            with el("details"):
                el("summary", "", _("Overrule a figure"))
                for figure in sight.figures:
                    self._figure(figure)

    def _answering(self, answer: object) -> Callable[[], None]:
        return self._screen.doing(self._move, lambda referee: referee.answer(answer))

    # A roll

    def _roll(self) -> None:
        prompt = self._prompt
        dice = f"{prompt.dice}D{prompt.sides}"
        with el("div", "actions"):
            button(_("Roll for me"), self._answering(None), "primary large grows", "casino")
            button(
                _("Roll on"),
                self._screen.doing(self._move, self._roll_on),
                "large",
                "fast_forward",
                title=_("Roll until the next choice, or the end of the round"),
            )
        with el("form", "my-dice", data_dice=prompt.dice) as form:
            on_submit(form, self._screen.taking(self._typed_roll))
            heading = _("Or enter your {dice}, needing {need}+", dice=dice, need=prompt.need)
            el("h3", "kind", heading if prompt.need else _("Or enter your {dice}", dice=dice))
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
            Canvas("pad", faces)
            with el("div", "cells"):
                entry(
                    name="typed",
                    placeholder=_("Faces"),
                    aria_label=_("Faces"),
                    inputmode="numeric",
                    data_keep=self._keep,
                )
                button(_("Take back a die"), None, "icon quiet", "backspace", data_face="back")
                labels = {
                    "total": _("or total"),
                    "successes": _("or successes"),
                    "sixes": _("of which sixes"),
                }
                for key in self._shorthand():
                    named = {
                        "placeholder": labels[key],
                        "aria_label": labels[key],
                        "data_keep": f"{self._keep} {key}",
                    }
                    entry(name=key, inputmode="numeric", **named)
                button(_("OK"), None, type="submit")

    def _shorthand(self) -> list[str]:
        prompt = self._prompt
        return prompt.shorthand.split(" and ") if prompt.shorthand and prompt.dice > 1 else []

    def _roll_on(self, referee: Referee) -> None:
        def is_unasked(prompt: Prompt) -> bool:
            return prompt.round == self._prompt.round and prompt.side not in self._sight.played

        referee.answer()
        run_briefly(referee, is_unasked)

    def _typed_roll(self, typed: dict[str, str]) -> None:
        def answer(referee: Referee) -> None:
            faces = typed.get("typed", "").strip()
            counts = {key: typed.get(key, "").strip() for key in self._shorthand()}
            if bool(faces) == any(counts.values()):
                raise InputError(
                    _("Give the faces or the count, not both.")
                    if faces
                    else _("Tap or type the faces that you rolled.")
                )
            # A phone's number pad has no space, and no face of these dice has two digits.
            if faces.isdecimal() and len(faces) == self._prompt.dice and self._prompt.sides < 10:
                faces = " ".join(faces)
            referee.answer(faces or {key: read_value(value or "0") for key, value in counts.items()})

        self._move(answer)

    # A choice

    def _choice(self, at_a_point: Mapping[str, str]) -> None:
        prompt = self._prompt
        options = sorted(prompt.options, key=lambda each: each != prompt.default)
        cut = _OPTIONS_AT_FIRST if len(options) > _OPTIONS_AT_FIRST + 1 else len(options)
        el("p", "kind right", _("Chance to win for {side}", side=prompt.side))
        self._buttons(options[:cut])
        if rest := options[cut:]:
            with el("details"):
                el("summary", "", _("{count} more", count=len(rest)))
                self._buttons(rest)
        self._verdict = Canvas("advice")
        if hint := self._words.other_answers(prompt):
            if at_a_point:
                self._at_a_point(at_a_point)
            with el("details"):
                el("summary", "", _("Type another answer"))
                with el("form", "cells") as form:
                    on_submit(
                        form, self._screen.taking(lambda typed: self._answering(typed["typed"] or "?")())
                    )
                    entry(
                        name="typed", aria_label=_("Type another answer"), required=True, data_keep=self._keep
                    )
                    button(_("OK"), None, type="submit")
                el("p", "note", self._sight.rules.display.other_answers(prompt) or hint)

    def _at_a_point(self, verbs: Mapping[str, str]) -> None:
        def answer(typed: dict[str, str]) -> None:
            self._answering(f"{typed.get('verb', '')} {typed['point']}".strip())()

        with el("details"):
            el("summary", "", _("Tap the map for a point"))
            with el("form", "actions") as form:
                on_submit(form, self._screen.taking(answer))
                named = {"placeholder": "x,y", "aria_label": _("Point"), "data_keep": f"{self._keep} point"}
                entry("", "point", name="point", required=True, data_point="", **named)
                for label, verb in verbs.items():
                    button(label, None, type="submit", name="verb", value=verb)

    def _buttons(self, options: list[str]) -> None:
        with el("div", "options"):
            for option in options:
                is_default = option == self._prompt.default
                with el("button", "button option" + " usual" * is_default, type="button") as element:
                    with el("span", "grows"):
                        label = sentence(option_label(self._words, self._prompt, option))
                        aside = re.fullmatch(r"(.+?) \(([^()]+)\)", label)
                        el("span", "", aside[1] if aside else label)
                        if is_default:
                            el("small", "badge", _("tactic"))
                        if aside:
                            el("span", "aside", aside[2])
                    self._options[option] = element, Canvas("chance", "…")
                element.on("click", self._answering(option), [])

    def advise(self, advice: Advice, is_final: bool) -> None:
        words, best = self._words, [each.option for each in advice.level]
        best = best if is_final and len(best) < len(advice.options) else []
        for each in advice.options:
            element, figure = self._options[each.option]
            chance, plus_or_minus, margin = win_of(advice, each).partition(" ±")
            star = tag("span", "star", "★", role="img", aria_label=_("best")) if each.option in best else None
            figure.show(tag("b", "", star, chance, tag("small", "", plus_or_minus + margin)))
            element.style(f"--share: {each.odds.wins[advice.side]:.1%}")
        if is_final:
            notes = tag("ul", "notes", (tag("li", "", each) for each in advice_notes(advice)))
            said = tag("details", "", tag("summary", "", verdict(words, advice)), notes)
            self._verdict.show(said, self._differences(advice))

    def _differences(self, advice: Advice) -> Content:
        """Under the buttons, so that its arrival moves none of them."""
        words, figures = self._words, advice.differences[:2]
        if not figures or len(advice.options) > _OPTIONS_AT_FIRST:
            return None
        headings = (tag("th", "", difference_heading(words, advice, each)) for each in figures)
        rows = (
            tag(
                "tr",
                "",
                tag("th", "", sentence(option_label(words, advice.prompt, each.option))),
                (tag("td", "", difference_in(each, figure)) for figure in figures),
            )
            for each in advice.options
        )
        return tag("div", "scrolls note", tag("table", "", tag("tr", "", tag("td"), headings), rows))

    def cannot_advise(self, cause: str) -> None:
        self._verdict.show(tag("p", "note", sentence(cause)))

    # A ruling

    def _figure(self, figure: Figure) -> None:
        def overrule(typed: dict[str, str]) -> None:
            value = read_value(typed["value"])
            self._move(lambda referee: referee.overrule(figure.name, value, figure.who))

        with el("form", "cells") as form:
            on_submit(form, self._screen.taking(overrule))
            with el("label", "inline grows"):
                el("span", "grows", sentence(f"{self._words.term(figure.name)} ({figure.who})"))
                if isinstance(figure.allowed, range):
                    entry(figure.value, "point", name="value", required=True)
                else:
                    select(
                        [(each, self._words.term(str(each))) for each in figure.allowed],
                        figure.value,
                        name="value",
                    )
            button(_("Rule"), None, type="submit")
