"""Spots a fight in which nobody can be hurt or broken, however long it lasts."""

from itertools import product

from fracas.systems.regiment.rules import strike_order
from fracas.systems.regiment.rules.attacks import IMPOSSIBLE, Angle, Strike, attacks
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps import step2_result
from fracas.systems.regiment.troops import Armies


def is_stalemate(armies: Armies, board: Board, combats: tuple[Combat, ...]) -> bool:
    if board.arrivals or not all(_is_idle(combat, board) for combat in combats):
        return False
    # A charge or a first round may be all that keeps the score level.
    later = board._replace(
        units=tuple(status._replace(first_round=False) for status in board.units),
        links=tuple(link._replace(charged=False) for link in board.links),
    )
    return all(_is_idle(combat, later) for combat in combats_on(armies, later))


def _is_idle(combat: Combat, board: Board) -> bool:
    if "idle" not in combat.known:
        combat.known["idle"] = _is_harmless(combat) and _nobody_tests(combat, board)
    idle: bool = combat.known["idle"]
    return idle


def _can_wound(strike: Strike) -> bool:
    return strike.poisoned or strike.to_wound < IMPOSSIBLE


def _is_harmless(combat: Combat) -> bool:
    """Whoever they might come to touch."""
    fighters = [combat.fighter(part) for part in sorted(combat.living)]
    for attacker, target in product(fighters, fighters):
        angle = Angle(True, False, target.footing.charging)
        for striker in attacker.part.strikers if attacker.part.side != target.part.side else ():
            if any(
                _can_wound(each.strike) for each in attacks(combat.armies, striker, attacker, target, angle)
            ):
                return False
    return not any(_can_wound(batch.strike) for batch in strike_order.impacts(combat).batches)


def _nobody_tests(combat: Combat, board: Board) -> bool:
    def steadfast(side: int) -> bool:
        tempers = map(combat.temper, combat.sides[side])
        return all(temper.unbreakable and not temper.in_place_of_breaking for temper in tempers)

    sides = step2_result.standings(combat, board.wounds, ())
    totals = [sum(step2_result.bonuses(combat.ranks[side], sides[side], sides[1 - side])) for side in (0, 1)]
    winner = step2_result.decide(totals, (sides[0].musician, sides[1].musician))[0]
    if winner is None:
        return True
    # A winner that redresses its ranks may lose its lead.
    keeps_still = all(combat.armies.bodies[b].sheet.tactics.redress == "none" for b in combat.sides[winner])
    return steadfast(1 - winner) and (keeps_still or steadfast(winner))
