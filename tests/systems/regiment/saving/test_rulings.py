"""The real table has the last word."""

import pytest

import fracas
from systems.regiment.parade import charge, hero, play, touch, unit

STEADY = {"rules": ["unbreakable"]}


def test_the_number_of_attacks_and_what_they_need_can_be_corrected():
    fight = play(unit("A"), unit("X"), rounds=0)
    fight.fight.overrule("attacks", 8)
    fight.fight.overrule("to_hit", 2)
    assert (fight.fight.pending.dice, fight.fight.pending.need) == (8, 2)


def test_a_bonus_can_be_corrected_at_the_break_test():
    fight = play(unit("A", 25), unit("X"), rounds=0).go_on(until="X: break test")
    fight.fight.overrule("high_ground", 1, "X")
    fight.fight.overrule("other", 2, "X")
    assert (fight.result, fight.fight.pending.who) == (("Red", 2), "A")


def test_a_charge_can_be_added_between_rounds():
    fight = play(unit("A"), unit("B", I=1), unit("X", **STEADY))
    fight.fight.set('contact += {unit="B", against="X", face="rear", charged=true}')
    fight.go_on()
    assert fight.order[2] == "B"
    assert fight.scores == ({"ranks": 3, "outnumber": 1, "rear": 2}, {})


def test_a_new_unit_can_join_in():
    fight = play(unit("A"), unit("X", **STEADY))
    fight.fight.set(
        'Red.unit += {name="Y", models=5, M=4, WS=3, S=3, T=3, W=1, I=3, A=1, Ld=7}',
        'contact += {unit="Y", against="A", face="left", charged=true}',
    )
    assert fight.go_on().scores[1] == {"ranks": 3, "outnumber": 1, "flank": 1}


def test_casualties_from_shooting_do_not_score():
    fight = play(unit("A"), unit("X", **STEADY))
    fight.fight.set("X.models=12")
    assert fight.go_on().scores == ({"ranks": 3, "outnumber": 1}, {"ranks": 1})


def test_casualties_corrected_in_mid_round_score_and_do_not_strike_back():
    fight = play(unit("A"), unit("X", **STEADY), rounds=0).go_on({"A: hits": 1}, until="X: hits")
    fight.fight.set("X.models=17")
    fight.go_on()
    assert (fight.dice("X: hits"), fight.scores[0]["wounds"]) == ([2], 3)


def test_a_changed_characteristic_counts_from_the_next_roll():
    fight = play(unit("A"), unit("X"), rounds=0).go_on({"A: hits": 1}, until="X: hits")
    fight.fight.set("X.WS=4")
    assert fight.fight.pending.need == 3
    fight.go_on(until="X: break test").fight.set("X.Ld=9")
    assert fight.go_on().tests() == {"X": 7}


def test_a_rallied_unit_can_charge_again_without_its_standard():
    red = (
        unit("X", 10, Ld=1, command=["standard"]),
        unit("Y", **STEADY),
        charge("A", "X"),
        touch("Y", "A", "rear"),
    )
    fight = play(unit("A", 40, effects=[{"result": 9}]), *red)
    assert fight["X"]["fate"] == "fled"
    fight.fight.set("X.fate=standing", 'contact += {unit="X", against="A", charged=true}')
    assert "standard" not in fight.go_on().scores[1]
    assert fight.order[-4] == "X"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ('contact += {unit="B", against="A"}', "same side"),
        ('contact += {unit="Y", against="A", charged=true}', "not standing"),
        ("A.width=0", "at least 1"),
    ],
)
def test_an_impossible_ruling_changes_nothing(change, cause):
    fight = play(unit("A"), hero("B"), unit("X"), unit("Y", fate="fled")).fight
    before = fight.to_dict()
    with pytest.raises(fracas.InputError, match=cause):
        fight.set(change)
    assert fight.to_dict() == before


def test_survivors_keep_their_losses_and_leave_their_places(cli, tmp_path):
    cli("play", "heros-challenge", "--auto", "--seed", 2)
    ended = cli("resume", 1, "--json").json["combatants"]
    fresh = cli("play", "heros-challenge", "--survivors", 1, "--dice", "", "--json").json["combatants"]
    assert fresh["Marauders"]["remaining"] == ended["Marauders"]["remaining"] < 19
    assert fresh["Marauders"]["touching"] == ["Guardsmen"]
