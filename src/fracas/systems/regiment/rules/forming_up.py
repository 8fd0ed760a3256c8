"""R3.9. Skirmishers, and a lone man-sized model, form up to face the first enemy that charges them."""

from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.state import FRONT


def forms_up(scene: Scene, body: int) -> bool:
    """Whether it has no flanks or rear until it is engaged."""
    muster = scene.muster(body)
    first = scene.armies.parts[muster.living[0]]
    return "skirmishers" in first.rules or (
        muster.strength == 1 and first.on_foot and first.troop_type == "infantry"
    )


def turned(place: Footprint, face: int) -> Footprint:
    """On the same spot, with its front where that face was."""
    return place.moved(place.outward(face), 0)


def face_opening_charges(scene: Scene) -> tuple[int, ...]:
    """Turns those whom a scenario has charged only in flank or rear, and gives them."""
    found = []
    for body in scene.bodies:
        index, links = body.index, scene.links_of(body.index)
        charged = links and all(k.against == index and k.charged and k.face != FRONT for k in links)
        if charged and scene.units[index].first_round and not body.sheet.placed and forms_up(scene, index):
            turn = links[0].face
            scene.poses[index] = turned(scene.footprint(index), turn).pose
            scene.change(index, obstacle=False)
            scene.links = [
                link._replace(face=(link.face - turn) % 4, offset=None) if link in links else link
                for link in scene.links
            ]
            found.append(index)
    return tuple(found)


def assumptions(scene: Scene) -> list[str]:
    return [
        _(
            "{name} forms up to face the first charge, which therefore strikes its front (R3.9).",
            name=scene.name(body),
        )
        for body in scene.field.formed_up
    ]
