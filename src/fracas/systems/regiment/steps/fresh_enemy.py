"""A pursuer runs into an enemy that it was not chasing. R18.7, R18.8, R18.11."""

from fracas.core.table import Table
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import best_offset
from fracas.systems.regiment.geometry.polygons import Point
from fracas.systems.regiment.rules import clear_ground, fear
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.state import FACES, FRONT, Link
from fracas.systems.regiment.steps.step5_flight import flee, lose, take_flight


def charge(
    table: Table, battle: Battle, body: int, enemy: int, reached: Point, spare: float, *, overrun: bool
) -> bool:
    """Whether the two are now in contact. `spare` is what is left of the pursuer's move."""
    face = battle.footprint(enemy).arc(battle.footprint(body).centre)
    if battle.bodies[body].parts[0].is_chariot and face == FRONT and battle.statuses[enemy].obstacle:  # R5.4
        return False
    link = Link(body, enemy, face, True, _offset(battle, body, enemy, face, reached))
    landing = clear_ground.for_charge(battle, link)
    if landing is None or not terrain.within(landing.layout.places[body], battle.ground(body).edges):
        return False
    link = landing.link
    battle.change(enemy, lap=None)  # R19.8
    table.tell("fresh_enemy", who=battle.name(body), enemy=battle.name(enemy), face=FACES[link.face])
    if _takes_fright(table, battle, link, overrun):
        table.tally("panicked", enemy)
        put_to_flight(table, battle, enemy, body, spare)
        return False
    clear_ground.land(battle, landing)
    if link.face != face:
        table.tell("forms_up", who=battle.name(enemy), enemy=battle.name(body))
    return True


def _offset(battle: Battle, body: int, enemy: int, face: int, reached: Point) -> float | None:
    """It stays near where it struck, unless others on that face slide and so must make room."""
    others = [link for link in battle.links_of(enemy) if link.face_of(enemy) == face]
    if any(link.offset is None or link.makes_way for link in others):
        return None
    along = battle.footprint(enemy).measured_from(face, reached)[0]
    return best_offset(battle.size(body), battle.size(enemy), face, round(round(along, 2) * 2) / 2)


def _takes_fright(table: Table, battle: Battle, link: Link, overrun: bool) -> bool:
    """A unit that is charged tests for panic if it is flanked, and then for fear. R15.5, R16.10, R18.11."""
    body, enemy = link.against, link.unit
    flanked = link.face != FRONT and battle.enemies(body) and battle.strength(enemy) >= LEAST_STRENGTH
    if flanked and battle.behaviour(body, enemy).panics and body not in battle.tested:  # R16.4
        battle.tested.add(body)
        if not plain_test(table, battle, body, "panic test"):
            return True
    return not overrun and fear.flees_from_charge(table, battle, body, enemy)


def put_to_flight(table: Table, battle: Battle, body: int, charger: int, spare: float) -> None:
    """It is destroyed unless it runs further than the charger can still go. R17.8."""
    battle.fleeing[body] = charger
    take_flight(table, battle, [body])
    inches = flee(table, battle, body) if body in battle.fleeing else 0
    battle.links = [link for link in battle.links if not link.holds(body)]
    if battle.statuses[body].fate == "standing" and inches <= spare:
        lose(table, battle, body, "run_down", "caught", by=battle.name(charger))
