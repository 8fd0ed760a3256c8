import pytest

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


def test_when_given_dice_run_out_the_next_roll_is_pending(cli):
    fight = cli("duel", "8/10", "8/10", "8/10", "--auto", "--dice", WIN + "3", "--json")
    assert (fight.json["finished"], fight.json["combatants"]["Enemy 1"]["remaining"]) == (False, 8)
    assert {key: fight.json["pending"][key] for key in ("kind", "who", "dice")} == {
        "kind": "roll",
        "who": "Enemy 2",
        "dice": 2,
    }
    assert "not used: 3" in fight.err


def test_a_typo_is_asked_again_and_undo_crosses_rounds(cli):
    typed = "1 9\n1 1\n6 6\nundo\nundo\nredo\n=12\n6 6\n1 1\nset Enemy.stamina=2\nshow\nodds\n?\nquit\n"
    out = cli("duel", "8/10", "8/10", "--my-dice", typed=typed).out
    assert "a die shows 1 to 6, not 9" in out
    assert "Ruling: for Enemy, “STAMINA” goes from" in out
    assert "fracas resume 1" in out
    assert [each["remaining"] for each in cli("replay", 1, "--json").json["combatants"].values()] == [8, 2]


@pytest.mark.parametrize("typed", ["2", "enemy 2", "nobody\nEnemy 2"])
def test_a_choice_is_made_by_number_or_name(cli, typed):
    fight = cli("duel", "8/10", "8/10", "8/10", "--dice", WIN, "--json", typed=typed + "\n").json
    assert fight["combatants"]["Enemy 2"]["remaining"] == 8


def test_a_fight_stopped_by_rounds_resumes_with_the_same_dice(cli):
    whole = cli("play", "landing-party", "--auto", "--seed", 4, "--json").json
    assert cli("play", "landing-party", "--auto", "--seed", 4, "--rounds", 2, "--json").json["round"] == 2
    assert cli("resume", 2, "--auto", "--rounds", 1, "--json").json["round"] == 3
    assert cli("resume", 2, "--auto", "--json").json["events"] == whole["events"]
