"""The dialog that takes combatants from an army list or a pasted stat block."""

import asyncio
from collections.abc import Callable
from functools import partial

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.reading.armies import read_army
from fracas.service import armies
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.values import stat_line, summary
from fracas.web.pages.form import Form
from fracas.web.pages.markup import side_mark, tag
from fracas.web.pages.screen import sentence, title_of
from fracas.web.pages.widgets import Canvas, button, el, on_change, on_submit, select, text


class Recruiting:
    def __init__(self, form: Form, side: int) -> None:
        self._form, self._side, screen = form, side, form.screen
        with screen.dialog(_("Import or paste")) as self._dialog:
            with el("form", "side") as pasting:
                on_submit(pasting, screen.taking(self._paste))
                hint = _("Paste a stat block, or rows from a spreadsheet")
                el(
                    "textarea",
                    name="text",
                    rows=3,
                    maxlength=200_000,
                    placeholder=hint,
                    aria_label=hint,
                    data_keep="paste",
                )
                with el("div", "actions"):
                    button(_("Read the text"), None, "", "content_paste", type="submit")
                    screen.upload(_("Choose files"), self._upload)
            el(
                "p",
                "note",
                _("Files: a BattleScribe or New Recruit roster, a catalogue with its .gst, CSV or xlsx."),
            )
            self._problem = text("problem", role="alert")
            self._found = el("div", "side")
            with el("div", "actions foot"):
                with el("label", "inline grows"):
                    el("span", "", _("Add to"))
                    sides = [(each.id, each.name) for each in form.draft.sides()]
                    on_change(select(sides, side).classes("grows"), screen.taking(self._turn_to))
                button(_("Done"), self._dialog.close, "primary")
        self._list()

    def _turn_to(self, side: str) -> None:
        self._side = int(side)

    async def _paste(self, typed: dict[str, str]) -> None:
        await self._read(partial(read_army, typed["text"]))

    async def _upload(self, files: dict[str, bytes]) -> None:
        await self._read(partial(armies.army_in, files))

    async def _read(self, read: Callable[[], Army]) -> None:
        own = self._form.draft.rules
        try:
            army = await asyncio.to_thread(read)
            if army.rules is not own:
                raise InputError(
                    _(
                        "That is for another game: {other}, not {own}.",
                        other=title_of(army.rules),
                        own=title_of(own),
                    )
                )
        except InputError as error:
            self._problem.set_text(sentence(str(error)))
            return
        self._problem.set_text("")
        self._form.note(army=armies.as_note(army))
        self._list()

    def _list(self) -> None:
        if not (army := self._form.shelved.notes.get("army")):
            return
        screen, rules = self._form.screen, self._form.draft.rules
        with self._found.clear():
            with el("div", "heading"):
                el("h3", "grows", army["name"])
                if len(army["members"]) > 1:
                    button(_("Add all"), screen.doing(self._add, army["members"], None), "quiet", "add")
            if warnings := army["warnings"]:
                heading = _.plural("{n} warning", "{n} warnings", len(warnings))
                notes = tag("ul", "notes", (tag("li", "", each) for each in warnings))
                Canvas(
                    "",
                    tag(
                        "details",
                        "",
                        tag("summary", "", f"⚠\ufe0e {heading}"),
                        notes,
                        open="" if len(warnings) < 4 else None,
                    ),
                )
            for table in army["members"]:
                alone = Draft.of({"system": rules.name, "side": [{rules.members: [table]}]})
                (part,) = alone.members()
                with el("div", "recruit"):
                    about = "\u2002".join(stat_line(part)), " · ".join(summary(alone, part))
                    Canvas("grows", tag("b", "", part.name), (tag("p", "note", each) for each in about))
                    marks = Canvas("")
                    adding = screen.doing(self._add, [table], marks)
                    button(_("Add: {what}", what=part.name), adding, "icon", "add")

    def _add(self, tables: list[Json], marks: Canvas | None) -> None:
        self._form.change(lambda draft: armies.enlist(draft, self._side, tables))
        if marks:
            number = [each.id for each in self._form.draft.sides()].index(self._side)
            marks.set_content(
                marks.content + str(tag("span", "", side_mark(number), role="img", aria_label=_("added")))
            )
        else:
            self._dialog.close()
