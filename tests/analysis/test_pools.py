"""A sweep gives the same table in one process, in several, and on a cluster, even if a worker is killed."""

import multiprocessing
import os
import signal
import socket

import pytest

from fracas.analysis import runner
from fracas.analysis.cells import Request
from fracas.analysis.cores import using_cores
from fracas.analysis.sweep import read_axes, sweep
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


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr("fracas.analysis.pools._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        run = cli("sweep", "cave-drake", "--vary", "Hero.skill=9,10", "--scheduler", address)
    assert run.code == 2
    assert f'no Dask scheduler answers at "{address}"' in run.err
