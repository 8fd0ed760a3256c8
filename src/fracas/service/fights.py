"""Saved fights, and the moves made on them."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.system import System
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved, Store
from fracas.service import models
from fracas.service.errors import NotFound

_MOST_OPEN = 16
_MOST_SECONDS = 5.0  # of answers given unasked in one move; the fight then waits for the next

Move = Callable[[Referee, Saved], object]


class FightView(NamedTuple):
    """A fight at one revision. Later moves leave it as it is."""

    id: int
    revision: int
    rules: System
    record: Json
    state: Json
    pending: Prompt | None
    can_undo: bool
    can_redo: bool
    sides: tuple[str, str]
    played: list[str]  # the sides whose choices are asked for
    settings: Json

    def document(self) -> models.Fight:
        own = {key: getattr(self, key) for key in ("id", "revision", "can_undo", "can_redo")}
        told = {key: self.record[key] for key in ("system", "title", "seed", "events")}
        return models.Fight.of(
            **self.state | own | told | {"pending": self.pending and self.pending.to_dict()}
        )


@dataclass
class OpenFight:
    """A referee, and its fight's place in the store. The terminal holds one, and `Fights` holds several."""

    store: Store
    referee: Referee
    saved: Saved

    @classmethod
    def open(cls, store: Store, number: int) -> "OpenFight":
        saved = store.open(number)
        return cls(store, Referee.from_record(saved.record), saved)

    def reload(self) -> None:
        """Catches up, after a Conflict."""
        latest = self.open(self.store, self.saved.id)
        self.referee, self.saved = latest.referee, latest.saved

    @property
    def is_saved(self) -> bool:
        return [entry.to_dict() for entry in self.referee.journal] == self.saved.record.get("journal")

    def save_if_changed(self) -> None:
        if (record := self.referee.record()) != self.saved.record:
            self.store.save(self.saved, record)

    def document(self) -> models.PlayedFight:
        referee, prompt = self.referee, self.referee.pending
        told = {"pending": prompt and prompt.to_dict(), "events": referee.events}
        return models.PlayedFight.of(**referee.state | told | {"id": self.saved.id, "seed": referee.seed})

    def view(self) -> FightView:
        referee, saved, record = self.referee, self.saved, self.referee.record()
        return FightView(
            saved.id,
            saved.revision,
            referee.rules,
            record,
            record["state"],
            deepcopy(referee.pending),
            referee.can_undo,
            referee.can_redo,
            referee.sides,
            played_sides(referee, saved),
            dict(saved.settings),
        )


def run_briefly(referee: Referee, while_: Callable[[Prompt], bool], follows: bool = True) -> None:
    """`Referee.run`, within the limit of work."""
    deadline = time.monotonic() + _MOST_SECONDS
    referee.run(lambda prompt: while_(prompt) and time.monotonic() < deadline, follows)


def played_sides(referee: Referee, saved: Saved) -> list[str]:
    kept = saved.settings.get("sides")
    return kept if isinstance(kept, list) else [referee.sides[side] for side in referee.rules.played_sides]


def leave_to_tactics(referee: Referee, saved: Saved, follows: bool = True) -> None:
    played = played_sides(referee, saved)
    run_briefly(referee, lambda prompt: prompt.kind == "choice" and prompt.side not in played, follows)


@dataclass
class _Cached:
    lock: Lock = field(default_factory=Lock)
    fight: OpenFight | None = None


class Fights:
    """The fights that pages and programs share. It starts no thread, and is safe to call from several."""

    def __init__(self, store: Store) -> None:
        self.store, self._lock = store, Lock()
        self._open: OrderedDict[int, _Cached] = OrderedDict()

    def start(self, referee: Referee, settings: Json | None = None) -> FightView:
        saved = Saved(settings=settings or {})
        self.store.save(saved, referee.record())
        return OpenFight(self.store, referee, saved).view()

    def start_with_tactics(self, referee: Referee, settings: Json) -> FightView:
        """The tactics first make any opening choice of a side that nobody plays."""
        leave_to_tactics(referee, Saved(settings=settings), follows=False)
        return self.start(referee, settings)

    def view(self, number: int) -> FightView:
        with self._held(number) as fight:
            return fight.view()

    @contextmanager
    def looking_at(self, number: int) -> Iterator[OpenFight]:
        """For questions that a view cannot answer. The fight must be left as it is."""
        with self._held(number) as fight:
            yield fight

    def move(
        self, number: int, make: Move, *, revision: int | None = None, prompt: str | None = None
    ) -> FightView:
        """Raises Conflict, and changes nothing, unless the fight is still at that revision and prompt."""
        with self._held(number) as fight:
            asked = fight.referee.pending
            if revision not in (None, fight.saved.revision) or prompt not in (None, asked and asked.id):
                raise Conflict(_("The fight has moved on, so that was not taken."))
            make(fight.referee, fight.saved)
            self.store.save(fight.saved, fight.referee.record())
            return fight.view()

    @contextmanager
    def _held(self, number: int) -> Iterator[OpenFight]:
        if (revision := self.store.revision(number)) is None:
            raise NotFound(_("There is no fight {id}.", id=number))
        with self._lock:
            cached = self._open.setdefault(number, _Cached())
            self._open.move_to_end(number)
            if len(self._open) > _MOST_OPEN:
                self._open.popitem(last=False)
        with cached.lock:
            fight, cached.fight = cached.fight, None  # after a failure, it is read afresh
            if fight is None or fight.saved.revision != revision:
                fight = OpenFight.open(self.store, number)
            yield fight
            cached.fight = fight
