"""The page on which an adventure is written and weighed."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from markupsafe import Markup

from fracas.analysis.advice.guide import guide_of
from fracas.analysis.odds import Progress
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.position import start_of
from fracas.core.scenario.checked import Scenario
from fracas.reading.scenarios import from_mapping
from fracas.service import jobs
from fracas.service.adventures.draft import AdventureDraft
from fracas.service.adventures.store import AdventureDrafts
from fracas.service.bundled import translated
from fracas.service.drafts.draft import Place
from fracas.service.drafts.store import SavedDraft
from fracas.service.scenarios import example_file
from fracas.systems import system_named
from fracas.web.opening import open_form
from fracas.web.pages.scenarios import editing, setup
from fracas.web.routing import Done, Page, Request, Update, Work, action, address, fingerprint, job, page
from fracas.web.views import adventure as view
from fracas.web.views.controls import actions, button, checkbox
from fracas.web.views.form import element_id
from fracas.web.views.frame import title_of
from fracas.web.views.live import filled_by, live, stop_button
from fracas.web.views.markup import Content, tag
from fracas.wording.adventures import no_guide


def _of_adventures(request: Request) -> Request:
    return replace(request, host=request.host._replace(drafts=AdventureDrafts(request.host.drafts)))


def _as_for_a_fight(name: str, act: Callable[[Request, int], Done | None]) -> None:
    action(f"/adventures/{{id}}/{name}")(lambda request, number: act(_of_adventures(request), number))


for _name in ("type_", "add", "copy", "unfold", "fold", "pick", "drop", "remove"):
    _as_for_a_fight(_name.strip("_"), getattr(editing, _name))
_as_for_a_fight("play", setup.play)
_as_for_a_fight("download", setup.download)


@page("/adventures/{id}")
def editor(request: Request, number: int) -> Page:
    saved, here = AdventureDrafts(request.host.drafts).open(number), f"/adventures/{number}"
    scenario, problems = saved.draft.checked()
    tools = actions(
        button(_("Download"), f"{here}/download", "short", "download"),
        button(_("Share"), None, "short", "qr", data_share=f"/shared/from/{number}"),
        button(_("Copy"), f"{here}/duplicate", "short", "copy"),
    )
    heading = _("Adventure: {game}", game=title_of(saved.draft.rules))
    written = view.AdventureForm(saved, problems, editing.unfolded(request)).html()
    content = (
        tag("div", "page-heading", tag("h1", "", heading), tools),
        tag(
            "div",
            "columns",
            tag("div", "column", written),
            tag("aside", "column weighing", _panel(saved, scenario)),
        ),
        tag(
            "div",
            "dock",
            filled_by("headline", "echo", "headline small") if scenario else _unsound("small"),
            button(_("Odds"), data_scroll_to="odds"),
            button(_("Play"), f"{here}/play", "primary"),
        ),
    )
    return Page(saved.draft.title(), content, watch=("scenario", number, saved.revision))


def _unsound(classes: str) -> Markup:
    return tag(
        "div",
        f"headline unsound {classes}",
        tag("p", "verdict", _("Correct the marked fields to see the odds.")),
    )


def _plays_best(saved: SavedDraft) -> bool:
    return bool(saved.notes.get("wishes", {}).get("best"))


def _panel(saved: SavedDraft, scenario: Scenario | None) -> Markup:
    here, is_best = f"/adventures/{saved.id}", _plays_best(saved)
    playing = button(_("Play"), f"{here}/play", "primary on-desk", "play")
    parts: Content = _unsound("")
    if scenario:
        key, meanwhile = (
            fingerprint(scenario.to_dict(), is_best),
            tag("p", "verdict", _("Working out the odds…")),
        )
        parts = (
            live("headline", address(f"{here}/odds", key=key), "headline", meanwhile, aria_live="polite"),
            checkbox(
                _("The party plays its best"), is_best, name="best", data_do=f"/scenarios/{saved.id}/wish"
            ),
            live("guide", address(f"{here}/guide", key=key), "result") if is_best else None,
            filled_by("headline", "details", "result details"),
        )
    heading = tag("div", "heading", tag("h2", "", _("Odds")), stop_button(), playing)
    return tag("section", "card odds", heading, parts, id="odds", aria_label=_("Odds"))


@action("/adventures/{id}/earlier")
def earlier(request: Request, number: int) -> Done:
    return _move(request, number, -1)


@action("/adventures/{id}/later")
def later(request: Request, number: int) -> Done:
    return _move(request, number, 1)


def _move(request: Request, number: int, by: int) -> Done:
    with editing.editing(request, number) as saved:
        AdventureDraft(saved.draft.data).move(table := request.number("table"), by)
    return Done(focus=element_id(number, Place(table)))


@action("/adventures/{id}/duplicate")
def duplicate(request: Request, number: int) -> Done:
    drafts = AdventureDrafts(request.host.drafts)
    return Done(go=f"/adventures/{drafts.add(drafts.open(number).draft, listed=True)}")


@action("/adventures/example")
def example(request: Request) -> Done:
    source = from_mapping(translated(example_file(request.text("name")))).to_dict()
    return open_form(request, source)


@action("/adventures/new")
def new(request: Request) -> Done:
    """The first side of the system's starter meets its second."""
    rules = system_named(request.text("system"))
    starter = from_mapping(translated(rules.folder / "starter.toml")).to_dict()
    party, enemies = starter["side"]
    first = {key: starter[key] for key in starter if key not in ("system", "title", "side")}
    first |= {"name": _("Encounter {number}", number=1), rules.members: enemies[rules.members]}
    source = {"system": rules.name, "opposition": enemies["name"], "side": [party], "encounter": [first]}
    return open_form(request, source)


def _sound(request: Request, number: int) -> tuple[SavedDraft, Json]:
    saved = AdventureDrafts(request.host.drafts).open(number)
    if not (scenario := saved.draft.checked().scenario):
        raise InputError(_("Correct the marked fields to see the odds."))
    return saved, scenario.to_dict()


@job("/adventures/{id}/odds")
def odds(request: Request, number: int) -> Work:
    saved, scenario = _sound(request, number)
    return Work(_weigh, (scenario, _plays_best(saved)))


def _weigh(progress: Progress, scenario: Json, is_best: bool) -> Iterator[Update]:
    rules = system_named(scenario["system"])
    for found, is_final in jobs.estimate_then_odds(progress, {"scenario": scenario}, {"best": is_best}):
        chance = view.chance_to_finish(found, is_final)
        yield Update.of(headline=chance, echo=chance, details=view.charts(rules, found))


@job("/adventures/{id}/guide")
def guide(request: Request, number: int) -> Work:
    return Work(_guide, (_sound(request, number)[1],))


def _guide(progress: Progress, scenario: Json) -> Iterator[Update]:
    found = guide_of(start_of(from_mapping(scenario)), progress=progress)
    yield Update.of(guide=view.guide(found) if found else tag("p", "note", no_guide()))
