import io
import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from fracas.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
