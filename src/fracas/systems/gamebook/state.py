"""A gamebook fight's set-up, which never changes, and its state, which does."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from fracas.core.game import Ending
from fracas.core.table import Table
from fracas.systems.gamebook import scenario

T = TypeVar("T")

PARTY, ENEMY = 0, 1
BETWEEN_ROUNDS = -1
NON_COMBATANT_PENALTY = 3


@dataclass(frozen=True, eq=False, slots=True)
class Fighter:
    """Compared by identity, which makes it a cheap argument for merged rules."""

    place: int  # in listed order, the party first
    side: int
    name: str
    skill: int  # as it counts in this fight
    sheet: scenario.Fighter
    bonus: int  # to Attack Strength, in this round

    @classmethod
    def of(
        cls, place: int, side: int, sheet: scenario.Fighter, skill_lost: int, is_early: bool = False
    ) -> "Fighter":
        skill = sheet.skill - skill_lost - (NON_COMBATANT_PENALTY if sheet.non_combatant else 0)
        return cls(place, side, sheet.name, skill, sheet, sheet.attack_bonus + sheet.early_bonus * is_early)


class Engagement(NamedTuple):
    """One fighter against one or more. In a plain pair, the lone fighter is the party's."""

    lone: int
    opponents: tuple[int, ...]

    @property
    def members(self) -> tuple[int, ...]:
        return self.lone, *self.opponents


class Attack(NamedTuple):
    strength: int
    fatal: bool  # its dice kill outright (G7)
    damage: int | None = None  # if its dice say what a wound costs (G7)


class Blow(NamedTuple):
    kind: Literal["wound", "kill", "stop", "damage_each_round"]
    striker: int
    victim: int
    damage: int | None = None  # if the attack dice have said what it costs


class Counters(NamedTuple):
    """What the special rules of G7 remember of a fighter. Each stays 0 unless a rule reads it."""

    skill_lost: int = 0
    wins: int = 0
    wins_in_a_row: int = 0
    stops_fight: bool = False
    losses: int = 0  # the wounds that he has taken


class State(NamedTuple):
    stamina: tuple[int, ...]  # or a ship's shields
    luck: tuple[int, ...]
    counters: tuple[Counters, ...]  # empty if no rule reads them
    engagements: tuple[Engagement, ...]
    out: frozenset[int]  # stunned fighters and destroyed ships
    turn: int  # which engagement or shot is next
    round: int  # rounds fought, counted only as far as a rule needs
    end: Ending | None = None


class MutableState:
    """The stamina, Luck and counters of a state, while one step changes them."""

    def __init__(self, table: Table, state: State) -> None:
        self.table, self.start = table, state
        self.stamina, self.luck, self.counters = list(state.stamina), state.luck, state.counters
        table.expose(self.state, self.amend)

    def state(self, turn: int | None = None) -> State:
        was, turn = self.start, self.start.turn if turn is None else turn
        return State(tuple(self.stamina), self.luck, self.counters, was.engagements, was.out, turn, was.round)

    def amend(self, ruled: State) -> None:
        self.stamina, self.luck = list(ruled.stamina), ruled.luck

    def lose(self, victim: Fighter, damage: int) -> None:
        was = self.stamina[victim.place]
        left = self.stamina[victim.place] = max(0, was - damage)
        self.table.tell("wound", who=victim.name, damage=damage, was=was, remaining=left)

    def left(self, fighter: Fighter, score: str) -> int:
        if score == "skill":
            return fighter.sheet.skill - self.counters[fighter.place].skill_lost
        return (self.luck if score == "luck" else self.stamina)[fighter.place]

    def put(self, fighter: Fighter, score: str, left: int) -> None:
        if score == "skill":
            self.count(fighter, skill_lost=fighter.sheet.skill - left)
        elif score == "luck":
            self.luck = changed(self.luck, fighter.place, left)
        else:
            self.stamina[fighter.place] = left

    def count(self, fighter: Fighter, **values: Any) -> None:
        self.counters = changed(self.counters, fighter.place, self.counters[fighter.place]._replace(**values))


def changed(values: tuple[T, ...], place: int, value: T) -> tuple[T, ...]:
    return (*values[:place], value, *values[place + 1 :])
