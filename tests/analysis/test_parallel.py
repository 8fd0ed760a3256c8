"""The count of cores, and the pool of processes."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

import fracas
from fracas.analysis.parallel import ProcessPool, cores, is_interrupted, spare_cores, using_cores
from helpers import gamebook


def test_jobs_that_run_at_once_share_the_cores():
    with using_cores(4), spare_cores(2) as first, spare_cores(2) as second, spare_cores(2) as third:
        assert (first, second, third) == (2, 1, 0)


def test_the_number_of_cores_can_be_set(monkeypatch):
    monkeypatch.setenv("FRACAS_CORES", "3")
    assert cores() == 3
    monkeypatch.setenv("FRACAS_CORES", "0")
    with pytest.raises(fracas.InputError, match="FRACAS_CORES"):
        fracas.odds(gamebook([(9, 8)], [(8, 8)]), method="sampled", samples=1)


def test_a_worker_keeps_to_one_core_hears_an_interruption_and_imports_nothing_from_the_folder(
    tmp_path, monkeypatch
):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRACAS_CORES", "3")
    with ProcessPool(1) as pool:
        assert pool.submit(cores).result() == 1
        pool.interrupt()
        assert [pool.submit(is_interrupted).result() for _time in range(2)] == [True, True]
        pool.resume()
        assert not pool.submit(is_interrupted).result()


SCRIPT = """
import time
from fracas.analysis.parallel import ProcessPool
try:
    with ProcessPool(1) as pool:
        if {ready}:
            pool.submit(int).result()
        busy = pool.submit(time.sleep, 600)
        print(flush=True)
        busy.result()
except KeyboardInterrupt:
    pass
"""


@pytest.mark.skipif(os.name != "posix", reason="it signals a group of processes")
@pytest.mark.parametrize("ending", ["Ctrl-C at the start", "Ctrl-C", "killed"])
def test_no_process_and_no_noise_is_left_behind(ending):
    command = [sys.executable, "-c", SCRIPT.format(ready="start" not in ending)]
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as script:
        script.stdout.readline()
        assert psutil.Process(script.pid).children()
        if ending == "killed":
            script.kill()
        else:
            os.killpg(script.pid, signal.SIGINT)
        # Its children share these pipes, which close only when the last of them has gone.
        assert script.communicate(timeout=60) == (b"", b"")
