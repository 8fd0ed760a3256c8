"""A scenario or a fight, as what odds and advice are asked of."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, Literal, NamedTuple

from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import Change, apply_change
from fracas.core.scenario.checked import Scenario, game_of, rules_of
from fracas.core.standpoint import Standpoint
from fracas.core.system import System


class Position(NamedTuple):
    title: str
    rules: System
    standpoint: Standpoint
    # Where it would stand after some changes, which are not kept. Raises InputError.
    changed: Callable[[Sequence[Change]], Standpoint]
    scenario: Scenario | None = None  # if the fight has not begun


class Moment(NamedTuple):
    """One answer or ruling of a fight, and where it left the fight."""

    kind: Literal["roll", "choice", "ruling"]
    round: int
    prompt: Prompt | None
    answer: Any
    after: Standpoint


def with_edits(scenario: Scenario, changes: Sequence[Change]) -> Scenario:
    rules, data = rules_of(scenario), scenario.to_dict()
    for change in changes:
        apply_change(rules, data, deepcopy(change))
    return Scenario(rules, data)


def start_of(scenario: Scenario) -> Position:
    game = game_of(scenario)
    return Position(
        scenario.title,
        rules_of(scenario),
        Standpoint(game, game.start),
        lambda changes: start_of(with_edits(scenario, changes)).standpoint,
        scenario,
    )
