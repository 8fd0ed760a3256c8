"""Writes out a saved fight: whole, as a report, or as a scenario."""

from typing import Annotated

from fracas.cli import files, flags, sources
from fracas.core.errors import within
from fracas.core.language import _
from fracas.wording import exports

_FORMAT = flags.flag("--format", _("Default: by the file's ending, else JSON."), "json|markdown|scenario")


def run(
    fight: Annotated[str, flags.argument("ID", _("A saved fight, by its number."))],
    asked: Annotated[str | None, _FORMAT] = None,
    out: flags.Out = None,
    as_json: flags.AsJson = False,
) -> None:
    with within("--format"):
        format = exports.format_for("json" if as_json else asked, out)
    files.write(exports.fight(sources.saved_fight(fight).record, format), out)
