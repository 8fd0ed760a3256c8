"""A rule system: what ties together its scenario, its game, its words and its importer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fracas.core.adventure.rules import AdventureRules
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.plugins.display import Display
from fracas.core.plugins.importer import Importer
from fracas.core.plugins.planner import Planner
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model, ScenarioModel


class Plan(NamedTuple):
    """A decision made before the fight. Each option is a scenario, and `prompt.default` the one given."""

    prompt: Prompt
    scenarios: Mapping[str, Json]


@dataclass(frozen=True, eq=False)
class System:
    """One game, as the entry point group `fracas.systems` lists it."""

    name: str
    model: type[ScenarioModel]
    game: Callable[[Any], Game[Any]]
    words: Words
    folder: Path  # holds starter.toml and examples/
    members: str  # the key under which a side lists its combatants
    # Each full value, with the key that counts what is lost of it. A game master sets what is left.
    gauges: Mapping[str, str] = field(default_factory=dict)
    passing_keys: frozenset[str] = frozenset()  # of a combatant: not carried into the next fight
    copies_key: str | None = None  # of a combatant: it stands for that many, as Pirate, Pirate 2 and so on
    surviving_fates: frozenset[str] = frozenset({"standing"})
    # Options that keep a fight saved in format 1 as it was played, where a default has changed since.
    format_1_options: Json = field(default_factory=dict)
    display: Display = field(default_factory=Display)
    largest_die: int = 6
    played_sides: tuple[int, ...] = (0, 1)  # whose choices the referee asks for, unless told otherwise
    # By a choice's purpose: the fates whose chances advice always shows for whoever chooses.
    stakes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    plans: Callable[[Any, int], Sequence[Plan]] | None = None  # of a scenario's model, for one side
    importer: Callable[[type[Model]], Importer] = Importer  # given the model of one combatant
    planner: Callable[[], Planner] = Planner
    adventures: type[AdventureRules] | None = None  # if it has them; the base class may do
