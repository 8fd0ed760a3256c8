"""Runs the checks over every registered system. One that has no module of scenarios fails."""

from importlib import import_module
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from conformance import checks, rulings
from fracas.reading.scenarios import examples
from fracas.systems import system_named, system_names

pytestmark = pytest.mark.parametrize("system", system_names())


def drawn(data, system, size):
    return fracas.load(data.draw(getattr(import_module(f"conformance.scenarios.{system}"), size)))


@given(data=st.data())
def test_chances_sum_to_one(system, data):
    checks.chances_sum_to_one(drawn(data, system, "small"))


@settings(max_examples=8)
@given(data=st.data())
def test_every_dice_sequence_gives_the_exact_odds(system, data):
    checks.every_dice_sequence_gives_the_exact_odds(drawn(data, system, "tiny"))


@given(data=st.data())
def test_sampled_odds_fall_near_the_exact_ones(system, data):
    checks.sampled_odds_fall_near_the_exact_ones(drawn(data, system, "small"))


@settings(max_examples=8)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_odds_in_mid_fight_are_the_mean_of_what_may_follow(system, data, seed):
    checks.odds_in_mid_fight_are_the_mean_of_what_may_follow(drawn(data, system, "tiny"), Random(seed))


@settings(max_examples=8)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_rulings_say_what_is_true_now(system, data, seed):
    rulings.rulings_say_what_is_true_now(drawn(data, system, "any_size"), Random(seed))


@settings(max_examples=8)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_odds_after_a_ruling_are_the_mean_of_what_may_follow(system, data, seed):
    rulings.odds_build_on_a_ruling(drawn(data, system, "tiny"), Random(seed))


@given(data=st.data(), seed=st.integers(0, 1000))
def test_narration_changes_nothing_else(system, data, seed):
    checks.narration_changes_nothing_else(drawn(data, system, "any_size"), Random(seed))


@pytest.mark.parametrize(
    "check",
    [
        checks.replay_reproduces_a_fight,
        checks.undo_then_redo_changes_nothing,
        checks.a_saved_state_goes_on_as_the_fight_did,
        checks.a_ruling_that_changes_nothing_changes_nothing,
        checks.everything_has_words,
    ],
)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_the_referee(system, check, data, seed):
    check(drawn(data, system, "any_size"), Random(seed))


def test_the_starter_and_every_example_can_be_played_and_weighed(system):
    paths = [system_named(system).folder / "starter.toml", *examples().values()]
    scenarios = [scenario for scenario in map(fracas.load, paths) if scenario.system == system]
    assert len(scenarios) > 1
    for scenario in scenarios:
        checks.everything_has_words(scenario, Random(1))
        checks.narration_changes_nothing_else(scenario, Random(3))
        checks.a_saved_state_goes_on_as_the_fight_did(scenario, Random(2))
        assert fracas.odds(scenario, method="sampled", samples=40).undecided < 1
