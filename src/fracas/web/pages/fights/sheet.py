"""The adventure sheet: the party's scores and supplies, and the encounter that comes next."""

from collections.abc import Iterator

from markupsafe import Markup

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.game_master import ActionGroup
from fracas.referee.referee import Referee
from fracas.service.adventures import sheet
from fracas.service.drafts.draft import Part
from fracas.service.drafts.values import stat_line
from fracas.service.fights import FightView
from fracas.service.game_master import groups_of
from fracas.web.pages.fights.moves import make, move_address
from fracas.web.routing import Request, action, address, out_of_date
from fracas.web.views.controls import actions, button, entry, folded, form, link, refusal, submit
from fracas.web.views.markup import Content, side_mark, tag


def is_between_fights(fight: FightView) -> bool:
    return sheet.is_adventure(fight.record) and fight.state["adventure"]["stage"] != "fight"


def card(fight: FightView, referee: Referee) -> Markup:
    party = fight.record["latest"]["side"][0][fight.rules.members]
    return tag(
        "section",
        "card sheet moves side-0" + " between" * is_between_fights(fight),
        (_member(fight, referee, each) for each in party),
        _ahead(fight),
        aria_label=_("Adventure sheet"),
    )


def _member(fight: FightView, referee: Referee, member: Json) -> Markup:
    who, is_open = member["name"], bool(fight.pending) or referee.may_go_on
    fate = fight.state["combatants"][who]["fate"]
    badge = None if fate == "standing" else tag("small", "badge", fight.rules.words.term(fate))
    line = [field.label for field in Part(member, sheet.member_form(fight.rules)).line]
    groups = sorted(
        enumerate(groups_of(referee, who)),
        key=lambda each: line.index(each[1].title) if each[1].title in line else len(line),
    )
    scores = (
        _score(fight, who, *each, is_open) for each in groups if each[1].now and len(each[1].actions) > 1
    )
    # At a rest, the prompt offers the same, with the chance that each gives.
    reads_on = referee.may_go_on and sheet.is_open_ended(fight.record) and not badge
    master = fight.rules.display.game_master()
    rests, hero = master.rests(member) if reads_on else [], master.new_hero()
    taking = (
        tag(
            "button",
            "button",
            tag("span", "", each.label),
            tag("small", "", each.note),
            type="button",
            data_do=move_address(fight, "rest", who=who, way=number),
            disabled=not each.is_possible,
        )
        for number, each in enumerate(rests)
    )
    ruling = address(f"/fights/{fight.id}/ruling", who=who)
    return tag(
        "div",
        "member",
        tag(
            "div",
            "heading",
            tag("h2", "", side_mark(0), who, badge),
            link(_("Change {name}", name=who), ruling, "icon quiet", "edit") if is_open else None,
        ),
        tag("div", "scores", _unrolled(fight, member), scores),
        tag("div", "rests", taking) if rests else None,
        _raising(fight, member) if reads_on and hero else None,
        role="group",
        aria_label=who,
    )


def _raising(fight: FightView, member: Json) -> Markup:
    buttons = (
        button(f"{field.label} +1", move_address(fight, "raise", who=member["name"], score=key), "grows")
        for key, field in sheet.member_form(fight.rules).fields.items()
        if key in fight.rules.gauges and member.get(key)
    )
    return folded(_("Raise an initial score"), actions(buttons))


def _unrolled(fight: FightView, member: Json) -> Iterator[Markup]:
    for key, field in sheet.member_form(fight.rules).fields.items():
        if key in fight.rules.gauges and isinstance(member.get(key), str):
            yield tag("div", "score", tag("span", "kind", field.label), tag("p", "", member[key]))


def _score(fight: FightView, who: str, place: int, group: ActionGroup, is_open: bool) -> Markup:
    def step(number: int, label: str, symbol: str) -> Markup:
        do = move_address(fight, "act", who=who, group=place, action=number, amount=1)
        return button(label, do, "icon", symbol, disabled=not (is_open and group.actions[number].is_possible))

    now, _slash, initial = group.now.partition("/")
    return tag(
        "div",
        "score",
        tag("span", "kind", group.title),
        tag("p", "", tag("b", "", now), tag("small", "", f"/{initial}") if initial else None),
        step(0, _("{score}: 1 less", score=group.title), "remove"),
        step(1, _("{score}: 1 more", score=group.title), "add"),
        role="group",
        aria_label=group.title,
    )


