"""What a game has worked out in earlier fights never changes a later one."""

import pickle

import pytest

import fracas
from fracas.analysis.sampling.table import SamplingTable
from fracas.core.kernel import Totals
from fracas.core.position import start_of


def stepped(game, state, seed):
    table = SamplingTable(Totals())
    table.dice.generator.seed(seed)
    return game.step(table, state)


@pytest.mark.parametrize("example", ["depot-raid", "corvette-duel"])
def test_a_step_is_the_same_with_full_caches_and_with_none(example):
    game = start_of(fracas.load(example)).game_state.game
    unused = pickle.dumps(game)
    state = game.start
    for seed in range(400):
        after = stepped(game, state, seed)
        assert after == stepped(pickle.loads(unused), state, seed)
        state = game.start if game.ending(after) else after
