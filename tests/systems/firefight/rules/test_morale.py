"""F9: leaving a fight alive."""

import pytest

import fracas
from helpers import fates, told
from systems.firefight.arena import GRENADE, NEVER, arena, duel, of, play


def morale(way, **keys):
    return {"tactics": NEVER | {"morale": way}, **keys}


def test_getting_away_takes_two_moves_in_a_row():
    fight = play(duel({"initiative": 4}), "flee", "pass", "flee")
    assert of(fight, "A", "at", "fleeing", "fate") == ([-12, 0], 1, "standing")
    play(fight, "huir")
    assert (fates(fight)["A"], fight.state["winner"], fight.state["reason"]) == ("fled", "Red", "routed")


@pytest.mark.parametrize(
    ("way", "x", "action"),
    [
        ("fight on", {"life": 8, "wounds": 4}, "attack A with Gun"),
        ("surrender", {"life": 8, "wounds": 3}, "attack A with Gun"),
        ("surrender", {"life": 8, "wounds": 4, "fallen": True}, "surrender"),
        ("drop out", {"life": 8, "wounds": 4}, "drop out"),
        ("flee", {"life": 8, "wounds": 4}, "flee"),
        ("flee", {"life": 8, "wounds": 4, "fallen": True}, "stand"),
        ("flee", {"life": 8, "wounds": 4, "speed": 0}, "surrender"),
    ],
)
def test_a_fighter_breaks_at_half_its_life(way, x, action):
    assert play(duel({}, morale(way, **x)), "pass", "pass").pending.default == action


def test_a_side_breaks_at_half_its_number():
    red = [{"life": 1}, morale("surrender"), morale("surrender")]
    assert play(arena(red=red), "attack X", 6, "pass").pending.default == "attack A with Gun"
    fight = play(arena(red=red[:2]), "attack X", 6, "pass", None)
    assert (fates(fight), fight.state["reason"]) == (
        {"A": "standing", "X": "dead", "Y": "surrendered"},
        "gave_up",
    )


def test_the_odds_of_a_surrender_by_hand():
    # A's two shots each take 3 on a success (1/3) and 2 on a graze (1/3). X breaks at 2 life, before it
    # fires; a wound costs its one action, so it surrenders in the next turn unless it is killed first.
    one_turn = duel(
        {"weapon": [{"name": "Gun", "aim": 8, "damage": 3, "range": 40, "uses": 2}]},
        morale("surrender", life=4),
    )
    fate = fracas.odds(one_turn, 2).combatants["X"].fates
    assert fate == pytest.approx({"dead": 4 / 9, "surrendered": 4 / 9, "standing": 1 / 9})


def test_a_ruling_takes_a_fighter_out_and_brings_it_back():
    fight = play(arena([{"weapon": [GRENADE]}], [{}, {"at": [30, 1]}]))
    fight.set("X.sort=hors de combat")
    with pytest.raises(fracas.IllegalAction, match="X is out of the fight"):
        fight.answer("throw at X")
    assert told(play(fight, "throw at Y", 6), "blast")[0]["caught"] == ["Y"]
    fight.set("X.fate=standing")
    assert of(fight, "X", "fate", "remaining") == ("standing", 9)
    fight.set("X.fate=fled", "Y.fate=surrendered")
    assert (fight.state["winner"], fight.state["reason"]) == ("Blue", "routed")


def test_those_who_left_alive_are_survivors(cli):
    first = cli(
        "play",
        "depot-raid",
        "--set",
        "Marines.morale=flee",
        "--set",
        "Medic.wounds=3",
        "--auto",
        "--seed",
        1,
        "--json",
    ).json
    assert first["combatants"]["Medic"]["fate"] == "fled"
    second = cli("play", "depot-raid", "--survivors", first["id"], "--json").json["combatants"]["Medic"]
    assert (second["fate"], second["remaining"]) == ("standing", first["combatants"]["Medic"]["remaining"])
