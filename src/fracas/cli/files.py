"""Writes the files of `--out` and `--plot`: never over another, and whole or not at all."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable

PLOTS = ("png", "svg")


def write(text: str, out: str | None) -> None:
    """To standard output, or to a file that must not exist yet."""
    if out is None:
        sys.stdout.write(text)
        return
    with writing(out):
        content = text.replace("\n", os.linesep).encode()
    write_bytes(content, out)


def write_bytes(content: bytes, out: str) -> None:
    """The file gets its name only once all of it is on the disk."""
    path = Path(out)
    with writing(out), ExitStack() as tidying:
        if os.path.lexists(path):
            raise FileExistsError
        temporary = path.with_name(f".fracas-{os.urandom(8).hex()}.tmp")
        with temporary.open("xb") as file:
            tidying.callback(temporary.unlink)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        path.touch(exist_ok=False)  # claims the name, which a rename alone would take from another file
        tidying.callback(path.unlink)
        temporary.replace(path)
        tidying.pop_all()
    print(_("Wrote {path}.", path=printable(out)), file=sys.stderr)


def format_of(out: str, formats: Collection[str] = PLOTS) -> str:
    if (ending := Path(out).suffix.lower()[1:]) not in formats:
        endings = ", ".join(f".{each}" for each in formats)
        raise InputError(_("{path} must end in one of {endings}", path=out, endings=endings))
    return ending


def check_new(out: str | None, formats: Collection[str] = PLOTS) -> None:
    """Before long work, so that it is not done for nothing."""
    if out is not None:
        format_of(out, formats)
        with writing(out):
            Path(out).touch(exist_ok=False)
            Path(out).unlink()


@contextmanager
def writing(out: str) -> Iterator[None]:
    """Words whatever stops that file from being written."""
    try:
        yield
    except FileExistsError:
        raise InputError(_("{path} exists already, and was left as it is", path=out)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(_("{path} cannot be written ({cause})", path=out, cause=cause)) from None
