"""Samples fights with a kernel, on threads. Its fights are independent of one another."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import Any

from fracas.analysis.exact.table import Budget, ExactTable
from fracas.analysis.parallel import spare_cores
from fracas.analysis.result import ShareDone
from fracas.analysis.sampling.batches import LARGEST
from fracas.analysis.sampling.simulator import Simulator
from fracas.core.kernel import Job, Kernel, Totals
from fracas.core.position import GameState

_KERNEL_PIECE = 0.03  # seconds
_MOST_STARTS = 100_000


def sample_by_kernel(
    kernel: Kernel[Any],
    game_state: GameState,
    rounds: int | None,
    wanted: int,
    seed: int,
    progress: ShareDone,
) -> Totals:
    game, start, finish_step = game_state
    totals, outcomes = Totals(), ExactTable(Budget(inf)).outcomes
    if game.ending(start) is None and game.between_rounds(start) and not finish_step:
        play = kernel.sampler([start], Job(0, rounds, outcomes), seed)
        _on_threads(play, range(wanted), totals, lambda played: progress(played / wanted))
    else:
        simulator, going = Simulator(game_state, rounds), 0
        for first in range(0, wanted, _MOST_STARTS):
            last, starts = min(first + _MOST_STARTS, wanted), []
            for fight in range(first, last, LARGEST):
                starts += simulator.finish_round(min(LARGEST, last - fight), f"{seed}:{fight}", totals)
                progress(fight / wanted)
            if starts:
                play = kernel.sampler(starts, Job(1, rounds, outcomes), seed)
                fights = range(going, going := going + len(starts))
                _on_threads(play, fights, totals, lambda _played: progress(last / wanted))  # noqa: B023
    # Pieces were cut by the clock, which must not show even in the order of the keys.
    for weights in (totals.endings, totals.standings):
        for key in sorted(weights, key=repr):
            weights[key] = weights.pop(key)  # type: ignore[index, arg-type]
    progress(1.0)
    return totals


def _on_threads(
    play: Callable[[range], Totals], fights: range, totals: Totals, beat: Callable[[int], None]
) -> None:
    """Kernels release the GIL. Pieces are kept short, so that a job can be called off at once."""
    played, size = 0, 200
    while played < len(fights):
        began = monotonic()
        totals.add(play(fights[played : played + size]))
        played += size
        beat(min(played, len(fights)))
        if monotonic() - began > _KERNEL_PIECE / 3 and played > size:
            break
        size *= 3
    rest = fights[played:]
    with spare_cores(len(rest) // size) as count:
        pool, running = ThreadPoolExecutor(1 + count), deque[Future[Totals]]()
        try:
            while rest or running:
                while rest and len(running) < 3 * (1 + count):
                    running.append(pool.submit(play, rest[:size]))
                    rest = rest[size:]
                totals.add(running.popleft().result())
                played += size
                beat(min(played, len(fights)))
        finally:
            pool.shutdown(cancel_futures=True)
