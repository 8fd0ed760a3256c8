"""Stands before every request: checks where it comes from, its token and its size."""

import secrets
import socket
from collections.abc import Iterable
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fracas.core.language import _, negotiate, speaking
from fracas.web.routing import MOST_UPLOAD
from fracas.web.views.shell import POLICY

MOST_BODY = 1_000_000

_YEAR = 365 * 24 * 3600
_HEADERS = {
    "cache-control": "no-cache",  # so that a page never meets the script of an earlier release
    "content-security-policy": f"{POLICY}; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Refused(Exception):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Guard:
    """With a `token`, the table's phones are let in too, and everyone must show it."""

    def __init__(self, app: ASGIApp, token: str | None = None, language: str = "en") -> None:
        self._app, self._token, self._language = app, token, language
        self._names = {"localhost", "127.0.0.1", "[::1]"}
        if token:
            own = socket.gethostname().lower()
            self._names |= {own, own.partition(".")[0] + ".local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        asked, app = HTTPConnection(scope), self._app
        is_api = scope["path"].startswith("/api/")
        with speaking(self._language_of(asked, is_api)):
            try:
                self._check_source(asked)
                self._check_token(asked)
                receive = await _within_size(asked, receive)
                if not is_api and scope["method"] == "GET":
                    app = self._remembered(asked) or app
            except ClientDisconnect:  # nobody is left to answer
                return
            except Refused as refusal:
                app = (
                    JSONResponse({"error": str(refusal)}, refusal.status)
                    if is_api
                    else PlainTextResponse(str(refusal), refusal.status)
                )
            await app(scope, receive, send_with_headers)

    def _language_of(self, asked: HTTPConnection, is_api: bool) -> str:
        accepted = asked.headers.get("accept-language", "").split(",")
        wishes: Iterable[str | None] = (asked.query_params.get("lang"), *accepted)
        if not is_api:
            own = None if self._language == "en" else self._language
            wishes = (asked.query_params.get("lang"), asked.cookies.get("fracas_language"), own, *accepted)
        return negotiate(wishes) or "en"

    def _check_source(self, asked: HTTPConnection) -> None:
        host = asked.headers.get("host", "").lower()
        name, _colon, port = host.rpartition(":")
        if not port.isdecimal():
            name = host
        reached_at = asked.scope["server"][0] if self._token and asked.scope.get("server") else None
        if name not in self._names and name != reached_at:
            raise Refused(403, _("The Host header does not name this computer."))
        if asked.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            raise Refused(403, _("The Origin header names another site."))
        # A link from elsewhere may be followed, but no other site may fetch or embed anything.
        from_elsewhere = asked.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if from_elsewhere and asked.headers.get("sec-fetch-dest") != "document":
            raise Refused(403, _("The request comes from another site."))

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), (self._token or "").encode())

    def _check_token(self, asked: HTTPConnection) -> None:
        scheme, _space, bearer = asked.headers.get("authorization", "").partition(" ")
        shown = (
            asked.cookies.get("fracas_token"),
            asked.query_params.get("token"),
            bearer.strip() if scheme.lower() == "bearer" else None,
        )
        if self._token and not any(map(self._is_token, shown)):
            raise Refused(
                401, _("This table needs its token. Scan the QR code, or open the link that Fracas printed.")
            )

    def _remembered(self, asked: HTTPConnection) -> Response | None:
        """Moves the token and the language from the address into cookies."""
        query = dict(asked.query_params)
        token, language = query.pop("token", None), query.pop("lang", None)
        if token is None and language is None:
            return None
        path = "/" + asked.url.path.lstrip("/\\")
        response = RedirectResponse(f"{path}?{urlencode(query)}" if query else path, 303)
        if self._token and self._is_token(token):
            response.set_cookie("fracas_token", self._token, _YEAR, httponly=True)
        if language := negotiate([language]):
            response.set_cookie("fracas_language", language, _YEAR)
        return response


async def _within_size(asked: HTTPConnection, receive: Receive) -> Receive:
    """Reads the whole body first, so that one with no stated length is held to the limit too."""
    most = MOST_BODY + (MOST_UPLOAD * 4 // 3 if asked.scope["path"] == "/call/upload" else 0)  # in base 64
    too_large = Refused(413, _("The request is larger than the limit of {limit} MB.", limit=most // 10**6))
    stated = asked.headers.get("content-length", "")
    if stated.isdecimal() and (len(stated) > 12 or int(stated) > most):
        raise too_large
    messages: list[Message] = []
    size = 0
    while not messages or messages[-1].get("more_body"):
        messages.append(await receive())
        if messages[-1]["type"] == "http.disconnect":
            raise ClientDisconnect
        size += len(messages[-1].get("body", b""))
        if size > most:
            raise too_large
    unread = iter(messages)

    async def again() -> Message:
        return next(unread, None) or await receive()

    return again
