"""The command line."""

import gc
import io
import locale
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from fracas.core.errors import InputError
from fracas.core.language import LANGUAGES, _, negotiate, speaking
from fracas.core.scenario.spelling import printable, shown, suggestion


def main(arguments: Sequence[str] | None = None) -> int:
    # Imports and solvers make many objects that last, and looking among them for cycles is wasted time.
    gc.set_threshold(100_000)
    _pipe_in_utf_8()
    asked, arguments = _take_language(list(sys.argv[1:] if arguments is None else arguments))
    chosen = negotiate([asked])
    with speaking(chosen or _language_of_locale()):
        try:
            if asked is not None and not chosen:
                unknown = _("unknown value {value}.", value=shown(asked))
                raise InputError(f"--lang: {unknown} {suggestion(asked, LANGUAGES)}")
            from fracas.cli.app import run

            return run(arguments)
        except InputError as error:
            for line in str(error).split("\n"):
                print(f"fracas: {printable(line)}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1


def _pipe_in_utf_8() -> None:
    """A Windows pipe would otherwise garble an accent on its way in, and fail on one on its way out."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if hasattr(stream, "reconfigure"):
            with suppress(io.UnsupportedOperation):  # a program that calls `main` has read from it already
                stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")


def _take_language(arguments: list[str]) -> tuple[str | None, list[str]]:
    """`--lang` may stand anywhere, and is read first, so that help and usage errors are translated too."""
    asked, rest, words = None, [], iter(arguments)
    for word in words:
        if word == "--lang":
            asked = next(words, "").lower()
        elif word.startswith("--lang="):
            asked = word.removeprefix("--lang=").lower()
        else:
            rest.append(word)
    return asked, rest


def _language_of_locale() -> str:
    names = [os.environ.get(name) for name in ("FRACAS_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    wishes = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return negotiate(wishes.split(":")) or "en"
