"""What is worked out once and kept never differs from what would be worked out afresh."""

from itertools import product

import pytest

import fracas
from fracas.core.scenario.checked import game_of
from fracas.systems.regiment import phase
from fracas.systems.regiment.rules.battle import AfterResults, Battle
from fracas.systems.regiment.rules.combat import combats_on
from fracas.systems.regiment.rules.fighting_line import FightingLine
from fracas.systems.regiment.rules.leadership import leadership_of
from fracas.systems.regiment.setup.deployment import deploy
from fracas.systems.regiment.state import CombatResult
from systems.regiment.parade import charge, hero, table, touch, unit
from systems.regiment.test_shortcuts import FIGHTS, Seeded

DREAD = {"name": "Dread", "to": "enemies", "range": 6, "Ld": -2}
HAUNTED = [
    unit("A", at=[0, 0]),
    hero("B", "A", general=True),
    unit("X"),
    hero("Y", at=[5, 0], effects=[DREAD]),
]


def boards(field, start, seed):
    dice, state, seen = Seeded(seed, False), start, []
    while not seen or seen[-1].links:
        state = phase.step(dice, field, state)
        seen.append(phase.board_of(state))
    return seen


def battle_of(*things):
    game = game_of(table(*things))
    return Battle(game.field, AfterResults(game.start))


@pytest.mark.parametrize("things", [*FIGHTS, HAUNTED, "battle-line", "heros-challenge"])
def test_earlier_fights_leave_no_mark_on_a_later_one(things):
    scenario = game_of(fracas.load(things) if isinstance(things, str) else table(*things)).scenario
    used = deploy(scenario)
    for seed in range(15):
        assert boards(*used, seed) == boards(*deploy(scenario), seed)


@pytest.mark.parametrize(
    ("weapon", "face", "rank"),
    list(product(["hand weapon", "spear"], ["front", "left", "rear"], ["front", "rear"])),
)
def test_the_ranks_left_out_of_a_fighting_line_change_no_group(weapon, face, rank):
    things = unit("A", 18, weapon=weapon), hero("B", "A", rank=rank), unit("X", 18, 4, weapon=weapon)
    game = game_of(table(*things, touch("A", "X", face)))
    for own, theirs in product([1, 4, 7, 12, 18], repeat=2):
        (combat,) = combats_on(game.field, game.start._replace(wounds=(own, 2, theirs)))
        whole = FightingLine(combat.lineup, combat.meetings, tuple(combat.formations.values()))
        assert combat.line.groups(combat.living) == whole.groups(combat.living)


def test_rounds_that_differ_only_in_their_rear_ranks_share_a_fighting_line():
    game = game_of(table(unit("A"), unit("X")))
    (full,), (thinned,) = (combats_on(game.field, game.start._replace(wounds=w)) for w in [(20, 20), (13, 7)])
    assert full is not thinned
    assert full.line is thinned.line


@pytest.mark.parametrize("how", ["moves off", "flees", "is gone", "dies"])
def test_an_aura_ends_as_soon_as_its_bearer_leaves(how):
    battle = battle_of(*HAUNTED)
    assert leadership_of(battle, 0).value == 5
    match how:
        case "moves off":
            battle.poses[2] = battle.poses[2]._replace(x=30)
        case "flees":
            battle.fleeing[2] = 0
        case "is gone":
            battle.change(2, fate="fled")
        case "dies":
            battle.wounds = (*battle.wounds[:-1], 0)
    assert leadership_of(battle, 0).value == 7


def test_a_body_is_charging_only_until_its_result_says_otherwise():
    battle = battle_of(unit("A"), unit("X"), charge("A", "X"))
    assert battle.situation(0).charging
    battle.set_result(0, CombatResult((0, 1), 0, 0, frozenset(), frozenset()))
    assert not battle.situation(0).charging


def test_neighbours_follow_each_move_and_each_flight():
    battle = battle_of(*HAUNTED)
    assert battle.neighbours(0, 3) == [1, 2]
    battle.poses[2] = battle.poses[2]._replace(x=30)
    assert battle.neighbours(0, 3) == [1]
    battle.change(1, fate="fled")
    assert battle.neighbours(0, 3) == []


def test_a_condition_is_judged_only_for_the_bearer_of_its_effect():
    fury = {"name": "Fury", "when": "engaged", "A": 1}
    battle = battle_of(unit("A"), hero("B", "A", effects=[fury]), unit("X"))
    assert [battle.armies.parts[fact.part].label for fact in battle.situation(0).facts] == ["B"]
