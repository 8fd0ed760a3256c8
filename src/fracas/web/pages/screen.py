"""One browser's page: its frame, its language, and the work that runs for it."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from nicegui import background_tasks, events, ui

from fracas.core.errors import InputError
from fracas.core.language import _, language, speaking
from fracas.core.system import System
from fracas.service.drafts.draft import Place
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.web.guard import MOST_UPLOAD
from fracas.web.pages.markup import tag
from fracas.web.pages.widgets import Canvas, button, el, link
from fracas.web.workers import Workers

if TYPE_CHECKING:
    from fracas.web.pages.form import Form

_LANGUAGES = {"en": "English", "fr": "Français", "es": "Español"}
_WATCH = 0.3  # seconds between looks at the store, which other browsers and the terminal write to


class Services(NamedTuple):
    fights: Fights
    shelf: DraftStore
    workers: Workers
    phone_links: list[str] | None  # None without --lan


def title_of(rules: System) -> str:
    return rules.display.title() or rules.name.capitalize()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


class Screen:
    def __init__(self, services: Services) -> None:
        self.fights, self.shelf, self.workers, self._phone_links = services
        self.client, self.language = ui.context.client, language()
        self.forms: dict[int, Form] = {}  # by the id of its draft
        self._tasks: dict[object, asyncio.Task[None]] = {}
        self.client.on_delete(lambda: [task.cancel() for task in self._tasks.values()])
        ui.on("edits", self.taking(self._take_edits))
        ui.add_head_html(f"<script>document.documentElement.lang = {json.dumps(self.language)}</script>")
        self._header()
        self.main = el("div", "main", id="main")

    def _header(self) -> None:
        link(_("Skip to the content"), "#main", "skip")
        with el("header", "top"):
            with el("a", "brand", href="/"):
                el("img", src="/static/icon.svg", alt="")
                el("span", "", "Fracas")
            with el("nav", "languages", aria_label=_("Language")):
                for code, name in _LANGUAGES.items():
                    current = "true" if code == self.language else None
                    link(code.upper(), f"?lang={code}", aria_label=name, lang=code, aria_current=current)
            if self._phone_links is not None:
                button(_("Invite a phone"), self.doing(self._invite), "icon quiet", "qr_code_2")
            button(_("Light or dark"), None, "icon quiet", "contrast", data_theme_switch="")
        offline = _("No connection to Fracas. Nothing is lost; the page will catch up by itself.")
        el("div", "offline", offline, role="status")

    def _invite(self) -> None:
        import segno

        with self.dialog(_("Invite a phone")):
            if not self._phone_links:
                el("p", "", _("This computer is on no network, so no phone can join yet."))
                return
            code = segno.make(self._phone_links[0]).svg_data_uri(scale=8, light="white")
            Canvas(
                "invite",
                tag("img", src=code, alt=_("QR code")),
                (tag("code", "", x) for x in self._phone_links),
            )
            el("p", "note", _("Whoever has this link can see and change every fight and scenario."))

    # Handlers

    def doing(self, action: Callable[..., Any], *arguments: Any) -> Callable[[], None]:
        return lambda: self._handle(partial(action, *arguments))

    def taking(self, action: Callable[..., Any], *arguments: Any) -> Callable[[Any], None]:
        """As `doing`, with what the browser sent as the last argument."""
        return lambda event: self._handle(partial(action, *arguments, event.args))

    def _handle(self, action: Callable[[], Any]) -> None:
        # What is not a coroutine runs at once, which keeps a browser's edits in their order.
        if inspect.iscoroutinefunction(action):
            self.start(object(), action)
        else:
            with self._serving():
                action()

    @contextmanager
    def _serving(self) -> Iterator[None]:
        with speaking(self.language), self.main:
            try:
                yield
            except InputError as error:
                self.warn(str(error))

    def start(self, name: object, work: Callable[[], Awaitable[None]]) -> None:
        """Runs `work` once a browser is there to see it, and drops any earlier work of that name."""

        async def run() -> None:
            with suppress(TimeoutError):
                await self.client.connected()
                if not self.client.is_deleted:
                    with self._serving():
                        await work()

        self.stop(name)
        self._tasks = {key: task for key, task in self._tasks.items() if not task.done()}
        self._tasks[name] = background_tasks.create(run(), name=str(name))

    def stop(self, name: object) -> None:
        if earlier := self._tasks.pop(name, None):
            earlier.cancel()

    def watch(self, name: object, look: Callable[[], Awaitable[None]]) -> None:
        async def again_and_again() -> None:
            while True:
                await asyncio.sleep(_WATCH)
                with suppress(InputError):  # the store may be busy for a moment
                    await look()

        self.start(name, again_and_again)

    def _take_edits(self, edits: list[Any]) -> None:
        """The browser keeps each edit until it hears that it is saved, and else sends it again."""
        for number in dict.fromkeys(each["field"][0] for each in edits):
            own = [each for each in edits if each["field"][0] == number]
            if self.shelf.revision(number) is None:
                continue
            with self.shelf.editing(number) as shelved:
                for each in own:
                    _draft, table, key, at = each["field"]
                    with suppress(InputError, LookupError):  # its field has been removed since
                        shelved.draft.type(Place(table, key), at, str(each["value"]))
            if form := self.forms.get(number):
                form.take(shelved, is_shown=not any(each.get("late") for each in own))
        self.tell_browser("saved", [each["stamp"] for each in edits])

    # What it can show

    def tell_browser(self, function: str, *arguments: object) -> None:
        self.client.run_javascript(f"fracas.{function}(...{json.dumps(arguments)})")

    def warn(self, message: str) -> None:
        ui.notify(sentence(message), position="top", multi_line=True, classes="toast", timeout=6000)

    @contextmanager
    def dialog(self, title: str) -> Iterator[ui.dialog]:
        with self.main, ui.dialog(value=True) as dialog, el("div", "card dialog"):
            dialog.props["aria-label"] = title
            dialog.on("hide", dialog.delete, [])
            with el("div", "heading"):
                el("h2", "", title)
                button(_("Close"), dialog.close, "icon quiet", "close")
            yield dialog

    def upload(
        self, label: str, take: Callable[[dict[str, bytes]], Awaitable[None]], classes: str = ""
    ) -> None:
        """A button that asks for files. `take` is given their contents by name."""

        async def received(event: events.MultiUploadEventArguments) -> None:
            files = {each.name: await each.read() for each in event.files}
            picker.reset()
            self.start(object(), partial(take, files))

        too_large = _("That is larger than the limit of {limit} MB.", limit=MOST_UPLOAD // 10**6)
        picker = ui.upload(
            multiple=True,
            auto_upload=True,
            max_total_size=MOST_UPLOAD - 10_000,
            on_multi_upload=received,
            on_rejected=self.doing(self.warn, too_large),
        ).classes("hidden")
        picker.on("failed", self.doing(self.warn, _("The file did not arrive. Try again.")), [])
        opener = f"() => getElement({picker.id}).$refs.qRef.pickFiles()"
        button(label, None, classes, "upload").on("click", js_handler=opener)
