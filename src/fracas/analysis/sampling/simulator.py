"""Plays a batch of fights side by side, and remembers the steps that it often meets."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from fracas.analysis.result import STILL_FIGHTING, TOO_LONG, add_ending
from fracas.analysis.sampling.hand_over import Handed, taken
from fracas.analysis.sampling.table import SamplingTable
from fracas.core.dice import Spread
from fracas.core.game import MOST_ROUNDS, Ending, Game, Moment
from fracas.core.kernel import TallyKey, Totals
from fracas.core.position import GameState

T = TypeVar("T")

_TRIAL_FIGHTS = 16
_MOST_REMEMBERED = 200_000  # states and paths; about 150 MB at worst
_BETWEEN_BEATS = 300  # steps
_TRIAL = 400  # runs at one moment of one round, before it judges whether remembering them pays
_MOSTLY_NEW = 0.85  # the share of its steps that need a run, past which it does not
_ALL_TRIALS = 20_000  # runs, after which it tries no further moments
_LEAD = attrgetter("lead")


def unheard() -> None:
    """The beat of a batch that nobody follows."""


class Trial(NamedTuple):
    totals: Totals
    steps: float  # in one fight, on average


class _Recorder(SamplingTable):
    """Runs a step whose first results are already drawn, and notes the path that it takes."""

    def __init__(self, table: SamplingTable) -> None:
        vars(self).update(vars(table))
        self.drawn: list[int] = []  # last first
        self.path: list[tuple[Spread[Any], int]] = []
        self.tallied: list[TallyKey] = []

    def draw(self, spread: Spread[T]) -> T:
        branch = self.drawn.pop() if self.drawn else self.dice.draw(spread)
        self.path.append((spread, branch))
        return spread.results[branch]

    def tally(self, *key: Hashable) -> None:
        self.tallied.append(key)


class _Known:
    """A state, and what is known of the step from it."""

    __slots__ = ("between", "ending", "is_taken", "lead", "moment", "state", "tree")

    def __init__(self, game: Game[Any], state: Any) -> None:
        self.state, self.ending = state, game.ending(state)
        if self.ending is None:
            self.between, self.moment = game.between_rounds(state), game.moment(state)
            self.lead = game.lead(state)
        self.is_taken: bool | None = None  # by a kernel
        # A draw is a list: each branch, and then its spread. A leaf is the next state, with tallies.
        self.tree: Any = None


class Simulator:
    """A remembered step draws the dice that running it would, so memory never changes a result."""

    def __init__(self, game_state: GameState, rounds: int | None, hands_over: bool = False) -> None:
        self._game_state, self._rounds, self.hands_over = game_state, rounds, hands_over
        self._game = game_state.game
        self.table = SamplingTable(Totals())
        self._recorder = _Recorder(self.table)
        self._known: dict[Any, _Known] = {}
        self._room = _MOST_REMEMBERED
        # By round and moment: the steps taken, and those of them for which the rules had to be run.
        self._steps, self._runs = Counter[tuple[int, Moment]](), Counter[tuple[int, Moment]]()
        self._is_learning = True
        self._trials: dict[bool, Trial] = {}
        self._beat: Callable[[], None] = unheard
        self._all_runs = self._since_beat = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Simulator, (self._game_state, self._rounds, self.hands_over)

    def play(self, fights: int, seed: str, totals: Totals, beat: Callable[[], None] = unheard) -> Handed:
        """Gives those that are left to a kernel. `beat` is called now and then, and may call the work off."""
        self._beat, handed = beat, Handed()
        going = self._begin(fights, seed, totals)
        while going:
            if self.table.round in (self._rounds, MOST_ROUNDS):
                ending = STILL_FIGHTING if self.table.round == self._rounds else TOO_LONG
                for known in going:
                    add_ending(totals, self._game, known.state, ending, 1)
                break
            if self.hands_over and self.table.round:
                handed.update((self.table.round, known.state) for known in going if self._is_taken(known))
                going = [known for known in going if not known.is_taken]
            self.table.round += 1
            going = going and self._finish_round(going, is_opening=True)
        return handed

    def trial(self) -> Trial:
        """A few fights that are no part of any sample."""
        if self.hands_over not in self._trials:
            before, totals = self._steps.total(), Totals()
            self.play(_TRIAL_FIGHTS, "trial", totals)
            self._trials[self.hands_over] = Trial(totals, (self._steps.total() - before) / _TRIAL_FIGHTS)
        return self._trials[self.hands_over]

    def finish_round(self, fights: int, seed: str, totals: Totals) -> list[Any]:
        """Plays to the end of the round in hand. Gives the states of the fights that go on."""
        return [known.state for known in self._begin(fights, seed, totals)]

    def _begin(self, fights: int, seed: str, totals: Totals) -> list[_Known]:
        _game, start, finish_step = self._game_state
        table, dice, starts = self.table, self.table.dice, []
        dice.generator.seed(seed)
        dice.next_step()
        table.totals, table.round = totals, 1 if finish_step else 0
        for _fight in range(fights):
            dice.next_fight()
            starts.append(self._look_up(finish_step(table) if finish_step else start))
        return self._finish_round(starts, is_opening=False)

    def _finish_round(self, fights: list[_Known], is_opening: bool) -> list[_Known]:
        """Those at the earliest moment go on together, so that as many as can share each roll."""
        waiting, going = defaultdict[Moment, list[_Known]](list), list[_Known]()
        fights = self._step_all(fights) if is_opening else fights
        while True:
            for known in fights:
                if known.ending:
                    self._end(known.state, known.ending)
                else:
                    (going if known.between else waiting[known.moment]).append(known)
            if not waiting:
                return going
            fights = self._step_all(waiting.pop(min(waiting)))

    def _end(self, state: Any, ending: Ending) -> None:
        self.table.totals.lengths[max(0, self.table.round - ending.before_round)] += 1
        add_ending(self.table.totals, self._game, state, ending, 1)

    def _is_taken(self, known: _Known) -> bool:
        if known.is_taken is None:
            known.is_taken = taken(self._game, known.state) is not None
        return known.is_taken

    def _step_all(self, fights: list[_Known]) -> list[_Known]:
        """In order of who is winning, so that fights that stand alike share the good and bad rolls."""
        table, dice, stepped = self.table, self.table.dice, []
        when = table.round, fights[0].moment
        runs = self._runs[when]
        is_on_trial = runs < _TRIAL and self._all_runs < _ALL_TRIALS
        self._is_learning = self._room > 0 and (is_on_trial or runs < _MOSTLY_NEW * self._steps[when])
        dice.next_step()
        for known in sorted(fights, key=_LEAD):
            node, drawn = known.tree, []
            dice.next_fight()
            while type(node) is list:
                drawn.append(branch := dice.draw(node[-1]))
                node = node[branch]
            if node is None:
                node, runs = self._run(known, drawn), runs + 1
            for key in node[1]:
                table.tally(*key)
            stepped.append(node[0])
        self._steps[when] += len(fights)
        self._all_runs += runs - self._runs[when]
        self._runs[when] = runs
        self._since_beat += len(fights)
        if self._since_beat >= _BETWEEN_BEATS:
            self._since_beat = 0
            self._beat()
        return stepped

    def _look_up(self, state: Any) -> _Known:
        if not self._is_learning:
            return _Known(self._game, state)
        known = self._known.get(state)
        if known is None:
            self._room -= 1
            known = self._known[state] = _Known(self._game, state)
        return known

    def _run(self, known: _Known, drawn: list[int]) -> tuple[_Known, tuple[TallyKey, ...]]:
        if not drawn and not self._is_learning:
            return self._look_up(self._game.step(self.table, known.state)), ()
        recorder = self._recorder
        recorder.drawn, recorder.path, recorder.tallied = drawn[::-1], [], []
        leaf = self._look_up(self._game.step(recorder, known.state)), tuple(recorder.tallied)
        if self._is_learning:
            self._room -= 1 + len(recorder.path) // 3
            node = root = [known.tree]
            place = 0
            for spread, branch in recorder.path:
                if node[place] is None:
                    node[place] = [None] * len(spread.results) + [spread]
                    self._room -= len(spread.results) // 50  # a huge pool has hundreds of branches
                node, place = node[place], branch
            node[place] = leaf
            known.tree = root[0]
        return leaf
