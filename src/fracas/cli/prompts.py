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
from fracas.referee.table import Figure
from fracas.wording.narration import option_label, question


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


def open_to_ruling(words: Words, figures: Sequence[Figure]) -> str:
    owners: dict[str, list[str]] = {}
    for name, who, value, _allowed in figures:
        owners.setdefault(who, []).append(f"{words.term(name)} = {words.term(str(value))}")
    listing = "; ".join(f"{', '.join(values)} ({who})" for who, values in owners.items())
    return _("Open to a ruling: {figures}", figures=listing)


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
