"""A gamebook fight's set-up, which never changes, and its state, which does."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from fracas.core.game import Ending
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

    @classmethod
    def of(cls, place: int, side: int, sheet: scenario.Fighter, skill_lost: int) -> "Fighter":
        skill = sheet.skill - skill_lost - NON_COMBATANT_PENALTY * sheet.non_combatant
        return cls(place, side, sheet.name, skill, sheet)


class Engagement(NamedTuple):
    """One fighter against one or more. In a plain pair, the lone fighter is the party's."""

    lone: int
    opponents: tuple[int, ...]


class Marks(NamedTuple):
    """What the special rules of G7 remember of a fighter. Each stays 0 unless a rule reads it."""

    skill_lost: int = 0
    wins: int = 0
    wins_in_a_row: int = 0
    stops_fight: bool = False


class State(NamedTuple):
    stamina: tuple[int, ...]  # or a ship's shields
    luck: tuple[int, ...]
    marks: tuple[Marks, ...]  # empty if no rule reads them
    engagements: tuple[Engagement, ...]
    out: frozenset[int]  # stunned fighters and destroyed ships
    turn: int  # which engagement or shot is next
    round: int  # rounds fought, counted only as far as a rule needs
    end: Ending | None


def changed(values: tuple[T, ...], place: int, value: T) -> tuple[T, ...]:
    return (*values[:place], value, *values[place + 1 :])
