"""Plays whole fights on the sampling table, and remembers the steps that it often meets."""

from bisect import bisect
from collections.abc import Hashable
from typing import Any, TypeVar

from fracas.analysis.result import STILL_FIGHTING, TOO_LONG, add_ending
from fracas.analysis.sampling.table import SamplingTable
from fracas.core.dice import Spread
from fracas.core.game import MOST_ROUNDS, Game
from fracas.core.kernel import TallyKey, Totals
from fracas.core.position import GameState

T = TypeVar("T")

_MOST_REMEMBERED = 200_000  # states and paths; about 150 MB at worst
_TRIAL = 30_000  # steps before it judges whether remembering pays


class _Recorder(SamplingTable):
    """Runs a step whose first random numbers are already drawn, and notes the path that it takes."""

    def __init__(self, table: SamplingTable) -> None:
        vars(self).update(vars(table))
        self.drawn: list[float] = []  # last first
        self.path: list[tuple[tuple[float, ...], int]] = []
        self.tallied: list[TallyKey] = []

    def draw(self, spread: Spread[T]) -> T:
        branch = bisect(spread.cumulative, self.drawn.pop() if self.drawn else self._random())
        self.path.append((spread.cumulative, branch))
        return spread.results[branch]

    def tally(self, *key: Hashable) -> None:
        self.tallied.append(key)


class _Known:
    """A state, and what is known of the step from it."""

    __slots__ = ("between", "ending", "met", "state", "tree")

    def __init__(self, game: Game[Any], state: Any) -> None:
        self.state, self.ending = state, game.ending(state)
        self.between = self.ending is None and game.between_rounds(state)
        self.met = False
        # A draw is a list: each branch, then the bounds between them. A leaf is the next state, with tallies.
        self.tree: Any = None


class Simulator:
    """A remembered step takes the random numbers that running it would, so memory never changes a result."""

    def __init__(self, game_state: GameState, rounds: int | None) -> None:
        self._game_state, self._rounds = game_state, rounds
        self._game = game_state.game
        self.table = SamplingTable(Totals())
        self._recorder = _Recorder(self.table)
        self._known: dict[Any, _Known] = {}
        self._room = _MOST_REMEMBERED
        self.steps = self._runs = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulator, (self._game_state, self._rounds)

    def play(self, fights: int, seed: str, totals: Totals) -> None:
        self.table.generator.seed(seed)
        self.table.totals = totals
        if self._runs > _TRIAL and self._runs > 0.6 * self.steps:
            self._play_plainly(fights, totals)
        else:
            self._play_remembering(fights, totals)

    def _play_plainly(self, fights: int, totals: Totals) -> None:
        """For a fight whose states seldom come twice. It draws the same dice."""
        game, start, finish_step = self._game_state
        table, steps = self.table, 0
        for _fight in range(fights):
            round = table.round = 1 if finish_step else 0
            state = finish_step(table) if finish_step else start
            while (ending := game.ending(state)) is None:
                if game.between_rounds(state):
                    if round in (self._rounds, MOST_ROUNDS):
                        ending = STILL_FIGHTING if round == self._rounds else TOO_LONG
                        break
                    round = table.round = round + 1
                state, played = game.play_round(table, state)
                steps += played
            else:
                totals.lengths[max(0, round - ending.before_round)] += 1
            add_ending(totals, game, state, ending, 1)
        self.steps += steps
        self._runs += steps

    def _play_remembering(self, fights: int, totals: Totals) -> None:
        game, start, finish_step = self._game_state
        table, rounds, random = self.table, self._rounds, self.table.generator.random
        tallies, first_round = totals.tallies, totals.first_round
        steps = 0
        for _fight in range(fights):
            round = table.round = 1 if finish_step else 0
            known = self._look_up(finish_step(table) if finish_step else start)
            while (ending := known.ending) is None:
                if known.between:
                    if round in (rounds, MOST_ROUNDS):
                        ending = STILL_FIGHTING if round == rounds else TOO_LONG
                        break
                    round = table.round = round + 1
                steps += 1
                node, drawn = known.tree, []
                while type(node) is list:
                    drawn.append(number := random())
                    node = node[bisect(node[-1], number)]
                known, tallied = node or self._run(known, drawn)
                for key in tallied:
                    tallies[key] += 1
                    if round == 1:
                        first_round[key] += 1
            else:
                totals.lengths[max(0, round - ending.before_round)] += 1
            add_ending(totals, game, known.state, ending, 1)
        self.steps += steps

    def finish_round(self, seed: str | None, totals: Totals) -> list[Any]:
        """Plays one fight to the end of the round in hand. With no seed, the dice run on.

        Gives its state if it goes on. If it has ended, it is counted in `totals` and nothing is given.
        """
        game, start, finish_step = self._game_state
        table = self.table
        if seed:
            table.generator.seed(seed)
        table.totals, table.round = totals, 1
        state = finish_step(table) if finish_step else start
        while (ending := game.ending(state)) is None:
            if game.between_rounds(state):
                return [state]
            state = game.step(table, state)
        add_ending(totals, game, state, ending, 1)
        fought = bool(finish_step) or game.ending(start) is None
        totals.lengths[max(0, fought - ending.before_round)] += 1
        return []

    def _look_up(self, state: Any) -> _Known:
        known = self._known.get(state)
        if known is None:
            known = _Known(self._game, state)
            if self._room > 0:
                self._room -= 1
                self._known[state] = known
        return known

    def _run(self, known: _Known, drawn: list[float]) -> tuple[_Known, tuple[TallyKey, ...]]:
        self._runs += 1
        if not drawn and not (known.met and self._room > 0):
            known.met = True
            state = self._game.step(self.table, known.state)
            return self._look_up(state) if self._room > 0 else _Known(self._game, state), ()
        recorder = self._recorder
        recorder.drawn, recorder.path, recorder.tallied = drawn[::-1], [], []
        leaf = self._look_up(self._game.step(recorder, known.state)), tuple(recorder.tallied)
        if self._room > 0:
            self._room -= 1 + len(recorder.path) // 3
            node = root = [known.tree]
            place = 0
            for bounds, branch in recorder.path:
                if node[place] is None:
                    node[place] = [None] * (len(bounds) + 1) + [bounds]
                    self._room -= len(bounds) // 50  # a huge pool has hundreds of branches
                node, place = node[place], branch
            node[place] = leaf
            known.tree = root[0]
        return leaf
