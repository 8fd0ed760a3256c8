"""A charge between two kept armies: tap a unit, tap its target, and read the odds."""

from collections.abc import Iterator

from markupsafe import Markup

from fracas.analysis.odds import Progress
from fracas.analysis.plan.matchups import Matchup
from fracas.analysis.plan.matrix import parties_of
from fracas.analysis.result import Odds
from fracas.core.events import Json
from fracas.core.language import _, listed
from fracas.core.plugins.army import Army
from fracas.core.plugins.words import Words
from fracas.core.scenario.checked import Scenario
from fracas.reading.charge import Party
from fracas.referee.referee import Referee
from fracas.service import jobs
from fracas.service.drafts.draft import Draft
from fracas.systems import system_named
from fracas.web.pages.armies.pairing import both, choice_of_armies
from fracas.web.pages.scenarios.opening import set_up
from fracas.web.routing import (
    Done,
    Page,
    Request,
    Update,
    Work,
    action,
    address,
    fingerprint,
    job,
    out_of_date,
    page,
)
from fracas.web.views import odds as view
from fracas.web.views.controls import actions, button, folded, link
from fracas.web.views.live import filled_by, live, stop_button
from fracas.web.views.markup import Content, tag, width
from fracas.web.views.notes import list_of_notes
from fracas.wording.chances import charts_of, method_of

_KEYS = "unit", "enemy", "flank"


def _picked(request: Request, key: str, army: Army) -> Party | None:
    return next((each for each in parties_of(army) if each.names[0] == request.text(key)), None)


def _scenario(request: Request, ours: int, theirs: int) -> Scenario:
    one, other = both(request, ours, theirs)
    unit, enemy = _picked(request, "unit", one), _picked(request, "enemy", other)
    if not unit or not enemy:
        raise out_of_date()
    face = one.rules.planner().flank if request.text("flank") else None
    return Matchup((unit._replace(face=face or None),), enemy, True).scenario(one.rules)


@page("/armies/{id}/charge/{id}")
def charge(request: Request, ours: int, theirs: int) -> Page:
    armies, here = both(request, ours, theirs), f"/armies/{ours}/charge/{theirs}"
    asked = {key: request.text(key) for key in _KEYS}
    unit, enemy = _picked(request, "unit", armies[0]), _picked(request, "enemy", armies[1])
    lists = (
        tag(
            "div",
            "column",
            tag("h2", "kind", heading),
            _units(here, asked, key, army),
            aria_label=heading,
            role="group",
        )
        for key, army, heading in zip(_KEYS, armies, (_("Who charges"), _("Whom")), strict=False)
    )
    picking = tag(
        "section", "card", choice_of_armies(request, "charge", ours, theirs), tag("div", "picking", lists)
    )
    if not unit or not enemy:
        return Page(_("A charge"), (tag("div", "page-heading", tag("h1", "", _("A charge"))), picking))
    back = address(f"/armies/{theirs}/charge/{ours}", unit=asked["enemy"], enemy=asked["unit"])
    flanking = address(here, **asked | {"flank": "" if asked["flank"] else "1"})
    key = fingerprint(_scenario(request, ours, theirs).to_dict())
    names = list(
        dict.fromkeys(name for each in (*unit.tables, *enemy.tables) for name in each.get("left_out", ()))
    )
    heading = _("{unit} into the flank of {enemy}", unit=listed(unit.names), enemy=listed(enemy.names))
    if not asked["flank"]:
        heading = _("{unit} into {enemy}", unit=listed(unit.names), enemy=listed(enemy.names))
    odds = (
        tag("div", "heading", tag("h1", "grows", heading), stop_button()),
        tag("p", "problem", _("Left out: {names}.", names="; ".join(names))) if names else None,
        live(
            "headline",
            address(f"{here}/odds", **asked, key=key),
            "headline",
            tag("p", "verdict", _("Working out the odds…")),
        ),
        filled_by("headline", "figures", "figures"),
        actions(
            button(_("Play"), address(f"{here}/play", **asked), "primary", "play"),
            link(_("To the front") if asked["flank"] else _("In the flank"), flanking, data_close=True),
            link(_("The other way round"), back, "icon", "swap", data_close=True),
            button(_("Set it up"), address(f"{here}/set-up", **asked), "icon", "sliders"),
        ),
        filled_by("headline", "assumed"),
    )
    return Page(heading, tag("div", "columns charging", tag("section", "card", odds, id="charge"), picking))


def _units(here: str, asked: Json, key: str, army: Army) -> Iterator[Markup]:
    for party in parties_of(army):
        name, *heroes = party.names
        yield tag(
            "a",
            "button pick",
            tag("span", "", name),
            tag("small", "", "+ " + ", ".join(heroes)) if heroes else None,
            href=address(here, **asked | {key: name}),
            aria_current="true" if asked[key] == name else None,
            data_close=True,
            data_to_top=True,
        )


@job("/armies/{id}/charge/{id}/odds")
def odds(request: Request, ours: int, theirs: int) -> Work:
    return Work(_weigh, (_scenario(request, ours, theirs).to_dict(),))


def _weigh(progress: Progress, scenario: Json) -> Iterator[Update]:
    rules = system_named(scenario["system"])
    words = rules.words
    for found, is_final in jobs.estimate_then_odds(progress, {"scenario": scenario}, {}):
        notes = list_of_notes(rules, found.assumptions)
        yield Update.of(
            headline=view.headline(words, found, is_final),
            figures=_figures(words, found),
            assumed=(tag("p", "note", method_of(found)), folded(_("What is assumed"), notes)),
        )


def _figures(words: Words, found: Odds) -> Iterator[Content]:
    """Only the main rows of each chart, so that all fit a phone's first screen."""
    for heading, chances in charts_of(words, found):
        rows = (
            (
                tag("span", "", label),
                tag("div", "meter", tag("i", style=width(each))),
                tag("b", "", text),
            )
            for label, each, text in chances
            if not label.startswith(" ")
        )
        yield tag("h3", "kind", heading), tag("div", "chances", rows)


@action("/armies/{id}/charge/{id}/play")
def play(request: Request, ours: int, theirs: int) -> Done:
    referee = Referee(_scenario(request, ours, theirs))
    return Done(go=f"/fights/{request.host.fights.start_with_tactics(referee, {}).id}")


@action("/armies/{id}/charge/{id}/set-up")
def change(request: Request, ours: int, theirs: int) -> Done:
    return set_up(request, Draft.of(_scenario(request, ours, theirs).to_dict()))
