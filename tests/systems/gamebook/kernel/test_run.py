"""The kernel for a lone hero's adventure gives what the rules give on the general path."""

from random import Random
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
import runs
from conformance.checks import figures_of
from conformance.scenarios import adventures, gamebook
from fracas.analysis.adventures import has_kernel
from fracas.core.scenario.checked import game_of
from fracas.systems.gamebook.adventures import GamebookAdventures
from fracas.systems.gamebook.kernel import run, run_solver
from runs import foe, hero


def figures(odds, best):
    """Equally good choices may differ in all but the chance to win."""
    found = {
        (score, value): chance for score, values in odds.by_score.items() for value, chance in values.items()
    }
    found["wins"] = next(iter(odds.wins.values()))
    if not best:
        found |= figures_of(odds) | odds.reasons | {"rounds": odds.rounds.mean or 0}
        found |= {
            (each.name, key): getattr(each, key)
            for each in odds.encounters or ()
            for key in ("reached", "lost")
        }
    return found


def both_ways_agree(source, best):
    by_kernel = fracas.odds(source, None, "exact", best)
    with patch.object(GamebookAdventures, "has_kernel", lambda self, adventure: False):
        by_rules = fracas.odds(source, None, "exact", best)
    assert by_kernel.play == by_rules.play
    found, expected = figures(by_kernel, best), figures(by_rules, best)
    # The general path gives no length to a fight that cannot end, and counts a rest in hand as a round.
    is_resting = isinstance(source, fracas.Fight) and source.state["adventure"]["stage"] != "fight"
    if by_rules.reasons.get("stalemate") or is_resting:
        found["rounds"] = expected["rounds"] = 0
    for figure in found.keys() | expected.keys():
        assert found.get(figure, 0) == pytest.approx(expected.get(figure, 0), abs=1e-8), figure


@pytest.mark.parametrize("best", [False, True])
@settings(max_examples=12)
@given(adventures.gamebook_runs(adventures.LONE, recalls=False), st.sampled_from([0, 0, 3, 8]))
def test_it_agrees_with_the_rules_from_any_point(best, data, answers):
    scenario = fracas.load(data)
    assume(has_kernel(game_of(scenario)))
    fight, random = fracas.Fight(scenario, seed=1), Random(answers)
    for _answer in range(answers):
        if prompt := fight.pending:
            fight.answer(random.choice(prompt.options) if prompt.options else None)
    both_ways_agree(fight, best)


@pytest.mark.parametrize("best", [False, True])
@settings(max_examples=8)
@given(adventures.LONE)
def test_it_agrees_on_a_single_fight_with_rolled_scores(best, data):
    data["side"][0]["fighter"][0]["stamina"] = "1D3+1"
    data["side"][1]["fighter"][0]["skill"] = "1D2+6"
    scenario = fracas.load(data)
    assume(has_kernel(game_of(scenario)))
    both_ways_agree(scenario, best)


def test_targets_are_weighed_though_the_step_in_hand_may_leave_one_enemy():
    pair = [foe(7, 3), foe(9, 4, "Y", damage=4)]
    fight = fracas.Fight(
        runs.run(hero(8, 7, kill_die_on=[1]), {"fighter": pair, "outnumbered": "fresh roll"})
    )
    assert fight.pending.purpose == "target"
    both_ways_agree(fight, True)


def test_where_targets_are_too_many_to_weigh_the_odds_say_so():
    crowd = [foe(7, 12, name) for name in "XYZ"]
    with patch.object(run_solver, "_MOST_WORK_FOR_TARGETS", 1):
        odds = fracas.odds(runs.run(hero(9, 4), {"fighter": crowd}), best=True)
    assert (odds.method, odds.play, "for targets at One" in odds.assumptions[0]) == (
        "exact",
        "best_tactics",
        True,
    )


def test_a_large_run_is_solved_a_stamina_at_a_time_with_the_same_odds():
    scenario = runs.run(
        hero(8, "1D3+3", luck=5, provisions=1), {"fighter": [foe(8, 3)]}, {"fighter": [foe(8, 2)]}
    )
    with patch.object(run_solver, "_LARGE", 1):
        both_ways_agree(scenario, False)
        both_ways_agree(scenario, True)


def test_every_special_key_that_it_lists_is_drawn_or_plays_no_part_in_the_dice():
    plain = {
        "name",
        "skill",
        "stamina",
        "luck",
        "points",
        "notes",
        "tactics",
        "early_rounds",
        "damage_each_round_on",
    }
    mid_fight = {"wounds", "luck_spent", "skill_lost", "opponents", "wins", "wins_in_a_row", "losses", "out"}
    assert {*run.HERO, *run.ENEMY} - plain - mid_fight <= set(gamebook.SPECIAL)
