"""A lone hero's fight as the rules play it: each round as a tree that holds for any stamina and Luck of his.

The rules are run for a hero with far more of both than he can lose, and the tree notes what he loses.
"""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from fracas.core.caching import cached
from fracas.core.kernel import Outcomes, TooLarge
from fracas.core.table import Merged, Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.rules.luck import is_lucky
from fracas.systems.gamebook.state import PARTY, State, changed

HERO = 0
_STAMINA, _LUCK = 1_000_000, 1000


class End(NamedTuple):
    node: int
    lost: int  # stamina
    spent: int  # Luck


class Roll(NamedTuple):
    branches: tuple[tuple[int, float], ...]  # each part of the tree that may follow, with its chance


class LuckTest(NamedTuple):
    spent: int  # so far in the round
    lucky: int
    unlucky: int


class LuckChoice(NamedTuple):
    yes: int
    no: int
    is_wounded: bool
    spent: int
    damage: int
    stamina: int  # the victim's; for the hero, what he has lost so far in the round


class OtherChoice(NamedTuple):
    options: tuple[int, ...]
    tactic: int  # the place of its option
    ways: tuple[str, ...]  # for the choice to leave, whose tactic depends on his stamina


Part = End | Roll | LuckTest | LuckChoice | OtherChoice  # each names later parts by their place in a list


class Round(NamedTuple):
    parts: list[tuple[int, Part]]  # each after all that it leads to; the last is where the round starts
    repeats: float  # how often it is fought on average until it changes anything
    runs: int  # of the rules, that it took to lay out


class _Asked(Exception):
    """The script has run out."""


class _Script(Table):
    """Gives a round the answers so far, and stops it at the next question."""

    def __init__(self, rounds: "Rounds", given: Sequence[Any]) -> None:
        self._rounds, self._given = rounds, iter(given)

    def _next(self, *question: Any) -> Any:
        for answer in self._given:
            return answer
        raise _Asked(*question)

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> Any:
        return self._next("roll", _total, (dice, sides))

    def faces(self, dice: int, purpose: str, who: str) -> Any:
        raise TooLarge

    successes = successes_and_sixes = faces  # type: ignore[assignment]

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        if rule.yields:  # a choice between its rolls must not see those that follow
            return rule.function(self, *args)
        if rule.function is is_lucky.__wrapped__:  # type: ignore[attr-defined]
            return self._next("luck", args[1])
        return self._next("roll", _merged, (rule, args))

    def choose(self, tactic: Any, choice: Any, /, *args: Any, **kwargs: Any) -> Any:
        asked = choice(*args, **kwargs)
        if asked.side != PARTY or len(asked.options) == 1 or asked.purpose not in self._rounds.open_choices:
            return tactic
        return self._next("choice", asked, tactic)


def _total(table: Table, dice: int, sides: int) -> int:
    return table.roll(dice, "", "", sides)


def _merged(table: Table, rule: Merged, args: tuple[Any, ...]) -> Any:
    return table.run_merged(rule, args)


def rounds_from(game: Gamebook, starts: Sequence[State], best: bool, picks_targets: bool) -> "Rounds":
    """They are kept with the game, since every stamina, option and later question asks for the same."""
    return _rounds(game, tuple(dict.fromkeys(_unbounded(game, each) for each in starts)), best, picks_targets)


@cached
def _rounds(game: Gamebook, starts: tuple[State, ...], best: bool, picks_targets: bool) -> "Rounds":
    return Rounds(game, starts, best, picks_targets)


def _unbounded(game: Gamebook, state: State) -> State:
    luck = 0 if game.fighters[HERO].sheet.luck is None else _LUCK
    return state._replace(
        stamina=changed(state.stamina, HERO, _STAMINA), luck=changed(state.luck, HERO, luck)
    )


