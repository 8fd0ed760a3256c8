"""The odds of a form, kept up with its values, with a pinned result to compare and a curve."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import aclosing
from copy import deepcopy
from functools import partial
from typing import Any

from fracas.analysis.result import Odds
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.service import jobs
from fracas.service.drafts.draft import Checked, Draft, Place
from fracas.service.drafts.values import differences, numbers, values_between
from fracas.web.pages import odds_view
from fracas.web.pages.charts import Dot, chance_chart, plot
from fracas.web.pages.form import Form
from fracas.web.pages.markup import Content, side_mark, tag
from fracas.web.pages.screen import Screen, sentence
from fracas.web.pages.widgets import Canvas, button, el, entry, fill_select, on_change, on_submit, select

_BLINK = 0.25  # seconds for which an estimate is held back, in case the last word follows at once


async def weigh(screen: Screen, source: Json, wishes: Json, show: Callable[[Odds, bool], None]) -> None:
    """Shows a first estimate, then the last word."""

    async def estimate(odds: Odds) -> None:
        await asyncio.sleep(due - time.monotonic())
        show(odds, False)

    held: asyncio.Task[None] | None = None
    due = 0.0
    try:
        async with aclosing(screen.workers.results(jobs.estimate_then_odds, source, wishes)) as results:
            async for odds, is_final in results:
                if held:
                    held.cancel()
                if is_final:
                    show(odds, True)
                else:
                    due = due or time.monotonic() + _BLINK
                    held = asyncio.create_task(estimate(odds))
    finally:
        if held:
            held.cancel()


class Headline:
    """Who wins. Figures for values that have since changed are greyed, and say so."""

    def __init__(self, screen: Screen, classes: str = "") -> None:
        self._screen = screen
        self._box = Canvas(f"headline {classes}")
        self._box.props["aria-live"] = "polite"
        self._figures: Content = tag("div", "who-wins blank")
        self.wait()

    def _show(self, state: str, text: str) -> None:
        self._box.props["data-state"] = state
        self._box.show(self._figures, tag("p", "verdict", text))

    def wait(self) -> None:
        self._show("waiting", _("Working out the odds…"))

    def fail(self, cause: str) -> None:
        self._show("unsound", sentence(cause))

    def show(self, odds: Odds, is_final: bool, more: Content = None) -> None:
        self._figures = odds_view.who_wins(odds), more
        self._show(
            *(("final", odds_view.in_plain_words(odds)) if is_final else ("estimate", _("A first estimate…")))
        )


class OddsPanel:
    form: Form  # given once it is built

    def __init__(
        self, screen: Screen, notes: Json, rounds_name: str, echo: Headline, play: Callable[[], None]
    ) -> None:
        self._screen, self._echo = screen, echo
        self._odds: Odds | None = None
        self._weighed: object = None
        self._listed: object = None
        wishes = notes.get("wishes", {})
        with el("section", "card odds", id="odds", aria_label=_("Odds")) as self._card:
            with el("div", "heading"):
                el("h2", "", _("Odds"))
                self._unpin = button(_("Unpin"), screen.doing(self._pin, False), "quiet", "close")
                self._pinner = button(_("Pin"), screen.doing(self._pin, True), "quiet", "push_pin")
                button(_("Play"), play, "primary on-desk", "play_arrow")
            self._headline = Headline(screen)
            self._pinned = Canvas("result")
            with el("div", "wishes"):
                with el("label", "inline"):
                    el("span", "", rounds_name)
                    lengths = [("", _("to the end")), *((n, str(n)) for n in (1, 2, 3, 4, 5, 6, 10))]
                    on_change(
                        select(lengths, wishes.get("rounds") or ""), screen.taking(self._wish, "rounds")
                    )
                with el("label", "inline"):
                    best = el("input", type="checkbox", defaultChecked=bool(wishes.get("best")))
                    on_change(best, screen.taking(self._wish, "best"))
                    el("span", "", _("First side plays its best"))
            self._varying = el("form", "varying")
            on_submit(self._varying, screen.taking(self._vary))
            self._curve_box = el("div", "curve")
            self._details = Canvas("result details")
            self._plans = Canvas("result details")

    def _wishes(self) -> Json:
        return {"rounds": None, "best": False} | dict(self.form.shelved.notes.get("wishes", {}))

    def _wish(self, key: str, value: str) -> None:
        wanted = bool(value) if key == "best" else int(value) if value.isdecimal() else None
        self.form.note(wishes=self._wishes() | {key: wanted})

    def _pin(self, wanted: bool) -> None:
        pin = self._odds and odds_view.pin_of(self._odds) | {
            "draft": self.form.draft.data,
            "wishes": self._wishes(),
        }
        self.form.note(pin=pin if wanted else None)

    def take(self, checked: Checked) -> None:
        screen, notes = self._screen, self.form.shelved.notes
        self._offer_numbers()
        wanted = checked.scenario and (checked.scenario.to_dict(), self._wishes(), notes.get("vary"))
        if wanted != self._weighed or not wanted:
            self._weighed, self._odds = wanted, None
            self._card.classes(add="stale")
            self._plans.show()
            screen.stop("odds")
            for headline in (self._headline, self._echo):
                headline.wait() if wanted else headline.fail(_("Correct the marked fields to see the odds."))
            self._curve_box.classes(add="stale")
            if wanted:
                screen.start("odds", partial(self._weigh, wanted[0]))
        self._compare()

    async def _weigh(self, scenario: Json) -> None:
        workers, words = self._screen.workers, self.form.draft.rules.words
        try:
            await weigh(self._screen, {"scenario": scenario}, self._wishes(), self._show)
        except InputError as error:
            self._headline.fail(str(error))
            self._echo.fail(str(error))
            return
        await self._draw_curve()
        found: list[Content] = []
        heading = tag("h2", "", _("Before the fight"))
        try:
            async with aclosing(workers.results(jobs.plans, scenario)) as results:
                async for advice in results:
                    found.append(odds_view.plan(words, advice))
                    self._plans.show(heading, found)
        except InputError as error:
            self._plans.show(heading, found, tag("p", "note", str(error)))

    def _show(self, odds: Odds, is_final: bool) -> None:
        words = self.form.draft.rules.words
        self._odds = odds if is_final else None
        self._card.classes(remove="stale")
        self._headline.show(odds, is_final, list(odds_view.undecided(words, odds)))
        self._echo.show(odds, is_final)
        self._details.show(odds_view.details(words, odds))
        self._compare()

    def _compare(self) -> None:
        pin, draft = self.form.shelved.notes.get("pin"), self.form.draft
        self._unpin.set_visibility(bool(pin))
        self._pinner.props["disabled"] = not self._odds
        self._pinned.classes(**{"remove" if self._odds else "add": "stale"})
        if not pin:
            self._pinned.show()
        elif self._odds:
            changes = differences(Draft(pin["draft"]), draft)
            changes += [_("other settings for the odds")] * (pin["wishes"] != self._wishes())
            self._pinned.show(odds_view.against_the_pin(draft.rules.words, self._odds, pin, changes))

    # The curve

    def _offer_numbers(self) -> None:
        offered: dict[str, list[tuple[object, str]]] = {}
        for each in numbers(self.form.draft):
            offered.setdefault(each.owner, []).append((json.dumps(each.place), each.title))
        asked = self.form.shelved.notes.get("vary") or {}
        if (offered, asked) == self._listed:
            return
        self._listed = offered, asked
        with self._varying.clear():
            with el("label", "inline"):
                el("span", "", _("Vary a value"))
                with el("select") as menu:
                    fill_select([("", "—")], json.dumps(asked.get("place")), offered)
                on_change(menu, self._screen.taking(self._pick_number))
            if asked:
                for key, label in (("low", _("From")), ("high", _("To"))):
                    with el("label", "labelled"):
                        el("span", "label", label)
                        entry(asked[key], name=key)
                button(_("Draw"), None, type="submit")

    def _pick_number(self, picked: str) -> None:
        found = next((each for each in numbers(self.form.draft) if json.dumps(each.place) == picked), None)
        self.form.note(
            vary=found
            and {"place": list(found.place), **dict(zip(("low", "high"), found.around, strict=True))}
        )

    def _vary(self, typed: dict[str, Any]) -> None:
        values = values_between(typed.get("low", ""), typed.get("high", ""))
        self.form.note(vary=self.form.shelved.notes["vary"] | {"low": values[0], "high": values[-1]})

    async def _draw_curve(self) -> None:
        asked, draft = self.form.shelved.notes.get("vary"), self.form.draft
        self._curve_box.clear().classes(remove="stale")
        number = asked and next(
            (each for each in numbers(draft) if each.place == Place(*asked["place"])), None
        )
        if not asked or not number:
            return
        values, scenarios = values_between(asked["low"], asked["high"]), []
        for value in values:
            copy = Draft(deepcopy(draft.data))
            copy.type(number.place, [], str(value))
            scenarios.append(copy.written())
        with self._curve_box:
            chart, table = chance_chart(number.title), Canvas("scrolls")
        axis = {"min": values[0], "max": values[-1], "minInterval": 1, "name": number.title}
        lines: tuple[list[Dot], list[Dot]] = [], []
        rows: list[Content] = []
        heads = [tag("th", "", side_mark(n), side.name) for n, side in enumerate(draft.sides())]
        async with aclosing(self._screen.workers.results(jobs.curve, scenarios, self._wishes())) as results:
            async for odds in results:
                value = values[len(rows)]
                if isinstance(odds, str):
                    cells = [tag("td", "note", sentence(draft.placed(InputError(odds))[0][1]), colspan=2)]
                else:
                    texts = {side: odds_view.win_text(odds, chance) for side, chance in odds.wins.items()}
                    cells = [tag("td", "", each) for each in texts.values()]
                    for dots, (side, chance) in zip(lines, odds.wins.items(), strict=True):
                        dots.append(Dot(value, chance, f"{value} · {side} {texts[side]}"))
                rows.append(tag("tr", "", tag("th", "", str(value)), cells))
                plot(chart, lines, axis, marked=True)
                table.show(tag("table", "", tag("tr", "", tag("th", "", number.label), heads), rows))
