"""Advice in firefights and between regiments, against the odds of scenarios that fix the same choice."""

import json

import pytest

import fracas

PROFILE = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
GUN = {"name": "Gun", "aim": 5, "damage": 2, "range": 50}


@pytest.fixture
def advise(cli, tmp_path):
    def run(scenario, *flags):
        (path := tmp_path / "fight.json").write_text(json.dumps(scenario))
        return cli("advise", path, *flags, "--json").json["choices"]

    return run


def wins(choice):
    return {each["option"]: each["win"] for each in choice["options"]}


def regiments(ours=(), theirs=(), contact=()):
    blue = {"name": "Guards", "models": 18, "profile": PROFILE, **dict(ours)}
    red = {"name": "Raiders", "models": 16, "profile": PROFILE, **dict(theirs)}
    return {
        "system": "regiment",
        "side": [{"name": "Blue", "unit": [blue]}, {"name": "Red", "unit": [red]}],
        "contact": [{"unit": "Guards", "against": "Raiders", "charged": True, **dict(contact)}],
    }


def blue_wins(scenario):
    return pytest.approx(fracas.odds(fracas.load(scenario)).wins["Blue"])


def test_a_pair_of_models_is_not_asked_to_choose_among_one_frontage(advise):
    choices = advise(regiments({"models": 2, "width": 2}))
    assert choices
    assert all(len(wins(choice)) > 1 for choice in choices)


def test_frontage(advise):
    (choice,) = advise(regiments(), "--about", "frontage")
    assert (choice["when"], choice["prompt"]["default"]) == ("before", "5")
    assert list(wins(choice)) == ["3", "4", "5", "6", "7", "8", "10"]
    assert wins(choice)["6"] == blue_wins(regiments({"width": 6}))


def test_charging_against_being_charged_from_either_side(advise):
    charged = regiments(contact={"unit": "Raiders", "against": "Guards"})
    expected = {"charge": blue_wins(regiments()), "be charged": blue_wins(charged)}
    for scenario, default in ((regiments(), "charge"), (charged, "be charged")):
        (choice,) = advise(scenario, "--about", "charge")
        assert (wins(choice), choice["prompt"]["default"], choice["best"]) == (expected, default, "charge")
    assert advise(regiments(contact={"face": "left"}), "--about", "charge") == []


def test_weapon(advise):
    (choice,) = advise(regiments({"gear": ["halberd"]}), "--about", "weapon")
    assert wins(choice)["halberd"] == blue_wins(regiments({"weapon": "halberd"}))
    assert wins(choice)["hand weapon"] == blue_wins(regiments())


def test_pursuit_ties_on_winning_and_shows_who_is_run_down(advise):
    (choice,) = advise(regiments(), "--about", "pursue")
    assert (list(wins(choice).values()), choice["play"]) == (pytest.approx([1, 1]), "optimal")
    caught = next(each["values"] for each in choice["differences"] if each["fate"] == "run_down")
    # Two dice must reach two dice (721 in 1296). Holding back on Ld 7 fails 15 times in 36.
    assert sorted(caught.values()) == pytest.approx([721 / 1296 * 15 / 36, 721 / 1296])
    assert caught[choice["best"]] == max(caught.values())


def firefight(ours, *theirs):
    def fighter(name, keys):
        return {"name": name, "initiative": 1, "defence": 5, "life": 2, "speed": 0, "weapon": [GUN]} | keys

    reds = [
        fighter(name, {"at": [40, 0], "tactics": {"dodge": "never"}} | keys)
        for name, keys in zip("XY", theirs, strict=False)
    ]
    blue = fighter("A", {"at": [0, 0]} | ours)
    return {
        "system": "firefight",
        "side": [{"name": "Blue", "fighter": [blue]}, {"name": "Red", "fighter": reds}],
    }


def test_whom_to_shoot(advise):
    (choice,) = advise(firefight({"initiative": 2}, {"weapon": []}, {"at": [41, 0]}), "--about", "action")
    assert (choice["prompt"]["default"], choice["best"]) == ("attack at random", "attack Y with Gun")
    assert wins(choice)["hold"] <= wins(choice)["attack Y with Gun"]


def test_spending_protection_shows_the_chance_of_dying(advise):
    scenario = firefight({"life": 1, "protection": 1}, {"initiative": 2, "weapon": [GUN | {"uses": 1}]})
    (choice,) = advise(scenario, "--about", "spend protection")
    (dying,) = (each for each in choice["differences"] if (each["who"], each["fate"]) == ("A", "dead"))
    # The enemy's only shot has hit, and kills unless the point is spent.
    assert sorted(dying["values"].values()) == pytest.approx([0, 1])
    assert dying["values"][choice["best"]] == 0


def test_dodging(advise):
    scenario = firefight({}, {"initiative": 2, "weapon": [GUN | {"uses": 1}]})
    (choice,) = advise(scenario, "--about", "dodge")
    # Only a success (2 in 6) hits. It is dodged only by a success on the hard die (1 in 6).
    assert sorted(wins(choice).values())[0] == pytest.approx(4 / 6)
    assert wins(choice)[choice["best"]] >= 1 - 2 / 6 * 5 / 6 - 1e-9


@pytest.mark.parametrize(
    "scenario", [regiments({"models": 6}, {"models": 6}), firefight({}, {}, {"at": [41, 0]})]
)
def test_the_luck_report_runs_from_the_odds_to_the_result(cli, tmp_path, scenario):
    (path := tmp_path / "fight.json").write_text(json.dumps(scenario))
    won = cli("play", path, "--auto", "--seed", 2, "--json").json["winner"] == "Blue"
    report = cli("luck", 1, "--json").json
    assert report["start"]["value"] == blue_wins(scenario)
    assert report["start"]["value"] + report["totals"]["roll"]["value"] == pytest.approx(float(won))
    assert report["totals"]["choice"]["value"] == pytest.approx(0, abs=1e-9)
    assert len(cli("luck", 1, "--all").out.splitlines()) > len(report["swings"])
