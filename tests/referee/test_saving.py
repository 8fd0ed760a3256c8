import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.referee.store import Conflict, Saved, Store
from fracas.service.drafts.store import DraftStore
from fracas.systems.gamebook.rules import rounds, special
from helpers import TESTS, feed, gamebook, played, remaining, told

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "
FORMAT_1 = sorted((TESTS / "fixtures").glob("format-1-*.json"))


def test_a_killed_process_loses_no_answer(cli):
    command = [sys.executable, "-m", "fracas", "duel", "8/10", "8/10", "--my-dice"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        process.stdin.write("1 1\n6 6\n2 3\n")
        process.stdin.flush()
        assert any("2+3" in line for line in process.stdout)
        process.kill()
    resumed = cli("resume", 1, "--json", typed="1 1\n").json
    assert {name: each["remaining"] for name, each in resumed["combatants"].items()} == {
        "Hero": 8,
        "Enemy": 8,
    }


@pytest.mark.parametrize("path", FORMAT_1, ids=lambda path: path.stem)
def test_a_fight_of_format_1_opens_whole_and_goes_on(cli, path):
    saved = json.loads(path.read_text())
    fight = fracas.Fight.from_dict(saved)
    assert [event.kind for event in fight.events[: len(saved["events"])]] == [
        each["kind"] for each in saved["events"]
    ]
    assert remaining(fight) == {
        name: each["remaining"] for name, each in saved["state"]["combatants"].items()
    }
    lines = cli("replay", path).out.splitlines()
    assert not [
        line
        for line in lines
        if line.strip().partition(": ")[0] in {each["kind"] for each in saved["events"]}
    ]
    assert cli("resume", path, "--auto", "--seeded-dice", "--json").json["finished"]


def test_a_store_of_format_1_opens(cli, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "fights.sqlite")) as database:
        database.executescript((TESTS / "fixtures" / "format-1-store.sql").read_text())
    assert cli("resume", 1, "--dice", "", "--json").json["combatants"]["Enemy"]["remaining"] == 8


def test_the_scenarios_of_format_1_open(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "scenarios.sqlite")) as database:
        database.executescript((TESTS / "fixtures" / "format-1-scenarios.sql").read_text())
    kept = {each.id: each for each in DraftStore(home).listed()}
    scenarios = [kept[number].draft.checked().scenario for number in (1, 2, 3)]
    assert [(each.system, each.title) for each in scenarios] == [
        ("gamebook", "Three crew against four aliens"),
        ("firefight", "Ambush at the landing pad"),
        ("regiment", "A hero's challenge"),
    ]
    names = ["Marauders", "Warlord", "Guardsmen", "Marshal"]
    assert list(fracas.Fight(scenarios[2]).state["combatants"]) == names
    assert "Spears" in json.dumps(kept[4].notes["army"])
    assert DraftStore(home).open(5).purpose == "quick gamebook"


def test_after_a_rule_changes_the_history_stands_and_the_fight_goes_on(monkeypatch):
    saved = played(gamebook([(8, 10)], [(8, 10)]), WIN + LOSE + WIN + "1 1").to_dict()
    monkeypatch.setattr(special, "damage_of", lambda striker, victim: 3)
    fight = fracas.Fight.from_dict(saved)
    assert [event.to_dict() for event in fight.events[: len(saved["events"])]] == saved["events"]
    assert told(fight, "rules_changed") == [{"round": 4}]
    assert remaining(feed(fight, "6 6")) == {"A": 8, "X": 3}
    again = fracas.Fight.from_dict(fight.to_dict())
    assert again.to_dict() == fight.to_dict()
    again.undo()
    again.undo()
    with pytest.raises(fracas.InputError, match="nothing to undo"):
        again.undo()


def test_old_answers_are_not_fed_to_new_questions(monkeypatch):
    saved = played(gamebook([(8, 10)], [(8, 10)]), WIN + "1 1").to_dict()
    engagement = rounds.engagement
    monkeypatch.setattr(
        rounds, "engagement", lambda table, *rest: table.roll(1, "new", "A") and engagement(table, *rest)
    )
    fight = fracas.Fight.from_dict(saved)
    assert (fight.pending.purpose, fight.pending.round, remaining(fight)) == ("new", 2, {"A": 10, "X": 8})


