"""The odds of a form, kept up with its values, with a pinned result to compare and a curve."""

import json
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from fracas.analysis.odds import Progress
from fracas.analysis.result import Odds
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario
from fracas.service import jobs
from fracas.service.drafts.draft import Draft, Place
from fracas.service.drafts.messages import in_form_words
from fracas.service.drafts.store import SavedDraft
from fracas.service.drafts.values import Number, differences, numbers, values_between, warnings_of
from fracas.systems import system_named
from fracas.web.routing import Request, Update, Work, action, address, fingerprint, job, out_of_date
from fracas.web.views import odds as view
from fracas.web.views.charts import Axis, Dot, chance_chart
from fracas.web.views.controls import button, checkbox, entry, first_few, form, select, submit
from fracas.web.views.live import filled_by, live, stop_button
from fracas.web.views.markup import Content, sentence, side_mark, tag


def _wishes(saved: SavedDraft) -> jobs.OddsOptions:
    kept = saved.notes.get("wishes", {})
    return {"rounds": kept.get("rounds"), "best": bool(kept.get("best"))}


def _key(saved: SavedDraft, scenario: Scenario) -> str:
    return fingerprint(scenario.to_dict(), _wishes(saved))


def _blank() -> Content:
    return tag("div", "who-wins blank"), tag("p", "verdict", _("Working out the odds…"))


def headline(saved: SavedDraft, scenario: Scenario | None) -> Markup:
    """Who wins."""
    if not scenario:
        return tag(
            "div", "headline unsound", tag("p", "verdict", _("Correct the marked fields to see the odds."))
        )
    key = fingerprint(_key(saved, scenario), saved.notes.get("pin"))
    return live(
        "headline", address(f"/scenarios/{saved.id}/odds", key=key), "headline", _blank(), aria_live="polite"
    )


def echo() -> Markup:
    return filled_by("headline", "echo", "headline small", _blank())


def _left_out(draft: Draft) -> Content:
    field = draft.members_form().fields.get(draft.members_form().layout.warning)
    lines = [
        _("{a}: {b}", a=each.name, b="; ".join(names))
        for each in draft.members()
        if (names := warnings_of(each))
    ]
    if not field or not lines:
        return None
    return tag(
        "div", "warning", tag("b", "", field.label), first_few([tag("p", "", each) for each in lines], 3)
    )


def panel(saved: SavedDraft, scenario: Scenario | None, problem: Content = None) -> Markup:
    here, wishes = f"/scenarios/{saved.id}", _wishes(saved)
    lengths = [("", _("to the end")), *((n, str(n)) for n in (1, 2, 3, 4, 5, 6, 10))]
    rounds = select(lengths, wishes["rounds"] or "", name="rounds", data_do=f"{here}/wish")
    heading = tag(
        "div",
        "heading",
        tag("h2", "", _("Odds")),
        stop_button(),
        button(_("Unpin"), f"{here}/unpin", "quiet", "close") if saved.notes.get("pin") else None,
        filled_by("headline", "pinner") if scenario else None,
        button(_("Play"), f"{here}/play", "primary on-desk", "play"),
    )
    settings = tag(
        "div",
        "wishes",
        tag("label", "inline", tag("span", "", saved.draft.rules.words.rounds()), rounds),
        checkbox(_("First side plays its best"), wishes["best"], name="best", data_do=f"{here}/wish"),
    )
    parts: list[Content] = [heading, headline(saved, scenario), problem]
    if scenario:
        key, curve = _key(saved, scenario), fingerprint(_key(saved, scenario), saved.notes.get("vary"))
        parts += [
            _left_out(saved.draft),
            filled_by("headline", "pinned", "result"),
            filled_by("headline", "chief", "result"),
            live("plans", address(f"{here}/plans", key=key), "result plans"),
            settings,
            _varying(saved),
            live("curve", address(f"{here}/curve", key=curve), "curve") if _varied(saved) else None,
            filled_by("headline", "details", "result details"),
        ]
    return tag("section", "card odds", parts, id="odds", aria_label=_("Odds"))


