"""The referee's table: answers one step from the journal, and stops at the first question that it lacks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple, TypeVar

from fracas.core.errors import InputError
from fracas.core.events import Event, Json, plain
from fracas.core.position import CallCount
from fracas.core.prompt import Prompt
from fracas.core.table import Choice, Table
from fracas.referee.answers import read_option, read_roll
from fracas.referee.journal import Entry

T = TypeVar("T")


class Waiting(Exception):
    """The journal has run out."""

    def __init__(self, prompt: Prompt, choice: Choice[Any] | None = None) -> None:
        self.prompt, self.choice = prompt, choice


class ChangeMet(Exception):
    """The next entry is a game master's change, which the step has not allowed for yet."""


class Mismatch(Exception):
    """The journal answers another question than the one that the rules now ask."""


class Figure(NamedTuple):
    name: str
    who: str
    value: Any
    allowed: Sequence[Any]


def about_figure(name: str, who: str, earlier: Iterable[Figure]) -> Json:
    """What an overrule concerns. A figure can recur before an answer, as damage after a stated result."""
    repeat = sum((each.name, each.who) == (name, who) for each in earlier)
    return {"figure": name, "who": who} | ({"repeat": repeat} if repeat else {})


Supply = Callable[[Prompt], Entry | None]  # answers for the players, or leaves the prompt to them


class Logged(NamedTuple):
    """What the log says of a ruling, and after how many of its step's events."""

    after: int
    events: Sequence[Event]


class RefereeTable(Table):
    narrating = shows_states = True

    def __init__(
        self,
        journal: list[Entry],
        cursor: int,
        sides: tuple[str, str],
        figures: Iterable[Figure],
        changes: Mapping[int, Logged],
        amendments: Sequence[tuple[CallCount, Callable[[Any], Any]]],
    ) -> None:
        """`changes` are those that the step allows for, by position."""
        self._journal, self._sides = journal, sides
        self._changes, self._amendments = changes, amendments
        self.supply: Supply | None = None
        self.watching = False
        self._overruled: set[int] = set()
        self._faces: list[int] = []
        self.cursor = cursor
        self.events: list[Event] = []
        self.given: list[Any] = []  # all that the rules were handed, so that odds can finish this step
        self.amended: list[tuple[CallCount, Any]] = []  # likewise
        self.figures = list(figures)  # those since the last answer
        self.answered = False
        self.calls = CallCount()
        self.state_so_far: Callable[[], Any] | None = None
        self.amend: Callable[[Any], None] | None = None
        self.last_seen: tuple[CallCount, Any] = self.calls, None  # if watching: the state at the last call

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> int:
        rolled = self._roll(Prompt("roll", purpose, who, dice=dice, sides=sides, shorthand="total"))
        return self._give(int(rolled.get("total") or sum(rolled["faces"])))

    def faces(self, dice: int, purpose: str, who: str) -> tuple[int, ...]:
        return self._give(tuple(sorted(self._roll(Prompt("roll", purpose, who, dice=dice))["faces"])))

    def successes(self, dice: int, need: int, purpose: str, who: str) -> int:
        if not dice or not 1 < need <= 6:
            return self._give(dice if need <= 1 else 0)
        return self._give(
            self._pool(Prompt("roll", purpose, who, dice=dice, need=need, shorthand="successes"))[0]
        )

    def successes_and_sixes(self, dice: int, need: int, purpose: str, who: str) -> tuple[int, int]:
        if not dice or need > 6:
            return self._give((0, 0))
        return self._give(
            self._pool(Prompt("roll", purpose, who, dice=dice, need=need, shorthand="successes and sixes"))
        )

    def choose(self, tactic: T, choice: Callable[..., Choice[T]], /, *args: Any, **kwargs: Any) -> T:
        asked = choice(*args, **kwargs)
        if len(asked.options) == 1 and not asked.other:
            return self._give(tactic)
        answer = self._answer(asked.prompt(self._sides, tactic), asked)
        try:
            value: T = read_option(asked, answer).value
        except InputError:
            raise Mismatch from None
        return self._give(value)

    def figure(self, name: str, who: str, value: T, allowed: Sequence[T]) -> T:
        question, told, seen = about_figure(name, who, self.figures), len(self.events), self.last_seen
        for cursor in range(self.cursor, len(self._journal)):
            entry = self._journal[cursor]
            if entry.kind != "overrule" and cursor not in self._changes:
                break
            if entry.question == question and cursor not in self._overruled:
                if entry.value not in allowed:
                    raise Mismatch
                self._overruled.add(cursor)
                self._log("overruled", {"figure": name, "who": who, "was": value, "value": entry.value})
                value = entry.value
        self.figures.append(Figure(name, who, value, allowed))
        self._give(value)
        if len(self.events) == told:  # nothing is settled by it, so a ruling can still come before it
            self.last_seen = seen
        return value

    def tell(self, kind: str, /, **data: object) -> None:
        self.pass_rulings(told=len(self.events))
        self._log(kind, data)
        self._reach(CallCount(len(self.given), self.calls.told + 1))

    def _log(self, kind: str, data: Json) -> None:
        if self._faces:
            data["dice"], self._faces = self._faces, []
        self.events.append(Event(kind, plain(data)))

    def expose(self, state_so_far: Callable[[], T], amend: Callable[[T], None] | None = None) -> None:
        self.state_so_far, self.amend = state_so_far, amend
        self.last_seen = self.calls, None

    def pass_rulings(self, told: float = inf) -> None:
        """Moves past the rulings that this step has taken in, and that were made after so many events."""
        while self.cursor in self._changes or self.cursor in self._overruled:
            if logged := self._changes.get(self.cursor):
                if logged.after > told:
                    return
                self.events += logged.events
            self.cursor += 1

    def _reach(self, calls: CallCount) -> None:
        self.calls = calls
        if not (self.state_so_far and self.amend):
            return
        for due, ruled in self._amendments:
            if due == calls:
                self.amended.append((calls, ruled(self.state_so_far())))
                self.amend(self.amended[-1][1])
        if self.watching and not calls.asking:
            self.last_seen = calls, self.state_so_far()

    def _give(self, value: T) -> T:
        self.given.append(value)
        self._reach(CallCount(len(self.given)))
        return value

    def _pool(self, prompt: Prompt) -> tuple[int, int]:
        rolled = self._roll(prompt)
        if "faces" in rolled:
            return sum(face >= prompt.need for face in rolled["faces"]), rolled["faces"].count(6)
        return rolled["successes"], rolled.get("sixes", 0)

    def _roll(self, prompt: Prompt) -> Json:
        answer = self._answer(prompt)
        try:
            rolled = read_roll(prompt, answer)
        except InputError:
            raise Mismatch from None
        self._faces = list(rolled.get("faces", ()))
        return rolled

    def _answer(self, prompt: Prompt, choice: Choice[Any] | None = None) -> Any:
        self._reach(self.calls._replace(asking=True))
        self.pass_rulings()
        # A later ruling has done away with what such an overrule concerned.
        while self.cursor < len(self._journal) and self._journal[self.cursor].kind == "overrule":
            self._log("overrule_dropped", self._journal[self.cursor].question or {})
            self.cursor += 1
            self.pass_rulings()
        if self.cursor == len(self._journal):
            if not (supplied := self.supply and self.supply(prompt)):
                raise Waiting(prompt, choice)
            self._journal.append(supplied)
        entry = self._journal[self.cursor]
        if entry.kind == "change":
            raise ChangeMet
        if entry.question != prompt.question():
            raise Mismatch
        self.cursor += 1
        self.answered, self.figures = True, []
        return entry.value
