"""A game master's rulings, as sentences."""

from collections.abc import Sequence
from typing import Any

from fracas.core.events import Json
from fracas.core.language import _, decimal, language, listed
from fracas.core.plugins.words import Words
from fracas.referee.table import Figure

_SILENT = ("options", "profile", "tactics", "placed")  # tables whose keys need no more said


def ruling(words: Words, data: Json) -> str:
    changes = changes_of(words, data["changes"])
    if data["deferred"]:
        text = _(
            "Ruling, which waits for the end of this action, or at most of this round: {changes}.",
            changes=changes,
        )
    else:
        text = _("Ruling: {changes}.", changes=changes)
    causes = {
        "blows": _("This corrects the round's blows, and counts in its result."),
        "outside": _("This comes from outside the combat, and does not score."),
    }
    return f"{text} {causes[data['losses']]}" if "losses" in data else text


def open_to_ruling(words: Words, figures: Sequence[Figure]) -> str:
    owners: dict[str, list[str]] = {}
    for name, who, value, _allowed in figures:
        owners.setdefault(who, []).append(f"{words.term(name)} = {words.term(str(value))}")
    listing = "; ".join(f"{', '.join(values)} ({who})" for who, values in owners.items())
    return _("Open to a ruling: {figures}", figures=listing)


def changes_of(words: Words, changes: Sequence[Json]) -> str:
    return _("; ").join(_clause(words, change) for change in changes)


def _clause(words: Words, change: Json) -> str:
    # A ruling that an earlier release logged has only its path and its value.
    *owner, key = change["path"]
    who, keys = change.get("who", ".".join(owner)), change.get("keys", [key])
    key, what = keys[-1], _label(words, keys)
    if added := change.get("added", change["value"] if change.get("adds") and "now" not in change else None):
        items = added if isinstance(added, list) else [added]
        if change.get("joins"):
            names = listed([str(item.get("name", "")) for item in items])
            return _.plural("{names} joins {side}", "{names} join {side}", len(items), names=names, side=who)
        if key == "encounter":
            return _(
                "the adventure goes on to {names}",
                names=listed([str(each.get("name", "")) for each in items]),
            )
        if all(clauses := [isinstance(item, dict) and words.addition(key, item) for item in items]):
            return listed(list(map(str, clauses)))
        text = _("“{what}” gains {value}", what=what, value=_value(words, key, items))
    else:
        was, now = (
            _value(words, key, change.get("was")),
            _value(words, key, change.get("now", change["value"])),
        )
        if change.get("was") in (None, []) or type(change["was"]) is bool or was == now:
            text = _("“{what}” is now {value}", what=what, value=now)
        elif type(change["was"]) in (int, float):
            text = _("“{what}” goes from {was} to {value}", what=what, was=was, value=now)
        else:
            text = _("“{what}” is now {value}, and no longer {was}", what=what, was=was, value=now)
    return _("for {who}, {change}", who=who, change=text) if who else text


def _label(words: Words, keys: Sequence[str]) -> str:
    """As the forms call it. An item of a list, such as a weapon, is named after it."""
    labels = {"name": _("Name"), "title": _("Title"), "points": _("Points"), "notes": _("Notes")}
    labels |= {"change": _("Change"), "pass": _("If passed"), "fail": _("If failed"), "test": _("Test")}
    labels |= words.display.labels()
    *tables, key = keys
    own = labels.get(f"{tables[-1].capitalize()}.{key}") if tables else None
    within = [labels.get(table, table) for table in tables if table not in _SILENT]
    within = within[-1:] if within and not within[-1].isdecimal() else within
    return (own or labels.get(key, key)) + (f" ({' '.join(within)})" if within else "")


def _value(words: Words, key: str, value: Any) -> str:
    match value:
        case None | []:
            return _("nothing")
        case bool():
            return _("yes") if value else _("no")
        case float():
            return decimal(value, 2).rstrip("0").rstrip(".,")
        case str():
            keywords = words.display.keywords()
            return keywords.get(f"{key}={value}") or keywords.get(value, value)
        case list():
            items = [_value(words, key, item) for item in value]
            return (
                f"({(', ' if language() == 'en' else _('; ')).join(items)})" if key == "at" else listed(items)
            )
        case dict():
            parts = [
                f"{_label(words, [each])} {_value(words, each, value[each])}"
                for each in value
                if each != "name"
            ]
            return f"{value.get('name', '')} ({', '.join(parts)})".strip().removesuffix(" ()")
    return str(value)
