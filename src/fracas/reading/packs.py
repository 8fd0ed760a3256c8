"""Reads a user's packs, which say what the names in army lists mean."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.plugins.army import importer_of
from fracas.core.plugins.packs import UserPack, using_packs
from fracas.core.scenario.spelling import fold, printable
from fracas.reading.files import MOST_IN_SCENARIO, check_nesting, decode, parse, read_bytes
from fracas.systems import system_named, system_names

Source = str | os.PathLike[str] | Mapping[str, Any]

MOST_PACKS = 20


def is_pack(typed: object) -> bool:
    return isinstance(typed, Mapping) and any(
        fold(str(key)) in ("pack", "paquet", "paquete") for key in typed
    )


def open_pack(source: Source) -> UserPack:
    if not isinstance(source, str | os.PathLike):
        return _checked(source)
    with within(printable(os.fspath(source))):
        return _checked(parse(decode(read_bytes(Path(source)))))


def _checked(typed: Any) -> UserPack:
    """It belongs to the game that it names, or else to the first that has packs."""
    if not is_pack(typed):
        raise InputError(_('it is not a pack, which starts with its title, as in pack = "House rules"'))
    check_nesting(dict(typed), MOST_IN_SCENARIO)
    named = [str(typed[key]) for key in typed if fold(str(key)) in ("system", "systeme", "sistema")]
    for name in named or system_names():
        if pack := importer_of(system_named(name)).read_pack(typed):
            return pack
    raise InputError(_("{game} has no packs", game=printable(named[0])))


@contextmanager
def packs_in(sources: Source | Iterable[Source]) -> Iterator[None]:
    """Puts them in force. Each may use the names of those before it, and overrides them."""
    several = [sources] if isinstance(sources, str | os.PathLike | Mapping) else list(sources)
    if len(several) > MOST_PACKS:
        raise InputError(_("there are more than the limit of {limit} packs", limit=MOST_PACKS))
    with ExitStack() as stack:
        for source in several:
            stack.enter_context(using_packs([open_pack(source)]))
        yield
