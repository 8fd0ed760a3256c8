"""A system's part in deploying an army and in planning a battle. Units are tables, as a list gives them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from fracas.core.events import Json
from fracas.core.game import Game


class Planner:
    """This base is for a game with no characters to place, no frontages and no victory points."""

    has_victory_points = False
    frontage_key = ""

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

    def scored(self, scenario: Any) -> Game[Any]:
        """The game of a scenario's model, but each standing gives the victory points given up.

        Its report gives those that each side gives up beyond its combatants', as `other_points`.
        """
        raise NotImplementedError

    def size(self, game: Any) -> int:
        """The ways in which the losses can fall in such a game, which is about what exact odds cost."""
        raise NotImplementedError

    def scoring_notes(self, units: Sequence[Json]) -> list[str]:
        """How victory points are counted, and what that takes for granted of these units."""
        return []
