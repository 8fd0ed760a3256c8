"""Between one combat phase and the next: the turn passes, and charges that were announced arrive."""

from fracas.core.table import Table
from fracas.systems.regiment.rules import clear_ground, riderless
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.casualties import with_wounds
from fracas.systems.regiment.rules.challenges import lasting_duels, tally_those_over
from fracas.systems.regiment.rules.lasting_effects import as_round_ends
from fracas.systems.regiment.rules.triggers import Triggers
from fracas.systems.regiment.state import FACES, Arrival, Board
from fracas.systems.regiment.steps.step4_panic import losses_counted
from fracas.systems.regiment.troops import Body


def last_effects(table: Table, battle: Battle) -> None:
    """What effects do as the phase ends, before the ranks close."""
    if "end of round" in battle.armies.moments:
        with losses_counted(battle):
            Triggers(table, battle).at("end of round", filter(battle.stands, range(len(battle.bodies))))
        release(battle)
    if battle.board.duels:
        tally_those_over(table, battle)
    for body in battle.armies.all_champions:
        _step_up(battle, body)


def _step_up(battle: Battle, body: Body) -> None:
    """Where any trooper may fight a challenge, another takes the place of one who has fallen. A1.4."""
    troopers, champion, wounds = body.troopers, body.champion, battle.wounds
    if troopers and champion and wounds[troopers.index] and not wounds[champion.index]:
        his = min(troopers.W, wounds[troopers.index])
        battle.wounds = with_wounds(
            with_wounds(wounds, champion, his), troopers, wounds[troopers.index] - his
        )
        battle.board = battle.board._replace(
            duels=tuple(d for d in battle.board.duels if champion.index not in d)
        )


def close_round(table: Table, battle: Battle) -> Board:
    board = battle.board
    release(battle)
    arrivals = tuple(filter(None, [_approach(table, battle, arrival) for arrival in board.arrivals]))
    if arrivals != board.arrivals:
        clear_ground.close_ranks(table, battle)
        release(battle)
    for body in range(len(battle.bodies)) if battle.armies.remembers_effects else ():
        battle.statuses[body] = as_round_ends(battle, body)
    undecided = tuple([n for n in board.undecided if not _is_decided(table, battle, n, arrivals)])
    duels = lasting_duels(battle)
    battle.board = battle.board._replace(
        arrivals=arrivals, duels=duels, turn=1 - board.turn, undecided=undecided
    )
    riderless.reactions(table, battle)
    return battle.as_board()


def release(battle: Battle) -> None:
    """Ends the contacts of the fled and the dead. A body that is left alone starts afresh (R1.5, R13.12)."""
    battle.links = battle.locked()
    for body, status in enumerate(battle.statuses):
        if status.lap and not battle.link(body, status.lap.enemy):  # R19.8
            battle.change(body, lap=None)
        if (status.won or not status.first_round) and not battle.links_of(body):
            battle.change(body, first_round=True, won=False)
            own = battle.bodies[body].own_weapons
            battle.weapons = tuple([own.get(n, weapon) for n, weapon in enumerate(battle.weapons)])


def _approach(table: Table, battle: Battle, arrival: Arrival) -> Arrival | None:
    link, both_stand = arrival.link, battle.stands(arrival.link.unit) and battle.stands(arrival.link.against)
    if both_stand and (arrival.wait > 1 or arrival.declared):
        return arrival._replace(wait=max(0, arrival.wait - 1))
    if arrival.declared:
        table.tally("charge", arrival.key, "called_off")
    told = {"who": battle.name(link.unit), "enemy": battle.name(link.against)}
    # The movement phase is the players' own, so only the place where the charge ends is checked.
    if both_stand and not battle.enemies(link.unit) and (landing := clear_ground.for_charge(battle, link)):
        clear_ground.land(battle, landing)
        if landing.link.face != link.face:
            table.tell("forms_up", who=told["enemy"], enemy=told["who"])
        table.tell("arrives", **told, face=FACES[landing.link.face])
    else:
        table.tell("never_arrives", **told, face=FACES[link.face])
    return None


def _is_decided(table: Table, battle: Battle, number: int, arrivals: tuple[Arrival, ...]) -> bool:
    """Tallies the winner of one of the scenario's combats, once none of its bodies fights another of them."""
    bodies = battle.field.combats[number]
    links = [link for body in bodies for link in battle.links_of(body)] + [each.link for each in arrivals]
    if any(link.unit in bodies and link.against in bodies for link in links):
        return False
    left = {battle.side(body) for body in bodies if battle.stands(body) and battle.statuses[body].fought}
    table.tally("combat", number, left.pop() if len(left) == 1 else None)
    return True
