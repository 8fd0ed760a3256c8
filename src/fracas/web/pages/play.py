"""The page on which a fight is played."""

import asyncio
import json
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from itertools import takewhile

from nicegui import ui

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved
from fracas.service import jobs
from fracas.service.fights import FightView, leave_to_tactics, played_sides, run_briefly
from fracas.web.pages import fight_view, sequel
from fracas.web.pages.charts import Dot, chance_chart, plot
from fracas.web.pages.drawing import draw
from fracas.web.pages.game_master import open_rulings
from fracas.web.pages.prompt import PromptCard
from fracas.web.pages.screen import Screen, sentence
from fracas.web.pages.setup import file_name
from fracas.web.pages.widgets import Canvas, button, el, on_change, text
from fracas.wording import markdown


def _alike(old: list[Json], new: list[Json]) -> int:
    """How many items two lists start with in common."""
    return sum(1 for _pair in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))


class Play:
    def __init__(self, screen: Screen, sight: FightView) -> None:
        self._screen, self._sight, self._words = screen, sight, sight.rules.words
        self._waypoints: list[jobs.ChancePoint] = []
        self._card: PromptCard | None = None
        self._turn = asyncio.Lock()
        ui.page_title(f"{sight.record['title']} · Fracas")
        with el("div", "page-heading in-play"):
            with el("div", "grows"):
                el("h1", "", sight.record["title"])
                self._situation = text("situation")
            self._tools = el("div", "actions moves")
        with el("div", "table"):
            with el("div", "column"):
                self._drawing = Canvas("card drawing")
                with el("section", "card log", aria_label=_("Log")):
                    button(_("Show more of the log"), None, "icon quiet", "unfold_more", data_unfold="")
                    self._log = Canvas("lines")
                    self._log.props["tabindex"] = 0
                self._standings = Canvas("card standings")
                self._standings.on(
                    "click",
                    screen.taking(self._rule),
                    js_handler="(event) => fracas.named(event, emit)",
                )
            with el("div", "column"):
                self._prompt = el("section", "card prompt moves", aria_label=_("What is needed next"))
                self._line_card()
        self._spoken = text("spoken", aria_live="polite")
        self._show(sight, len(sight.record["events"]))
        screen.watch("fight", self._catch_up)

    def _line_card(self) -> None:
        heading = _("Chance to win for {side}", side=self._sight.sides[0])
        with el("section", "card line side-0", aria_label=heading):
            with el("div", "heading"):
                el("h2", "", heading)
                self._chance = text("now", "strong")
            self._chart = chance_chart(heading)
            self._basis = text("note")
            self._basis.set_text(_("Working out the odds…"))

    # Keeping in step

    async def _catch_up(self) -> None:
        fights, number = self._screen.fights, self._sight.id
        if (await asyncio.to_thread(fights.store.revision, number) or 0) > self._sight.revision:
            self._take(await asyncio.to_thread(fights.view, number))

    def _take(self, sight: FightView) -> None:
        old, new = self._sight.record, sight.record
        if sight.revision > self._sight.revision:
            kept = _alike(old["journal"], new["journal"])
            self._waypoints = [each for each in self._waypoints if each.position <= kept]
            self._show(sight, _alike(old["events"], new["events"]))

    async def make(self, seen: FightView, move: Callable[[Referee, Saved], object]) -> None:
        """Makes a move from where the fight was `seen`. Raises InputError if it is refused."""
        async with self._turn:
            making = partial(self._screen.fights.move, seen.id, move, revision=seen.revision)
            try:
                self._take(await asyncio.to_thread(making))
            except Conflict:
                await self._catch_up()
                raise

    def _move(self, seen: FightView, move: Callable[[Referee], object], *, goes_on: bool = True) -> None:
        def whole(referee: Referee, saved: Saved) -> None:
            move(referee)
            if goes_on:
                leave_to_tactics(referee, saved)

        async def work() -> None:
            try:
                await self.make(seen, whole)
            except InputError as error:
                if not self._card or isinstance(error, Conflict):
                    raise
                self._card.problem.set_text(sentence(str(error)))

        self._screen.start(object(), work)

    # Showing

    def _show(self, sight: FightView, events_seen: int) -> None:
        self._sight, screen, words, state = sight, self._screen, self._words, sight.state
        situation = _("The fight is over") if state["finished"] else words.situation(state)
        self._situation.set_text(situation or words.round(state["round"]))
        drawing = sight.rules.display.draw(state, sight.pending, sight.record["events"])
        self._drawing.set_visibility(bool(drawing))
        if drawing:
            self._drawing.show(
                draw(drawing, _("A drawing of the fight. The standings say the same in words."))
            )
        self._standings.show(fight_view.standings(words, state, sight.sides, bool(sight.pending)))
        self._log.show(fight_view.log(words, sight.record["events"], events_seen))
        self._spoken.set_text(fight_view.news(words, sight.record["events"][events_seen:], sight.pending))
        self._fill_tools(sight)
        screen.stop("advice")
        self._card = None
        with self._prompt.clear():
            if sight.pending:
                self._card = PromptCard(
                    screen, sight, partial(self._move, sight), drawing.at_a_point if drawing else {}
                )
            else:
                sequel.show(screen, sight)
        if self._card and sight.pending and sight.pending.options:
            screen.start("advice", partial(self._advise, sight, self._card))
        self._chance.classes(add="stale")
        screen.start("line", partial(self._extend_line, sight))
        screen.tell_browser("prompted")

    def _fill_tools(self, sight: FightView) -> None:
        screen, back = self._screen, partial(self._move, sight, goes_on=False)
        with self._tools.clear():
            undo = screen.doing(back, Referee.undo)
            button(_("Undo"), undo, "short", "undo", disabled=not sight.can_undo, data_undo="")
            redo = screen.doing(back, Referee.redo)
            button(_("Redo"), redo, "icon", "redo", disabled=not sight.can_redo, data_redo="")
            button(
                _("Game master"), screen.doing(self._rule, None), "short", "gavel", disabled=not sight.pending
            )
            button(_("More"), screen.doing(self._more), "icon", "more_horiz")

    async def _advise(self, sight: FightView, card: PromptCard) -> None:
        try:
            async with aclosing(self._screen.workers.results(jobs.pending_advice, sight.record)) as results:
                async for advice, is_final in results:
                    card.advise(advice, is_final)
        except InputError as error:
            card.cannot_advise(str(error))

    async def _extend_line(self, sight: FightView) -> None:
        known = {each.position for each in self._waypoints}
        try:
            if len(sight.record["journal"]) in known:
                self._plot()
            async with aclosing(
                self._screen.workers.results(jobs.chance_line, sight.record, known)
            ) as results:
                async for point in results:
                    others = (each for each in self._waypoints if each.position != point.position)
                    self._waypoints = sorted([*others, point])
                    self._plot()
        except InputError as error:
            self._basis.set_text(sentence(str(error)))

    def _plot(self) -> None:
        points, finished = self._waypoints, self._sight.state["finished"]
        self._chance.classes(remove="stale")
        self._chance.set_text(fight_view.chance_now(points[-1].chance, finished))
        basis = _("With the tactics choosing from here on.")
        sampled = _("± gives the 95% interval of a sampled chance.")
        self._basis.set_text(f"{basis} {sampled}" if any(each.chance.error for each in points) else basis)
        dots = []
        for x, each in zip(fight_view.along_the_rounds(points, finished), points, strict=True):
            chance = fight_view.chance_now(each.chance, finished and each is points[-1])
            dots.append(Dot(x, each.chance.value, f"{chance}\n{each.cause}".strip()))
        axis = {
            "min": points[0].round,
            "max": points[-1].round + 1,
            "minInterval": 1,
            "name": self._words.rounds(),
        }
        plot(self._chart, [dots], axis)

    # Dialogs

    def _rule(self, name: str | None) -> None:
        open_rulings(self._screen, lambda: self._sight, self.make, name)

    def _more(self) -> None:
        screen, sight = self._screen, self._sight
        title, record = sight.record["title"], sight.record

        def finish() -> None:
            dialog.close()
            self._move(sight, lambda referee: run_briefly(referee, lambda _prompt: True, follows=False))

        def download(content: str, ending: str) -> None:
            ui.download.content(content.encode(), file_name(title, ending))

        with screen.dialog(_("Fight {id}", id=sight.id)) as dialog:
            if sight.pending:
                el("h3", "", _("Ask for the choices of"))
                for side in sight.sides:
                    with el("label", "inline"):
                        box = el("input", type="checkbox", defaultChecked=side in sight.played)
                        on_change(box, screen.taking(self._play_side, side))
                        el("span", "", side)
                el("p", "note", _("The tactics choose for any other side."))
                with el("div", "actions"):
                    button(_("Let Fracas finish the fight"), screen.doing(finish), "", "skip_next")
            el("h3", "", _("Download"))
            with el("div", "actions"):
                report = screen.doing(lambda: download(markdown.report(self._words, record), ".md"))
                button(_("Report"), report, "", "description")
                whole = screen.doing(lambda: download(json.dumps(record, indent=1) + "\n", ".json"))
                button(_("Saved fight"), whole, "", "download")
            el(
                "p",
                "note",
                _("Seed {seed}. In a terminal: fracas resume {id}", seed=record["seed"], id=sight.id),
            )

    async def _play_side(self, side: str, wanted: str) -> None:
        def choose(referee: Referee, saved: Saved) -> None:
            played = played_sides(referee, saved)
            saved.settings["sides"] = [
                each for each in referee.sides if (wanted if each == side else each in played)
            ]
            leave_to_tactics(referee, saved, follows=False)

        async with self._turn:
            self._take(await asyncio.to_thread(self._screen.fights.move, self._sight.id, choose))
