"""F7: what fighters do when nobody chooses for them."""

from math import dist

from helpers import told
from systems.firefight.arena import GRENADE, GUN, KNIFE, arena, attackers, duel, gun, of, play, wall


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


def test_a_weak_weapon_wears_shields_down_for_a_friend():
    x = {"shields": 4, "protection": 2}
    assert play(arena([gun(damage=1), {}], [x], ties="first side")).pending.default == "attack X with Gun"
    assert play(duel(gun(damage=1), x)).pending.default == "hold"


def test_the_tactics_patch_up_a_friend_at_half_life():
    medic = {
        "weapon": [GUN],
        "equipment": [{"name": "Kit", "repair": 9, "uses": 1, "target": "ally", "range": 10}],
    }
    assert play(arena([medic, {"wounds": 4}], ties="first side")).pending.default == "attack X with Gun"
    fight = play(arena([medic, {"wounds": 5}], ties="first side"), None)
    assert of(fight, "B", "remaining", "gravely_wounded") == (9, True)
