"""Sampled odds: many fights, on every core, with the same result for a seed whatever their number."""

import pickle
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from math import ceil, inf
from time import monotonic
from typing import Any

from fracas.analysis.exact.table import Budget, ExactTable
from fracas.analysis.optional import kernel_of
from fracas.analysis.parallel import ProcessPool, cores, spare_cores
from fracas.analysis.result import ShareDone
from fracas.analysis.sampling.simulator import Simulator
from fracas.core.kernel import Job, Kernel, Totals
from fracas.core.position import GameState

USUAL_SAMPLES = 10_000  # gives every chance to within 1 point
_BATCH = 20  # each batch has its own seed, so a fight does not depend on those before it
_MOST_PIECES = 500
_WORTH_A_WORKER = 0.7  # seconds of work left, for each one started
_FIRST_LOOK = 0.05  # seconds before that is judged
_KERNEL_PIECE = 0.03  # seconds
_MOST_STARTS = 100_000

_job = b""  # in a worker: the pickled simulator, seed and totals of the first piece


def sample(
    game_state: GameState, rounds: int | None, samples: int | None, seed: int, progress: ShareDone
) -> Totals:
    wanted = samples or USUAL_SAMPLES
    cores()  # a bad setting is refused however small the job
    # The choice rests on the job alone, since a kernel draws other dice from the same seed.
    if (kernel := kernel_of(game_state.game)) and kernel.repays_sampling(game_state.state, rounds, wanted):
        return sample_by_kernel(kernel, game_state, rounds, wanted, seed, progress)
    return sample_by_rules(game_state, rounds, samples, seed, progress)


def _play(
    simulator: Simulator, seed: int, fights: range, beat: Callable[[int], None] | None = None
) -> Totals:
    totals = Totals()
    for first in fights[::_BATCH]:
        simulator.play(min(_BATCH, fights.stop - first), f"{seed}:{first}", totals)
        if beat:
            beat(min(first + _BATCH, fights.stop) - fights.start)
    return totals


def _cut(wanted: int) -> list[range]:
    """The fights in pieces of whole batches. Small ones come first, so that workers are not started late."""
    pieces, size = [range(min(_BATCH, wanted))], ceil(wanted / _BATCH / _MOST_PIECES) * _BATCH
    while (first := pieces[-1].stop) < wanted:
        pieces.append(range(first, min(wanted, first + min(size, ceil(first / _BATCH / 4) * _BATCH))))
    return pieces


def sample_by_rules(
    game_state: GameState, rounds: int | None, samples: int | None, seed: int, progress: ShareDone
) -> Totals:
    began, simulator, wanted = monotonic(), Simulator(game_state, rounds), samples or USUAL_SAMPLES
    first = range(min(_BATCH, wanted))
    done = {first: _play(simulator, seed, first)}
    if not samples:
        wanted = min(wanted, max(1, game_state.game.most_sampled_steps // (simulator.steps + 1)) * _BATCH)
    pieces = _cut(wanted)

    def played() -> int:
        return sum(map(len, list(done)))

    def work(until: float) -> None:
        for piece in (each for each in pieces if each not in done):
            done[piece] = _play(simulator, seed, piece, lambda n: progress(min(1.0, (played() + n) / wanted)))
            if monotonic() > until:
                return

    # Clocks decide only who plays a piece, never what comes of it. Early pieces are slow while caches fill,
    # and a worker would have its own to fill, so the pace is taken afresh each time.
    while len(done) < len(pieces):
        looked, before = monotonic(), played()
        work(looked + max(_FIRST_LOOK, (looked - began) / 4))
        left = (monotonic() - looked) / (played() - before) * (wanted - played())
        with spare_cores(min(len(pieces) - len(done), int(left / _WORTH_A_WORKER))) as count:
            if count:
                with _workers(count, simulator, seed, pieces, done):
                    work(inf)
    totals = Totals()
    for piece in pieces:
        totals.add(done[piece])
    progress(1.0)
    return totals


@contextmanager
def _workers(
    count: int, simulator: Simulator, seed: int, pieces: list[range], done: dict[range, Totals]
) -> Iterator[None]:
    """Workers fill `done` from the last piece down, while the caller works up from the first.

    Nobody waits, so a worker that dies, is slow to start or cannot start at all costs only its help.
    """

    def keep(piece: range, future: Future[Totals | None]) -> None:
        if not future.exception() and (totals := future.result()):
            done.setdefault(piece, totals)

    with ExitStack() as stack:
        with suppress(Exception):
            import cloudpickle

            # Compressed, since a worker's start holds the caller up if this does not fit in a pipe.
            job = zlib.compress(cloudpickle.dumps((simulator, seed, done[pieces[0]])), 1)
            pool = stack.enter_context(ProcessPool(count, partial(_receive, job)))
            for piece in reversed(pieces[len(done) :]):
                pool.submit(_play_in_worker, piece).add_done_callback(partial(keep, piece))
        yield


def _receive(job: bytes) -> None:
    global _job
    _job = job


@cache
def _unpickled() -> Callable[[range], Totals] | None:
    """None if pickling has changed the game, so that it plays the first piece otherwise than the caller."""
    simulator, seed, first = pickle.loads(zlib.decompress(_job))
    return partial(_play, simulator, seed) if _play(simulator, seed, range(_BATCH)) == first else None


def _play_in_worker(piece: range) -> Totals | None:
    return play(piece) if (play := _unpickled()) else None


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
            for fight in range(first, last):
                starts += simulator.finish_round(None if fight % _BATCH else f"{seed}:{fight}", totals)
                if fight % 500 == 0:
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
