"""Sweeps as text."""

from collections.abc import Sequence

from fracas.analysis.batch.sweep import BreakEven, Point, Sweep
from fracas.analysis.batch.tasks import Request
from fracas.core.events import Json
from fracas.core.language import _, decimal, short_number
from fracas.reading.axes import Axis
from fracas.wording.chances import percent, points_up, sampled_percent
from fracas.wording.spreadsheets import as_text


def setting(axes: Sequence[Axis], place: Sequence[int]) -> str:
    return ", ".join(f"{axis.name} = {as_text(axis.values[n])}" for axis, n in zip(axes, place, strict=True))


def chance_of(figures: Json, chance: float) -> str:
    """One chance of a cell."""
    if figures["samples"]:
        return sampled_percent(chance, dict(figures["worth"])[chance])
    outcomes = sum(map(bool, (*figures["wins"].values(), figures["undecided"])))
    return percent(chance, certain=not figures["error"] and (chance == 0 or outcomes == 1))


def method_note(cells: Sequence[Json], request: Request) -> str:
    sound = [each for each in cells if "failure" not in each]
    sampled = [each for each in sound if each["samples"]]
    notes = [_("Exact odds.")]
    if sampled:
        notes = [
            _(
                "Sampled odds in {count} of {all} fights, with seed {seed}: within {error} points, 95% sure.",
                count=len(sampled),
                all=len(sound),
                seed=request.seed or 0,
                error=decimal(points_up(max(each["error"] for each in sampled))),
            )
        ]
    if request.rounds:
        notes.append(_("A fight that is not over after round {rounds} is undecided.", rounds=request.rounds))
    if short := sum(each["play"] == "best_tactics" for each in sound):
        notes.append(
            _(
                "Not optimal in {count} of {all} fights: there the first side has the best tactics found.",
                count=short,
                all=len(sound),
            )
        )
    elif request.best:
        notes.append(_("The first side plays optimally."))
    return " ".join(notes)


def break_even_lines(sweep: Sweep) -> list[str]:
    """For a sweep of one value."""
    if () not in (found := sweep.break_even()):
        return []
    return [_break_even(sweep, each) for each in found[()]] or [_no_break_even(sweep, sweep.lines()[()])]


def break_even_table(sweep: Sweep) -> tuple[list[str], list[list[str]]]:
    """For a sweep of several: a row for each setting of the others."""
    first, *others = sweep.axes
    rows = []
    for place, crossings in sweep.break_even().items():
        values = [as_text(axis.values[n]) for axis, n in zip(others, place, strict=True)]
        for each in crossings:
            point = each.nearest
            chances = [chance_of(point.figures, chance) for chance in point.wins]
            rows.append(
                [*values, as_text(point.values[0]), *chances, _("too close to call") * point.too_close]
            )
        rows += [[*values, "-"]] * (sweep.searched and not crossings)
    nearest = _("{name} nearest to even", name=first.name)
    if sweep.aim:
        nearest = _("{name} nearest to {chance}", name=first.name, chance=aim_of(sweep))
    return [*(axis.name for axis in others), nearest, *sweep.scenario.sides, ""], rows


def aim_of(sweep: Sweep) -> str:
    return _("{number}%", number=short_number(100 * (sweep.aim or 0)))


def _nearest_to_the_aim(sweep: Sweep, found: BreakEven) -> str:
    point = found.nearest
    text = _(
        "Nearest to {aim} for {side} at {setting}: {chance}.",
        aim=aim_of(sweep),
        side=sweep.scenario.sides[0],
        setting=setting(sweep.axes[:1], point.place[:1]),
        chance=chance_of(point.figures, point.wins[0]),
    )
    if point.too_close:
        return text + " " + _("Too close to say on which side of it that is.")
    between = _(
        "It is passed between {low} and {high}.", low=found.below.values[0], high=found.above.values[0]
    )
    return f"{text} {between}" if point.lead else text


def _break_even(sweep: Sweep, found: BreakEven) -> str:
    if sweep.aim:
        return _nearest_to_the_aim(sweep, found)
    point = found.nearest
    text = _(
        "Nearest to even at {setting}: {first} against {second}.",
        setting=setting(sweep.axes[:1], point.place[:1]),
        first=chance_of(point.figures, point.wins[0]),
        second=chance_of(point.figures, point.wins[1]),
    )
    if point.too_close:
        return text + " " + _("Too close to say who leads there.")
    if not point.lead:
        return text
    return (
        text
        + " "
        + _(
            "The lead changes between {low} and {high}.",
            low=found.below.values[0],
            high=found.above.values[0],
        )
    )


def _no_break_even(sweep: Sweep, line: Sequence[Point]) -> str:
    if sweep.aim:
        values = {"low": line[0].values[0], "high": line[-1].values[0], "side": sweep.scenario.sides[0]}
        if line[0].lead > 0:
            return _(
                "From {low} to {high}, the chance of {side} stays above {aim}.", aim=aim_of(sweep), **values
            )
        return _("From {low} to {high}, the chance of {side} stays below {aim}.", aim=aim_of(sweep), **values)
    leaders = [sweep.scenario.sides[point.lead < 0] for point in line if point.lead]
    if not leaders:
        return _("No break-even point: neither side can win.")
    return _(
        "No break-even point was found from {low} to {high}: {side} leads.",
        low=line[0].values[0],
        high=line[-1].values[0],
        side=leaders[0],
    )
