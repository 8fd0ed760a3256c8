"""The browser as the pages' host. static/browser/worker.js runs this in Pyodide, for pages and for jobs."""

import gc
import json
import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

from fracas.analysis.odds import one_job
from fracas.core.errors import InputError
from fracas.core.language import LANGUAGES, _, speaking
from fracas.referee.store import Store
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.systems import system_names
from fracas.web import pages
from fracas.web.routing import Host, address
from fracas.web.site import Call, Site
from fracas.web.views.markup import sentence

_LISTEN = 0.1  # seconds between looks at whether a job has been dropped


class Pages:
    """Each call and reply is JSON text."""

    def __init__(self, folder: str, is_cold: bool = False) -> None:
        host = Host(Fights(Store(Path(folder))), DraftStore(Path(folder)), is_browser=True)
        self._site = Site(host)
        self._next = Site(host._replace(is_starting=is_cold))

    def answer(self, call: str, code: str) -> str:
        site, self._next = self._next, self._site
        with speaking(code):
            return json.dumps(site.answer(Call.read(call)))

    def not_stored(self, call: str, code: str, cause: str) -> str:
        """The page as it was before the call, whose changes the browser could not store."""
        with speaking(code):
            refusal = _("That was not taken, since this browser could not store it ({cause}).", cause=cause)
            return json.dumps(self._site.answer(Call(page=Call.read(call).page)) | {"refusal": refusal})

    def work(self, call: str, code: str) -> bytes | str:
        """What the other worker is to run, or else the update that says why there is nothing."""
        with speaking(code):
            try:
                return pickle.dumps(self._site.work(Call.read(call)))
            except InputError as error:
                return _failure(error)


def load_everything() -> None:
    """Does the slow first steps of every page and every game, for a snapshot of Python's memory."""
    for module in walk_packages(pages.__path__, f"{pages.__name__}."):
        import_module(module.name)
    with TemporaryDirectory() as folder:
        own = Pages(folder)
        for code in LANGUAGES:
            own.answer(Call(page="/").model_dump_json(), code)
            for name in system_names():
                new = Call(page="/", do=address("/scenarios/new", system=name))
                own.answer(new.model_dump_json(), code)
    gc.collect()
    gc.freeze()


class _Dropped(Exception):
    pass


def run(work: bytes, code: str, tell: Callable[[str], None], is_dropped: Callable[[], bool]) -> None:
    """`work` comes from `Pages.work`, and never from outside."""
    looked = time.monotonic()

    def progress(*_how_far: object) -> None:
        nonlocal looked
        if time.monotonic() - looked > _LISTEN:
            looked = time.monotonic()
            if is_dropped():
                raise _Dropped

    function, arguments = pickle.loads(work)
    with speaking(code), one_job(), suppress(_Dropped):
        try:
            for update in function(progress, *arguments):
                tell(json.dumps(update._asdict()))
                progress()
        except InputError as error:
            tell(_failure(error))


def _failure(error: InputError) -> str:
    return json.dumps({"failure": sentence(str(error))})
