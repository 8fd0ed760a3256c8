"""One kept army: what each unit has, who is in which unit, and how each stands."""

from collections.abc import Iterator

from markupsafe import Markup

from fracas.analysis.plan.matrix import cost_of, parties_of
from fracas.core.events import Json
from fracas.core.language import _, short_number
from fracas.core.plugins.army import Army, importer_of
from fracas.core.plugins.importer import beyond_left_out
from fracas.reading.charge import Party
from fracas.reading.deployments import proposed_keys
from fracas.service import kept_armies
from fracas.service.army_store import KeptArmy
from fracas.service.saved import checked_title
from fracas.web.routing import Done, Page, Request, action, address, out_of_date, page
from fracas.web.views.armies import armies_of
from fracas.web.views.controls import actions, button, entry, folded, link, select, upload
from fracas.web.views.markup import Content, tag
from fracas.web.views.notes import list_of_notes, refusing_in_form_words

_WIDEST = 20


@page("/armies/{id}")
def show(request: Request, number: int) -> Page:
    """`moving` names the character who has been picked up."""
    store, here = armies_of(request), f"/armies/{number}"
    army = kept_armies.deployed(store.open(number))
    moving = next((each for each in army.members if each["name"] == request.text("moving")), None)
    enemy = max(store.names().keys() - {number}, default=number)
    name = entry(
        army.name, "title", name="title", data_do=f"{here}/rename", aria_label=_("Name"), maxlength=100
    )
    tools = actions(
        upload(_("New export"), f"{here}/renew", "short"),
        button(_("Delete {name}", name=army.name), f"{here}/delete", "icon", "bin"),
    )
    heading = "⚠\ufe0e " + _.plural("{n} warning", "{n} warnings", len(army.warnings))
    content = (
        tag("h1", "spoken", army.name),
        tag("div", "page-heading", tag("div", "named", name), tools),
        actions(
            link(_("A charge"), f"{here}/charge/{enemy}", "primary"),
            link(_("Battle plan"), f"{here}/plan/{enemy}"),
        ),
        folded(heading, list_of_notes(army.rules, army.warnings)) if army.warnings else None,
        _placing(here, army, moving),
        tag("div", "gallery units side-0", (_party(here, army, each, moving) for each in parties_of(army))),
    )
    return Page(army.name, content)


def _placing(here: str, army: Army, moving: Json | None) -> Content:
    if not moving:
        has_heroes = any(map(army.rules.planner().is_character, army.members))
        return (
            tag("p", "note placing", _("Tap a character, and then a unit for him to join."))
            if has_heroes
            else None
        )
    alone = address(f"{here}/join", who=moving["name"])
    return tag(
        "div",
        "placing now",
        tag("b", "grows", _("Where does {who} go?", who=moving["name"])),
        button(_("On his own"), alone),
        link(_("Cancel"), here, data_close=True),
        role="status",
    )


def _party(here: str, army: Army, party: Party, moving: Json | None) -> Markup:
    unit, planner = party.unit, army.rules.planner()
    points = _("{points} points", points=short_number(cost_of(party))) if cost_of(party) else ""
    joining = None
    if moving and kept_armies.can_join(army, moving, unit):
        placing = address(f"{here}/join", who=moving["name"], unit=unit["name"])
        joining = button(_("Put {who} here", who=moving["name"]), placing, "primary")
    heroes = (_character(here, army, each, moving) for each in party.tables if planner.is_character(each))
    return tag(
        "section",
        "card unit",
        tag("div", "heading", tag("h2", "", unit["name"]), tag("span", "left", points)),
        joining,
        tag("div", "chips", heroes, _settings(here, army, party)),
        (_sheet(army, each) for each in party.tables),
        aria_label=unit["name"],
    )


