"""A battle plan and a deployment as data."""

from typing import Literal

from fracas.analysis.plan.matchups import Result
from fracas.analysis.plan.matrix import Matrix, cost_of, parties_of
from fracas.analysis.plan.options import Comparison
from fracas.analysis.plan.plan import BattlePlan
from fracas.core.events import Json
from fracas.core.plugins.army import Army
from fracas.reading.deployments import proposed_keys
from fracas.service.models import Method, Shape
from fracas.wording.plans import plan_notes, warnings_of


class DeployedUnit(Shape):
    name: str
    characters: list[str]
    frontage: int | None
    points: float  # with its characters
    proposed: dict[str, list[str]]  # by its name or a character's: the keys that are not the player's
    left_out: list[str]


class Deployment(Shape):
    name: str
    units: list[DeployedUnit]


class Fight(Shape):
    """From the first army's side. One that failed has no figures."""

    unit: str
    partner: str | None = None  # a second charger
    partner_face: str | None = None
    opponent: str
    charging: bool
    points_net: float | None = None
    points_error: float | None = None
    points_won: float | None = None
    points_lost: float | None = None
    wins: float | None = None
    loses: float | None = None
    undecided: float | None = None
    made: float | None = None
    rounds: float | None = None
    method: Method | None = None
    error: float | None = None
    samples: int | None = None
    failure: str | None = None


class UnitAdvice(Shape):
    unit: str
    targets: list[str]
    dangers: list[str]


class Unbeaten(Shape):
    opponent: str
    beaten: bool  # by the first of the pairs
    alone: Fight
    pairs: list[Fight]
    side_by_side: Fight | None


class Option(Shape):
    value: str | int
    points_net: float
    points_error: float


class Choice(Shape):
    name: str
    now: str | int | None
    best: str | int
    verdict: Literal["change", "keep"]
    against: list[str]
    options: list[Option]


class Plan(Shape):
    system: str
    armies: list[Deployment]
    seed: int
    rows: list[Fight]
    charges: list[Fight]
    units: list[UnitAdvice]
    unbeaten: list[Unbeaten]
    characters: list[Choice]
    frontages: list[Choice]
    warnings: list[str]
    assumptions: list[str]


def deployment_of(army: Army) -> Deployment:
    proposed = {each.table["name"]: proposed_keys(each) for each in army.recruits}
    units = [
        DeployedUnit(
            name=party.names[0],
            characters=party.names[1:],
            frontage=party.unit.get(army.rules.planner().frontage_key),
            points=cost_of(party),
            proposed={name: proposed[name] for name in party.names if proposed[name]},
            left_out=list(dict.fromkeys(name for each in party.tables for name in each.get("left_out", ()))),
        )
        for party in parties_of(army)
    ]
    return Deployment(name=army.name, units=units)


def _row(result: Result) -> Json:
    (unit, *partners), enemy, charging = result.matchup
    row: Json = {"unit": unit.names[0], "opponent": enemy.names[0], "charging": charging}
    for each in partners:
        row |= {"partner": each.names[0], "partner_face": each.face}
    if result.failed:
        return row | result.figures
    row |= {"points_net": result.net, "points_error": result.margin}
    row |= {"points_won": result.points_won, "points_lost": result.points_lost}
    row |= {"wins": result.wins[0], "loses": result.wins[1]}
    return row | {
        key: result.figures[key] for key in ("undecided", "made", "rounds", "method", "error", "samples")
    }


def rows_of(matrix: Matrix) -> list[Json]:
    """One for each cell, for a spreadsheet."""
    return [_row(each) for each in matrix.results]


def _choice(found: Comparison) -> Choice:
    return Choice(
        name=found.subject.names[0],
        now=found.now,
        best=found.options[0].value,
        verdict="change" if found.is_worth_changing else "keep",
        against=[each.names[0] for each in found.enemies],
        options=[
            Option(value=each.value, points_net=each.net, points_error=each.margin) for each in found.options
        ],
    )


def document_of(plan: BattlePlan) -> Plan:
    matrix = plan.matrix

    def enemies(results: list[Result]) -> list[str]:
        return [each.matchup.enemy.names[0] for each in results]

    units = [
        UnitAdvice(unit=each.names[0], targets=enemies(matrix.targets(n)), dangers=enemies(matrix.dangers(n)))
        for n, each in enumerate(matrix.ours)
    ]
    unbeaten = [
        Unbeaten.of(
            opponent=each.enemy.names[0],
            beaten=any(pair.beats for pair in each.tried),
            alone=_row(each.alone),
            pairs=[_row(pair) for pair in each.tried],
            side_by_side=_row(each.side_by_side) if each.side_by_side else None,
        )
        for each in plan.pairings
    ]
    return Plan.of(
        system=matrix.armies[0].rules.name,
        armies=[deployment_of(each) for each in matrix.armies],
        seed=matrix.request.seed or 0,
        rows=rows_of(matrix),
        charges=[_row(each) for each in matrix.best_charges()],
        units=units,
        unbeaten=unbeaten,
        characters=[_choice(each) for each in plan.places],
        frontages=[_choice(each) for each in plan.frontages],
        warnings=warnings_of(matrix.armies, None),
        assumptions=plan_notes(matrix),
    )
