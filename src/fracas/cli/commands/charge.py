"""One or more units of a list charge another."""

from functools import cache
from typing import Annotated

from fracas.analysis.batch.tasks import Request
from fracas.cli import files, flags, sources
from fracas.cli.commands.odds import show_odds
from fracas.cli.flags import argument, flag
from fracas.core.language import _
from fracas.core.position import start_of
from fracas.core.scenario.checked import Scenario, rules_of
from fracas.reading.charge import charge_between
from fracas.reading.deployments import with_proposals
from fracas.reading.references import Lists
from fracas.wording import exports

Deploy = Annotated[bool, flag("--deploy", _("Place characters and set frontages as `fracas deploy` does."))]


def _deploying(lists: Lists) -> Lists:
    return cache(lambda name: with_proposals(army) if (army := lists(name)) else None)


def run(
    charger: Annotated[
        str,
        argument(
            "ARMY:UNIT", _("The unit that charges: a list, a colon and its name. +NAME adds a character.")
        ),
    ],
    target: Annotated[str, argument("ARMY:UNIT", _("The unit that is charged."))],
    face: Annotated[
        str | None, flag("--face", _("Where the charge strikes."), "front|left|right|rear")
    ] = None,
    others: Annotated[
        list[str] | None, flag("--with", _("Another charger, as in Knights@left."), "UNIT")
    ] = None,
    deploy: Deploy = False,
    declared: Annotated[bool, flag("--declared", _("The charge is declared, and not yet made."))] = False,
    distance: Annotated[
        str | None, flag("--distance", _("How far away the charge starts."), "LENGTH")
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
    lists = _deploying(sources.lists()) if deploy else sources.lists()
    scenario = charge_between([charger, *(others or ())], target, face, lists)
    if declared or distance is not None:
        rules = rules_of(scenario)
        scenario = Scenario(rules, rules.planner().approach(scenario.to_dict(), declared, distance))
    scenario = sources.changed(scenario, changes)
    if out is not None:
        files.write(exports.editable(scenario.to_dict(), out, as_json), out)
    elif play or my_dice or auto or dice is not None:
        from fracas.cli.play import session

        session.start(scenario, seed, rounds, session.Options(my_dice, dice, auto, as_json))
    else:
        show_odds(start_of(scenario), Request(rounds, method, best, samples, seed), plot, as_json)
