"""Which die a roll is and what it would mean, read from the events that it would lead to."""

from collections.abc import Sequence

from fracas.core.events import Event
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.text import terms


def needs(told: Sequence[Event]) -> str:
    kind, data = told[0]
    return _("The {die} die", die=terms.term(data["die"])) if kind == "roll" else ""


def meaning(told: Sequence[Event]) -> str:
    kind, data = told[0]
    match kind:
        case "roll":
            return terms.term(data["result"])
        case "scatter":
            return terms.scatter_ways()[int(data["face"]) - 1]
        case "target":
            return str(data["target"])
        case "knocked_out":
            return str(data["item"])
    return ""
