"""The array solver gives what the general solver of best play gives."""

from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from conformance.scenarios.gamebook import scenarios
from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.advice.optimal import OptimalPlay
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import compute_odds, unwatched
from fracas.core.position import start_of
from fracas.referee.history import position_of
from helpers import gamebook

RULES = (
    *("damage", "damage_taken", "attack_bonus", "attacks", "extra_attacks"),
    *("damage_each_round", "shield_on", "kills_on", "leader"),
)


@st.composite
def melees(draw):
    data = draw(scenarios([(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 2), (2, 3)], 3, RULES))
    data["options"] |= {"mode": "melee", "stop_after_rounds": None}
    for fighter in data["side"][1]["fighter"]:
        fighter["tactics"]["target"] = "first"
        if draw(st.integers(0, 5)) == 5:
            fighter |= {"luck": 3, "tactics": {"luck": "always"}}
    for fighter in data["side"][0]["fighter"]:
        fighter["luck"] = min(4, fighter.get("luck", 0))
    return fracas.load(data)


def both(game_state, runs):
    game = game_state.game
    solver, play = BestPlaySolver(game, 0), OptimalPlay("gamebook", game, 0)
    played = solver.played(solver.solve(game_state, runs)[0], bool(game_state.finish_step))
    return play._by_arrays(game.factored(), [game_state], None, 1e9, unwatched)[0], compute_odds(
        "gamebook", played
    )


@settings(max_examples=40)
@given(scenario=melees(), answers=st.integers(0, 6), seed=st.integers(0, 99))
def test_the_same_chance_from_any_point_of_a_fight(scenario, answers, seed):
    fight, random = fracas.Fight(scenario, seed), Random(seed)
    for _answer in range(answers):
        if prompt := fight.pending:
            fight.answer(random.choice(prompt.options) if prompt.options else None)
    game_state = (position_of(fight._referee) if answers else start_of(scenario)).game_state
    assume(game_state.game.factored())
    try:
        quick, general = both(game_state, 6000)
    except OverBudget:
        assume(False)
    assert quick.wins["P"] == pytest.approx(general.wins["P"], abs=1e-10)
    assert sum(quick.rounds.spread.values()) == pytest.approx(1)


@pytest.mark.parametrize("ties", ["reroll", "pass"])
def test_the_same_fates_and_lengths(ties):
    scenario = gamebook([(9, 2, {"luck": 3}), (7, 2)], [(8, 3), (10, 2), (6, 1)], ties=ties)
    quick, general = both(start_of(scenario).game_state, 1e6)
    assert quick.rounds.mean == pytest.approx(general.rounds.mean)
    for name, each in general.combatants.items():
        assert quick.combatants[name].fates == pytest.approx(each.fates)
        assert quick.combatants[name].remaining == pytest.approx(each.remaining)


@pytest.mark.parametrize(
    "changes", [["X.skill_drain=1"], ["X.stop_at_stamina=2"], ["X.target=weakest"], ["stop_after_rounds=3"]]
)
def test_a_rule_that_it_does_not_list_is_left_to_the_general_solver(changes):
    scenario = gamebook([(9, 4), (8, 2)], [(9, 6)])
    assert start_of(scenario).game_state.game.factored()
    changed = fracas.load(scenario.to_dict(), changes=changes)
    assert start_of(changed).game_state.game.factored() is None
    assert fracas.odds(changed, best=True).play == "optimal"
