"""Adventures, either side's survivors and sweeps to a chance, at the command line."""

import json

import pytest

import fracas
from helpers import CASES, gamebook
from runs import foe, hero, run


@pytest.fixture
def file(tmp_path):
    def written(scenario, name="run.json"):
        (tmp_path / name).write_text(json.dumps(scenario.to_dict()))
        return tmp_path / name

    return written


def test_odds_show_where_the_run_ends_and_plot_each_score(cli, tmp_path):
    shown = cli("odds", CASES / "adventure-rolled.json", "--plot", tmp_path / "run.svg")
    assert all(each in shown.out for each in ("Ends here", "Room 4", "SKILL of Hero", "Exact odds"))
    assert all(each in (tmp_path / "run.svg").read_text() for each in ("Where the run ends", "LUCK of Hero"))


def test_the_table_of_advice_gives_the_chance_that_it_claims(cli):
    path = CASES / "adventure-luck-budget.json"
    guide = cli("advise", path, "--json").json["guide"]
    data = fracas.load(path).to_dict()
    for encounter, advised in zip(data["encounter"], guide["encounters"], strict=True):
        encounter["party"] = [{"name": "Hero", "tactics": advised["tactics"]}]
    sampled = fracas.odds(fracas.load(data), method="sampled", samples=3000)
    assert sampled.wins["Party"] == pytest.approx(guide["win"]["table"], abs=2 * sampled.error)
    assert guide["win"]["tactics"] < guide["win"]["table"] <= guide["win"]["best"]
    assert guide["win"]["best"] == pytest.approx(0.6202710627585706)


def test_advice_says_to_eat_and_has_a_table_in_mid_fight_too(cli, file):
    path = file(
        run(hero(7, 9, wounds=2, provisions=1), {"change": {"stamina": -7}}, {"fighter": [foe(7, 4)]})
    )
    advice = cli("advise", path, "--json").json
    assert (
        advice["choices"][0]["best"],
        advice["guide"]["encounters"][0]["tactics"]["eat_when_missing"],
    ) == ("eat", 2)
    cli("play", path, "--my-dice", typed="eat\n1 1\n")
    assert "To keep beside the book" in cli("advise", 1).out


@pytest.mark.parametrize(
    ("typed", "name", "enemies"),
    [
        ("encounter Orc: 7/8 6/5", "Orc", ["Orc", "Orc 2"]),
        ("encounter MARSH OGRE SKILL 8 STAMINA 9", "Marsh Ogre", ["Marsh Ogre"]),
        ("rencontre OGRE HABILETÉ : 8 ENDURANCE : 9", "Ogre", ["Ogre"]),
        ('encuentro Foso: prueba="suerte", fallo={resistencia=-4}', "Foso", []),
    ],
)
def test_the_reader_adds_an_encounter_in_any_way(cli, file, typed, name, enemies):
    state = cli("play", file(run(hero(luck=7))), "--my-dice", "--json", typed=typed + "\n").json
    assert state["adventure"]["encounter"].casefold() == name.casefold()
    assert [each.casefold() for each in state["combatants"]] == [each.casefold() for each in ("A", *enemies)]


def test_a_finished_adventure_is_resumed_for_its_next_encounter(cli, file):
    cli("play", file(run(hero(), {"change": {"stamina": -3}})), "--auto")
    state = cli("resume", 1, "--json", typed="encounter Fall: change={stamina=-3}\n").json
    assert (state["winner"], state["combatants"]["A"]["remaining"]) == ("Party", 4)
    assert "Encounter 2: Fall" in cli("replay", 1).out
    assert cli("luck", 1, "--json").json["end"]["value"] == 1


def test_check_and_schema(cli):
    assert cli("check", "sunken-tower", "--json").json["encounters"][0] == "Causeway"
    assert "encounter" in cli("schema", "gamebook", "--adventure").json["properties"]
    assert "encounter" in cli("schema", "regiment", "--adventure").json["properties"]


@pytest.mark.parametrize(
    "aim", [["--break-even", "80%"], ["--break-even", "--chance", "0,8"], ["--chance", "80"]]
)
def test_a_sweep_aims_at_a_chance(cli, file, aim):
    path = file(run(hero(luck=2), {"test": "luck", "fail": "dead"}))
    (found,) = cli("sweep", path, "--vary", "A.luck=2..12", *aim, "--json").json["break_even"]
    # 26 and 30 of the 36 rolls are 8 and 9 at most.
    assert (found["between"], found["nearest"], found["interpolated"]) == (
        [8, 9],
        {"A.luck": 9},
        pytest.approx(8.7),
    )


def test_a_sweep_says_when_the_chance_is_out_of_reach_or_is_none(cli, file):
    sweep = "sweep", file(run(hero(luck=2), {"test": "luck", "fail": "dead"})), "--vary", "A.luck=2..6"
    assert "stays below 80%" in cli(*sweep, "--break-even", "80%").out
    assert "above 0% and below 100%" in cli(*sweep, "--chance", "120").err


def test_either_sides_survivors_go_on(cli, file):
    path = file(gamebook([(8, 10)], [(8, 10)], stop_after_rounds=2))
    cli("play", path, "--dice", "1 1 6 6 6 6 1 1")

    def left(which):
        state = cli("play", path, "--survivors", which, "--dice", "", "--json").json
        return [each["remaining"] for each in state["combatants"].values()]

    assert [left(each) for each in ("1", "1:enemy", "1:both")] == [[8, 10], [10, 8], [8, 8]]
    assert 'Did you mean "Enemy"' in cli("odds", path, "--survivors", "1:Enemi").err
