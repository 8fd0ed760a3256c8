"""Deletes saved fights, or brings them back."""

from typing import Annotated

from fracas.cli import flags
from fracas.core.language import _
from fracas.referee.store import DELETED_DAYS, Store
from fracas.service.saved import delete_fight, restore_fight


def run(
    fights: Annotated[list[int], flags.argument("ID", _("A saved fight, by its number."))],
    undo: Annotated[bool, flags.flag("--undo", _("Bring a deleted fight back."))] = False,
) -> None:
    for number in dict.fromkeys(fights):
        if undo:
            restore_fight(Store(), number)
            print(_("Fight {id} is back.", id=number))
        else:
            delete_fight(Store(), number)
            told = {"id": number, "days": DELETED_DAYS}
            print(
                _(
                    "Fight {id} is deleted. For {days} days, `fracas delete {id} --undo` brings it back.",
                    **told,
                )
            )
