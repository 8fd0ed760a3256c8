import pytest

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


def test_odds_go_on_from_a_saved_fight(cli):
    cli("duel", "8/4", "8/4", "--dice", WIN)
    assert cli("odds", 1, "--json").json["wins"]["You"] == pytest.approx(0.75)
    assert cli("odds", 1, "--set", "Hero.stamina=2", "--json").json["wins"]["You"] == pytest.approx(0.5)


def test_a_duel_between_equals_is_even(cli):
    odds = cli("duel", "9/12/7", "9/12", "--json").json
    assert (odds["method"], odds["error"]) == ("exact", 0)
    assert odds["wins"] == pytest.approx({"You": 0.5, "The enemy": 0.5})
    assert "50.0%" in cli("duel", "9/12/7", "9/12").out


def test_near_certainty_is_not_printed_as_certainty(cli):
    out = cli("duel", "12/24", "4/2").out
    assert "100%" not in out
    assert ">99.9%" in out
    assert "100%" in cli("duel", "20/24", "4/2").out
