"""New scenarios: from an example, as a copy, or from the user's files."""

from functools import partial
from pathlib import Path

from fracas.core.errors import InputError, within
from fracas.core.scenario.spelling import fold, printable
from fracas.reading.files import decode, parse
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.service import armies
from fracas.service.bundled import translated
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.enlisting import as_samples, empty_draft
from fracas.service.scenarios import example_file
from fracas.systems import system_named
from fracas.web.opening import open_form
from fracas.web.pages.scenarios.recruiting import keep_list
from fracas.web.routing import Done, Request, action, address, out_of_date


def set_up(request: Request, draft: Draft, listed: bool = False) -> Done:
    return Done(go=f"/scenarios/{request.host.drafts.add(draft, listed=listed)}")


def _bundled(path: Path) -> Draft:
    return Draft.of(from_mapping(translated(path)).to_dict())


@action("/scenarios/example")
def example(request: Request) -> Done:
    return set_up(request, _bundled(example_file(request.text("name"))))


@action("/scenarios/new")
def new(request: Request) -> Done:
    starter = system_named(request.text("system")).folder / "starter.toml"
    drafts, draft = request.host.drafts, _bundled(starter)
    with drafts.editing(drafts.add(draft)) as saved:
        saved.notes["samples"], saved.listed = as_samples(draft), False
    return Done(go=f"/scenarios/{saved.id}")


@action("/scenarios/{id}/duplicate")
def duplicate(request: Request, number: int) -> Done:
    saved = request.host.drafts.open(number)
    return set_up(request, saved.draft, listed=saved.purpose is None)


@action("/scenarios/open")
def open_files(request: Request) -> Done:
    """A saved fight goes to the table, a scenario to its form, and an army list to an empty form."""
    if not (files := request.files):
        raise out_of_date()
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
                return Done(go=f"/fights/{request.host.fights.start(Referee.from_record(data)).id}")
            if keys & {"side", "sides", "camp", "bando"}:
                scenario = from_mapping(data, lists=partial(armies.army_called, files))
                return open_form(request, scenario.to_dict(), listed=True)
    army, drafts = armies.army_in(files), request.host.drafts
    keep_list(request, files)
    with drafts.editing(drafts.add(empty_draft(army.rules))) as saved:
        saved.notes["army"] = armies.as_note(army)
    return Done(go=address(f"/scenarios/{saved.id}/import", side=saved.draft.sides()[0].id))
