"""The start page: a quick duel, fights to resume, the user's scenarios and the examples."""

from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from babel.dates import format_timedelta

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.core.scenario.checked import Scenario, game_of
from fracas.core.system import System
from fracas.reading import scenarios
from fracas.service.drafts.draft import Checked, Draft
from fracas.systems import system_named, system_names
from fracas.web.pages.form import Form
from fracas.web.pages.markup import side_mark, tag
from fracas.web.pages.odds_panel import Headline, weigh
from fracas.web.pages.screen import Screen, title_of
from fracas.web.pages.setup import Starter, open_file, set_up
from fracas.web.pages.widgets import Canvas, button, el, icon

_AT_FIRST = 5  # rows of a list, before the rest is folded away
_MOST_ROWS = 100


@cache
def _example(path: Path) -> Scenario:
    return scenarios.load(path)


def _ago(moment: datetime) -> str:
    since = moment - datetime.now(UTC)
    if since.total_seconds() > -60:
        return _("just now")
    return format_timedelta(since, add_direction=True, locale=language())


def _status(fight: Json) -> str:
    if fight["damaged"]:
        return _("damaged")
    try:
        rules = system_named(fight["system"])
        parts = [title_of(rules), _ago(datetime.fromisoformat(fight["updated"]))]
    except (InputError, ValueError, TypeError):
        return str(fight["system"])
    if not fight["finished"]:
        return " · ".join([rules.words.round(fight["round"]), *parts])
    return " · ".join(
        [_("Won by {side}", side=fight["winner"]) if fight["winner"] else _("Undecided"), *parts]
    )


class Start:
    def __init__(self, screen: Screen, fights: list[Json]) -> None:
        self._screen, self._deleted = screen, 0
        systems = [system_named(name) for name in system_names()]
        with el("div", "page-heading"):
            el("h1", "", _("Know the odds. Fight by the book."))
        with el("div", "columns start"):
            with el("div", "column"):
                for rules in systems:
                    if quick := rules.display.quick():
                        self._quick(rules, quick)
            self._fights(fights)
            self._mine = el("section", "card", aria_label=_("Your scenarios"))
            self._list_mine()
        el("h2", "chapter", _("Start from an example"))
        with el("div", "gallery"):
            for rules in systems:
                self._examples(rules)

    def _quick(self, rules: System, quick: Json) -> None:
        screen, starter = self._screen, Starter(self._screen)
        number = screen.shelf.add(Draft.of(quick), purpose=f"quick {rules.name}")

        async def work(scenario: Scenario) -> None:
            await weigh(screen, {"scenario": scenario.to_dict()}, {}, headline.show)

        def checked(found: Checked) -> None:
            if found.scenario:
                headline.wait()
                screen.start(("quick", number), partial(work, found.scenario))
            else:
                screen.stop(("quick", number))
                headline.fail(_("Correct the marked fields to see the odds."))

        with el("section", "card quick", aria_label=_("Quick duel")):
            with el("div", "heading"):
                el("h2", "", _("Quick duel"))
                el("span", "note", _("Your hero is remembered."))
            form = Form(screen, screen.shelf.open(number), checked, brief=True)
            headline = Headline(screen)
            with el("div", "actions"):
                button(_("Play"), screen.doing(starter.start, form), "primary grows", "play_arrow")
                button(_("More options"), screen.doing(lambda: set_up(screen, form.draft)), "", "tune")

    def _fights(self, fights: list[Json]) -> None:
        def rows(listed: list[Json]) -> None:
            for fight in listed:
                with el("a", "listed", href=f"/fights/{fight['id']}"):
                    icon("flag" if fight.get("finished") else "play_arrow")
                    title = f"{fight['id']}. {fight.get('title', '')}"
                    Canvas("grows", tag("b", "", title), tag("span", "note", _status(fight)))

        fights = sorted(fights, key=lambda each: each.get("finished", True))[:_MOST_ROWS]
        with el("section", "card fights", aria_label=_("Your fights")):
            el("h2", "", _("Your fights"))
            if not fights:
                el("p", "note", _("Each fight is saved as you play it, here or in the terminal."))
            rows(fights[:_AT_FIRST])
            if older := fights[_AT_FIRST:]:
                with el("details"):
                    el("summary", "", _("{count} more", count=len(older)))
                    rows(older)

    def _list_mine(self) -> None:
        screen, mine = self._screen, self._screen.shelf.listed()

        def rows(first: int, last: int) -> None:
            for each in mine[first:last]:
                title = each.draft.title()
                about = f"{title_of(each.draft.rules)} · {_ago(datetime.fromtimestamp(each.updated, UTC))}"
                with el("div", "with-button"):
                    with el("a", "listed", href=f"/scenarios/{each.id}"):
                        icon("edit_note")
                        Canvas("grows", tag("b", "", title), tag("span", "note", about))
                    deleting = screen.doing(self._list, each.id, False)
                    button(_("Delete {name}", name=title), deleting, "icon quiet", "delete_outline")

        with self._mine.clear():
            el("h2", "", _("Your scenarios"))
            if not mine:
                el("p", "note", _("Change an example, or start a new one, and it is kept here."))
            rows(0, _AT_FIRST)
            if len(mine) > _AT_FIRST:
                with el("details"):
                    el("summary", "", _("{count} more", count=len(mine) - _AT_FIRST))
                    rows(_AT_FIRST, len(mine))
            with el("div", "actions"):
                screen.upload(_("Open a file"), partial(open_file, screen))
                if self._deleted:
                    button(_("Undo delete"), screen.doing(self._list, self._deleted, True), "", "undo")

    def _list(self, number: int, wanted: bool) -> None:
        with self._screen.shelf.editing(number) as shelved:
            shelved.listed = wanted
        self._deleted = 0 if wanted else number
        self._list_mine()

    def _examples(self, rules: System) -> None:
        screen = self._screen

        def open_(path: Path) -> None:
            set_up(screen, Draft.of(_example(path).to_dict()))

        with el("section", "card", aria_label=title_of(rules)):
            el("h3", "", title_of(rules))
            el("p", "note", rules.display.blurb())
            for path in sorted(rules.folder.glob("examples/*.toml")):
                scenario = _example(path)
                if "encounter" in scenario.to_dict():
                    text = _(
                        "{title} is an adventure. In a terminal: fracas play {name}",
                        title=scenario.title,
                        name=path.stem,
                    )
                    el("p", "note", text)
                    continue
                everyone = game_of(scenario).combatants
                sides = (
                    tag("span", "", side_mark(n), ", ".join(each.name for each in everyone if each.side == n))
                    for n in (0, 1)
                )
                with el("button", "listed example", type="button").on("click", screen.doing(open_, path), []):
                    Canvas("grows", tag("b", "", scenario.title), tag("span", "note", sides))
                    icon("chevron_right")
            with el("div", "actions"):
                button(_("New scenario"), screen.doing(open_, rules.folder / "starter.toml"), "", "add")
