"""What a monster does once its rider is dead and it is out of combat. A3.10."""

from functools import partial
from math import inf

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.charge_moves import charge_move
from fracas.systems.regiment.rules.leadership import Leadership, LeadershipTest, passes
from fracas.systems.regiment.special_rules.ridden_monster import GUARDING, TESTED
from fracas.systems.regiment.state import Arrival, Link


def reactions(table: Table, battle: Battle) -> None:
    """Each tests once, on its own Leadership and never the general's. A3.10."""
    for monster in battle.armies.ridden_monsters if battle.field.options.monster_reactions else ():
        body = monster.body
        is_loose = battle.survivors(body).living == (monster.index,) and not battle.enemies(body)
        if is_loose and battle.stands(body) and TESTED.key not in battle.statuses[body].flags:
            battle.set_flag(body, TESTED.key)
            dice = battle.behaviour(body).test_dice
            table.tell("riderless", who=monster.label)
            if not passes(
                table, LeadershipTest("reaction test", monster.label, Leadership(monster.Ld), 0, dice)
            ):
                _go_wild(table, battle, body, monster.label)


def _go_wild(table: Table, battle: Battle, body: int, who: str) -> None:
    """On 1 or 2 it leaves the table, on 3 or 4 it attacks the nearest unit, and else it stays put. A3.10."""
    face = table.roll(1, "monster reaction", who)
    if face <= 2:
        battle.change(body, fate="off_table")
        table.tell("monster_leaves", who=battle.name(body), part=who, total=face, remaining=0)
    elif face <= 4:
        victim = _attack_the_nearest(battle, body)
        table.tell(
            "monster_attacks", who=who, total=face, enemy=None if victim is None else battle.name(victim)
        )
    else:
        battle.set_flag(body, GUARDING.key)
        table.tell("monster_stays", who=who, total=face)


def _attack_the_nearest(battle: Battle, body: int) -> int | None:
    """It carries on with any charge, or declares one if the nearest unit is an enemy in reach. Gives whom."""
    arrivals = battle.board.arrivals
    if under_way := [each.link.against for each in arrivals if each.is_due and each.link.unit == body]:
        return under_way[0]
    others = [other for other in range(len(battle.bodies)) if other != body and battle.stands(other)]
    nearest = min(others, key=partial(battle.distance, body), default=body)
    inches = round(battle.distance(body, nearest), 2) if battle.side(nearest) != battle.side(body) else inf
    if inches > charge_move(battle, body):
        return None
    face = battle.footprint(nearest).arc(battle.footprint(body).centre)
    charge = Arrival(Link(body, nearest, face, True, distance=inches), 0, 0, declared=True)
    battle.board = battle.board._replace(arrivals=(*arrivals, charge))
    return nearest
