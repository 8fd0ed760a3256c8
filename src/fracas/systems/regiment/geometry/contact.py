"""R3. Which models touch which, and so who may strike at whom."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.formation import Cell, Formation, Size
from fracas.systems.regiment.hooks import Given
from fracas.systems.regiment.state import FRONT, LAPPING, Lap
from fracas.systems.regiment.troops import Armies


class Target(NamedTuple):
    """An enemy that a model touches, or reaches from a supporting rank."""

    face: int  # of the model's own body
    body: int
    enemy_face: int
    part: int


class Group(NamedTuple):
    """Models of one part who have the same choice of targets."""

    part: int
    models: int
    targets: tuple[Target, ...]
    touching: tuple[int, ...] = ()  # the enemy parts in base contact with each, if any rule asks
    given: tuple[Given, ...] = ()  # what they are under, and the rest of their part is not
    behind: int = 0  # the models in the file behind each, if it makes impact hits


class Base(NamedTuple):
    """One that touches an enemy's, on a face of its body."""

    body: int
    face: int
    cell: Cell


class Figure(NamedTuple):
    """One model on the table."""

    body: int
    part: int
    cell: Cell
    is_lapping: bool = False


Touches = dict[Figure, list[Target]]
Formations = Mapping[int, Formation]


def lapping_bases(
    lap: Lap, met_face: int, base_width: int, enemy: Size
) -> Iterator[tuple[int, float, float]]:
    """The face and the stretch of it that each lapping model touches. They fill in from their own unit."""
    for face, models in enumerate(lap.models):
        low, high = enemy.span(face)
        for number in range(models):
            turn = (face - met_face) % 4
            from_low, steps = (number % 2 == 0, number // 2) if turn == 2 else (turn == 1, number)
            start = low + steps * base_width if from_low else high - (steps + 1) * base_width
            yield face, start, start + base_width


def met_face(meetings: Sequence[Meeting], body: int, enemy: int) -> int:
    """The face of `enemy` that `body` touches."""
    return next(link for link, _offset in meetings if link.holds(body) and link.holds(enemy)).face_of(enemy)


def touching_bases(meetings: Sequence[Meeting], formations: Formations) -> Iterator[tuple[Base, Base]]:
    """Bases touch even if only at a corner. Each pair is given both ways round. R3.1."""
    for link, offset in meetings:
        own, theirs = formations[link.unit], formations[link.against]
        for file in range(own.size.files):
            low, high = own.size.base(FRONT, file)
            one = Base(link.unit, FRONT, (0, file))
            for place in theirs.size.touched(link.face, offset - high, offset - low):
                other = Base(link.against, link.face, theirs.cell(link.face, place))
                yield one, other
                yield other, one


def _target(formations: Formations, face: int, enemy: Base) -> Target:
    return Target(face, enemy.body, enemy.face, formations[enemy.body].part_in(enemy.cell))


def _figure(armies: Armies, formations: Formations, base: Base) -> Figure:
    """A champion or character is one model, however many spaces he fills."""
    part = formations[base.body].part_in(base.cell)
    return Figure(base.body, part, base.cell if armies.parts[part].kind == "troopers" else (0, 0))


def touches(
    armies: Armies, meetings: Sequence[Meeting], formations: Formations, laps: Mapping[int, Lap]
) -> Touches:
    """Whom each model touches. Lapping models fight, and are fought. R3.1, R19.4."""
    found: Touches = defaultdict(list)
    for own, enemy in touching_bases(meetings, formations):
        found[_figure(armies, formations, own)].append(_target(formations, own.face, enemy))
    for body, lap in laps.items():
        theirs, troopers = formations[lap.enemy], armies.bodies[body].parts[0].index
        bases = lapping_bases(
            lap, met_face(meetings, body, lap.enemy), armies.bodies[body].base[0], theirs.size
        )
        for number, (face, low, high) in enumerate(bases):
            for place in theirs.size.touched(face, low, high):
                enemy = Base(lap.enemy, face, theirs.cell(face, place))
                found[Figure(body, troopers, (0, number), True)].append(_target(formations, LAPPING, enemy))
                found[_figure(armies, formations, enemy)].append(Target(face, body, LAPPING, troopers))
    return dict(found)


def with_supporting_ranks(
    armies: Armies,
    touching: Touches,
    meetings: Sequence[Meeting],
    formations: Formations,
    ranks: Mapping[int, int],
    wedges: Collection[int] = (),
) -> Touches:
    """Spears and pikes reach whatever the model in front of them touches to the front, and so do the edges
    of a charging wedge. `ranks` gives those from which each part fights. R3.5, R3.7, A1.2."""
    reach = dict(touching)
    for body in {armies.parts[part].body for part in ranks if ranks[part] > 1}.union(wedges):
        ahead: dict[int, list[Target]] = defaultdict(list)
        for own, enemy in touching_bases(meetings, formations):
            if own.body == body and own.face == FRONT:
                ahead[own.cell[1]].append(_target(formations, FRONT, enemy))
        formation, files = formations[body], sorted(ahead)
        deepest = (
            None if body in wedges else max(ranks.get(part.index, 1) for part in armies.bodies[body].parts)
        )
        for rank, row in enumerate(formation.rows[1:deepest], 1):
            # A short rank stands behind the engaged files first.
            places = files if len(row) == formation.size.files else range(len(row))
            supporting = {
                p: ahead[f] for p, f in zip(places, files, strict=False) if rank < ranks.get(row[p], 1)
            }
            if body in wedges:
                supporting = _edges(armies, len(row), formation.size.files, ahead) | supporting
            for place, targets in supporting.items():
                model = _figure(armies, formations, Base(body, FRONT, (rank, place)))
                reach[model] = targets + reach.get(model, [])
    return reach


def _edges(
    armies: Armies, models: int, files: int, ahead: Mapping[int, list[Target]]
) -> dict[int, list[Target]]:
    """The ends of a rank, which loses its middle first. They cannot pick their targets. A1.2."""
    engaged = [file for file in dict.fromkeys((0, files - 1)) if file in ahead]
    places = {0: engaged[0]} if models == 1 and engaged else {min(file, models - 1): file for file in engaged}
    troopers = {file: [t for t in ahead[file] if armies.parts[t.part].kind == "troopers"] for file in engaged}
    return {place: troopers[file] or ahead[file] for place, file in places.items()}


def groups(armies: Armies, reach: Touches, touching: Touches, living: frozenset[int]) -> list[Group]:
    """A rider counts apart from his monster or chariot, both as a striker and as a target. R9.12."""

    def aboard(part: int) -> list[int]:
        own = armies.bodies[armies.parts[part].body].parts
        return [each.index for each in own if part in (each.index, each.rides) and each.index in living]

    def struck(part: int) -> list[int]:
        # Blows at troopers who have all fallen reach their champion (R10.3).
        champion = armies.bodies[armies.parts[part].body].champion
        return aboard(part) or (aboard(champion.index) if champion and champion.index == part + 1 else [])

    counted: Counter[tuple[int, tuple[Target, ...], tuple[int, ...]]] = Counter()
    for model, targets in reach.items():
        nearest: dict[int, Target] = {}
        for target in sorted(set(targets)):
            for part in struck(target.part):
                nearest.setdefault(part, target._replace(part=part))
        touched = sorted({part for target in touching.get(model, ()) for part in aboard(target.part)})
        for part in aboard(model.part):
            counted[part, tuple(nearest.values()), tuple(touched)] += 1
    return [Group(part, models, targets, near) for (part, targets, near), models in sorted(counted.items())]
