"""Real output of every game fits its model, with no key that the model lacks."""

import json

import pytest
from pydantic import ValidationError

import fracas
from fracas.referee.referee import Referee
from fracas.referee.store import Store
from fracas.service import models
from fracas.service.fights import Fights
from fracas.systems import system_named, system_names

SAMPLED = "--method sampled --samples 5"
ARMY = "name,models,M,WS,BS,S,T,W,I,A,Ld,points\nSpears,4,4,3,3,3,3,1,3,1,7,60\n"


def undeclared(model, document):
    """Where it has keys that the model lacks. Any other misfit fails."""
    try:
        model.model_validate_json(json.dumps(document), strict=True, extra="forbid")
    except ValidationError as error:
        faults = error.errors()
    else:
        return set()
    assert {each["type"] for each in faults} == {"extra_forbidden"}, faults
    return {each["loc"] for each in faults}


def starter(system):
    return system_named(system).folder / "starter.toml"


@pytest.mark.parametrize("system", system_names())
def test_the_odds_advice_luck_and_lists_of_each_game(cli, system):
    cli("play", starter(system), "--auto", "--seed", 1, "--rounds", 1)
    for model, command in [
        (models.Odds, ["odds", starter(system), "--rounds", 1, *SAMPLED.split()]),
        (models.Choices, ["advise", 1, *SAMPLED.split()]),
        (models.Check, ["check", starter(system)]),
        (models.Fights, ["fights"]),
    ]:
        assert undeclared(model, cli(*command, "--json").json) == set(), command
    cli("play", starter(system), "--my-dice", typed="\n\n")
    assert undeclared(models.Luck, cli("luck", 2, "--samples", 2, "--json").json) == set()
    army = cli("import", starter(system), "--json").json
    assert undeclared(models.Army, army) == {(f"{system_named(system).members}s",)}


@pytest.mark.parametrize(
    ("model", "command"),
    [
        (models.Odds, "duel 8/4/7 8/4 --best"),
        (models.Choices, f"advise cave-drake {SAMPLED}"),
        (models.Sweep, "sweep cave-drake --vary Hero.skill=5,14"),
        (models.Tournament, f"tournament army.csv army.csv --rounds 1 {SAMPLED}"),
        (models.Examples, "examples"),
        (models.Rules, "rule"),
    ],
)
def test_the_other_commands(cli, tmp_path, monkeypatch, model, command):
    (tmp_path / "army.csv").write_text(ARMY)
    monkeypatch.chdir(tmp_path)
    assert undeclared(model, cli(*command.split(), "--json").json) == set()


def test_a_fight_has_no_undeclared_key_but_those_of_its_own_game(cli):
    fights, own_keys, prompts = Fights(Store()), [], set()
    for system in system_names():
        view, places = fights.start(Referee(fracas.load(starter(system)), 1)), set()
        while view.pending and view.revision < 8:
            prompts.add(view.pending.kind)
            assert view.document().to_dict()["pending"] == view.pending.to_dict()
            places |= undeclared(models.Fight, view.document().to_dict())
            view = fights.move(view.id, lambda referee, _saved: referee.answer())
        places |= undeclared(models.Replay, cli("replay", view.id, "--json").json)
        places |= undeclared(models.PlayedFight, cli("resume", view.id, "--dice=", "--json").json)
        assert all(len(place) == 1 or place[0] == "combatants" for place in places)
        own_keys.append({(len(place), place[-1]) for place in places})
    assert set.intersection(*own_keys) == set()  # a key that every game has belongs in the model
    assert prompts == {"roll", "choice"}
