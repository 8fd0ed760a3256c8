"""Who stands where in a body's ranks. R2.6, R10.1."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from math import ceil, floor, prod
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.measures import HAIR
from fracas.systems.regiment.state import FRONT, LEFT, REAR, RIGHT, Status
from fracas.systems.regiment.troops import Body, Part, Survivors

Cell = tuple[int, int]  # rank, and place in it from the left
_EMPTY = -1


class Size(NamedTuple):
    """A body's rectangle. Along each face, mm run clockwise: from its middle, or from a flank's front end."""

    files: int
    ranks: int
    base_width: int
    base_depth: int

    @property
    def width(self) -> int:
        return self.files * self.base_width

    @property
    def depth(self) -> int:
        return self.ranks * self.base_depth

    def span(self, face: int) -> tuple[float, float]:
        if face in (FRONT, REAR):
            return -self.width / 2, self.width / 2
        return (0, self.depth) if face == RIGHT else (-self.depth, 0)

    def step(self, face: int) -> int:
        return self.base_width if face in (FRONT, REAR) else self.base_depth

    def places(self, face: int) -> int:
        return self.files if face in (FRONT, REAR) else self.ranks

    def base(self, face: int, place: int) -> tuple[float, float]:
        low = self.span(face)[0] + place * self.step(face)
        return low, low + self.step(face)

    def touched(self, face: int, low: float, high: float) -> range:
        """The places along a face whose bases meet a stretch of it, if only at a corner. R3.3."""
        start, step = self.span(face)[0], self.step(face)
        first, last = ceil((low - start) / step - 1 - HAIR), floor((high - start) / step + HAIR)
        return range(max(0, first), min(self.places(face), last + 1))


class Formation(NamedTuple):
    size: Size
    rows: tuple[tuple[int, ...], ...]  # the part that fills each space

    def cell(self, face: int, place: int) -> Cell:
        """A short rank slides across to meet a flank attack, and leaves gaps that count as touching. R3.4."""
        files, ranks = self.size.files, self.size.ranks
        if face == FRONT:
            return 0, place
        if face == RIGHT:
            return place, len(self.rows[place]) - 1
        if face == LEFT:
            return ranks - 1 - place, 0
        file = files - 1 - place
        in_last = file - self.indent(ranks - 1)
        return (ranks - 1, in_last) if 0 <= in_last < len(self.rows[-1]) else (ranks - 2, file)

    def indent(self, rank: int) -> int:
        return (self.size.files - len(self.rows[rank])) // 2

    def part_in(self, cell: Cell) -> int:
        return self.rows[cell[0]][cell[1]]

    def swapped(self, part: int, cell: Cell) -> "Formation":
        """With a champion or character moved to a cell, and whoever stood there in his place."""
        other = self.part_in(cell)
        rows = [list(row) for row in self.rows]
        rank, place = next((r, row.index(part)) for r, row in enumerate(rows) if part in row)
        rows[rank][place], rows[cell[0]][cell[1]] = other, part
        return self._replace(rows=tuple(map(tuple, rows)))


def is_wedge(body: Body, formation: Formation) -> bool:
    return formation.size.files == body.parts[0].nature.wedge_width


def command(body: Body, width: int, has_standard: bool) -> int:
    """How many troopers must stay in the front rank, to carry the standard and the instrument."""
    if width == body.parts[0].nature.wedge_width:  # A1.2
        return 0
    return has_standard + ("musician" in body.entry.command)


def formation_of(body: Body, status: Status, left: Survivors, retired: int | None) -> Formation:
    return _formation(body, status.width, status.standard, status.lapping, left, retired)


@cached
def _formation(
    body: Body, width: int, has_standard: bool, lapping: int, left: Survivors, retired: int | None
) -> Formation:
    """Every rank but the last is full, and champions and characters stand in the first. R2.6, R10.1."""
    living = [part for part in body.parts if part.index in left.living]
    heroes = [part for part in living if part.kind != "troopers" and part.rides not in left.living]
    troopers = left.troopers - lapping
    behind = _keeping_behind(heroes, troopers, width)
    abreast = troopers + sum(part.spaces[0] for part in heroes if part not in behind)
    files = max(1, min(width, abreast))
    spaces = troopers + sum(prod(part.spaces) for part in heroes) if abreast > width or behind else files
    rows = [[_EMPTY] * min(files, spaces - start) for start in range(0, spaces, files)]
    in_front = [part for part in heroes if part.index != retired and part not in behind]
    for part in _front_rank(in_front, files, files - min(command(body, width, has_standard), troopers)):
        _stand(rows, part, [0])
    for part in heroes:
        if not any(part.index in row for row in rows):
            at_back = part.index == retired or part.rank == "rear"
            _stand(rows, part, reversed(range(len(rows))) if at_back else [*range(1, len(rows)), 0])
    # Spaces that no trooper is left to fill are taken up by the largest base.
    largest = max(heroes, key=lambda part: part.spaces, default=body.parts[0])
    fillers: Iterator[int] = repeat((body.troopers if body.troopers and troopers else largest).index)
    if body.mixed or behind:  # a second kind of trooper stands behind the first (A1.26)
        second = [body.mixed.index] * left.mixed if body.mixed else []
        fillers = chain([body.parts[0].index] * (troopers - left.mixed), second, repeat(largest.index))
    filled = tuple([tuple([next(fillers) if each == _EMPTY else each for each in row]) for row in rows])
    return Formation(Size(files, len(rows), *body.base), filled)


def _keeping_behind(heroes: list[Part], troopers: int, width: int) -> list[Part]:
    """A character keeps to a later rank while there are others to stand in front of him. A1.13, A1.16."""
    ahead = troopers + sum(part.spaces[0] for part in heroes if part.rank == "front")
    needed = {"second": min(3, width), "rear": width}
    return [part for part in heroes if part.rank != "front" and ahead >= needed[part.rank]]


def _front_rank(heroes: list[Part], files: int, free: int) -> list[Part]:
    """Those who fit, in the order that they take their places. The champion may displace a command model."""
    fitting = []
    for part in heroes:
        if min(files, part.spaces[0]) <= (1 if part.kind == "champion" and not free else free):
            free -= part.spaces[0]
            fitting.append(part)
    return sorted(fitting, key=lambda part: (part.file is None, part.kind == "champion"))


def _stand(rows: list[list[int]], part: Part, ranks: Iterable[int]) -> None:
    """Puts a champion or character in the first of these ranks that has room, as near his file as he can."""
    for rank in ranks:
        row = rows[rank]
        wide = min(part.spaces[0], len(row))
        wanted = part.file - 1 if part.file else (len(row) - wide) / 2
        free = [
            at for at in range(len(row) - wide + 1) if all(each == _EMPTY for each in row[at : at + wide])
        ]
        if free:
            at = min(free, key=lambda at: abs(at - wanted))
            for behind in rows[rank : rank + part.spaces[1]]:
                shift = max(0, min(at - (len(row) - len(behind)) // 2, len(behind) - wide))
                for place in range(shift, min(shift + wide, len(behind))):
                    behind[place] = part.index if behind[place] == _EMPTY else behind[place]
            return
