"""Between one combat phase and the next: the turn passes, and charges that were announced arrive."""

from fracas.core.table import Table
from fracas.systems.regiment.rules import clear_ground
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.combat import linked
from fracas.systems.regiment.state import FACES, Arrival, Board, Duel


def close_round(table: Table, scene: Scene, *, place: bool) -> Board:
    board = scene.board
    release(scene)
    arrivals = tuple(filter(None, (_approach(table, scene, arrival) for arrival in board.arrivals)))
    if arrivals != board.arrivals:
        clear_ground.close_ranks(table, scene, place=place)
        release(scene)
    return Board(
        scene.wounds,
        tuple(scene.units),
        tuple(scene.links),
        tuple(scene.poses),
        scene.weapons,
        arrivals,
        lasting_duels(scene),
        board.burnt,
        # Whose turn it is decides only who may challenge first.
        1 - board.turn if scene.field.challenges or table.narrating else board.turn,
        tuple([number for number in board.undecided if not _is_decided(table, scene, number, arrivals)]),
    )


def release(scene: Scene) -> None:
    """Ends the contacts of the fled and the dead. A body that is left alone starts afresh (R1.5, R13.12)."""
    scene.links = scene.locked()
    engaged = {body for link in scene.links for body in link[:2]}
    for body, status in enumerate(scene.units):
        if status.lap and not scene.link(body, status.lap.enemy):  # R19.8
            scene.change(body, lap=None)
        if body not in engaged and (status.won or not status.first_round):
            scene.change(body, first_round=True, won=False)
            scene.weapons = scene.armies.rearmed(scene.weapons, body)


def lasting_duels(scene: Scene) -> tuple[Duel, ...]:
    """R11.6. Those whose duellists both live and share a combat; if two combats have merged, the older."""
    duels = [duel for duel in scene.board.duels if all(scene.wounds[part] for part in duel)]
    lasting = []
    for _links, bodies in linked(tuple(scene.links)) if duels else ():
        lasting += [duel for duel in duels if all(scene.armies.parts[part].body in bodies for part in duel)][
            :1
        ]
    return tuple(lasting)


def _approach(table: Table, scene: Scene, arrival: Arrival) -> Arrival | None:
    link, both_stand = arrival.link, scene.stands(arrival.link.unit) and scene.stands(arrival.link.against)
    if both_stand and arrival.wait > 1:
        return arrival._replace(wait=arrival.wait - 1)
    told = {"who": scene.name(link.unit), "enemy": scene.name(link.against)}
    # The movement phase is the players' own, so only the place where the charge ends is checked.
    if both_stand and not scene.enemies(link.unit) and (landing := clear_ground.for_charge(scene, link)):
        clear_ground.land(scene, landing)
        if landing.link.face != link.face:
            table.tell("forms_up", who=told["enemy"], enemy=told["who"])
        table.tell("arrives", **told, face=FACES[landing.link.face])
    else:
        table.tell("never_arrives", **told, face=FACES[link.face])
    return None


def _is_decided(table: Table, scene: Scene, number: int, arrivals: tuple[Arrival, ...]) -> bool:
    """Tallies the winner of one of the scenario's combats, once none of its bodies fights another of them."""
    bodies = scene.field.combats[number]
    links = [link for body in bodies for link in scene.links_of(body)] + [each.link for each in arrivals]
    if any(link.unit in bodies and link.against in bodies for link in links):
        return False
    left = {scene.side(body) for body in bodies if scene.stands(body) and scene.units[body].fought}
    table.tally("combat", number, left.pop() if len(left) == 1 else None)
    return True
