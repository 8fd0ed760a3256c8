"""Spots a fight in which nobody can be hurt or broken, however long it lasts."""

from itertools import product
from typing import get_args

from fracas.core.caching import cached
from fracas.systems.regiment.rules.attacks import attacks
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.rules.blows import Angle
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.effects import borne_by
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.rules.strike_order import impacts
from fracas.systems.regiment.scenario.effect_words import RoundMoment
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps import step2_result

_NEED_NO_WOUND = {*get_args(RoundMoment), "its turn to strike", "attacked", "hit", "hit taken"}
_NEED_NO_WOUND |= {"six to hit", "one to hit"}


def is_stalemate(field: Battlefield, board: Board) -> bool:
    if (
        board.arrivals
        or not board.links
        or not all(_is_idle(combat, board) for combat in combats_on(field, board))
    ):
        return False
    # A charge or a first round may be all that keeps the score level.
    later = board._replace(
        statuses=tuple(status._replace(first_round=False) for status in board.statuses),
        links=tuple(link._replace(charged=False) for link in board.links),
    )
    return all(_is_idle(combat, later) for combat in combats_on(field, later))


@cached
def _is_harmless(lineup: Lineup) -> bool:
    """Whoever they might come to touch."""
    fighters = [lineup.fighter(part) for part in sorted(lineup.living)]
    passing = any(each.lasts != "battle" for status in lineup.statuses.values() for each in status.given)
    if passing or any(_may_yet_happen(lineup, held) for each in fighters for held in borne_by(each.model)):
        return False
    pairs = [(one, other) for one, other in product(fighters, fighters) if one.part.side != other.part.side]
    blows = (
        attack.needs
        for attacker, target in pairs
        for touching in ((), (target,))
        for striker in attacker.part.strikers
        for attack in attacks(
            lineup.armies, striker, attacker, target, Angle(True, False, target.situation.charging, touching)
        )
    )
    return not any(needs.can_wound for needs in blows)


def _may_yet_happen(lineup: Lineup, held: Held) -> bool:
    """Whether it is a triggered effect that needs no wound or flight to set it off, and is not used up."""
    uses, spent = held.uses, lineup.statuses[held.bearer.part.body].spent
    is_used_up = uses and any(each.key == uses.key and each.times >= uses.most for each in spent)
    return held.bound.effect.on in _NEED_NO_WOUND and not is_used_up


def _is_idle(combat: Combat, board: Board) -> bool:
    if not _is_harmless(combat.lineup) or any(batch.needs.can_wound for batch in impacts(combat).batches):
        return False
    return _nobody_tests(combat, board)


def _nobody_tests(combat: Combat, board: Board) -> bool:
    def steadfast(side: int) -> bool:
        behaviours = map(combat.behaviour, combat.sides[side])
        return all(each.never_breaks and not each.instead_of_break_test for each in behaviours)

    sides = step2_result.sides_left(combat, board.wounds)
    totals = [sum(step2_result.bonuses_of(combat, side, sides)) for side in (0, 1)]
    winner, _margin = step2_result.decide(totals[0] - totals[1], sides[0].assets, sides[1].assets)
    if winner is None:
        return True
    # A winner that redresses its ranks may lose its lead.
    keeps_still = all(combat.armies.bodies[b].entry.tactics.redress == "none" for b in combat.sides[winner])
    return steadfast(1 - winner) and (keeps_still or steadfast(winner))
