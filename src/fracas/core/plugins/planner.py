"""A system's part in deploying an army and in planning a battle. Units are tables, as a list gives them."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.game import Game, S
from fracas.core.language import _


class ScoredGame(Game[S]):
    """Each of its standings gives the victory points given up, in place of what remains.

    Its report gives those that each side gives up beyond its combatants', as `other_points`, and the
    chance that the first charge is `made`.
    """

    @abstractmethod
    def size(self) -> int:
        """About what exact odds cost, counted in ways in which the losses can fall."""

    @abstractmethod
    def stakes(self, side: int) -> int:
        """The most that it can give up."""


class Planner:
    """This base is for a game with no characters to place, no frontages and no victory points."""

    has_victory_points = False
    frontage_key = ""
    friend_keys: tuple[str, ...] = ()  # those whose value is the name of another unit of its list
    flank = ""  # the face that the second of two chargers takes

    def marks(self, unit: Json) -> Json:
        """What tells it from another of the same name: numbers, or words parted by commas."""
        return {"points": unit["points"]} if "points" in unit else {}

    def choices(self, unit: Json) -> Mapping[str, Sequence[str]]:
        """The keys whose values it picks from what it carries, each with the one in use first."""
        return {}

    def is_character(self, unit: Json) -> bool:
        return False

    def can_charge(self, unit: Json) -> bool:
        return True

    def check_joining(self, unit: Json, characters: Sequence[Json]) -> None:
        """Raises InputError if the rules keep any of them out of it."""

    def suits(self, unit: Json, characters: Sequence[Json]) -> bool:
        """Whether they may all join it, and a player would think of it for the last of them."""
        return False

    def propose(self, units: Sequence[Json], alone: Collection[str]) -> list[Json]:
        """For each, values for the keys that its list leaves open. Those named in `alone` join nobody."""
        return [{} for _unit in units]

    def frontages(self, unit: Json, characters: Sequence[Json]) -> list[int]:
        """Those that are worth trying."""
        return []

    def approach(self, scenario: Json, declared: bool, distance: str | None) -> Json:
        """The scenario of some charges, but with them only declared, or made from that far away."""
        raise InputError(_("{value} makes no sense here", value="--declared" if declared else "--distance"))

    def scored(self, scenario: Any) -> ScoredGame[Any]:
        """The game of a scenario's model, if it has victory points."""
        raise NotImplementedError

    def scoring_notes(self, units: Sequence[Json]) -> list[str]:
        """How victory points are counted, and what that takes for granted of these units."""
        return []
