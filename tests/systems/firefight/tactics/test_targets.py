"""F7: whom the tactics attack, and how steady the odds are under the default."""

import json

import pytest

import fracas
from helpers import TESTS, told
from systems.firefight.arena import GUN, NEVER, arena, gun, play

DOCK = TESTS / "faults" / "fights" / "dock.toml"
# X is nearest but in cover, Y is large, and Z has the heavy gun.
THREE = [{"cover": True}, {"size": "large"}, gun(damage=5)]


def aiming(target, **keys):
    return {"tactics": NEVER | {"target": target}, **keys}


@pytest.mark.parametrize(
    ("tactic", "red", "target"),
    [
        ("nearest", THREE, "X"),
        ("best shot", THREE, "Y"),
        ("best shot", [{"protection": 2}, {"protection": 1}, {"protection": 1}], "Y"),
        ("most dangerous", THREE, "Z"),
        ("most dangerous", [gun(damage=5), gun(burst=3), {"weapon": []}], "Y"),
        ("weakest", [{"life": 4, "shields": 2}, {"life": 6}, {"wounds": 4}], "Z"),
        ("weakest", [{}, {}, {"life": 1, "at": [41, 0]}], "X"),
    ],
)
def test_each_tactic_picks_its_target(tactic, red, target):
    assert play(arena([aiming(tactic)], red)).pending.default == f"attack {target} with Gun"


def test_a_die_spreads_shots_over_those_in_range_who_can_be_hurt():
    fight = play(arena([aiming("spread")], [{}, {"protection": 3}, {}]), None)
    assert (fight.pending.purpose, fight.pending.sides) == ("target", 2)
    assert told(play(fight, 2), "attack")[0]["target"] == "Z"
    assert play(arena([aiming("spread")], [{}, {"at": [41, 0]}])).pending.default == "attack X with Gun"


def test_spread_shots_against_the_chances_worked_out_by_hand():
    harmless = {"life": 1, "weapon": []}
    odds = fracas.odds(arena([aiming("spread", weapon=[GUN | {"uses": 1}])], [harmless] * 3))
    # One shot, at one of three, kills on 3 to 6.
    assert [odds.combatants[each].fates["dead"] for each in "XYZ"] == pytest.approx([2 / 9] * 3)
    deaths = odds.to_dict()["details"]["anyone_dies"]
    assert (deaths["Blue"]["chance"], deaths["Red"]["chance"]) == pytest.approx((0, 2 / 3))


def test_a_fighters_tactics_come_before_its_sides_and_are_named_beside_the_odds():
    scenario = fracas.load(DOCK, changes=["Pirates.target=le plus faible", "Boss.target=nearest"])
    assert any(
        "the weakest for Pirate, Pirate 2, Pirate 3 and Pirate 4; the nearest for Boss" in note
        and note.startswith("Choice of target: spread at random; ")
        for note in fracas.odds(scenario, samples=1).assumptions
    )


def test_swapping_two_neighbours_moves_the_odds_little():
    def crew_wins(*changes, samples=500):
        return fracas.odds(fracas.load(DOCK, changes=changes), samples=samples).wins["Crew"]

    swap = "Tyren.at=[0,3]", "Mira.at=[0,0]"
    assert abs(crew_wins() - crew_wins(*swap)) < 0.15
    simple = "default_tactics=simple"
    assert crew_wins(simple, samples=100) - crew_wins(simple, *swap, samples=100) > 0.4


@pytest.mark.parametrize("name", ["firefight", "ruled-firefight"])
def test_a_fight_saved_in_format_1_replays_word_for_word_and_keeps_its_tactics(name):
    saved = json.loads((TESTS / "fixtures" / f"format-1-{name}.json").read_text())
    fight = fracas.Fight.from_dict(saved)
    assert fight.to_dict()["journal"] == saved["journal"]
    while fight.pending:
        fight.answer()
    assert not any(told(fight, kind) for kind in ("rules_changed", "target", "take_cover", "dodge_to_cover"))
    assert fracas.Fight.from_dict(fight.to_dict()).events == fight.events
