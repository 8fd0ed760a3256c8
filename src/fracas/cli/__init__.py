"""The command line."""

import atexit
import gc
import io
import locale
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from fracas.core.errors import InputError
from fracas.core.language import LANGUAGES, _, negotiate, speaking
from fracas.core.scenario.spelling import printable, shown, suggestion


def main(arguments: Sequence[str] | None = None) -> int:
    # Imports and solvers make many objects that last, and looking among them for cycles is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # so is freeing them one by one as the process ends
    _pipe_in_utf_8()
    languages, arguments = _take("--lang", sys.argv[1:] if arguments is None else arguments)
    packs, arguments = _take("--pack", arguments)
    asked = languages[-1].lower() if languages else None
    chosen = negotiate([asked])
    with speaking(chosen or _language_of_locale()):
        try:
            if asked is not None and not chosen:
                unknown = _("unknown value {value}.", value=shown(asked))
                raise InputError(f"--lang: {unknown} {suggestion(asked, LANGUAGES)}")
            from fracas.cli.app import run

            with _using(packs):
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


def _take(flag: str, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The values of a flag that every command takes, and the other arguments.

    It may stand anywhere, and is read first, so that help and usage errors are translated too.
    """
    values, rest, words = [], [], iter(arguments)
    for word in words:
        if word == flag:
            values.append(next(words, ""))
        elif word.startswith(f"{flag}="):
            values.append(word.removeprefix(f"{flag}="))
        else:
            rest.append(word)
    return values, rest


def _using(packs: list[str]) -> AbstractContextManager[None]:
    if not packs:
        return nullcontext()
    if not all(packs):
        raise InputError(_("--pack needs the name of a file"))
    from fracas.reading.packs import packs_in

    return packs_in(packs)


def _language_of_locale() -> str:
    names = [os.environ.get(name) for name in ("FRACAS_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    wishes = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return negotiate(wishes.split(":")) or "en"
