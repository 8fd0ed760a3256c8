"""A scenario while it is being set up: where its pieces stand, and what moving one changes.

Every `scenario` here is as a form writes it. It may be unsound, its values may be text as it was typed, and
each of its tables has an `_id`. The methods that edit it do so in place.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.language import _
from fracas.core.plugins.display import Drawing, Point
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import normalise
from fracas.core.scenario.validate import validate

M = TypeVar("M", bound=Model)


class Switch(NamedTuple):
    """A choice about something in the drawing, which is offered under it."""

    key: str
    label: str
    choices: Mapping[str, str]
    chosen: str  # none, if it is a menu of things to do
    side: int | None = None


class Arrangement(NamedTuple):
    drawing: Drawing
    switches: Sequence[Switch] = ()
    hint: str = ""
    step: float = 1  # how far an arrow moves a piece
    can_take_off: bool = False


class Move(NamedTuple):
    piece: str
    by: Point = (0, 0)
    turn: float = 0  # degrees clockwise, about its centre
    is_by_hand: bool = False  # dragged, and so less exact than an arrow's step


class Tabletop:
    """A system that gives none is set up by its form alone."""

    def arrange(self, scenario: Json, game: Game[Any] | None) -> Arrangement | None:
        """`game` is the scenario's, if that is sound."""
        return None

    def move(self, scenario: Json, move: Move) -> str:
        """Gives a sentence about what came of it."""
        raise gone()

    def take_off(self, scenario: Json, piece: str) -> str:
        raise gone()

    def choose(self, scenario: Json, switch: str, choice: str) -> None:
        raise gone()

    def mend(self, scenario: Json) -> list[str]:
        """Puts right what is nearly right in an unsound scenario, and gives a sentence for each change."""
        return []

    def drop(self, table: Json, key: str, choice: str) -> None:
        """Takes out whatever goes with a choice that has been taken out of a list."""

    def may_name(self, key: str, other: Json, is_friend: bool | None) -> bool:
        """Whether a key is offered a combatant. `is_friend` is None for a key that is on neither side."""
        return True


def gone() -> InputError:
    return InputError(_("That part of the form has been removed."))


def without_ids(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_ids(each) for key, each in value.items() if key != "_id"}
    return [without_ids(each) for each in value] if isinstance(value, list) else value


def if_sound(model: type[M], table: Json) -> M | None:
    try:
        return validate(model, normalise(model, without_ids(table)))
    except InputError:
        return None


def as_far_as_sound(model: type[M], table: Json, keys: str, stand_in: Json) -> M:
    """A stand-in that is sound, with each of the table's `keys` that leaves it so."""
    for key in filter(table.__contains__, keys.split()):
        if if_sound(model, tried := stand_in | {key: table[key]}):
            stand_in = tried
    found = if_sound(model, stand_in)
    assert found
    return found
