"""A draft as a form, laid out as its system asks."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from fracas.core.language import _
from fracas.service.drafts.draft import MOST_TEXT, Checked, Draft, Part, Place
from fracas.service.drafts.fields import Field, form_of
from fracas.service.drafts.store import SavedDraft
from fracas.service.drafts.values import summary
from fracas.web.pages.markup import side_mark
from fracas.web.pages.screen import Screen, sentence
from fracas.web.pages.widgets import Canvas, button, el, entry, fill_select, on_pick, select, text

_SLIM = 3  # values in a stat line, for the two sides to fit abreast
_FEW = 3
_LONG = 30  # characters, past which a text gets several lines


class Form:
    """`brief` leaves out all but the combatants' stat lines. `only` shows one combatant, by name."""

    def __init__(
        self,
        screen: Screen,
        shelved: SavedDraft,
        on_checked: Callable[[Checked], None] | None = None,
        *,
        brief: bool = False,
        only: str | None = None,
        fixed: frozenset[int] = frozenset(),
        recruit: Callable[["Form", int], object] | None = None,
    ) -> None:
        self.screen, self.shelved = screen, shelved
        self._on_checked, self._brief, self._fixed, self._recruit = on_checked, brief, fixed, recruit
        self._only = next((each.id for each in shelved.draft.members() if each.name == only), None)
        sheet = form_of(shelved.draft.rules, shelved.draft.member_model())
        self._is_slim = len(Part({}, sheet).line) <= _SLIM
        # In a large fight, each combatant starts as a stat line and a summary.
        self._folds = not self._is_slim and self._only is None and len(shelved.draft.members()) > _FEW
        self._unfolded: set[int] = set()
        self._removed: ui.element | None = None
        self._problems: dict[Place, TextElement] = {}
        self._controls: dict[Place, list[ui.element]] = {}
        self._name_lists: list[Callable[[], None]] = []
        self._box = el("div", "form brief" if brief else "form")
        screen.forms[shelved.id] = self
        screen.watch(("draft", shelved.id), self._catch_up)
        self._names = self._names_now()
        self.take(shelved, is_shown=False)

    @property
    def draft(self) -> Draft:
        return self.shelved.draft

    def take(self, shelved: SavedDraft, *, is_shown: bool) -> None:
        """`is_shown` if the fields already hold what has changed."""
        is_shown = is_shown and shelved.revision == self.shelved.revision + 1
        self.shelved = shelved
        if self._removed and not self._removed.is_deleted:
            self._removed.delete()
        if self._box.is_deleted:
            return
        if not is_shown:
            self._build()
        elif self._names != self._names_now():
            for refill in self._name_lists:
                refill()
        self._names = self._names_now()
        if self._on_checked:
            self.screen.start(("check", shelved.id), self._check)

    def change(self, edit: Callable[[Draft], Place | None]) -> None:
        """Changes the form's shape, and moves the keyboard to whatever that added."""
        with self.screen.shelf.editing(self.shelved.id) as shelved:
            added = edit(shelved.draft)
        if added:
            self._unfolded.add(added.table)
        self.take(shelved, is_shown=False)
        if added:
            self.screen.tell_browser("focus", self._id(added))

    def _remove(self, table: int, what: str) -> None:
        """It can be put back until anything else is changed."""
        kept = deepcopy(self.draft.data)
        self.change(lambda draft: draft.remove(Place(table)))
        with self._box, el("div", "removed", role="status") as self._removed:
            el("span", "grows", _("Removed: {name}", name=what))
            button(_("Undo"), self._changing(Draft.become, kept), "", "undo")

    def note(self, **notes: Any) -> None:
        with self.screen.shelf.editing(self.shelved.id) as shelved:
            shelved.notes |= notes
        self.take(shelved, is_shown=True)

    def _names_now(self) -> list[str]:
        return [each.name for each in (*self.draft.sides(), *self.draft.members())]

    async def _catch_up(self) -> None:
        shelf, number = self.screen.shelf, self.shelved.id
        if self._box.is_deleted:  # its dialog has been closed
            self.screen.stop(("draft", number))
        elif (await asyncio.to_thread(shelf.revision, number) or 0) > self.shelved.revision:
            self.take(shelf.open(number), is_shown=False)

    async def _check(self) -> None:
        checked = await asyncio.to_thread(self.draft.checked)
        self.mark(checked.problems)
        if self._on_checked:
            self._on_checked(checked)

    def mark(self, problems: list[tuple[Place, str]]) -> None:
        """Puts each problem beside its field, or else on the nearest card that is shown."""
        found: dict[Place, list[str]] = {}
        for place, cause in problems:
            part = self.draft.part(place.table)
            slot = part.form.fields.get(place.key)
            if slot and (place not in self._problems or slot in part.line):
                cause = _("{a}: {b}", a=slot.label, b=cause)
            shown = place if place in self._problems else Place(part.id)
            while shown not in self._problems and part.parent and part.field:
                cause = _("{a}: {b}", a=part.name or part.field.label, b=cause)
                part = part.parent
                shown = Place(part.id)
            found.setdefault(shown, []).append(sentence(cause))
        for place, line in self._problems.items():
            line.set_text("\n".join(found.get(place, ())))
            for control in self._controls.get(place, ()):
                if (wrong := str(place in found).lower()) != control.props.get("aria-invalid", "false"):
                    control.props["aria-invalid"] = wrong

    def _id(self, place: Place) -> str:
        return f"f{self.shelved.id}-{place.table}-{place.key}"

    def _changing(self, edit: Callable[..., Place | None], *arguments: Any) -> Callable[[], None]:
        return self.screen.doing(self.change, lambda draft: edit(draft, *arguments))

    # The whole

    def _build(self) -> None:
        self._problems, self._controls, self._name_lists = {}, {}, []
        root, is_whole = self.draft.root, not self._brief and self._only is None
        with self._box.clear():
            if is_whole and not self._fixed:
                self._name(root, root.form.fields["title"], "title", _("Give this fight a title"))
            if self._only is not None:
                self._card(self.draft.part(self._only))
            else:
                with el("div", "sides" + " abreast" * self._is_slim):
                    for number, side in enumerate(self.draft.sides()):
                        self._side(number, side)
            if is_whole:
                with el("section", "whole"):
                    el("h2", "", _("The fight"))
                    with el("div", "card part"):
                        self._body(root, {"title", "side", *(["rounds_fought"] if self._fixed else [])})
            self._problem(Place(0))

    def _side(self, number: int, side: Part) -> None:
        slot = side.form.fields[self.draft.rules.members]
        with el("section", f"side side-{number}", aria_label=side.name):
            with el("div", "heading"):
                Canvas("", side_mark(number))
                self._name(side, side.form.fields["name"], "side-name", _("Name of the side"))
            if not self._brief and side.form.fields.keys() - {"name", slot.key}:
                self._body(side, {"name", slot.key})
            for member in self.draft.members(side):
                self._card(member)
            self._problem(Place(side.id, slot.key))
            self._problem(Place(side.id))
            with el("div", "actions"):
                self._adder(side, slot)
                if self._recruit:
                    button(
                        _("Import or paste"),
                        self.screen.doing(self._recruit, self, side.id),
                        "quiet",
                        "download",
                    )

    def _adder(self, part: Part, slot: Field) -> None:
        adding = self._changing(Draft.add, Place(part.id, slot.key))
        button(slot.label, adding, "quiet", "add", aria_label=_("Add: {what}", what=slot.label))

    def _card(self, part: Part) -> None:
        assert part.field
        assert part.parent
        is_member = part.field.key == self.draft.rules.members and part.parent.parent is not None
        name, what = part.form.fields.get("name"), part.name or part.field.label
        look = "card part" if is_member else "part inner"
        with el("div", look, role="group", aria_label=what, id=self._id(Place(part.id))):
            with el("div", "heading"):
                if not is_member:
                    el("span", "kind", part.field.label)
                if name:
                    self._name(part, name, "name", name.label)
                if part.field.kind == "tables" and name and not self._brief and self._only != part.id:
                    button(
                        _("Copy {name}", name=what),
                        self._changing(Draft.copy, part.id),
                        "icon quiet",
                        "content_copy",
                    )
                is_last = is_member and len(part.parent.values[part.field.key]) == 1
                if not (is_member and part.id in self._fixed) and not (self._brief and is_last):
                    removing = self.screen.doing(self._remove, part.id, what)
                    button(_("Remove {name}", name=what), removing, "icon quiet", "close")
            if is_member and self._folds and part.id not in self._unfolded:
                self._stat_line(part)
                label = " · ".join(summary(self.draft, part)) or _("More…")
                button(label, self.screen.doing(self._unfold, part.id), "quiet fold", "expand_more")
            else:
                self._body(part, {"name"})
            self._problem(Place(part.id))

    def _name(self, part: Part, slot: Field, classes: str, hint: str) -> None:
        place = Place(part.id, slot.key)
        with el("div", "named"):
            is_fixed = part.id in self._fixed or None
            self._control(
                place, slot, part.values.get(slot.key, ""), [], placeholder=hint, readonly=is_fixed
            ).classes(classes).props["aria-label"] = slot.label
            self._problem(place)

    def _unfold(self, table: int) -> None:
        self._unfolded.add(table)
        self.take(self.shelved, is_shown=False)
        self.screen.tell_browser("focus", self._id(Place(table)))

    def _stat_line(self, part: Part) -> list[Field]:
        line = part.line
        if line:
            with el("div", f"stat-line of-{len(line)}"):
                for slot in line:
                    with el("label", "stat"):
                        el("span", "", slot.label)
                        self._control(Place(part.id, slot.key), slot, part.values.get(slot.key, ""), [])
            for slot in line:
                self._problem(Place(part.id, slot.key))
        return line

    def _body(self, part: Part, done: set[str]) -> None:
        sheet, layout, line = part.form, part.form.layout, self._stat_line(part)
        rest = [slot for slot in sheet.fields.values() if slot.key not in done and slot not in line]
        always = [slot for slot in sheet.listed("" if self._brief else layout.shown) if slot in rest]
        always += [slot for slot in rest if slot.required and slot not in always]
        shown = always + [slot for slot in rest if slot not in always and slot.key in part.values]
        with el("div", "fields"):
            for slot in shown:
                if not slot.model:
                    self._field(part, slot, may_go=slot not in always and slot.kind not in ("flag", "rows"))
        for slot in shown:
            if slot.model:
                for inner in self.draft.inside(part, slot):
                    self._card(inner)
                self._problem(Place(part.id, slot.key))
        if not self._brief:
            full = [s for s in shown if s.kind != "tables" and (not s.model or part.values.get(s.key))]
            adders = [slot for slot in always if slot.model and slot not in full]
            with el("div", "actions"):
                for slot in adders:
                    self._adder(part, slot)
                self._more(part, [slot for slot in rest if slot not in full and slot not in adders])

    def _more(self, part: Part, offered: list[Field]) -> None:
        groups: dict[str, list[tuple[object, str]]] = {}
        left = dict.fromkeys(slot.key for slot in offered)
        for heading, keys in part.form.layout.groups.items():
            if own := [slot for slot in part.form.listed(keys) if left.pop(slot.key, True) is None]:
                groups[heading] = [(slot.key, slot.label) for slot in own]
        if offered:
            others = [("", _("More…")), *((key, part.form.fields[key].label) for key in left)]
            menu = select(others, "", groups, aria_label=_("More…")).classes("menu")
            on_pick(
                menu,
                self.screen.taking(lambda key: self.change(lambda draft: draft.add(Place(part.id, key)))),
            )

    # One field

    def _problem(self, place: Place) -> None:
        self._problems[place] = text("problem", id=f"{self._id(place)}-problem", role="alert")

    @contextmanager
    def _framed(self, place: Place, slot: Field, may_go: bool) -> Iterator[None]:
        with el("div", f"field {slot.kind}" + " single" * slot.may_be_single, id=self._id(place)):
            with el("div", "holds"):
                yield
                if may_go:
                    removing = self._changing(Draft.remove, place)
                    button(_("Remove {name}", name=slot.label), removing, "icon quiet small", "close")
            self._problem(place)

    def _field(self, part: Part, slot: Field, may_go: bool) -> None:
        place, value = Place(part.id, slot.key), part.values.get(slot.key, "")
        is_plain = slot.kind not in ("pair", "rows", "several")
        named: dict[str, Any] = {} if is_plain else {"role": "group", "aria_label": slot.label}
        with self._framed(place, slot, may_go), el("label" if is_plain else "div", "labelled", **named):
            el("span", "label", slot.label)
            if is_plain:
                self._control(place, slot, value, [])
            elif slot.kind == "several":
                self._chips(place, slot, value or [])
            elif slot.kind == "pair":
                with el("div", "cells"):
                    for half, given in enumerate(value or ["", ""]):
                        self._control(
                            place, slot.parts[half], given, [half], aria_label=f"{slot.label} {half + 1}"
                        )
            else:
                self._rows(place, slot, value or [])

    def _chips(self, place: Place, slot: Field, picked: list[Any]) -> None:
        labels = dict(slot.choices)
        with el("div", "chips"):
            for value in picked:
                label = labels.get(value, str(value))
                dropping = self._changing(Draft.pick, place, str(value), False)
                button(label, dropping, "chip", "close", aria_label=_("Remove {name}", name=label))
            if others := [(value, label) for value, label in slot.choices if value not in picked]:
                menu = select([("", _("Add…")), *others], aria_label=_("Add: {what}", what=slot.label))

                def pick(draft: Draft, choice: str) -> Place:
                    draft.pick(place, choice, True)
                    return place

                on_pick(
                    menu.classes("menu"), self.screen.taking(lambda x: self.change(partial(pick, choice=x)))
                )

    def _rows(self, place: Place, slot: Field, rows: list[list[Any]]) -> None:
        for number, row in enumerate(rows):
            with el("div", "cells"):
                for column, (inner, given) in enumerate(zip(slot.parts, row, strict=False)):
                    label = f"{slot.label} {number + 1}.{column + 1}"
                    self._control(place, inner, given, [number, column], aria_label=label)
                removing = self._changing(Draft.remove, place, number)
                button(
                    _("Remove {name}", name=f"{slot.label} {number + 1}"),
                    removing,
                    "icon quiet small",
                    "remove",
                )
        button(_("Add a line"), self._changing(Draft.add, place), "quiet", "add")

    def _control(self, place: Place, slot: Field, value: Any, at: list[int], **more: Any) -> ui.element:
        more |= {
            "data_field": json.dumps([self.shelved.id, *place, at]),
            "aria_describedby": f"{self._id(place)}-problem",
        }
        if slot.kind == "flag":
            control = el("input", type="checkbox", defaultChecked=bool(value), **more)
        elif slot.kind == "choice":
            blank = [("", "—")] if slot.default is None else []
            control = select([*blank, *slot.choices], slot.default if value == "" else value, **more)
        elif slot.kind == "name":
            control = el("select", **more)
            self._name_lists.append(partial(self._list_names, control, place, slot, at))
            self._name_lists[-1]()
        else:
            is_whole = slot.kind == "number" and slot.least is not None and slot.least >= 0
            hint = {} if slot.default is None else {"placeholder": _shown(slot.default)}
            if at and slot.kind == "text" and len(str(value)) > _LONG:
                control = el("textarea", defaultValue=value, rows=2, maxlength=MOST_TEXT, **more)
            else:
                control = entry(_shown(value), inputmode="decimal" if is_whole else None, **hint | more)
        self._controls.setdefault(place, []).append(control)
        return control

    def _list_names(self, control: ui.element, place: Place, slot: Field, at: list[int]) -> None:
        value = self.draft.part(place.table).values.get(place.key, "")
        value = value[at[0]][at[1]] if at else value
        options = [("", "—"), *((f"#{each.id}", each.name) for each in self.draft.named_by(slot))]
        if isinstance(value, str) and value:
            options.append((value, value))
        with control.clear():
            fill_select(options, f"#{value['id']}" if isinstance(value, dict) else value)


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
