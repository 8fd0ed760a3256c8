"""What a player, a page or a program is shown: options, the state, the map and the odds' own figures."""

import pytest

import fracas
from fracas.systems.firefight.text.map import sketch
from helpers import told
from systems.firefight.arena import GRENADE, GUN, arena, duel, gun, of, play, ship, wall

KIT = {"name": "Kit", "repair": 2, "uses": 1, "target": "ally"}


def options(scenario, *answers):
    return play(scenario, *answers).pending.options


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


def test_the_state_holds_the_phase_track_and_the_ranges():
    fight = play(duel({"initiative": 3, "wounds": 1}, {"initiative": 2}), "wait")
    assert [fight.state[key] for key in ("phase", "phases", "acting", "to_act")] == [2, 3, "X", ["X", "A"]]
    assert of(fight, "A", "order", "waiting", "actions", "full_actions") == (1, True, 2, 2)
    assert [of(fight, "X", "weapons")[0][key] for key in ("range", "point_blank")] == [40, 20]


def test_the_state_is_up_to_date_in_the_middle_of_an_attack():
    fight = play(
        duel(gun(burst=2), ship(9, 4, shields=2, equipment=[{"name": "Radio"}])), "attack X", "yes", 6, 1
    )
    assert (fight.pending.purpose, fight.state["acting"], of(fight, "A", "actions")) == ("equipment", "A", 1)
    assert of(fight, "X", "actions", "shields", "remaining", "structure") == (0, 0, 8, 3)


def test_nobody_acts_until_the_quick_have_chosen():
    fight = play(duel(x={"initiative": 2, "quick": True}, ties="first side"))
    assert (fight.pending.purpose, fight.state["acting"]) == ("quick", None)
    assert play(fight, "yes").state["to_act"] == ["X", "A"]


def test_the_map_is_to_scale():
    state = play(duel(x={"at": [20, 8]}, obstacles=[wall([10, 2], [2, 4])])).state
    assert sketch(state, 23) == [
        "8 ·   ·   ·   ·   ·   x",
        "  ·   ·   ·   ·   ·   ·",
        "  ·   ·   ·███·   ·   ·",
        "  ·   ·   ·███·   ·   ·",
        "0 A   ·   ·███·   ·   ·",
        "  0                20 m",
        "A A   x X   █ Wall",
    ]


def test_the_map_and_the_games_commands_are_at_hand(cli):
    out = cli("play", "ambush", typed="attack jet with nothing\nmap\n?\n").out
    assert out.count("T Tyren") == 2
    assert "rule result mixed" in out
    assert out.count("What does Tyren do?\n  1.") == 3  # not again after the refusal


def test_the_odds_of_grave_wounds_lost_slots_and_wrecks():
    once = {"initiative": 1}
    hurt = fracas.odds(duel(once, {"weapon": []}), 1).details
    assert hurt["gravely_wounded"] == {"X": pytest.approx(1 / 3)}  # a graze leaves 7 of 9
    hulk = ship(9, 2, weapon=[], equipment=[{"name": "Radio"}, {"name": "Galley"}])
    lost = fracas.odds(duel(once, hulk), 1).details
    assert (
        lost["slots_lost"] == lost["knocked_out"] == {"X": pytest.approx({"Radio": 1 / 3, "Galley": 1 / 3})}
    )
    drum = {"name": "Drum", "kind": "object", "at": [30, 0], "armour": 1}
    wrecked = fracas.odds(duel(once | {"weapon": [GRENADE]}, {"weapon": []}, [drum]), 1).details
    assert wrecked["obstacles_destroyed"] == {"Drum": pytest.approx(2 / 3)}


def test_the_odds_command_charts_them(cli):
    assert "Jammer of Corsair" in cli("odds", "corvette-duel", "--samples", 40).out


def test_best_play_is_solved_only_where_nobody_of_the_side_can_wander_off():
    def best(rounds=None, **a):
        scenario = duel({"life": 1, "initiative": 1, **a}, {"life": 1}, ties="first side", step=0)
        return fracas.odds(scenario, rounds, best=True, samples=20).to_dict()

    assert best()["play"] == "best_tactics"
    assert best(speed=0)["play"] == best(1)["play"] == "optimal"
    # With one action and one turn, nothing beats a shot, which kills on 3 to 6.
    assert best(1)["wins"]["Blue"] == pytest.approx(2 / 3)


def test_a_weak_weapon_wears_shields_down_for_a_friend():
    x = {"shields": 4, "protection": 2}
    assert play(arena([gun(damage=1), {}], [x], ties="first side")).pending.default == "attack X with Gun"
    assert play(duel(gun(damage=1), x)).pending.default == "hold"


@pytest.mark.parametrize(("repair", "life", "reason"), [(6, 7, "repairs_hold"), (5, 7, None), (6, 6, None)])
def test_repairs_that_outdo_a_turns_damage_are_a_stalemate(repair, life, reason):
    troll = {"life": life, "weapon": [], "equipment": [{"name": "Regrowth", "repair": repair}]}
    assert play(duel({"weapon": [GUN]}, troll)).state["reason"] == reason