def _character(here: str, army: Army, character: Json, moving: Json | None) -> Markup:
    name, is_moving = character["name"], moving == character
    is_proposed = importer_of(army.rules).host_key in proposed_keys(army.recruit(name))
    label = _("{name} (proposed)", name=name) if is_proposed else name
    to = here if is_moving else address(here, moving=name)
    return link(label, to, "chip hero", "flag", data_close=True, aria_current="true" if is_moving else None)


def _settings(here: str, army: Army, party: Party) -> Iterator[Markup]:
    """Its frontage, and what it picks from what it carries."""
    planner, unit, display = army.rules.planner(), party.unit, army.rules.display
    options: dict[str, list[tuple[object, str]]] = {}
    if (key := planner.frontage_key) in unit and planner.frontages(unit, party.characters):
        widest = max(unit[key], min(_WIDEST, planner.marks(unit).get("models", 1) + len(party.characters)))
        options[key] = [(width, str(width)) for width in range(1, widest + 1)]
    for key, carried in planner.choices(unit).items():
        if carried[1:]:
            options[key] = [(each, display.keywords().get(each, each)) for each in carried]
    for key, listed in options.items():
        setting = address(f"{here}/set", unit=unit["name"], key=key)
        menu = select(listed, unit.get(key, ""), name="value", data_do=setting)
        yield tag("label", "inline", tag("span", "label", display.labels().get(key, key)), menu)


def _sheet(army: Army, unit: Json) -> Content:
    """What is left out is always in view. All else is a tap away."""
    recruit, left_out = army.recruit(unit["name"]), unit.get("left_out", ())
    summary, *lines = importer_of(army.rules).describe(unit, army.rules.display) or [""]
    notes = list(beyond_left_out(unit.get("notes", ()), left_out))
    if recruit.irrelevant:
        notes.insert(0, _("No bearing on close combat: {names}.", names="; ".join(recruit.irrelevant)))
    details = (
        (tag("p", "listing", line) for line in lines),
        list_of_notes(army.rules, notes),
    )
    return (
        folded(_("{a}: {b}", a=unit["name"], b=summary), details),
        tag("p", "problem", _("Left out: {names}.", names="; ".join(left_out))) if left_out else None,
    )


@action("/armies/add")
def add(request: Request) -> Done:
    if not request.files:
        raise out_of_date()
    return Done(go=f"/armies/{kept_armies.keep(armies_of(request), KeptArmy.of('', request.files))}")


@action("/armies/{id}/renew")
def renew(request: Request, number: int) -> Done:
    if not request.files:
        raise out_of_date()
    kept_armies.renew(armies_of(request), number, request.files)
    return Done(notice=_("The new list is read, and your deployment is kept."))


@action("/armies/{id}/join")
def join(request: Request, number: int) -> Done:
    store = armies_of(request)
    rules = kept_armies.deployed(store.open(number)).rules
    with refusing_in_form_words(rules):
        kept_armies.change(
            store, number, request.text("who"), {importer_of(rules).host_key: request.text("unit")}
        )
    return Done(stay=f"/armies/{number}")


@action("/armies/{id}/set")
def set_(request: Request, number: int) -> None:
    value = request.number("value") if request.text("value").isdecimal() else request.text("value")
    store = armies_of(request)
    with refusing_in_form_words(kept_armies.deployed(store.open(number)).rules):
        kept_armies.change(store, number, request.text("unit"), {request.text("key"): value})


@action("/armies/{id}/rename")
def rename(request: Request, number: int) -> None:
    store = armies_of(request)
    store.save(store.open(number)._replace(name=checked_title(request.text("title"))))


@action("/armies/{id}/delete")
def delete(request: Request, number: int) -> Done:
    store = armies_of(request)
    said = tag("span", "grows", _("Removed: {name}", name=store.open(number).name))
    store.set_deleted(number, True)
    return Done(go="/", notice=(said, button(_("Undo"), f"/armies/{number}/restore", "", "undo")))


@action("/armies/{id}/restore")
def restore(request: Request, number: int) -> None:
    armies_of(request).set_deleted(number, False)
