"""The rule that a line of narration cites."""

import pytest

from fracas.systems.regiment.text import narration_of_blows, narration_of_flight

LOSS = {
    "part": "Baron",
    "single": True,
    "left": 0,
    "wounds": 2,
    "slain": 1,
    "carried": 0,
    "excess": 0,
    "deadly": False,
}
HITS = {"need": 4, "passed": 2, "rolled": 3, "WS": 3, "target_WS": 3, "only_sixes": None}
AMOUNT = {"who": "Wain", "formula": "D6", "total": 4}


@pytest.mark.parametrize(
    ("kind", "data", "rule"),
    [
        ("casualties", LOSS, "R9.1"),
        ("casualties", LOSS | {"deadly": True}, "R12.2"),
        ("casualties", LOSS | {"wounds": 0, "slain": 0, "excess": 1}, "R11.7"),
        ("casualties", LOSS | {"wounds": 0, "excess": 1, "single": False, "remaining": 1}, "R10.4"),
        ("hits", HITS | {"sixes": 0}, "R5.1"),
        ("hits", HITS | {"sixes": 1}, "R12.1"),
        ("amount", AMOUNT | {"purpose": "impact hits"}, "R9.5"),
        ("amount", AMOUNT | {"purpose": "multiple wounds"}, "R8.6"),
        ("amount", AMOUNT | {"purpose": "rough ground"}, "R9.10"),
    ],
)
def test_a_blow_cites_its_rule(kind, data, rule):
    assert narration_of_blows.narrate(kind, data).rule == rule


@pytest.mark.parametrize(("margin", "total", "rule"), [(5, 2, "R14.1"), (6, 2, "R14.2"), (6, 3, "R14.1")])
def test_only_a_test_held_by_insane_courage_cites_it(margin, total, rule):
    data = {"purpose": "break test", "who": "Levy", "Ld": 7, "lender": None, "margin": margin, "need": 2}
    data |= {"total": total, "dice": [1, total - 1], "passed": total == 2, "again": False, "cold": False}
    assert narration_of_flight.narrate("test", data).rule == rule
