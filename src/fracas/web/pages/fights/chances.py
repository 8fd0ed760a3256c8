"""The long work of a fight's page: each option's chance, and the line of the first side's chance."""

from collections.abc import Iterator

from markupsafe import Markup

from fracas.analysis.advice.comparison import Advice
from fracas.analysis.advice.luck import Chance
from fracas.analysis.odds import Progress
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.service import jobs
from fracas.service.fights import FightView
from fracas.systems import system_named
from fracas.web.routing import Request, Update, Work, address, fingerprint, job, out_of_date
from fracas.web.views import fight as view
from fracas.web.views.charts import Axis, Dot, chance_chart
from fracas.web.views.controls import folded
from fracas.web.views.live import filled_by, live, stop_button
from fracas.web.views.markup import Content, sentence, tag, width
from fracas.web.views.notes import list_of_notes
from fracas.wording.advice import advice_notes, difference_heading, difference_in, verdict, win_of
from fracas.wording.narration import option_label

OPTIONS_AT_FIRST = 6


@job("/fights/{id}/advice")
def advice(request: Request, number: int) -> Work:
    fight = request.host.fights.view(number)
    if fight.revision != request.number("revision") or not fight.pending:
        raise out_of_date()
    return Work(_advise, (fight.record, list(fight.pending.options)))


def _advise(progress: Progress, record: Json, options: list[str]) -> Iterator[Update]:
    rules = system_named(record["system"])
    words = rules.words
    for found, is_final in jobs.pending_advice(progress, record):
        best = [each.option for each in found.level] if is_final and len(found.level) < len(options) else []
        parts: dict[str, Content] = {}
        for each in found.options:
            chance, plus_or_minus, margin = win_of(found, each).partition(" ±")
            star = tag("span", "star", "★", role="img", aria_label=_("best")) if each.option in best else None
            parts[f"option_{options.index(each.option)}"] = (
                tag("b", "", star, chance, tag("small", "", plus_or_minus + margin)),
                tag("i", "share", style=width(each.odds.wins[found.side])),
            )
        if is_final:
            notes = list_of_notes(rules, advice_notes(found))
            parts["advice"] = folded(verdict(words, found), notes), _differences(words, found)
        yield Update.of(None, **parts)


def _differences(words: Words, found: Advice) -> Content:
    """Under the buttons, so that its arrival moves none of them."""
    figures = found.differences[:2]
    if not figures or len(found.options) > OPTIONS_AT_FIRST:
        return None
    headings = (tag("th", "", difference_heading(words, found, each)) for each in figures)
    rows = (
        tag(
            "tr",
            "",
            tag("th", "", sentence(option_label(words, found.prompt, each.option))),
            (tag("td", "", difference_in(each, figure)) for figure in figures),
        )
        for each in found.options
    )
    return tag("div", "scrolls note", tag("table", "", tag("tr", "", tag("td"), headings), rows))


def _heading(side: str) -> str:
    return _("Chance to win for {side}", side=side)


def card(fight: FightView) -> Markup:
    heading, following = (
        _heading(fight.sides[0]),
        address(f"/fights/{fight.id}/line", revision=fight.revision),
    )
    return tag(
        "section",
        "card line side-0",
        tag("div", "heading", tag("h2", "", heading), stop_button(), filled_by("line", "chance-now", "now")),
        live("line", following, "", tag("p", "note", _("Working out the odds…"))),
        aria_label=heading,
    )


@job("/fights/{id}/line")
def line(request: Request, number: int) -> Work:
    """The memo keeps the points that are known, each with a fingerprint of the moves that led to it."""
    fight = request.host.fights.view(number)
    try:
        known = [
            jobs.ChancePoint(position, round, Chance(*chance), cause)
            for mark, (position, round, chance, cause) in request.memo or ()
            if mark == _mark(fight.record, position)
        ]
    except (TypeError, ValueError):
        known = []
    return Work(_follow, (fight.record, fight.sides[0], known))


def _mark(record: Json, position: int) -> str:
    return fingerprint(position, record["seed"], record["journal"][:position])


def _follow(progress: Progress, record: Json, side: str, known: list[jobs.ChancePoint]) -> Iterator[Update]:
    points = {each.position: (_mark(record, each.position), each) for each in known}
    for point in jobs.chance_line(progress, record, set(points)):
        points[point.position] = _mark(record, point.position), point
        memo = [points[position] for position in sorted(points)]
        shown = view.counted_on([point for _fingerprint, point in memo])
        now = view.chance_now(shown[-1].chance, record["state"]["finished"])
        yield Update.of(memo, line=_chart(record, side, shown), chance_now=now)


def _chart(record: Json, side: str, points: list[jobs.ChancePoint]) -> Content:
    finished, dots = record["state"]["finished"], []
    for x, each in zip(view.along_the_rounds(points, finished), points, strict=True):
        chance = view.chance_now(each.chance, finished and each is points[-1])
        dots.append(Dot(x, each.chance.value, f"{chance}\n{each.cause}".strip()))
    axis = Axis(system_named(record["system"]).words.rounds(), points[0].round, points[-1].round + 1)
    basis = _("With the tactics choosing from here on.")
    if any(each.chance.error for each in points):
        basis += " " + _("± gives the 95% interval of a sampled chance.")
    return chance_chart(_heading(side), [dots], axis), tag("p", "note", basis)
