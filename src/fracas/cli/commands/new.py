"""Writes a game's starter scenario."""

from typing import Annotated

from fracas.cli import files, flags
from fracas.core.language import _
from fracas.systems import system_named

_SYSTEM = flags.argument("SYSTEM", _("The game, such as gamebook."))


def run(system: Annotated[str, _SYSTEM], out: flags.Out = None) -> None:
    files.write((system_named(system).folder / "starter.toml").read_text(encoding="utf-8"), out)
