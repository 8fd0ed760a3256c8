"""Describes the API's routes by the JSON models. Bodies are read by our own readers, for their messages."""

from functools import cache
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, TypeAdapter

from fracas.core.events import Json
from fracas.service.models import Answer, Error, Fight, Fights, Move, Odds, Rules, Ruling, scenario_type
from fracas.service.saved import Renaming

_MODELS = Move, Answer, Ruling, Renaming, Error, Odds, Fight, Fights, Rules


def _content(name: str) -> Json:
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}}


def takes(body: str | None = None, *, gives: type[BaseModel], status: int = 200) -> Json:
    """The arguments that describe a route."""
    responses = {
        status: {"description": gives.__name__, **_content(gives.__name__)},
        "4XX": {"description": "Refused, with the cause. Nothing has changed.", **_content("Error")},
    }
    request = body and {"requestBody": {"required": True, **_content(body)}}
    return {"status_code": status, "response_model": None, "responses": responses, "openapi_extra": request}


def complete(api: FastAPI) -> None:
    """Adds the schemas that `takes` refers to, on first use."""
    routes = api.openapi

    @cache
    def with_schemas() -> Json:
        shapes = [scenario_type(), *(TypeAdapter[Any](each) for each in _MODELS)]
        tops, shared = TypeAdapter.json_schemas(
            [(n, "validation", each) for n, each in enumerate(shapes)],
            ref_template="#/components/schemas/{model}",
        )
        components = {
            "schemas": shared["$defs"] | {"Scenario": tops[0, "validation"]},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        }
        return routes() | {
            "servers": [{"url": "/api"}],
            "components": components,
            "security": [{}, {"token": []}],
        }

    api.openapi = with_schemas  # type: ignore[method-assign]
