"""Caches that belong to a game's own objects, so that they are freed with the game."""

import sys
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from typing import Any, Generic, Self, TypeVar, cast, overload

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

MOST_ENTRIES = 20_000  # in one cache, which starts afresh when it is full
_NO_CACHE: Mapping[Hashable, Any] = {}
_MISSING = object()  # a short fight has more misses than hits, and a KeyError costs several look-ups


class _Cache(dict[Hashable, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A game is sent to another process without its caches."""
        return _Cache, ()


def cached(function: F) -> F:
    """Keeps a pure function's results on its first argument. The others must be hashable and positional."""
    name = sys.intern(f"cache of {function.__module__}.{function.__qualname__}")

    @wraps(function)
    def look_up(owner: Any, *args: Hashable) -> Any:
        cache: Any = getattr(owner, name, _NO_CACHE)
        if (result := cache.get(args, _MISSING)) is not _MISSING:
            return result
        if cache is _NO_CACHE:
            object.__setattr__(owner, name, cache := _Cache())  # the owner may be frozen
        elif len(cache) >= MOST_ENTRIES:
            cache.clear()
        result = cache[args] = function(owner, *args)
        return result

    return cast(F, look_up)


class cached_property(Generic[T]):
    """As that of functools, without the lock that it takes in Python 3.11. The function must be pure."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self._function, self.__doc__ = function, function.__doc__

    def __set_name__(self, _kind: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, owner: None, _kind: type | None = None) -> Self: ...

    @overload
    def __get__(self, owner: object, _kind: type | None = None) -> T: ...

    def __get__(self, owner: object, _kind: type | None = None) -> T | Self:
        if owner is None:
            return self
        object.__setattr__(owner, self._name, value := self._function(owner))  # which hides this from now on
        return value
