"""What a list says of heroes who have joined its units, and of enemies who may be absent."""

import shutil
import tomllib
from pathlib import Path

import pytest

import fracas

FIGHTS = Path(__file__).parents[2] / "faults" / "fights"
SWORDSMEN, COUNT, ORCS = "joined-army.toml:Swordsmen", "joined-army.toml:Count", "orcs.toml:Orcs"
WARRIORS = "hatred-army.toml:Warriors"
ONE_ROUND = ("--rounds", 1, "--json")


@pytest.fixture(autouse=True)
def lists(tmp_path, monkeypatch):
    for name in ("joined-army", "joined-by-hand", "hatred-army", "orcs"):
        shutil.copy(FIGHTS / f"{name}.toml", tmp_path)
    monkeypatch.chdir(tmp_path)


def charged(cli, *references):
    assert cli("charge", *references, "--out", "fight.toml").code == 0
    return [side["unit"] for side in tomllib.loads(Path("fight.toml").read_text())["side"]]


def taken(*sides):
    """The first unit of each side is in contact."""
    tables = [[each if isinstance(each, dict) else {"from": each} for each in side] for side in sides]
    first = [side[0].get("name") or side[0]["from"].split(":")[1] for side in tables]
    data = {
        "system": "regiment",
        "side": [{"name": name, "unit": side} for name, side in zip(("Blue", "Red"), tables, strict=True)],
        "contact": [{"unit": first[0], "against": first[1]}],
    }
    return [side["unit"] for side in fracas.load(data).to_dict()["side"]]


def test_a_joined_hero_charges_with_his_unit(cli):
    odds = cli("charge", SWORDSMEN, ORCS, "--json").json
    by_hand = cli("odds", "joined-by-hand.toml", "--json").json
    assert odds["wins"]["Swordsmen"] == pytest.approx(0.984, abs=0.001)
    assert list(odds["wins"].values()) == pytest.approx(list(by_hand["wins"].values()))
    assert 'Count: It fights in "Swordsmen", as in its list.' in odds["assumptions"]


def test_each_hero_keeps_to_his_own_unit_when_a_list_meets_itself(cli):
    sides = charged(cli, SWORDSMEN, SWORDSMEN)
    assert [[(each["name"], each.get("joins")) for each in side] for side in sides] == [
        [("Swordsmen", None), ("Count", "Swordsmen")],
        [("Swordsmen 2", None), ("Count 2", "Swordsmen 2")],
    ]


def test_a_hero_who_is_named_alone_fights_alone_and_says_so(cli):
    for [count], _orcs in (charged(cli, COUNT, ORCS), taken([COUNT], [ORCS])):
        assert "joins" not in count
        assert count["notes"] == ['In its list it has joined "Swordsmen", but here it fights alone.']


def test_a_scenario_that_leaves_the_hero_behind_is_told():
    [swordsmen], _orcs = taken([SWORDSMEN], [ORCS])
    assert '"Count" has joined it in its list' in swordsmen["notes"][0]


def test_a_hero_follows_his_unit_when_a_scenario_renames_it():
    [guard, count], _orcs = taken([{"from": SWORDSMEN, "name": "Guard"}, COUNT], [ORCS])
    assert (count["joins"], "notes" in guard) == ("Guard", False)


def test_an_effect_against_an_absent_enemy_lies_dormant(cli):
    odds = cli("charge", WARRIORS, SWORDSMEN, *ONE_ROUND).json
    without = cli("charge", WARRIORS, SWORDSMEN, "--set", "Warriors.effects=[]", *ONE_ROUND).json
    assert odds["wins"] == without["wins"]
    assert 'Warriors: "Grudge" lies dormant, since no enemy here is called "Orcs".' in odds["assumptions"]
    [warriors], _swordsmen = taken([WARRIORS], [SWORDSMEN])
    assert (warriors["effects"], "dormant" in warriors["notes"][0]) == ([], True)


def test_it_works_when_that_enemy_is_there_under_any_name(cli):
    assert charged(cli, WARRIORS, ORCS)[0][0]["effects"][0]["against"] == "Orcs"
    assert taken([WARRIORS], [{"from": ORCS, "name": "Boyz"}])[0][0]["effects"][0]["against"] == "Boyz"


@pytest.mark.parametrize("own", [{"effects": [{"S": 1, "against": "Elves"}]}, {"joins": "Elves"}])
def test_a_scenarios_own_keys_must_name_someone_who_is_there(own):
    with pytest.raises(fracas.InputError, match='nobody here is called "Elves"'):
        taken([SWORDSMEN, {"from": COUNT, **own}], [ORCS])


def test_a_tournament_fields_and_costs_a_unit_with_its_hero(cli):
    rows = cli("tournament", "joined-army.toml", "orcs.toml", *ONE_ROUND).json["rows"]
    assert [(row["unit"], row["points.unit"]) for row in rows[::2]] == [("Swordsmen", 233), ("Count", 100)]
    for row, pair in zip(rows, ((SWORDSMEN, ORCS), (ORCS, SWORDSMEN)), strict=False):
        odds = cli("charge", *pair, *ONE_ROUND).json
        left = {
            name: sum(int(models) * chance for models, chance in each["remaining"].items())
            for name, each in odds["combatants"].items()
        }
        assert row["wins.unit"] == pytest.approx(odds["wins"]["Swordsmen"])
        assert row["remaining.unit"] == pytest.approx(left["Swordsmen"])
        assert row["points_lost"] == pytest.approx(7 * (19 - left["Swordsmen"]) + 100 * (1 - left["Count"]))
        assert row["points_destroyed"] == pytest.approx(6 * (20 - left["Orcs"]))


def test_a_tournament_lets_an_effect_lie_dormant(cli):
    rows = cli("tournament", "hatred-army.toml", "joined-army.toml", *ONE_ROUND).json["rows"]
    assert [row.get("failure") for row in rows] == [None] * 4
