"""What a fight's state shows of the table. docs/regiment.md describes these keys."""

from fracas.core.events import Json
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.footprint import Footprint, rounded
from fracas.systems.regiment.geometry.formation import Formation
from fracas.systems.regiment.geometry.terrain import Ground
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.troops import Body, Part


def whole(battle: Battle) -> Json:
    armies, board = battle.armies, battle.board
    return {
        "turn": armies.sides[board.turn],
        "lengths": battle.field.options.show_lengths,
        "contacts": [armies.contact(link) for link in board.links],
        "charges_to_come": [armies.charge_to_come(each) for each in board.arrivals],
        "challenges": [[armies.parts[part].label for part in duel] for duel in board.duels],
    } | land(battle.field.ground)


def land(ground: Ground) -> Json:
    pieces = [("impassable", ground.impassable), ("difficult", ground.difficult)]
    return {
        "edges": ground.edges and rounded(ground.edges),
        "terrain": [{"kind": kind, "outline": rounded(shape)} for kind, shapes in pieces for shape in shapes],
    }


def combatant(battle: Battle, number: int) -> Json:
    parts = battle.armies.parts_of(number)
    body = battle.bodies[parts[0].body]
    view: Json = {
        "weapon": battle.weapons[number],
        "wounds": {
            part.label: [battle.wounds[part.index], part.models * part.W]
            for part in parts
            if _is_tracked(part)
        },
    }
    if body.entry is not parts[0].entry:
        return view | {"joins": body.name}
    status = battle.statuses[body.index]
    return view | {
        "unit_strength": battle.strength(body.index),
        "touching": [battle.name(enemy) for enemy in battle.enemies(body.index)],
        "standard": status.standard,
        "trophies": status.trophies,
        "place": _place(battle, body)
        if battle.strength(body.index) and status.fate in ("standing", "fled")
        else None,
    }


def _is_tracked(part: Part) -> bool:
    """Whether its wounds say more than the count of models does."""
    return part.W > 1 or part.kind == "champion" or part.is_mixed


def _place(battle: Battle, body: Body) -> Json:
    formation = battle.formation(body.index)
    own = Footprint(battle.poses[body.index], formation.size)
    return {
        "at": rounded([own.pose.point])[0],
        "facing": round(own.pose.facing, 1),
        "area": own.pose.area.number,
        "base": [round(each / MM_TO_THE_INCH, 3) for each in body.base],
        "outline": rounded(own.corners),
        "ranks": _ranks(battle, body, formation),
        "lapping": _lapping(battle, body),
    }


def _ranks(battle: Battle, body: Body, formation: Formation) -> list[str]:
    """A letter for each space, from the front and the left. A short rank is padded with blanks."""
    letters = {"troopers": "t", "champion": "c", "character": "h"}
    rows = [[letters[battle.armies.parts[part].kind] for part in row] for row in formation.rows]
    command = "s" * battle.statuses[body.index].standard + "m" * ("musician" in body.entry.command)
    free = sorted(
        (n for n, each in enumerate(rows[0]) if each == "t"), key=lambda n: abs(2 * n + 1 - len(rows[0]))
    )
    for place, letter in zip(free, command, strict=False):
        rows[0][place] = letter
    return [
        (" " * formation.indent(rank) + "".join(row)).ljust(formation.size.files)
        for rank, row in enumerate(rows)
    ]


def _lapping(battle: Battle, body: Body) -> list[list[list[float]]]:
    lap = battle.statuses[body.index].lap
    if lap is None or not battle.strength(lap.enemy) or not (link := battle.link(body.index, lap.enemy)):
        return []
    enemy = battle.footprint(lap.enemy)
    bases = contact.lapping_bases(lap, link.face_of(lap.enemy), body.base[0], enemy.size)
    return [rounded(enemy.strip(face, low, high, body.base[1])) for face, low, high in bases]
