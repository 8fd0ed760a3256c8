"""Spots a fight in which nobody can be hurt or broken, however long it lasts."""

from itertools import chain, product

from fracas.core.caching import cached
from fracas.systems.regiment.rules import rank_bonus
from fracas.systems.regiment.rules.attacks import Angle, attacks
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.strike_order import impacts
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps import step2_result
from fracas.systems.regiment.troops import Armies


def is_stalemate(armies: Armies, board: Board, combats: tuple[Combat, ...]) -> bool:
    if board.arrivals or not all(_is_idle(combat, board) for combat in combats):
        return False
    # A charge or a first round may be all that keeps the score level.
    later = board._replace(
        statuses=tuple(status._replace(first_round=False) for status in board.statuses),
        links=tuple(link._replace(charged=False) for link in board.links),
    )
    return all(_is_idle(combat, later) for combat in combats_on(armies, later))


@cached
def _is_harmless(combat: Combat) -> bool:
    """Whoever they might come to touch."""
    fighters = [combat.fighter(part) for part in sorted(combat.living)]
    pairs = [(one, other) for one, other in product(fighters, fighters) if one.part.side != other.part.side]
    blows = (
        attack.needs
        for attacker, target in pairs
        for touching in ((), (target,))
        for striker in attacker.part.strikers
        for attack in attacks(
            combat.armies, striker, attacker, target, Angle(True, False, target.situation.charging, touching)
        )
    )
    return not any(needs.can_wound for needs in chain(blows, (b.needs for b in impacts(combat).batches)))


def _is_idle(combat: Combat, board: Board) -> bool:
    return _is_harmless(combat) and _nobody_tests(combat, board)


def _nobody_tests(combat: Combat, board: Board) -> bool:
    def steadfast(side: int) -> bool:
        behaviours = map(combat.behaviour, combat.sides[side])
        return all(each.never_breaks and not each.instead_of_break_test for each in behaviours)

    sides = step2_result.sides_left(combat, board.wounds)
    totals = [
        sum(step2_result.bonuses(rank_bonus.of_side(combat, s), sides[s], sides[1 - s])) for s in (0, 1)
    ]
    winner, _margin = step2_result.decide(totals[0] - totals[1], *sides)
    if winner is None:
        return True
    # A winner that redresses its ranks may lose its lead.
    keeps_still = all(combat.armies.bodies[b].entry.tactics.redress == "none" for b in combat.sides[winner])
    return steadfast(1 - winner) and (keeps_still or steadfast(winner))
