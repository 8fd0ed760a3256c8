"""How everyone stands in a fight, and how each saved fight stands, as the rows of tables."""

from datetime import datetime

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable


def standings(words: Words, state: Json) -> tuple[list[str], list[list[str]]]:
    """Headings, then a row for each combatant. A column that is empty for everyone is left out."""
    measures = dict.fromkeys(words.term(each["measure"]) for each in state["combatants"].values())
    rows = [
        {
            _("Side"): each["side"],
            _("Name"): name,
            " / ".join(measures): f"{each['remaining']}/{each['full']}",
            **words.columns(each),
            _("Fate"): "" if each["fate"] == "standing" else words.term(each["fate"]),
        }
        for name, each in state["combatants"].items()
    ]
    headings = [h for h in dict.fromkeys(h for row in rows for h in row) if any(row.get(h) for row in rows)]
    return headings, [[printable(row.get(heading, "")) for heading in headings] for row in rows]


def saved_fights(summaries: list[Json]) -> tuple[list[str], list[list[str]]]:
    rows = [
        [str(f["id"]), _local_time(f["updated"]), f.get("system", ""), f.get("title", ""), _status(f)]
        for f in summaries
    ]
    return ["ID", _("Saved"), _("Game"), _("Title"), _("State")], rows


def _local_time(stamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, TypeError):
        return "?"


def _status(fight: Json) -> str:
    if fight["damaged"]:
        return _("damaged")
    if not fight["finished"]:
        return _("in progress, round {round}", round=fight["round"]) if fight["round"] else _("in progress")
    return _("won by {side}", side=fight["winner"]) if fight["winner"] else _("undecided")
