"""The dialog that takes combatants from an army list or a pasted stat block."""

from contextlib import suppress

from markupsafe import Markup

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.reading.armies import read_army
from fracas.service import armies, kept_armies
from fracas.service.army_store import KeptArmy
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.enlisting import enlist
from fracas.service.drafts.messages import in_form_words
from fracas.service.drafts.store import SavedDraft
from fracas.service.drafts.values import stat_line, summary
from fracas.web.pages.scenarios.editing import editing
from fracas.web.pages.scenarios.setup import setup
from fracas.web.routing import Done, Page, Request, action, address, page
from fracas.web.views.armies import armies_of
from fracas.web.views.controls import (
    actions,
    button,
    dialog,
    folded,
    form,
    link,
    refusal,
    select,
    submit,
    upload,
)
from fracas.web.views.frame import title_of
from fracas.web.views.markup import Content, side_mark, tag

_FEW_WARNINGS = 3
_MOST_TRAITS = 8


@page("/scenarios/{id}/import")
def recruiting(request: Request, number: int) -> Page:
    saved, here = request.host.drafts.open(number), f"/scenarios/{number}"
    sides = [(each.id, each.name) for each in saved.draft.sides()]
    side = request.number("side") if request.text("side") else sides[0][0]
    hint = _("Paste a stat block, or rows from a spreadsheet")
    pasting = form(
        f"{here}/paste",
        "side",
        tag(
            "textarea",
            name="text",
            rows=3,
            maxlength=200_000,
            placeholder=hint,
            aria_label=hint,
            data_keep="paste",
        ),
        actions(submit(_("Read the text"), "", "paste"), upload(_("Choose files"), f"{here}/read")),
    )
    turning = select(sides, side, None, "grows", name="side", data_do=f"{here}/turn-to")
    kept = [("", _("Take from one of your armies…")), *armies_of(request).names().items()]
    content = (
        select(kept, name="army", classes="menu wide", data_do=f"{here}/take-army", aria_label=kept[0][1])
        if kept[1:]
        else None,
        pasting,
        tag(
            "p",
            "note",
            _("Files: a BattleScribe or New Recruit roster, a catalogue with its .gst, CSV or xlsx."),
        ),
        refusal(),
        tag("div", "side", _listed(saved, side)),
        actions(
            tag("label", "inline grows", tag("span", "", _("Add to")), turning),
            link(_("Done"), here, "primary", data_close=True),
            classes="foot",
        ),
    )
    return setup(request, number)._replace(dialog=dialog(_("Import or paste"), here, content))


def _listed(saved: SavedDraft, side: int) -> Content:
    if not (army := saved.notes.get("army")):
        return None
    enlisting, warnings = f"/scenarios/{saved.id}/enlist", army["warnings"]
    everyone = button(_("Add all"), address(enlisting, side=side), "quiet", "add")
    heading = "⚠\ufe0e " + _.plural("{n} warning", "{n} warnings", len(warnings))
    notes = tag("ul", "notes", (tag("li", "", in_form_words(saved.draft.rules, each)) for each in warnings))
    return (
        tag(
            "div", "heading", tag("h3", "grows", army["name"]), everyone if len(army["members"]) > 1 else None
        ),
        folded(heading, notes, open=len(warnings) <= _FEW_WARNINGS) if warnings else None,
        (_recruit(saved, table, n, side) for n, table in enumerate(army["members"])),
    )


def _recruit(saved: SavedDraft, table: Json, number: int, side: int) -> Markup:
    rules = saved.draft.rules
    alone = Draft.of({"system": rules.name, "side": [{rules.members: [table]}]})
    (part,) = alone.members()
    about = "\u2002".join(stat_line(part)), " · ".join(summary(alone, part)[:_MOST_TRAITS])
    sides = _sides_of(saved, number)
    marks = (
        tag("span", "", side_mark(n), role="img", aria_label=_("added"))
        for n, each in enumerate(saved.draft.sides())
        if each.id in sides
    )
    return tag(
        "div",
        "recruit",
        tag("div", "grows", tag("b", "", part.name), (tag("p", "note", each) for each in about)),
        tag("div", "", marks),
        button(
            _("Add: {what}", what=part.name),
            address(f"/scenarios/{saved.id}/enlist", side=side, member=number),
            "icon",
            "check" if side in sides else "add",
            disabled=side in sides,
        ),
    )


def _sides_of(saved: SavedDraft, member: int) -> set[int]:
    """Those in which a member of the list now stands."""
    tables = {table for own, table in saved.notes["army"].get("enlisted", ()) if own == member}
    return {each.parent.id for each in saved.draft.members() if each.id in tables and each.parent}


@action("/scenarios/{id}/turn-to")
def turn_to(request: Request, number: int) -> Done:
    return Done(stay=address(f"/scenarios/{number}/import", side=request.number("side")))


@action("/scenarios/{id}/paste")
def paste(request: Request, number: int) -> None:
    _keep(request, number, read_army(request.text("text")))


@action("/scenarios/{id}/read")
def read(request: Request, number: int) -> None:
    if request.files:
        _keep(request, number, armies.army_in(request.files))
        keep_list(request, request.files)


def keep_list(request: Request, files: dict[str, bytes]) -> None:
    """Among the user's armies, unless it is too large to be one, as a catalogue is."""
    with suppress(InputError):
        kept_armies.keep(armies_of(request), KeptArmy.of("", files))


@action("/scenarios/{id}/take-army")
def take_army(request: Request, number: int) -> None:
    _keep(request, number, kept_armies.deployed(armies_of(request).open(request.number("army"))))


def _keep(request: Request, number: int, army: Army) -> None:
    with editing(request, number) as saved:
        if army.rules is not (own := saved.draft.rules):
            names = {"other": title_of(army.rules), "own": title_of(own)}
            raise InputError(_("That is for another game: {other}, not {own}.", **names))
        saved.notes["army"] = armies.as_note(army)


@action("/scenarios/{id}/enlist")
def enlist_(request: Request, number: int) -> Done | None:
    """One member of the list, or else all of them. Nobody is added twice to one side."""
    with editing(request, number) as saved:
        army, side = saved.notes["army"], request.number("side")
        asked = [request.number("member")] if request.text("member") else range(len(army["members"]))
        if members := [each for each in asked if side not in _sides_of(saved, each)]:
            tables, names = [army["members"][n] for n in members], [each["name"] for each in army["members"]]
            added = enlist(saved.draft, side, tables, saved.notes.get("samples", ()), names)
            army.setdefault("enlisted", []).extend(zip(members, added, strict=True))
    return None if request.text("member") else Done(stay=f"/scenarios/{number}")
