"""Finds the next choice. If dice come before it, finds the likeliest ways in which it may arise."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.core.dice import Spread
from fracas.core.events import Event, plain
from fracas.core.position import GameState, ReplayTable
from fracas.core.prompt import Prompt
from fracas.core.scenario.spelling import fold
from fracas.core.table import Choice, Table

T = TypeVar("T")
Wanted = Callable[[Choice[Any]], bool]

FIGHTS = 200
_MOST_STEPS = 40_000  # over all the fights
_MOST_QUESTIONS = 3


class ChoicePoint(NamedTuple):
    """A choice, at one point of a fight."""

    choice: Choice[Any]
    prompt: Prompt
    before: GameState  # the start of its step
    given: tuple[Any, ...]  # the answers from there to the choice
    events: tuple[Event, ...]  # those of its step
    share: float | None = None  # of fights in which this question comes first; None if no dice come before

    def open(self) -> GameState:
        """Where the fight stands with the choice still to make."""
        before, given = self.before, self.given
        return before._replace(finish_step=lambda table: _step(before, ReplayTable(given, table)))

    def after(self, value: Any) -> GameState:
        """Where the fight stands once that option is taken."""
        return self._replace(given=(*self.given, value)).open()


def _step(game_state: GameState, table: Table) -> Any:
    game, state, finish_step = game_state
    return finish_step(table) if finish_step else game.step(table, state)


class _ChoiceMet(Exception):
    def __init__(self, choice: Choice[Any], tactic: Any) -> None:
        self.choice, self.tactic = choice, tactic


class _SeededDice(ChanceTable):
    def __init__(self) -> None:
        self._random = Random(0).random
        self.used = False

    def draw(self, spread: Spread[T]) -> T:
        self.used |= len(spread.results) > 1
        return spread.results[bisect(spread.cumulative, self._random())]


class _WatchingTable(ReplayTable):
    """Rolls die by die, as the referee does, and keeps the answers for a ReplayTable to give again."""

    narrating = shows_states = True

    def __init__(self, dice: _SeededDice, wanted: Wanted) -> None:
        super().__init__((), dice)
        self._wanted = wanted
        self.answers: list[Any] = []
        self.events: list[Event] = []

    def choose(self, tactic: Any, choice: Any, /, *args: Any, **kwargs: Any) -> Any:
        asked = choice(*args, **kwargs)
        if len(asked.options) > 1 and self._wanted(asked):
            raise _ChoiceMet(asked, tactic)
        self.answers.append(tactic)
        return tactic

    def roll_off(self, purpose: str, contenders: Sequence[str]) -> int:
        return Table.roll_off(self, purpose, contenders)

    def run_merged(self, rule: Any, args: tuple[Any, ...]) -> Any:
        return Table.run_merged(self, rule, args)

    def tell(self, kind: str, /, **data: object) -> None:
        self.events.append(Event(kind, plain(data)))

    def _next(self, ask: Callable[..., Any], *args: Any) -> Any:
        self.answers.append(ask(*args))
        return self.answers[-1]


def concerns(question: Choice[Any] | Prompt, about: str | None) -> bool:
    """Whether those words are in its purpose, or in the name of whoever it is put to."""
    texts = question.purpose, question.who
    return not about or any(f" {fold(about)} " in f" {fold(text)} " for text in texts)


def choice_in_hand(game_state: GameState) -> ChoicePoint | None:
    """The choice that the step in hand has come to, if it has."""
    dice = _SeededDice()
    point = _play_to_choice(game_state, dice, lambda _choice: True, 1)[0]
    return None if dice.used else point


def next_choices(
    game_state: GameState, sides: Collection[int], about: str | None = None
) -> list[ChoicePoint]:
    """The next choice of these sides, or the commonest case of each question that may be the next."""

    def wanted(choice: Choice[Any]) -> bool:
        return choice.side in sides and concerns(choice, about)

    dice, steps = _SeededDice(), _MOST_STEPS
    found: list[ChoicePoint | None] = []
    while len(found) < FIGHTS and steps > 0:
        point, steps = _play_to_choice(game_state, dice, wanted, steps)
        if not dice.used:
            return [point] if point else []
        found.append(point)
    questions: dict[tuple[str, str], list[ChoicePoint]] = {}
    for point in filter(None, found):
        questions.setdefault((point.prompt.purpose, point.prompt.who), []).append(point)
    return [
        _commonest(cases)._replace(share=len(cases) / len(found))
        for cases in sorted(questions.values(), key=len, reverse=True)[:_MOST_QUESTIONS]
    ]


def _commonest(cases: list[ChoicePoint]) -> ChoicePoint:
    keys = [(case.before.state, repr(case.prompt)) for case in cases]
    commonest = Counter(keys).most_common(1)[0][0]
    # Of those, one that is quickly told.
    alike = (case for case, key in zip(cases, keys, strict=True) if key == commonest)
    return min(alike, key=lambda case: len(case.events))


def _play_to_choice(
    at: GameState, dice: _SeededDice, wanted: Wanted, steps: int
) -> tuple[ChoicePoint | None, int]:
    game = at.game
    while steps > 0 and (at.finish_step or not game.ending(at.state)):
        table, steps = _WatchingTable(dice, wanted), steps - 1
        try:
            at = GameState(game, _step(at, table))
        except _ChoiceMet as met:
            prompt = met.choice.prompt(game.sides, met.tactic)
            return ChoicePoint(met.choice, prompt, at, tuple(table.answers), tuple(table.events)), steps
    return None, steps
