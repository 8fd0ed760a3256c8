"""A table of tactics for each encounter of an adventure, which comes near to best play and fits on a card."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from fracas.analysis.adventures import has_kernel, solver_of
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import Progress, compute_odds
from fracas.core.adventure.game import Adventure
from fracas.core.adventure.sheet import Sheet
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.kernel import TooLarge
from fracas.core.position import GameState, Position, start_of
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import find


@dataclass(frozen=True)
class Guide:
    tactics: dict[str, Json]  # by encounter
    rows: list[list[str]]  # the headings first, in the user's language
    notes: list[str]
    # The exact chance to finish: under best play, by this table, and by the scenario's own tactics.
    best: float
    by_table: float
    by_tactics: float
    is_optimal: bool

    def to_dict(self) -> Json:
        return {
            "encounters": [{"name": name, "tactics": tactics} for name, tactics in self.tactics.items()],
            "win": {"best": self.best, "table": self.by_table, "tactics": self.by_tactics},
            "play": "optimal" if self.is_optimal else "best_tactics",
        }


def is_a_run(game: Game[Any]) -> bool:
    return isinstance(game, Adventure) and not game.setup.is_single


def guide_of(position: Position, method: str = "auto", progress: Progress | None = None) -> Guide | None:
    """For the rest of the run, from the last point that a scenario can give. None if it cannot be solved."""
    rules, (game, state, _finish_step) = position.rules, position.game_state
    if not (is_a_run(game) and has_kernel(game)) or method == "sampled" or game.ending(state):
        return None
    data = _snapshot(position)
    start = start_of(Scenario(rules, data)).game_state
    with suppress(OverBudget, TooLarge):
        solver = solver_of(start.game, method == "exact", progress and partial(progress, "best"))
        if not solver or not (
            starts := {each: mass for each, mass in solver.starts(start, True).items() if not each.end}
        ):
            return None
        best, overrides = solver.kernel.guide(starts)
        adventure = solver.adventure

        def chance(game_state: GameState) -> float:
            return compute_odds(rules.name, game_state, None, "exact", progress=progress).wins[game.sides[0]]

        by_table = chance(start_of(Scenario(rules, _following(data, rules.members, overrides))).game_state)
        rows, notes = adventure.rules.guide_rows(adventure, overrides)
        tactics = {
            adventure.encounters[place].name: Sheet().overridden(each)["tactics"]
            for place, each in overrides.items()
        }
        note = solver.note()
        return Guide(tactics, rows, [*notes, *filter(None, [note])], best, by_table, chance(start), not note)
    return None


def _snapshot(position: Position) -> Json:
    game, state, _finish_step = position.game_state
    if position.scenario:
        return position.scenario.to_dict()
    return game.snapshot(state) | {"rounds_fought": position.rounds_fought}


def _following(data: Json, members: str, overrides: dict[int, Json]) -> Json:
    """The adventure with a lone hero who has just those tactics in each encounter."""
    data = deepcopy(data)
    hero = data["side"][0][members][0]
    aside: Json = next(
        (each for each in data.get("set_aside", {}).get("party", ()) if each["name"] == hero["name"]), {}
    )
    dropped = {"tactics": dict.fromkeys(next(iter(overrides.values()))["tactics"])}
    for table in (hero, aside):
        table |= Sheet(table).overridden(dropped) if "tactics" in table else {}
    for place, override in overrides.items():
        if place == data.get("encounters_done", 0) and "set_aside" in data:  # the fight in hand
            data["set_aside"]["party"] = [{"name": hero["name"], "tactics": hero.get("tactics", {})} | aside]
            hero |= Sheet(hero).overridden(override)
            continue
        encounter = data["encounter"][place]
        own = next(
            (each for each in encounter.get("party", ()) if find(each["name"], [hero["name"]])),
            {"name": hero["name"]},
        )
        encounter["party"] = [Sheet(own).overridden(override)]
    return data