def _sound(request: Request, number: int) -> tuple[SavedDraft, Scenario]:
    saved = request.host.drafts.open(number)
    if not (scenario := saved.draft.checked().scenario):
        raise InputError(_("Correct the marked fields to see the odds."))
    return saved, scenario


@action("/scenarios/{id}/wish")
def wish(request: Request, number: int) -> None:
    with request.host.drafts.editing(number) as saved:
        wishes = saved.notes["wishes"] = _wishes(saved)
        if "best" in request.values:
            wishes["best"] = bool(request.text("best"))
        else:
            wishes["rounds"] = request.number("rounds") if request.text("rounds") else None


# The odds, and the pin


@job("/scenarios/{id}/odds")
def odds(request: Request, number: int) -> Work:
    saved, scenario = _sound(request, number)
    if pin := saved.notes.get("pin"):
        changes = differences(Draft(pin["draft"]), saved.draft)
        pin = pin | {
            "changes": changes + [_("other settings for the odds")] * (pin["wishes"] != _wishes(saved))
        }
    memo = request.memo if isinstance(request.memo, dict) else {}
    key = _key(saved, scenario)
    known = memo["figures"] if memo.get("key") == key else None
    return Work(_weigh, (number, key, scenario.to_dict(), _wishes(saved), pin, known))


def _weigh(
    progress: Progress,
    number: int,
    key: str,
    scenario: Json,
    wishes: jobs.OddsOptions,
    pin: Json | None,
    known: Json | None,
) -> Iterator[Update]:
    """`known` has the figures in view, if only the pin has changed."""
    rules, sides = system_named(scenario["system"]), [side["name"] for side in scenario["side"]]
    words = rules.words

    def compared(figures: Json) -> Content:
        return (pin and view.against_the_pin(words, sides, figures, pin)) or None

    if known:
        yield Update.of({"key": key, "figures": known}, pinned=compared(known))
        return
    for found, is_final in jobs.estimate_then_odds(progress, {"scenario": scenario}, wishes):
        figures = view.pin_of(found)
        pinning = address(f"/scenarios/{number}/pin", key=key, figures=json.dumps(figures))
        yield Update.of(
            {"key": key, "figures": figures} if is_final else None,
            headline=view.headline(words, found, is_final),
            echo=view.who_wins(found),
            chief=view.chief_chances(words, found),
            details=view.details(
                words, replace(found, assumptions=[in_form_words(rules, each) for each in found.assumptions])
            ),
            pinner=button(_("Pin"), pinning, "quiet", "pin", disabled=not is_final),
            pinned=compared(figures),
        )


@action("/scenarios/{id}/pin")
def pin(request: Request, number: int) -> None:
    saved, scenario = _sound(request, number)
    if request.text("key") != _key(saved, scenario):
        raise InputError(_("Wait for the odds before you pin them."))
    try:
        given = json.loads(request.text("figures"))
        figures: Json = {key: [float(given[key][n]) for n in (0, 1)] for key in ("wins", "errors")}
        figures["rounds"] = given["rounds"] and float(given["rounds"])
    except (ValueError, TypeError, LookupError):
        raise out_of_date() from None
    with request.host.drafts.editing(number) as latest:
        latest.notes["pin"] = figures | {"draft": saved.draft.data, "wishes": _wishes(saved)}


@action("/scenarios/{id}/unpin")
def unpin(request: Request, number: int) -> None:
    with request.host.drafts.editing(number) as saved:
        saved.notes["pin"] = None


# Advice before the fight


@job("/scenarios/{id}/plans")
def plans(request: Request, number: int) -> Work:
    return Work(_plans, (_sound(request, number)[1].to_dict(),))


