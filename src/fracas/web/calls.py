"""`fracas serve` as the pages' host: the document, its static files, and the script's calls over HTTP."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, nullcontext, suppress
from weakref import WeakValueDictionary

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response, StreamingResponse
from fastapi.staticfiles import StaticFiles

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.web.site import Call, Site
from fracas.web.views.markup import sentence
from fracas.web.views.shell import STATIC, document
from fracas.web.workers import Workers

_LOOK = 0.3  # seconds between looks at the store, which other browsers and the terminal write to
_LOOKS = 80  # before a watching page is told to ask again


def mount_pages(app: FastAPI, site: Site, workers: Workers, is_closing: Callable[[], bool]) -> None:
    app.mount("/static", StaticFiles(directory=STATIC))
    turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @app.exception_handler(InputError)
    def refuse(_request: Request, error: InputError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @app.get("/favicon.ico")
    def icon() -> Response:
        return RedirectResponse("/static/icon.svg")

    @app.post("/call/page")
    @app.post("/call/upload")
    async def answer(request: Request) -> Response:
        call = Call.read(await request.body())
        # A call that is sent again waits for its first self, and is then known to have been done.
        async with turns.setdefault(call.id, asyncio.Lock()) if call.id else nullcontext():
            return JSONResponse(await asyncio.to_thread(site.answer, call))

    @app.post("/call/job")
    async def run_job(request: Request) -> Response:
        """Each result is a line of JSON. A browser that stops listening drops the job."""
        call = Call.read(await request.body())

        async def lines() -> AsyncIterator[str]:
            try:
                work = await asyncio.to_thread(site.work, call)
                async with aclosing(workers.results(work.function, *work.arguments)) as updates:
                    async for update in updates:
                        yield json.dumps(update._asdict()) + "\n"
            except InputError as error:
                yield json.dumps({"failure": sentence(str(error))}) + "\n"
            except Exception:  # a stream that broke off would be taken for an outage, and waited for
                logging.getLogger(__name__).exception("The job %s failed", call.do)
                failure = _("Something went wrong inside Fracas, so that was not done.")
                yield json.dumps({"failure": failure}) + "\n"

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @app.post("/call/watch")
    async def watch(request: Request) -> Response:
        """Holds its reply until what the page shows has changed."""
        call = Call.read(await request.body())
        for _look in range(_LOOKS):
            await asyncio.sleep(_LOOK)
            if is_closing() or await request.is_disconnected():
                break
            with suppress(InputError):  # the store may be busy for a moment
                if await asyncio.to_thread(site.has_changed, call):
                    return JSONResponse(True)
        return JSONResponse(False)

    @app.get("/{path:path}")
    def any_page(request: Request, path: str) -> Response:
        shown = site.show(f"/{path}?{request.url.query}".removesuffix("?"))
        html = document("/static/", "serve.js", shown["title"], shown["language"], shown["html"])
        return HTMLResponse(html, shown["status"])
