"""Slides bodies along the lines on which they meet, to bring the most models into contact. R3.3.

The faces that meet on one line form two rows, one for each side. Each row measures along the line in its own
clockwise direction, so a point at `a` on one face is at `offset - a` on a face opposite.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, permutations, product
from typing import NamedTuple

from fracas.systems.regiment.geometry.formation import Size
from fracas.systems.regiment.measures import HAIR
from fracas.systems.regiment.state import FRONT, Link, Links

_MOST_ORDERS = 600  # of the bodies along one line, to try when the listed order leaves a contact out


class Edge(NamedTuple):
    body: int
    face: int
    size: Size

    @property
    def span(self) -> tuple[float, float]:
        return self.size.span(self.face)


class Meeting(NamedTuple):
    link: Link
    offset: float  # where the middle of the unit's front is, along the face that it touches


Row = dict[Edge, float]  # where each edge's own zero is
Sizes = tuple[tuple[int, int, Size], ...]  # body, side, size
Corners = set[tuple[int, int]]  # body, and the face that a corner starts; an enemy reaches past these


def _chains(pairs: Sequence[tuple[object, object]]) -> list[list[int]]:
    """The pairs that chain together through shared members, by their places, in listed order."""
    holding: dict[object, list[int]] = {}
    for place, pair in enumerate(pairs):
        for member in pair:
            holding.setdefault(member, []).append(place)
    found = []
    for pair in pairs:
        group, members = set(), list(pair)
        for member in members:
            for place in holding.pop(member, ()):
                group.add(place)
                members += pairs[place]
        if group:
            found.append(sorted(group))
    return found


class Linked(NamedTuple):
    links: Links
    bodies: tuple[int, ...]


@lru_cache(maxsize=4096)
def linked(links: Links) -> tuple[Linked, ...]:
    """A combat is all the units that contact chains together. R1.3."""
    chains = [tuple(links[n] for n in chain) for chain in _chains([link.pair for link in links])]
    return tuple(Linked(own, tuple(sorted({body for link in own for body in link.pair}))) for own in chains)


def linked_to(body: int, links: Links) -> Linked:
    return next(each for each in linked(links) if body in each.bodies)


@lru_cache(maxsize=4096)
def links_by_body(links: Links) -> Mapping[int, Sequence[Link]]:
    return {b: [k for k in each.links if k.holds(b)] for each in linked(links) for b in each.bodies}


@lru_cache(maxsize=4096)
def align(links: tuple[Link, ...], sizes: Sizes) -> tuple[Meeting, ...]:
    """The links that can be kept, then any that sliding brings about."""
    size = {body: each for body, _side, each in sizes}
    side = {body: each for body, each, _size in sizes}
    ends = [(Edge(k.unit, FRONT, size[k.unit]), Edge(k.against, k.face, size[k.against])) for k in links]
    kept: dict[int, Meeting] = {}
    found: list[Meeting] = []
    covered: Corners = set()
    # Fronts are lined up first, and flank attackers make do with the room that is left.
    for line in sorted(_chains(ends), key=lambda line: any(links[n].face != FRONT for n in line)):
        pairs = [ends[n] for n in line]
        edges = list(dict.fromkeys(edge for pair in pairs for edge in pair))
        if any(links[n].offset is not None for n in line):
            rows = _one_by_one(pairs, [links[n].offset for n in line], side)
        else:
            rows = _side_by_side([[e for e in edges if side[e.body] == s] for s in (0, 1)], pairs, covered)
        covered |= set(_overhangs(rows))
        for one, other in product(*rows):
            offset = -rows[0][one] - rows[1][other]
            listed = [n for n in line if set(ends[n]) == {one, other}]
            if not _meet(one, other, offset):
                continue
            if listed:
                kept[listed[0]] = Meeting(links[listed[0]], offset)
            elif FRONT in (one.face, other.face):
                unit, against = (one, other) if one.face == FRONT else (other, one)
                if not any(link.holds(unit.body) and link.holds(against.body) for link in links):
                    found.append(Meeting(Link(unit.body, against.body, against.face), offset))
    return (*(kept[n] for n in sorted(kept)), *found)


def _meet(one: Edge, other: Edge, offset: float) -> bool:
    return one.span[0] + other.span[0] - HAIR <= offset <= one.span[1] + other.span[1] + HAIR


def _reach(row: Row) -> tuple[float, float]:
    return min(at + edge.span[0] for edge, at in row.items()), max(
        at + edge.span[1] for edge, at in row.items()
    )


def _overhangs(rows: Sequence[Row]) -> Iterator[tuple[int, int]]:
    for row, opposite in (rows, rows[::-1]):
        low, high = _reach(opposite)
        for edge, at in row.items():
            if -high < at + edge.span[0] - HAIR:
                yield edge.body, edge.face
            if -low > at + edge.span[1] + HAIR:
                yield edge.body, (edge.face + 1) % 4


def _in_contact(rows: Sequence[Row]) -> int:
    models = 0
    for row, opposite in (rows, rows[::-1]):
        for edge, at in row.items():
            stretches = [(-at - z - each.span[1], -at - z - each.span[0]) for each, z in opposite.items()]
            models += len(
                {place for low, high in stretches for place in edge.size.touched(edge.face, low, high)}
            )
    return models


def _shifts(moving: Row, fixed: Row) -> set[float]:
    """Every shift of one row at which a contact begins or ends: an end of a face meets the side of a base."""

    def marks(row: Row, every_base: bool) -> Iterable[float]:
        for edge, at in row.items():
            step, places = edge.size.step(edge.face), edge.size.places(edge.face)
            yield from (
                at + edge.span[0] + n * step for n in (range(places + 1) if every_base else (0, places))
            )

    return {-a - b for each in (True, False) for a in marks(moving, each) for b in marks(fixed, not each)}


@lru_cache(maxsize=4096)
def best_offset(unit: Size, against: Size, face: int, arrival: float) -> float:
    """The offset nearest to where a charger arrives that brings the most models into contact. R18.7."""
    return max(
        sorted({arrival + 0.0, *turning_points(unit, against, face)}, reverse=True),
        key=lambda offset: (models_in_contact(unit, against, face, offset), -abs(offset - arrival)),
    )


def turning_points(unit: Size, against: Size, face: int) -> set[float]:
    """The offsets at which a model comes into contact, or leaves it."""
    return {-at + 0.0 for at in _shifts({Edge(0, FRONT, unit): 0.0}, {Edge(1, face, against): 0.0})}


def models_in_contact(unit: Size, against: Size, face: int, offset: float) -> int:
    """Of both bodies."""
    return _in_contact([{Edge(0, FRONT, unit): -offset}, {Edge(1, face, against): 0.0}])


def _abreast(edges: Iterable[Edge]) -> Row:
    row, reached = {}, 0.0
    for edge in edges:
        row[edge] = reached - edge.span[0]
        reached = row[edge] + edge.span[1]
    return {edge: at - reached / 2 for edge, at in row.items()}


def most_in_contact(own: Edge, other: Edge) -> int:
    """Those opposite, and one at each corner. With bases of one size, both sides can reach it at once."""
    length = other.size.places(other.face) * other.size.step(other.face)
    return min(own.size.places(own.face), length // own.size.step(own.face) + 2)


def face_to_face(one: Edge, other: Edge) -> tuple[float, int, int]:
    """For two bodies alone: how far the first slides from centred, and the models of each that then touch."""
    (low, high), (start, stop) = one.span, other.span
    most = most_in_contact(one, other) + most_in_contact(other, one)

    def slid(shift: float) -> tuple[float, int, int]:
        offset = (low + high + start + stop) / 2 - shift
        own = one.size.touched(one.face, offset - stop, offset - start)
        return shift, len(own), len(other.size.touched(other.face, offset - high, offset - low))

    best = slid(0.0)
    if best[1] + best[2] < most:
        for shift in sorted(sorted(_shifts(_abreast([one]), _abreast([other]))), key=abs):
            if sum((tried := slid(shift))[1:]) > sum(best[1:]):
                best = tried
            if sum(best[1:]) == most:
                break
    return best


def _side_by_side(edges: list[list[Edge]], pairs: list[tuple[Edge, Edge]], covered: Corners) -> list[Row]:
    if len(pairs) == 1 and not covered:
        shift = face_to_face(edges[0][0], edges[1][0])[0]
        return [{edge: at + shift for edge, at in _abreast(edges[0]).items()}, _abreast(edges[1])]
    best: tuple[tuple[float, ...], list[Row]] | None = None
    orders = ((one, other) for one in permutations(edges[0]) for other in permutations(edges[1]))
    for one, other in islice(orders, _MOST_ORDERS):
        moving, fixed = _abreast(one), _abreast(other)
        for shift in sorted(_shifts(moving, fixed) | {0.0}):
            rows = [{edge: at + shift for edge, at in moving.items()}, fixed]
            at = rows[0] | rows[1]
            kept = sum(_meet(a, b, -at[a] - at[b]) for a, b in pairs)
            merit = kept, covered.isdisjoint(_overhangs(rows)), _in_contact(rows), -abs(shift)
            if best is None or merit > best[0]:
                best = merit, rows
        if best and best[0][0] == len(pairs):
            break
    assert best is not None
    return best[1]


def _one_by_one(
    pairs: list[tuple[Edge, Edge]], offsets: list[float | None], side: dict[int, int]
) -> list[Row]:
    """For a line that coordinates have fixed. A body slides only to stay in touch, or as it arrives."""
    rows: list[Row] = [{}, {}]
    waiting = sorted(zip(pairs, offsets, strict=True), key=lambda each: each[1] is None)
    rows[side[waiting[0][0][1].body]][waiting[0][0][1]] = 0.0
    while placed := [each for each in waiting if any(edge in rows[side[edge.body]] for edge in each[0])]:
        waiting.remove(placed[0])
        pair, offset = placed[0]
        known, new = pair if pair[0] in rows[side[pair[0].body]] else pair[::-1]
        row, opposite = rows[side[new.body]], rows[side[known.body]]
        if new in row:
            continue
        zero = -opposite[known]
        wanted = zero - (sum(known.span + new.span) / 2 if offset is None else offset)
        beside = {at + edge.span[end] - new.span[1 - end] for edge, at in row.items() for end in (0, 1)}
        places = [
            at
            for at in sorted({wanted, *beside, *_shifts({new: 0.0}, opposite)})
            if _meet(known, new, zero - at) and not any(_overlap(new, at, *each) for each in row.items())
        ]
        if places:
            row[new] = max(
                places,
                key=lambda at: (offset is None and _in_contact([{new: at}, opposite]), -abs(at - wanted)),
            )
    return rows


def _overlap(one: Edge, at: float, other: Edge, other_at: float) -> bool:
    return (
        at + one.span[0] < other_at + other.span[1] - HAIR
        and other_at + other.span[0] < at + one.span[1] - HAIR
    )
