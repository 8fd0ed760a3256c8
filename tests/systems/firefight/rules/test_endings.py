"""F7: fights that nobody can win."""

import pytest

import fracas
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
