"""The table: what a rule asks for whatever it cannot decide itself.

A rule is written once, against this class. The referee's table answers from dice and people, the exact
table tries every answer, and the sampling table draws one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, cast

from fracas.core.events import Json, plain
from fracas.core.prompt import Prompt

T = TypeVar("T")
P = ParamSpec("P")


class RuleError(RuntimeError):
    """A rule breaks its contract with the table. This is a fault in a system, never in a user's input."""


class Option(NamedTuple, Generic[T]):
    id: str  # what a player answers, and what a saved fight keeps
    value: T
    data: Json | None = None


@dataclass(frozen=True)
class Choice(Generic[T]):
    purpose: str
    side: int
    who: str
    options: Sequence[Option[T]]
    data: Json = field(default_factory=dict)
    # Reads an answer that is not among the options, or raises InputError with the reason.
    other: Callable[[str], Option[T]] | None = None

    def prompt(self, sides: tuple[str, str], tactic: T) -> Prompt:
        details = {option.id: option.data for option in self.options if option.data}
        return Prompt(
            "choice",
            self.purpose,
            self.who,
            side=sides[self.side],
            options=tuple(option.id for option in self.options),
            default=next(option.id for option in self.options if option.value == tactic),
            data=plain(self.data | ({"options": details} if details else {})),
        )


def yes_or_no(purpose: str, side: int, who: str, **data: object) -> Choice[bool]:
    return Choice(purpose, side, who, [Option("yes", True), Option("no", False)], data)


class Table(ABC):
    narrating = False  # whether anyone hears `tell`; lets a rule skip work that only a listener needs
    shows_states = False  # if not, a game may leave out of its states whatever no ending depends on

    @abstractmethod
    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> int:
        """The total of some dice."""

    @abstractmethod
    def faces(self, dice: int, purpose: str, who: str) -> tuple[int, ...]:
        """The faces of a few dice, lowest first, where the total is not enough."""

    @abstractmethod
    def successes(self, dice: int, need: int, purpose: str, who: str) -> int:
        """How many of a pool show `need` or more. Nothing is rolled if the answer is certain."""

    @abstractmethod
    def successes_and_sixes(self, dice: int, need: int, purpose: str, who: str) -> tuple[int, int]:
        """As `successes`, and how many of those are sixes."""

    @abstractmethod
    def choose(self, tactic: T, choice: Callable[P, Choice[T]], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """A player's decision. `choice` lists the options, and is called only if someone will weigh them."""

    def roll_off(self, purpose: str, contenders: Sequence[str]) -> int:
        """The place of the contender who rolls highest on one die. Those tied for highest roll again."""
        if len(contenders) == 1:
            return 0
        rolls = []
        for who in contenders:
            rolls.append(self.roll(1, purpose, who))
            self.tell("roll_off", purpose=purpose, who=who, face=rolls[-1])
        tied = [place for place, face in enumerate(rolls) if face == max(rolls)]
        if len(tied) > 1:
            self.tell("roll_off_tied", contenders=[contenders[place] for place in tied])
        return tied[self.roll_off(purpose, [contenders[place] for place in tied])]

    def figure(self, name: str, who: str, value: T, allowed: Sequence[T]) -> T:
        """A value that the rules worked out, and that a game master may overrule before the next roll."""
        return value

    def tell(self, kind: str, /, **data: object) -> None:
        """Reports an event."""
        return

    def expose(self, state_so_far: Callable[[], T], amend: Callable[[T], None] | None = None) -> None:
        """Lets the referee show how things stand, if the step stops to wait for an answer.

        `amend` takes the game's `amendable_keys` from a state that a game master has changed at that point.
        """
        return

    def tally(self, *key: Hashable) -> None:
        """Counts something for the odds, without keeping it in the state."""
        return

    def run_merged(self, rule: "Merged", args: tuple[Any, ...]) -> Any:
        """Runs a merged rule die by die. Tables that need only its result do better."""
        result = rule.function(self, *args)
        if result is None and rule.until_decided:
            return self.run_merged(rule, args)
        return result


@dataclass(frozen=True, eq=False)
class Merged:
    function: Callable[..., Any]
    until_decided: bool = False
    yields: bool = False

    @cache  # noqa: B019  (rules last as long as the program)
    def check(self) -> None:
        """Its result is cached by its arguments, so it may read nothing else that can change."""
        scope = self.function.__globals__
        changeable = [
            name for name in self.function.__code__.co_names if isinstance(scope.get(name), list | dict | set)
        ]
        if self.function.__closure__ or changeable:
            raise RuleError(f"merged rule {self.function.__name__} reads more than its arguments")


def _merge(rule: Merged) -> Callable[..., Any]:
    @wraps(rule.function)
    def run(table: Table, *args: Any) -> Any:
        return table.run_merged(rule, args)

    return run


def merged(rule: Callable[Concatenate[Table, P], T]) -> Callable[Concatenate[Table, P], T]:
    """Marks a rule whose callers need only its result, not the dice that led to it.

    Its arguments are positional and hashable, and it holds no choice and no tally.
    """
    return _merge(Merged(rule))


def until_decided(rule: Callable[Concatenate[Table, P], T | None]) -> Callable[Concatenate[Table, P], T]:
    """Marks a merged rule that is rolled again for as long as it returns None."""
    return cast(Callable[Concatenate[Table, P], T], _merge(Merged(rule, until_decided=True)))


def merged_series(
    rule: Callable[Concatenate[Table, P], Iterator[T]],
) -> Callable[Concatenate[Table, P], Iterable[T]]:
    """Marks a merged rule that yields its results, so that in play its caller acts between its rolls."""
    return _merge(Merged(rule, yields=True))
