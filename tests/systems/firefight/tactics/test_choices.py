"""The actions that a player is offered, and those that can be typed."""

import pytest

import fracas
from helpers import told
from systems.firefight.arena import (
    GRENADE,
    GUN,
    KIT,
    arena,
    duel,
    of,
    play,
)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("shoot", "attack X with Gun"),
        ("Tirer sur x avec gun", "attack X with Gun"),
        ("A: atacar a X con gr", "throw Grenade at X"),
        ("throw at 20, 1.5", "throw Grenade at 20,1.5"),
        ("aller en 3,5; -4", "move to 3.5,-4"),
        ("-3 4", "move to -3,4"),
        ("ir lejos de X", "move away from X"),
        ("se mettre à couvert", "take cover"),
    ],
)
def test_a_typed_action_is_kept_in_a_form_that_reads_again(typed, kept):
    fight = play(duel({"weapon": [GUN, GRENADE]}), typed)
    assert fight.to_dict()["journal"][0]["value"] == kept
    assert fracas.Fight.from_dict(fight.to_dict()).events == fight.events


def test_a_throw_between_two_enemies_is_offered_if_it_catches_both():
    fight = play(arena([{"weapon": [GRENADE]}], [{}, {"at": [30, 5]}]))
    assert fight.pending.data["options"]["throw Grenade at 30,2.5"]["catches"] == ["X", "Y"]
    assert [each["who"] for each in told(play(fight, "throw Grenade at 30,2.5", 6), "wound")] == ["X", "Y"]
    for y in (2, 7):
        listed = options(arena([{"weapon": [GRENADE]}], [{}, {"at": [30, y]}]))
        assert [each for each in listed if "throw" in each] == ["throw Grenade at X", "throw Grenade at Y"]


@pytest.mark.parametrize(
    ("x", "steps"), [(30, []), (21, ["step towards X"]), (19, ["step away from X"]), (41, ["step towards X"])]
)
def test_a_step_is_offered_if_it_changes_a_shot(x, steps):
    assert [each for each in options(duel(x={"at": [x, 0]})) if each.startswith("step")] == steps


def test_a_dodge_can_end_behind_cover():
    fight = play(
        duel(x={"at": [30, 1.5]}, obstacles=[{"name": "Crate", "at": [29, 0], "size": [1, 1]}]), "attack X"
    )
    yes, no, step = fight.pending.options
    assert (yes, no, fight.pending.data["options"][step]["target"]) == ("yes", "no", "Crate")
    fight.answer(step)
    play(fight, 1, 1, "attack X")
    assert ["cover" in each["circumstances"] for each in told(fight, "attack")] == [False, True]


def test_a_kit_is_offered_only_for_the_hurt_and_so_is_the_way_to_them():
    def offered(**friend):
        listed = options(arena([{"equipment": [KIT]}, friend], ties="first side"))
        return [each for each in listed if each.endswith((" A", " B"))]

    assert offered() == []
    assert offered(wounds=1) == ["move towards B"]
    assert offered(wounds=1, at=[0, 1]) == ["use Kit on B"]


def test_one_walk_is_offered_once_and_can_still_be_typed_by_another_name():
    scenario = arena([{}], [{"at": [50, 0]}, {"at": [60, 0]}])
    assert [each for each in options(scenario) if "towards" in each] == ["move towards X"]
    assert of(play(scenario, "move towards Y"), "A", "at") == [6, 0]


def options(scenario, *answers):
    return play(scenario, *answers).pending.options
