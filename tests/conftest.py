import io
import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

from fracas.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=12,
    suppress_health_check=list(HealthCheck),
    # Shrinking a failure can take minutes.
    phases=[Phase.explicit, Phase.generate] if os.environ.get("CI") else list(Phase),
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are loaded, so that examples would vary with
# the order of the tests. It has no setting for that.
providers._get_local_constants = lambda: providers._local_constants


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _never_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _never_skipped_in_ci((yield))


def _never_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own saved fights, or depends on their language."""
    monkeypatch.setenv("FRACAS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FRACAS_LANG", "en")
    return tmp_path / "home"


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process, with `typed` as its standard input."""

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        code = main([str(argument) for argument in arguments])
        return Run(code, *capsys.readouterr())

    return run
