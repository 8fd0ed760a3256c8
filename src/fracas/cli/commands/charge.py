"""One unit of a list charges another."""

from typing import Annotated

from fracas.analysis.batch.tasks import Request
from fracas.cli import files, flags, sources
from fracas.cli.commands.odds import show_odds
from fracas.cli.flags import argument, flag
from fracas.core.language import _
from fracas.core.position import start_of
from fracas.service import armies
from fracas.wording import exports


def run(
    charger: Annotated[str, argument("ARMY:UNIT", _("The unit that charges: a list, a colon and its name."))],
    target: Annotated[str, argument("ARMY:UNIT", _("The unit that is charged."))],
    face: Annotated[
        str | None, flag("--face", _("Where the charge strikes."), "front|left|right|rear")
    ] = None,
    play: flags.Play = False,
    my_dice: flags.MyDice = False,
    dice: flags.Dice = None,
    auto: flags.Auto = False,
    seed: flags.Seed = None,
    rounds: flags.Rounds = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    best: flags.Best = False,
    plot: flags.Plot = None,
    changes: flags.Changes = None,
    out: Annotated[
        str | None, flag("--out", _("Write the scenario to this new file instead."), "FILE")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    scenario = sources.changed(armies.charge_between(charger, target, face, sources.lists()), changes)
    if out is not None:
        files.write(exports.editable(scenario.to_dict(), out, as_json), out)
    elif play or my_dice or auto or dice is not None:
        from fracas.cli.play import session

        session.start(scenario, seed, rounds, session.Options(my_dice, dice, auto, as_json))
    else:
        show_odds(start_of(scenario), Request(rounds, method, best, samples, seed), plot, as_json)
