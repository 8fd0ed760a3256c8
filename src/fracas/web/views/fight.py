"""A fight's log and standings."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from fracas.analysis.advice.luck import Chance
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.service.jobs import ChancePoint
from fracas.web.routing import address
from fracas.web.views.controls import button
from fracas.web.views.markup import Content, sentence, side_mark, tag, width
from fracas.wording.advice import chance_text
from fracas.wording.chances import percent
from fracas.wording.narration import saved_lines

_MOST_LINES = 400


def log(words: Words, events: list[Json]) -> Content:
    """Each line has an id, by which the script knows which are new."""
    first = max(0, len(events) - _MOST_LINES)
    lines = (
        tag(
            "li",
            line.tone,
            line.text,
            tag("small", "", f" {line.rule}") if line.rule else None,
            id=f"line-{n}",
        )
        for n, line in enumerate(saved_lines(words, events[first:]), first)
    )
    earlier = (
        tag("li", "note", _("Earlier lines are in the report, which can be downloaded.")) if first else None
    )
    return tag("ol", "", earlier, lines, aria_live="polite")


def standings(words: Words, state: Json, sides: tuple[str, str], ruling: str | None) -> Iterator[Markup]:
    for number, side in enumerate(sides):
        rows = (
            _standing(words, name, each, ruling)
            for name, each in state["combatants"].items()
            if each["side"] == side
        )
        yield tag("div", f"side-{number}", tag("h3", "", side_mark(number), side), tag("ul", "plain", rows))


def _standing(words: Words, name: str, each: Json, ruling: str | None) -> Markup:
    is_out = each["fate"] != "standing"
    label = _("Change {name}", name=name)
    columns = (
        tag("span", "", f"{heading} ", tag("b", "", value))
        for heading, value in words.columns(each).items()
        if value
    )
    return tag(
        "li",
        "standing" + " out" * is_out,
        tag(
            "div",
            "grows",
            tag(
                "div",
                "heading",
                tag("h4", "", name, tag("small", "badge", words.term(each["fate"])) if is_out else None),
                tag(
                    "span",
                    "left",
                    f"{sentence(words.term(each['measure']))} ",
                    tag("b", "", f"{each['remaining']}/{each['full']}"),
                ),
            ),
            tag("div", "meter", tag("i", style=width(each["remaining"] / (each["full"] or 1)))),
            tag("p", "key", columns),
        ),
        button(label, address(ruling, who=name), "icon quiet", "edit") if ruling else None,
    )


def along_the_rounds(points: Sequence[ChancePoint], finished: bool) -> list[float]:
    """Where each point lies on an axis of rounds. Those of one round are evenly spread."""
    places = [float(each.round) for each in points if not each.cause]  # the start
    for number, group in groupby(points[len(places) :], key=lambda each: each.round):
        count = len(list(group))
        parts = count + (number == points[-1].round and not finished)
        places += [round(number + n / parts, 3) for n in range(1, count + 1)]
    return places


def chance_now(chance: Chance, settled: bool) -> str:
    """A result that was never or always sampled is given by its bound."""
    if chance.error and chance.value in (0, 1):
        return f">{percent(1 - chance.error)}" if chance.value else f"<{percent(chance.error)}"
    return chance_text(chance, settled)
