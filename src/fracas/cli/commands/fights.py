"""Lists the saved fights."""

from fracas.cli import flags
from fracas.cli.render import output
from fracas.core.language import _
from fracas.referee.store import Store
from fracas.wording.standings import saved_fights


def run(as_json: flags.AsJson = False) -> None:
    fights = Store().summaries()
    if as_json:
        output.print_json({"fights": fights})
    elif fights:
        output.console().print(output.table(*saved_fights(fights), right=[0]))
    else:
        print(_("No fight is saved yet. `fracas play` saves each one as it goes."))
