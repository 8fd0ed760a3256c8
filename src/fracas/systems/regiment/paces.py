"""R17.1 and R18.5. The rolls to flee, pursue and overrun."""

from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.measures import CM_TO_THE_INCH
from fracas.systems.regiment.rules.battle import Scene

_DICE = {"inches": (2, 3), "cm": (5, 8)}  # R17.1, R21.1: for the slow, and for the swift


class Pace(NamedTuple):
    """What a body rolls to flee, pursue or overrun."""

    purpose: str
    who: str
    dice: int
    bonus: int  # inches
    in_cm: bool
    shown_in: str


def pace(scene: Scene, body: int, purpose: str) -> Pace:
    living, temper, options = scene.muster(body).living, scene.temper(body), scene.field.options
    parts = [scene.armies.parts[part] for part in living]
    swift = all(part.M > 6 or "flying" in part.rules for part in parts if part.rides not in living)
    bonus = temper.flee if purpose == "flight" else temper.pursue
    dice = _DICE[options.flight_dice][swift]
    return Pace(purpose, scene.name(body), dice, bonus, options.flight_dice == "cm", options.show_lengths)


def run(table: Table, pace: Pace) -> float:
    """In inches."""
    total = table.roll(pace.dice, pace.purpose, pace.who)
    inches = round(total / CM_TO_THE_INCH + pace.bonus, 1) if pace.in_cm else float(total + pace.bonus)
    inches = inches if inches > 0 else 0
    if not table.narrating:
        return inches
    table.tell(
        "runs",
        purpose=pace.purpose,
        who=pace.who,
        total=total,
        bonus=pace.bonus,
        distance=inches,
        unit="cm" if pace.in_cm else pace.shown_in,
        in_cm=pace.in_cm,
    )
    return inches


def catches(pursuit: float, flight: float) -> bool:
    """A pursuit roll that equals or beats the flight roll destroys the quarry. R18.5."""
    return pursuit >= flight
