"""Matching words as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse

from fracas.core.language import _

STAND_IN = "\u2205"  # the name of an enemy who only lets a party be shown between fights

_SEPARATORS = re.compile(r"[\s_\-'’]+")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Drops what carries no meaning: letter case, accents, and the kind and number of separators."""
    text = unicodedata.normalize("NFKD", text.casefold())
    if not text.isascii():
        text = "".join(filterfalse(unicodedata.combining, text))
    return _SEPARATORS.sub(" ", text).strip()


def find(word: str, known: Iterable[str]) -> str | None:
    """The known word that was meant: the same one, else the only one that folds alike."""
    alike = [candidate for candidate in known if fold(candidate) == fold(word)]
    if word in alike:
        return word
    return alike[0] if len(alike) == 1 else None


def shown(value: object) -> str:
    """A user's value, short and harmless enough to quote in a message."""
    if isinstance(value, bool):
        return str(value).lower()
    text = printable(str(value))
    text = text if len(text) <= 60 else text[:59] + "…"
    return f'"{text}"' if isinstance(value, str) else text


def printable(text: str) -> str:
    """Replaces the characters that could drive a terminal or reorder a line."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else all of them."""
    folded = {fold(candidate): candidate for candidate in known if candidate != STAND_IN}
    if near := difflib.get_close_matches(fold(word[:100]), folded, n=1):
        return _("Did you mean {word}?", word=shown(folded[near[0]]))
    return _("Choose from: {words}.", words=", ".join(folded.values())) if folded else ""


def unknown_value(value: object, known: Iterable[str]) -> str:
    return _("unknown value {value}.", value=shown(value)) + " " + suggestion(str(value), known)
