"""Several of a kind, written once."""

import pytest

import fracas
from systems.firefight.arena import arena, duel, of, play


def test_a_count_gives_the_odds_of_the_same_fighters_written_out():
    written = arena(red=[{"name": name, "at": [30, 3 * n]} for n, name in enumerate(["X", "X 2", "X 3"])])
    assert fracas.odds(duel(x={"count": 3}), 1).to_dict() == fracas.odds(written, 1).to_dict()


def test_each_has_its_own_place_and_wounds():
    fight = play(duel(x={"cantidad": 2, "spacing": [-1, 5]}), "attack X 2", 6)
    assert [of(fight, each, "at", "remaining") for each in ("X", "X 2")] == [([30, 0], 9), ([29, 5], 6)]
    fight.set('Red.fighter+={name="Guard", like="X", count=2, at=[40, 0]}')
    assert list(fracas.Fight.from_dict(fight.to_dict()).state["combatants"])[-2:] == ["Guard", "Guard 2"]


def test_a_count_can_be_swept(cli):
    rows = cli("sweep", "blockade-run", "--vary", "Drone.count=0,8", "--samples", 20).out
    assert "The lead changes between 0 and 8" in rows


@pytest.mark.parametrize(
    ("red", "problem"),
    [
        ([{"count": 0}], "1 to 100 fighters, not 0"),
        ([{"count": 60}, {"count": 60}], "1 to 100 fighters, not 120"),
        ([{"count": 2}, {"name": "X 2"}], 'count: the name "X 2" is used twice'),
    ],
)
def test_an_unsound_count_is_refused(red, problem):
    with pytest.raises(fracas.InputError, match=problem):
        arena(red=red)