def test_a_ruling_outlasts_the_answers_that_no_longer_fit(monkeypatch):
    fight = played(gamebook([(8, 10)], [(8, 10)]), WIN + "1 1")
    fight.set("A.stamina=4")
    engagement = rounds.engagement
    monkeypatch.setattr(
        rounds, "engagement", lambda table, *rest: table.roll(1, "new", "A") and engagement(table, *rest)
    )
    fight = fracas.Fight.from_dict(fight.to_dict())
    assert (fight.pending.purpose, remaining(fight)) == ("new", {"A": 4, "X": 8})


def test_a_finished_fight_keeps_its_result_under_a_changed_rule(monkeypatch):
    saved = played(gamebook([(8, 10)], [(8, 4)]), WIN + WIN).to_dict()
    monkeypatch.setattr(special, "damage_of", lambda striker, victim: 1)
    fight = fracas.Fight.from_dict(saved)
    assert (fight.state["winner"], fight.pending, fight.to_dict()) == ("Party", None, saved)


def test_the_store_keeps_undone_answers_and_refuses_a_stale_write():
    store, saved, fight = Store(), Saved(), played(gamebook([(8, 10)], [(8, 10)]), WIN + LOSE)
    store.save(saved, fight.to_dict())
    stale = store.open(saved.id)
    fight.undo()
    store.save(saved, fight.to_dict())
    with pytest.raises(Conflict):
        store.save(stale, stale.record)
    opened = fracas.Fight.from_dict(store.open(saved.id).record)
    opened.redo()
    assert remaining(opened) == {"A": 8, "X": 8}


def test_a_damaged_fight_is_named_and_hides_no_other(cli, home):
    for _fight in range(2):
        cli("duel", "8/4", "8/4", "--auto")
    with closing(sqlite3.connect(home / "fights.sqlite")) as database, database:
        database.execute("UPDATE fights SET head = '{' WHERE id = 1")
    assert {each["id"]: each["damaged"] for each in cli("fights", "--json").json["fights"]} == {
        1: True,
        2: False,
    }
    assert "fight 1: the saved fight is damaged" in cli("resume", 1).err
    assert cli("replay", 2).code == 0


def test_a_damaged_store_is_left_as_it_is(cli, home):
    home.mkdir()
    (home / "fights.sqlite").write_bytes(b"not a database" * 20)
    assert "fights.sqlite cannot be used" in cli("duel", "8/4", "8/4", "--auto").err
    assert (home / "fights.sqlite").read_bytes() == b"not a database" * 20


def test_a_newer_format_is_refused():
    with pytest.raises(fracas.InputError, match="newer Fracas"):
        fracas.Fight.from_dict({"format": 99})


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_record_opens_or_is_refused(data):
    record = node = json.loads((TESTS / "fixtures" / "format-1-gamebook.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key]) or data.draw(st.integers(0, 3)) == 0:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 7, "x", [], {}, [1], 2.5]))
    try:
        fight = fracas.Fight.from_dict(record)
    except fracas.InputError:
        return
    assert fight.state["combatants"]


def test_survivors_start_the_next_fight(cli, tmp_path):
    cli("duel", "8/10/9", "8/2", "--dice", LOSE + "1 1" + WIN, typed="yes\nno\n")
    hero = cli("duel", "7/6", "--survivors", 1, "--dice", "", "--json").json["combatants"]["Hero"]
    assert (hero["remaining"], hero["full"], hero["luck"]) == (9, 10, 8)
    odds = cli("odds", "cave-drake", "--survivors", 1, "--rounds", 1, "--json").json
    assert max(map(int, odds["combatants"]["Hero"]["remaining"])) == 9
    assert "not over" in cli("odds", "cave-drake", "--survivors", 2).err
