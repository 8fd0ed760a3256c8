"""R3. Which models touch which, and so who may strike at whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.formation import Cell, Formation, Size
from fracas.systems.regiment.state import FRONT, LAPPING, Lap
from fracas.systems.regiment.troops import Armies


class Sight(NamedTuple):
    """An enemy that a model touches."""

    face: int  # of the model's own body
    body: int
    where: int  # the enemy's face
    part: int


class Knot(NamedTuple):
    """Models of one part who have the same choice of targets."""

    part: int
    models: int
    sights: tuple[Sight, ...]


class Model(NamedTuple):
    body: int
    part: int
    cell: Cell  # a lapping model's rank is negative


Touches = dict[Model, list[Sight]]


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


def touching_cells(
    meetings: Sequence[Meeting], formations: Mapping[int, Formation]
) -> Iterator[tuple[int, int, Cell, int, int, Cell]]:
    """Each pair of touching bases, as body, face and cell for both."""
    for link, offset in meetings:
        own, theirs = formations[link.unit], formations[link.against]
        for file in range(own.size.files):
            low, high = own.size.base(FRONT, file)
            for place in theirs.size.touched(link.face, offset - high, offset - low):
                yield link.unit, FRONT, (0, file), link.against, link.face, theirs.cell(link.face, place)


def touches(
    armies: Armies, meetings: Sequence[Meeting], formations: Mapping[int, Formation], laps: Mapping[int, Lap]
) -> Touches:
    found: Touches = defaultdict(list)

    def touch(one: Model, face: int, other: Model, where: int) -> None:
        found[one].append(Sight(face, other.body, where, other.part))
        found[other].append(Sight(where, one.body, face, one.part))

    for body, face, cell, enemy, where, opposite in touching_cells(meetings, formations):
        touch(
            _model(armies, formations, body, cell), face, _model(armies, formations, enemy, opposite), where
        )
    for body, lap in laps.items():  # R19.4
        theirs, own = formations[lap.enemy], armies.bodies[body]
        bases = lapping_bases(lap, met_face(meetings, body, lap.enemy), own.base[0], theirs.size)
        for number, (face, low, high) in enumerate(bases):
            for place in theirs.size.touched(face, low, high):
                enemy_model = _model(armies, formations, lap.enemy, theirs.cell(face, place))
                touch(Model(body, own.parts[0].index, (-1, number)), LAPPING, enemy_model, face)
    return dict(found)


def _model(armies: Armies, formations: Mapping[int, Formation], body: int, cell: Cell) -> Model:
    """A champion or character is one model, however many spaces he fills."""
    part = formations[body].part_in(cell)
    return Model(body, part, cell if armies.parts[part].kind == "troopers" else (0, 0))


def with_supporting_ranks(
    armies: Armies,
    touching: Touches,
    meetings: Sequence[Meeting],
    formations: Mapping[int, Formation],
    ranks: Mapping[int, int],
) -> Touches:
    """R3.5 and R3.7. Spears and pikes reach whatever the model in front of them touches."""
    if max(ranks.values()) == 1:
        return touching
    ahead: dict[int, dict[int, list[Sight]]] = {body: defaultdict(list) for body in ranks if ranks[body] > 1}
    for one, face, cell, other, where, opposite in touching_cells(meetings, formations):
        for body, own_face, file, seen in (
            (one, face, cell[1], Sight(face, other, where, formations[other].part_in(opposite))),
            (other, where, opposite[1], Sight(where, one, face, formations[one].part_in(cell))),
        ):
            if body in ahead and own_face == FRONT:
                ahead[body][file].append(seen)
    reach = dict(touching)
    for body, engaged in ahead.items():
        formation = formations[body]
        for rank, row in enumerate(formation.rows[1 : ranks[body]], 1):
            files = sorted(engaged)
            # A short rank stands behind the engaged files first.
            full = len(row) == formation.size.files
            for place, file in zip(files if full else range(len(row)), files, strict=False):
                if armies.parts[row[place]].kind == "troopers":
                    model = Model(body, row[place], (rank, place))
                    reach[model] = engaged[file] + reach.get(model, [])
    return reach


def knots(armies: Armies, reach: Touches, living: frozenset[int]) -> list[Knot]:
    """A rider counts apart from his monster or chariot, both as a striker and as a target."""

    def aboard(part: int) -> list[int]:
        own = armies.bodies[armies.parts[part].body].parts
        return [each.index for each in own if part in (each.index, each.rides) and each.index in living]

    def targets(part: int) -> list[int]:
        # Blows at troopers who have all fallen reach their champion (R10.3).
        champion = armies.bodies[armies.parts[part].body].champion
        return aboard(part) or (aboard(champion.index) if champion and champion.index == part + 1 else [])

    counted: Counter[tuple[int, tuple[Sight, ...]]] = Counter()
    for model, sights in reach.items():
        nearest: dict[int, Sight] = {}
        for sight in sorted(sights):
            for part in targets(sight.part):
                nearest.setdefault(part, sight._replace(part=part))
        for part in aboard(model.part):
            counted[part, tuple(nearest.values())] += 1
    return [Knot(part, models, sights) for (part, sights), models in sorted(counted.items())]
