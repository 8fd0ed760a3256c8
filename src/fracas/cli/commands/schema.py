"""Prints the JSON Schema of scenarios."""

from typing import Annotated

from fracas.cli import flags
from fracas.cli.render import output
from fracas.core.adventure.model import adventure_model
from fracas.core.language import _
from fracas.service.models import scenario_type
from fracas.systems import system_named

_SYSTEM = flags.argument("[SYSTEM]", _("The game, such as gamebook."))
_ADVENTURE = flags.flag("--adventure", _("That of the game's adventures, and of fights with rolled scores."))


def run(
    system: Annotated[str | None, _SYSTEM] = None,
    adventure: Annotated[bool, _ADVENTURE] = False,
    as_json: flags.AsJson = True,
) -> None:
    schema = scenario_type(system).json_schema()
    if system and adventure:
        schema = adventure_model(system_named(system)).model_json_schema()
    output.print_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema)
