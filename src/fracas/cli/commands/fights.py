"""Lists the saved fights."""

from typing import Annotated

from fracas.cli import flags
from fracas.cli.render import output
from fracas.core.language import _
from fracas.referee.store import Store
from fracas.service.saved import find_fights
from fracas.wording.standings import saved_fights


def run(
    words: Annotated[list[str] | None, flags.argument("WORD", _("Search by title, name or number"))] = None,
    as_json: flags.AsJson = False,
) -> None:
    fights = find_fights(Store(), " ".join(words or ()))
    if as_json:
        output.print_json({"fights": fights})
    elif fights:
        output.console().print(output.table(*saved_fights(fights), right=[0]))
    elif words:
        print(_("Nothing here has those words."))
    else:
        print(_("No fight is saved yet. `fracas play` saves each one as it goes."))
