"""Goes on with a saved fight."""

from typing import Annotated

from fracas.cli import flags, sources
from fracas.cli.play import session
from fracas.core.language import _

_MY_DICE = flags.flag("--my-dice/--seeded-dice", _("Ask for each roll, or not. Default: as before."))


def run(
    fight: flags.Fight,
    my_dice: Annotated[bool | None, _MY_DICE] = None,
    dice: flags.Dice = None,
    auto: flags.Auto = False,
    sides: flags.Sides = None,
    rounds: flags.Rounds = None,
    as_json: flags.AsJson = False,
) -> None:
    session.resume(sources.saved_fight(fight), rounds, session.Options(my_dice, dice, auto, as_json, sides))
