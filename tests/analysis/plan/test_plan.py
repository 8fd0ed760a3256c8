"""The plan's answers, for armies whose fights can be worked out by hand.

Nobody here strikes a blow unless it is said, so a round is won on ranks, standards and numbers alone.
"""

import csv
import json
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

import fracas
from battle_lists import army, hero, troops
from fracas.analysis.batch import runner
from fracas.analysis.batch.scoring import margin_of
from fracas.analysis.batch.tasks import Request
from fracas.analysis.plan.plan import Planning
from fracas.reading.armies import open_army
from fracas.service.plans import Plan
from helpers import gamebook

ONE_ROUND = ("--rounds", 1)
BLOCK = troops("Block", 10, 72, A=0, width=5)  # one rank behind
FILE = troops("File", 5, 36, A=0, width=5)
HORDE = troops("Horde", 12, 108, A=0, width=4)  # two ranks behind
STRAY = troops("Stray", 1, 54, A=0)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRACAS_CORES", "1")


@pytest.fixture
def lists():
    return army("ours", BLOCK, FILE), army("theirs", HORDE, STRAY)


def test_targets_dangers_and_the_pair_that_beats_what_none_beats_alone(cli, lists):
    plan = cli("plan", *lists, *ONE_ROUND, "--json").json
    Plan.model_validate_json(json.dumps(plan), strict=True, extra="forbid")
    # On Ld 7, a unit that loses by 1, 2, 3 breaks 21, 26, 30 times in 36.
    assert {(row["unit"], row["opponent"]): row["points_net"] for row in plan["rows"][::2]} == pytest.approx(
        {
            ("Block", "Horde"): -26 * 2,
            ("Block", "Stray"): 26 * 1.5,
            ("File", "Horde"): -30,
            ("File", "Stray"): 21 * 1.5,
        }
    )
    assert plan["units"] == [
        {"unit": name, "targets": ["Stray"], "dangers": ["Horde"]} for name in ("Block", "File")
    ]
    assert [(each["unit"], each["opponent"]) for each in plan["charges"]] == [("Block", "Stray")]
    # The flank cancels the Horde's ranks, and it loses to a rank, the flank and numbers.
    [horde] = plan["unbeaten"]
    best = horde["pairs"][0]
    assert (horde["opponent"], horde["beaten"], {best["unit"], best["partner"]}) == (
        "Horde",
        True,
        {"Block", "File"},
    )
    assert best["points_net"] == pytest.approx(30 * 3, abs=best["points_error"] + 1e-9)


def test_the_first_screen_says_what_to_do_and_all_of_it_fits(cli, lists):
    lines = cli("plan", *lists, *ONE_ROUND).out.splitlines()
    first = " ".join(" ".join(lines[:12]).split())
    assert "Charge: Block into Stray: +39, wins 72%" in first
    assert "Do not let the enemy charge: Horde into Block −52, File −30" in first
    assert "Nothing beats Horde alone. Horde: charge with" in first
    assert ["Block", "▽5", "△4"] in [line.split() for line in lines]


@pytest.mark.parametrize("language", ["en", "fr", "es"])
def test_many_long_names_still_fit_80_columns(cli, language):
    many = [STRAY | {"name": f"[bold]Wandering Minstrels of the Long Road {n}"} for n in range(1, 21)]
    lists = (
        army("ours", STRAY | {"name": "The Very Honourable Company of Idlers" * 2, "models": 2}),
        army("theirs", *many),
    )
    lines = cli("plan", *lists, *ONE_ROUND, "--lang", language).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.count("△3") for line in lines) == 2 * 20  # 21 * 1.5 points


def test_the_best_frontage_is_the_one_with_most_ranks(cli):
    """Twelve in one rank lose to a standard and a rank by 1. Six wide they draw, and four wide win by 1."""
    enemy = troops("Foe", 8, 72, A=0, width=4, command=["standard"])
    lists = army("ours", troops("Line", 12, 108, A=0, width=12)), army("theirs", enemy)
    [line] = cli("plan", *lists, *ONE_ROUND, "--json").json["frontages"]
    worth = {each["value"]: each["points_net"] for each in line["options"]}
    assert (line["now"], line["best"], line["verdict"]) == (12, 4, "change")
    assert [worth[width] for width in (12, 6, 4)] == pytest.approx([-21 * 3, 0, 21 / 36 * 172])


def test_a_character_is_moved_to_where_his_leadership_saves_most(cli):
    """Both units lose by 3, and break 30 times in 36, or 15 on his Ld 10. The rabble's loss is the less."""
    units = [troops(name, 3, points, A=0, width=4) for name, points in (("Rabble", 36), ("Guard", 360))]
    lists = army("ours", *units, hero("Baron", 36, A=0, Ld=10, joins="Rabble")), army("theirs", HORDE)
    [baron] = cli("plan", *lists, *ONE_ROUND, "--json").json["characters"]
    worth = {each["value"]: each["points_net"] for each in baron["options"]}
    assert (baron["now"], baron["best"], baron["verdict"]) == ("Rabble", "Guard", "change")
    assert worth == pytest.approx({"Guard": 30 * 10 - 15 * 11, "Rabble": 30 * 1 - 15 * 2})


