"""The kernel for one regiment against one, with their champions and characters, on open ground."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import prod
from typing import Any

from fracas.core.game import Game
from fracas.core.kernel import Arrivals, Job, Kernel, TooLarge, Totals
from fracas.systems.regiment.kernel.charge import solve_after_charges
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.state import Board

# Champions, characters and their monsters. The rules are run for every set of them that may be left alive.
_MOST_HEROES = 5
# To take a sampled fight over, it must be quicker than the dice.
_FEW_HEROES, _FEW_CELLS = 2, 10_000


class RegimentKernel(Kernel[Any]):
    def __init__(self, game: Game[Any], field: Battlefield, parts: tuple[int, ...]) -> None:
        self._game, self._field = game, field
        self._heroes = sum(field.armies.parts[part].kind != "troopers" for part in parts)
        self._full = tuple([part.models * part.W * (part.index in parts) for part in field.armies.parts])
        self.is_quick = self._heroes <= _FEW_HEROES and prod(each + 1 for each in self._full) <= _FEW_CELLS

    def repays_solving(self, state: Any, rounds: int | None) -> bool:
        return True  # for a small job it runs uncompiled

    def solve(
        self, waiting: Mapping[Any, float], job: Job, effort: int, progress: Callable[[float], None]
    ) -> Totals:
        if self._heroes > _MOST_HEROES and effort == 1 and not (job.rounds or job.tolerance):
            raise TooLarge
        from fracas.systems.regiment.kernel.exact import Solver

        def solve(boards: Mapping[Any, float]) -> Totals:
            return Solver(self._game, self._field, boards, job, effort).solve({job.fought: boards}, progress)

        return solve_after_charges(self._game, self._field, waiting, job, effort, solve)

    def finisher(self, job: Job) -> Callable[[Arrivals[Board]], Totals]:
        from fracas.systems.regiment.kernel.exact import Solver

        solvers: dict[Hashable, Solver] = {}

        def finish(arrivals: Arrivals[Board]) -> Totals:
            alike: dict[Hashable, dict[int, dict[Board, float]]] = defaultdict(lambda: defaultdict(dict))
            for fought, boards in arrivals.items():
                for board, weight in boards.items():
                    key = (
                        board.links,
                        board.weapons,
                        *[(each.width, each.standard) for each in board.statuses],
                    )
                    alike[key][fought][board] = weight
                    if key not in solvers:
                        largest = board._replace(wounds=self._full)
                        solvers[key] = Solver(self._game, self._field, [largest], job, 1)
            return Totals.of(solvers[key].solve(each, lambda _share: None) for key, each in alike.items())

        return finish
