"""Where odds are reckoned from: the start of a scenario, or the middle of a step that is being played."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from fracas.core.game import Game
from fracas.core.table import Merged, Table


class Standpoint(NamedTuple):
    game: Game[Any]
    state: Any
    # If a step from `state` is in hand: finishes it, and gives the next state.
    finish_step: Callable[[Table], Any] | None = None


class Instant(NamedTuple):
    """A point in a step, by the calls that the rules have made on the table."""

    given: int = 0  # values handed to the rules
    told: int = 0  # events since the last of those
    asking: bool = False  # the next question has been reached


class Continuation(Table):
    """Gives the answers that a step has had so far, then leaves the rest of it to another table."""

    def __init__(
        self, given: Iterable[Any], rest: Table, amended: Iterable[tuple[Instant, Any]] = ()
    ) -> None:
        """`amended` has each state that a ruling put in the place of the step's own, in order."""
        self._given, self._amended = deque(given), deque(amended)
        self._rest = rest
        self._instant = Instant()
        self._amend: Callable[[Any], None] | None = None
        if self._amended:
            self.narrating = True  # since events mark the instants

    @property
    def _is_retracing(self) -> bool:
        return bool(self._given or self._amended)

    def expose(self, state_so_far: Any, amend: Callable[[Any], None] | None = None) -> None:
        self._amend = amend

    def tell(self, kind: str, /, **data: object) -> None:
        self._reach(Instant(self._instant.given, self._instant.told + 1))

    def _reach(self, instant: Instant) -> None:
        self._instant = instant
        while self._amend and self._amended and self._amended[0][0] == instant:
            self._amend(self._amended.popleft()[1])

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> Any:
        return self._next(self._rest.roll, dice, purpose, who, sides)

    def faces(self, dice: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.faces, dice, purpose, who)

    def successes(self, dice: int, need: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.successes, dice, need, purpose, who)

    def successes_and_sixes(self, dice: int, need: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.successes_and_sixes, dice, need, purpose, who)

    def choose(self, tactic: Any, choice: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._next(lambda: self._rest.choose(tactic, choice, *args, **kwargs))

    def figure(self, name: str, who: str, value: Any, allowed: Sequence[Any]) -> Any:
        return self._next(self._rest.figure, name, who, value, allowed)

    def roll_off(self, purpose: str, contenders: Sequence[str]) -> int:
        roll_off = super().roll_off if self._is_retracing else self._rest.roll_off
        return roll_off(purpose, contenders)

    def tally(self, *key: Any) -> None:
        self._rest.tally(*key)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        return super().run_merged(rule, args) if self._is_retracing else self._rest.run_merged(rule, args)

    def _next(self, ask: Callable[..., Any], *args: Any) -> Any:
        self._reach(self._instant._replace(asking=True))
        if not self._given:
            return ask(*args)
        self._reach(Instant(self._instant.given + 1))
        return self._given.popleft()
