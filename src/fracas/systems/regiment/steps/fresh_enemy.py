"""R18.7, R18.8 and R18.11. A pursuer runs into an enemy that it was not chasing."""

from fracas.core.table import Table
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import best_offset
from fracas.systems.regiment.geometry.polygons import Point
from fracas.systems.regiment.hooks import TERROR
from fracas.systems.regiment.rules import clear_ground
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.state import FACES, FRONT, Link
from fracas.systems.regiment.steps.step3_break import feared_strength
from fracas.systems.regiment.steps.step5_flight import flee, lose


def charge(
    table: Table, scene: Scene, body: int, enemy: int, reached: Point, spare: float, *, overrun: bool
) -> bool:
    """Whether the two are now in contact. `spare` is what is left of the pursuer's move."""
    face = scene.footprint(enemy).arc(scene.footprint(body).centre)
    if scene.bodies[body].parts[0].is_chariot and face == FRONT and scene.units[enemy].obstacle:  # R5.4
        return False
    link = Link(body, enemy, face, True, _offset(scene, body, enemy, face, reached))
    landing = clear_ground.for_charge(scene, link)
    if landing is None or not terrain.within(landing.layout.places[body], scene.ground(body).edges):
        return False
    link = landing.link
    scene.change(enemy, lap=None)  # R19.8
    table.tell("fresh_enemy", who=scene.name(body), enemy=scene.name(enemy), face=FACES[link.face])
    if _takes_fright(table, scene, link, overrun):
        table.tally("panicked", enemy)
        put_to_flight(table, scene, enemy, body, spare)
        return False
    clear_ground.land(scene, landing)
    if link.face != face:
        table.tell("forms_up", who=scene.name(enemy), enemy=scene.name(body))
    return True


def _offset(scene: Scene, body: int, enemy: int, face: int, reached: Point) -> float | None:
    """It stays near where it struck, unless others on that face slide and so must make room."""
    others = [link for link in scene.links_of(enemy) if link.face_of(enemy) == face]
    if any(link.offset is None or link.makes_way for link in others):
        return None
    along = scene.footprint(enemy).measured_from(face, reached)[0]
    return best_offset(scene.size(body), scene.size(enemy), face, round(round(along, 2) * 2) / 2)


def _takes_fright(table: Table, scene: Scene, link: Link, overrun: bool) -> bool:
    """R15.2 to R15.5 and R16.10. The tests of the unit that is charged, in the book's order."""
    body, enemy = link.against, link.unit
    temper = scene.temper(body, enemy)
    causes = max(
        each.causes
        for each in (scene.temper(enemy, body), *map(scene.part_temper, scene.muster(enemy).living))
    )
    flanked = link.face != FRONT and scene.enemies(body) and scene.strength(enemy) >= LEAST_STRENGTH
    if flanked and temper.panics and body not in scene.tested:  # R16.4
        scene.tested.add(body)
        if not plain_test(table, scene, body, "panic test"):
            return True
    if overrun or causes <= temper.ignores:
        return False
    if causes == TERROR and not temper.ignores and not scene.units[body].terror_tested:
        scene.change(body, terror_tested=True)
        return not plain_test(table, scene, body, "terror test")
    if plain_test(table, scene, body, "fear test"):
        return False
    if scene.strength(body) < feared_strength(scene, body, [enemy]):
        return True
    scene.change(body, afraid=True)
    table.tell("afraid", who=scene.name(body))
    return False


def put_to_flight(table: Table, scene: Scene, body: int, charger: int, spare: float) -> None:
    """R17.8. It is destroyed unless it runs further than the charger can still go."""
    scene.fleeing[body] = charger
    inches = flee(table, scene, body)
    scene.links = [link for link in scene.links if not link.holds(body)]
    if scene.units[body].fate == "standing" and inches <= spare:
        lose(table, scene, body, "run_down", "caught", by=scene.name(charger))