def _ahead(fight: FightView) -> Content:
    run, form = fight.state["adventure"], sheet.member_form(fight.rules)
    coming = fight.record["latest"]["encounter"][run["done"] + (run["stage"] == "fight") :]
    if not coming or not fight.pending:
        return None
    enemies = (
        tag("p", "key", tag("b", "", each["name"]), " · ".join(stat_line(Part(each, form))))
        for each in coming[0].get(fight.rules.members, ())
    )
    heading = tag("h3", "", side_mark(1), _("Next: {encounter}", encounter=coming[0]["name"]))
    return tag("div", "ahead", heading, enemies)


def horizon(fight: FightView) -> Content:
    """What the chances of a reader's adventure leave out."""
    if not (sheet.is_open_ended(fight.record) and fight.pending and fight.pending.kind == "choice"):
        return None
    text = _("These chances end with this encounter. They give no worth to what you keep for later ones.")
    return tag("p", "note", text)


def next_encounter(fight: FightView) -> Content:
    """For an adventure that has come through all that it lists."""
    rules = fight.rules
    assert rules.adventures
    party, keywords = fight.record["latest"]["side"][0][rules.members], rules.display.keywords()
    tests = (
        button(
            _("Test {score}", score=keywords.get(key, key)), move_address(fight, "test", score=key), "grows"
        )
        for key in rules.adventures.tests
        if any(key in each for each in party)
    )
    return (
        tag("h2", "question", _("Who comes next?")),
        refusal(),
        _one_enemy(fight) if rules.display.game_master().new_hero() else None,
        actions(tests),
        link(_("Several enemies, or special rules"), f"/fights/{fight.id}/encounter", "", "sliders"),
        _pasting(fight),
    )


def _one_enemy(fight: FightView) -> Markup:
    def box(key: str, label: str, **more: object) -> Markup:
        keep = f"{fight.id} {fight.state['adventure']['of']} enemy {key}"
        return tag("label", "stat", tag("span", "", label), entry("", "", name=key, data_keep=keep, **more))

    fields = sheet.member_form(fight.rules).fields
    scores = (
        box(key, field.label, inputmode="numeric", required=True)
        for key, field in fields.items()
        if field.required and key != "name"
    )
    return form(
        move_address(fight, "enemy"),
        "next-enemy",
        tag("div", "boxes", box("name", _("Name"), placeholder=_("Enemy")), scores),
        submit(_("Face them"), "primary large", "play"),
        aria_label=_("Next enemy"),
    )


def _pasting(fight: FightView) -> Markup:
    label = _("Paste enemies as the book prints them")
    text = tag("textarea", name="text", aria_label=label, required=True, maxlength=20_000)
    return folded(label, form(move_address(fight, "paste"), "next-enemy", text, submit(_("Face them"))))


@action("/fights/{id}/enemy")
def enemy(request: Request, number: int) -> None:
    make(request, number, lambda referee: sheet.add_enemy(referee, request.values))


@action("/fights/{id}/paste")
def paste(request: Request, number: int) -> None:
    make(request, number, lambda referee: sheet.add_pasted(referee, request.text("text")))


@action("/fights/{id}/test")
def test(request: Request, number: int) -> None:
    make(request, number, lambda referee: sheet.add_test(referee, request.text("score")))


@action("/fights/{id}/raise")
def raise_(request: Request, number: int) -> None:
    make(request, number, lambda referee: sheet.raise_initial(referee, *map(request.text, ("who", "score"))))


@action("/fights/{id}/rest")
def rest(request: Request, number: int) -> None:
    def move(referee: Referee) -> None:
        party = referee.record()["latest"]["side"][0][referee.rules.members]
        member = next((each for each in party if each["name"] == request.text("who")), None)
        ways = referee.rules.display.game_master().rests(member) if member and referee.may_go_on else []
        if (way := request.number("way")) >= len(ways) or not ways[way].is_possible:
            raise out_of_date()
        referee.change(ways[way].changes({}))

    make(request, number, move)
