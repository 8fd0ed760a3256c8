"""Rulings on what has already ended a fight, or is already behind the player's last die."""

import pytest

import fracas
from fracas.core.errors import InputError
from fracas.core.scenario.changes import read_change
from fracas.referee.history import history
from fracas.referee.referee import Referee
from fracas.wording.narration import outcome
from helpers import gamebook


def shootout(**weapon):
    gun = {"name": "Gun", "aim": 6, "damage": 3, "range": 50} | weapon
    one = {"name": "A", "initiative": 3, "defence": 6, "life": 6, "weapon": [gun]}
    other = {"name": "X", "initiative": 1, "defence": 6, "life": 3, "at": [30, 0], "weapon": [gun]}
    sides = [{"name": "Us", "fighter": [one]}, {"name": "Them", "fighter": [other]}]
    return Referee(fracas.load({"system": "firefight", "side": sides}), seed=1)


def left(referee, who):
    return referee.state["combatants"][who]["remaining"]


def test_a_ruling_brings_back_a_hero_whose_death_ended_the_fight():
    referee = Referee(gamebook([(10, 2)], [(8, 6)]))
    referee.answer([6, 6])
    referee.answer([1, 1])
    with pytest.raises(InputError, match="the fight is over"):
        referee.change([read_change("A.stamina=1")])
    referee.change([read_change("A.stamina=1")], reopens=True)
    assert (referee.pending.round, left(referee, "A")) == (2, 1)
    assert Referee.from_record(referee.record()).record() == referee.record()
    assert [each.kind for each in history(referee)[1]] == ["roll", "roll", "ruling"]
    referee.undo()
    assert referee.state["winner"] == referee.sides[1]


def test_the_damage_of_the_last_shot_can_be_overruled():
    referee = shootout()
    referee.answer("attack X")
    referee.run(lambda prompt: prompt.kind == "choice")
    referee.answer(6)
    assert referee.state["finished"]
    referee.overrule("damage", 1, "A", reopens=True)
    assert (referee.state["finished"], left(referee, "X")) == (False, 2)
    assert Referee.from_record(referee.record()).record() == referee.record()
    assert history(referee)[1][-1].kind == "ruling"
    referee.undo()
    assert referee.state["finished"]


def test_a_grenade_that_has_scattered_can_be_ruled_to_land_true():
    referee = shootout(blast=1, damage=2)
    referee.answer("throw Gun at X")
    referee.answer(1)
    referee.answer(1)
    assert left(referee, "X") == 3
    referee.overrule("result", "success", "A", reopens=True)
    assert left(referee, "X") == 1


def test_an_escape_is_not_told_as_the_enemy_s_reason_for_winning():
    referee = Referee(gamebook([(10, 12)], [(8, 6)], may_escape_after=0))
    referee.answer("escape")
    assert outcome(referee.rules.words, referee.state).startswith("The party escapes")
    assert not referee.may_be_reopened
