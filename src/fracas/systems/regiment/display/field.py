"""The field: each unit base by base, with its contacts, its lapping models and the way that it fled."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from fracas.core.events import Json
from fracas.core.plugins.display import Area, Caption, Drawing, Point, Shape, Stroke
from fracas.core.prompt import Prompt
from fracas.systems.regiment.geometry.footprint import towards
from fracas.systems.regiment.measures import CM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.state import FACES
from fracas.systems.regiment.text import terms

_GAP = 3.0  # inches between areas, which are really further apart
_MOST_ARROWS = 60  # a larger unit shows its facing in its front rank alone


def draw_field(state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing:
    everyone = state["combatants"]
    sides = state.get("sides") or list(dict.fromkeys(each["side"] for each in everyone.values()))
    placed = {name: each["place"] for name, each in everyone.items() if each.get("place")}
    shifts = _shifts(list(placed.values()))
    roles = _roles()

    def shifted(points: Sequence[Sequence[float]], area: int = 0) -> list[Point]:
        return [(x + shifts.get(area, 0), y) for x, y in points]

    shapes: list[Shape] = [Area(shifted(state["edges"]), "edge")] if state["edges"] else []
    for piece in state["terrain"]:
        shapes.append(Area(shifted(piece["outline"]), "solid" if piece["kind"] == "impassable" else "rough"))
    for name, place in placed.items():
        each, outline = everyone[name], shifted(place["outline"], place["area"])
        side = sides.index(each["side"])
        shapes.append(Area(outline, "footprint", side))
        shapes += _bases(place, shifted([place["at"]], place["area"])[0], side, roles)
        shapes += [Area(shifted(base, place["area"]), "apart", side) for base in place["lapping"]]
        notes = [f"{each['remaining']}/{each['full']}"] * (each["full"] > 1)
        notes += [terms.terms()[each["fate"]]] * (each["fate"] != "standing")
        shapes.append(Caption(outline, "\n".join(filter(None, (name, " · ".join(notes)))), side))
    for contact in state["contacts"]:
        own, other = (placed.get(contact[key]) for key in ("unit", "against"))
        if own and other:
            start, end = shifted(_touching(own, other), own["area"])
            shapes.append(Stroke(start, end, "contact"))
    for charge in state["charges_to_come"]:
        own, other = (placed.get(charge[key]) for key in ("unit", "against"))
        if own and other and charge.get("declared") and own["area"] == other["area"]:
            start, end = shifted([own["at"], _middle(other, charge["face"])], own["area"])
            side, inches = sides.index(everyone[charge["unit"]]["side"]), charge["distance"] or 0
            shapes.append(Stroke(start, end, "aim", side, terms.length(inches, state["lengths"])))
    for event in takewhile(lambda each: each["kind"] != "score", reversed(events)):
        if event["kind"] in ("flees", "advances") and (each := everyone.get(event["data"]["who"])):
            area = placed.get(event["data"]["who"], {}).get("area", 0)
            start, end = shifted(event["data"]["path"], area)
            if start != end:
                gone = f"✕ {event['data']['who']}" * (event["data"]["who"] not in placed)
                shapes.append(Stroke(start, end, "flight", sides.index(each["side"]), gone))
    present = {letter for place in placed.values() for rank in place["ranks"] for letter in rank}
    legend = [f"{letter} {role}" for key, (letter, role) in roles.items() if key in present]
    legend += [_("Pale: lapping round")] * any(place["lapping"] for place in placed.values())
    legend += [_("Dashed: flight and pursuit")] * any(
        isinstance(each, Stroke) and each.kind == "flight" for each in shapes
    )
    legend += [_("Separate combats are further apart than shown")] * (len(shifts) > 1)
    unit, scale = ("cm", CM_TO_THE_INCH) if state["lengths"] == "cm" else (_("in"), 1)
    in_hand = [placed[name] for name in _combat_of(everyone, prompt.who if prompt else "") if name in placed]
    close_up = [point for place in in_hand for point in shifted(place["outline"], place["area"])]
    return Drawing(shapes, unit, scale, legend=legend, close_up=close_up)


def _combat_of(everyone: Json, who: str) -> list[str]:
    """The units that are locked with a unit, a character or a part such as "Knights (mount)"."""
    name = who if who in everyone else who.rpartition(" (")[0]
    found = [everyone[name].get("joins", name)] if name in everyone else []
    for unit in found:
        found += [other for other in everyone[unit]["touching"] if other not in found]
    return found


def _roles() -> dict[str, tuple[str, str]]:
    """Each goes by its initial."""
    roles = {"h": _("hero"), "c": _("champion"), "s": _("standard"), "m": _("musician")}
    return {key: (role[0].upper(), role) for key, role in roles.items()}


def _shifts(places: list[Json]) -> dict[int, float]:
    """How far to the right each area is drawn. The first stays where it is, with the terrain."""
    shifts: dict[int, float] = {}
    edge = 0.0
    for area in sorted({each["area"] for each in places}):
        xs = [x for each in places if each["area"] == area for x, _y in each["outline"]]
        shifts[area] = edge + _GAP - min(xs) if shifts else 0.0
        edge = max(xs) + shifts[area]
    return shifts


def _bases(place: Json, front: Point, side: int, roles: dict[str, tuple[str, str]]) -> Iterator[Area]:
    (width, depth), ranks = place["base"], place["ranks"]

    def corners(file: int, rank: int, *shares: Point) -> list[Point]:
        across = file - len(ranks[0]) / 2
        return [towards(front, place["facing"], -(rank + y) * depth, (across + x) * width) for x, y in shares]

    is_small = len(ranks) * len(ranks[0]) <= _MOST_ARROWS
    tip, length = 0.28 * width / depth, 0.3 * width / depth
    for rank, row in enumerate(ranks):
        for file, letter in enumerate(row):
            square = corners(file, rank, (0, 0), (1, 0), (1, 1), (0, 1))
            if letter in roles:
                yield Area(square, "command", side, roles[letter][0])
            elif letter != " ":
                yield Area(square, "base", side)
            if letter == "t" and (is_small or not rank):
                yield Area(
                    corners(file, rank, (0.5, tip), (0.7, tip + length), (0.3, tip + length)), "facing"
                )


def _middle(place: Json, face: str) -> Point:
    """Of one face. An outline goes clockwise from the left of the front."""
    (x, y), (x2, y2) = (place["outline"][(FACES.index(face) + n) % 4] for n in (0, 1))
    return (x + x2) / 2, (y + y2) / 2


def _touching(own: Json, other: Json) -> list[Point]:
    """The stretch of a unit's front that lies along an enemy."""
    (x, y), (right_x, right_y) = own["at"], towards((0, 0), own["facing"], 0, 1)
    half = own["base"][0] * len(own["ranks"][0]) / 2
    along = [(a - x) * right_x + (b - y) * right_y for a, b in other["outline"]]
    return [
        towards((x, y), own["facing"], 0, max(-half, min(half, each))) for each in (min(along), max(along))
    ]
