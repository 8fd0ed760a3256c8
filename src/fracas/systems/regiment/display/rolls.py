"""What a roll needs and what it would mean, read from the events that it would lead to."""

from collections.abc import Sequence

from fracas.core.events import Event
from fracas.systems.regiment.phrasebook import _


def needs(told: Sequence[Event]) -> str:
    kind, data = told[0]
    if kind not in ("test", "characteristic_test"):
        return ""
    if not data.get("cold"):
        return _("Needs {need} or less", need=data["need"])
    if data.get("highest"):
        return _("Needs {need} or less on the highest two", need=data["need"])
    return _("Needs {need} or less on the lowest two", need=data["need"])


def meaning(told: Sequence[Event]) -> str:
    kind, data = told[0]
    match kind:
        case "test" if data["purpose"] == "break test":
            return _("holds") if data["passed"] else _("breaks")
        case "test" | "characteristic_test":
            return _("passed") if data["passed"] else _("failed")
        case "instability" if data["banished"]:
            return _("vanishes")
        case "instability":
            return _.plural("{n} wound", "{n} wounds", data["wounds"])
        case "artillery_dice":
            return _.plural("{n} shot", "{n} shots", data["shots"]) if data["shots"] else _("a misfire")
        case "runs" if data["purpose"] == "pursuit":
            ends = {"caught": _("catches them"), "outrun": _("falls short")}
            return next((ends[each.kind] for each in told if each.kind in ends), "")
    return ""
