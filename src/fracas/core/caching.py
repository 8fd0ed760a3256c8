"""Caches that belong to a game's own objects, so that they are freed with the game."""

import sys
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

MOST_ENTRIES = 20_000  # in one cache, which starts afresh when it is full
_NO_CACHE: Mapping[Hashable, Any] = {}


class _Cache(dict[Hashable, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """A game is sent to another process without its caches."""
        return _Cache, ()


def cached(function: F) -> F:
    """Keeps a pure function's results on its first argument. The others must be hashable and positional."""
    name = sys.intern(f"cache of {function.__module__}.{function.__qualname__}")

    @wraps(function)
    def look_up(owner: Any, *args: Hashable) -> Any:
        try:
            return getattr(owner, name, _NO_CACHE)[args]
        except KeyError:
            cache = getattr(owner, name, None)
        if cache is None:
            object.__setattr__(owner, name, cache := _Cache())  # the owner may be frozen
        if len(cache) >= MOST_ENTRIES:
            cache.clear()
        result = cache[args] = function(owner, *args)
        return result

    return cast(F, look_up)