def _plans(progress: Progress, scenario: Json) -> Iterator[Update]:
    yield Update.of(plans=None)
    found: list[Content] = [tag("h2", "", _("Before the fight"))]
    for advice in jobs.plans(progress, scenario):
        found.append(view.plan(system_named(scenario["system"]).words, advice))
        yield Update.of(plans=found)


# The curve


def _varied(saved: SavedDraft) -> Number | None:
    asked = saved.notes.get("vary")
    return next(
        (each for each in numbers(saved.draft) if asked and each.place == Place(*asked["place"])), None
    )


def _varying(saved: SavedDraft) -> Markup:
    offered: dict[str, list[tuple[object, str]]] = {}
    for each in numbers(saved.draft):
        offered.setdefault(each.owner, []).append((json.dumps(each.place), each.title))
    asked, here = saved.notes.get("vary") or {}, f"/scenarios/{saved.id}"
    menu = select([("", "—")], json.dumps(asked.get("place")), offered, name="place", data_do=f"{here}/vary")
    ends = (
        tag("label", "labelled", tag("span", "label", label), entry(asked[key], name=key))
        for key, label in (("low", _("From")), ("high", _("To")))
    )
    picker = tag("label", "inline", tag("span", "", _("Vary a value")), menu)
    return form(f"{here}/range", "varying", picker, (ends, submit(_("Draw"))) if asked else None)


@action("/scenarios/{id}/vary")
def vary(request: Request, number: int) -> None:
    with request.host.drafts.editing(number) as saved:
        found = next((n for n in numbers(saved.draft) if json.dumps(n.place) == request.text("place")), None)
        saved.notes["vary"] = found and {
            "place": list(found.place),
            "low": found.around[0],
            "high": found.around[1],
        }


@action("/scenarios/{id}/range")
def range_(request: Request, number: int) -> None:
    values = values_between(request.text("low"), request.text("high"))
    with request.host.drafts.editing(number) as saved:
        if asked := saved.notes.get("vary"):
            asked |= {"low": values[0], "high": values[-1]}


@job("/scenarios/{id}/curve")
def curve(request: Request, number: int) -> Work:
    saved, _scenario = _sound(request, number)
    if not (varied := _varied(saved)):
        raise out_of_date()
    values = values_between(saved.notes["vary"]["low"], saved.notes["vary"]["high"])
    return Work(_curve, (saved.draft.data, varied, values, _wishes(saved)))


def _curve(
    progress: Progress, data: Json, varied: Number, values: list[int], wishes: jobs.OddsOptions
) -> Iterator[Update]:
    draft, scenarios = Draft(data), []
    for value in values:
        copy = Draft(deepcopy(data))
        copy.type(varied.place, [], str(value))
        scenarios.append(copy.written())
    lines: tuple[list[Dot], list[Dot]] = [], []
    heads = [tag("th", "", side_mark(n), side.name) for n, side in enumerate(draft.sides())]
    rows = [tag("tr", "", tag("th", "", varied.label), heads)]
    for value, found in zip(values, jobs.curve(progress, scenarios, wishes), strict=True):
        rows.append(tag("tr", "", tag("th", "", str(value)), _cells(draft, value, found, lines)))
        chart = chance_chart(varied.title, lines, Axis(varied.title, values[0], values[-1]), marked=True)
        yield Update.of(curve=(chart, tag("div", "scrolls", tag("table", "", rows))))


def _cells(draft: Draft, value: int, found: Odds | str, lines: tuple[list[Dot], list[Dot]]) -> list[Any]:
    """A row of the curve's table. Its chances are added to the lines too."""
    if isinstance(found, str):
        return [tag("td", "note", sentence(draft.placed(InputError(found))[0][1]), colspan=2)]
    for dots, (side, chance) in zip(lines, found.wins.items(), strict=True):
        dots.append(Dot(value, chance, f"{value} · {side} {view.win_text(found, chance)}"))
    return [tag("td", "", view.win_text(found, chance)) for chance in found.wins.values()]
