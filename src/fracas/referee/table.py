"""The referee's table: answers one step from the journal, and stops at the first question that it lacks."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from fracas.core.errors import InputError
from fracas.core.events import Event, Json, plain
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


class RefereeTable(Table):
    narrating = True

    def __init__(
        self, journal: Sequence[Entry], position: int, sides: tuple[str, str], changes: dict[int, Event]
    ) -> None:
        self._journal, self._sides = journal, sides
        self._changes = changes  # by position: those that the step allows for, with the event for each
        self._overruled: set[int] = set()
        self._faces: list[int] = []
        self.position = position
        self.events: list[Event] = []
        self.given: list[Any] = []  # all that the rules were handed, so that odds can finish this step
        self.figures: list[Figure] = []  # those since the last answer
        self.answered = False
        self.state_so_far: Callable[[], Hashable] | None = None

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
        for position in range(self.position, len(self._journal)):
            entry = self._journal[position]
            if entry.kind != "overrule" and position not in self._changes:
                break
            if entry.question == {"figure": name, "who": who} and position not in self._overruled:
                if entry.value not in allowed:
                    raise Mismatch
                self._overruled.add(position)
                self.tell("overruled", figure=name, who=who, was=value, value=entry.value)
                value = entry.value
        self.figures.append(Figure(name, who, value, allowed))
        return self._give(value)

    def tell(self, kind: str, /, **data: object) -> None:
        if self._faces:
            data["dice"], self._faces = self._faces, []
        self.events.append(Event(kind, plain(data)))

    def expose(self, state_so_far: Callable[[], Hashable]) -> None:
        self.state_so_far = state_so_far

    def pass_rulings(self) -> None:
        """Moves past the rulings that this step has taken in."""
        while self.position in self._changes or self.position in self._overruled:
            if self.position in self._changes:
                self.events.append(self._changes[self.position])
            self.position += 1

    def _give(self, value: T) -> T:
        self.given.append(value)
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
        self.pass_rulings()
        # An overrule that no figure took is void: a later ruling did away with what it concerned.
        while self.position < len(self._journal) and self._journal[self.position].kind == "overrule":
            self.position += 1
            self.pass_rulings()
        if self.position == len(self._journal):
            raise Waiting(prompt, choice)
        entry = self._journal[self.position]
        if entry.kind == "change":
            raise ChangeMet
        if entry.question != prompt.question():
            raise Mismatch
        self.position += 1
        self.answered, self.figures = True, []
        return entry.value
