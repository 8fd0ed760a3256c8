"""The rank bonus."""

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.formation import Formation
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH, Combat
from fracas.systems.regiment.state import FRONT

LEAST_WIDTH = 4
MOST_RANKS = 3


def of_formation(formation: Formation) -> int:
    """+1 for each rank of four or more behind the first, up to +3. R13.3."""
    ranks = sum([len(row) >= LEAST_WIDTH for row in formation.rows])
    return min(MOST_RANKS, max(0, ranks - 1))


def counts(combat: Combat, body: int) -> bool:
    """A body has no bonus while an enemy of unit strength 5 or more is on its flank or rear. R13.4."""
    flankers = [link.unit for link in combat.links if link.against == body and link.face != FRONT]
    strong = [each for each in flankers if combat.survivors[each].strength >= LEAST_STRENGTH]
    return combat.behaviour(body).counts_ranks and not any(combat.behaviour(e).cancels_ranks for e in strong)


@cached
def of_side(combat: Combat, side: int) -> int:
    """Only a side's best unit counts, as it stood before any blow. R13.3."""
    return max(
        (of_formation(combat.formations[b]) for b in combat.sides[side] if counts(combat, b)), default=0
    )
