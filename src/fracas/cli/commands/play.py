"""Referees a fight."""

from fracas.cli import flags, sources
from fracas.cli.play import session


def run(
    file: flags.File,
    seed: flags.Seed = None,
    my_dice: flags.MyDice = False,
    dice: flags.Dice = None,
    auto: flags.Auto = False,
    sides: flags.Sides = None,
    rounds: flags.Rounds = None,
    changes: flags.Changes = None,
    survivors: flags.Survivors = None,
    as_json: flags.AsJson = False,
) -> None:
    options = session.Options(my_dice, dice, auto, as_json, sides)
    session.start(sources.scenario(file, changes, survivors), seed, rounds, options)
