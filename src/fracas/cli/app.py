"""The commands and their flags. Each imports its work only when it runs, so that help is instant.

This module is imported once the language is known, which is what translates its help.
"""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from fracas.cli.usage import explain
from fracas.core.language import _


def _flag(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=help, metavar=metavar, show_default=False)


def _argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


File = Annotated[str, _argument("FILE", _("A scenario file, or the name of a bundled example."))]
FileOrId = Annotated[str, _argument("FILE-or-ID", _("A file, a bundled example or a saved fight."))]
Id = Annotated[str, _argument("ID", _("A saved fight, by its number."))]
Rounds = Annotated[int | None, _flag("--rounds", _("Stop after this many rounds."), "N")]
Method = Annotated[
    str, _flag("--method", _("Exact where that is quick, unless you say."), "auto|exact|sampled")
]
Samples = Annotated[int | None, _flag("--samples", _("How many fights to sample."), "N")]
Seed = Annotated[int | None, _flag("--seed", _("The same seed gives the same dice."), "N")]
Changes = Annotated[
    list[str] | None, _flag("--set", _("Override a value, as in Captain.skill=11."), "NAME.KEY=VALUE")
]
Survivors = Annotated[str | None, _flag("--survivors", _("Take the first side from a saved fight."), "ID")]
AsJson = Annotated[bool, _flag("--json", _("Print one JSON document."))]
Play = Annotated[bool, _flag("--play", _("Fight it, instead of giving the odds."))]
MyDice = Annotated[bool, _flag("--my-dice", _("Ask for each roll."))]
Dice = Annotated[str | None, _flag("--dice", _("The faces to use, in order."), '"3 4 5 2"')]
Auto = Annotated[bool, _flag("--auto", _("Let the tactics choose."))]
Sides = Annotated[
    list[str] | None, _flag("--side", _("Ask for this side's choices; tactics run any other."), "NAME")
]
Out = Annotated[str | None, _flag("--out", _("Write to this new file."), "FILE")]
Best = Annotated[bool, _flag("--best", _("The first side makes the best choices for winning."))]
Plot = Annotated[str | None, _flag("--plot", _("Draw it in this new PNG or SVG file."), "FILE")]
Sheet = Annotated[
    str | None, _flag("--out", _("Write the table to this new CSV, Parquet or xlsx file."), "FILE")
]
Scheduler = Annotated[
    str | None, _flag("--scheduler", _("Run on the Dask cluster at this address."), "ADDRESS")
]
Side = Annotated[str | None, _flag("--side", _("The side in question. Default: the first."), "NAME")]


