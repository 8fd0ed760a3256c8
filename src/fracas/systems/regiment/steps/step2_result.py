"""Step 2. The result of each combat (R13)."""

from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH, Combat
from fracas.systems.regiment.rules.effects import result_bonus
from fracas.systems.regiment.state import LEFT, REAR, RIGHT, Wounds
from fracas.systems.regiment.steps.step1_fight import Marks
from fracas.systems.regiment.troops import Muster

MOST_OVERKILL = 5
BONUSES = ("ranks", "outnumber", "standard", "high_ground", "flank", "rear", "other")
_RULINGS = range(-20, 21)


class Verdict(NamedTuple):
    bodies: tuple[int, ...]
    winner: int | None
    margin: int  # 0 after a draw or a wipe-out
    charging: frozenset[int]
    first_round: frozenset[int]


class Standing(NamedTuple):
    """What one side has left when the blows are over."""

    strength: int
    standard: bool
    musician: bool
    high_ground: bool
    looks_down: bool  # from that high ground, on an enemy that does not fly (R3.10)
    flanks: int  # its units that hold one
    rears: int
    other: int


def _standing(combat: Combat, side: int, musters: dict[int, Muster], retired: tuple[int, ...]) -> Standing:
    armies = combat.armies
    bodies = [body for body in combat.sides[side] if musters[body].living]
    manned = [body for body in bodies if musters[body].own_models]
    away = next((part for part in retired if part in combat.living), None)
    # R13.8, R19.5. Only a body that is still strong enough threatens a flank or a rear.
    held: dict[int, set[int]] = {body: set() for body in bodies if musters[body].strength >= LEAST_STRENGTH}
    for link in combat.links:
        if link.unit in held and musters[link.against].living:
            held[link.unit].add(link.face)
    for body, faces in held.items():
        if (lap := combat.units[body].lap) and musters[lap.enemy].living and musters[body].troopers:
            faces.update(face for face, models in enumerate(lap.models) if models)
    uphill = [body for body in bodies if combat.units[body].high_ground]
    below = [link.other(body) for body in uphill for link in combat.links if link.holds(body)]
    return Standing(
        strength=sum(musters[body].strength for body in bodies),
        standard=any(combat.units[body].standard for body in manned)
        or any(
            _bears_battle_standard(combat, part, away) for body in bodies for part in musters[body].living
        ),
        musician=any("musician" in armies.bodies[body].sheet.command for body in manned),
        high_ground=bool(uphill),
        looks_down=any(not armies.flies(combat.musters[enemy].living) for enemy in below),
        flanks=sum(LEFT in faces or RIGHT in faces for faces in held.values()),
        rears=sum(REAR in faces for faces in held.values()),
        other=sum(
            result_bonus(armies, combat.footing(body, away, musters[body].living), combat.enemy_parts(body))
            for body in bodies
        ),
    )


def _bears_battle_standard(combat: Combat, index: int, retired: int | None) -> bool:
    """R10.8. It counts only in the front rank."""
    part = combat.armies.parts[index]
    if not part.sheet.battle_standard or part.kind != "character" or index == retired:
        return False
    return part.rides is not None or index in combat.formations()[part.body].rows[0]


def bonuses(ranks: int, own: Standing, theirs: Standing) -> tuple[int, ...]:
    """R13.2, in the order of BONUSES."""
    return (
        ranks,
        int(own.strength > theirs.strength),
        int(own.standard),
        int(own.looks_down and not theirs.high_ground),
        int(own.flanks > theirs.flanks),
        2 * (own.rears > theirs.rears),
        own.other,
    )


def decide(totals: list[int], musicians: tuple[bool, bool]) -> tuple[int | None, int]:
    """R13.2 and R13.10. The winner, and the margin."""
    lead = totals[0] - totals[1] or musicians[0] - musicians[1]
    return (None if not lead else int(lead < 0)), abs(lead)


def standings(combat: Combat, wounds: Wounds, retired: tuple[int, ...]) -> tuple[Standing, Standing]:
    musters = {body: combat.armies.bodies[body].muster(wounds) for body in combat.bodies}
    return _standing(combat, 0, musters, retired), _standing(combat, 1, musters, retired)


def score(table: Table, combat: Combat, before: Wounds, wounds: Wounds, marks: Marks) -> Verdict:
    armies, sides = combat.armies, standings(combat, wounds, marks.retired)
    if not (sides[0].strength and sides[1].strength):  # R13.1
        winner = 0 if sides[0].strength else 1 if sides[1].strength else None
        table.tell("wipe_out", winner=None if winner is None else armies.sides[winner])
        table.tally("result", combat.bodies, winner, None)
        return Verdict(combat.bodies, winner, 0, combat.charging, combat.first_round)
    caused, overkill = [0, 0], [0, 0]
    for part in combat.living:
        caused[1 - armies.parts[part].side] += before[part] - wounds[part]
    for part, excess in marks.excess:  # R11.7, R11.9
        if part in combat.living and not wounds[part]:
            side = 1 - armies.parts[part].side
            overkill[side] = min(MOST_OVERKILL, overkill[side] + excess)
    items = []
    for side in (0, 1):
        who, earned = (
            armies.bodies[combat.sides[side][0]].name,
            bonuses(combat.ranks[side], sides[side], sides[1 - side]),
        )
        items.append(
            [table.figure(name, who, each, _RULINGS) for name, each in zip(BONUSES, earned, strict=True)]
        )
    totals = [caused[side] + overkill[side] + sum(items[side]) for side in (0, 1)]
    winner, margin = decide(totals, (sides[0].musician, sides[1].musician))
    for side in (0, 1) if table.narrating else ():
        itemised = {"wounds": caused[side], "overkill": overkill[side]} | dict(
            zip(BONUSES, items[side], strict=True)
        )
        table.tell(
            "score",
            side=armies.sides[side],
            units=combat.names(side),
            items=itemised,
            total=totals[side],
            strength=sides[side].strength,
            enemy_strength=sides[1 - side].strength,
        )
    if table.narrating:
        name = None if winner is None else armies.sides[winner]
        table.tell("result", winner=name, margin=margin, totals=totals)
    table.tally("result", combat.bodies, winner, margin)
    return Verdict(combat.bodies, winner, margin, combat.charging, combat.first_round)
