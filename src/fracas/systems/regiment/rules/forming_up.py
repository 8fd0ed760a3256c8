"""Loose troops, and a lone man-sized model, form up to face the first enemy that charges them. R3.9."""

from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.state import FRONT


def forms_up(battle: Battle, body: int) -> bool:
    """Whether it has no flanks or rear until it is engaged."""
    survivors = battle.survivors(body)
    first = battle.armies.parts[survivors.living[0]]
    return first.nature.forms_up or (
        survivors.strength == 1 and first.on_foot and first.troop_type == "infantry"
    )


def turned(place: Footprint, face: int) -> Footprint:
    """On the same spot, with its front where that face was."""
    return place.moved(place.outward(face), 0)


def face_opening_charges(battle: Battle) -> tuple[int, ...]:
    """Turns those whom a scenario has charged only in flank or rear, and gives them."""
    found = []
    for body in battle.bodies:
        index, links = body.index, battle.links_of(body.index)
        charged = links and all(k.against == index and k.charged and k.face != FRONT for k in links)
        if (
            charged
            and battle.statuses[index].first_round
            and not body.entry.placed
            and forms_up(battle, index)
        ):
            turn = links[0].face
            battle.poses[index] = turned(battle.footprint(index), turn).pose
            battle.change(index, obstacle=False)
            battle.links = [
                link._replace(face=(link.face - turn) % 4, offset=None) if link in links else link
                for link in battle.links
            ]
            found.append(index)
    return tuple(found)
