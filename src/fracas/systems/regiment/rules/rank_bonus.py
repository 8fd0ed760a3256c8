"""The rank bonus."""

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.formation import Formation, is_wedge
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH, Combat
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.troops import Body

LEAST_WIDTH = 4


def of_formation(body: Body, formation: Formation) -> int:
    """+1 for each rank of four or more behind the first, up to +3. A wedge needs only three. R13.3, A1.2."""
    least = formation.size.files if is_wedge(body, formation) else LEAST_WIDTH
    ranks = sum([len(row) >= least for row in formation.rows])
    return min(body.parts[0].nature.most_ranks, max(0, ranks - 1))


def counts(table: Combat | Battle, body: int) -> bool:
    """A body has no bonus while an enemy of unit strength 5 or more is on its flank or rear. R13.4."""
    own = table.behaviour(body)
    flankers = [link.unit for link in table.links if link.against == body and link.face != FRONT]
    strong = [each for each in flankers if table.strength(each) >= LEAST_STRENGTH]
    is_flanked = any(table.behaviour(each).cancels_ranks for each in strong) and "flanking" not in own.denies
    return own.counts_ranks and not is_flanked


def of_body(combat: Combat, body: int) -> int:
    """As it stood before any blow. R13.3."""
    return of_formation(combat.armies.bodies[body], combat.formations[body]) if counts(combat, body) else 0


def at_present(battle: Battle, body: int) -> int:
    return of_formation(battle.bodies[body], battle.formation(body)) if counts(battle, body) else 0


def scored(combat: Combat, body: int, bonus: int) -> int:
    """What the bonus of its formation is worth in the result, once effects have had their say."""
    return combat.behaviour(body).figure("rank_bonus", bonus) if counts(combat, body) else 0


@cached
def of_side(combat: Combat, side: int) -> int:
    """Only a side's best unit counts. R13.3."""
    return max((scored(combat, body, of_body(combat, body)) for body in combat.sides[side]), default=0)


@cached
def added_to_leadership(combat: Combat) -> tuple[tuple[int, int], ...]:
    """The bonus of each body that adds it to its break test. A1.12."""
    return tuple((body, of_body(combat, body)) for body in combat.bodies if combat.behaviour(body).adds_ranks)
