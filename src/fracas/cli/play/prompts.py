"""Puts a fight's prompts to the player, and reads what is typed back in the player's language."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import read_value
from fracas.core.scenario.spelling import find, fold, printable, shown
from fracas.referee.referee import Referee
from fracas.referee.table import Figure
from fracas.wording.narration import option_label, question
from fracas.wording.rulings import open_to_ruling


def labels(words: Words, prompt: Prompt) -> dict[str, str]:
    """The options of a choice, by their labels."""
    return {option_label(words, prompt, option): option for option in prompt.options}


def print_choice(console: Console, words: Words, prompt: Prompt) -> None:
    console.print(printable(question(words, prompt)), style="bold")
    for number, option in enumerate(prompt.options, 1):
        label = printable(option_label(words, prompt, option))
        default = f"  ({_('Enter')})" if option == prompt.default else ""
        console.print(Text.assemble((f"{number:>3}. ", "dim"), label, (default, "dim")))
    if hint := words.other_answers(prompt):
        console.print(printable(hint), style="dim")


def read_choice(words: Words, prompt: Prompt, typed: str) -> str:
    """The option meant by its label, its number, or a start that only it has; or else a free answer."""
    by_label = labels(words, prompt)
    if found := find(typed, by_label):
        return by_label[found]
    if option := {str(number): each for number, each in enumerate(prompt.options, 1)}.get(typed):
        return option
    # A phrase is left to the game, which knows that "attack Red 1" is no start of "attack Red 10".
    is_free = bool(words.other_answers(prompt)) and not typed.isdigit()
    begun = [option for label, option in by_label.items() if fold(label).startswith(fold(typed))]
    if len(begun) == 1 and fold(typed) and not (is_free and " " in typed):
        return begun[0]
    if is_free:
        return typed
    raise InputError(
        _(
            "{value} is not an option. Type 1 to {last}, or Enter.",
            value=shown(typed),
            last=len(prompt.options),
        )
    )


def read_ruling(words: Words, figures: Sequence[Figure], typed: str) -> tuple[str, object, str | None]:
    """Reads `FIGURE VALUE [NAME]`, where the figure and its value may be in the user's language."""
    parts = typed.replace("=", " ", 1).split()
    for length in range(len(parts) - 1, 0, -1):
        for figure in figures:
            if fold(" ".join(parts[:length])) in (fold(figure.name), fold(words.term(figure.name))):
                allowed = () if isinstance(figure.allowed, range) else figure.allowed
                values = {words.term(each): each for each in allowed}
                value = values.get(find(parts[length], values) or "", read_value(parts[length]))
                return figure.name, value, " ".join(parts[length + 1 :]) or None
    if not figures:
        raise InputError(_("there is nothing to overrule just now"))
    raise InputError(f"{_('rule FIGURE VALUE [NAME]')}. {open_to_ruling(words, figures)}")


def commands_help(referee: Referee) -> list[tuple[str, str]]:
    adding = (_("encounter NAME: 7/8"), _("add an encounter to the end: scores, a stat block or keys"))
    return [
        (_("Enter"), _("take the default, or let Fracas roll")),
        (_("undo"), _("take back the last answer or ruling, even in an earlier round")),
        (_("redo"), _("put it back")),
        (_("set NAME.KEY=VALUE"), _("rule on any value of the scenario, as it stands now")),
        (_("rule FIGURE VALUE [NAME]"), _("overrule a figure that the rules have just worked out")),
        (_("rule NUMBER"), _("what a rule in the log says, as `fracas rule NUMBER` does")),
        *[adding] * ("adventure" in referee.state),
        (_("show"), _("how everyone stands")),
        (_("odds"), _("the odds from here")),
        (_("hint"), _("each option with its odds")),
        (_("luck"), _("how far each roll has moved the odds")),
        ("auto", _("let Fracas roll and choose to the end")),
        (_("quit"), _("stop; the fight is saved")),
    ]


def completions(referee: Referee, prompt: Prompt) -> list[str]:
    """What Tab offers."""
    words = referee.rules.words
    set_, rule = _("set NAME.KEY=VALUE").split()[0], _("rule FIGURE VALUE [NAME]").split()[0]
    offered = [*labels(words, prompt), *(typed.split()[0] for typed, _meaning in commands_help(referee)[1:])]
    offered += [f"{set_} {name}." for name in referee.state["combatants"]]
    offered += [f"{rule} {words.term(each.name)} " for each in referee.figures]
    return list(dict.fromkeys(offered))