def odds(
    file: FileOrId,
    rounds: Rounds = None,
    method: Method = "auto",
    samples: Samples = None,
    seed: Seed = None,
    best: Best = False,
    plot: Plot = None,
    changes: Changes = None,
    survivors: Survivors = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import odds, sources

    odds.show(
        sources.position(file, changes or [], survivors), rounds, method, samples, seed, as_json, best, plot
    )


def advise(
    file: FileOrId,
    side: Side = None,
    about: Annotated[
        str | None,
        _flag("--about", _("The next choice of this kind, such as pursue, or of this combatant."), "WORD"),
    ] = None,
    method: Method = "auto",
    samples: Samples = None,
    seed: Seed = None,
    changes: Changes = None,
    survivors: Survivors = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import advice, sources

    advice.advise(
        sources.position(file, changes or [], survivors), side, about, method, samples, seed, as_json
    )


def luck(
    fight: Annotated[str, _argument("ID-or-FILE", _("A saved fight, or an exported one."))],
    side: Side = None,
    every: Annotated[bool, _flag("--all", _("List every roll, not just the greatest swings."))] = False,
    samples: Samples = None,
    seed: Seed = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import advice

    advice.luck(fight, side, every, samples, seed, plot, as_json)


def sweep(
    file: File,
    vary: Annotated[
        list[str] | None,
        _flag(
            "--vary",
            _("A value and its range or list, as in Hero.skill=6..12. May be repeated."),
            "NAME.KEY=VALUES",
        ),
    ] = None,
    search: Annotated[
        bool,
        _flag("--break-even", _("Only search the first --vary for the value that makes the fight even.")),
    ] = False,
    out: Sheet = None,
    plot: Plot = None,
    rounds: Rounds = None,
    method: Method = "auto",
    samples: Samples = None,
    seed: Seed = None,
    best: Best = False,
    changes: Changes = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    from fracas.analysis.batch.tasks import Request
    from fracas.cli import jobs, sources, sweep

    job = jobs.Job(Request(rounds, method, best, samples, seed), out, plot, scheduler, as_json)
    sweep.run(sources.scenario(file, changes or []), vary or [], search, job)


def tournament(
    first: Annotated[str, _argument("ARMY", _("A list of units, from whose side the results are given."))],
    second: Annotated[str, _argument("ARMY", _("The list of their opponents."))],
    out: Sheet = None,
    plot: Plot = None,
    rounds: Rounds = None,
    method: Method = "auto",
    samples: Samples = None,
    seed: Seed = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    from fracas.analysis.batch.tasks import Request
    from fracas.cli import jobs, tournament

    tournament.run(
        first, second, jobs.Job(Request(rounds, method, False, samples, seed), out, plot, scheduler, as_json)
    )


def play(
    file: File,
    seed: Seed = None,
    my_dice: MyDice = False,
    dice: Dice = None,
    auto: Auto = False,
    sides: Sides = None,
    rounds: Rounds = None,
    changes: Changes = None,
    survivors: Survivors = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import session, sources

    manner = session.Manner(my_dice, dice, auto, sides or [], as_json)
    session.start(sources.scenario(file, changes or [], survivors), seed, rounds, manner)


def duel(
    scores: Annotated[
        list[str], _argument("SCORES...", _("The hero's skill/stamina/luck, then each enemy: 10/18/9 8/9"))
    ],
    play: Play = False,
    my_dice: MyDice = False,
    dice: Dice = None,
    auto: Auto = False,
    seed: Seed = None,
    rounds: Rounds = None,
    method: Method = "auto",
    samples: Samples = None,
    best: Best = False,
    plot: Plot = None,
    changes: Changes = None,
    survivors: Survivors = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import sources

    scenario = sources.duel(scores, changes or [], survivors)
    if play or my_dice or auto or dice is not None:
        from fracas.cli import session

        session.start(scenario, seed, rounds, session.Manner(my_dice, dice, auto, [], as_json))
    else:
        from fracas.cli import odds
        from fracas.core.position import start_of

        odds.show(start_of(scenario), rounds, method, samples, seed, as_json, best, plot)


def charge(
    charger: Annotated[
        str, _argument("ARMY:UNIT", _("The unit that charges: a list, a colon and its name."))
    ],
    target: Annotated[str, _argument("ARMY:UNIT", _("The unit that is charged."))],
    face: Annotated[
        str | None, _flag("--face", _("Where the charge strikes."), "front|left|right|rear")
    ] = None,
    play: Play = False,
    my_dice: MyDice = False,
    dice: Dice = None,
    auto: Auto = False,
    seed: Seed = None,
    rounds: Rounds = None,
    method: Method = "auto",
    samples: Samples = None,
    best: Best = False,
    plot: Plot = None,
    changes: Changes = None,
    out: Annotated[
        str | None, _flag("--out", _("Write the scenario to this new file instead."), "FILE")
    ] = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import armies

    scenario = armies.charge_of((charger, target), face, changes or [])
    if out is not None:
        armies.write(scenario.to_dict(), out, as_json)
    elif play or my_dice or auto or dice is not None:
        from fracas.cli import session

        session.start(scenario, seed, rounds, session.Manner(my_dice, dice, auto, [], as_json))
    else:
        from fracas.cli import odds
        from fracas.core.position import start_of

        odds.show(start_of(scenario), rounds, method, samples, seed, as_json, best, plot)


def import_(
    file: Annotated[str, _argument("FILE", _("A list, a spreadsheet or a stat block; - reads pasted text."))],
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import armies

    armies.show(file, out, as_json)


def fights(as_json: AsJson = False) -> None:
    from fracas.cli import saved

    saved.list_fights(as_json)


def resume(
    fight: Annotated[str, _argument("ID-or-FILE", _("A saved fight, or an exported one."))],
    my_dice: Annotated[
        bool | None, _flag("--my-dice/--seeded-dice", _("Ask for each roll, or not. Default: as before."))
    ] = None,
    dice: Dice = None,
    auto: Auto = False,
    sides: Sides = None,
    rounds: Rounds = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import session, sources

    session.resume(
        sources.saved_fight(fight), rounds, session.Manner(my_dice, dice, auto, sides or [], as_json)
    )


def replay(
    fight: Annotated[str, _argument("ID-or-FILE", _("A saved fight, or an exported one."))],
    as_json: AsJson = False,
) -> None:
    from fracas.cli import saved

    saved.replay(fight, as_json)


def export(
    fight: Id,
    form: Annotated[
        str | None,
        _flag("--format", _("Default: by the file's ending, else JSON."), "json|markdown|scenario"),
    ] = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import saved

    saved.export(fight, "json" if as_json else form, out)


def examples(
    name: Annotated[str | None, _argument("[NAME]", _("Print this example's file."))] = None,
    as_json: AsJson = False,
) -> None:
    from fracas.cli import scenarios

    scenarios.examples(name, as_json)


def new(
    system: Annotated[str, _argument("SYSTEM", _("The game, such as gamebook."))], out: Out = None
) -> None:
    from fracas.cli import scenarios

    scenarios.new(system, out)


def check(file: File, changes: Changes = None, as_json: AsJson = False) -> None:
    from fracas.cli import scenarios

    scenarios.check(file, changes or [], as_json)


def schema(
    system: Annotated[str | None, _argument("[SYSTEM]", _("The game, such as gamebook."))] = None,
    as_json: AsJson = True,
) -> None:
    from fracas.cli import scenarios

    scenarios.schema(system)


def serve(
    port: Annotated[int | None, _flag("--port", _("Listen on this port; 0 takes any free one."), "N")] = None,
    no_browser: Annotated[bool, _flag("--no-browser", _("Only print the address."))] = False,
    lan: Annotated[bool, _flag("--lan", _("Let phones on this network join, with a token."))] = False,
    new_token: Annotated[bool, _flag("--new-token", _("Shut out whoever had the earlier link."))] = False,
) -> None:
    from fracas.cli import serve

    serve.serve(port, not no_browser, lan, new_token)


def _root(version: Annotated[bool, _flag("--version", _("Print the version."))] = False) -> None:
    if version:
        from importlib.metadata import version as version_of

        print("fracas", version_of("fracas"))
        raise typer.Exit


def run(arguments: list[str]) -> int:
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    language = _("Every command takes --lang en|fr|es.")
    app.callback(
        help=_("A referee and odds calculator for tabletop fights."),
        epilog=language,
        invoke_without_command=True,
    )(_root)
    commands: dict[Callable[..., None], str] = {
        serve: _("Open the web table, and its HTTP API."),
        odds: _("The odds of a fight."),
        advise: _("Each option at the next choice, with its odds."),
        play: _("Referee a fight."),
        duel: _("A gamebook fight with no file."),
        charge: _("One unit from a list charges another."),
        import_: _("Read an army list, a spreadsheet or a stat block."),
        sweep: _("The odds over a range of values."),
        tournament: _("Every unit of one list against every unit of another."),
        fights: _("List the saved fights."),
        resume: _("Go on with a saved fight."),
        replay: _("Tell a saved fight again."),
        luck: _("How far each roll of a saved fight moved the odds."),
        export: _("Write out a saved fight."),
        examples: _("List the bundled examples."),
        new: _("Write a starter scenario."),
        check: _("Check a scenario."),
        schema: _("Print the JSON Schema of scenarios."),
    }
    for command, help in commands.items():
        app.command(command.__name__.rstrip("_"), help=help, epilog=language)(command)
    root: Any = typer.main.get_command(app)
    try:
        return int(root.main(arguments or ["--help"], "fracas", standalone_mode=False) or 0)
    except typer.Abort as abort:
        # Typer takes any EOFError for a user who left a prompt, but no prompt here is Typer's.
        raise abort.__cause__ or abort from None
    except typer.TyperException as error:
        raise explain(error, arguments, root.commands) from None
