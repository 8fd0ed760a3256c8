"""A sweep gives the same table in one process, in several, and on a cluster, even if a worker is killed."""

import logging
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from fracas.analysis.batch import runner
from fracas.analysis.batch.sweep import read_axes, sweep
from fracas.analysis.batch.tasks import Request, Task
from fracas.analysis.parallel import using_cores
from helpers import gamebook

# Sampled, so that equal tables also show that a seed means the same everywhere.
SCENARIO = gamebook([(9, 8, {"skill_drain": 1})], [(9, 8)])
REQUEST = Request(method="sampled", samples=200, seed=3)


def table(progress=None, scheduler=None):
    with runner.Runner(REQUEST, progress, None, scheduler) as running:
        return sweep(SCENARIO, read_axes(SCENARIO, ["A.stamina=0..11", "X.stamina=1..8"]), running).rows()


@pytest.fixture(scope="module")
def expected():
    with using_cores(1):
        return table()


def killer(pids):
    """Kills one worker once some of the work is done."""

    def progress(_work, share):
        if share > 0.2 and not progress.killed and pids():
            progress.killed = share
            os.kill(pids()[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    progress.killed = None
    return progress


def test_processes(expected, monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_A_POOL", 0)
    before = set(multiprocessing.active_children())
    progress = killer(lambda: [each.pid for each in set(multiprocessing.active_children()) - before])
    with using_cores(2):
        assert table(progress) == expected
    assert progress.killed < 1
    assert set(multiprocessing.active_children()) <= before


def test_a_task_that_kills_its_worker_fails_alone(monkeypatch):
    def run_batch(tasks, *_request):
        return [{"n": task.scenario["n"] or os._exit(1)} for task in tasks]

    monkeypatch.setattr(runner, "run_batch", run_batch)
    monkeypatch.setattr(runner.Runner, "_repays_a_pool", lambda *_: True)
    with using_cores(1), runner.Runner(REQUEST) as running:
        one, fatal, *others = running.run([Task({"n": n}) for n in (1, 0, 2, 3)])
    assert [one, *others] == [{"n": 1}, {"n": 2}, {"n": 3}]
    assert "died" in fatal["failure"]


@pytest.mark.filterwarnings("ignore")
def test_a_cluster(expected, monkeypatch):
    from distributed import Client, LocalCluster

    from fracas import InputError

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        pids = list(client.run(os.getpid).values())
        progress = killer(lambda: pids)
        assert table(progress, cluster.scheduler_address) == expected
        assert progress.killed < 1
        monkeypatch.setattr(runner, "release", lambda: "another")
        with pytest.raises(InputError, match="another release"):
            table(None, cluster.scheduler_address)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("lacking", "cause"),
    [
        ("scheduler", "Fracas is not installed on the Dask scheduler"),
        ("worker", "Fracas is not installed on a Dask worker"),
        ("late worker", "Fracas is not installed on a Dask worker"),
    ],
)
def test_a_cluster_without_fracas_says_so(cli, tmp_path, monkeypatch, lacking, cause):
    from distributed import Client

    def start(part, *arguments):
        hide = "sys.modules['fracas'] = None" if part in lacking else ""
        code = f"import sys\n{hide}\nfrom distributed.cli.dask_{part} import main\nmain()"
        where = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-c", code, *where, "--scheduler-file", tmp_path / "at.json", *arguments]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
        stack.callback(process.kill)

    def start_worker(*_message):
        start("worker", "--no-nanny", "--nthreads", "1")

    with ExitStack() as stack:
        start("scheduler", "--port", "0")
        with Client(scheduler_file=str(tmp_path / "at.json"), timeout=60, set_as_default=False) as client:
            address = client.scheduler.address
            if lacking == "worker":
                start_worker()
                client.wait_for_workers(1, timeout=60)
            elif lacking == "late worker":  # it starts once Fracas says that it is waiting
                monkeypatch.setattr(logging.getLogger("fracas"), "warning", start_worker)
        run = cli("sweep", "cave-drake", "--vary", "Hero.skill=9,10", "--scheduler", address)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr("fracas.analysis.batch.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        run = cli("sweep", "cave-drake", "--vary", "Hero.skill=9,10", "--scheduler", address)
    assert run.code == 2
    assert f'no Dask scheduler answers at "{address}"' in run.err
