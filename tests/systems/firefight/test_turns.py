"""F1, F2 and F7: who acts, where they can go, and how it ends."""

from math import dist

import pytest

import fracas
from fracas.core.scenario.checked import game_of
from helpers import told
from systems.firefight.arena import GRENADE, GUN, arena, duel, gun, of, play, ship, wall

KNIFE = {"name": "Knife", "aim": 8, "damage": 3, "melee": True}


def attackers(fight):
    return "".join(each["who"] for each in told(fight, "attack"))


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


def test_fighters_close_to_range_and_to_reach():
    fight = play(duel({"initiative": 6, "weapon": [KNIFE]}), 1)
    assert [each["to"][0] for each in told(fight, "move")] == [6, 12, 18, 24, 29]
    assert told(fight, "attack")[0]["circumstances"] == {}


def test_fighters_walk_round_a_wall_by_its_nearer_end():
    fight = play(duel({"initiative": 9}, {}, [wall([15, -7], [2, 26])]), 1)
    moves = told(fight, "move")
    # The wall ends at (14, 6) and (16, 6): 15.2 m to its corner, where the shot opens, is three moves.
    assert len(moves) == 3
    assert all(dist(each["start"], each["to"]) <= 6.01 and each["to"][1] > 0 for each in moves)


def test_a_fighter_who_is_walled_in_shoots_a_way_out():
    yard = [
        wall(at, size, name=f"Wall {n}", armour=3)
        for n, (at, size) in enumerate(
            [([2, 0], [1, 5]), ([-2, 0], [1, 5]), ([0, 2], [5, 1]), ([0, -2], [5, 1])]
        )
    ]
    assert [each["target"] for each in told(play(duel({}, {}, yard), 6, 1), "attack")] == ["Wall 0", "X"]


def test_the_tactics_take_the_nearest_enemy_that_can_be_hurt_and_the_best_weapon():
    weapons = {"weapon": [GUN, GUN | {"name": "Repeater", "burst": 2}]}
    fight = play(arena([weapons], [{"protection": 3}, {}, {}]))
    assert fight.pending.default == "attack Y with Repeater"


def test_the_tactics_spare_friends_from_a_blast():
    grenadier = {"weapon": [GUN, GRENADE]}
    assert (
        play(arena([grenadier, {"at": [20, 0]}], ties="first side")).pending.default == "throw Grenade at X"
    )
    assert play(arena([grenadier, {"at": [22, 0]}], ties="first side")).pending.default == "attack X with Gun"


def test_reserve_holds_the_last_action_for_a_dodge():
    fight = play(duel({"tactics": {"dodge": "reserve"}}), 1, 1, 1)
    assert (attackers(fight), told(fight, "dodge")) == ("AX", [{"who": "A", "actions": 0}])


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
