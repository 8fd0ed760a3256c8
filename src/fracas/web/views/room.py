"""Which parts of a picture are taken, so that labels and tokens can keep clear of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import hypot

Box = tuple[float, float, float, float]  # left, top, right, bottom

_CELL = 48


def _shared(a: Box, b: Box) -> float:
    return max(0.0, min(a[2], b[2]) - max(a[0], b[0])) * max(0.0, min(a[3], b[3]) - max(a[1], b[1]))


def gap_to(box: Box, point: tuple[float, float]) -> float:
    x, y = point
    return hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))


class Room:
    def __init__(self, width: float, height: float) -> None:
        self._whole = 2, 2, width - 2, height - 2
        self._boxes: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)

    def _cells(self, box: Box) -> Iterator[tuple[int, int]]:
        right, bottom = min(box[2], self._whole[2]), min(box[3], self._whole[3])
        across = range(int(max(0, box[0]) // _CELL), int(right // _CELL) + 1)
        return product(across, range(int(max(0, box[1]) // _CELL), int(bottom // _CELL) + 1))

    def take(self, box: Box) -> None:
        for cell in self._cells(box):
            self._boxes[cell].append(box)

    def overlap(self, box: Box) -> float:
        near = {other for cell in self._cells(box) for other in self._boxes[cell]}
        return sum(_shared(box, other) for other in near)

    def crowding(self, box: Box) -> float:
        """What the box would hide. Running off the picture is worse."""
        outside = (box[2] - box[0]) * (box[3] - box[1]) - _shared(box, self._whole)
        return round(5 * outside + self.overlap(box), 3)
