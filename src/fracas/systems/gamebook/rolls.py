"""What a roll needs and what it would mean, read from the events that it would lead to."""

from collections.abc import Sequence

from fracas.core.events import Event
from fracas.core.prompt import Prompt
from fracas.systems.gamebook.phrasebook import _


def needs(told: Sequence[Event]) -> str:
    kind, data = told[0]
    match kind:
        case "attack":
            return _("Adds {bonus} for the Attack Strength", bonus=data["skill"] + data["bonus"])
        case "luck":
            return _("Needs {need} or less", need=data["luck"])
        case "skill_test":
            return _("Needs {need} or less", need=data["skill"])
        case "shot":
            return _("Needs {need} or less", need=data["skill"] + data["bonus"] - 1)
    return ""


def meaning(prompt: Prompt, told: Sequence[Event]) -> str:
    kind, data = told[0]
    match kind:
        case "attack":
            return next(filter(None, (_exchange(prompt.who, each) for each in told)), "")
        case "luck":
            return _("lucky") if data["lucky"] else _("unlucky")
        case "skill_test":
            return _("passed") if data["passes"] else _("failed")
        case "shot":
            return _("a hit") if data["hit"] else _("a miss")
        case "shields":
            return _("loses {damage}", **data)
        case "special_die":
            return _("it works") if data["works"] else _("nothing happens")
    return ""


def _exchange(who: str, event: Event) -> str:
    kind, data = event
    match kind:
        case "strikes" | "highest":
            return _("wins") if data["who"] == who else _("loses")
        case "tie":
            return _("a tie")
        case "parry":
            return _("parries") if data["who"] == who else _("is parried")
    return ""
