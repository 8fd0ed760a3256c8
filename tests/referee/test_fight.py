import pytest

import fracas
from helpers import feed, gamebook, played, remaining, told

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


@pytest.fixture
def duel():
    return fracas.Fight(gamebook([(8, 10)], [(8, 10)]), seed=7)


@pytest.mark.parametrize("answer", ["3 4", "3,4", " 3+4 ", "=7", "= 7", [3, 4], {"total": 7}])
def test_a_roll_is_its_faces_or_its_total(duel, answer):
    duel.answer(answer)
    assert told(duel, "attack")[0]["strength"] == 15


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("3 7", "1 to 6, not 7"),
        ("0 1", "1 to 6, not 0"),
        ("11", "takes 2 dice, not 1"),
        (7, "takes 2 dice, not 1"),
        ("1 2 3", "takes 2 dice, not 3"),
        ("=13", "2 to 12, not 13"),
        ("=1", "2 to 12, not 1"),
        ("=7/1", "does not answer"),
        ("three", "not the face"),
        ([True, 2], "not true"),
    ],
)
def test_a_bad_roll_is_refused_and_changes_nothing(duel, answer, cause):
    before = duel.to_dict()
    with pytest.raises(fracas.InputError, match=cause):
        duel.answer(answer)
    assert duel.to_dict() == before


def test_seeded_dice_repeat_after_undo_and_odds_use_none(duel):
    duel.run()
    events = duel.events
    duel.undo()
    fracas.odds(duel, method="sampled", samples=10)
    duel.run()
    assert duel.events == events


def test_a_prompt_id_tells_two_histories_apart(duel):
    duel.answer("1 1")
    first = duel.pending.id
    duel.undo()
    duel.answer("2 2")
    assert duel.pending.id != first
    with pytest.raises(fracas.InputError, match="nothing to redo"):
        duel.redo()


def test_the_state_shows_a_wound_before_its_engagement_is_over():
    assert remaining(played(gamebook([(8, 10)], [(8, 10), (8, 10)]), WIN))["X"] == 8


def test_a_ruling_sets_what_is_left_and_is_logged_and_undone(duel):
    feed(duel, WIN)
    history = duel.events[:-1]
    duel.set("X.stamina=2")
    assert duel.events[: len(history)] == history
    assert told(duel, "ruling")[0]["changes"][0]["value"] == 2
    assert (remaining(duel)["X"], duel.state["combatants"]["X"]["full"]) == (2, 10)
    assert fracas.odds(duel).wins["Enemy"] == pytest.approx(1 / 32)
    duel.undo()
    assert remaining(duel)["X"] == 8


def test_a_ruling_in_mid_exchange_counts_from_its_place(duel):
    duel.answer("4 4")
    duel.set("A.skill=12")
    duel.answer("3 3")
    assert remaining(duel) == {"A": 10, "X": 8}


def test_a_ruling_never_rewrites_a_roll_already_told(duel):
    duel.answer("4 4")
    duel.set("X.skill=1")
    assert told(duel, "ruling")[0]["deferred"]
    assert fracas.odds(duel).wins["Party"] > 0.99
    feed(duel, "3 3  6 6")
    assert remaining(duel)["A"] == 8
    assert [attack["strength"] for attack in told(duel, "attack")] == [16, 14, 13]


def test_a_ruling_can_add_a_fighter_or_end_the_fight(duel):
    duel.set('Enemy.fighter += { name = "Y", skill = 5, stamina = 4 }')
    assert duel.pending.options == ("X", "Y")
    duel.set("X.stamina=0", "Y.stamina=0")
    assert duel.state["winner"] == "Party"
    assert fracas.Fight.from_dict(duel.to_dict()).events == duel.events


@pytest.mark.parametrize(
    "change", ["X.stamina=ten", "Q.skill=3", "X.skil=3", "X.name=Z", "X", "rounds_fought=9"]
)
def test_a_bad_ruling_is_refused_and_changes_nothing(duel, change):
    for dice in ("", "3 3"):
        before = feed(duel, dice).to_dict()
        with pytest.raises(fracas.InputError):
            duel.set(change)
        assert duel.to_dict() == before
