"""Where odds are reckoned from: the start of a scenario, or the middle of a step that is being played."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from fracas.core.system import Game
from fracas.core.table import Merged, Table


class Standpoint(NamedTuple):
    game: Game[Any]
    state: Any
    # If a step from `state` is in hand: finishes it, and gives the next state.
    finish_step: Callable[[Table], Any] | None = None


class Continuation(Table):
    """Gives the answers that a step has had so far, then leaves the rest of it to another table."""

    def __init__(self, given: Iterable[Any], rest: Table) -> None:
        self._given = deque(given)
        self._rest = rest

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> Any:
        return self._next(self._rest.roll, dice, purpose, who, sides)

    def faces(self, dice: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.faces, dice, purpose, who)

    def successes(self, dice: int, need: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.successes, dice, need, purpose, who)

    def successes_and_sixes(self, dice: int, need: int, purpose: str, who: str) -> Any:
        return self._next(self._rest.successes_and_sixes, dice, need, purpose, who)

    def choose(self, tactic: Any, choice: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._given.popleft() if self._given else self._rest.choose(tactic, choice, *args, **kwargs)

    def figure(self, name: str, who: str, value: Any, allowed: Sequence[Any]) -> Any:
        return self._next(self._rest.figure, name, who, value, allowed)

    def roll_off(self, purpose: str, contenders: Sequence[str]) -> int:
        return (
            super().roll_off(purpose, contenders) if self._given else self._rest.roll_off(purpose, contenders)
        )

    def tally(self, *key: Any) -> None:
        self._rest.tally(*key)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        return super().run_merged(rule, args) if self._given else self._rest.run_merged(rule, args)

    def _next(self, ask: Callable[..., Any], *args: Any) -> Any:
        return self._given.popleft() if self._given else ask(*args)
