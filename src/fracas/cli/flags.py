"""The flags that commands share. It is imported once the language is known, which translates their help."""

from typing import Annotated, Any

import typer

from fracas.core.language import _


def flag(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=help, metavar=metavar, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


File = Annotated[str, argument("FILE", _("A scenario file, or the name of a bundled example."))]
FileOrId = Annotated[str, argument("FILE-or-ID", _("A file, a bundled example or a saved fight."))]
Fight = Annotated[str, argument("ID-or-FILE", _("A saved fight, or an exported one."))]
Rounds = Annotated[int | None, flag("--rounds", _("Stop after this many rounds."), "N")]
Method = Annotated[
    str, flag("--method", _("Exact where that is quick, unless you say."), "auto|exact|sampled")
]
Samples = Annotated[int | None, flag("--samples", _("How many fights to sample."), "N")]
Seed = Annotated[int | None, flag("--seed", _("The same seed gives the same dice."), "N")]
Changes = Annotated[
    list[str] | None, flag("--set", _("Override a value, as in Captain.skill=11."), "NAME.KEY=VALUE")
]
Survivors = Annotated[
    str | None,
    flag(
        "--survivors", _("Take the first side from a saved fight, or the side named, or both."), "ID[:SIDE]"
    ),
]
AsJson = Annotated[bool, flag("--json", _("Print one JSON document."))]
Play = Annotated[bool, flag("--play", _("Fight it, instead of giving the odds."))]
MyDice = Annotated[bool, flag("--my-dice", _("Ask for each roll."))]
Dice = Annotated[str | None, flag("--dice", _("The faces to use, in order."), '"3 4 5 2"')]
Auto = Annotated[bool, flag("--auto", _("Let the tactics choose."))]
Side = Annotated[str | None, flag("--side", _("The side in question. Default: the first."), "NAME")]
Sides = Annotated[
    list[str] | None, flag("--side", _("Ask for this side's choices; tactics run any other."), "NAME")
]
Best = Annotated[bool, flag("--best", _("The first side makes the best choices for winning."))]
Out = Annotated[str | None, flag("--out", _("Write to this new file."), "FILE")]
Plot = Annotated[str | None, flag("--plot", _("Draw it in this new PNG or SVG file."), "FILE")]
Spreadsheet = Annotated[
    str | None, flag("--out", _("Write the table to this new CSV, Parquet or xlsx file."), "FILE")
]
Scheduler = Annotated[
    str | None, flag("--scheduler", _("Run on the Dask cluster at this address."), "ADDRESS")
]
