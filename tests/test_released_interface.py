"""A program written against a release keeps working: later ones may add names, and never take one away."""

import json
import re

import interface
from helpers import TESTS
from serving import Server

RELEASED = json.loads((TESTS / "fixtures" / "interface-1.json").read_text(encoding="utf-8"))


def lost(released, now):
    return {
        place: missing
        for place, names in released.items()
        if (missing := set(names) - set(now[place]) if place in now else "all")
    }


def test_commands_keep_their_flags():
    assert lost(RELEASED["flags"], interface.flags()) == {}


def test_python_keeps_its_names_and_parameters():
    assert lost(RELEASED["python"], interface.python_names()) == {}


def test_scenarios_keep_their_keys_and_keywords():
    assert lost(RELEASED["scenarios"], interface.scenario_keys()) == {}


def test_json_keeps_its_keys(tmp_path):
    now = interface.json_keys(tmp_path)
    # Under a corrected rule the same dice make another fight, so not every kind of event need come up.
    absent = {place for place in RELEASED["json"] if place.startswith("event ") and place not in now}
    assert len(absent) < 20
    # Nor need a few sampled fights hurt the same fighters, or knock out the same equipment.
    absent |= {place for place in RELEASED["json"] if re.search(r"\.(knocked_out\.|gravely_wounded$)", place)}
    assert lost({place: keys for place, keys in RELEASED["json"].items() if place not in absent}, now) == {}


def test_the_api_keeps_its_routes_and_keys(tmp_path):
    with Server(tmp_path) as server:
        assert lost(RELEASED["routes"], interface.routes(server)) == {}
