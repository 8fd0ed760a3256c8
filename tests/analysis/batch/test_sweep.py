"""Sweeps. A duel of equal skills is a race of coin tosses, so its odds are sums of binomials."""

import csv
import json
from math import comb
from xml.etree import ElementTree

import openpyxl
import pytest
from arro3.core import DataType
from arro3.io import read_parquet

import fracas
from fracas.analysis.batch import runner, tasks
from helpers import gamebook


def race(mine, theirs):
    """The chance to land `theirs` blows before taking `mine`."""
    tosses = mine + theirs - 1
    return sum(comb(tosses, heads) for heads in range(theirs, tosses + 1)) / 2**tosses


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRACAS_CORES", "1")
    (path := tmp_path / "duel.json").write_text(json.dumps(gamebook([(8, 6)], [(8, 6)]).to_dict()))
    return path


def test_a_grid_has_a_row_for_each_setting(cli, duel):
    found = cli("sweep", duel, "--vary", "A.stamina=2..8 by 2", "--vary", "X.stamina=4,6", "--json").json
    expected = {(a, x): race(a // 2, x // 2) for a in (2, 4, 6, 8) for x in (4, 6)}
    assert {(r["A.stamina"], r["X.stamina"]): r["wins.Party"] for r in found["rows"]} == pytest.approx(
        expected
    )
    assert [each["nearest"] for each in found["break_even"]] == [
        {"A.stamina": 4, "X.stamina": 4},
        {"A.stamina": 6, "X.stamina": 6},
    ]
    assert "81.2%" in cli("sweep", duel, "--vary", "A.stamina=2..8 by 2", "--vary", "X.stamina=4,6").out


def test_a_break_even_point_is_found_in_a_few_fights(cli, duel):
    flags = "--vary", "X.stamina=0..200 by 2", "--break-even", "--set", "A.stamina=46"
    found = cli("sweep", duel, *flags, "--json").json
    assert [each["nearest"] for each in found["break_even"]] == [{"X.stamina": 46}]
    assert len(found["rows"]) <= 10
    assert "No break-even point" in cli("sweep", duel, "--vary", "X.stamina=10..20", "--break-even").out


def test_between_two_values_the_break_even_point_is_interpolated(cli, duel):
    (found,) = cli("sweep", duel, "--vary", "A.stamina=10,2", "--json").json["break_even"]
    below, above = race(1, 3), race(5, 3)
    assert found["between"] == [2, 10]
    assert found["interpolated"] == pytest.approx(2 + 8 * (0.5 - below) / (above - below))


@pytest.mark.parametrize(
    "flags", [["--method", "sampled", "--samples", 300, "--seed", 5], ["--best"], ["--rounds", 3]]
)
def test_a_cell_is_the_odds_of_its_own_scenario(cli, duel, flags):
    rows = cli("sweep", duel, "--vary", "A.luck=5,9", *flags, "--json").json["rows"]
    alone = cli("odds", duel, "--set", "A.luck=9", *flags, "--json").json
    assert rows[1]["wins.Party"] == pytest.approx(alone["wins"]["Party"], abs=1e-12)


def test_a_cell_that_fails_is_reported_and_loses_no_other(cli, duel, monkeypatch):
    def faulty(position, *request):
        if position.scenario.to_dict()["side"][0]["fighter"][0]["stamina"] == 4:
            raise ZeroDivisionError("a fault")
        return fracas.odds(position.scenario)

    monkeypatch.setattr(tasks, "odds_of", faulty)
    run = cli("sweep", duel, "--vary", "A.stamina=0..6 by 2", "--out", "table.parquet")
    assert "A.stamina = 0" in run.err
    assert "failed: 2 of 4" in run.err
    table = read_parquet("table.parquet").read_all()
    assert table["wins.Party"].to_pylist() == pytest.approx([None, race(1, 3), None, 0.5])
    assert table["failure"].to_pylist()[2] == "ZeroDivisionError: a fault"
    types = [table[name].type for name in ("A.stamina", "samples", "wins.Party", "failure")]
    assert types == [DataType.int64(), DataType.int64(), DataType.float64(), DataType.string()]


def test_an_interrupted_sweep_goes_on_where_it_stopped(cli, duel, home, monkeypatch):
    done = []

    def run_task(cell, *rest):
        done.append(cell.changes[0].value)
        if len(done) == 4:
            raise KeyboardInterrupt
        return tasks.run_task(cell, *rest)

    monkeypatch.setattr(runner, "run_task", run_task)
    command = "sweep", duel, "--vary", "A.stamina=2..10 by 2", "--out", "table.csv"
    assert cli(*command).code == 130
    (resume_file,) = (home / "sweeps").iterdir()
    resume_file.write_bytes(resume_file.read_bytes()[:-9])  # as if the power had failed in mid-line
    assert "already done: 2" in cli(*command).err
    assert done == [2, 4, 6, 8, 6, 8, 10]
    wins = [
        float(row["wins.Party"])
        for row in csv.DictReader(duel.with_name("table.csv").read_text().splitlines())
    ]
    assert wins == pytest.approx([race(n, 3) for n in range(1, 6)])
    assert not resume_file.exists()


def test_names_stay_text_in_a_spreadsheet_and_in_a_plot(cli, duel):
    name = "=1+1;$x^$<é>"
    duel.write_text(duel.read_text().replace('"A"', f'"{name}"').replace('"Party"', '"_$\\\\bad$"'), "utf-8")
    vary = "--vary", f'"{name}".skill=8,9', "--vary", 'title="=2+2",-x'
    for out in ("table.csv", "table.xlsx"):
        assert cli("sweep", duel, *vary, "--out", out).code == 0
    with duel.with_name("table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [row[1] for row in rows[1:3]] == ["'=2+2", "'-x"]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    column = next(openpyxl.load_workbook("table.xlsx").active.iter_cols(2, 2))
    assert [(cell.value, cell.data_type) for cell in column[1:3]] == [("=2+2", "s"), ("-x", "s")]
    assert cli("odds", duel, "--plot", "odds.svg").code == 0
    texts = set(ElementTree.parse("odds.svg").getroot().itertext())
    assert {name, "_$\\bad$", "50.0%"} <= texts


@pytest.mark.parametrize(
    ("vary", "shown"),
    [
        (["A.stamina=2..10 by 4"], "even at 6"),
        (["A.target=first,weakest"], "weakest"),
        (["A.stamina=0,2", "X.stamina=4"], "25"),
        (["A.stamina=2", "X.stamina=4", "ties=pass,reroll"], "ties = pass"),
    ],
)
def test_plots(cli, duel, vary, shown):
    assert cli("sweep", duel, *(f"--vary={each}" for each in vary), "--plot", "plot.svg").code == 0
    assert shown in {text.strip() for text in ElementTree.parse("plot.svg").getroot().itertext()}


def test_the_luck_report_can_be_drawn(cli, duel):
    cli("play", duel, "--auto")
    assert cli("luck", 1, "--plot", "luck.PNG").code == 0
    assert duel.with_name("luck.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "say what to vary"),
        (["--vary", "A.skil=1..3"], 'Did you mean "skill"'),
        (["--vary", "A.skill=1..3", "--vary", "a.habileté=4"], "varied twice"),
        (["--vary", "A.stamina=0,-1"], "at least 1"),
        (["--vary", "A.target=first,weakest", "--break-even"], "must be numbers"),
        (["--vary", "A.skill=1..9999", "--vary", "X.skill=1..9999"], "the limit is"),
        (["--vary", "A.skill=1..3", "--out", "table.txt"], ".csv, .parquet, .xlsx"),
        (["--vary", "A.skill=1..3", "--out", "none/table.csv"], "cannot be written"),
        (["--vary", "A.skill=1..3", "--plot", "old.png"], "exists already"),
        (["--vary", "A.skill=1..3", "--method", "guess"], "unknown value"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, duel, flags, cause):
    duel.with_name("old.png").write_text("mine")
    run = cli("sweep", duel, *flags)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
    assert duel.with_name("old.png").read_text() == "mine"
