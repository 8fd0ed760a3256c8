"""A checked scenario."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from fracas.core.adventure.game import Adventure
from fracas.core.adventure.model import model_for
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.scenario.normalise import normalise
from fracas.core.scenario.validate import validate
from fracas.core.system import System


class Scenario:
    """A fight or an adventure as it stands before the next roll. `fracas.load` makes one."""

    def __init__(self, rules: System, typed: Mapping[str, Any]) -> None:
        self._rules = rules
        model = model_for(rules, typed)
        self._model: Any = validate(model, normalise(model, typed))
        self._data: Json = self._model.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        self._game = rules.game(self._model) if model is rules.model else Adventure(rules, self._data)

    @property
    def system(self) -> str:
        return self._rules.name

    @property
    def title(self) -> str:
        """Its own title, or else the names of its sides."""
        return self._model.title or " / ".join(self.sides)

    @property
    def sides(self) -> tuple[str, str]:
        return self._game.sides

    def to_dict(self) -> Json:
        """The scenario as a mapping that `fracas.load` accepts."""
        return deepcopy(self._data)

    def __repr__(self) -> str:
        return f"<Scenario {self.system}: {self.title}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self._rules, self._data)


# Functions rather than attributes, since all that a Scenario shows is promised to programs.
def rules_of(scenario: Scenario) -> System:
    return scenario._rules


def game_of(scenario: Scenario) -> Game[Any]:
    return scenario._game


def model_of(scenario: Scenario) -> Any:
    return scenario._model
