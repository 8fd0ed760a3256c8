"""Sampling on several cores, and when Numba is loaded."""

import multiprocessing
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import cloudpickle
import pytest

import fracas
from fracas.analysis.odds import compute_odds
from fracas.analysis.parallel import ProcessPool, spare_cores, using_cores
from fracas.analysis.sampling import sampler, sharing, simulator
from fracas.analysis.sampling.batches import Batches
from fracas.analysis.separate import SplitGame, whole
from fracas.core.game import Combatant, Ending, Game
from fracas.core.position import GameState
from fracas.reading.scenarios import examples
from helpers import CASES, gamebook
from kernels import in_mid_fight, start_of
from scripts import python
from systems.regiment.parade import charge, table, unit

SPECIAL = gamebook([(9, 8, {"skill_drain": 1}), (7, 6)], [(8, 8), (8, 6), (6, 4)])
PLAIN = gamebook([(9, 18), (7, 16)], [(8, 8), (8, 16), (6, 14)])


@pytest.fixture
def sent(monkeypatch):
    """Makes every job worth sharing, and lists the futures of what is sent to workers."""
    futures, submit = [], ProcessPool.submit
    monkeypatch.setattr(sharing, "_WORTH_A_WORKER", 1e-9)
    monkeypatch.setattr(ProcessPool, "submit", lambda *args: futures.append(submit(*args)) or futures[-1])
    return futures


def sample(game_state, count, samples, progress=None):
    with using_cores(count):
        return compute_odds("gamebook", game_state, None, "sampled", samples, 5, progress)


@pytest.mark.parametrize("samples", [2010, None])
def test_workers_play_the_fights_that_the_caller_would_have(samples, sent, monkeypatch):
    game_state = in_mid_fight(SPECIAL, 1, 4)
    alone = sample(game_state, 1, samples)
    assert not sent
    mine, play = [], simulator.Simulator.play
    monkeypatch.setattr(simulator.Simulator, "play", lambda *args: mine.append(args) or play(*args))
    assert repr(sample(game_state, 3, samples, lambda work, share: wait(sent, 100))) == repr(alone)
    assert sum(fights for _simulator, fights, *_more in mine) < alone.samples


def test_separate_fights_and_those_that_a_kernel_finishes_come_out_alike_on_any_cores(sent, monkeypatch):
    monkeypatch.setattr(sampler, "_WORTH_A_KERNEL", 1)
    champions = {"command": ["champion"], "tactics": {"challenge": "issue"}}
    units = [unit(name, 8, 4, Ld=9, **champions) for name in "ABXY"]
    game_state, results = start_of(table(*units, charge("A", "X"), charge("Y", "B"))), set()
    for count in (1, 3):
        with using_cores(count):
            odds = compute_odds("any", game_state, None, "auto", 400, 5, lambda *_told: wait(sent, 100), 0)
        results.add(repr(odds))
    assert len(results) == 1
    pieces = [each.result() for each in sent if not each.cancelled()]
    assert any(played.handed for piece in pieces if isinstance(piece, list) for played in piece)


@pytest.mark.parametrize(("name", "size"), [("depot-raid", 250), ("ambush", 125), ("heros-challenge", 125)])
def test_only_a_long_and_close_fight_is_played_in_the_larger_batches(name, size):
    game_state = start_of(fracas.load(name))
    split = SplitGame(game_state.game, [whole(game_state)])
    assert sampler._Sample(split, None, None, 0)._batches.size == size


def test_a_worker_that_dies_costs_nothing(sent):
    def kill(work, share):
        for process in set(multiprocessing.active_children()) - before:
            process.terminate()

    before = set(multiprocessing.active_children())
    assert sample(start_of(SPECIAL), 2, 300, kill) == sample(start_of(SPECIAL), 1, 300)
    assert sent[-1].exception()


def test_a_game_that_plays_otherwise_in_a_worker_is_played_by_the_caller(sent):
    home = os.getpid()

    class Homesick(Game):
        sides, combatants, start = ("Home", "Away"), (Combatant("a", 0, "life", 1),), None
        snapshot = carry_on = None

        def step(self, table, state):
            return int(os.getpid() != home)

        def between_rounds(self, state):
            return True

        def ending(self, state):
            return None if state is None else Ending(state, "played")

        def standing(self, state):
            return [("standing", 1)]

    odds = sample(GameState(Homesick(), None), 2, 3000, lambda work, share: wait(sent, 100))
    assert (odds.wins["Home"], sent[-1].result()) == (1, None)


@pytest.mark.parametrize("scenario", [SPECIAL, PLAIN])
def test_calling_a_job_off_leaves_nothing_running(scenario, sent):
    def running():
        return {*multiprocessing.active_children(), *(t for t in threading.enumerate() if not t.daemon)}

    def interrupt(work, share):
        if running() - before:
            raise KeyboardInterrupt

    before = running()
    with pytest.raises(KeyboardInterrupt):
        sample(start_of(scenario), 2, 100_000_000 if scenario is PLAIN else 10_000, interrupt)
    assert running() <= before
    with using_cores(2), spare_cores(1) as count:
        assert count == 1


def test_a_kernel_gives_the_same_sample_on_any_number_of_threads():
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(partial(sample, start_of(PLAIN), samples=300_001), (1, 2, 5))
    assert len(set(map(repr, results))) == 1


@pytest.mark.parametrize("name", examples())
def test_every_game_can_be_sent_to_a_worker_and_remembering_steps_changes_nothing(name, monkeypatch):
    game_state = in_mid_fight(fracas.load(name), 1, 3)
    batches = Batches([simulator.Simulator(game_state, None)], 1, 640, 640)
    expected = batches.play(1)
    assert batches.play(1) == expected
    monkeypatch.setattr(simulator, "_MOST_REMEMBERED", 0)
    assert pickle.loads(cloudpickle.dumps(batches)).play(1) == expected


def test_a_script_needs_no_main_guard(tmp_path):
    code = f"""
import fracas
from fracas.analysis.sampling import batches, sharing
print("run")
sharing._WORTH_A_WORKER = 1e-9
submit = sharing.ProcessPool.submit
def submit_and_wait(*args):
    (future := submit(*args)).result()
    return future
sharing.ProcessPool.submit = submit_and_wait
play, mine = batches.Batches.play, []
batches.Batches.play = lambda *args: mine.append(args) or play(*args)
print(fracas.odds(fracas.load({SPECIAL.to_dict()}), method="sampled", samples=400).samples, len(mine) < 16)
"""
    run = python(code, tmp_path, FRACAS_CORES="2")
    assert (run.stdout.split(), run.stderr) == (["run", "400", "True"], "")


def test_a_small_command_does_not_load_numba_and_the_api_does(tmp_path):
    code = f"""
import sys, fracas
from fracas.cli import main
for case in {[str(CASES / f"gamebook-{name}.toml") for name in ("duel", "2v2")]}:
    assert main(["odds", case]) == 0
assert main(["duel", "9/20", "10/24", "--method", "sampled"]) == 0
assert "numba" not in sys.modules and "numpy" not in sys.modules
fracas.odds(fracas.load(case))
assert "numba" in sys.modules
"""
    python(code, tmp_path)
