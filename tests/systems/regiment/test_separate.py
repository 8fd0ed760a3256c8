"""Combats that cannot affect each other are solved apart, and give the odds of the whole table."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis import odds
from fracas.analysis.exact.solver import ExactSolver
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.result import summarise
from kernels import are_equal, by_the_rules, is_near, start_of
from systems.regiment.kernel.drawn import fight, of, side_of
from systems.regiment.parade import DRAGON, charge, hero, table, touch, unit

CHAMPIONS = {"command": ["champion"], "tactics": {"challenge": "issue"}}
TWO = [charge("A", "X"), charge("Y", "B")]


def groups(scenario):
    game, start, _step = start_of(scenario)
    names = [each.name for each in game.combatants]
    return ["".join(names[n] for n in sorted(each.combatants)) for each in game.separate(start)]


def few(names, **keys):
    return [unit(name, 2, 2, **keys) for name in names]


def whole_table(scenario, rounds):
    game_state = start_of(scenario)
    totals = ExactSolver(game_state, 3000).solve(rounds)
    return summarise("regiment", game_state.game, totals, rounds, None)


@st.composite
def two_combats(draw):
    sides = []
    for side in ("Blue", "Red"):
        first, (second, *heroes), name = draw(side_of(side, 2)), draw(side_of(side, 2)), f"{side} second"
        sides.append([*first, second | {"name": name}, *(each | {"joins": name} for each in heroes)])
    how = of({}, {"charged": True}, {"face": "left"}, {"declared": True}, {"round": 2})
    contacts = {"unit": "Blue0", "against": "Red0"}, {"unit": "Red second", "against": "Blue second"}
    try:
        return fight(*sides, *(each | draw(how) for each in contacts))
    except fracas.InputError:
        assume(False)


def are_alike(found, expected):
    are_equal(found, replace(expected, system=found.system, assumptions=found.assumptions))


@settings(max_examples=8)
@given(two_combats(), of(1, 2, None))
def test_the_odds_are_those_of_the_whole_table(scenario, rounds):
    try:
        expected = whole_table(scenario, rounds)
    except OverBudget:
        assume(False)
    found = fracas.odds(scenario, rounds=rounds, method="exact")
    # Apart, a combat in which nobody can be hurt is not fought at all.
    assume(len(found.details["first_round"]) == len(expected.details["first_round"]))
    are_alike(found, expected)


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        ([*few("ABXY"), *TWO], ["AX", "BY"]),
        ([*few("ABXY", **CHAMPIONS), *TWO], ["AX", "BY"]),
        ([*few("ABX"), charge("A", "X")], ["AX", "B"]),
        ([*few("ABXY"), *few("C", near={"B": 3}), *TWO], ["AX", "BCY"]),
        ([*few("ABXY"), touch("A", "X", declared=True), touch("Y", "B", declared=True)], ["AX", "BY"]),
        ([*few("ABXY"), charge("A", "X"), touch("B", "Y", round=2)], ["AX", "BY"]),
    ],
)
def test_a_table_falls_apart_and_is_solved_as_the_rules_solve_it_whole(things, expected):
    scenario = table(*things)
    assert groups(scenario) == expected
    are_alike(fracas.odds(scenario, rounds=2, method="exact"), by_the_rules(start_of(scenario), 2))


@pytest.mark.parametrize(
    "b",
    [
        {"near": {"A": 5}},
        {"effects": [{"to": "friends", "Ld": 1}]},
        {"effects": [{"to": "enemies", "WS": -1}]},
        {"effects": [{"borrows_Ld": "infantry"}]},
        {"effects": [{"when": "army lost infantry", "WS": 1}]},
        {"effects": [{"on": "end of round", "wounds": 1}]},
        {"effects": [{"on": "start of round", "chance": 4, "then": [{"heal": 1}]}]},
        {"rules": ["takes a panic test"]},
    ],
)
def test_whatever_joins_two_combats_keeps_them_together(b):
    assert groups(table(*few("AXY"), *few("B", **b), *TWO)) == []


def test_an_effect_with_a_range_stays_within_its_own_combat():
    near = {"effects": [{"to": "friends", "range": 12, "Ld": 1}]}
    assert groups(table(*few("AXY"), *few("B", **near), *TWO)) == ["AX", "BY"]


def test_so_do_coordinates_a_later_charge_and_a_monster_that_has_yet_to_react():
    placed = [unit("A", at=[0, 0]), unit("B", at=[30, 0]), *few("XY")]
    assert groups(table(*placed, *TWO)) == []
    assert groups(table(*few("ABXY"), *TWO, touch("A", "Y", "rear", round=3))) == []
    loose = hero("C", mount=DRAGON, wounds_taken=2)
    assert groups(table(*few("ABXY"), loose, *TWO, options={"monster_reactions": True})) == []


def test_two_blocks_a_side_are_exact_and_agree_with_whole_fights():
    scenario = table(unit("A"), unit("B", S=4), unit("X", Ld=9), unit("Y", T=4), *TWO)
    exact = fracas.odds(scenario)
    assert exact.method == "exact"
    one = fracas.odds(table(unit("A"), unit("X", Ld=9)))
    other = fracas.odds(table(unit("B", S=4), unit("Y", T=4), TWO[1]))
    assert exact.wins["Blue"] == pytest.approx(one.wins["Blue"] * other.wins["Blue"], abs=1e-4)
    is_near(fracas.odds(scenario, method="sampled", samples=1000), exact)


def test_without_a_kernel_auto_solves_only_small_combats_since_each_would_take_seconds(monkeypatch):
    monkeypatch.setattr(odds, "kernel_of", lambda game: None)
    assert fracas.odds(table(*few("ABXY"), *TWO)).method == "exact"
    assert fracas.odds(table(*map(unit, "ABXY"), *TWO), samples=64).method == "sampled"


def test_a_combat_that_can_never_end_leaves_the_table_undecided():
    statues = few("BY", T=10, rules=["unbreakable"])
    found = fracas.odds(table(*few("AX"), *statues, *TWO))
    assert found.reasons == {"stalemate": pytest.approx(1)}
    assert found.rounds.spread == pytest.approx(fracas.odds(table(*few("AX"))).rounds.spread, abs=1e-9)
