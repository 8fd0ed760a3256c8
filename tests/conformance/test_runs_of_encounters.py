"""Runs the checks over adventures, in each system that has scenarios for them."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from conformance import checks, rulings
from conformance.scenarios import adventures

every_system = pytest.mark.parametrize("system", adventures.SMALL)


@every_system
@settings(max_examples=8)
@given(data=st.data())
def test_chances_sum_to_one_and_every_run_ends_somewhere(system, data):
    scenario = fracas.load(data.draw(adventures.SMALL[system]))
    odds = fracas.odds(scenario, method="sampled", samples=60)
    checks.odds_sum_to_one(odds)
    reached = [each.reached for each in odds.encounters] + [odds.wins[scenario.sides[0]]]
    assert reached[0] == pytest.approx(1)
    assert [each.reached - each.lost for each in odds.encounters] == pytest.approx(reached[1:], abs=1e-9)


@settings(max_examples=4)
@given(adventures.SHORT)
def test_every_dice_sequence_gives_the_exact_odds(data):
    checks.every_dice_sequence_gives_the_exact_odds(fracas.load(data), None)


@every_system
@settings(max_examples=5)
@given(data=st.data())
def test_sampled_odds_fall_near_the_exact_ones(system, data):
    checks.sampled_odds_fall_near_the_exact_ones(fracas.load(data.draw(adventures.SMALL[system])), 3)


@settings(max_examples=8)
@given(adventures.gamebook_runs(adventures.LONE, 2), st.integers(0, 1000))
def test_odds_in_mid_run_are_the_mean_of_what_may_follow(data, seed):
    checks.odds_in_mid_fight_are_the_mean_of_what_may_follow(fracas.load(data), Random(seed))
    rulings.odds_build_on_a_ruling(fracas.load(data), Random(seed))


@every_system
@pytest.mark.parametrize(
    "check",
    [
        checks.narration_changes_nothing_else,
        checks.replay_reproduces_a_fight,
        checks.undo_then_redo_changes_nothing,
        checks.a_saved_state_goes_on_as_the_fight_did,
        checks.a_ruling_that_changes_nothing_changes_nothing,
        checks.everything_has_words,
        rulings.rulings_say_what_is_true_now,
    ],
)
@settings(max_examples=4)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_the_referee(system, check, data, seed):
    check(fracas.load(data.draw(adventures.ANY_SIZE[system])), Random(seed))
