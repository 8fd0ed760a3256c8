"""Advice, hints and the luck report. The figures are worked out from the dice."""

import json

import pytest

import fracas
from fracas.analysis.advice.adviser import Adviser
from fracas.core.position import start_of
from helpers import gamebook

# Of two pairs of dice, with ties rolled again: equal skills win half the time, and one more 721 in 1156.
EDGE = 721 / 1156


@pytest.fixture
def file(tmp_path):
    def write(scenario):
        (path := tmp_path / "fight.json").write_text(json.dumps(scenario.to_dict()))
        return path

    return write


def wins(choice):
    return {each["option"]: each["win"] for each in choice["options"]}


def test_a_saved_fight_is_advised_on_the_choice_that_it_waits_for(cli, file):
    path = file(gamebook([(8, 2, {"luck": 7})], [(8, 2)]))
    assert cli("play", path, "--dice", "6 6 1 1").code == 0
    (choice,) = cli("advise", 1, "--json").json["choices"]
    # Untested, the wound kills. Lucky (21 in 36), he has 1 left, and must win the next exchange.
    assert wins(choice) == pytest.approx({"yes": 21 / 36 / 2, "no": 0})
    assert (choice["when"], choice["play"], choice["best"]) == ("now", "optimal", "yes")
    assert not choice["too_close"]
    assert "Optimal" in cli("advise", 1).out


def test_if_dice_come_first_each_question_is_weighed_in_its_commonest_case(cli, file):
    choices = cli("advise", file(gamebook([(9, 2, {"luck": 2})], [(8, 2)])), "--json").json["choices"]
    assert [(each["when"], each["prompt"]["purpose"]) for each in choices] == [
        ("later", "luck_on_blow"),
        ("later", "luck_on_wound"),
    ]
    assert choices[0]["supposing"]["share"] == pytest.approx(EDGE, abs=0.07)
    assert wins(choices[0]) == pytest.approx({"no": 1, "yes": 1 / 36 + 35 / 36 * EDGE})
    assert wins(choices[1]) == pytest.approx({"no": 0, "yes": EDGE / 36})


def test_beside_a_way_out_stands_the_chance_of_dying(cli, file):
    path = file(gamebook([(9, 2)], [(8, 2)], may_surrender=True, may_escape_after=0))
    (choice,) = cli("advise", path, "--json").json["choices"]
    (dying,) = choice["differences"]
    assert (dying["who"], dying["fate"]) == ("A", "dead")
    # The parting blow kills someone with 2 stamina.
    assert dying["values"] == pytest.approx({"fight": 1 - EDGE, "escape": 1, "surrender": 0})
    assert "37.6%" in cli("advise", path).out


def test_options_that_tie_on_winning_are_told_apart_by_their_losses(cli, file):
    # He always hits and cannot lose, but Y burns him for as long as it lives.
    path = file(gamebook([(30, 20)], [(0, 2), (0, 2, {"damage_each_round": 3})]))
    (choice,) = cli("advise", path, "--json").json["choices"]
    assert (sorted(choice["level"]), choice["best"], choice["too_close"]) == (["X", "Y"], "Y", False)
    assert choice["differences"] == [{"who": "A", "fate": None, "values": {"X": 14, "Y": 17}}]
    assert "Equally likely to win" in cli("advise", path).out


def test_sampled_options_say_when_they_are_too_close_to_call(cli, file):
    path = file(gamebook([(10, 8)], [(8, 2), (8, 2), (2, 30, {"damage": 0})]))
    flags = "--method", "sampled", "--samples", 1500
    (choice,) = cli("advise", path, *flags, "--json").json["choices"]
    assert (sorted(choice["level"]), choice["too_close"], choice["play"]) == (["X", "Y"], True, "tactics")
    assert all(low < each["win"] < high for each in choice["options"] for low, high in [each["interval"]])
    text = cli("advise", path, *flags).out
    assert "Too close to call" in text
    assert "Not optimal" in text


def test_a_fight_without_choices_or_with_an_unknown_side_says_so(cli, file):
    path = file(gamebook([(9, 4)], [(8, 4)]))
    assert cli("advise", path, "--json").json["choices"] == []
    assert "No choice for Party" in cli("advise", path).out
    assert cli("advise", path, "--side", "Nobody").code == 2
    cli("play", path, "--auto")
    assert "The fight is over" in cli("advise", 1).out


