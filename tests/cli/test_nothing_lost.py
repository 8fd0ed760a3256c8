"""What the commands do when the disk fails them, or when they are interrupted."""

import itertools
import os
import subprocess
import sys

import pytest

from fracas import InputError
from fracas.cli.play import automatic
from fracas.cli.render import progress
from fracas.referee.referee import Referee
from fracas.referee.store import Store

LONG_DUEL = "duel", "8/200", "8/200", "--seed", 1


def on_a_full_disk(*arguments, folder=None, typed="", room=64):
    """Runs a command that can write only so many bytes of any file."""
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-B", "-m", "fracas", *arguments],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


def journal(cli):
    return cli("export", 1).json["journal"]


def test_play_stops_at_the_first_answer_that_cannot_be_saved(cli):
    cli("duel", "8/20", "8/20", "--my-dice", typed="1 1\n6 6\n")
    run = on_a_full_disk("resume", "1", typed="2 2\n" + "3 3\n" * 29)
    assert run.returncode == 2
    assert "the last move is not saved. `fracas resume 1` goes on" in run.stderr
    assert "in round 2" in run.stderr
    assert ("2 2" in run.stdout, "3 3" in run.stdout, "Saved." in run.stdout) == (True, False, False)
    assert [entry["value"]["faces"] for entry in journal(cli)] == [[1, 1], [6, 6]]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_new_fight_that_cannot_be_saved_says_so(flags):
    run = on_a_full_disk("duel", "8/4", "8/4", "--auto", *flags)
    assert (run.returncode, run.stdout) == (2, "")
    assert "this fight is not saved" in run.stderr


def before_each_answer(monkeypatch, hook):
    """Whether the player gives it, or Fracas does."""
    for method in (Referee.answer, Referee._own_answer):

        def hooked(*arguments, method=method, **named):
            hook()
            return method(*arguments, **named)

        monkeypatch.setattr(Referee, method.__name__, hooked)


def raising(monkeypatch, error, at):
    """The referee raises this at its answer of that number."""
    count = itertools.count(1)

    def hook():
        if next(count) == at:
            raise error

    before_each_answer(monkeypatch, hook)


def test_an_interrupted_move_is_not_called_saved(cli, monkeypatch):
    raising(monkeypatch, KeyboardInterrupt, at=9)
    run = cli(*LONG_DUEL, "--my-dice", typed="1 1\nauto\n")
    assert (run.code, "Saved." in run.out, "the last move is not saved" in run.err) == (130, False, True)
    assert len(journal(cli)) == 1


def test_an_interruption_that_loses_nothing_is_called_saved(cli, monkeypatch):
    raising(monkeypatch, KeyboardInterrupt, at=2)
    run = cli(*LONG_DUEL, "--my-dice", typed="1 1\n2 2\n")
    assert (run.code, "Saved." in run.out, len(journal(cli))) == (0, True, 1)


def test_a_move_that_is_refused_half_way_is_saved_as_far_as_it_went(cli, monkeypatch):
    raising(monkeypatch, InputError("refused"), at=4)
    run = cli(*LONG_DUEL, "--my-dice", typed="auto\n")
    assert ("refused" in run.out, "Saved." in run.out, len(journal(cli))) == (True, True, 3)


@pytest.mark.parametrize("command", [("--auto",), ("--my-dice",)])
def test_a_stray_eof_error_is_not_taken_for_the_end_of_input(cli, monkeypatch, command):
    raising(monkeypatch, EOFError("a damaged file"), at=1)
    with pytest.raises(EOFError, match="a damaged file"):
        cli(*LONG_DUEL, *command, typed="1 1\n")


def test_a_long_run_shows_progress_and_is_saved_on_the_way(cli, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    monkeypatch.setattr(automatic, "_SECONDS_BETWEEN_SAVES", -1)
    monkeypatch.setattr(automatic, "_PLAY_FOR_EACH_SAVE", -1)
    raising(monkeypatch, KeyboardInterrupt, at=7)
    run = cli("duel", "20/200", "1/200", "--auto")
    # With no tie possible, a round is two rolls.
    assert "round 3; rolls and choices so far: 4" in run.err
    assert (run.code, len(journal(cli))) == (130, 6)


def test_saving_takes_a_fixed_share_of_a_long_run(cli, monkeypatch):
    """On this clock an answer takes a second, and a save a second for each answer so far."""
    clock = {"playing": 0, "saving": 0}
    save = Store.save

    def slow_answer():
        clock["playing"] += 1

    def slow_save(store, saved, record):
        clock["saving"] += len(record["journal"])
        save(store, saved, record)

    before_each_answer(monkeypatch, slow_answer)
    monkeypatch.setattr(Store, "save", slow_save)
    monkeypatch.setattr(automatic, "monotonic", lambda: sum(clock.values()))
    assert cli(*LONG_DUEL, "--auto", "--json").json["finished"]
    assert clock["playing"] > 200
    assert clock["playing"] < clock["saving"] < 2.1 * clock["playing"]


@pytest.mark.parametrize(
    "command",
    [
        "export 1 --out x.json",
        "new gamebook --out x.toml",
        "duel 9/4 8/4 --plot x.svg",
        "sweep cave-drake --vary Hero.skill=9,10 --out x.csv",
        "sweep cave-drake --vary Hero.skill=9,10 --out x.xlsx",
    ],
)
def test_a_write_that_fails_leaves_no_file_to_block_the_retry(cli, tmp_path, monkeypatch, command):
    cli("duel", "8/4", "8/4", "--auto")
    (folder := tmp_path / "out").mkdir()
    name = command.split()[-1]
    run = on_a_full_disk(*command.split(), folder=folder)
    assert (run.returncode, list(folder.iterdir())) == (2, []), run.stderr
    assert f"{name} cannot be written" in run.stderr
    monkeypatch.chdir(folder)
    assert cli(*command.split()).code == 0
    assert list(folder.iterdir()) == [folder / name]


def test_a_file_that_appears_during_the_write_is_not_overwritten(cli, tmp_path, monkeypatch):
    path = tmp_path / "x.toml"
    monkeypatch.setattr(os, "fsync", lambda _file: path.write_text("mine"))
    assert "exists already" in cli("new", "gamebook", "--out", path).err
    assert (path.read_text(), list(tmp_path.iterdir())) == ("mine", [path])
