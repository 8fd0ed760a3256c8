import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import fracas
from fracas.systems import folder_of, system_named, system_names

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


def test_every_command_file_is_listed_and_has_help(cli):
    folder = Path(fracas.__file__).parent / "cli" / "commands"
    names = {path.stem.rstrip("_") for path in folder.glob("[a-z]*.py")}
    assert set(re.findall(r"^  ([a-z]+)  ", cli("--help").out, re.MULTILINE)) == names
    assert all(f"fracas {name} " in cli(name, "--help").out for name in names)


def test_help_loads_no_engine():
    code = "import sys, fracas.cli; fracas.cli.main(['--help']); assert 'pydantic' not in sys.modules"
    assert (
        "odds"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


def test_an_example_loads_no_other_game():
    code = (
        "import sys, fracas.cli; assert fracas.cli.main(['check', 'cave-drake']) == 0; "
        "assert not {'fracas.systems.regiment', 'fracas.systems.firefight'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)


@pytest.mark.parametrize("name", system_names())
def test_a_systems_folder_is_known_without_loading_it(name):
    assert folder_of(name) == system_named(name).folder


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
        ("export 1 --format pdf", "--format: unknown value"),
        ("new chess", "unknown system"),
        ("odds missing.toml --lang fr", "ce fichier n’existe pas"),
    ],
)
def test_bad_input_exits_2_and_saves_nothing(cli, arguments, cause):
    run = cli(*arguments.split())
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
    assert cli("fights", "--json").json == {"fights": []}
