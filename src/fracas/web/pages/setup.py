"""The page on which a scenario is set up and weighed."""

import asyncio
import re
from functools import partial

import tomlkit
from nicegui import ui

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.scenario.spelling import fold, printable
from fracas.reading.files import decode, parse
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.service import armies
from fracas.service.drafts.draft import Checked, Draft
from fracas.service.drafts.store import SavedDraft
from fracas.web.pages.form import Form
from fracas.web.pages.odds_panel import Headline, OddsPanel
from fracas.web.pages.recruiting import Recruiting
from fracas.web.pages.screen import Screen, title_of
from fracas.web.pages.widgets import button, el, link


def file_name(title: str, ending: str) -> str:
    return (re.sub(r"[^a-z0-9]+", "-", fold(title)).strip("-")[:60] or "fracas") + ending


def set_up(screen: Screen, draft: Draft, listed: bool = False) -> None:
    ui.navigate.to(f"/scenarios/{screen.shelf.add(draft, listed=listed)}")


async def open_file(screen: Screen, files: dict[str, bytes]) -> None:
    ui.navigate.to(await asyncio.to_thread(_opened, screen, files))


def _opened(screen: Screen, files: dict[str, bytes]) -> str:
    """A saved fight goes to the table, a scenario to its form, and an army list to an empty form."""
    for name, content in files.items():
        with within(printable(name)):
            try:
                data = parse(decode(content))
            except InputError:
                if name.lower().endswith((".toml", ".json")):
                    raise
                continue
            keys = set(map(fold, data)) if isinstance(data, dict) else set()
            if "journal" in keys:
                return f"/fights/{screen.fights.start(Referee.from_record(data)).id}"
            if keys & {"side", "sides", "camp", "bando"}:
                draft = Draft.of(from_mapping(data, lists=partial(armies.army_called, files)).to_dict())
                return f"/scenarios/{screen.shelf.add(draft, listed=True)}"
    army = armies.army_in(files)
    with screen.shelf.editing(screen.shelf.add(armies.empty_draft(army.rules))) as shelved:
        shelved.notes["army"] = armies.as_note(army)
    return f"/scenarios/{shelved.id}"


class Starter:
    """Starts a fight from a form, once however often its button is tapped."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self._is_starting = screen, False

    async def start(self, form: Form) -> None:
        if self._is_starting:
            return
        self._is_starting = True
        try:
            scenario, problems = await asyncio.to_thread(form.draft.checked)
            if not scenario:
                form.mark(problems)
                self._screen.tell_browser("showProblem")
                raise InputError(_("Correct the marked fields first."))
            settings = {"quick": form.shelved.purpose} if form.shelved.purpose else {}
            sight = await asyncio.to_thread(
                lambda: self._screen.fights.start_with_tactics(Referee(scenario), settings)
            )
        except BaseException:
            self._is_starting = False
            raise
        ui.navigate.to(f"/fights/{sight.id}")


class Setup:
    def __init__(self, screen: Screen, shelved: SavedDraft) -> None:
        self._screen, rules, starter = screen, shelved.draft.rules, Starter(screen)

        async def play() -> None:
            await starter.start(self._form)

        with el("div", "page-heading"):
            el("h1", "", _("Set up: {game}", game=title_of(rules)))
            with el("div", "actions"):
                button(_("Download"), screen.doing(self._download), "short", "download")
                screen.upload(_("Upload"), lambda files: open_file(screen, files), "short")
                button(_("Copy"), screen.doing(self._copy), "short", "content_copy")
        with el("div", "columns"):
            left, right = el("div", "column"), el("aside", "column weighing")
        with el("div", "dock"):
            echo = Headline(screen, "small")
            link(_("Odds"), "#odds", "button")
            button(_("Play"), screen.doing(play), "primary")
        with right:
            self._panel = OddsPanel(screen, shelved.notes, rules.words.rounds(), echo, screen.doing(play))
        with left:
            self._form = self._panel.form = Form(screen, shelved, self._checked, recruit=Recruiting)
        self._entitle()
        if shelved.notes.get("army") and not shelved.draft.members():
            Recruiting(self._form, shelved.draft.sides()[0].id)

    def _entitle(self) -> None:
        ui.page_title(f"{self._form.draft.title()} · Fracas")

    def _checked(self, checked: Checked) -> None:
        self._entitle()
        self._panel.take(checked)

    def _copy(self) -> None:
        set_up(self._screen, self._form.draft, listed=True)

    async def _download(self) -> None:
        draft = self._form.draft
        scenario = (await asyncio.to_thread(draft.checked)).scenario
        text = tomlkit.dumps(scenario.to_dict() if scenario else draft.written())
        ui.download.content(text.encode(), file_name(draft.title(), ".toml"), "application/toml")
