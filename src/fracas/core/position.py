"""Where a fight stands, as odds and advice take it up: at its start, between steps or inside one."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import Change, apply_change
from fracas.core.scenario.checked import Scenario, game_of, rules_of
from fracas.core.system import System
from fracas.core.table import Merged, Table


class GameState(NamedTuple):
    """A state with the game that it belongs to. Every solver starts from one."""

    game: Game[Any]
    state: Any
    # If a step from `state` is in hand: finishes it, and gives the next state.
    finish_step: Callable[[Table], Any] | None = None


class Position(NamedTuple):
    """What a user asks about: a scenario or a fight, with its title, its system and a way to try changes."""

    title: str
    rules: System
    game_state: GameState
    # Where it would stand after some changes, which are not kept. Raises InputError.
    changed: Callable[[Sequence[Change]], GameState]
    scenario: Scenario | None = None  # if the fight has not begun
    rounds_fought: int = 0  # before the state, if it has


class HistoryEntry(NamedTuple):
    """One answer or ruling of a fight, and where it left the fight."""

    kind: Literal["roll", "choice", "ruling"]
    round: int
    prompt: Prompt | None
    answer: Any
    after: GameState


def with_edits(rules: System, data: Json, changes: Sequence[Change]) -> Scenario:
    data = deepcopy(data)
    for change in changes:
        apply_change(rules, data, deepcopy(change))
    return Scenario(rules, data)


def start_of(scenario: Scenario) -> Position:
    def changed(changes: Sequence[Change]) -> GameState:
        return start_of(with_edits(rules, scenario.to_dict(), changes)).game_state

    rules, game = rules_of(scenario), game_of(scenario)
    return Position(scenario.title, rules, GameState(game, game.start), changed, scenario)


class CallCount(NamedTuple):
    """How far a step has run, counted in the calls that the rules have made on the table."""

    given: int = 0  # values handed to the rules
    told: int = 0  # events since the last of those
    asking: bool = False  # the next question has been reached


class ReplayTable(Table):
    """Gives the answers that a step has had so far, then leaves the rest of it to another table."""

    def __init__(
        self, given: Iterable[Any], rest: Table, amended: Iterable[tuple[CallCount, Any]] = ()
    ) -> None:
        """`amended` has each state that a ruling put in the place of the step's own, in order."""
        self._given, self._amended = deque(given), deque(amended)
        self._rest = rest
        self._calls = CallCount()
        self._amend: Callable[[Any], None] | None = None
        if self._amended:
            self.narrating = self.shows_states = True  # since events are counted too

    @property
    def _is_retracing(self) -> bool:
        return bool(self._given or self._amended)

    def expose(self, state_so_far: Any, amend: Callable[[Any], None] | None = None) -> None:
        self._amend = amend

    def tell(self, kind: str, /, **data: object) -> None:
        self._reach(CallCount(self._calls.given, self._calls.told + 1))

    def _reach(self, calls: CallCount) -> None:
        self._calls = calls
        while self._amend and self._amended and self._amended[0][0] == calls:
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
        self._reach(self._calls._replace(asking=True))
        if not self._given:
            return ask(*args)
        self._reach(CallCount(self._calls.given + 1))
        return self._given.popleft()
