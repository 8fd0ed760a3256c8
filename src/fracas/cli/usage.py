"""Usage errors in the user's language."""

from collections.abc import Collection

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import shown, suggestion


def explain(error: Exception, arguments: list[str], commands: Collection[str]) -> InputError:
    """Typer's own message is English, and is kept only for the rarer mistakes."""
    command = arguments[0] if arguments else ""
    parameter, context = getattr(error, "param", None), getattr(error, "ctx", None)
    name = parameter and (parameter.opts[0] if parameter.opts[0].startswith("-") else parameter.metavar)
    match type(error).__name__:
        case "NoSuchOption":
            flag = getattr(error, "option_name", "")
            known = context.command.params if context else ()
            flags = [name for each in known for name in each.opts if name.startswith("-")]
            cause = _("unknown option {name}.", name=shown(flag)) + " " + suggestion(flag, [*flags, "--lang"])
        case "MissingParameter":
            cause = f"{name}: " + _("is missing")
        case "BadParameter":
            cause = f"{name}: " + _("must be a whole number")
        case "BadOptionUsage" if "requires" in str(error):
            cause = _("{name} needs a value", name=getattr(error, "option_name", ""))
        case _ if command not in commands:
            return InputError(
                _("unknown command {name}.", name=shown(command)) + " " + suggestion(command, commands)
            )
        case _ if "extra argument" in str(error):
            cause = _("too many arguments; put quotes round a value that holds spaces")
        case _:
            cause = str(error)
    help = f"fracas {command} --help" if command in commands else "fracas --help"
    return InputError(cause + "\n" + _("See: {command}", command=help))
