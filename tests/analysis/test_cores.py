"""Sampling on several cores, and when Numba is loaded."""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import fracas
from fracas.analysis import player, sampled, workers
from fracas.analysis.odds import compute_odds
from fracas.analysis.parallel import cores, spare_cores, using_cores
from fracas.reading.scenarios import examples
from helpers import CASES, gamebook
from kernels import in_mid_fight, start_of

SPECIAL = gamebook([(9, 8, {"skill_drain": 1}), (7, 6)], [(8, 8), (8, 6), (6, 4)])
PLAIN = gamebook([(9, 18), (7, 16)], [(8, 8), (8, 16), (6, 14)])


def python(code, tmp_path, **environment):
    script = tmp_path / "script.py"
    script.write_text(code)
    run = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | environment, timeout=200
    )
    assert run.returncode == 0, run.stderr
    return run


@pytest.fixture
def started(monkeypatch):
    """Makes every job worth sharing, and lists the workers."""
    processes, popen = [], subprocess.Popen
    monkeypatch.setattr(sampled, "_WORTH_A_WORKER", 1e-9)
    monkeypatch.setattr(sampled, "_FIRST_LOOK", 0)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1]
    )
    return processes


def sample(game_state, count, samples, progress=None):
    with using_cores(count):
        return compute_odds("gamebook", game_state, None, "sampled", samples, 5, progress)


def test_workers_play_the_fights_that_the_caller_would_have(started, monkeypatch):
    game_state = in_mid_fight(SPECIAL, 1, 4)
    alone = sample(game_state, 1, 2010)
    assert not started
    mine, play = [], player.Simulator.play
    monkeypatch.setattr(player.Simulator, "play", lambda *args: mine.append(args) or play(*args))
    deadline = time.monotonic() + 100

    def dawdle(work, share):
        while len(started) == 2 and threading.active_count() > before and time.monotonic() < deadline:
            time.sleep(0.02)

    before = threading.active_count()
    assert repr(sample(game_state, 3, 2010, dawdle)) == repr(alone)
    assert sum(fights for _player, fights, *_more in mine) < 2010


def test_a_worker_that_dies_costs_nothing(started):
    def kill(work, share):
        for process in started:
            process.kill()

    assert sample(start_of(SPECIAL), 2, 300, kill) == sample(start_of(SPECIAL), 1, 300)
    assert started


def test_a_worker_that_disagrees_is_ignored():
    done = {0: os.getpid()}
    before = threading.active_count()
    with workers.helping(1, lambda piece: os.getpid(), 5, done):
        while threading.active_count() > before:
            time.sleep(0.02)
    assert list(done) == [0]


@pytest.mark.parametrize("scenario", [SPECIAL, PLAIN])
def test_calling_a_job_off_leaves_nothing_running(scenario, started):
    before = threading.active_count()

    def interrupt(work, share):
        if threading.active_count() > before:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sample(start_of(scenario), 2, 100_000_000 if scenario is PLAIN else 10_000, interrupt)
    assert threading.active_count() == before
    assert all(process.poll() is not None for process in started)
    with using_cores(2), spare_cores(1) as count:
        assert count == 1


def test_a_kernel_gives_the_same_sample_on_any_number_of_threads():
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(partial(sample, start_of(PLAIN), samples=300_001), (1, 2, 5))
    assert len(set(map(repr, results))) == 1


@pytest.mark.parametrize("name", examples())
def test_every_game_can_be_sent_to_a_worker_and_remembering_steps_changes_nothing(name, monkeypatch):
    game_state = in_mid_fight(fracas.load(name), 1, 3)
    work = partial(sampled._play, player.Simulator(game_state, None), 1)
    expected = work(range(60))
    monkeypatch.setattr(player, "_MOST_REMEMBERED", 0)
    assert pickle.loads(workers.parcel(work))(range(60)) == expected


def test_jobs_that_run_at_once_share_the_cores():
    with using_cores(4), spare_cores(2) as first, spare_cores(2) as second, spare_cores(2) as third:
        assert (first, second, third) == (2, 1, 0)


def test_the_number_of_cores_can_be_set(monkeypatch):
    monkeypatch.setenv("FRACAS_CORES", "3")
    assert cores() == 3
    monkeypatch.setenv("FRACAS_CORES", "0")
    with pytest.raises(fracas.InputError, match="FRACAS_CORES"):
        fracas.odds(SPECIAL, method="sampled", samples=1)


def test_a_script_needs_no_main_guard(tmp_path):
    code = f"""
import subprocess, fracas, fracas.analysis.sampling.sampler as sampled
print("run")
sampled._WORTH_A_WORKER = 1e-9
def wait(share):
    import threading
    for thread in threading.enumerate()[1:]:
        thread.join()
        print("helped")
from fracas.core.scenario.checked import game_of
game = game_of(fracas.load({SPECIAL.to_dict()}))
print(sum(sampled.sample(sampled.GameState(game, game.start), None, 3000, 0, wait).endings.values()))
"""
    assert python(code, tmp_path, FRACAS_CORES="2").stdout.split() == ["run", "helped", "3000.0"]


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


TOY = """
from fracas.core.compiling import compiled
@compiled
def double(n):
    return 2 * n
print(double(21))
"""


def test_only_a_first_run_says_that_it_is_compiling(tmp_path):
    assert "compiling" in python(TOY, tmp_path).stderr
    again = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (again.stdout, again.stderr) == ("42\n", "")


def rerun(tmp_path, **options):
    run = subprocess.run(
        [sys.executable, "-B", tmp_path / "script.py"], capture_output=True, text=True, **options
    )
    assert run.returncode == 0, run.stderr
    return run.stdout, run.stderr


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        ("nbi", lambda whole: b""),
        ("nbc", lambda whole: whole[:100]),
        ("nbc", lambda whole: whole[:300] + bytes(500) + whole[800:]),
    ],
    ids=["empty index", "code cut short", "hole in the code"],
)
def test_a_damaged_cache_heals(tmp_path, monkeypatch, ending, damage):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    python(TOY, tmp_path)
    (path,) = tmp_path.rglob(f"*.{ending}")
    path.write_bytes(damage(path.read_bytes()))
    out, err = rerun(tmp_path)
    assert (out, "compiling" in err) == ("42\n", True)
    assert rerun(tmp_path) == ("42\n", "")


def test_a_failed_write_to_the_cache_loses_nothing_and_revives_no_older_kernel(tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    python(TOY, tmp_path)
    (tmp_path / "script.py").write_text(TOY.replace("2 * n", "10 * n"))
    (index,), (code,) = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    room = (index.stat().st_size + code.stat().st_size) // 2
    out, err = rerun(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (out, "could not be kept" in err) == ("210\n", True)
    assert rerun(tmp_path)[0] == "210\n"


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is elsewhere")
def test_a_kernel_works_where_nothing_can_be_written(tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("A file in the folder's place stops even root.")
    run = python(TOY, tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked), NUMBA_CACHE_DIR="")
    assert run.stdout == "42\n"
    assert "NUMBA_CACHE_DIR" in run.stderr
