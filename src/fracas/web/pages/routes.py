"""The addresses of the pages."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from nicegui import ui

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.service.errors import NotFound
from fracas.web.pages.play import Play
from fracas.web.pages.screen import Screen, Services, sentence
from fracas.web.pages.setup import Setup
from fracas.web.pages.start import Start
from fracas.web.pages.widgets import el, link

STATIC = Path(__file__).parent.parent / "static"


def mount_pages(app: FastAPI, services: Services) -> None:
    app.mount("/static", StaticFiles(directory=STATIC))
    for path in sorted(STATIC.glob("*.css")) + sorted(STATIC.glob("*.js")):
        address = f"/static/{path.name}?{zlib.crc32(path.read_bytes())}"
        is_style = path.suffix == ".css"
        ui.add_head_html(
            f'<link rel="stylesheet" href="{address}">' if is_style else f'<script src="{address}"></script>',
            shared=True,
        )

    async def show(build: Callable[[Screen], Awaitable[object]]) -> None:
        screen = Screen(services)
        with screen.main:
            try:
                await build(screen)
            except InputError as error:
                screen.client.status_code = 404 if isinstance(error, NotFound) else 400
                with screen.main.clear(), el("section", "card empty"):
                    el("h1", "", sentence(str(error)))
                    link(_("Back to the start"), "/", "button primary")

    async def any_page(request: Request) -> None:
        async def build(screen: Screen) -> None:
            match request.url.path.strip("/").split("/"):
                case [""]:
                    Start(screen, await asyncio.to_thread(services.fights.store.summaries))
                case ["scenarios", number] if _is_id(number):
                    Setup(screen, services.shelf.open(int(number)))
                case ["fights", number] if _is_id(number):
                    Play(screen, await asyncio.to_thread(services.fights.view, int(number)))
                case _:
                    raise NotFound(_("There is no such page."))

        await show(build)

    @app.get("/favicon.ico")
    def icon() -> Response:
        return RedirectResponse("/static/icon.svg")

    ui.page("/{path:path}", response_timeout=60)(any_page)
    ui.run_with(
        app,
        title="Fracas",
        favicon=(STATIC / "icon.svg").read_text(encoding="utf-8"),
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=10,  # after that a page is built afresh, from the store
        show_welcome_message=False,
    )


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 19
