import json
import os
import subprocess
import sys

import pytest

import fracas

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


def test_the_public_names():
    assert fracas.__all__ == [
        "Fight",
        "IllegalAction",
        "InputError",
        "Odds",
        "Scenario",
        "import_army",
        "load",
        "odds",
    ]
    assert all(getattr(fracas, name) for name in fracas.__all__)


def test_help_loads_no_engine():
    code = "import sys, fracas.cli; fracas.cli.main(['--help']); assert 'pydantic' not in sys.modules"
    assert (
        "odds"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


def test_a_duel_between_equals_is_even(cli):
    odds = cli("duel", "9/12/7", "9/12", "--json").json
    assert (odds["method"], odds["error"]) == ("exact", 0)
    assert odds["wins"] == pytest.approx({"You": 0.5, "The enemy": 0.5})
    assert "50.0%" in cli("duel", "9/12/7", "9/12").out


def test_near_certainty_is_not_printed_as_certainty(cli):
    out = cli("duel", "12/24", "4/2").out
    assert "100%" not in out
    assert ">99.9%" in out
    assert "100%" in cli("duel", "20/24", "4/2").out


@pytest.mark.parametrize(("language", "word"), [("fr", "ENDURANCE"), ("es", "RESISTENCIA")])
def test_the_language_comes_from_the_flag_or_the_locale(cli, monkeypatch, language, word):
    assert word in cli("play", "cave-drake", "--auto", "--lang", language).out
    assert (
        "dead" in cli("--lang", language, "odds", "cave-drake", "--json").json["combatants"]["Drake"]["fates"]
    )
    for name in ("FRACAS_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", f"{language}_XX.UTF-8")
    assert word in cli("duel", "9/4", "8/4").out


@pytest.mark.parametrize(
    ("name", "value", "word"),
    [
        ("LANGUAGE", "ca:es", "RESISTENCIA"),
        ("LANGUAGE", "de:fr_CH:es", "ENDURANCE"),
        ("LANGUAGE", "en_GB:es", "STAMINA"),
        ("FRACAS_LANG", "es-MX", "RESISTENCIA"),
        ("LC_ALL", "es@euro", "RESISTENCIA"),
        ("LANG", "Spanish_Spain.1252", "RESISTENCIA"),
        ("LANG", "French_France", "ENDURANCE"),
        ("LANG", "frr_DE", "STAMINA"),
        ("LANG", "C.UTF-8", "STAMINA"),
    ],
)
def test_the_language_is_the_first_wish_that_fracas_speaks(cli, monkeypatch, name, value, word):
    for each in ("FRACAS_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(each, raising=False)
    monkeypatch.setenv(name, value)
    assert word in cli("duel", "9/4", "8/4").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_piped_answers_are_read_as_utf_8(encoding):
    duel = ["duel", "8/10", "8/10", "8/10", "--set", 'Enemy 2.name="Élfe"', "--dice", WIN, "--json"]
    run = subprocess.run(
        [sys.executable, "-m", "fracas", *duel],
        input="Élfe\n".encode(encoding),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert json.loads(run.stdout)["combatants"]["Élfe"]["remaining"] == 8
    assert "> Élfe" in run.stderr.decode()


def test_when_given_dice_run_out_the_next_roll_is_pending(cli):
    fight = cli("duel", "8/10", "8/10", "8/10", "--auto", "--dice", WIN + "3", "--json")
    assert (fight.json["finished"], fight.json["combatants"]["Enemy 1"]["remaining"]) == (False, 8)
    assert {key: fight.json["pending"][key] for key in ("kind", "who", "dice")} == {
        "kind": "roll",
        "who": "Enemy 2",
        "dice": 2,
    }
    assert "not used: 3" in fight.err


def test_a_typo_is_asked_again_and_undo_crosses_rounds(cli):
    typed = "1 9\n1 1\n6 6\nundo\nundo\nredo\n=12\n6 6\n1 1\nset Enemy.stamina=2\nshow\nodds\n?\nquit\n"
    out = cli("duel", "8/10", "8/10", "--my-dice", typed=typed).out
    assert "a die shows 1 to 6, not 9" in out
    assert "Ruling: for Enemy, STAMINA goes from" in out
    assert "fracas resume 1" in out
    assert [each["remaining"] for each in cli("replay", 1, "--json").json["combatants"].values()] == [8, 2]


@pytest.mark.parametrize("typed", ["2", "enemy 2", "nobody\nEnemy 2"])
def test_a_choice_is_made_by_number_or_name(cli, typed):
    fight = cli("duel", "8/10", "8/10", "8/10", "--dice", WIN, "--json", typed=typed + "\n").json
    assert fight["combatants"]["Enemy 2"]["remaining"] == 8


def test_odds_go_on_from_a_saved_fight(cli):
    cli("duel", "8/4", "8/4", "--dice", WIN)
    assert cli("odds", 1, "--json").json["wins"]["You"] == pytest.approx(0.75)
    assert cli("odds", 1, "--set", "Hero.stamina=2", "--json").json["wins"]["You"] == pytest.approx(0.5)


def test_a_fight_stopped_by_rounds_resumes_with_the_same_dice(cli):
    whole = cli("play", "landing-party", "--auto", "--seed", 4, "--json").json
    assert cli("play", "landing-party", "--auto", "--seed", 4, "--rounds", 2, "--json").json["round"] == 2
    assert cli("resume", 2, "--auto", "--rounds", 1, "--json").json["round"] == 3
    assert cli("resume", 2, "--auto", "--json").json["events"] == whole["events"]


def test_exports(cli, tmp_path):
    name = "[red]<b>*x*|[/]"
    cli("duel", "8/4", "8/4", "--dice", WIN + WIN, "--set", f'Hero.name="{name}"')
    assert f"{name} wounds Enemy" in cli("replay", 1).out
    report = cli("export", 1, "--format", "markdown").out
    assert "## Round 2" in report
    assert r"\[red\]\<b\>\*x\*\|\[/\]" in report
    assert cli("export", 1, "--out", tmp_path / "f.json").code == 0
    assert json.loads((tmp_path / "f.json").read_text())["format"] == 1
    assert cli("replay", tmp_path / "f.json").out == cli("replay", 1).out
    assert "exists already" in cli("export", 1, "--out", tmp_path / "f.json").err
    cli("export", 1, "--out", tmp_path / "f.toml")
    assert fracas.load(tmp_path / "f.toml").to_dict()["side"][1]["fighter"][0]["wounds"] == 4


def test_a_starter_is_sound_and_the_schema_knows_its_keys(cli, tmp_path):
    cli("new", "gamebook", "--out", tmp_path / "mine.toml")
    assert "Ogre, Wolf" in cli("check", tmp_path / "mine.toml").out
    assert "stamina" in cli("schema", "gamebook").json["$defs"]["Fighter"]["required"]
    assert "landing-party" in cli("examples").out
    assert "Captain" in cli("examples", "landing-party").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("odds missing.toml", "missing.toml: there is no such file"),
        ("odds 5", "no saved fight 5"),
        ("odds cave-drake --rounds ten", "--rounds: must be a whole number"),
        ("odds cave-drake --round 1", 'Did you mean "--rounds"'),
        ("odds cave-drake --rounds", "--rounds needs a value"),
        ("odds cave-drake --set Drake.skill=x", "--set: "),
        ("odds cave-drake --lang de", "--lang: unknown value"),
        ("odds", "is missing"),
        ("ods", 'Did you mean "odds"'),
        ("play cave-drake --dice 3,7", "--dice: a die shows 1 to"),
        ("play cave-drake --side Nobody", "--side: nobody here"),
        ("duel 10/18", "then each enemy"),
        ("duel 10/18 eight", '"eight" is not skill/stamina'),
        ("replay cave-drake", "not a saved fight"),
        ("new chess", "unknown system"),
        ("odds missing.toml --lang fr", "ce fichier n’existe pas"),
    ],
)
def test_bad_input_exits_2_and_saves_nothing(cli, arguments, cause):
    run = cli(*arguments.split())
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
    assert cli("fights", "--json").json == {"fights": []}
