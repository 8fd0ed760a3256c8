"""A saved fight or scenario as a row of a list."""

from datetime import UTC, datetime

from markupsafe import Markup

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.service.drafts.store import SavedDraft
from fracas.systems import system_named
from fracas.web.opening import form_address
from fracas.web.views.frame import title_of
from fracas.web.views.icons import icon
from fracas.web.views.markup import Content, side_mark, tag


def _ago(moment: datetime) -> str:
    since = moment - datetime.now(UTC)
    if since.total_seconds() > -60:
        return _("just now")
    from babel.dates import format_timedelta  # slow to import, and a first visit has nothing saved

    return format_timedelta(since, add_direction=True, locale=language())


def is_under_way(fight: Json) -> bool:
    """An adventure that has come through its encounters is too, since a reader may add more."""
    return not fight["damaged"] and (not fight["finished"] or list(fight["sides"]) == [fight["winner"]])


def _status(fight: Json) -> str:
    if fight["damaged"]:
        return _("damaged")
    try:
        rules = system_named(fight["system"])
        parts = [title_of(rules), _ago(datetime.fromisoformat(fight["updated"]))]
    except (InputError, ValueError, TypeError):
        return str(fight["system"])
    if not fight["finished"]:
        return " · ".join([rules.words.round(fight["round"]), *parts])
    if is_under_way(fight):
        return " · ".join([_("Through every encounter so far"), *parts])
    return " · ".join(
        [_("Won by {side}", side=fight["winner"]) if fight["winner"] else _("Undecided"), *parts]
    )


def _row(to: str, symbol: str, title: str, about: str, sides: list[list[str]]) -> Markup:
    who: Content = (tag("span", "", side_mark(n), ", ".join(names)) for n, names in enumerate(sides))
    text = tag("b", "", title), tag("span", "note", who), tag("span", "note", about)
    return tag("a", "listed", icon(symbol), tag("div", "grows", text), href=to)


def fight_title(fight: Json) -> str:
    return f"{fight['id']}. {fight.get('title', '')}"


def fight_row(fight: Json) -> Markup:
    sides = [
        [f"{name} {left}/{full}" for name, (left, full) in side.items()]
        for side in fight.get("sides", {}).values()
    ]
    symbol = "play" if is_under_way(fight) else "flag"
    return _row(f"/fights/{fight['id']}", symbol, fight_title(fight), _status(fight), sides)


def scenario_row(saved: SavedDraft) -> Markup:
    draft = saved.draft
    about = f"{title_of(draft.rules)} · {_ago(datetime.fromtimestamp(saved.updated, UTC))}"
    sides = [[each.name for each in draft.members(side)] for side in draft.sides()]
    return _row(form_address(saved.id, draft), "edit", draft.title(), about, sides)
