"""A fight between two steps, and what a game master's change makes of it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.game import MOST_ROUNDS, Ending, Game
from fracas.core.language import _
from fracas.core.scenario.changes import Change, Target, apply_change, target_of
from fracas.core.scenario.checked import Scenario, game_of
from fracas.core.system import System
from fracas.referee.table import Figure


@dataclass(frozen=True)
class Checkpoint:
    """A state, with its round and how far the journal and the events had got, so that play can resume."""

    rules: System
    game: Game[Any]
    state: Any
    round: int  # the round in hand, or the one just fought
    cursor: int  # journal entries taken in
    events: int  # events told
    figures: tuple[Figure, ...] = ()  # those since the last answer
    earlier: int = 0  # the rounds of an adventure's earlier fights, since each fight counts its own

    @property
    def between_rounds(self) -> bool:
        return self.game.between_rounds(self.state)

    @property
    def between_fights(self) -> bool:
        return self.game.between_fights(self.state)

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.game.combatants_in(self.state)}

    @property
    def ending(self) -> Ending | None:
        ending = self.game.ending(self.state)
        if ending is None and self.round >= MOST_ROUNDS and self.between_rounds:
            return Ending(None, "too_long")
        return ending

    @property
    def standing(self) -> Sequence[tuple[str, int]]:
        return self.game.standing(self.state)

    @cached_property
    def snapshot(self) -> Json:
        ending = self.ending
        fought = self.round - (ending.before_round if ending else not self.between_rounds)
        return self.game.snapshot(self.state) | {
            "rounds_fought": 0 if self.between_fights else max(0, fought)
        }

    def partway(self, state: Any) -> "Checkpoint":
        """With the state that the step from here has got to so far."""
        opened = self.between_rounds and not self.game.between_rounds(state)
        return replace(self, state=state, round=self.round + opened)

    def values_at(self, paths: Iterable[tuple[str, ...]]) -> list[Any]:
        data = deepcopy(self.snapshot)
        return [self.value_of(target_of(self.rules, data, path, what_is_left=True)) for path in paths]

    def value_of(self, target: Target) -> Any:
        """A scenario leaves out what lasts only for a round, such as actions, and the view has it."""
        if (value := target.value()) is None and len(target.keys) == 1:
            return self.view()["combatants"].get(target.owner, {}).get(target.key)
        return value

    def changed(self, changes: Sequence[Change], from_outside: bool = False) -> "Checkpoint":
        """Raises InputError if the result is no sound scenario. Losses `from_outside` do not score."""
        data = deepcopy(self.snapshot)
        for change in changes:
            apply_change(self.rules, data, deepcopy(change), what_is_left=True)
        self.game.reconcile(self.snapshot, data)
        for key in ("system", "rounds_fought", "encounters_done", "opposition"):
            if data.get(key) != self.snapshot.get(key):
                raise InputError(_("{key} cannot change during a fight", key=key))
        game = game_of(Scenario(self.rules, data))
        if not self.names <= _names_in(self.rules, data) | {each.name for each in game.combatants}:
            raise InputError(_("nobody can be renamed or removed during a fight"))
        if self.between_rounds or self.between_fights:
            return replace(self, game=game, state=game.start)
        carry_on = game.carry_on_unscored if from_outside else game.carry_on
        return replace(self, game=game, state=carry_on(self.game, self.state))

    def view(self) -> Json:
        """The documented view of the fight's state."""
        game, ending = self.game, self.ending
        whole, details = game.details(self.state)
        combatants = {
            each.name: {
                "side": game.sides[each.side],
                "fate": fate,
                "remaining": remaining,
                "measure": each.measure,
                "full": each.full,
                **more,
            }
            for each, (fate, remaining), more in zip(
                game.combatants_in(self.state), self.standing, details, strict=True
            )
        }
        return {
            "finished": ending is not None,
            "winner": None if ending is None or ending.winner is None else game.sides[ending.winner],
            "reason": ending and ending.reason,
            "round": self.round,
            "combatants": combatants,
            **whole,
        }


def _names_in(rules: System, data: Json) -> set[str]:
    """In an adventure's scenario: the enemies whom it is fighting are not among its own combatants."""
    return {each["name"] for side in data["side"] for each in side[rules.members] if "encounter" in data}