def test_the_second_side_is_advised_for_its_own_good(cli, file):
    path = file(gamebook([(7, 8), (10, 2)], [(10, 10)]))
    (enemy,) = cli("advise", path, "--side", "enemy", "--json").json["choices"]
    (party,) = cli("advise", file(gamebook([(10, 10)], [(7, 8), (10, 2)])), "--json").json["choices"]
    assert list(wins(enemy).values()) == pytest.approx(list(wins(party).values()))
    assert enemy["best"] == "B"


def test_advice_that_is_called_off_can_be_asked_for_again():
    position = start_of(gamebook([(9, 4, {"luck": 5})], [(9, 3), (8, 2)]))

    def call_off(work, share):
        raise TimeoutError

    adviser = Adviser()
    with pytest.raises(TimeoutError):
        adviser.advise(position, [0], progress=call_off)
    (again,), (fresh,) = adviser.advise(position, [0]), Adviser().advise(position, [0])
    assert wins(again.to_dict()) == pytest.approx(wins(fresh.to_dict()))


def test_a_hint_changes_nothing_in_the_fight(cli, file):
    path = file(gamebook([(10, 6, {"luck": 6})], [(7, 4), (9, 2)]))
    hinted = cli("play", path, "--seed", 4, typed="hint\n\nhint\nluck\nauto\n")
    assert hinted.out.count("Party wins") >= 3
    cli("play", path, "--seed", 4, typed="\nauto\n")
    assert cli("replay", 1, "--json").json == cli("replay", 2, "--json").json


def test_the_luck_report_shows_how_far_each_roll_moved_the_odds(cli, file):
    cli("play", file(gamebook([(8, 2)], [(8, 2)])), "--dice", "1 2 6 6")
    report = cli("luck", 1, "--json").json
    # Against a 3 only a 2 loses (1 in 36), and a 3 (2 in 36) starts again.
    assert [each["chance"]["value"] for each in report["swings"]] == pytest.approx([34 / 36, 1])
    assert (report["method"], report["start"]["value"]) == ("exact", pytest.approx(0.5))
    assert report["totals"]["roll"]["value"] == pytest.approx(0.5)
    assert cli("luck", 1, "--side", "Enemy", "--json").json["end"]["value"] == 0
    assert "+44.4" in cli("luck", 1).out


def test_choices_and_rulings_are_not_counted_as_luck(cli, file):
    path = file(gamebook([(8, 2)], [(8, 2)], may_surrender=True))
    cli("play", path, typed="set A.skill=9\nsurrender\n")
    totals = cli("luck", 1, "--json").json["totals"]
    expected = {"roll": 0, "ruling": EDGE - 0.5, "choice": -EDGE}
    assert {kind: each["value"] for kind, each in totals.items()} == pytest.approx(expected)
    assert "for A, “SKILL” goes from 8 to 9" in cli("luck", 1, "--all").out


def test_a_large_fight_has_a_sampled_report_that_ends_exactly(cli, file, monkeypatch):
    monkeypatch.setattr("fracas.analysis.advice.luck._RUNS", 12)
    scenario = gamebook([(9, 6)], [(9, 6)])
    cli("play", file(scenario), "--auto", "--seed", 1)
    report = cli("luck", 1, "--samples", 500, "--json").json
    assert (report["method"], report["end"]["error"]) == ("sampled", 0)
    assert (
        abs(report["start"]["value"] - fracas.odds(scenario).wins["Party"]) < 1.5 * report["start"]["error"]
    )
    assert "±" in cli("luck", 1, "--samples", 500).out


def test_a_choice_that_follows_the_tactic_is_no_swing_even_when_sampled(cli):
    cli("play", "heros-challenge", "--auto", "--seed", 2, "--rounds", 1)
    report = cli("luck", 1, "--samples", 20, "--json").json
    changes = [each["change"] for each in report["swings"] if each["kind"] == "choice"]
    assert len(changes) > 3
    assert [*changes, report["totals"]["choice"]] == [{"value": 0, "error": 0}] * (len(changes) + 1)
