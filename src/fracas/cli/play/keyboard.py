"""Reads the player's lines: with editing and completion on a terminal, and plainly from a pipe."""

import sys
from collections.abc import Iterable

from fracas.core.scenario.spelling import printable


class Keyboard:
    def __init__(self, quiet: bool) -> None:
        """If `quiet`, standard output is kept for JSON."""
        self.at_terminal = bool(sys.stdin) and sys.stdin.isatty()
        self._out = sys.stderr if quiet else sys.stdout
        self._session = None
        if self.at_terminal and self._out.isatty():
            from prompt_toolkit import PromptSession
            from prompt_toolkit.output import create_output

            self._session = PromptSession[str](output=create_output(self._out), reserve_space_for_menu=0)

    def read(self, label: str, words: Iterable[str]) -> str:
        """Raises EOFError when there is no more input."""
        if self._session:
            from prompt_toolkit.completion import WordCompleter
            from prompt_toolkit.shortcuts import CompleteStyle

            completer = WordCompleter(list(words), ignore_case=True, sentence=True)
            return self._session.prompt(
                [("bold", label)],
                completer=completer,
                complete_while_typing=False,
                complete_style=CompleteStyle.READLINE_LIKE,
            )
        print(label, end="", file=self._out, flush=True)
        line = sys.stdin.readline() if sys.stdin else ""
        if not self.at_terminal:
            print(printable(line.strip()), file=self._out, flush=True)
        if not line:
            raise EOFError
        return line
