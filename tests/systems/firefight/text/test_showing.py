"""The state, the map and the odds, as they are shown."""

import pytest

import fracas
from fracas.systems.firefight.text.map import draw_map
from systems.firefight.arena import (
    GRENADE,
    duel,
    gun,
    of,
    play,
    ship,
    wall,
)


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
    assert draw_map(state, 23) == [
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
