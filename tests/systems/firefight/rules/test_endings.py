"""F7: fights that nobody can win."""

import pytest

import fracas
from helpers import told
from systems.firefight.arena import (
    GRENADE,
    GUN,
    duel,
    gun,
    play,
)


@pytest.mark.parametrize(
    ("both", "reason"),
    [
        ({"protection": 3}, "protection_holds"),
        ({"weapon": []}, "no_weapons"),
        ({"shields": 6, "shield_recharge": 6}, "shields_hold"),
        ({"speed": 0, **gun(range=10)}, "no_shot"),
        (gun(uses=1), "no_weapons"),
        ({"weapon": [GRENADE | {"range": 5}]}, "no_shot"),
    ],
)
def test_a_fight_that_nobody_can_win_is_undecided_and_says_why(both, reason):
    assert fracas.odds(duel(both, both)).reasons == pytest.approx({reason: 1})
    fight = play(duel(both, both))
    fight.run()
    assert (fight.state["winner"], fight.state["reason"]) == (None, reason)


def test_shields_that_recharge_too_slowly_are_no_stalemate():
    both = {"shields": 6, "shield_recharge": 5, "life": 1}
    assert fracas.odds(duel(both, both), 3).wins["Blue"] > 0


@pytest.mark.parametrize(("repair", "life", "reason"), [(6, 7, "repairs_hold"), (5, 7, None), (6, 6, None)])
def test_repairs_that_outdo_a_turns_damage_are_a_stalemate(repair, life, reason):
    troll = {"life": life, "weapon": [], "equipment": [{"name": "Regrowth", "repair": repair}]}
    assert play(duel({"weapon": [GUN]}, troll)).state["reason"] == reason


def test_shields_hold_once_the_weapon_that_could_break_them_is_spent():
    rocket = GUN | {"name": "Rocket", "damage": 9, "uses": 1}
    shielded = {"shields": 6, "shield_recharge": 6, "weapon": []}
    fight = play(duel({"weapon": [GUN, rocket]}, shielded), "attack X with Gun", 1, "attack X with Gun", 1)
    assert play(fight, "hold").state["reason"] is None
    assert play(fight, "attack X with Rocket", 1, "hold", "hold").state["reason"] == "shields_hold"


def test_protection_holds_once_the_condition_that_pierced_it_has_run_out():
    armoured = {"protection": 3, "weapon": []}
    fight = play(duel({"condition": [{"name": "Edge", "piercing": 1, "turns": 2}]}, armoured))
    fight.run()
    assert (len(told(fight, "attack")), fight.state["reason"]) == (4, "protection_holds")


def test_two_conditions_of_one_name_both_count():
    edge = {"name": "Edge", "piercing": 1}
    assert play(duel({"condition": [edge, edge]}, {"protection": 4, "weapon": []})).state["reason"] is None
