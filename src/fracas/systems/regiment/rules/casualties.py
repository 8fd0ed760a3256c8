"""R9 and R10.4. Takes wounds off the troops."""

from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.rules.attack_dice import Harm, strike_blows
from fracas.systems.regiment.rules.attacks import Fighter, automatic_hit
from fracas.systems.regiment.state import Footing, Wounds
from fracas.systems.regiment.troops import Armies, Part


class Loss(NamedTuple):
    wounds: Wounds  # what everyone has left
    slain: int  # models
    excess: int  # wounds beyond those that there were to take, if they can go on to count
    mortal: int  # wounds that cannot be regenerated


def suffer(table: Table, armies: Armies, wounds: Wounds, part: Part, harm: Harm) -> Loss:
    had = wounds[part.index]
    # R11.8, R12.2. A deadly blow takes all that a model has left. Any more count as one wound each.
    models = -(-had // part.W)
    killed = min(harm.deadly, models)
    mortal = had - (models - killed) * part.W if killed else 0
    caused = mortal + harm.deadly - killed + harm.wounds
    if not caused:
        return Loss(wounds, 0, 0, 0)
    left = max(0, had - caused)
    wounds = (*wounds[: part.index], left, *wounds[part.index + 1 :])
    slain = models + (-left // part.W)
    if table.narrating:
        table.tell(
            "casualties",
            who=armies.sheets[part.combatant].name,
            remaining=armies.remaining(part.combatant, wounds),
            part=part.label,
            single=part.models == 1,
            wounds=had - left,
            deadly=killed,
            slain=slain,
            left=left if part.models == 1 else part.models_left(wounds),
            carried=-left % part.W,
            excess=caused - (had - left),
        )
    return Loss(wounds, slain, caused - (had - left) if part.passes_on_wounds else 0, mortal)


def wreck(table: Table, armies: Armies, wounds: Wounds, chariot: Part, weapons: tuple[str, ...]) -> Wounds:
    """R9.9. A character whose chariot is destroyed takes a hit."""
    for rider in armies.bodies[chariot.body].parts:
        if rider.rides == chariot.index and wounds[rider.index]:
            table.tell("wreck", who=rider.label, chariot=chariot.label)
            thrown = Fighter(rider, Footing((rider.index,)), weapons[rider.combatant])
            harm = strike_blows(table, automatic_hit(armies, chariot.label, 5, None, thrown), 1)
            wounds = suffer(table, armies, wounds, rider, harm).wounds
    return wounds


def waste(table: Table, armies: Armies, wounds: Wounds, body: int, lost: int) -> Wounds:
    """R14.8 and R14.9. Wounds that the owner shares out: troopers first, and characters last."""
    for part in armies.bodies[body].parts:
        if taken := min(lost, wounds[part.index]):
            wounds, lost = suffer(table, armies, wounds, part, Harm(taken)).wounds, lost - taken
    return wounds
