"""A fight's log and standings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup

from fracas.analysis.advice.luck import Chance
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.service.jobs import ChancePoint
from fracas.web.routing import address
from fracas.web.views.controls import button
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, sentence, side_mark, tag, width
from fracas.wording.advice import chance_text
from fracas.wording.chances import percent
from fracas.wording.narration import saved_lines

_MOST_LINES = 400
_FEW = 4  # combatants, whose details fit on a phone's first screen
_RULE = re.compile(r"([A-Z][0-9]+(?:\.[0-9]+)?)")


def log(words: Words, events: list[Json], rules: str) -> Markup:
    """Each line has an id, by which the script knows which are new. A rule's number leads to `rules`."""
    first = max(0, len(events) - _MOST_LINES)
    lines = (
        tag("li", line.tone, line.text, _cited(line.rule, rules), id=f"line-{n}")
        for n, line in enumerate(saved_lines(words, events[first:]), first)
    )
    earlier = (
        tag("li", "note", _("Earlier lines are in the report, which can be downloaded.")) if first else None
    )
    return tag(
        "section",
        "card log",
        button(_("Show more of the log"), None, "icon quiet", "unfold", data_unfold=True),
        tag("div", "lines", tag("ol", "", earlier, lines, aria_live="polite"), tabindex=0),
        aria_label=_("Log"),
    )


def _cited(numbers: str, rules: str) -> Iterator[Content]:
    for number in _RULE.findall(numbers):
        label = _("Rule {number}", number=number)
        yield " ", tag("a", "cited", number, href=address(rules, number=number), aria_label=label)


def standings(words: Words, state: Json, sides: tuple[str, str], ruling: str | None) -> Markup:
    """With `ruling`, each combatant leads to the game master's actions on it."""
    everyone = state["combatants"]

    def column(number: int, side: str) -> Markup:
        rows = (
            _standing(words, name, each, ruling) for name, each in everyone.items() if each["side"] == side
        )
        return tag("div", f"side-{number}", tag("h3", "", side_mark(number), side), tag("ul", "plain", rows))

    return tag(
        "section",
        "card standings" + " crowded" * (len(everyone) > _FEW),
        button(_("Show more of the standings"), None, "icon quiet", "unfold", data_unfold=True),
        tag("div", "both", (column(*each) for each in enumerate(sides))),
        aria_label=_("Standings"),
    )


def _standing(words: Words, name: str, each: Json, ruling: str | None) -> Markup:
    is_out = each["fate"] != "standing"
    columns = (
        tag("span", "", f"{heading} ", tag("b", "", value))
        for heading, value in words.columns(each).items()
        if value
    )
    measure = tag("span", "measure", f"{sentence(words.term(each['measure']))} ")
    content = (
        tag(
            "div",
            "heading",
            tag("h4", "", name, tag("small", "badge", words.term(each["fate"])) if is_out else None),
            tag("span", "left", measure, tag("b", "", f"{each['remaining']}/{each['full']}")),
            icon("edit") if ruling else None,
        ),
        tag("div", "meter", tag("i", style=width(each["remaining"] / (each["full"] or 1)))),
        tag("p", "key", columns),
    )
    if ruling:
        row = tag("a", "", content, href=address(ruling, who=name), title=_("Change {name}", name=name))
    else:
        row = tag("div", "", content)
    return tag("li", "standing" + " out" * is_out, row)


def counted_on(points: Sequence[ChancePoint]) -> list[ChancePoint]:
    """Each encounter of an adventure starts its rounds afresh, but a chart's axis must not turn back."""
    counted, earlier = list(points[:1]), 0
    for before, point in pairwise(points):
        earlier += before.round * (point.round < before.round)
        counted.append(point._replace(round=earlier + point.round))
    return counted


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
