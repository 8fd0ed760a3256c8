"""A battle plan in words."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from fracas.analysis.plan.matchups import EVEN, Result, ranked
from fracas.analysis.plan.matrix import Matrix
from fracas.analysis.plan.options import Comparison, Option
from fracas.analysis.plan.pairs import Pairing
from fracas.analysis.plan.plan import BattlePlan
from fracas.analysis.result import half_width
from fracas.core.language import _, listed
from fracas.core.plugins.army import Army
from fracas.reading.charge import Party
from fracas.wording.deployments import has_proposals, left_out_of, some_of, who_is_where

_CHARGES, _DANGERS, _NAMED = 4, 3, 3  # how many are named
_WARNINGS = 5
_NEARLY_ALWAYS = 0.95


class Line(NamedTuple):
    text: str
    depth: int = 0


class Section(NamedTuple):
    title: str
    lines: list[Line]


def work_labels() -> dict[str, str]:
    return {
        "matrix": _("Every unit against every unit"),
        "pairs": _("Trying pairs of chargers"),
        "characters": _("Placing the characters"),
        "frontages": _("Trying frontages"),
    }


def title_of(matrix: Matrix) -> str:
    return _("{one} against {other}", one=matrix.armies[0].name, other=matrix.armies[1].name)


def name_of(party: Party) -> str:
    return party.names[0] + "*" * bool(party.characters)


def points(figure: Result | Option) -> str:
    """Signed, and with its interval if it was sampled."""
    net = f"{round(figure.net):+}".replace("-", "−") if round(figure.net) else "0"
    return net + (f"±{ceil(figure.margin)}" if figure.margin else "")


def _chance(result: Result, chance: float) -> str:
    """To a whole percent. At either end, the bound of its interval stands for it."""
    whole, margin = round(100 * chance), ceil(100 * half_width(chance, result.figures["samples"]))
    if whole in (0, 100):
        return _("{number}%", number=f">{100 - max(1, margin)}" if whole else f"<{max(1, margin)}")
    return _("{number}%", number=f"{whole}±{margin}" if margin else whole)


def _worth(result: Result) -> str:
    worth = _("{points}, wins {chance}", points=points(result), chance=_chance(result, result.wins[0]))
    if (made := result.figures["made"]) > _NEARLY_ALWAYS:
        return worth
    return _("{worth}, makes contact {chance}", worth=worth, chance=_chance(result, made))


def _charge(result: Result) -> str:
    unit, enemy = name_of(result.matchup.ours[0]), name_of(result.matchup.enemy)
    return _("{unit} into {enemy}: {worth}", unit=unit, enemy=enemy, worth=_worth(result))


def _threats(matrix: Matrix) -> list[str]:
    """Enemies that would do just the same share a line."""
    enemies: dict[str, list[str]] = {}
    for results in matrix.worst_dangers():
        units = ", ".join(f"{name_of(each.matchup.ours[0])} {points(each)}" for each in results[:2])
        enemies.setdefault(units, []).append(name_of(results[0].matchup.enemy))
    return [
        _("{enemy} into {units}", enemy=some_of(names, 2), units=units) for units, names in enemies.items()
    ]


def what_to_do(plan: BattlePlan) -> Section:
    """The first screen."""
    matrix, lines = plan.matrix, []
    if charges := matrix.best_charges()[:_CHARGES]:
        lines += [Line(_("Charge:")), *(Line(_charge(each), 1) for each in charges)]
    else:
        lines.append(Line(_("No unit gains by charging alone.")))
    if dangers := _threats(matrix)[:_DANGERS]:
        lines += [Line(_("Do not let the enemy charge:")), *(Line(each, 1) for each in dangers)]
    if unbeaten := [name_of(matrix.theirs[enemy]) for enemy in matrix.unbeaten()]:
        lines.append(Line(_("Nothing beats {enemies} alone.", enemies=some_of(unbeaten, _NAMED))))
        lines += [Line(_pair(each), 1) for each in plan.pairings]
    if idle := [name_of(each) for number, each in enumerate(matrix.ours) if _is_idle(matrix, number)]:
        lines.append(Line(_("Keep out of close combat: {units}.", units=some_of(idle, 5))))
    if failed := sum(each.failed for each in matrix.results):
        lines.append(
            Line(_("Fights that failed, and are left out of all this advice: {count}.", count=failed))
        )
    return Section(_("What to do, in victory points won less lost"), lines)


def _is_idle(matrix: Matrix, unit: int) -> bool:
    """It gains by no fight, but perhaps against those who cannot charge it."""
    fights = [*matrix.charges_by(unit), *matrix.row(unit, False)]
    gains = [
        each for each in fights if each.verdict > 0 and matrix.planner.can_charge(each.matchup.enemy.unit)
    ]
    return bool(matrix.dangers(unit)) and not gains and not matrix.targets(unit)


def _pair(pairing: Pairing) -> str:
    enemy = name_of(pairing.enemy)
    if not pairing.tried:
        return _("{enemy}: there is no pair to try.", enemy=enemy)
    best = pairing.tried[0]
    front, flank = map(name_of, best.matchup.ours)
    values = {"enemy": enemy, "front": front, "flank": flank, "worth": _worth(best)}
    if best.beats:
        return _("{enemy}: charge with {front} in front and {flank} in the flank: {worth}", **values)
    return _(
        "{enemy}: no pair that was tried is enough. Best is {front} with {flank} in the flank: {worth}",
        **values,
    )


def assumed(matrix: Matrix) -> list[Line]:
    """What the first screen rests on, briefly."""
    lines = []
    if joined := [text for side in (matrix.ours, matrix.theirs) if (text := who_is_where(side))]:
        lines.append(Line("* " + " ".join(f"{text}." for text in joined)))
    if names := list(dict.fromkeys(name for army in matrix.armies for name in left_out_of(army))):
        lines.append(Line(_("Left out: {names}.", names=some_of(names, 4))))
    return lines


def unit_by_unit(matrix: Matrix) -> Section:
    def some(results: Sequence[Result]) -> str:
        named = [f"{name_of(each.matchup.enemy)} {points(each)}" for each in results]
        return some_of(named, _NAMED)

    lines = []
    for number, party in enumerate(matrix.ours):
        targets, dangers = matrix.targets(number), matrix.dangers(number)
        to_strike = [each for each in dangers if matrix.reply(each).verdict > 0 and matrix.charges_by(number)]
        to_avoid = [each for each in dangers if not any(each is other for other in to_strike)]
        lines.append(Line(" + ".join(party.names)))
        if not ranked([*matrix.row(number, True), *matrix.row(number, False)]):
            lines.append(Line(_("failed"), 1))
            continue
        if targets:
            lines.append(Line(_("Best targets: {enemies}.", enemies=some(targets)), 1))
        elif matrix.charges_by(number):
            lines.append(Line(_("No charge pays."), 1))
        if to_strike:
            lines.append(Line(_("Charge first, or else: {enemies}.", enemies=some(to_strike)), 1))
        if to_avoid:
            lines.append(Line(_("Avoid: {enemies}.", enemies=some(to_avoid)), 1))
        if not dangers:
            lines.append(Line(_("No charge by one enemy is a danger to it."), 1))
    return Section(_("Unit by unit"), lines)


def hard_enemies(plan: BattlePlan) -> Section:
    lines = [] if plan.pairings else [Line(_("There are none: each has a unit that beats it on the charge."))]
    for each in plan.pairings:
        lines.append(Line(_pair(each)))
        if each.side_by_side:
            lines.append(Line(_("Both in front: {worth}", worth=_worth(each.side_by_side)), 1))
        for other in (other for other in each.tried[1:] if other.beats):
            front, flank = map(name_of, other.matchup.ours)
            text = _(
                "Or {front} with {flank} in the flank: {worth}", front=front, flank=flank, worth=_worth(other)
            )
            lines.append(Line(text, 1))
        unit = name_of(each.alone.matchup.ours[0])
        lines.append(Line(_("Best alone: {unit}, {worth}", unit=unit, worth=_worth(each.alone)), 1))
    return Section(_("Enemies that nothing beats alone"), lines)


def _enemies(comparison: Comparison) -> str:
    return listed([name_of(each) for each in comparison.enemies])


def characters(plan: BattlePlan) -> Section:
    lines = []
    if plan.places:
        enemies = _enemies(plan.places[0])
        lines.append(
            Line(_("What each adds to a fight, charging and charged, against {enemies}.", enemies=enemies))
        )
    for each in plan.places:
        best, values = each.options[0], {"who": each.subject.names[0], "now": each.now}
        if all(option.net < max(EVEN, option.margin) for option in each.options):
            text = _("{who} is no clear help in any unit, and is best kept out of close combat.", **values)
        elif each.is_worth_changing:
            text = _(
                "{who}: move to {unit}, which gains {gain}.",
                **values,
                unit=best.value,
                gain=points(each.gain),
            )
        elif best.value == each.now:
            text = _("{who}: stay in {now}.", **values)
        else:
            text = _("{who}: no move is a clear gain.", **values)
        lines += [
            Line(text),
            Line(", ".join(f"{option.value} {points(option)}" for option in each.options), 1),
        ]
    placed = [each.subject.names[0] for each in plan.places]
    everyone = [unit for party in plan.matrix.ours for unit in party.tables]
    heroes = [each["name"] for each in everyone if plan.matrix.planner.is_character(each)]
    if rest := [name for name in heroes if name not in placed]:
        lines.append(Line(_("There is no other unit to try for {names}.", names=listed(rest))))
    return Section(_("Where each character does most good"), lines)


def frontages(plan: BattlePlan) -> Section:
    lines, settled = [], []
    for each in sorted(plan.frontages, key=lambda each: -each.gain.net):
        values = {"unit": name_of(each.subject), "now": each.now}
        if each.is_worth_changing:
            text = _(
                "{unit}: {best} wide instead of {now} gains {gain} a fight against {enemies}.",
                **values,
                best=each.gain.value,
                gain=points(each.gain),
                enemies=_enemies(each),
            )
            lines.append(Line(text))
        else:
            settled.append(_("{unit} {now} wide", **values).replace(f" {each.now} ", f"\xa0{each.now}\xa0"))
    if settled:
        lines.append(Line(_("No other frontage is clearly better for {units}.", units=listed(settled))))
    return Section(_("Frontages, in each unit's closest fights"), lines)


def list_notes(armies: Sequence[Army]) -> list[str]:
    """What the imports left out, and where to find the rest of their notes."""
    notes = []
    for army in armies:
        if names := left_out_of(army):
            notes.append(_("Left out of {army}: {names}.", army=army.name, names=some_of(names)))
    if any(unit.get("notes") for army in armies for unit in army.members):
        notes.append(_("`fracas import LIST` shows all that is assumed of each unit."))
    return list(dict.fromkeys(notes))


def warnings_of(armies: Sequence[Army], most: int | None = _WARNINGS) -> list[str]:
    warnings = []
    for army in armies:
        warnings += [f"{army.name}: {each}" for each in army.warnings[:most]]
        if most and (more := len(army.warnings) - most) > 0:
            warnings.append(f"{army.name}: " + _("and {count} more", count=more))
    return list(dict.fromkeys(warnings))


def method_notes(matrix: Matrix) -> list[str]:
    sound = [each for each in matrix.results if not each.failed]
    notes = [_("Each fight is front to front, on open ground, with no help from nearby friends.")]
    if sampled := sum(bool(each.figures["samples"]) for each in sound):
        text = _(
            "{count} of the matrix's {all} fights are sampled, with seed {seed}. ± gives the 95% interval.",
            count=sampled,
            all=len(sound),
            seed=matrix.request.seed or 0,
        )
        notes.append(text)
    if rounds := matrix.request.rounds:
        notes.append(_("Points are counted after round {rounds} at the latest.", rounds=rounds))
    return notes


def plan_notes(matrix: Matrix) -> list[str]:
    notes = list_notes(matrix.armies)
    if any(map(has_proposals, matrix.armies)):
        notes.append(
            _(
                "Places and frontages that the lists do not give are proposed. "
                "`fracas deploy LIST --out army.toml` writes them out to edit."
            )
        )
    units = [unit for army in matrix.armies for unit in army.members]
    return [*notes, *matrix.planner.scoring_notes(units), *method_notes(matrix)]
