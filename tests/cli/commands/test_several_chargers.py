"""`fracas charge` with characters, and with more than one charger."""

import json
from pathlib import Path

import pytest

from battle_lists import HORSE, army, hero, troops


@pytest.fixture(autouse=True)
def _lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    units = troops("Levy", 10, 50), troops("Riders", 5, 90, mount=HORSE), troops("Fire+Ice @ Dawn", 5, 30)
    army("ours", *units, hero("Baron", 70), hero("Squire", 40, joins="Levy"))
    army("theirs", troops("Mob", 20, 80), hero("Chief", 60))


def fight(cli, *arguments):
    run = cli("charge", *arguments, "--out", "fight.json")
    assert run.code == 0, run.err
    data = json.loads(Path("fight.json").read_text())
    hosts = {unit["name"]: unit.get("joins") for side in data["side"] for unit in side["unit"]}
    return hosts, [(each["unit"], each.get("face")) for each in data["contact"]]


def test_each_side_takes_characters_and_each_charger_its_face(cli):
    hosts, contacts = fight(cli, "ours.json:Levy + Baron", "theirs.json:Mob+Chief", "--with", "Riders@gauche")
    assert hosts == {
        "Levy": None,
        "Squire": "Levy",
        "Baron": "Levy",
        "Riders": None,
        "Mob": None,
        "Chief": "Mob",
    }
    assert contacts == [("Levy", None), ("Riders", "left")]


def test_a_character_who_is_named_elsewhere_leaves_his_unit(cli):
    hosts, contacts = fight(
        cli, "ours.json:Levy@rear", "theirs.json:Mob", "--with", "ours.json:Riders+Squire"
    )
    assert (hosts, contacts[0]) == (
        {"Levy": None, "Riders": None, "Squire": "Riders", "Mob": None},
        ("Levy", "rear"),
    )


@pytest.mark.parametrize(("more", "face"), [("", None), ("+Baron@left", "left")])
def test_a_name_may_hold_the_signs(cli, more, face):
    assert fight(cli, f"ours.json:Fire+Ice @ Dawn{more}", "theirs.json:Mob")[1] == [("Fire+Ice @ Dawn", face)]


def test_characters_are_placed_only_when_that_is_asked_for(cli):
    assert fight(cli, "ours.json:Riders", "theirs.json:Mob", "--deploy")[0]["Chief"] == "Mob"
    assert "Chief" not in cli("charge", "ours.json:Riders", "theirs.json:Mob", "--rounds", 1).out
    for flags, points in (([], 80), (["--deploy"], 140)):
        rows = cli("tournament", "theirs.json", "theirs.json", "--rounds", 1, "--json", *flags).json["rows"]
        assert rows[0]["points.unit"] == points


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ours.json:Levy+Riders", "theirs.json:Mob"], '"Riders" is not a character'),
        (["ours.json:Levy+Barn", "theirs.json:Mob"], 'Did you mean "Baron"?'),
        (["ours.json:Levy@lft", "theirs.json:Mob"], 'Did you mean "left"?'),
        (["ours.json:Levy", "theirs.json:Mob@left"], "the face goes after the unit that charges"),
        (["ours.json:Levy@left", "theirs.json:Mob", "--face", "rear"], "--face is given twice"),
        (["ours.json:Levy", "theirs.json:Mob", "--with", "Levy@left"], '"Levy" is given twice'),
        (["ours.json:Levy", "theirs.json:Mob", "--with", "lost.ros:Levy"], 'there is no list "lost.ros"'),
    ],
)
def test_a_mistake_is_named(cli, arguments, cause):
    run = cli("charge", *arguments)
    assert (run.code, cause in run.err) == (2, True), run.err


def test_every_charge_may_be_declared_from_a_distance(cli):
    arguments = "ours.json:Levy", "theirs.json:Mob", "--with", "Riders@left", "--declared", "--distance"
    fight(cli, *arguments, 7)
    contacts = json.loads(Path("fight.json").read_text())["contact"]
    assert [(each["declared"], each["distance"], each.get("charged")) for each in contacts] == [
        (True, 7, None)
    ] * 2
    run = cli("charge", *arguments, "25 cm")
    assert (run.code, "is 10 inches away" in run.err) == (2, True)
