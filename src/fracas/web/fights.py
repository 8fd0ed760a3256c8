"""The saved fights that pages and programs are playing. Every move names the place that it was made from."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.system import System
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved, Store
from fracas.referee.table import Figure

_MOST_OPEN = 16
_MOST_SECONDS = 5.0  # of answers given unasked in one move; the fight then waits for the next


class Missing(InputError):
    """There is no such fight or scenario."""


class Sight(NamedTuple):
    """A fight at one revision. Later moves leave it as it is."""

    id: int
    revision: int
    rules: System
    record: Json
    pending: Prompt | None
    figures: tuple[Figure, ...]
    can_undo: bool
    can_redo: bool
    sides: tuple[str, str]
    played: list[str]  # the sides whose choices are asked for
    settings: Json

    @property
    def state(self) -> Json:
        state: Json = self.record["state"]
        return state


@dataclass
class _Open:
    lock: threading.Lock = field(default_factory=threading.Lock)
    saved: Saved = field(default_factory=Saved)
    referee: Referee | None = None


def go_on(referee: Referee, while_: Callable[[Prompt], bool], follows: bool = True) -> None:
    """`Referee.run`, within the limit of work."""
    deadline = time.monotonic() + _MOST_SECONDS
    referee.run(lambda prompt: while_(prompt) and time.monotonic() < deadline, follows)


def played_sides(referee: Referee, saved: Saved) -> list[str]:
    kept = saved.settings.get("sides")
    return kept if isinstance(kept, list) else [referee.sides[side] for side in referee.rules.played_sides]


def leave_to_tactics(referee: Referee, saved: Saved, follows: bool = True) -> None:
    played = played_sides(referee, saved)
    go_on(referee, lambda prompt: prompt.kind == "choice" and prompt.side not in played, follows)


class Fights:
    """Its methods may run rules for a while, so the server calls them in threads."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._open: OrderedDict[int, _Open] = OrderedDict()
        self._lock = threading.Lock()

    def start(self, referee: Referee, settings: Json | None = None) -> Sight:
        saved = Saved(settings=settings or {})
        self.store.save(saved, referee.record())
        return _sight(referee, saved)

    def begin(self, referee: Referee, settings: Json) -> Sight:
        """Starts a fight for a page, which leaves some sides' choices to their tactics."""
        saved = Saved(settings=settings)
        leave_to_tactics(referee, saved, follows=False)
        return self.start(referee, settings)

    def look(self, number: int) -> Sight:
        with self._held(number) as (referee, saved):
            return _sight(referee, saved)

    def move(
        self,
        number: int,
        make: Callable[[Referee, Saved], object],
        *,
        revision: int | None = None,
        prompt: str | None = None,
    ) -> Sight:
        """Raises Conflict, and changes nothing, unless the fight is still at that revision and prompt."""
        with self._held(number) as (referee, saved):
            asked = referee.pending
            if revision not in (None, saved.revision) or prompt not in (None, asked and asked.id):
                raise Conflict(_("The fight has moved on, so that was not taken."))
            make(referee, saved)
            self.store.save(saved, referee.record())
            return _sight(referee, saved)

    @contextmanager
    def _held(self, number: int) -> Iterator[tuple[Referee, Saved]]:
        if (revision := self.store.revision(number)) is None:
            raise Missing(_("There is no fight {id}.", id=number))
        with self._lock:
            fight = self._open.setdefault(number, _Open())
            self._open.move_to_end(number)
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)
        with fight.lock:
            referee, fight.referee = fight.referee, None  # after a failure, it is read afresh
            if referee is None or fight.saved.revision != revision:
                fight.saved = self.store.open(number)
                referee = Referee.from_record(fight.saved.record)
            yield referee, fight.saved
            fight.referee = referee


def _sight(referee: Referee, saved: Saved) -> Sight:
    return Sight(
        saved.id,
        saved.revision,
        referee.rules,
        referee.record(),
        deepcopy(referee.pending),
        tuple(referee.recent_figures()) if referee.pending else (),
        referee.can_undo,
        referee.can_redo,
        referee.sides,
        played_sides(referee, saved),
        dict(saved.settings),
    )
