"""Hands a sampled fight to a kernel once that can solve the rest of it, which then needs no more dice."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from fracas.analysis.exact.table import Budget, ExactTable
from fracas.analysis.result import add_ending
from fracas.analysis.separate import SeparateFight, apart, only_of, together
from fracas.core.game import Ending, Game
from fracas.core.kernel import Arrivals, Job, Kernel, Totals
from fracas.core.position import GameState

Handed = Counter[tuple[int, Any]]  # fights, by the rounds fought and the state

_TOLERANCE = 1e-4  # of one fight, in each batch


class Remainder(NamedTuple):
    """What is left of a fight, once a kernel can solve it."""

    kernel: Kernel[Any]
    going: SeparateFight
    over: GameState | None  # of all who have no more fighting to do


def taken(game: Game[Any], state: Any) -> Remainder | None:
    """For a state between rounds. None if the dice must play on."""
    going, *others = apart(GameState(game, state))
    over = others[0].game_state if others else None
    if len(others) > 1 or (over and not over.game.ending(over.state)):
        return None
    kernel = going.game_state.game.kernel_from(going.game_state.state)
    return Remainder(kernel, going, over) if kernel else None


class _AlikeFights:
    """Fights that one kernel takes, and in which the others have come to the same ending."""

    def __init__(self, combatants: frozenset[int]) -> None:
        self.combatants, self.over = combatants, Totals()
        self.arrivals: defaultdict[int, Counter[Any]] = defaultdict(Counter)


class HandOver:
    """Its rounding depends on what it has met before, so only one process uses it, on each piece in turn."""

    def __init__(self, game: Game[Any], rounds: int | None) -> None:
        self._game = game
        self._job = Job(1, rounds, ExactTable(Budget(inf)).outcomes, tolerance=_TOLERANCE)
        self._finishers: dict[Kernel[Any], Callable[[Arrivals[Any]], Totals]] = {}

    def finish(self, handed: Handed) -> Totals:
        """Raises TooLarge if a kernel gives up."""
        groups: dict[tuple[Kernel[Any], Ending | None], _AlikeFights] = {}
        for (fought, state), fights in handed.items():
            found = taken(self._game, state)
            assert found is not None
            kernel, going, over = found
            ending = over and over.game.ending(over.state)
            group = groups.setdefault((kernel, ending), _AlikeFights(going.combatants))
            group.arrivals[fought][going.game_state.state] += fights
            if over and ending:
                add_ending(group.over, over.game, over.state, ending, fights)
                group.over.lengths[0] += fights
        return Totals.of(self._solve(kernel, group) for (kernel, _ending), group in groups.items())

    def _solve(self, kernel: Kernel[Any], group: _AlikeFights) -> Totals:
        if kernel not in self._finishers:
            self._finishers[kernel] = kernel.finisher(self._job)
        solved = only_of(self._finishers[kernel](group.arrivals), group.combatants)
        others = frozenset(range(len(self._game.combatants))) - group.combatants
        if others:
            return together(self._game, [only_of(group.over, others), solved])
        return solved.scaled_to(sum(each.total() for each in group.arrivals.values()))
