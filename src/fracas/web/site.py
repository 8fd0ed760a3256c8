"""Answers the calls of the page's script, for either host. static/calls.js is the other end."""

from base64 import b64decode, b64encode
from importlib import import_module
from pkgutil import iter_modules
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ValidationError

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.referee.store import Conflict
from fracas.service.errors import NotFound
from fracas.web import pages
from fracas.web.routing import MOST_UPLOAD, ROUTES, Done, Host, Kind, Page, Request, Work, out_of_date
from fracas.web.views import frame
from fracas.web.views.markup import joined, sentence

_SECTIONS = {each.name for each in iter_modules(pages.__path__)}
_REMEMBERED = 500


class Call(BaseModel, strict=True):
    page: str
    do: str = ""  # the address of an action or a job
    id: str = ""  # an action that is sent again, after its reply was lost, is not done twice
    values: dict[str, str] = {}
    files: dict[str, str] = {}  # in base 64
    memo: Any = None
    watch: tuple[str, int, int] | None = None

    @classmethod
    def read(cls, text: str | bytes) -> "Call":
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise out_of_date() from None


class Site:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._done: dict[str, Done] = {}  # the latest actions, by the ids of their calls

    def answer(self, call: Call) -> Json:
        """Does the call's action, if it has one, and shows the page."""
        done, reply = self._done.get(call.id, Done()), {}
        if call.do and call.id not in self._done:
            try:
                done = self._run("action", call.do, call) or done
            except InputError as error:
                reply = {"refusal": sentence(str(error)), "conflict": isinstance(error, Conflict)}
            else:
                self._remember(call, done)
        if done.download:
            reply["download"] = done.download.name, b64encode(done.download.content).decode()
        reply |= {"notice": joined(done.notice), "focus": done.focus, "is_new_page": bool(done.go)}
        return reply | self.show(done.go or done.stay or call.page)

    def _remember(self, call: Call, done: Done) -> None:
        if call.id and not done.download:  # a download changes nothing, and is made again
            self._done[call.id] = done._replace(notice=None)
            for old in list(self._done)[:-_REMEMBERED]:
                self._done.pop(old, None)

    def show(self, where: str) -> Json:
        try:
            page, status = self._run("page", where, Call(page=where)), 200
        except InputError as error:
            page, status = Page("", frame.failure(str(error))), 404 if isinstance(error, NotFound) else 400
        return {
            "address": where,
            "status": status,
            "language": language(),
            "title": f"{page.title} · Fracas" if page.title else "Fracas",
            "html": frame.frame(self._host, page),
            "watch": page.watch,
        }

    def work(self, call: Call) -> Work:
        found: Work = self._run("job", call.do, call)
        return found

    def has_changed(self, call: Call) -> bool:
        """Whether another browser, or the terminal, has changed what the page shows."""
        if not call.watch:
            return False
        kind, number, revision = call.watch
        store = self._host.fights.store if kind == "fight" else self._host.drafts
        return store.revision(number) != revision

    def _run(self, kind: Kind, where: str, call: Call) -> Any:
        try:
            parts = urlsplit(where)
            files = {name: b64decode(content) for name, content in call.files.items()}
        except ValueError:
            raise out_of_date() from None
        if sum(map(len, files.values())) > MOST_UPLOAD:
            raise InputError(frame.too_large())
        path = "/" + parts.path.strip("/")
        section = path.split("/")[1]
        import_module(f"{pages.__name__}.{section if section in _SECTIONS else 'start'}")  # only when needed
        request = Request(self._host, call.page, dict(parse_qsl(parts.query)) | call.values, files, call.memo)
        for pattern, function in ROUTES[kind]:
            if found := pattern.fullmatch(path):
                return function(request, *map(int, found.groups()))
        raise NotFound(_("There is no such page."))
