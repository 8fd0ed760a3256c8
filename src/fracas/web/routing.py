"""What a page is given and what it gives back, and which function answers which address.

A *page* shows something. An *action* changes something, and the page that asked for it is then shown again.
A *job* is long work, which fills parts of a page as its results come. None of them knows its host.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import urlencode

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.web.views.markup import Content, joined

F = TypeVar("F", bound=Callable[..., Any])

MOST_UPLOAD = 20_000_000

Kind = Literal["page", "action", "job"]


class Host(NamedTuple):
    """What `fracas serve`, or the browser, lends to the pages."""

    fights: Fights
    drafts: DraftStore
    phone_links: list[str] | None = None  # None unless phones may join
    is_browser: bool = False
    is_starting: bool = False  # a page may leave out what is slow to load: it is asked for again at once


@dataclass(frozen=True)
class Request:
    host: Host
    page: str  # the address of the page in view
    values: Mapping[str, str]  # from the address and the form
    files: dict[str, bytes] = field(default_factory=dict)
    memo: Any = None  # for a job: what its last run on this page left

    def text(self, key: str) -> str:
        return self.values.get(key, "")

    def number(self, key: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", self.text(key)):
            raise out_of_date()
        return int(self.text(key))


def out_of_date() -> InputError:
    return InputError(_("This page is out of date. Reload it, and try again."))


class Page(NamedTuple):
    title: str
    content: Content
    dialog: Content = None
    watch: tuple[Literal["fight", "scenario"], int, int] | None = None  # with its id and revision


class Download(NamedTuple):
    name: str
    content: bytes


class Done(NamedTuple):
    """What follows an action, beyond showing the page again."""

    go: str = ""  # the address of another page
    stay: str = ""  # a new address for this page, which the Back button passes over
    notice: Content = None
    focus: str = ""  # the id of what has been added
    download: Download | None = None


class Update(NamedTuple):
    """One result of a job: the new content of some elements, by their ids."""

    parts: dict[str, str]
    memo: Any = None

    @classmethod
    def of(cls, memo: Any = None, **parts: Content) -> "Update":
        return cls({key.replace("_", "-"): str(joined(each)) for key, each in parts.items()}, memo)


class Work(NamedTuple):
    """A module's generator function, which takes a `progress` and then plain data. It runs in a worker."""

    function: Callable[..., Iterator[Update]]
    arguments: tuple[Any, ...]


ROUTES: dict[Kind, list[tuple[re.Pattern[str], Callable[..., Any]]]] = {"page": [], "action": [], "job": []}


def _route(kind: Kind, path: str) -> Callable[[F], F]:
    """Each `{id}` in the path is a whole number, which the function takes after the request."""

    def enter(function: F) -> F:
        ROUTES[kind].append((re.compile(path.replace("{id}", "([0-9]{1,18})")), function))
        return function

    return enter


def page(path: str) -> Callable[[F], F]:
    return _route("page", path)


def action(path: str) -> Callable[[F], F]:
    return _route("action", path)


def job(path: str) -> Callable[[F], F]:
    return _route("job", path)


def address(path: str, **values: object) -> str:
    query = urlencode({key: value for key, value in values.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def fingerprint(*data: Json | Any) -> str:
    """For a job's address, since a job starts afresh whenever its address changes."""
    return f"{zlib.crc32(json.dumps(data, sort_keys=True).encode()):08x}"
