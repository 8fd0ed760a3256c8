"""Every unit of one list against every unit of another, charging and charged."""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from fracas.analysis.cells import Cell, Request
from fracas.analysis.runner import Runner
from fracas.core.army import Army
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.scenario import game_of
from fracas.reading.axes import check_cells
from fracas.reading.charge import charge, common_rules


class Entrant(NamedTuple):
    name: str
    points: float | None
    full: int = 1  # of its measure
    formation: Json | None = None  # as it is drawn up, where the game has formations


class Bout(NamedTuple):
    """Its pairs are the first list's unit, then its opponent, whichever of them charges."""

    entrants: tuple[Entrant, Entrant]
    charging: bool  # of the first list's unit
    figures: Json  # as `cells.figures_of` gives them, in which the charger comes first

    @property
    def failed(self) -> bool:
        return "failure" in self.figures

    def _pair(self, key: str) -> list[Any]:
        return list(self.figures[key].values())[:: 1 if self.charging else -1]

    @property
    def wins(self) -> list[float]:
        return self._pair("wins")

    @property
    def points_lost(self) -> list[float | None]:
        """By each, on average: its points, times the share of its measure that it loses."""
        return [
            None if who.points is None else who.points * max(0.0, 1 - outcome["remaining"] / who.full)
            for who, outcome in zip(self.entrants, self._pair("combatants"), strict=True)
        ]

    @property
    def net_points(self) -> float | None:
        lost, destroyed = self.points_lost
        return None if lost is None or destroyed is None else destroyed - lost

    @property
    def points_error(self) -> float:
        """A 95% half-width that covers each of the figures in points."""
        outcomes = zip(self.entrants, self._pair("combatants"), strict=True)
        return float(sum((who.points or 0) * outcome["error"] / who.full for who, outcome in outcomes))

    def row(self) -> Json:
        roles = dict(zip(("unit", "opponent"), self.entrants, strict=True))
        row: Json = {role: who.name for role, who in roles.items()} | {"charging": self.charging}
        for role, who in roles.items():
            row |= {
                f"{key}.{role}": value
                for key, value in {"points": who.points, **(who.formation or {})}.items()
            }
        if self.failed:
            return row | self.figures
        lost, destroyed = self.points_lost
        row |= {f"wins.{role}": chance for role, chance in zip(roles, self.wins, strict=True)}
        row |= {"undecided": self.figures["undecided"], "points_destroyed": destroyed, "points_lost": lost}
        row |= {"points_net": self.net_points, "points_error": self.points_error}
        row |= {key: self.figures[key] for key in ("rounds", "method", "error", "samples")}
        for role, outcome in zip(roles, self._pair("combatants"), strict=True):
            row[f"remaining.{role}"] = outcome["remaining"]
            row |= {f"fates.{role}.{fate}": chance for fate, chance in outcome["fates"].items()}
        return row


@dataclass(frozen=True)
class Tournament:
    armies: tuple[Army, Army]
    request: Request
    bouts: list[Bout]  # by unit, then by opponent; charging, then charged

    @property
    def title(self) -> str:
        return " / ".join(army.name for army in self.armies)

    def entrants(self, army: int) -> list[Entrant]:
        found: dict[str, Entrant] = {}
        for bout in self.bouts:
            entrant = bout.entrants[army]
            if entrant.formation is not None or entrant.name not in found:
                found[entrant.name] = entrant
        return list(found.values())

    def grid(self, charging: bool) -> list[list[Bout]]:
        """A row for each unit, and a column for each opponent."""
        bouts, width = self.bouts[not charging :: 2], len(self.armies[1].recruits)
        return [bouts[first : first + width] for first in range(0, len(bouts), width)]

    @property
    def has_points(self) -> bool:
        return any(not bout.failed and bout.points_lost != [None, None] for bout in self.bouts)

    def rows(self) -> list[Json]:
        return [bout.row() for bout in self.bouts]


def tournament(one: Army, other: Army, runner: Runner) -> Tournament:
    rules = common_rules(one, other)
    check_cells(2 * len(one.recruits) * len(other.recruits))
    bouts: list[Bout] = []
    cells = {}
    for tables, charging in product(product(one.members, other.members), (True, False)):
        order, figures = 1 if charging else -1, {}
        entrants = [Entrant(table["name"], table.get("points")) for table in tables]
        try:
            scenario = charge(rules, tables[::order][0], tables[::order][1])
        except InputError as error:
            figures = {"failure": str(error).replace("\n", "; ")}
        else:
            game = game_of(scenario)
            drawn_up = zip(entrants, game.combatants[::order], game.formations()[::order], strict=True)
            entrants = [
                who._replace(full=each.full, formation=formation) for who, each, formation in drawn_up
            ]
            cells[len(bouts)] = Cell(scenario.to_dict())
        bouts.append(Bout((entrants[0], entrants[1]), charging, figures))
    for place, figures in zip(cells, runner.run(list(cells.values())), strict=True):
        bouts[place] = bouts[place]._replace(figures=figures)
    if all(bout.failed for bout in bouts):
        raise InputError(bouts[0].figures["failure"])
    return Tournament((one, other), runner.request, bouts)
