"""The errors that users meet."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, value or answer that Fracas cannot use. The message names the place and the cause."""


class IllegalAction(InputError):
    """An answer that is well formed, but that the rules forbid just now."""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts `place` before each line of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        lines = (f"{place}: {line}" for line in str(error).split("\n"))
        raise type(error)("\n".join(lines)) from None
