"""Flight in the charge step: of a charger that loses its nerve, and of a unit that is charged."""

from collections.abc import Sequence

from fracas.core.table import Table
from fracas.systems.regiment.geometry.alignment import linked_to
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charge_moves import charge_move, run_on
from fracas.systems.regiment.state import CombatResult, Link
from fracas.systems.regiment.steps import step6_pursuit
from fracas.systems.regiment.steps.end_of_round import release
from fracas.systems.regiment.steps.step5_flight import declare_pursuits, lose, take_flight
from fracas.systems.regiment.steps.step6_pursuit import Moves


def turn_tail(table: Table, battle: Battle, charger: int, enemy: int, moves: type[Moves]) -> None:
    """A charger that flees has lost. Nobody pursues it. A3.3, A3.7."""
    battle.count_as_fought(charger, enemy)
    battle.fleeing[charger] = enemy
    take_flight(table, battle, [charger])
    if charger in battle.fleeing:
        moves(table, battle, {}, {}).flee(charger)
    _let_go(battle)


def flee_from_charge(table: Table, battle: Battle, target: int, charges: Sequence[Link]) -> None:
    """It runs from the strongest charger, and is destroyed if any charger's move still reaches it. R17.8."""
    chargers = [charge.unit for charge in charges]
    battle.count_as_fought(target, *chargers, *battle.enemies(target))
    battle.fleeing[target] = max(chargers, key=battle.strength)
    take_flight(table, battle, [target])
    if target in battle.fleeing:
        inches = _leave_any_combat(table, battle, target)
        for charge in charges:
            if battle.stands(charge.unit) and not battle.enemies(charge.unit):
                _chase(table, battle, charge, inches)
    _let_go(battle)


def _leave_any_combat(table: Table, battle: Battle, target: int) -> float:
    """An old enemy pursues it only if that enemy won the last round. Gives the flight, in inches. A3.9."""
    for enemy in battle.enemies(target):
        if battle.statuses[enemy].won:
            bodies = linked_to(enemy, battle.links).bodies
            battle.set_result(enemy, CombatResult(bodies, battle.side(enemy), 0, frozenset(), frozenset()))
    pursuits = step6_pursuit.pursuits_of(table, battle, declare_pursuits(table, battle))
    moves = Moves(table, battle, pursuits, {})
    inches = moves.flee(target)
    release(battle)
    for body, pursuit in pursuits.items():
        if battle.stands(body):
            step6_pursuit.pursue(moves, body, pursuit, inches)
    battle.result.clear()
    return inches


def _chase(table: Table, battle: Battle, charge: Link, flight: float) -> None:
    """A charger that falls short goes half of its move. R17.8."""
    charger, target, move = charge.unit, charge.against, charge_move(battle, charge.unit)
    if battle.statuses[target].fate != "standing":
        return
    gap = round((charge.distance or 0) + flight, 2)
    told = {"by": battle.name(charger), "gap": gap, "move": move, "unit": battle.field.options.show_lengths}
    if gap <= move:
        lose(table, battle, target, "run_down", "charged_down", **told)
    else:
        table.tell("charge_falls_short", who=battle.name(target), **told)
    run_on(battle, charger, target, move if gap <= move else move / 2)


def _let_go(battle: Battle) -> None:
    for body in battle.fleeing:
        if battle.statuses[body].fate == "standing":
            battle.change(body, fate="fled")
    battle.fleeing.clear()
    release(battle)
