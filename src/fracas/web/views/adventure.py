"""An adventure's form, and its odds."""

from collections.abc import Collection, Iterator
from typing import Any

from markupsafe import Markup

from fracas.analysis.advice.guide import Guide
from fracas.analysis.result import Odds
from fracas.core.adventure.model import FULL
from fracas.core.language import _
from fracas.core.system import System
from fracas.service.adventures.draft import AdventureDraft
from fracas.service.drafts.draft import Part, Place
from fracas.service.drafts.fields import Field
from fracas.service.drafts.store import SavedDraft
from fracas.web.routing import address
from fracas.web.views.controls import actions, button
from fracas.web.views.form import Form, element_id
from fracas.web.views.markup import Content, side_mark, tag, width
from fracas.web.views.notes import list_of_notes
from fracas.web.views.odds import win_text
from fracas.wording.adventures import chance_with, guide_summary, score_name
from fracas.wording.chances import chance_in, method_of


class AdventureForm(Form):
    def __init__(
        self, saved: SavedDraft, problems: list[tuple[Place, str]], unfolded: Collection[str]
    ) -> None:
        super().__init__(saved, problems, unfolded=unfolded)
        assert isinstance(saved.draft, AdventureDraft)
        self._adventure = saved.draft

    def _do(self, edit: str, place: Place, **values: object) -> str:
        return address(f"/adventures/{self._id}/{edit}", table=place.table, key=place.key, **values)

    def _control(self, place: Place, field: Field, value: Any, at: list[int], **more: Any) -> Markup:
        """A score that is restored in full is shown in a spelling that the box also takes."""
        is_full = value == FULL and "." in field.key and not field.choices
        return super()._control(place, field, _("full") if is_full else value, at, **more)

    def html(self) -> Markup:
        root, encounters = self._draft.root, self._adventure.encounters()
        parts = (
            self._name(root, root.form.fields["title"], "title", _("Give this adventure a title")),
            self._party(self._draft.sides()[0]),
            [self._encounter(each, number, len(encounters)) for number, each in enumerate(encounters, 1)],
            actions(button(_("Add an encounter"), self._do("add", Place(0, "encounter")), "grows", "add")),
            tag(
                "section",
                "whole",
                tag("h2", "", _("In every fight")),
                tag("div", "card part", self._body(root, {"title", "side", "encounter"})),
            ),
        )
        return tag("div", "form", parts, self._problem(Place(0)))

    def last_encounter(self) -> Markup:
        """Alone, for a reader who has just come to it."""
        part = self._adventure.encounters()[-1]
        return tag("div", "form", self._encounter(part, 0, 0), self._problem(Place(0)))

    def _party(self, side: Part) -> Markup:
        name = self._name(side, side.form.fields["name"], "side-name", _("Name of the side"))
        return tag(
            "section",
            "side side-0",
            tag("div", "heading", side_mark(0), name),
            self._body(side, {"name"}),
            tag("p", "note", _("A score may be dice, such as 1D6+6.")) if self._rolls() else None,
            self._problem(Place(side.id)),
            aria_label=side.name,
        )

    def _rolls(self) -> bool:
        return bool((rules := self._draft.rules.adventures) and rules.rolled_keys)

    def _encounter(self, part: Part, number: int, count: int) -> Markup:
        place, name = Place(part.id), part.name
        tools = (
            button(
                _("Move {name} earlier", name=name),
                self._do("earlier", place),
                "icon quiet",
                "down",
                disabled=number == 1,
            ),
            button(
                _("Move {name} later", name=name),
                self._do("later", place),
                "icon quiet",
                "down",
                disabled=number == count,
            ),
            button(_("Remove {name}", name=name), self._do("remove", place), "icon quiet", "close"),
        )
        heading = (
            tag("b", "place", str(number)) if count else None,
            self._name(part, part.form.fields["name"], "side-name", _("Encounter")),
            tools if count else None,
        )
        has_change = any(key.startswith(("pass.", "fail.", "change.")) for key in part.values)
        return tag(
            "section",
            "side side-1 encounter",
            tag("div", "heading", heading),
            self._body(part, {"name"}),
            tag("p", "note", _("Write a gain or a loss as 4, -2, -1D6 or “full”.")) if has_change else None,
            self._problem(place),
            aria_label=name,
            id=element_id(self._id, place),
        )


def chance_to_finish(odds: Odds, is_final: bool) -> Content:
    chance = next(iter(odds.wins.values()))
    figure, plus_or_minus, margin = win_text(odds, chance).partition(" ±")
    return (
        tag(
            "div",
            "contender side-0",
            tag("span", "who", _("Chance to finish")),
            tag("strong", "", figure, tag("small", "", plus_or_minus + margin)),
        ),
        tag("div", "split", tag("span", "side-0", style=width(chance)), aria_hidden="true"),
        tag(
            "p", "verdict note" + " final" * is_final, method_of(odds) if is_final else _("A first estimate…")
        ),
    )


def charts(rules: System, odds: Odds) -> Iterator[Markup]:
    """Where the run ends, and the chance to finish by each rolled score."""
    if encounters := odds.encounters:
        worst = max(each.lost for each in encounters) or 1
        rows = (
            _row(each.name, each.lost / worst, chance_in(odds, each.lost) if each.lost else "–")
            for each in encounters
        )
        yield _chart(_("Where the adventure is lost"), 1, rows)
    for score, chances in odds.by_score.items():
        rows = (_row(str(value), each, chance_with(odds, score, value)) for value, each in chances.items())
        yield _chart(_("Chance to finish, by {score}", score=score_name(rules.words, score)), 0, rows)
    yield list_of_notes(rules, odds.assumptions)


def _chart(heading: str, side: int, rows: Iterator[Markup]) -> Markup:
    return tag("table", f"by-row side-{side}", tag("caption", "", heading), rows)


def _row(label: str, share: float, figure: str) -> Markup:
    bar = tag("div", "meter", tag("i", style=width(share)))
    return tag("tr", "", tag("th", "", label, scope="row"), tag("td", "bar", bar), tag("td", "", figure))


def guide(found: Guide) -> Content:
    headings, *rows = found.rows
    table = (
        tag("tr", "", (tag("th", "", each) for each in headings)),
        (tag("tr", "", (tag("td", "", cell) for cell in row)) for row in rows),
    )
    return (
        tag("h3", "", _("To keep beside the book")),
        tag("div", "scrolls", tag("table", "", table), tabindex=0),
        tag("ul", "notes", (tag("li", "", each) for each in (guide_summary(found), *found.notes))),
    )
