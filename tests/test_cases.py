"""Scenarios whose answers were found by other solvers, or worked out from the rules."""

import json

import pytest

from fracas.systems import system_names
from helpers import CASES

EXPECTED = [
    case
    for case in json.loads((CASES / "expected.json").read_text())
    if case["file"].split("-")[0] in (*system_names(), "adventure", "charge")
]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_reference_case(cli, case):
    command, *flags = case["command"]
    answer = cli(command, CASES / case["file"], *flags, "--json").json
    assert answer.get("method") != "sampled"
    for path, expected in case["expect"].items():
        found = answer
        for key in path.split("/"):
            found = found.get(key, 0)
        if isinstance(expected, str):
            assert found == expected
        else:
            assert found == pytest.approx(expected, abs=case["tolerance"]), path
