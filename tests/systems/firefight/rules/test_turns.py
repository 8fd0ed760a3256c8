"""F1: turns, phases and actions, and whole duels."""

import pytest

import fracas
from fracas.core.scenario.checked import game_of
from helpers import told
from systems.firefight.arena import GRENADE, arena, attackers, duel, gun, of, play, ship, wall


def test_a_fighter_acts_in_each_phase_up_to_its_initiative():
    assert attackers(play(duel({"initiative": 4}, {"initiative": 2}), *[1] * 7)) == "AAAXAXA"


def test_a_held_action_lets_a_fighter_act_twice_and_the_last_is_lost():
    fight = play(duel(), "hold", 1, 1)
    assert (attackers(fight), fight.state["phase"], fight.state["acting"]) == ("AA", 1, "X")
    assert of(play(duel(), "hold", "hold", "hold"), "A", "actions") == 2


def test_a_wound_costs_one_action_however_many_shots_hit_and_one_in_each_later_turn():
    fight = play(duel({"initiative": 3, **gun(damage=1, burst=2)}, {"initiative": 2}), 6)
    assert of(fight, "X", "remaining", "actions") == (7, 1)
    assert attackers(play(fight, 1, 1, 1)) == "AAAX"
    assert (fight.state["round"], of(fight, "X", "actions")) == (2, 1)


def test_equal_initiative_rolls_off_once_a_side_and_again_on_a_tie():
    scenario = arena([{"initiative": 1}, {}], [{}, {}])
    assert attackers(play(scenario, 3, 3, 2, 5, 1, 1, 1, 1)) == "XYAB"
    assert attackers(play(arena([{"initiative": 1}], ties="first side"), 1, 1)) == "AX"


def test_those_who_wait_come_back_in_reverse_order():
    fight = play(arena([{}], [{}, {}]), 1, "wait", "wait")
    assert fight.state["to_act"] == ["Y", "X", "A"]
    with pytest.raises(fracas.IllegalAction, match="nobody else is left"):
        fight.answer("wait")


def test_quick_goes_first_in_the_first_phase_where_that_matters_and_only_once():
    assert attackers(play(duel({"initiative": 3}, {"initiative": 2, "quick": True}), *[1] * 5)) == "AXAAX"


def test_a_step_goes_with_an_action_and_gives_up_cover_but_is_no_move():
    fight = play(duel({"cover": True}, {"at": [22, 0]}), "step towards X")
    assert of(fight, "A", "at", "cover", "moving", "actions") == ([2, 0], False, False, 2)
    for refused in ("step 3,0", "move 3,0", "hold"):
        with pytest.raises(fracas.IllegalAction, match="has taken a step"):
            fight.answer(refused)
    assert told(play(fight, 1), "attack")[0]["circumstances"] == {"point_blank": 2}


@pytest.mark.parametrize(
    ("a", "order", "reason"),
    [
        (gun(range=29), "attack X", "out of range: 30 m away, and Gun reaches 29 m"),
        ({}, "attack Y", "Y is dead"),
        ({}, "attack Z", "Wall hides Z"),
        ({}, "attack Wall", "no armour"),
        ({}, "attack 3,4", "cannot be used on 3,4"),
        (gun(uses=1, used=1), "attack X", "no use left"),
        (gun(knocked_out=True), "attack X", "knocked out"),
        ({"weapon": [GRENADE], "wounds": 3}, "throw at X", "cannot throw"),
        ({"fallen": True}, "attack X", "must stand up"),
        ({}, "stand", "has not fallen"),
        ({}, "move 0,7", "the way there is 7 m, and A can go 6 m"),
        ({}, "move 15,10", "inside Wall"),
        ({}, "step 0,3", "can go 2 m"),
        ({}, "take cover", "no cover within reach"),
        ({}, "Y: attack A", "Y has no action left"),
        ({}, "X: attack A", "cannot act in phase 2"),
        ({}, "use", "nothing to do that with"),
    ],
)
def test_an_illegal_action_is_refused_with_the_reason_and_changes_nothing(a, order, reason):
    fight = play(arena([a], [{}, {"wounds": 9}, {}], [wall([15, 10], [2, 2])]))
    before = fight.to_dict(), fight.pending
    with pytest.raises(fracas.IllegalAction, match=reason):
        fight.answer(order)
    assert (fight.to_dict(), fight.pending) == before


@pytest.mark.parametrize(
    "twin",
    [
        {"life": 4, "protection": 1, "dodge": 2, "tactics": {}},
        {"life": 4, "quick": True, **gun(range=20)},
        ship(4, 2, shields=1, equipment=[{"name": "Sight", "aim_bonus": 3}]),
    ],
)
@pytest.mark.parametrize("obstacles", [[], [wall([15, 1], [2, 6])]])
def test_mirror_images_win_equally(twin, obstacles):
    twin = twin | {"initiative": 2}
    odds = fracas.odds(duel(twin, twin, obstacles), method="exact")
    assert odds.wins["Blue"] == pytest.approx(odds.wins["Red"], abs=1e-9)
    assert odds.wins["Blue"] == pytest.approx(0.5, abs=1e-9) or "armour" in twin  # ships can both be disarmed


def test_one_hit_duel_against_the_geometric_series():
    # Each shot kills on 3 to 6. A shoots twice, then X once.
    miss = 1 / 3
    odds = fracas.odds(duel({"life": 1}, {"life": 1}))
    assert odds.method == "exact"
    assert odds.wins["Blue"] == pytest.approx((1 - miss**2) / (1 - miss**3), abs=1e-10)


def test_auto_goes_straight_to_sampling_a_squad_fight():
    game = game_of(fracas.load("depot-raid"))
    assert game.exact_budget(game.start, None) == 0
