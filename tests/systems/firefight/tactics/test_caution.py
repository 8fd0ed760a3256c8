"""F1 and F7: cover, held actions, and dodges that leave a fighter its shot."""

import pytest

import fracas
from helpers import told
from systems.firefight.arena import KNIFE, attackers, duel, gun, of, play, wall

USUAL = {"tactics": {}}


def crates(x, y):
    return [{"name": "Crates", "at": [x, y], "size": [1, 1]}]


@pytest.mark.parametrize(
    ("obstacles", "action"),
    [
        ([], "attack X with Gun"),
        (crates(1, 0), "attack X with Gun"),  # behind them already
        (crates(1, 1.5), "step behind Crates"),
        (crates(-2, 0), "take cover"),
        (crates(3, 4), "move behind Crates"),
        (crates(3, 8), "attack X with Gun"),
        ([wall([3, 4], [1, 1])], "attack X with Gun"),  # it would lose its shot there
    ],
)
def test_a_fighter_under_fire_gets_into_cover_the_cheapest_way(obstacles, action):
    assert play(duel(USUAL, {}, obstacles)).pending.default == action


def test_a_step_into_cover_costs_no_shot_and_hinders_the_enemy():
    fight = play(duel(USUAL, {}, crates(1, 1.5)), 1, 1, 1)
    assert [(each["who"], each["die"]) for each in told(fight, "attack")][:3] == [
        ("A", "normal"),
        ("A", "normal"),
        ("X", "hard"),
    ]


@pytest.mark.parametrize(("a", "x"), [({}, gun(range=20)), ({}, gun(range=60)), ({"initiative": 1}, {})])
def test_cover_is_not_worth_an_action_out_of_range_at_point_blank_or_for_the_only_shot(a, x):
    assert play(duel(USUAL | a, x, crates(-2, 0), ties="first side")).pending.default == "attack X with Gun"


def test_fire_is_held_until_a_charging_enemy_is_at_point_blank():
    hound = {"initiative": 4, "weapon": [KNIFE], "at": [36, 0]}
    fight = play(duel({"initiative": 3, "tactics": {}}, hound), 1, 1)
    # The hound is at 30 in phase 4, 24 in phase 3 and 18 in phase 2, where both held actions are used.
    assert [each["actions"] for each in told(fight, "hold")] == [3]
    assert [(each["distance"], each["die"]) for each in told(fight, "attack")][:2] == [(18, "easy")] * 2


def test_one_in_cover_lets_the_enemy_come():
    fight = play(duel(USUAL | {"cover": True}, {"initiative": 3, "at": [57, 0]}), 1)
    assert of(fight, "A", "at", "cover") == ([0, 0], True)
    assert told(fight, "attack")[0] | {"who": "A", "distance": 39} == told(fight, "attack")[0]


def test_two_who_are_in_cover_do_not_wait_for_ever():
    lurking = USUAL | {"cover": True, "moving": True}
    assert fracas.odds(duel(lurking, lurking | {"at": [50, 0]}), 40, samples=50).undecided == 0


@pytest.mark.parametrize("initiative", [1, 2, 3])
def test_no_default_dodges_a_whole_turn_away(initiative):
    def shots_of_x(tactics):
        x = {"life": 1, "initiative": initiative, "tactics": tactics}
        fight = fracas.Fight(duel({"initiative": 6}, x), seed=0, rounds=1)
        while fight.pending:
            fight.answer(1 if fight.pending.kind == "roll" else None)
        return attackers(fight).count("X"), len(told(fight, "dodge"))

    assert shots_of_x({}) == (1, initiative - 1)
    assert shots_of_x({"dodge": "to survive"}) == (0, initiative)


def test_no_default_spends_every_turn_on_a_device():
    cell = {
        "initiative": 1,
        "shields": 2,
        "shields_lost": 2,
        "special": [{"name": "Cell", "shield_recharge": 1}],
    }
    assert play(duel(cell, ties="first side")).pending.default == "attack X with Gun"
    eager = cell | {"tactics": {"use": "when useful"}}
    assert play(duel(eager, ties="first side")).pending.default == "use Cell on A"


def test_a_dodge_carries_on_to_cover_and_no_farther():
    fight = play(duel({}, {"tactics": {"dodge": "always"}}, crates(29, 3)), "attack X")
    for far in ("30,-3", "35,3.5"):  # in the open; behind the crates, but beyond 4 m
        with pytest.raises(fracas.IllegalAction, match="can go"):
            fight.answer(far)
    play(fight, None, 1, 1, "attack X")
    assert [each["cover"] for each in told(fight, "dodge_to_cover")] == ["Crates"]
    assert [each["die"] for each in told(fight, "attack")] == ["normal", "hard"]
    short = duel({}, {"tactics": {"dodge": "always"}}, crates(29, 3), dodge_to_cover=2)
    assert play(short, "attack X").pending.default == "yes"
