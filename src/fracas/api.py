"""The public functions and classes. `fracas` itself exports them."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from fracas.analysis.advice.best_odds import odds_of
from fracas.analysis.result import Odds
from fracas.core.errors import InputError
from fracas.core.events import Event, Json
from fracas.core.language import _
from fracas.core.position import Position, start_of
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.checked import Scenario
from fracas.reading import scenarios
from fracas.reading.packs import Source, packs_in
from fracas.referee.history import position_of
from fracas.referee.referee import Referee


def load(
    source: str | os.PathLike[str] | Mapping[str, Any],
    *,
    changes: Iterable[str] = (),
    packs: Source | Iterable[Source] = (),
) -> Scenario:
    """Reads a TOML or JSON file, a bundled example or a mapping, as with `--set` and `--pack`."""
    with packs_in(packs):
        loaded = scenarios.load(source)
        return scenarios.with_changes(loaded, [changes] if isinstance(changes, str) else changes)


def import_army(source: str | os.PathLike[str] | bytes, *, packs: Source | Iterable[Source] = ()) -> Json:
    """What `fracas import --json` gives for a file, by its path or its bytes."""
    from fracas.reading.armies import open_army, read_army

    if not isinstance(source, str | os.PathLike | bytes):
        raise InputError(_("{value} makes no sense here", value=type(source).__name__))
    with packs_in(packs):
        return (read_army(source) if isinstance(source, bytes) else open_army(source)).to_dict()


def odds(
    scenario: "Scenario | Fight",
    rounds: int | None = None,
    method: str = "auto",
    best: bool = False,
    *,
    samples: int | None = None,
    seed: int | None = None,
) -> Odds:
    """The odds of a scenario, or of a fight from where it stands: to the end, or for some rounds.

    With `best`, the first side makes the choices that give it the best chance to win.
    """
    return odds_of(_position(scenario), rounds, method, bool(best), samples, seed)


def _position(source: "Scenario | Fight") -> Position:
    return position_of(source._referee) if isinstance(source, Fight) else start_of(_scenario(source))


def _scenario(source: object) -> Scenario:
    if not isinstance(source, Scenario):
        raise InputError(_("a scenario is needed here; fracas.load makes one"))
    return source


class Fight:
    """A refereed fight. It waits at each roll and each choice, and a refused answer changes nothing."""

    def __init__(self, scenario: Scenario, seed: int | None = None, *, rounds: int | None = None) -> None:
        self._referee = Referee(_scenario(scenario), seed, rounds)

    @property
    def seed(self) -> int:
        return self._referee.seed

    @property
    def pending(self) -> Prompt | None:
        """The roll or choice that the fight needs next; None once it is over."""
        return self._referee.pending

    @property
    def events(self) -> list[Event]:
        return deepcopy(self._referee.events)

    @property
    def state(self) -> Json:
        return deepcopy(self._referee.state)

    def answer(self, answer: object = None) -> None:
        """Gives dice or an option. With neither, the seeded dice roll or the tactic chooses."""
        self._referee.answer(answer)

    def run(self, *, choices: bool = True) -> None:
        """Lets the seeded dice and the tactics finish the fight, or go on to the next choice."""
        self._referee.run(lambda prompt: choices or prompt.kind == "roll")

    def set(self, *changes: str) -> None:
        """A game master's ruling, such as `"Captain.stamina=12"`."""
        self._referee.change([read_change(text) for text in changes])

    def overrule(self, figure: str, value: int | str, who: str | None = None) -> None:
        """A game master's value for one of the figures in `pending.data["figures"]`."""
        self._referee.overrule(figure, value, who)

    def undo(self) -> None:
        """Takes back the last call that changed the fight."""
        self._referee.undo()

    def redo(self) -> None:
        self._referee.redo()

    def to_dict(self) -> Json:
        """The whole fight, as `fracas export` writes it."""
        return deepcopy(self._referee.record())

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Fight":
        fight = cls.__new__(cls)
        fight._referee = Referee.from_record(deepcopy(dict(saved)) if isinstance(saved, Mapping) else saved)
        return fight
