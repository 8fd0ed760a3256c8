"""What a unit that is charged may do about it, and what its detachments may. A3.4, A3.8."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.rules import forming_up, missiles
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charge_moves import charge_move
from fracas.systems.regiment.rules.leadership import DETACHMENT_RANGE
from fracas.systems.regiment.state import FRONT, LEFT, RIGHT, Link

HOLD, FLEE, SHOOT, COUNTER = "hold", "flee", "stand and shoot", "counter-charge"

# What each tactic tries, before it holds.
_TRIED = {HOLD: (), FLEE: (FLEE,), SHOOT: (SHOOT, COUNTER), COUNTER: (COUNTER, SHOOT)}


class Reaction(NamedTuple):
    kind: str
    against: Link | None = None  # the charge that it shoots at, or counter-charges


def bar_to_fleeing(battle: Battle, body: int) -> str:
    """A unit in combat only holds, and one that is immune to psychology cannot flee. Gives why not. A3.4."""
    if battle.enemies(body):
        return "engaged"
    return "" if battle.behaviour(body).may_flee else "rule"


def _bar_to_any_shot(battle: Battle, body: int, charger: int) -> str:
    if battle.enemies(body):
        return "engaged"
    if not battle.behaviour(body, charger).may_shoot or battle.bodies[body].entry.type == "war machine":
        return "rule"
    return "" if missiles.able_to_shoot(battle, body) else "unarmed"


def bar_to_shooting(battle: Battle, charge: Link, charges: Sequence[Link]) -> str:
    """It must face the charger, and every charger must need over half of its move. Gives why not. A3.4."""
    body = charge.against
    if bar := _bar_to_any_shot(battle, body, charge.unit):
        return bar
    if charge.face != FRONT and not forming_up.forms_up(battle, body):
        return "facing"
    is_close = any((each.distance or 0) <= charge_move(battle, each.unit) / 2 for each in charges)
    return "close" if is_close and not battle.behaviour(body, charge.unit).shoots_at_any_range else ""


def of_target(table: Table, battle: Battle, body: int, charges: Sequence[Link]) -> Reaction:
    """It holds, stands and shoots at one charger, or flees. A3.4."""
    options = [Reaction(SHOOT, each) for each in charges if not bar_to_shooting(battle, each, charges)]
    options += [] if bar_to_fleeing(battle, body) else [Reaction(FLEE)]
    return _chosen(table, battle, "reaction", body, options)


def detachments_of(battle: Battle, parent: int) -> list[int]:
    """Those within 3" that are neither engaged nor in a charge of their own. A3.8."""
    busy = {body for each in battle.board.arrivals if each.is_due for body in each.link.pair}
    return [
        body
        for body, own in battle.field.parents.items()
        if own == parent
        and battle.stands(body)
        and not (body in busy or battle.enemies(body))
        and battle.is_within(DETACHMENT_RANGE, body, parent)
    ]


def of_detachment(table: Table, battle: Battle, body: int, charges: Sequence[Link]) -> Reaction:
    """It may shoot at its parent's charger however close that is, or counter-charge it. A3.8."""
    options = [Reaction(SHOOT, each) for each in charges if not _bar_to_any_shot(battle, body, each.unit)]
    options += [Reaction(COUNTER, each) for each in charges if battle.behaviour(body, each.unit).may_charge]
    return _chosen(table, battle, "support", body, options)


def _chosen(table: Table, battle: Battle, purpose: str, body: int, allowed: list[Reaction]) -> Reaction:
    tried = _TRIED[battle.bodies[body].entry.tactics.reaction]
    tactic = next((each for kind in tried for each in allowed if each.kind == kind), Reaction(HOLD))
    reaction = table.choose(tactic, _choice, battle, purpose, body, [Reaction(HOLD), *allowed])
    enemy = reaction.against and battle.name(reaction.against.unit)
    table.tell("reaction", who=battle.name(body), reaction=reaction.kind, enemy=enemy, role=purpose)
    return reaction


def _choice(battle: Battle, purpose: str, body: int, allowed: list[Reaction]) -> Choice[Reaction]:
    kinds, options = [each.kind for each in allowed], []
    for each in allowed:
        if each.against and kinds.count(each.kind) > 1:
            enemy = battle.name(each.against.unit)
            options.append(Option(f"{each.kind}: {enemy}", each, {"reaction": each.kind, "enemy": enemy}))
        else:
            options.append(Option(each.kind, each))
    return Choice(purpose, battle.side(body), battle.name(body), options)


def counter_charges(battle: Battle, body: int, enemy: int) -> list[Link]:
    """Those that it has the move for, the best first: into a flank that it can see, or the front. A3.8."""
    inches = round(battle.distance(body, enemy), 2)
    if inches > charge_move(battle, body):
        return []
    theirs, corners = battle.footprint(enemy), battle.footprint(body).corners
    seen = [face for face in (LEFT, RIGHT) if any(theirs.measured_from(face, at)[1] > 0 for at in corners)]
    return [Link(body, enemy, face, True, distance=inches) for face in (*seen, FRONT)]
