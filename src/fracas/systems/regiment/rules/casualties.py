"""Takes wounds off the troops, and gives back those that heal."""

from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Table
from fracas.systems.regiment.hooks import Situation
from fracas.systems.regiment.measures import IMPOSSIBLE
from fracas.systems.regiment.rules.attack_dice import Harm, roll_attacks
from fracas.systems.regiment.rules.attacks import automatic_hit
from fracas.systems.regiment.rules.effects import Fighter
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.state import Wounds
from fracas.systems.regiment.troops import Armies, Part


class Loss(NamedTuple):
    wounds: Wounds  # what everyone has left
    slain: int = 0  # models
    excess: int = 0  # wounds beyond those that there were to take, if they can go on to count
    mortal: int = 0  # wounds that cannot heal


def with_wounds(wounds: Wounds, part: Part, left: int) -> Wounds:
    return (*wounds[: part.index], left, *wounds[part.index + 1 :])


def passes_on_wounds(part: Part) -> bool:
    """Wounds beyond the last trooper can reach his champion, but not in a unit of chariots. R10.3."""
    return not (part.is_chariot and part.kind == "troopers")


def suffer(table: Table, armies: Armies, wounds: Wounds, part: Part, harm: Harm) -> Loss:
    """Wounds are pooled. A deadly blow takes all that a model has left, or counts as one. R9.4, R11.8."""
    had, models = wounds[part.index], part.models_left(wounds)
    killed = min(harm.deadly, models)
    mortal = had - (models - killed) * part.W if killed else 0
    caused = mortal + harm.deadly - killed + harm.wounds
    if not caused:
        return Loss(wounds)
    left, excess = max(0, had - caused), max(0, caused - had)
    wounds = with_wounds(wounds, part, left)
    slain = models - part.models_left(wounds)
    if table.narrating:
        table.tell(
            "casualties",
            who=part.entry.name,
            remaining=armies.remaining(part.combatant, wounds),
            part=part.label,
            single=part.models == 1,
            wounds=had - left,
            deadly=killed,
            slain=slain,
            left=left if part.models == 1 else models - slain,
            carried=(models - slain) * part.W - left,
            excess=excess,
        )
    return Loss(wounds, slain, excess if passes_on_wounds(part) else 0, mortal)


def wreck(table: Table, armies: Armies, wounds: Wounds, chariot: Part, weapons: tuple[str, ...]) -> Wounds:
    """A character whose chariot is destroyed takes a Strength 5 hit. R9.9."""
    for rider in armies.bodies[chariot.body].parts:
        if rider.rides == chariot.index and wounds[rider.index]:
            table.tell("wreck", who=rider.label, chariot=chariot.label)
            thrown = Fighter(rider, Situation((rider.index,)), weapons[rider.combatant])
            harm = roll_attacks(table, automatic_hit(armies, chariot.label, 5, None, thrown), 1)
            wounds = suffer(table, armies, wounds, rider, harm).wounds
    return wounds


def share_out(table: Table, armies: Armies, wounds: Wounds, body: int, lost: int) -> Wounds:
    """Wounds that the owner shares out fall on troopers first, and on characters last. R14.8, R14.9."""
    for part in armies.bodies[body].parts:
        if taken := min(lost, wounds[part.index]):
            wounds, lost = suffer(table, armies, wounds, part, Harm(taken)).wounds, lost - taken
    return wounds


@cached
def healers(lineup: Lineup) -> dict[Part, int]:
    """Each part that can heal its wounds, and the roll that it needs. R7.8."""
    needs = {
        lineup.armies.parts[part]: lineup.part_behaviour(part).heals_on for part in sorted(lineup.living)
    }
    return {part: need for part, need in needs.items() if need < IMPOSSIBLE}