class Rounds:
    """All the rounds that may follow some states. A node is a state, but for the hero's stamina and Luck."""

    def __init__(self, game: Gamebook, starts: Sequence[State], best: bool, picks_targets: bool) -> None:
        self.game, self._luck, hero = game, starts[0].luck[HERO], game.fighters[HERO]
        tests_luck = best or tactics.ever_tests_luck(hero)
        leaves = best or hero.sheet.tactics.escape_at or hero.sheet.tactics.surrender_at
        is_open = {
            "luck_on_blow": tests_luck,
            "luck_on_wound": tests_luck,
            "leave": leaves,
            "target": picks_targets,
        }
        self.open_choices = {purpose for purpose in is_open if is_open[purpose]}
        self.states = list(starts)
        self.rounds: list[Round | None] = []  # None where the fight is over
        self._nodes = {state: node for node, state in enumerate(starts)}
        self._spreads: dict[tuple[Any, ...], dict[Any, float]] = {}
        self._runs = 0

    def node(self, state: State) -> int:
        state = _unbounded(self.game, state)
        if state not in self._nodes:
            self._nodes[state] = len(self.states)
            self.states.append(state)
        return self._nodes[state]

    def explore(self, outcomes: Outcomes, most_runs: int, most_nodes: float = inf) -> None:
        while len(self.rounds) < min(len(self.states), most_nodes):
            node = len(self.rounds)
            self.rounds.append(None if self.states[node].end else self._round(node, outcomes, most_runs))

    def cost_of_the_first(self, outcomes: Outcomes, most_runs: int) -> tuple[int, int]:
        """The runs of the rules that the first round takes, and the parts of its tree."""
        self.explore(outcomes, most_runs, 1)
        return (first.runs, len(first.parts)) if (first := self.rounds[0]) else (0, 0)

    def _round(self, node: int, outcomes: Outcomes, most_runs: int) -> Round:
        places: dict[tuple[type, Part], int] = {}
        parts: list[Part] = []

        def placed(part: Part) -> int:
            if (place := places.setdefault((type(part), part), len(parts))) == len(parts):
                parts.append(part)
            return place

        def mixed(weighed: list[tuple[int, float]]) -> int:
            chances: dict[int, float] = {}
            for place, chance in weighed:
                part = parts[place]
                for inner, share in part.branches if isinstance(part, Roll) else [(place, 1.0)]:
                    chances[inner] = chances.get(inner, 0.0) + chance * share
            return placed(Roll(tuple(chances.items()))) if len(chances) > 1 else next(iter(chances))

        def grown(*given: Any) -> int:
            self._runs += 1
            if self._runs > most_runs:
                raise TooLarge
            try:
                end = self.game.play_round(_Script(self, given), self.states[node])
            except _Asked as asked:
                kind, *question = asked.args
            else:
                return placed(End(self.node(end), _STAMINA - end.stamina[HERO], self._luck - end.luck[HERO]))
            if kind == "luck":
                return placed(LuckTest(self._luck - question[0], grown(*given, True), grown(*given, False)))
            if kind == "roll":
                return mixed(
                    [
                        (grown(*given, result), chance)
                        for result, chance in self._spread(outcomes, *question).items()
                    ]
                )
            choice, tactic = question
            values = [each.value for each in choice.options]
            return placed(
                self._choice(choice, values.index(tactic), tuple(grown(*given, each) for each in values))
            )

        before = self._runs
        start, repeats = grown(), 1.0
        if isinstance(first := parts[start], Roll):
            again = dict(first.branches).get(places.get((End, End(node, 0, 0)), -1), 0.0)
            repeats = 1 / (1 - again)
            start = mixed(
                [
                    (place, chance * repeats)
                    for place, chance in first.branches
                    if parts[place] != (node, 0, 0) or not isinstance(parts[place], End)
                ]
            )
        return Round(
            [(place, parts[place]) for place in sorted(_reached(parts, start))], repeats, self._runs - before
        )

    def _choice(self, choice: Any, tactic: int, options: tuple[int, ...]) -> Part:
        if not choice.purpose.startswith("luck"):
            return OtherChoice(
                options, tactic, tuple(each.id for each in choice.options if choice.purpose == "leave")
            )
        data, is_wounded = choice.data, choice.purpose == "luck_on_wound"
        stamina = _STAMINA - data["stamina"] if is_wounded else data["stamina"]
        return LuckChoice(
            options[0], options[1], is_wounded, self._luck - data["luck"], data["damage"], stamina
        )

    def _spread(self, outcomes: Outcomes, rule: Any, args: tuple[Any, ...]) -> dict[Any, float]:
        if args not in self._spreads:
            self._spreads[args] = outcomes(rule, *args)[0]
        return self._spreads[args]

    @cached
    def order(self) -> tuple[list[int], bool]:
        """The nodes, each after those that it reaches at no cost in stamina; and whether there is a cycle."""

        def following(node: int) -> list[int]:
            parts = its.parts if (its := self.rounds[node]) else ()
            return [
                part.node
                for _place, part in parts
                if isinstance(part, End) and not part.lost and self.rounds[part.node]
            ]

        done: dict[int, bool] = {}
        order, is_circular = [], False
        for first in range(len(self.rounds)):
            path = [] if first in done or not self.rounds[first] else [(first, iter(following(first)))]
            while path:
                node, left = path[-1]
                done.setdefault(node, False)
                if (onward := next(left, None)) is None:
                    done[node] = True
                    order.append(path.pop()[0])
                elif onward not in done:
                    path.append((onward, iter(following(onward))))
                else:
                    is_circular |= not done[onward]
        return order, is_circular


def _reached(parts: list[Part], start: int) -> set[int]:
    reached, waiting = set(), [start]
    while waiting:
        if (place := waiting.pop()) not in reached:
            reached.add(place)
            match parts[place]:
                case Roll(branches):
                    waiting += dict(branches)
                case LuckTest(lucky=one, unlucky=other) | LuckChoice(one, other):
                    waiting += one, other
                case OtherChoice(options):
                    waiting += options
    return reached
