"""The manual's example of a new system, found through its entry point as an installed package would be."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from helpers import TESTS

JOUST = TESTS.parent / "docs" / "joust"


@pytest.fixture
def python(tmp_path):
    project = tomllib.loads((JOUST / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    record = tmp_path / "fracas_joust-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    (record / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{JOUST}"}

    def run(*arguments):
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(
            command, env=environment, cwd=TESTS.parent, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_it_gives_odds_and_referees(python):
    # Red hits on 2+ and needs three hits; Blue hits on 4+ and needs one. Red must land each hit unscathed.
    red_hits_first = (5 / 6 * 1 / 2) / (1 - 1 / 6 * 1 / 2)
    odds = json.loads(python("fracas", "odds", "tourney", "--json"))
    assert odds["wins"]["Red"] == pytest.approx(red_hits_first**3)
    assert "Victory for Blue" in python("fracas", "play", "tourney", "--auto", "--dice", "1 4")


def test_it_passes_the_conformance_suite(python):
    assert " passed" in python("pytest", "-q", "-p", "no:cacheprovider", "tests/conformance", "-k", "joust")
