"""The saved form of a fight. Every later release must open it, so it changes only through migrations."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.systems import system_named

FORMAT = 2


def _scenarios_in(record: Json) -> list[Json]:
    restarts = [entry["value"] for entry in record["journal"] if entry["kind"] == "restart"]
    return [*(each["scenario"] for each in (record, *record["rounds"], *restarts)), record["latest"]]


def renamed(saved: Json, title: str) -> Json:
    record = deepcopy(saved)
    for titled in (record, *_scenarios_in(record)):
        titled["title"] = title
    return record


def _with_former_defaults(saved: Json) -> Json:
    """Each scenario in the record states the options that were its system's defaults in format 1."""
    record: Json = deepcopy(saved) | {"format": 2}
    with suppress(LookupError, TypeError, AttributeError, InputError):  # damage is reported later
        if options := system_named(str(record["system"])).format_1_options:
            for scenario in _scenarios_in(record):
                scenario["options"] = options | scenario.get("options", {})
    return record


# Each brings a record of that format to the next.
MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _with_former_defaults}


class _Part(BaseModel, strict=True, defer_build=True):
    pass


class _Edit(_Part):
    path: list[str] = Field(min_length=1)
    value: Any


class _Entry(_Part):
    kind: Literal["answer", "change", "overrule", "restart"]
    value: Any
    question: Json | None
    by: str
    follows: bool
    replaces: list["_Entry"] = []


class _Event(_Part):
    kind: str
    data: Json


class _Round(_Part):
    """The state at a round's start, as a scenario, and how much of the journal and events came before it."""

    position: int = Field(ge=0)
    events: int = Field(ge=0)
    scenario: Json


class _Combatant(_Part):
    side: str
    fate: str
    remaining: int
    measure: str
    full: int


class _State(_Part):
    finished: bool
    winner: str | None
    reason: str | None
    round: int
    combatants: dict[str, _Combatant]


class _Record(_Part):
    system: str
    title: str
    seed: int
    scenario: Json
    journal: list[_Entry]
    undone: list[_Entry]
    events: list[_Event]
    rounds: list[_Round]
    state: _State
    latest: Json  # the scenario as the fight has left it


def damaged(where: str) -> InputError:
    return InputError(_("the saved fight is damaged, at {where}", where=printable(where)))


def checked(record: object) -> Json:
    """The record in today's format."""
    if not isinstance(record, dict) or type(record.get("format")) is not int or record["format"] < 1:
        raise InputError(_("this is not a saved fight"))
    if record["format"] > FORMAT:
        raise InputError(
            _(
                "this fight was saved by a newer Fracas (format {format}); please upgrade",
                format=record["format"],
            )
        )
    current: Json = record
    while current["format"] < FORMAT:
        current = MIGRATIONS[current["format"]](current)
    try:
        _Record.model_validate(current)
        for entry in current["journal"] + current["undone"]:
            if entry["kind"] == "restart":
                _Round.model_validate(entry["value"])
            elif entry["kind"] == "change":
                for edit in entry["value"] if isinstance(entry["value"], list) else [None]:
                    _Edit.model_validate(edit)
    except ValidationError as error:
        raise damaged(".".join(map(str, error.errors()[0]["loc"])) or "journal") from None
    return current
