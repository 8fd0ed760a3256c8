"""The kernel for one regiment against one, with their champions and characters, on open ground."""

from collections.abc import Callable, Mapping
from typing import Any

from fracas.core.game import Game
from fracas.core.kernel import Job, Kernel, TooLarge, Totals
from fracas.systems.regiment.kernel.charge import solve_after_charges
from fracas.systems.regiment.rules.battle import Battlefield

# Champions, characters and their monsters. The rules are run for every set of them that may be left alive.
_MOST_HEROES = 5


class RegimentKernel(Kernel[Any]):
    def __init__(self, game: Game[Any], field: Battlefield) -> None:
        self._game, self._field = game, field

    def repays_solving(self, state: Any, rounds: int | None) -> bool:
        return True  # for a small job it runs uncompiled

    def solve(
        self, waiting: Mapping[Any, float], job: Job, effort: int, progress: Callable[[float], None]
    ) -> Totals:
        heroes = sum(part.kind != "troopers" for part in self._field.armies.parts)
        if heroes > _MOST_HEROES and effort == 1 and not (job.rounds or job.tolerance):
            raise TooLarge
        from fracas.systems.regiment.kernel.exact import Solver

        def solve(boards: Mapping[Any, float]) -> Totals:
            return Solver(self._game, self._field, boards, job, effort).solve(progress)

        return solve_after_charges(self._game, self._field, waiting, job, effort, solve)
