"""Numba's cache of compiled kernels, when it is new, damaged or cannot be written."""

import subprocess
import sys

import pytest

from scripts import python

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
