"""The user's own packs, which add to what a system knows of the names in army lists."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from fracas.core.events import Json

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class UserPack:
    """A pack that its system has checked. It is plain data, so it can be sent to a worker."""

    system: str
    data: Json
    _indexes: dict[Any, Any] = field(default_factory=dict, repr=False)

    def indexed(self, index: Callable[[Json], T]) -> T:
        """The system's own form of it, which is made once."""
        if index not in self._indexes:
            self._indexes[index] = index(self.data)
        return cast(T, self._indexes[index])

    def __reduce__(self) -> tuple[Any, ...]:
        return UserPack, (self.system, self.data)


_packs: ContextVar[tuple[UserPack, ...]] = ContextVar("packs", default=())


def users_packs(system: str | None = None) -> tuple[UserPack, ...]:
    """Those in force, in the order in which they were given."""
    return tuple(pack for pack in _packs.get() if system in (None, pack.system))


@contextmanager
def using_packs(packs: Iterable[UserPack]) -> Iterator[None]:
    """Adds these to the packs in force."""
    token = _packs.set(tuple(dict.fromkeys((*_packs.get(), *packs))))
    try:
        yield
    finally:
        _packs.reset(token)
