"""The kept armies, as the start page lists them."""

from markupsafe import Markup

from fracas.core.language import _
from fracas.service.army_store import ArmyStore
from fracas.web.routing import Request
from fracas.web.views.controls import actions, link, refusal, upload
from fracas.web.views.icons import icon
from fracas.web.views.markup import tag


def armies_of(request: Request) -> ArmyStore:
    return ArmyStore(request.host.fights.store.path.parent)


def armies_card(names: dict[int, str]) -> Markup:
    """The first army kept is taken for the player's own, and the latest for the enemy."""
    rows = [
        tag("a", "listed", icon("flag"), tag("b", "grows", name), href=f"/armies/{n}")
        for n, name in names.items()
    ]
    about = _("Keep your list and your enemy's, to see any charge's odds and who should fight whom.")
    ours, theirs = min(names, default=0), max(names, default=0)
    pairing = (
        link(_("A charge"), f"/armies/{ours}/charge/{theirs}", "primary"),
        link(_("Battle plan"), f"/armies/{ours}/plan/{theirs}"),
    )
    return tag(
        "section",
        "card",
        tag("h2", "", _("Your armies")),
        rows,
        tag("p", "note", about) if len(names) < 2 else None,
        refusal(),
        actions(pairing if names else None, upload(_("Add a list"), "/armies/add")),
        aria_label=_("Your armies"),
    )
