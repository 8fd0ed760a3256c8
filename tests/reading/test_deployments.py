"""A deployment lies on top of its list, and outlives a new export of it."""

import tomllib
from pathlib import Path

import pytest

import fracas
from army_lists import MAN, cost, hero, models, pick, profile, roster, unit
from fracas.reading.armies import read_army
from fracas.service.armies import army_in

BARON = hero("Baron", profile("Baron", "4 5 3 4 4 2 5 3 8"), cost(70))
FILE = """
from = "list.ros"
[[unit]]
name = "Baron"
joins = "Levy 2"
[[unit]]
name = "Levy 2"
width = 7
weapon = "hand weapon"
"""


def levy(number, weapon="Spears", name="Levy", **attributes):
    return unit(
        name, profile("Man", MAN), models("Man", number, cost(5 * number)), pick(weapon), **attributes
    )


def export(*units):
    Path("list.ros").write_bytes(roster(*units))


def read(name="army.toml"):
    found = fracas.import_army(name)
    return {each["name"]: each for each in found["units"]}, found["warnings"]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export(BARON, levy(20), levy(12, "Halberds"))


@pytest.fixture
def _written(cli):
    """As `deploy` writes it, with the player's changes."""
    Path("typed.toml").write_text(FILE)
    assert cli("deploy", "typed.toml", "--out", "army.toml").code == 0


def test_the_proposal_is_shown_and_written_out(cli):
    shown = " ".join(cli("deploy", "list.ros").out.split())
    assert "20 Levy 5? spear 170 + Baron? hand weapon 12 Levy 2 5? halberd 60" in shown
    Path("games").mkdir()
    cli("deploy", "list.ros", "--out", "games/army.toml")
    assert tomllib.loads(Path("games/army.toml").read_text())["from"] == "../list.ros"
    assert " ".join(cli("deploy", "games/army.toml").out.split()).endswith(
        shown.replace("?", "").split(")")[1].split(" --out")[0]
    )


@pytest.mark.usefixtures("_written")
def test_it_serves_wherever_a_list_does(cli):
    odds = cli("charge", "army.toml:Levy 2", "list.ros:Levy", "--rounds", 1, "--json").json
    assert list(odds["combatants"]) == ["Levy 2", "Baron", "Levy"]
    rows = cli("tournament", "army.toml", "list.ros", "--rounds", 1, "--json").json["rows"]
    assert (rows[-1]["width.unit"], rows[-1]["points.unit"]) == (7, 130)
    sides = [{"name": name, "unit": [{"from": f"army.toml:{name}"}]} for name in ("Levy", "Levy 2")]
    data = {"system": "regiment", "side": sides, "contact": [{"unit": "Levy", "against": "Levy 2"}]}
    assert fracas.load(data).to_dict()["side"][1]["unit"][0]["width"] == 7
    uploaded = army_in({name: Path(name).read_bytes() for name in ("list.ros", "army.toml")})
    assert uploaded.joiners("Levy 2")[0]["name"] == "Baron"


def test_an_upload_opens_no_file():
    with pytest.raises(fracas.InputError, match="needs the list that it came from"):
        read_army(FILE)


@pytest.mark.usefixtures("_written")
def test_it_follows_its_units_through_a_change_of_order_ids_and_sizes():
    export(levy(20, "Halberds", id="new"), levy(12), BARON)
    units, warnings = read()
    assert [units["Levy 2"][key] for key in ("models", "points", "width", "weapon")] == [
        20,
        100,
        7,
        "hand weapon",
    ]
    assert (units["Levy"]["weapon"], units["Baron"]["joins"]) == ("spear", "Levy 2")
    assert any(
        each.startswith('"Levy 2" has changed, and is taken to be the one with models 20')
        for each in warnings
    )


def test_the_players_label_tells_twins_apart(cli):
    red, blue = levy(10, customName="Reds"), levy(20, customName="Blues")
    export(red, blue)
    cli("deploy", "list.ros", "--out", "army.toml")
    export(levy(10, customName="Blues"), levy(20, customName="Reds"))
    assert read()[0]["Levy"]["models"] == 20


@pytest.mark.usefixtures("_written")
def test_a_unit_that_has_gone_and_one_that_is_new_are_named(cli):
    export(levy(20), BARON, levy(10, name="Wardens"))
    units, warnings = read()
    assert warnings == [
        '"Levy 2" is no longer in the list.',
        '"Wardens" is new in the list.',
        'Baron: It had joined "Levy 2", which is no longer in the list.',
    ]
    assert ("joins" in units["Baron"], "no longer" in units["Baron"]["notes"][-1]) == (False, True)
    run = cli("charge", "army.toml:Levy 2", "army.toml:Levy")
    assert (run.code, '"Levy 2" is no longer in the list' in run.err) == (2, True)
    assert cli("deploy", "army.toml", "--out", "new.toml").code == 0
    assert (read("new.toml")[1], read("new.toml")[0]["Baron"]["joins"]) == ([], "Levy")


@pytest.mark.usefixtures("_written")
def test_a_weapon_that_is_no_longer_carried_is_not_used():
    export(BARON, levy(20, "Flails"), levy(12, "Halberds"))
    units, warnings = read()
    assert units["Levy"]["weapon"] == "flail"
    assert 'Levy: It does not carry "spear", so the list\'s choice stands.' in warnings


def test_an_empty_host_keeps_a_character_on_his_own(cli):
    Path("army.toml").write_text('desde = "list.ros"\n[[unidad]]\nnombre = "baron"\n"se une a" = ""\n')
    assert [each["characters"] for each in cli("deploy", "army.toml", "--json").json["units"]] == [[], [], []]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "Baron"', 'name = "Barn"', 'nobody here is called "Barn". Did you mean "Baron"?'),
        ('joins = "Levy 2"', 'joins = "Levee"', 'unit "Baron": joins: nobody here is called "Levee"'),
        ('joins = "Levy 2"', 'joins = "Baron"', "a character joins a unit of his own side"),
        ('name = "Baron"', 'name = "levy 2"', '"Levy 2" is given twice'),
        ('name = "Baron"', "", "it needs the name of a unit of the list"),
        ("width = 7", "widht = 7", 'Did you mean "width"?'),
        ("width = 7", "width = 0", 'unit "Levy 2": width'),
        ("width = 7", 'rules = ["undead"]', 'only a character who is "undead" too'),
        ("width = 7", "listed = 3", "must be a table"),
        ('"hand weapon"', '"pike"', 'weapon: it does not carry "pike"'),
        ("list.ros", "lost.ros", 'from: there is no list "lost.ros"'),
        ("list.ros", "army.toml", "this is another deployment"),
        ('"list.ros"', "3", "must be text in quotes"),
        ('"list.ros"', '"list.ros"\nunti = []', 'unknown key "unti"'),
    ],
)
def test_a_mistake_is_named(cli, old, new, cause):
    Path("army.toml").write_text(FILE.replace(old, new))
    run = cli("deploy", "army.toml")
    assert (run.code, run.out) == (2, "")
    assert cause in run.err
