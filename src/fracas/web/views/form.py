"""A draft as a form, laid out as its system asks. pages/scenarios/editing.py takes its edits."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from markupsafe import Markup

from fracas.core.language import _
from fracas.service.drafts.draft import MOST_TEXT, Part, Place
from fracas.service.drafts.fields import Field, form_of
from fracas.service.drafts.gauges import what_is_left
from fracas.service.drafts.messages import in_form_words
from fracas.service.drafts.store import SavedDraft
from fracas.service.drafts.values import stat_line, summary, warnings_of
from fracas.web.routing import address
from fracas.web.views.controls import actions, button, entry, link, select
from fracas.web.views.markup import Content, joined, sentence, side_mark, tag

_SLIM = 3  # values in a stat line, for the two sides to fit abreast
_FEW = 3
_LONG = 30  # characters, past which a text gets several lines


def element_id(number: int, place: Place) -> str:
    return f"f{number}-{place.table}-{place.key}"


class Form:
    """`brief` leaves out all but the combatants' stat lines. `only` shows one combatant, by name.

    `fixed` tables cannot be renamed, copied or removed, and `hidden` keys are neither shown nor offered.
    In a large fight, only `unfolded` combatants are whole.
    """

    def __init__(
        self,
        saved: SavedDraft,
        problems: list[tuple[Place, str]],
        *,
        brief: bool = False,
        only: str | None = None,
        fixed: Collection[int] = (),
        hidden: Collection[str] = (),
        unfolded: Collection[str] = (),
    ) -> None:
        self._id, self._draft = saved.id, saved.draft
        self._brief, self._fixed, self._unfolded = brief, fixed, unfolded
        self._hidden = hidden
        members = saved.draft.members()
        self._only = next((each.id for each in members if each.name == only), None)
        self._is_slim = len(Part({}, saved.draft.members_form()).line) <= _SLIM
        self._folds = not self._is_slim and self._only is None and len(members) > _FEW
        self._problems = list(problems)  # those that have not yet been shown
        self._wrong = {place for place, _cause in problems}
        self._first = problems[0] if problems else None
        self._labels = saved.draft.rules.display.labels_in(saved.draft.written())

    def first_problem(self) -> Content:
        """With the way to it, for a part of the page that stays in view."""
        if not self._first:
            return None
        place, cause = self._first
        way = self._way_to(place, 0) or []
        is_of_a_side = place.table in [each.id for each in self._draft.sides()]
        text = sentence(_labelled(way if is_of_a_side else way[-2 if place.key else -1 :], cause))
        target = "tabletop" if place == Place(0) else element_id(self._id, Place(place.table))
        return button(text, None, "quiet to-problem", data_scroll_to=target)

    def _is_open(self, part: Part) -> bool:
        """Whether it, or anything within it, has been unfolded."""
        return any(str(each.id) in self._unfolded for each in self._draft.parts(part))

    def _is_wrong(self, part: Part, fields: list[Field]) -> bool:
        inner = {
            each.id for f in fields for top in self._draft.inside(part, f) for each in self._draft.parts(top)
        }
        own = {Place(part.id, field.key) for field in fields}
        return any(place in own or place.table in inner for place in self._wrong)

    def _unfolder(self, part: Part, words: list[str]) -> Markup:
        label = " · ".join(words) or _("More…")
        return button(label, self._do("unfold", Place(part.id)), "quiet fold", "down", aria_expanded="false")

    def _do(self, edit: str, place: Place, **values: object) -> str:
        return address(f"/scenarios/{self._id}/{edit}", table=place.table, key=place.key, **values)

    def html(self) -> Markup:
        root, is_whole = self._draft.root, not self._brief and self._only is None
        parts: list[Content] = []
        if is_whole and not self._fixed:
            parts.append(self._name(root, root.form.fields["title"], "title", _("Give this fight a title")))
        if self._only is not None:
            parts.append(self._card(self._draft.part(self._only)))
        else:
            sides = (self._side(number, side) for number, side in enumerate(self._draft.sides()))
            parts.append(tag("div", "sides" + " abreast" * self._is_slim, sides))
        if is_whole:
            body = self._body(root, {"title", "side", *(["rounds_fought"] if self._fixed else [])})
            parts.append(
                tag(
                    "section",
                    "whole",
                    tag("h2", "", _("The fight")),
                    tag("div", "card part", body),
                    id=element_id(self._id, Place(0)),
                )
            )
        return tag("div", "form brief" if self._brief else "form", parts, self._problem(Place(0)))

    def _side(self, number: int, side: Part) -> Markup:
        field = side.form.fields[self._draft.rules.members]
        name = self._name(side, side.form.fields["name"], "side-name", _("Name of the side"))
        has_more = side.form.fields.keys() - {"name", field.key}
        importing = address(f"/scenarios/{self._id}/import", side=side.id)
        return tag(
            "section",
            f"side side-{number}",
            tag("div", "heading", side_mark(number), name),
            self._body(side, {"name", field.key}) if has_more and not self._brief else None,
            [self._card(member) for member in self._draft.members(side)],
            self._problem(Place(side.id, field.key)),
            self._problem(Place(side.id)),
            actions(
                self._adder(side, field),
                None
                if self._brief or self._fixed
                else link(_("Import or paste"), importing, "quiet", "download"),
            ),
            aria_label=side.name,
            id=element_id(self._id, Place(side.id)),
        )

    def _adder(self, part: Part, field: Field) -> Iterator[Markup]:
        others = form_of(self._draft.rules, field.model).layout.others if field.model else {}
        for other, label in ((None, field.label), *enumerate(others)):
            adding = self._do("add", Place(part.id, field.key), other=other)
            yield button(label, adding, "quiet", "add", aria_label=_("Add: {what}", what=label))

    def _card(self, part: Part) -> Markup:
        assert part.field
        assert part.parent
        is_member = part.field.key == self._draft.rules.members and part.parent.parent is not None
        name, what, place = part.form.fields.get("name"), part.name or part.field.label, Place(part.id)
        heading = [None if is_member else tag("span", "kind", part.field.label)]
        if name:
            heading.append(self._name(part, name, "name", name.label))
        if part.field.kind == "tables" and name and not self._brief and part.id not in self._fixed:
            heading.append(button(_("Copy {name}", name=what), self._do("copy", place), "icon quiet", "copy"))
        is_last = is_member and len(part.parent.values[part.field.key]) == 1
        if not (is_member and part.id in self._fixed) and not (self._brief and is_last):
            heading.append(
                button(_("Remove {name}", name=what), self._do("remove", place), "icon quiet", "close")
            )
        folds = (is_member and self._folds) or part.form.layout.is_folded
        beyond_line = [field for field in part.form.fields.values() if field not in part.line]
        is_wrong = place in self._wrong or self._is_wrong(part, beyond_line)
        if folds and not is_wrong and not self._is_open(part):
            words = summary(self._draft, part)
            body: Content = (
                (self._stat_line(part), self._unfolder(part, words))
                if is_member
                else self._unfolder(part, [*stat_line(part), *words])
            )
        else:
            if (folds or part.form.layout.tucked) and self._is_open(part):
                heading.append(
                    button(_("Show less of {name}", name=what), self._do("fold", place), "icon quiet", "up")
                )
            body = self._body(part, {"name"})
        return tag(
            "div",
            "card part" if is_member else "part inner",
            tag("div", "heading", heading),
            self._problem(place, only_own=True),
            self._warning(part),
            body,
            self._problem(place),
            role="group",
            aria_label=what,
            id=element_id(self._id, place),
        )

    def _warning(self, part: Part) -> Content:
        if not (texts := warnings_of(part)):
            return None
        label = part.form.fields[part.form.layout.warning].label
        return tag("p", "warning", _("{a}: {b}", a=label, b="; ".join(texts)))

    def _name(self, part: Part, field: Field, classes: str, hint: str) -> Markup:
        place, value = Place(part.id, field.key), part.values.get(field.key, "")
        more = {"classes": classes, "placeholder": hint, "readonly": part.id in self._fixed}
        control = self._control(place, field, value, [], aria_label=field.label, **more)
        return tag("div", "named", control, self._problem(place))

    def _stat_line(self, part: Part) -> Content:
        if not (line := part.line):
            return None
        stats, problems = [], []
        for field in line:
            place, label = Place(part.id, field.key), self._label(part, field)
            box = self._box(part, field, **_keypad(part, field))
            stats.append(tag("label", "stat", tag("span", "", label), box))
            problems.append(self._problem(place, label))
        return tag("div", f"stat-line of-{len(line)}", stats), problems

    def _box(self, part: Part, field: Field, **more: Any) -> Content:
        """Once some of a value is lost, its box holds what is left, and a smaller one holds it in full."""
        place, value = Place(part.id, field.key), part.values.get(field.key, "")
        # A ruling's form holds what is left already.
        if self._fixed or (left := what_is_left(self._draft, part, field.key)) is None:
            return self._control(place, field, value, [], **more)
        label = self._label(part, field)
        full = self._control(place, field, value, [], aria_label=_("{score}, in full", score=label), **more)
        typing = self._do("type", place, left=1)
        now = entry(left, inputmode="numeric", aria_label=label, data_field=typing, disabled=not left)
        return now, tag("small", "in-full", "/", full)

    def _label(self, part: Part, field: Field) -> str:
        is_member = part.field and part.field.key == self._draft.rules.members
        return self._labels.get(field.key, field.label) if is_member else field.label

    def _body(self, part: Part, done: set[str]) -> Markup:
        form, line, done = part.form, part.line, {*done, *self._hidden}
        done |= {form.layout.warning, *form.layout.hidden.split()}
        rest = [field for field in form.fields.values() if field.key not in done and field not in line]
        always = [field for field in form.listed("" if self._brief else form.layout.shown) if field in rest]
        always += [field for field in rest if field.required and field not in always]
        shown = always + [field for field in rest if field not in always and field.key in part.values]
        tucked = [field for field in form.listed(form.layout.tucked) if field in shown]
        if self._is_open(part) or self._only is not None or self._is_wrong(part, tucked):
            tucked = []
        shown = [field for field in shown if field not in tucked]
        rest = [field for field in rest if field not in tucked]
        plain = (
            self._field(part, f, f not in always and f.kind not in ("flag", "rows"))
            for f in shown
            if not f.model
        )
        parts = [self._stat_line(part), tag("div", "fields", plain)]
        for field in shown:
            if field.model:
                parts += [self._card(inner) for inner in self._draft.inside(part, field)]
                parts.append(self._problem(Place(part.id, field.key)))
        if tucked and not self._brief:
            parts.append(self._unfolder(part, summary(self._draft, part, tucked)))
        if not self._brief:
            full = [f for f in shown if f.kind != "tables" and (not f.model or part.values.get(f.key))]
            adders = [field for field in always if field.model and field not in full]
            offered = [field for field in rest if field not in full and field not in adders]
            parts.append(actions([self._adder(part, field) for field in adders], self._more(part, offered)))
        return joined(parts)

    def _more(self, part: Part, offered: list[Field]) -> Content:
        if not offered:
            return None
        groups: dict[str, list[tuple[object, str]]] = {}
        left = dict.fromkeys(field.key for field in offered)
        for heading, keys in part.form.layout.groups.items():
            if own := [field for field in part.form.listed(keys) if left.pop(field.key, True) is None]:
                groups[heading] = [(field.key, field.label) for field in own]
        others = [("", _("More…")), *((key, part.form.fields[key].label) for key in left)]
        adding = self._do("add", Place(part.id))
        return select(others, "", groups, "menu", name="key", data_do=adding, aria_label=_("More…"))

    # One field

    def _problem(self, place: Place, label: str = "", *, only_own: bool = False) -> Markup:
        """A card has its own at its head, and at its foot whatever within it had no place of its own."""
        causes = []
        for problem in list(self._problems):
            own, cause = problem
            if own == place:
                causes.append(_("{a}: {b}", a=label, b=cause) if label else cause)
            elif not (place.key or only_own) and (way := self._way_to(own, place.table)) is not None:
                causes.append(_labelled(way, cause))
            else:
                continue
            self._problems.remove(problem)
        text = "\n".join(map(sentence, causes))
        return tag(
            "p",
            "problem",
            text,
            id=f"{element_id(self._id, place)}-problem" + "-own" * only_own,
            role="alert",
        )

    def _way_to(self, place: Place, table: int) -> list[str] | None:
        """The labels that lead from a table to a place, if that lies within it."""
        part = self._draft.part(place.table)
        way = [self._label(part, field)] if (field := part.form.fields.get(place.key)) else []
        while part.id != table:
            if not part.parent or not part.field:
                return None
            way, part = [part.name or part.field.label, *way], part.parent
        return way

    def _field(self, part: Part, field: Field, may_go: bool) -> Markup:
        place, value = Place(part.id, field.key), part.values.get(field.key, "")
        label = tag("span", "label", field.label)
        if field.kind in ("several", "pair", "rows"):
            inner = {"several": self._chips, "pair": self._pair, "rows": self._rows}[field.kind]
            held = tag(
                "div",
                "labelled",
                label,
                inner(place, field, value or []),
                role="group",
                aria_label=field.label,
            )
        else:
            held = tag("label", "labelled", label, self._box(part, field))
        removing = _("Remove {name}", name=field.label), self._do("remove", place)
        return tag(
            "div",
            f"field {field.kind}" + " single" * field.may_be_single,
            tag("div", "holds", held, button(*removing, "icon quiet small", "close") if may_go else None),
            self._problem(place),
            id=element_id(self._id, place),
        )

    def _pair(self, place: Place, field: Field, halves: list[Any]) -> Content:
        cells = (
            self._control(place, field.parts[half], given, [half], aria_label=f"{field.label} {half + 1}")
            for half, given in enumerate(halves or ["", ""])
        )
        return tag("div", "cells", cells)

    def _chips(self, place: Place, field: Field, picked: list[Any]) -> Content:
        labels, chips = dict(field.choices), []
        for value in picked:
            label, dropping = labels.get(value, str(value)), self._do("drop", place, choice=value)
            chips.append(button(label, dropping, "chip", "close", aria_label=_("Remove {name}", name=label)))
        if others := [(value, label) for value, label in field.choices if value not in picked]:
            named = {
                "name": "choice",
                "data_do": self._do("pick", place),
                "aria_label": _("Add: {what}", what=field.label),
            }
            chips.append(select([("", _("Add…")), *others], "", None, "menu", **named))
        return tag("div", "chips", chips)

    def _rows(self, place: Place, field: Field, rows: list[list[Any]]) -> Iterator[Content]:
        if field.key == "notes":
            rows = [
                [in_form_words(self._draft.rules, row[0], self._draft.part(place.table).form)] for row in rows
            ]
        for number, row in enumerate(rows):
            name = f"{field.label} {number + 1}"
            cells = (
                self._control(place, inner, given, [number, column], aria_label=f"{name}.{column + 1}")
                for column, (inner, given) in enumerate(zip(field.parts, row, strict=False))
            )
            removing = _("Remove {name}", name=name), self._do("remove", place, row=number)
            yield tag("div", "cells", cells, button(*removing, "icon quiet small", "remove"))
        yield button(_("Add a line"), self._do("add", place), "quiet", "add")

    def _control(self, place: Place, field: Field, value: Any, at: list[int], **more: Any) -> Markup:
        more |= {
            "data_field": self._do("type", place, at=json.dumps(at) if at else None),
            "aria_describedby": f"{element_id(self._id, place)}-problem",
            "aria_invalid": "true" if place in self._wrong else None,
        }
        if field.kind == "flag":
            return tag("input", type="checkbox", checked=bool(value), **more)
        if field.kind == "choice":
            blank = [("", "—")] if field.default is None else []
            return select([*blank, *field.choices], field.default if value == "" else value, **more)
        if field.kind == "name":
            offered = {each.id for each in self._draft.offered(self._draft.part(place.table), field)}
            named = (e for e in self._draft.named_by(field) if e.id in offered or value == {"id": e.id})
            options = [("", "—"), *((f"#{each.id}", each.name) for each in named)]
            options += [(value, value)] if isinstance(value, str) and value else []
            return select(options, f"#{value['id']}" if isinstance(value, dict) else value, **more)
        if at and field.kind == "text" and len(str(value)) > _LONG:
            return tag("textarea", "", value, rows=2, maxlength=MOST_TEXT, **more)
        is_whole = field.kind == "number" and field.least is not None and field.least >= 0
        hints: dict[str, Any] = {"inputmode": "decimal" if is_whole else None}
        hints |= {} if field.default is None else {"placeholder": _shown(field.default)}
        return entry(_shown(value), **hints | more)


def _keypad(part: Part, field: Field) -> dict[str, str]:
    """A box that may take dice or a unit calls up digits while it holds only digits."""
    holds_digits = _shown(part.values.get(field.key, "")).isdecimal()
    return {"inputmode": "decimal"} if field.least is None and holds_digits else {}


def _labelled(way: list[str], cause: str) -> str:
    return _("{a}: {b}", a=way[0], b=_labelled(way[1:], cause)) if way else cause


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
