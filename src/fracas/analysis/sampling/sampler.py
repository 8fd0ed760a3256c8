"""Sampled odds: many fights, on every core, with the same result for a seed whatever their number."""

from collections import deque
from collections.abc import Callable
from functools import partial
from math import ceil, inf
from time import monotonic
from typing import Any

from fracas.analysis.exact.table import Budget, ExactTable
from fracas.analysis.ledger import Ledger
from fracas.analysis.parallel import cores, spare_cores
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

Progress = Callable[[float], None]


def sample(
    game_state: GameState,
    rounds: int | None,
    samples: int | None,
    seed: int,
    progress: Progress | None = None,
) -> Ledger:
    progress = progress or (lambda share: None)
    wanted = samples or USUAL_SAMPLES
    cores()  # a bad setting is refused however small the job
    # The choice rests on the job alone, since a kernel draws other dice from the same seed.
    if (kernel := game_state.game.kernel()) and kernel.repays_sampling(game_state.state, rounds, wanted):
        return sample_by_kernel(kernel, game_state, rounds, wanted, seed, progress)
    return sample_by_rules(game_state, rounds, samples, seed, progress)


def _play(
    simulator: Simulator, seed: int, fights: range, beat: Callable[[int], None] | None = None
) -> Ledger:
    ledger = Ledger()
    for first in fights[::_BATCH]:
        simulator.play(min(_BATCH, fights.stop - first), f"{seed}:{first}", ledger)
        if beat:
            beat(min(first + _BATCH, fights.stop) - fights.start)
    return ledger


def _play_piece(simulator: Simulator, seed: int, pieces: list[range], number: int) -> Ledger:
    return _play(simulator, seed, pieces[number])


def sample_by_rules(
    game_state: GameState, rounds: int | None, samples: int | None, seed: int, progress: Progress
) -> Ledger:
    began = monotonic()
    simulator = Simulator(game_state, rounds)
    wanted = samples or USUAL_SAMPLES
    pieces = [range(min(_BATCH, wanted))]
    done = {0: _play(simulator, seed, pieces[0])}
    if not samples:
        wanted = min(wanted, max(1, game_state.game.most_sampled_steps // (simulator.steps + 1)) * _BATCH)
    size = ceil(wanted / _BATCH / _MOST_PIECES) * _BATCH
    while (first := pieces[-1].stop) < wanted:  # small ones first, so that help is not called late
        pieces.append(range(first, min(wanted, first + min(size, ceil(first / _BATCH / 4) * _BATCH))))

    def played() -> int:
        return sum([len(pieces[number]) for number in list(done)])

    def beat(more: int) -> None:
        progress(min(1.0, (played() + more) / wanted))

    def work(until: float) -> None:
        for number, fights in enumerate(pieces):
            if number not in done:
                done[number] = _play(simulator, seed, fights, beat)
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
                from fracas.analysis.workers import helping

                with helping(count, partial(_play_piece, simulator, seed, pieces), len(pieces), done):
                    work(inf)
    ledger = Ledger()
    for number in range(len(pieces)):
        ledger.add(done[number])
    progress(1.0)
    return ledger


def sample_by_kernel(
    kernel: Kernel[Any],
    game_state: GameState,
    rounds: int | None,
    wanted: int,
    seed: int,
    progress: Progress,
) -> Ledger:
    game, start, finish_step = game_state
    ledger, outcomes = Ledger(), ExactTable(Budget(inf)).outcomes
    if game.ending(start) is None and game.between_rounds(start) and not finish_step:
        play = kernel.sampler([start], Job(0, rounds, outcomes), seed)
        _on_threads(play, range(wanted), ledger, lambda played: progress(played / wanted))
    else:
        simulator, going = Simulator(game_state, rounds), 0
        fought = int(bool(finish_step) or game.ending(start) is None)
        for first in range(0, wanted, _MOST_STARTS):
            starts = []
            for fight in range(first, min(first + _MOST_STARTS, wanted)):
                state = simulator.finish_round(None if fight % _BATCH else f"{seed}:{fight}", ledger)
                if ending := game.ending(state):
                    ledger.record(game, state, ending, 1)
                    ledger.lengths[max(0, fought - ending.before_round)] += 1
                else:
                    starts.append(state)
                if fight % 500 == 0:
                    progress(fight / wanted)
            if starts:
                play = kernel.sampler(starts, Job(1, rounds, outcomes), seed)
                fights = range(going, going := going + len(starts))
                _on_threads(play, fights, ledger, lambda _played: progress(fight / wanted))  # noqa: B023
    # Pieces were cut by the clock, which must not show even in the order of the keys.
    for weights in (ledger.endings, ledger.standings):
        for key in sorted(weights, key=repr):
            weights[key] = weights.pop(key)  # type: ignore[index, arg-type]
    progress(1.0)
    return ledger


def _on_threads(
    play: Callable[[range], Totals], fights: range, ledger: Ledger, beat: Callable[[int], None]
) -> None:
    """Kernels release the GIL. Pieces are kept short, so that a job can be called off at once."""
    played, size = 0, 200
    while played < len(fights):
        began = monotonic()
        ledger.add(play(fights[played : played + size]))
        played += size
        beat(min(played, len(fights)))
        if monotonic() - began > _KERNEL_PIECE / 3 and played > size:
            break
        size *= 3
    rest = fights[played:]
    if not rest:
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with spare_cores(len(rest) // size) as count:
        pool, running = ThreadPoolExecutor(1 + count), deque[Future[Totals]]()
        try:
            while rest or running:
                while rest and len(running) < 3 * (1 + count):
                    running.append(pool.submit(play, rest[:size]))
                    rest = rest[size:]
                ledger.add(running.popleft().result())
                played += size
                beat(min(played, len(fights)))
        finally:
            pool.shutdown(cancel_futures=True)