def test_each_cell_has_its_scenario_and_like_fights_are_worked_out_once(monkeypatch):
    run_task, tasks = runner.run_task, []
    monkeypatch.setattr(runner, "run_task", lambda task, *more: tasks.append(task) or run_task(task, *more))
    duellist = troops("Duellist", 1, 20, I=4)
    lists = (
        army("ours", duellist),
        army("theirs", *(troops(name, 1, 20) for name in ("Tom", "Dick", "Harry"))),
    )
    with runner.Runner(Request()) as running:
        matrix = Planning(*map(open_army, lists), running).begin().matrix
    assert (len(matrix.results), len(tasks)) == (6, 2)
    for result in matrix.results:
        odds = fracas.odds(result.matchup.scenario(matrix.armies[0].rules))
        assert result.wins[0] == pytest.approx(odds.wins["Duellist"], abs=result.figures["error"])


def test_an_interrupted_plan_goes_on_and_is_written_and_drawn(cli, lists, monkeypatch):
    run_task, tasks = runner.run_task, []

    def interrupted(task, *more):
        tasks.append(task)
        if len(tasks) == 4:
            raise KeyboardInterrupt
        return run_task(task, *more)

    monkeypatch.setattr(runner, "run_task", interrupted)
    command = "plan", *lists, *ONE_ROUND, "--out", "plan.csv", "--plot", "plan.svg"
    assert cli(*command).code == 130
    assert "fights already done: 3" in cli(*command).err
    assert tasks.count(tasks[0]) == 1
    rows = list(csv.DictReader(Path("plan.csv").read_text().splitlines()))
    assert (len(rows), float(rows[0]["points_net"])) == (8, pytest.approx(-52))
    assert {"ours, charged", "Horde", "−52"} <= set(ElementTree.parse("plan.svg").getroot().itertext())


def test_processes_give_the_same_plan(cli, lists, monkeypatch):
    command = "plan", *lists, *ONE_ROUND, "--method", "sampled", "--samples", 20, "--json"
    alone = cli(*command).json
    monkeypatch.setenv("FRACAS_CORES", "2")
    monkeypatch.setattr(runner, "_WORTH_A_POOL", 0)
    assert cli(*command).json == alone


@pytest.mark.parametrize("upset", [0.01, 0.05, 0.5])
def test_the_interval_of_the_points_covers_their_mean_even_when_upsets_are_rare(upset):
    dice, mean = Random(1), 100 - 600 * upset
    samples = [[-500 if dice.random() < upset else 100 for _fight in range(60)] for _each in range(400)]
    assert sum(abs(sum(nets) / 60 - mean) <= margin_of(nets, (500, 100)) for nets in samples) >= 0.93 * 400


def test_a_unit_with_no_cost_is_given_one_openly(cli):
    unpriced = {key: value for key, value in STRAY.items() if key != "points"}
    plan = cli("plan", army("ours", FILE), army("theirs", unpriced), *ONE_ROUND, "--json").json
    assert plan["rows"][0]["points_net"] == pytest.approx(2100 / 36)
    assert "Stray: no cost is given, so 100 is assumed." in plan["assumptions"]


def test_a_game_without_victory_points_is_refused(cli):
    Path("book.json").write_text(json.dumps(gamebook([(8, 2)], [(8, 4)]).to_dict()))
    run = cli("plan", "book.json", "book.json")
    assert (run.code, "try `fracas tournament`" in run.err) == (2, True)


def test_a_charge_that_is_not_made_is_worth_nothing(cli):
    """Ld 7 dares to charge 21 times in 36. It then wins by 2, and the enemy breaks 26 times in 36."""
    lists = army("ours", BLOCK), army("theirs", STRAY | {"rules": ["fear"]})
    row = cli("plan", *lists, *ONE_ROUND, "--json").json["rows"][0]
    assert (row["made"], row["points_net"]) == pytest.approx((21 / 36, 21 / 36 * 26 / 36 * 54))
    assert "makes contact 58%" in " ".join(cli("plan", *lists, *ONE_ROUND).out.split())


def test_an_exact_cell_leaves_out_only_what_its_error_says():
    lists = army("ours", troops("Mob", 20, 200, width=5)), army("theirs", troops("Guard", 12, 120, width=4))
    cells = {}
    for method in ("auto", "exact"):
        with runner.Runner(Request(method=method)) as running:
            cells[method] = Planning(*map(open_army, lists), running).begin().matrix.results[0]
    quick, whole = cells.values()
    assert (quick.figures["method"], quick.margin) == ("exact", 0)
    assert whole.figures["error"] < 1e-10 < quick.figures["error"] < 0.002
    assert quick.net == pytest.approx(whole.net, abs=quick.figures["error"] * (200 + 120))
