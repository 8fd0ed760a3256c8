"""A gamebook fight that is typed as scores alone."""

from typing import Annotated

from fracas.analysis.batch.tasks import Request
from fracas.cli import flags, sources
from fracas.cli.commands.odds import show_odds
from fracas.core.errors import within
from fracas.core.language import _
from fracas.core.position import start_of
from fracas.reading.duel import duel

_SCORES = flags.argument("SCORES...", _("The hero's skill/stamina/luck, then each enemy: 10/18/9 8/9"))


def run(
    scores: Annotated[list[str], _SCORES],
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
    survivors_of: flags.Survivors = None,
    as_json: flags.AsJson = False,
) -> None:
    party = None
    if survivors_of:
        from fracas.referee.survivors import fight_and_side, survivors

        with within("--survivors"):
            fight, side = fight_and_side(survivors_of)
            party = survivors(sources.saved_fight(fight).record, side)
    scenario = sources.changed(duel(scores, party), changes)
    if play or my_dice or auto or dice is not None:
        from fracas.cli.play import session

        session.start(scenario, seed, rounds, session.Options(my_dice, dice, auto, as_json))
    else:
        show_odds(start_of(scenario), Request(rounds, method, best, samples, seed), plot, as_json)
