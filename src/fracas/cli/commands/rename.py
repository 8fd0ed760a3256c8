"""Gives a saved fight another title."""

from typing import Annotated

from fracas.cli import flags
from fracas.core.language import _
from fracas.referee.store import Store
from fracas.service.saved import rename_fight


def run(
    fight: Annotated[int, flags.argument("ID", _("A saved fight, by its number."))],
    title: Annotated[list[str], flags.argument("TITLE", _("Its new title."))],
) -> None:
    rename_fight(Store(), fight, " ".join(title))
    print(_("Fight {id} is renamed.", id=fight))
