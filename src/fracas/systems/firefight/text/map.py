"""The map in characters, for a terminal. It is drawn from a fight's public state."""

from collections.abc import Iterable
from math import ceil, floor
from string import ascii_uppercase

from fracas.core.events import Json
from fracas.core.language import short_number
from fracas.core.scenario.spelling import fold

_MOST_ROWS = 13
_GROUND, _CROWD = "·", "+"
_FILLS = {"object": "░", "cover": "▒", "wall": "█"}  # the later is drawn over the earlier


def draw_map(state: Json, width: int) -> list[str]:
    """Rows with x to the right and y upwards, then a legend. The first side has the capital letters."""
    on_the_map = {name: each for name, each in state["combatants"].items() if not each.get("aboard")}
    marks = _letters(on_the_map)
    fighters = {name: each for name, each in on_the_map.items() if each["fate"] == "standing"}
    obstacles = {name: each for name, each in state["obstacles"].items() if not each["destroyed"]}
    points = [each["at"] for each in fighters.values()]
    points += [corner for each in obstacles.values() for corner in _corners(each)]
    if len({tuple(each) for each in points}) < 2:
        return []
    (left, right), (bottom, top) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    high, low = _number(top), _number(bottom)
    margin = max(len(high), len(low))
    # A character is about twice as tall as it is wide.
    scale = max((right - left) / max(10, width - margin - 2), (top - bottom) / (2 * _MOST_ROWS - 2))

    def cell(point: list[float]) -> tuple[int, int]:
        return round((top - point[1]) / scale / 2), round((point[0] - left) / scale)

    last_row, last_column = cell([right, bottom])
    grid = [[" "] * (last_column + 1) for _row in range(last_row + 1)]
    for row in grid:
        row[::4] = _GROUND * len(row[::4])
    for each in sorted(obstacles.values(), key=lambda each: list(_FILLS).index(each["kind"])):
        (west, south), (east, north) = _corners(each)
        for y in _cells((top - north) / scale / 2, (top - south) / scale / 2):
            for x in _cells((west - left) / scale, (east - left) / scale):
                grid[y][x] = _FILLS[each["kind"]]
    crowds: dict[tuple[int, int], list[str]] = {}
    for name, each in fighters.items():
        crowds.setdefault(cell(each["at"]), []).append(name)
    legend = []
    for (y, x), names in crowds.items():
        grid[y][x] = marks[names[0]] if len(names) == 1 else _CROWD
        legend.append(f"{grid[y][x]} {' & '.join(names)}")
    for kind, fill in _FILLS.items():
        across = sorted(obstacles, key=lambda name: obstacles[name]["at"][0])
        if names := [name for name in across if obstacles[name]["kind"] == kind]:
            legend.append(f"{fill} {', '.join(names)}")
    labels = {last_row: low, 0: high}
    rows = [f"{labels.get(number, ''):>{margin}} {''.join(row)}".rstrip() for number, row in enumerate(grid)]
    start, end = _number(left), f"{_number(right)} {state['unit']}"
    return [
        *rows,
        f"{'':{margin}} {start} {end:>{max(0, last_column - len(start))}}",
        *_wrapped(legend, width),
    ]


def _cells(start: float, end: float) -> range:
    """Those whose middle it covers, so that a fighter beside a wall is not drawn in it; at least one."""
    middle = round((start + end) / 2)
    return range(ceil(start), floor(end) + 1) or range(middle, middle + 1)


def _wrapped(entries: list[str], width: int) -> list[str]:
    lines = [entries[0]]
    for entry in entries[1:]:
        if len(lines[-1]) + len(entry) + 3 <= width:
            lines[-1] += "   " + entry
        else:
            lines.append(entry)
    return lines


def _number(length: float) -> str:
    return short_number(round(length, 1) + 0.0)


def _corners(obstacle: Json) -> Iterable[list[float]]:
    for sign in (-1, 1):
        yield [
            centre + sign * size / 2 for centre, size in zip(obstacle["at"], obstacle["size"], strict=True)
        ]


def _letters(combatants: Json) -> dict[str, str]:
    """Each takes the first letter of its name that its side has left."""
    first_side = next(iter(combatants.values()))["side"]
    marks: dict[str, str] = {}
    for name, each in combatants.items():
        letters = [letter for letter in fold(name).upper() + ascii_uppercase if letter in ascii_uppercase]
        wished = letters if each["side"] == first_side else map(str.lower, letters)
        marks[name] = next((letter for letter in wished if letter not in marks.values()), "?")
    return marks
