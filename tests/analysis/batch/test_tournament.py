import json
from xml.etree import ElementTree

import openpyxl
import pytest

from helpers import gamebook

PROFILE = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
SPEARS = {"name": "=Spears", "models": 8, "profile": PROFILE, "weapon": "spear", "points": 80}
OGRES = {"name": "Ogres", "models": 2, "type": "ogre", "base": 40, "profile": PROFILE | {"W": 3, "A": 3}}
AXES = {"name": "Axes", "models": 6, "width": 3, "profile": PROFILE | {"S": 4}, "points": 30}


@pytest.fixture
def lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRACAS_CORES", "1")
    for name, units in {"ours": [SPEARS, OGRES], "theirs": [AXES, SPEARS]}.items():
        (tmp_path / f"{name}.json").write_text(
            json.dumps({"system": "regiment", "name": name, "unit": units})
        )
    return "ours.json", "theirs.json"


def test_each_row_is_the_charge_that_it_names(cli, lists, tmp_path):
    rows = cli("tournament", *lists, "--json").json["rows"]
    assert [(row["unit"], row["opponent"], row["charging"]) for row in rows] == [
        (unit, opponent, charging)
        for unit in ("=Spears", "Ogres")
        for opponent in ("Axes", "=Spears")
        for charging in (True, False)
    ]
    for row, (unit, against) in zip(rows, [("=Spears", "Axes"), ("Axes", "=Spears")], strict=False):
        sides = [{"name": "Us", "unit": [SPEARS]}, {"name": "Them", "unit": [AXES]}]
        contact = [{"unit": unit, "against": against, "charged": True}]
        (tmp_path / "one.json").write_text(
            json.dumps({"system": "regiment", "side": sides, "contact": contact})
        )
        odds = cli("odds", "one.json", "--json").json
        left = {
            n: sum(int(k) * p for k, p in each["remaining"].items()) for n, each in odds["combatants"].items()
        }
        assert (row["wins.unit"], row["wins.opponent"]) == pytest.approx(tuple(odds["wins"].values()))
        assert row["points_lost"] == pytest.approx(10 * (8 - left["=Spears"]))
        assert row["points_destroyed"] == pytest.approx(5 * (6 - left["Axes"]))
        assert (row["width.unit"], row["width.opponent"]) == (5, 3)
    # A unit that meets its own double does as well charging as the double does when it charges.
    assert rows[2]["wins.unit"] == pytest.approx(rows[3]["wins.opponent"])
    assert rows[2]["points_net"] == pytest.approx(-rows[3]["points_net"])
    assert (rows[4]["points_lost"], rows[4]["points_net"]) == (None, None)


def test_the_table_states_the_frontages_and_is_written_and_drawn(cli, lists):
    text = cli("tournament", *lists, "--out", "results.xlsx", "--plot", "results.svg").out
    assert "=Spears: models 8, frontage 5, 80 points" in text
    assert "Ogres: models 2, frontage 2, no points" in text
    name = openpyxl.load_workbook("results.xlsx").active["A2"]
    assert (name.value, name.data_type) == ("=Spears", "s")
    assert {"ours, charged", "Ogres"} <= set(ElementTree.parse("results.svg").getroot().itertext())


def test_lists_of_any_one_game_can_meet_but_not_those_of_two(cli, lists, tmp_path):
    (tmp_path / "book.json").write_text(json.dumps(gamebook([(8, 2)], [(8, 4)]).to_dict()))
    rows = cli("tournament", "book.json", "book.json", "--json").json["rows"]
    assert [row["wins.unit"] for row in rows[::2]] == pytest.approx([0.5, 0.25, 0.75, 0.5])
    run = cli("tournament", lists[0], "book.json")
    assert run.code == 2
    assert "one list is for regiment" in run.err


def test_results_are_printed_however_many_there_are(cli, lists, tmp_path):
    book = gamebook([(8, 2)], [(8, 2)]).to_dict()
    fighters = [book["side"][0]["fighter"][0] | {"name": f"Imp {n}"} for n in range(15)]
    (tmp_path / "imps.json").write_text(json.dumps({"system": "gamebook", "fighter": fighters}))
    assert cli("tournament", "imps.json", "imps.json").out.count("50.0%") == 2 * 15 * 15
