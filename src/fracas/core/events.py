"""What happened, as data, and the line of text that a system makes of it."""

import json
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]


def plain(data: Json) -> Json:
    """As it will be once saved and opened again, so that the two compare equal."""
    saved: Json = json.loads(json.dumps(data))
    return saved


class Event(NamedTuple):
    """One thing that happened. `data["dice"]` holds the faces of the roll that it reports, if any."""

    kind: str
    data: Json

    def to_dict(self) -> Json:
        return {"kind": self.kind, "data": self.data}


Tone = Literal["plain", "heading", "section", "harm", "grave", "ruling", "result"]


class Line(NamedTuple):
    text: str
    rule: str = ""  # its number on the system's rules page
    tone: Tone = "plain"


def summed(data: Json, total: int) -> str:
    """The faces of an event's roll as a sum, or the total if that is all the player gave."""
    return "+".join(map(str, data.get("dice") or [total]))
