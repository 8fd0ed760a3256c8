"""A fight between two steps, and what a game master's change makes of it."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from fracas.core.changes import Change, apply_change
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario import Scenario, game_of
from fracas.core.system import MOST_ROUNDS, Ending, Game, System
from fracas.referee.table import Figure


@dataclass(frozen=True)
class Frame:
    game: Game[Any]
    state: Any
    round: int  # the round in hand, or the one just fought
    position: int  # journal entries taken in
    events: int  # events told
    figures: tuple[Figure, ...] = ()  # those since the last answer, still open to a ruling

    @property
    def between_rounds(self) -> bool:
        return self.game.between_rounds(self.state)

    @property
    def ending(self) -> Ending | None:
        ending = self.game.ending(self.state)
        if ending is None and self.round >= MOST_ROUNDS and self.between_rounds:
            return Ending(None, "too_long")
        return ending

    @cached_property
    def snapshot(self) -> Json:
        ending = self.ending
        fought = self.round - (ending.before_round if ending else not self.between_rounds)
        return self.game.snapshot(self.state) | {"rounds_fought": max(0, fought)}

    def changed(self, rules: System, edits: Sequence[Json]) -> "Frame":
        """Raises InputError if the result is no sound scenario."""
        data = deepcopy(self.snapshot)
        for edit in edits:
            change = Change(tuple(edit["path"]), deepcopy(edit["value"]), edit.get("adds", False))
            apply_change(rules, data, change, what_is_left=True)
        for key in ("system", "rounds_fought"):
            if data[key] != self.snapshot[key]:
                raise InputError(_("{key} cannot change during a fight", key=key))
        game = game_of(Scenario(rules, data))
        if not {each.name for each in self.game.combatants} <= {each.name for each in game.combatants}:
            raise InputError(_("nobody can be renamed or removed during a fight"))
        state = game.start if self.between_rounds else game.carry_on(self.game, self.state)
        return replace(self, game=game, state=state, figures=())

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
                game.combatants, game.standing(self.state), details, strict=True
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
