"""The shapes that the API takes and gives, as OpenAPI describes them."""

from typing import Annotated, Any, Literal, Union

from fastapi import FastAPI
from pydantic import BaseModel, Field, TypeAdapter

from fracas.core.events import Json
from fracas.core.scenario.model import Model
from fracas.systems import system_named, system_names


class Move(Model):
    """Give `revision`, `prompt` or both. If the fight has moved on from there, the reply is a 409."""

    revision: int | None = None
    prompt: Annotated[str, Field(max_length=100, description="The `id` of the pending prompt.")] | None = None


class Answer(Move):
    """Give `revision`, `prompt` or both. With no `answer`, the seeded dice roll or the tactic chooses."""

    answer: Any = Field(None, examples=[[3, 4], {"total": 7}, {"successes": 3, "sixes": 1}, "yes"])


class _Open(BaseModel, extra="allow", defer_build=True):
    """A later release, or a game, may add keys."""


class Error(_Open):
    error: str


class Prospects(_Open):
    side: str
    measure: str
    full: int
    fates: dict[str, float]
    remaining: dict[str, float]


class Length(_Open):
    mean: float | None
    spread: dict[str, float]
    limit: int | None


class Odds(_Open):
    system: str
    method: Literal["exact", "sampled"]
    error: float = Field(description="Exact: the chance left unexplored. Sampled: the widest 95% half-width.")
    samples: int | None = None
    seed: int | None = None
    wins: dict[str, float]
    undecided: float
    reasons: dict[str, float]
    combatants: dict[str, Prospects]
    rounds: Length
    details: Json
    assumptions: list[str]


class Standing(_Open):
    side: str
    fate: str
    remaining: int
    measure: str
    full: int


class Pending(_Open):
    id: str
    kind: Literal["roll", "choice"]
    purpose: str
    who: str
    round: int
    data: Json
    dice: int | None = None
    sides: int | None = None
    need: int | None = None
    shorthand: str | None = None
    side: str | None = None
    options: list[str] | None = None
    default: str | None = None


class Event(_Open):
    kind: str
    data: Json


class Fight(_Open):
    id: int
    revision: int
    system: str
    title: str
    seed: int
    finished: bool
    winner: str | None
    reason: str | None
    round: int
    combatants: dict[str, Standing]
    pending: Pending | None
    can_undo: bool
    can_redo: bool
    events: list[Event]


class Summary(_Open):
    id: int
    updated: str
    damaged: bool
    system: str | None = None
    title: str | None = None
    finished: bool | None = None
    winner: str | None = None
    round: int | None = None


class Fights(_Open):
    fights: list[Summary]


def _content(name: str) -> Json:
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


def takes(body: str | None = None, *, gives: str, status: int = 200) -> Json:
    """The arguments that describe a route. Its body is read by Fracas's own readers, for their messages."""
    return {
        "responses": {
            status: {"description": gives, **_content(gives)},
            "4XX": {"description": "Refused, with the cause. Nothing has changed.", **_content("Error")},
        },
        "openapi_extra": body and {"requestBody": {"required": True, **_content(body)}},
    }


def complete(api: FastAPI) -> None:
    """Adds the schemas that `takes` refers to."""
    routes = api.openapi
    described: Json = {}

    def with_schemas() -> Json:
        if not described:
            scenario: Any = Union[tuple(system_named(name).model for name in system_names())]  # noqa: UP007
            shapes = (scenario, Move, Answer, Error, Odds, Fight, Fights)
            tops, shared = TypeAdapter.json_schemas(
                [(n, "validation", TypeAdapter(each)) for n, each in enumerate(shapes)],
                ref_template="#/components/schemas/{model}",
            )
            components = {
                "schemas": shared["$defs"] | {"Scenario": tops[0, "validation"]},
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            }
            more = {"servers": [{"url": "/api"}], "components": components, "security": [{}, {"token": []}]}
            described.update(routes() | more)
        return described

    api.openapi = with_schemas  # type: ignore[method-assign]
