"""A scenario that travels in a link. It lies in the link's fragment, which no web host is sent."""

from urllib.parse import unquote

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.checked import game_of
from fracas.service import sharing
from fracas.service.adventures.draft import in_full
from fracas.web.opening import form_address, open_form
from fracas.web.routing import Done, Page, Request, action, address, page
from fracas.web.views.controls import actions, button, link
from fracas.web.views.markup import Content, side_mark, tag

_MOST_FOR_A_CODE = 2200  # characters, past which a phone's camera cannot read a QR code from a screen


@page("/shared/from/{id}")
def share(request: Request, number: int) -> Page:
    """The script adds `base`, the address of the site, which only the browser knows."""
    import segno

    draft, host = in_full(request.host.drafts.open(number).draft), request.host
    if not (scenario := draft.checked().scenario):
        raise InputError(_("Correct the marked fields first."))
    base = host.phone_links[0] if host.phone_links else request.text("base")
    whole = f"{base}#{address('/shared', s=sharing.pack(scenario))}"
    code: Content = tag("p", "note", _("This scenario is too large for a QR code, but the link works."))
    if len(whole) <= _MOST_FOR_A_CODE:
        picture = segno.make(whole, error="l").svg_data_uri(scale=6, light="white")
        code = tag("div", "invite", tag("img", src=picture, alt=_("QR code")))
    if host.phone_links:
        note = _("Whoever has this link can see and change every fight and scenario.")
    elif host.is_browser:
        note = _("The link holds the whole scenario. Your friend gets a copy of it.")
    else:
        note = _(
            "This link leads to your own computer. "
            "A friend can paste it into their own Fracas, under Saved things."
        )
    content = (
        tag("h1", "", draft.title()),
        code,
        tag("textarea", "shared-link", whole, readonly=True, rows=2, aria_label=_("Link"), id="link"),
        actions(
            button(_("Copy the link"), None, "primary", "copy", data_copy="link"),
            link(_("Back"), form_address(number, draft)),
        ),
        tag("p", "note", note),
    )
    return Page(_("Share"), tag("section", "card empty sharing", content))


@action("/shared/follow")
def follow(request: Request) -> Done:
    code = "".join(unquote(request.text("link")).rpartition("?s=")[2].split())
    sharing.unpack(code)
    return Done(go=address("/shared", s=code))


@page("/shared")
def offer(request: Request) -> Page:
    """Nothing is saved until the user asks."""
    scenario = sharing.unpack(request.text("s"))
    game = game_of(scenario)
    sides = (
        tag(
            "p",
            "",
            side_mark(n),
            tag("b", "", side),
            " ",
            ", ".join(c.name for c in game.combatants if c.side == n),
        )
        for n, side in enumerate(game.sides)
    )
    taking = button(_("Open it, and keep a copy"), address("/shared/take", s=request.text("s")), "primary")
    content = tag("p", "kind", _("A link from a friend")), tag("h1", "", scenario.title), sides, taking
    return Page(scenario.title, tag("section", "card empty", content))


@action("/shared/take")
def take(request: Request) -> Done:
    return open_form(request, sharing.unpack(request.text("s")).to_dict(), listed=True)
