"""The solvers, on toy rules whose odds are known."""

import pytest

import fracas
from fracas.analysis.exact.table import Budget, ExactTable, OverBudget
from fracas.analysis.odds import compute_odds
from fracas.core.game import Combatant, Ending, Game
from fracas.core.position import GameState
from fracas.core.table import RuleError, merged, until_decided, yes_or_no
from helpers import gamebook
from systems.regiment.parade import hero, table, unit

SETTINGS = {"need": 4}


class Walk(Game):
    """A token on 0..10 that moves by `move`. It wins at 10 and loses at 0."""

    sides = ("Up", "Down")
    combatants = (Combatant("Token", 0, "place", 10),)
    snapshot = carry_on = None

    def __init__(self, move, start=3):
        self.move, self.start = move, start

    def step(self, table, state):
        return self.move(table, state)

    def between_rounds(self, state):
        return True

    def ending(self, state):
        return Ending(0 if state else 1, "edge") if state in (0, 10) else None

    def standing(self, state):
        return [("standing", state)]

    def report(self, whole, first_round):
        return {"whole": dict(whole), "first": dict(first_round)}

    def odds(self, **how):
        return compute_odds("walk", GameState(self, self.start), **how)


def fair(table, state):
    table.tally("moves")
    return state + (1 if table.successes(1, 4, "move", "Token") else -1)


def test_cycles_of_any_length_are_summed_to_the_bound():
    odds = Walk(fair).odds()
    assert odds.method == "exact"
    assert odds.wins["Up"] == pytest.approx(0.3, abs=1e-10)
    assert odds.rounds.mean == pytest.approx(3 * 7)
    assert odds.details == {"whole": {("moves",): pytest.approx(21)}, "first": {("moves",): pytest.approx(1)}}


def test_a_loop_with_no_way_out_is_a_stalemate():
    def move(table, state):
        return (10 if table.roll(1, "move", "Token") == 6 else 4) if state == 3 else 4 + (state - 3) % 3

    assert Walk(move).odds().reasons == pytest.approx({"stalemate": 5 / 6})
    sampled = Walk(move).odds(method="sampled", samples=20)
    assert (set(sampled.reasons), sampled.rounds.mean) == ({"too_long"}, 1)


def test_auto_gives_up_on_a_huge_step_and_samples():
    def move(table, state):
        return 10 if sum(table.roll(1, "move", "Token") for _die in range(25)) > 87 else 0

    game = Walk(move)
    game.exact_budget = lambda state, rounds: 2000
    odds = game.odds(samples=2000)
    assert (odds.method, odds.samples, odds.seed) == ("sampled", 2000, 0)
    assert abs(odds.wins["Up"] - 0.5) < 2 * odds.error


def test_runs_inside_merged_rules_count_against_the_budget():
    with pytest.raises(OverBudget):
        ExactTable(Budget(1000)).outcomes(_ten_dice)


@merged
def _ten_dice(table):
    return sum(table.roll(1, "roll", "Token") for _die in range(10))


@merged
def _chooses(table):
    return table.choose(True, yes_or_no, "go", 0, "Token")


@merged
def _reads_a_setting(table):
    return table.successes(1, SETTINGS["need"], "roll", "Token")


@until_decided
def _never_decided(table):
    return None


@pytest.mark.parametrize(
    "rule", [_chooses, _reads_a_setting, _never_decided, merged((lambda n: lambda table: n)(1))]
)
def test_a_merged_rule_that_breaks_its_contract_is_refused(rule):
    with pytest.raises(RuleError):
        ExactTable(Budget(1000)).outcomes(rule)


def test_a_seed_repeats_its_sample_and_a_certain_result_still_has_an_interval():
    scenario = gamebook([(9, 10)], [(8, 10)])
    first, again, other = (
        fracas.odds(scenario, method="sampled", samples=300, seed=seed) for seed in (1, 1, 2)
    )
    assert first == again
    assert first.combatants != other.combatants
    certain = fracas.odds(gamebook([(20, 10)], [(1, 2)]), method="sampled", samples=100)
    assert certain.wins["Party"] == 1
    assert certain.error == pytest.approx(1.96**2 / (100 + 1.96**2), abs=1e-4)


@pytest.mark.parametrize(
    "how", [{"rounds": 0}, {"method": "guess"}, {"samples": -1}, {"seed": "x"}, {"rounds": 1.5}]
)
def test_bad_arguments_are_named(how):
    with pytest.raises(fracas.InputError, match=next(iter(how))):
        fracas.odds(gamebook([(9, 10)], [(8, 10)]), **how)


def test_two_units_with_six_heroes_are_sampled_unless_exact_odds_are_asked_for():
    units = [unit(name, 5, command=["champion"]) for name in "AX"]
    scenario = table(*units, *(hero(name, "A" if name < "N" else "X", W=1, A=1) for name in "BCYZ"))
    sampled, exact = fracas.odds(scenario), fracas.odds(scenario, method="exact")
    assert (sampled.method, exact.method) == ("sampled", "exact")
    assert sampled.wins == pytest.approx(exact.wins, abs=2 * sampled.error)
