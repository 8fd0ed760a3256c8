"""The kernel fights a first round as any other, unless something minds the difference."""

import pytest

from fracas.systems.regiment.kernel.aftermath import as_later_round
from kernels import solves_as_the_rules_do, start_of
from systems.regiment.parade import table, touch, unit


@pytest.mark.parametrize("face", ["front", "left"])
@pytest.mark.parametrize(
    ("keys", "is_shared"),
    [
        ({}, True),
        ({"weapon": "spear", "rules": ["frenzy"], "base": 25}, True),
        ({"effects": [{"when": "wounded", "S": 1}]}, True),
        ({"weapon": "flail"}, False),
        ({"weapon": "pike"}, False),
        ({"rules": ["hatred"]}, False),
        ({"effects": [{"when": "first round", "S": 1}]}, False),
        ({"effects": [{"when": "not first round", "S": 1}]}, False),
        ({"effects": [{"when": "first round", "rules": ["frenzy"]}]}, False),
        ({"effects": [{"rules": ["hatred"]}]}, False),
        ({"effects": [{"on": "start of battle", "chance": 4, "gives": [{"S": 1}]}]}, False),
    ],
)
def test_the_odds_are_those_of_the_rules(keys, is_shared, face):
    start = start_of(table(unit("A", 6, 4, **keys), unit("X", 4, 3), touch("A", "X", face, charged=False)))
    board = start.game.start
    assert (as_later_round(start.game.field.armies, board) != board) == is_shared
    solves_as_the_rules_do(start, None)
