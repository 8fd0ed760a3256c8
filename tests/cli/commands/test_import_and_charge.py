import json
import tomllib

import pytest

import fracas
from army_lists import MAN, hero, models, notes, pick, profile, roster, rule, spearmen, unit
from fracas.reading.armies import read_army
from fracas.reading.scenarios import from_mapping

RAIDERS = unit(
    "0-1 Raiders: Red", models("Raider", 10, profile("Raider", MAN)), pick("Flails"), rule("Sea Legs")
)
ARMY = roster(
    spearmen(), spearmen(customName="Old Guard"), RAIDERS, hero("Baron", profile("Baron", MAN)), unit("Ghost")
)
SCENARIO = """
system = "regiment"
contact = [{ unit = "Reavers", against = "Levy", charged = true }]
[[side]]
name = "Town"
unit = [{ from = "lists/my army.ros", name = "Levy", models = 25, weapon = "hand weapon", CC = 4 }]
[[side]]
name = "Sea"
unit = [{ desde = "lists/my army.ros:raiders: red", name = "Reavers" }]
"""
QUICK = ("--method", "sampled", "--samples", 20, "--rounds", 1)


@pytest.fixture(autouse=True)
def army(tmp_path, monkeypatch):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/my army.ros").write_bytes(ARMY)
    (tmp_path / "fight.toml").write_text(SCENARIO)
    monkeypatch.chdir(tmp_path / "lists")
    return "my army.ros"


def test_import_shows_each_unit_with_its_notes_and_warns_apart(cli, army):
    run = cli("import", army)
    assert all(each in run.out for each in ("Levy 2", "WS 4", "Left out: Sea Legs"))
    assert (run.code, "Ghost" in run.err, "Ghost" in run.out) == (0, True, False)
    assert "Laissé de côté\xa0: Sea Legs" in cli("import", army, "--lang", "fr").out


@pytest.mark.parametrize("out", ["army.toml", "army.json"])
def test_what_import_writes_is_an_army_file(cli, army, out):
    assert cli("import", army, "--out", out).code == 0
    assert cli("import", out, "--json").json["units"] == cli("import", army, "--json").json["units"]


def test_pasted_text_comes_by_standard_input_or_as_the_argument(cli):
    block = "BOG OGRE SKILL 8 STAMINA 9"
    piped = cli("import", "-", "--json", typed=block).json
    assert piped["fighters"] == [{"name": "BOG OGRE", "skill": 8, "stamina": 9}]
    assert cli("import", block, "--json").json == piped


def test_a_scenario_takes_units_from_a_list_beside_it_and_overrides_their_keys():
    [levy], [reavers] = (side["unit"] for side in fracas.load("../fight.toml").to_dict()["side"])
    assert (levy["models"], levy["points"], levy["weapon"]) == (25, 205, "hand weapon")
    assert (levy["profile"]["WS"], levy["profile"]["S"]) == (4, 3)
    assert ("weapon: " in notes(levy), "Rag of Omens" in notes(levy)) == (False, True)
    assert (reavers["name"], reavers["weapon"]) == ("Reavers", "flail")


def test_a_saved_fight_needs_its_lists_no_more(cli, tmp_path, army):
    assert cli("play", "../fight.toml", "--dice", "1", "--auto", "--json").code == 0
    (tmp_path / "lists" / army).unlink()
    assert "Reavers: Left out: Sea Legs." in cli("odds", 1, *QUICK, "--json").json["assumptions"]


def test_a_mapping_from_elsewhere_can_name_no_file_but_may_name_an_upload(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(fracas.InputError, match="no file can be named here"):
        from_mapping(tomllib.loads(SCENARIO))
    uploads = {"lists/my army.ros": read_army(ARMY)}
    assert from_mapping(tomllib.loads(SCENARIO), uploads.get).to_dict() == fracas.load("fight.toml").to_dict()


def test_charge_gives_the_odds_of_the_same_fight_written_by_hand(cli, army):
    common = {
        "profile": dict(zip(["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"], MAN.split(), strict=True))
    }
    levy = {"name": "Levy 2", "models": 20, "weapon": "spear", "gear": ["shield", "light armour"], **common}
    levy |= {"command": ["standard"], "champion": {"WS": 4, "A": 2}}
    raiders = {"name": "0-1 Raiders: Red", "models": 10, "weapon": "flail", **common}
    by_hand = {
        "system": "regiment",
        "side": [{"name": each["name"], "unit": [each]} for each in (raiders, levy)],
        "contact": [{"unit": raiders["name"], "against": "Levy 2", "charged": True, "face": "left"}],
    }
    odds = cli("charge", f"{army}:Red", f"{army}:old guard", "--face", "left", "--rounds", 1, "--json").json
    assert odds["wins"] == pytest.approx(fracas.odds(fracas.load(by_hand), rounds=1).wins)
    assert all(
        each in " ".join(odds["assumptions"]) for each in ("Sea Legs", "Rag of Omens", "width", "weapon: ")
    )


def test_a_unit_can_charge_its_own_copy_and_a_change_retires_its_note(cli, army):
    run = cli(
        "charge", f"{army}:Levy", f"{army}:Levy", "--set", "Levy 2.weapon=hand weapon", *QUICK, "--json"
    )
    assert [note.split(":")[0] for note in run.json["assumptions"] if "weapon: " in note] == ["Levy"]


def test_charge_plays_or_writes_the_scenario(cli, army, tmp_path):
    pair = (f"{army}:Baron", f"{army}:Levy")
    assert cli("charge", *pair, "--play", "--auto", "--seed", 1, "--json").json["finished"]
    assert cli("charge", *pair, "--out", "mine.json").code == 0
    assert json.loads((tmp_path / "lists/mine.json").read_text())["contact"][0]["unit"] == "Baron"


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("my army.ros:Levvy", 'Did you mean "Levy"?'),
        ("my army.ros:Ghost", "the list gives it no profile"),
        ("my army.ros", "say which one"),
        ("C:\\lists\\other.ros:Levy", 'there is no list "C:\\lists\\other.ros"'),
        ("cave-drake:Hero", "one list is for regiment and the other for gamebook"),
    ],
)
def test_a_reference_that_fails_says_why(cli, army, reference, message):
    run = cli("charge", f"{army}:Levy", reference)
    assert (run.code, message in run.err) == (2, True), run.err


def test_the_notes_of_a_pasted_enemy_stand_beside_the_odds(cli, tmp_path):
    (tmp_path / "lists/rat.txt").write_text("RAT SKILL 5 STAMINA 4 Its bite costs 3 points.")
    assert "Its bite" in " ".join(cli("charge", "cave-drake:Drake", "rat.txt", "--json").json["assumptions"])
