"""The shortcuts of the odds change no result, and narration changes nothing at all."""

from itertools import product
from random import Random

import pytest

import fracas
from fracas.core.scenario.checked import game_of
from fracas.core.table import Table
from fracas.systems.regiment import phase
from fracas.systems.regiment.hooks import Blow, Situation
from fracas.systems.regiment.rules.battle import AfterResults, Battle
from fracas.systems.regiment.shortcuts import QuickMoves, quick_step
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.weapons import WEAPONS
from systems.regiment.parade import charge, hero, table, unit

STEADY = {"rules": ["unbreakable"]}
LAPS = {"tactics": {"redress": "lap"}}
FIGHTS = [
    [unit("A", command=["standard"]), unit("X", command=["standard"]), charge("A", "X")],
    [unit("A", 25, **LAPS), unit("B", 8, 4), unit("X", 25), charge("A", "X"), charge("B", "X", "left")],
    [
        unit("A", 30, S=5, **LAPS),
        unit("X", **STEADY),
        unit("Y", 4, Ld=2),
        charge("A", "X"),
        charge("Y", "A", "left"),
    ],
    [
        unit("A", 30, 10, **LAPS),
        unit("X", 10, **STEADY),
        unit("Y", 10, Ld=2),
        charge("X", "A"),
        charge("Y", "A"),
    ],
    [
        unit("A", at=[0, 0]),
        unit("X", 10),
        unit("Y", at=[1, 9]),
        unit("Z", near={"X": 2}),
        charge("A", "X"),
    ],
]
FIGHTS += [[unit("A", I=4, **LAPS), hero("B", "A", I=4), unit("X", 25, Ld=9), charge("A", "X")]]


class Seeded(Table):
    """Rolls die by die, so that it rolls the same whether or not anyone listens."""

    def __init__(self, seed, narrating):
        self.rng, self.narrating, self.shows_states = Random(seed), narrating, narrating

    def faces(self, dice, purpose, who):
        return tuple(sorted(self.rng.randint(1, 6) for _ in range(dice)))

    def roll(self, dice, purpose, who, sides=6):
        return sum(self.rng.randint(1, sides) for _ in range(dice))

    def successes(self, dice, need, purpose, who):
        return self.successes_and_sixes(dice, need, purpose, who)[0]

    def successes_and_sixes(self, dice, need, purpose, who):
        faces = self.faces(dice, purpose, who)
        return sum(face >= need for face in faces), faces.count(6)

    def choose(self, tactic, choice, /, *args, **kwargs):
        return tactic


def played(game, step, table):
    state = game.start
    while not game.ending(state):
        state = step(table, game.field, state)
    return state


def outcome(game, state):
    return game.ending(state), game.standing(state), [(each.width, each.trophies) for each in state.statuses]


@pytest.mark.parametrize("things", FIGHTS)
def test_the_same_dice_lead_to_the_same_end(things):
    game = game_of(table(*things))
    for seed in range(20):
        narrated = played(game, phase.step, Seeded(seed, True))
        assert played(game, phase.step, Seeded(seed, False)) == narrated
        assert outcome(game, played(game, quick_step, Seeded(seed, False))) == outcome(game, narrated)


def test_exact_odds_are_the_same_without_them(monkeypatch):
    things = (
        unit("A", 2, I=4),
        unit("B", 1, I=4),
        unit("X", 2, Ld=1),
        charge("A", "X"),
        charge("B", "X", "left"),
    )
    quick = fracas.odds(table(*things, options={}), 1, "exact")
    monkeypatch.setattr("fracas.systems.regiment.game.quick_step", phase.step)
    full = fracas.odds(table(*things), 1, "exact")
    assert full.combatants["X"].fates["run_down"] > 0.1
    for name, each in full.combatants.items():
        assert quick.combatants[name].fates == pytest.approx(each.fates, abs=1e-12)


def test_a_record_that_changes_initiative_says_so():
    own, enemy = game_of(table(unit("A"), unit("X"))).field.armies.parts
    for record, charging, first in product(
        [*SPECIAL_RULES.values(), *WEAPONS.values()], (False, True), (False, True)
    ):
        blow = Blow(own, enemy, Situation((0,), charging, first), I=3, contacts=(enemy,))
        record.strike(blow)
        record.touching_enemy_strikes(blow)
        assert blow.I == 3 or record.changes_initiative, record.names.en


def test_ranks_are_left_unclosed_only_once_the_fight_is_over():
    def minds(*contacts, gone=()):
        game = game_of(table(unit("A"), unit("B"), unit("X"), unit("Y"), *contacts))
        battle = Battle(game.field, AfterResults(game.start))
        battle.fleeing |= dict.fromkeys(gone)
        return QuickMoves.minds_the_ranks(battle)

    assert minds(charge("A", "X"))
    assert not minds(charge("A", "X"), gone=[2])
    assert minds(charge("A", "X"), charge("B", "Y"), gone=[2])
    assert minds(charge("A", "X"), charge("Y", "A", "left", round=2), gone=[2])
