"""A round of the factored melee has the chances of the melee's own round, for every key that it lists."""

from collections import Counter

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis.exact.table import Budget, ExactTable
from fracas.core.scenario.checked import game_of
from fracas.systems.gamebook.kernel import factored
from helpers import gamebook
from systems.gamebook.kernel import test_kernel as drawn

VALUES = drawn.VALUES | {
    "extra_attacks": st.just(1),
    "damage_each_round": st.just(1),
    "damage_each_round_on": drawn.FACES,
    "kills_on": st.sampled_from(["doubles", "double 6"]),
    "mode": st.just("melee"),
    "ties": st.sampled_from(["reroll", "pass"]),
    "outnumbered": st.sampled_from(["same roll", "fresh roll", "highest wins", "one at a time"]),
    "spare_enemies": st.sampled_from(["fewest opponents", "all roll"]),
}


@st.composite
def melees(draw):
    def fighter():
        chosen = draw(st.lists(st.sampled_from(sorted(factored.FIGHTER.keys() - drawn.GIVEN)), max_size=3))
        keys = {key: draw(VALUES[key]) for key in chosen} | {"luck": 5, "tactics": {"luck": "to survive"}}
        if "damage_each_round_on" in keys:
            keys["damage_each_round"] = 1
        assume(not {"kills_on", "attack_strength"} <= keys.keys())
        return draw(st.integers(6, 10)), draw(st.integers(2, 4)), keys

    sizes = draw(st.sampled_from([(1, 1), (1, 2), (2, 1)]))
    party, enemies = ([fighter() for _n in range(size)] for size in sizes)
    return gamebook(party, enemies, **{key: draw(VALUES[key]) for key in factored.OPTIONS})


def test_every_key_that_it_lists_is_drawn():
    assert factored.FIGHTER.keys() | factored.OPTIONS.keys() <= VALUES.keys() | drawn.GIVEN


@settings(max_examples=20)
@given(melees())
def test_a_round_leaves_the_same_stamina(scenario):
    game = game_of(scenario)
    parts = game.factored()
    assume(parts)

    def one_round(table):
        lineup, _turn, gauges = parts.split(game.start)
        effects = []
        for action in parts.actions(lineup := parts.open(table, lineup)):
            parts.act(table, action, effects.append)
        for effect in effects:
            gauges = parts.apply(table, effect, gauges)
        return parts.close(lineup, gauges)

    states = ExactTable(Budget(10**6)).outcomes(one_round)[0]
    for place, expected in enumerate(fracas.odds(scenario, 1, "exact").combatants.values()):
        found = Counter()
        for state, chance in states.items():
            found[state.stamina[place]] += chance
        assert found == pytest.approx(expected.remaining)
