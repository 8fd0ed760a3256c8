"""The list of commands. Only the one that is asked for is imported, which keeps `fracas --help` instant."""

from importlib import import_module
from keyword import iskeyword
from typing import Annotated, Any

import typer

from fracas.cli.flags import flag
from fracas.cli.usage import explain
from fracas.core.language import _


def _commands() -> dict[str, str]:
    """Each with its line of help. Its flags and its work are `run`, in commands/NAME.py."""
    return {
        "serve": _("Open the web table, and its HTTP API."),
        "odds": _("The odds of a fight."),
        "advise": _("Each option at the next choice, with its odds."),
        "play": _("Referee a fight."),
        "duel": _("A gamebook fight with no file."),
        "charge": _("Units from a list charge another."),
        "import": _("Read an army list, a spreadsheet or a stat block."),
        "sweep": _("The odds over a range of values."),
        "tournament": _("Every unit of one list against every unit of another."),
        "deploy": _("Place an army's characters, and set its frontages."),
        "plan": _("Who should fight whom, in a battle between two lists."),
        "fights": _("List the saved fights."),
        "resume": _("Go on with a saved fight."),
        "rename": _("Give a saved fight another title."),
        "delete": _("Delete a saved fight."),
        "replay": _("Tell a saved fight again."),
        "luck": _("How far each roll of a saved fight moved the odds."),
        "export": _("Write out a saved fight."),
        "rule": _("What a rule says, by its number."),
        "examples": _("List the bundled examples."),
        "new": _("Write a starter scenario."),
        "check": _("Check a scenario or a pack."),
        "schema": _("Print the JSON Schema of scenarios."),
    }


def _root(version: Annotated[bool, flag("--version", _("Print the version."))] = False) -> None:
    if version:
        from importlib.metadata import version as version_of

        print("fracas", version_of("fracas"))
        raise typer.Exit


def run(arguments: list[str]) -> int:
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    about = _("A referee and odds calculator for tabletop fights.")
    shared = _("Every command takes --lang en|fr|es.")
    shared += " " + _("--pack FILE adds your own army rules and items.")
    app.callback(help=about, epilog=shared, invoke_without_command=True)(_root)
    asked = next((word for word in arguments if not word.startswith("-")), None)
    for name, help in _commands().items():
        module = f"fracas.cli.commands.{name}{'_' if iskeyword(name) else ''}"
        command = import_module(module).run if name == asked else lambda: None
        app.command(name, help=help, epilog=shared)(command)
    root: Any = typer.main.get_command(app)
    try:
        return int(root.main(arguments or ["--help"], "fracas", standalone_mode=False) or 0)
    except typer.Abort as abort:
        # Typer takes any EOFError for a user who left a prompt, but no prompt here is Typer's.
        raise abort.__cause__ or abort from None
    except typer.TyperException as error:
        raise explain(error, arguments, root.commands) from None
