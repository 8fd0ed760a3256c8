"""R2.6 and R10.1. Who stands where in a body's ranks."""

from collections.abc import Iterable
from math import ceil, floor
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.measures import HAIR
from fracas.systems.regiment.state import FRONT, LEFT, REAR, RIGHT, Status
from fracas.systems.regiment.troops import Body, Muster, Part

Cell = tuple[int, int]  # rank, and place in it from the left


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
        """R3.3. The places along a face whose bases meet a stretch of it, if only at a corner."""
        start, step = self.span(face)[0], self.step(face)
        first, last = ceil((low - start) / step - 1 - HAIR), floor((high - start) / step + HAIR)
        return range(max(0, first), min(self.places(face), last + 1))


class Formation(NamedTuple):
    size: Size
    rows: tuple[tuple[int, ...], ...]  # the part that fills each space

    def cell(self, face: int, place: int) -> Cell:
        """R3.4. A short rank slides across to meet a flank attack, and leaves gaps that count as touching."""
        files, ranks = self.size[:2]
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


def formation_of(body: Body, status: Status, muster: Muster, retired: int | None = None) -> Formation:
    return _formation(body, muster, status.width, status.lapping, command(body, status), retired)


def command(body: Body, status: Status) -> int:
    """How many troopers must stay in the front rank, to carry the standard and the instrument."""
    return status.standard + ("musician" in body.sheet.command)


@cached
def _formation(
    body: Body, muster: Muster, width: int, lapping: int, command: int, retired: int | None
) -> Formation:
    if len(body.parts) == 1 and body.troopers and muster.troopers > lapping:
        files = min(width, muster.troopers - lapping)
        full, short = divmod(muster.troopers - lapping, files)
        rank = (body.troopers.index,) * files
        ranks = (rank,) * full + (rank[:short],) * bool(short)
        return Formation(Size(files, len(ranks), *body.base), ranks)
    living = [part for part in body.parts if part.index in muster.living]
    notables = [part for part in living if part.kind != "troopers" and part.rides not in muster.living]
    troopers = muster.troopers - lapping
    abreast = troopers + sum(part.spaces[0] for part in notables)
    files = max(1, min(width, abreast))
    deep = abreast > width
    spaces = troopers + sum(part.spaces[0] * part.spaces[1] for part in notables) if deep else files
    filler = body.troopers.index if body.troopers and troopers else -1
    rows = [[-1] * min(files, spaces - start) for start in range(0, spaces, files)]
    room = files - min(command, troopers)
    # The champion is sure of a place; characters are given the middle.
    in_front = []
    for part in notables:
        if part.index != retired and min(files, part.spaces[0]) <= room + (
            part.kind == "champion" and not room
        ):
            room -= part.spaces[0]
            in_front.append(part)
    for part in sorted(in_front, key=lambda part: (part.file is None, part.kind == "champion")):
        _stand(rows, part, [0])
    for part in notables:
        if not any(part.index in row for row in rows):
            _stand(rows, part, range(len(rows))[::-1] if part.index == retired else [*range(1, len(rows)), 0])
    if filler < 0:  # spaces that no trooper is left to fill are taken up by the larger bases
        filler = max(notables, key=lambda part: part.spaces).index if notables else body.parts[0].index
    filled = tuple(tuple(filler if each < 0 else each for each in row) for row in rows)
    return Formation(Size(files, len(rows), *body.base), filled)


def _stand(rows: list[list[int]], part: Part, ranks: Iterable[int]) -> None:
    """Puts a champion or character in the first of these ranks that has room, as near his file as he can."""
    for rank in ranks:
        row = rows[rank]
        wide = min(part.spaces[0], len(row))
        wanted = part.file - 1 if part.file else (len(row) - wide) / 2
        free = [at for at in range(len(row) - wide + 1) if all(each < 0 for each in row[at : at + wide])]
        if free:
            at = min(free, key=lambda at: abs(at - wanted))
            for behind in rows[rank : rank + part.spaces[1]]:
                shift = max(0, min(at - (len(row) - len(behind)) // 2, len(behind) - wide))
                for place in range(shift, min(shift + wide, len(behind))):
                    behind[place] = part.index if behind[place] < 0 else behind[place]
            return


def rank_bonus(formation: Formation) -> int:
    """R13.3."""
    return min(3, max(0, sum([len(row) >= 4 for row in formation.rows]) - 1))
