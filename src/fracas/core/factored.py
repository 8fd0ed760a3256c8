"""A fight taken apart, so that best play can be solved over whole arrays of states at once.

It suits a game whose dice do not depend on anyone's wounds. A state is then a *lineup* (who is alive, and who
fights whom) and some *gauges*, which only ever fall. Gauge n is the measure of combatant n, who is dead at 0.
Each method runs the game's own rules.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from fracas.core.table import Table

Gauges = tuple[int, ...]


class Effect(NamedTuple):
    """Something that the dice brought about, such as a blow, before it is set against the gauges."""

    what: Hashable
    gauges: tuple[int, ...]  # all that it reads or changes
    holds_a_choice: bool


class Factored(ABC):
    owners: tuple[int, ...]  # the combatant that each gauge belongs to

    @abstractmethod
    def split(self, state: Any) -> tuple[Any, int | None, Gauges]:
        """The lineup, the place of the next action (None between rounds), and the gauges."""

    @abstractmethod
    def cast(self, lineup: Any) -> Sequence[int]:
        """The combatants that are in it."""

    @abstractmethod
    def open(self, table: Table, lineup: Any) -> Any:
        """The lineup in which the round is fought."""

    @abstractmethod
    def actions(self, lineup: Any) -> Sequence[Hashable]: ...

    @abstractmethod
    def act(self, table: Table, action: Any, bring_about: Callable[[Effect], None]) -> None: ...

    @abstractmethod
    def apply(self, table: Table, effect: Effect, gauges: Gauges) -> Gauges: ...

    @abstractmethod
    def close(self, lineup: Any, gauges: Gauges) -> Any:
        """The state as the round ends. Its lineup and its ending depend only on who is dead."""
