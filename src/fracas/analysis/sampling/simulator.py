"""The sampling table, and a player of whole fights that remembers the steps that it often meets."""

from bisect import bisect
from collections.abc import Hashable
from random import Random
from typing import Any, TypeVar

from fracas.analysis.chance import ChanceTable
from fracas.analysis.exact.table import Budget, ExactTable, Key, OverBudget
from fracas.analysis.ledger import STILL_FIGHTING, TOO_LONG, Ledger
from fracas.core.dice import Spread
from fracas.core.game import MOST_ROUNDS, Game
from fracas.core.position import GameState
from fracas.core.table import Merged

T = TypeVar("T")

_SMALL = 600  # a merged rule is worth enumerating up to this many runs
_MOST_DICE = 70  # and only if no roll has more dice: larger pools seldom come twice at the same size
_MOST_REMEMBERED = 200_000  # states and paths; about 150 MB at worst
_TRIAL = 30_000  # steps between looks at whether remembering pays


class _SmallSpreads(ExactTable):
    """Enumerates merged rules, each within its own budget, so that the verdict never depends on the order."""

    def __init__(self) -> None:
        super().__init__(Budget(0))
        self.known: dict[tuple[Merged, tuple[Any, ...]], Spread[Any] | None] = {}

    def roll(self, dice: int, purpose: str, who: str, sides: int = 6) -> int:
        if dice > _MOST_DICE:
            raise OverBudget
        return super().roll(dice, purpose, who, sides)

    def successes(self, dice: int, need: int, purpose: str, who: str) -> int:
        if dice > _MOST_DICE:
            raise OverBudget
        return super().successes(dice, need, purpose, who)

    def spread(self, rule: Merged, args: tuple[Any, ...]) -> Spread[Any]:
        if (rule, args) not in self.known:
            outer, self._budget = self._budget, Budget(_SMALL)
            try:
                self.known[rule, args] = super().spread(rule, args)
            except OverBudget:
                self.known[rule, args] = None
            finally:
                self._budget = outer
        if (spread := self.known[rule, args]) is None:
            raise OverBudget
        return spread


class SamplingTable(ChanceTable):
    def __init__(self, ledger: Ledger) -> None:
        self.generator = Random()
        self.round = 0
        self._random = self.generator.random
        self.ledger = ledger
        self._small = _SmallSpreads()
        self._known = self._small.known

    def draw(self, spread: Spread[T]) -> T:
        return spread.results[bisect(spread.cumulative, self._random())]

    def tally(self, *key: Hashable) -> None:
        self.ledger.tally(key, self.round, 1)

    def run_merged(self, rule: Merged, args: tuple[Any, ...]) -> Any:
        try:
            spread = self._known[rule, args]
        except KeyError:
            try:
                spread = self._small.spread(rule, args)
            except OverBudget:
                spread = None
        if spread is None:
            return super().run_merged(rule, args)
        return self.draw(spread)


class _Recorder(SamplingTable):
    """Runs a step whose first random numbers are already drawn, and notes the path that it takes."""

    def __init__(self, table: SamplingTable) -> None:
        vars(self).update(vars(table))
        self.drawn: list[float] = []  # last first
        self.path: list[tuple[tuple[float, ...], int]] = []
        self.tallied: list[Key] = []

    def draw(self, spread: Spread[T]) -> T:
        branch = bisect(spread.cumulative, self.drawn.pop() if self.drawn else self._random())
        self.path.append((spread.cumulative, branch))
        return spread.results[branch]

    def tally(self, *key: Hashable) -> None:
        self.tallied.append(key)


class _Node:
    """A state, and what is known of the step from it."""

    __slots__ = ("between", "ending", "met", "state", "tree")

    def __init__(self, game: Game[Any], state: Any) -> None:
        self.state, self.ending = state, game.ending(state)
        self.between = self.ending is None and game.between_rounds(state)
        self.met = False
        # A draw is a list: each branch, then the bounds between them. A leaf is the next stop, with tallies.
        self.tree: Any = None


class Simulator:
    """A remembered step takes the random numbers that running it would, so memory never changes a result."""

    def __init__(self, game_state: GameState, rounds: int | None) -> None:
        self._standpoint, self._rounds = game_state, rounds
        self._game = game_state.game
        self.table = SamplingTable(Ledger())
        self._recorder = _Recorder(self.table)
        self._stops: dict[Any, _Node] = {}
        self._room = _MOST_REMEMBERED
        self.steps = self._runs = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulator, (self._standpoint, self._rounds)

    def play(self, fights: int, seed: str, ledger: Ledger) -> None:
        game, start, finish_step = self._standpoint
        table, rounds, random = self.table, self._rounds, self.table.generator.random
        table.generator.seed(seed)
        table.ledger = ledger
        tallies, first_round = ledger.tallies, ledger.first_round
        steps = 0
        for _fight in range(fights):
            round = table.round = 1 if finish_step else 0
            stop = self._stop(finish_step(table) if finish_step else start)
            while (ending := stop.ending) is None:
                if stop.between:
                    if round in (rounds, MOST_ROUNDS):
                        ending = STILL_FIGHTING if round == rounds else TOO_LONG
                        break
                    round = table.round = round + 1
                steps += 1
                node, drawn = stop.tree, []
                while type(node) is list:
                    drawn.append(number := random())
                    node = node[bisect(node[-1], number)]
                stop, tallied = node or self._run(stop, drawn)
                for key in tallied:
                    tallies[key] += 1
                    if round == 1:
                        first_round[key] += 1
            else:
                ledger.lengths[max(0, round - ending.before_round)] += 1
            ledger.record(game, stop.state, ending, 1)
        self.steps += steps
        if self._runs > _TRIAL and self._runs > 0.6 * self.steps:
            self._room = 0

    def finish_round(self, seed: str | None, ledger: Ledger) -> Any:
        """The state in which one fight ends the round that is in hand. No seed: the dice run on."""
        game, state, finish_step = self._standpoint
        table = self.table
        if seed:
            table.generator.seed(seed)
        table.ledger, table.round = ledger, 1
        state = finish_step(table) if finish_step else state
        while game.ending(state) is None and not game.between_rounds(state):
            state = game.step(table, state)
        return state

    def _stop(self, state: Any) -> _Node:
        stop = self._stops.get(state)
        if stop is None:
            stop = _Node(self._game, state)
            if self._room > 0:
                self._room -= 1
                self._stops[state] = stop
        return stop

    def _run(self, stop: _Node, drawn: list[float]) -> tuple[_Node, tuple[Key, ...]]:
        self._runs += 1
        if not drawn and not (stop.met and self._room > 0):
            stop.met = True
            state = self._game.step(self.table, stop.state)
            return self._stop(state) if self._room > 0 else _Node(self._game, state), ()
        recorder = self._recorder
        recorder.drawn, recorder.path, recorder.tallied = drawn[::-1], [], []
        leaf = self._stop(self._game.step(recorder, stop.state)), tuple(recorder.tallied)
        if self._room > 0:
            self._room -= 1 + len(recorder.path) // 3
            node = root = [stop.tree]
            place = 0
            for bounds, branch in recorder.path:
                if node[place] is None:
                    node[place] = [None] * (len(bounds) + 1) + [bounds]
                    self._room -= len(bounds) // 50  # a huge pool has hundreds of branches
                node, place = node[place], branch
            node[place] = leaf
            stop.tree = root[0]
        return leaf
