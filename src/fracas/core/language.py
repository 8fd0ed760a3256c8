"""The language in force, and the gettext catalogues that translate into it."""

import gettext
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

LANGUAGES = ("en", "fr", "es")
# Windows spells a language out, as in Spanish_Spain.
_CODES = {code: code for code in LANGUAGES} | {"english": "en", "french": "fr", "spanish": "es"}

_language: ContextVar[str] = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


def negotiate(wishes: Iterable[str | None]) -> str | None:
    """The first of these that Fracas speaks. Each is a tag or a locale, such as es-MX or fr_BE.UTF-8@euro."""
    from babel import negotiate_locale

    tags = [re.split("[.@;]", wish)[0].strip().lower().replace("-", "_") for wish in wishes if wish]
    return _CODES.get(negotiate_locale(tags, _CODES, aliases={}) or "")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def in_each_language(say: Callable[[], T]) -> dict[str, T]:
    said = {}
    for code in LANGUAGES:
        with speaking(code):
            said[code] = say()
    return said


@cache
def _translations(folder: Path, code: str) -> gettext.NullTranslations:
    path = folder / f"{code}.po"
    if path.exists():  # compiled on first use, so that no binary can fall out of step with its source
        return gettext.GNUTranslations(io.BytesIO(compiled_catalogue(path)))
    if path.with_suffix(".mo").exists():  # the static site has these alone
        return gettext.GNUTranslations(io.BytesIO(path.with_suffix(".mo").read_bytes()))
    return gettext.NullTranslations()


def compiled_catalogue(path: Path) -> bytes:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    return compiled.getvalue()


class Translator:
    """Translates with the catalogues in one folder. Each system has its own, for its own terms."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, message: str, /, **values: object) -> str:
        return self.unfilled(message).format(**values)

    def unfilled(self, message: str) -> str:
        return _translations(self._folder, language()).gettext(message)

    def messages(self) -> list[str]:
        """All that it can translate, but for plurals."""
        known = getattr(_translations(self._folder, "fr"), "_catalog", ())  # gettext has no public list
        return [each for each in known if each and isinstance(each, str)]

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        return _translations(self._folder, language()).ngettext(one, many, n).format(n=n, **values)


_ = Translator(Path(__file__).parent.parent / "locale")


def decimal(value: float, places: int = 1) -> str:
    text = f"{value:.{places}f}"
    return text if language() == "en" else text.replace(".", ",")


def short_number(value: float) -> str:
    """To one decimal place, without a trailing zero."""
    return decimal(value, 0 if round(value, 1) == round(value) else 1)


def listed(items: list[str] | tuple[str, ...]) -> str:
    """'A, B and C'."""
    if len(items) < 2:
        return "".join(items)
    return _("{first} and {last}", first=", ".join(items[:-1]), last=items[-1])
