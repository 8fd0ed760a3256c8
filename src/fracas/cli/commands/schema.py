"""Prints the JSON Schema of scenarios."""

from typing import Annotated

from fracas.cli import flags
from fracas.cli.render import output
from fracas.core.language import _
from fracas.service.models import scenario_type

_SYSTEM = flags.argument("[SYSTEM]", _("The game, such as gamebook."))


def run(system: Annotated[str | None, _SYSTEM] = None, as_json: flags.AsJson = True) -> None:
    schema = scenario_type(system).json_schema()
    output.print_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema)
