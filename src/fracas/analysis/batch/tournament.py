"""Every unit of one list against every unit of another, charging and charged."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from fracas.analysis.batch.runner import Runner
from fracas.analysis.batch.tasks import Request, Task
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.army import Army
from fracas.core.scenario.checked import Scenario, game_of
from fracas.reading.axes import check_cells
from fracas.reading.charge import Party, charge_data, common_rules


class Entrant(NamedTuple):
    name: str
    points: float | None
    full: int = 1  # of its measure
    formation: Json | None = None  # as it is drawn up, where the game has formations
    joiners: tuple["Entrant", ...] = ()

    @property
    def company(self) -> tuple["Entrant", ...]:
        return self, *self.joiners

    @property
    def total_points(self) -> float | None:
        """With those who have joined it."""
        points = [each.points for each in self.company]
        return None if None in points else sum(filter(None, points))


class Bout(NamedTuple):
    """Its pairs are the first list's unit, then its opponent, whichever of them charges."""

    entrants: tuple[Entrant, Entrant]
    charging: bool  # of the first list's unit
    figures: Json  # as `tasks.run_task` gives them, in which the charger comes first

    @property
    def failed(self) -> bool:
        return "failure" in self.figures

    @property
    def wins(self) -> list[float]:
        return list(self.figures["wins"].values())[:: 1 if self.charging else -1]

    def _outcomes(self, side: int) -> list[tuple[Entrant, Json]]:
        """Of an entrant and then its joiners."""
        company, outcomes = self.entrants[side].company, list(self.figures["combatants"].values())
        charges = self.charging == (side == 0)
        own = outcomes[: len(company)] if charges else outcomes[-len(company) :]
        return list(zip(company, own, strict=True))

    def _points_lost(self, side: int) -> float | None:
        if self.entrants[side].total_points is None:
            return None
        return sum(
            (who.points or 0) * max(0.0, 1 - float(outcome["remaining"]) / who.full)
            for who, outcome in self._outcomes(side)
        )

    @property
    def points_lost(self) -> list[float | None]:
        """By each and its joiners, on average: their points, times the share of their measure lost."""
        return [self._points_lost(0), self._points_lost(1)]

    @property
    def net_points(self) -> float | None:
        lost, destroyed = self.points_lost
        return None if lost is None or destroyed is None else destroyed - lost

    @property
    def points_error(self) -> float:
        """A 95% half-width that covers each of the figures in points."""
        outcomes = self._outcomes(0) + self._outcomes(1)
        return float(sum((who.points or 0) * outcome["error"] / who.full for who, outcome in outcomes))

    def row(self) -> Json:
        roles = dict(zip(("unit", "opponent"), self.entrants, strict=True))
        row: Json = {role: who.name for role, who in roles.items()} | {"charging": self.charging}
        for role, who in roles.items():
            facts = {"points": who.total_points, **(who.formation or {})}
            row |= {f"{key}.{role}": value for key, value in facts.items()}
        if self.failed:
            return row | self.figures
        lost, destroyed = self.points_lost
        row |= {f"wins.{role}": chance for role, chance in zip(roles, self.wins, strict=True)}
        row |= {"undecided": self.figures["undecided"], "points_destroyed": destroyed, "points_lost": lost}
        row |= {"points_net": self.net_points, "points_error": self.points_error}
        row |= {key: self.figures[key] for key in ("rounds", "method", "error", "samples")}
        for side, role in enumerate(roles):
            _who, outcome = self._outcomes(side)[0]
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
    tasks = {}
    companies = [[[table, *army.joiners(table["name"])] for table in army.members] for army in (one, other)]
    for pair, charging in product(product(*companies), (True, False)):
        order, figures = 1 if charging else -1, {}
        charger, target = pair[::order]
        everyone = [Entrant(table["name"], table.get("points")) for table in (*charger, *target)]
        try:
            scenario = Scenario(
                rules, charge_data(rules, [Party(charger[0], charger[1:])], Party(target[0], target[1:]))
            )
        except InputError as error:
            figures = {"failure": str(error).replace("\n", "; ")}
        else:
            game = game_of(scenario)
            drawn_up = zip(everyone, game.combatants, game.formations(), strict=True)
            everyone = [who._replace(full=each.full, formation=shape) for who, each, shape in drawn_up]
            tasks[len(bouts)] = Task(scenario.to_dict())
        sides = everyone[: len(charger)], everyone[len(charger) :]
        entrants = [host._replace(joiners=tuple(joiners)) for host, *joiners in sides[::order]]
        bouts.append(Bout((entrants[0], entrants[1]), charging, figures))
    for place, figures in zip(tasks, runner.run(list(tasks.values())), strict=True):
        bouts[place] = bouts[place]._replace(figures=figures)
    if all(bout.failed for bout in bouts):
        raise InputError(bouts[0].figures["failure"])
    return Tournament((one, other), runner.request, bouts)
