"""Setting a firefight's map up by hand."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from math import dist, floor, log10
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import short_number
from fracas.core.plugins.display import Area, Drawing, Piece, Point, Shape, Stroke, Token
from fracas.core.plugins.tabletop import Arrangement, Move, Switch, Tabletop, gone, without_ids
from fracas.core.scenario.model import MOST_COMBATANTS
from fracas.core.scenario.spelling import find
from fracas.systems.firefight.display.map import legend_of, obstacle_shapes
from fracas.systems.firefight.geometry.distances import FARTHEST, Scale, read_length
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.base import GAUGES
from fracas.systems.firefight.scenario.model import LENGTH_KEYS
from fracas.systems.firefight.scenario.roll_call import SPACING

_STEPS_ACROSS = 15  # at least, of an arrow across the map


class Placed(NamedTuple):
    """An obstacle, or one fighter of a table's `count`."""

    table: Json
    name: str
    side: int | None
    at: Point
    number: int = 0

    @property
    def key(self) -> str:
        return f"{self.table['_id']}-{self.number}"


class Map:
    """What can be read of a scenario's places. A value that cannot be read counts as 0."""

    def __init__(self, scenario: Json) -> None:
        self._scenario, options = scenario, scenario.get("options", {})
        sizes = (_number(options.get(key)) or None for key in ("planetary_unit", "space_unit"))
        stated = [holder[key] for holder, key in _lengths(scenario)]
        try:
            self.scale = Scale.of(stated, *sizes)
        except InputError:
            self.scale = Scale.of([each for each in stated if read_length(each)[1] != "m"][:1], None, None)
        self.placed = list(self._placed())

    def point(self, written: object) -> Point:
        halves = [0.0, 0.0]
        for half, each in enumerate(written if isinstance(written, list) else ()):
            with suppress(InputError):
                halves[half] = self.scale.length(each) or read_length(each)[0]
        return halves[0], halves[1]

    def spacing(self, table: Json) -> Point:
        return self.point(table["spacing"]) if "spacing" in table else self.scale.point([*SPACING])

    def _placed(self) -> Iterator[Placed]:
        for table in self._scenario.get("obstacle", ()):
            yield Placed(table, table.get("name", "?"), None, self.point(table.get("at")))
        for side, own in enumerate(self._scenario["side"]):
            for table in own.get("fighter", ()):
                (x, y), (across, up) = self.point(table.get("at")), self.spacing(table)
                for n in range(0 if table.get("aboard") else _count(table)):
                    name = table.get("name", "?") + f" {n + 1}" * bool(n)
                    yield Placed(table, name, side, (x + n * across, y + n * up), n)

    def find(self, key: str) -> Placed:
        if not (found := next((each for each in self.placed if each.key == key), None)):
            raise gone()
        return found

    @property
    def step(self) -> float:
        spread = max(
            (max(axis) - min(axis) for axis in zip(*(e.at for e in self.placed), strict=True)), default=0
        )
        return float(10.0 ** floor(log10(spread / _STEPS_ACROSS * 3))) if spread > 1e-3 else 1.0

    def written(self, point: Point, places: int = 4) -> list[Any]:
        return [
            self.scale.written(max(-FARTHEST, min(FARTHEST, round(each, places))) + 0.0) for each in point
        ]

    def length(self, size: float) -> str:
        return f"{short_number(size)} {self.scale.unit}"

    def nearest_enemy(self, own: Placed) -> Placed | None:
        enemies = (each for each in self.placed if own.side is not None and each.side == 1 - own.side)
        return min(enemies, key=lambda each: dist(own.at, each.at), default=None)


def _number(typed: object) -> float:
    with suppress(InputError):
        return max(0.0, read_length(typed)[0])
    return 0


def _count(table: Json) -> int:
    return min(MOST_COMBATANTS, int(_number(table.get("count", 1))))


def _lengths(table: Json, keys: frozenset[str] = LENGTH_KEYS | {"size"}) -> Iterator[tuple[Any, Any]]:
    """Each length that can be read, as the table or the pair that holds it and its place there."""
    for key, value in table.items():
        inner = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
        for each in inner if key != "skills" else ():
            yield from _lengths(each)
        if key in keys and not inner:
            places: list[tuple[Any, Any]] = (
                [(value, 0), (value, 1)] if isinstance(value, list) else [(table, key)]
            )
            for holder, place in places:
                with suppress(InputError):
                    read_length(holder[place])
                    yield holder, place


class FirefightTabletop(Tabletop):
    def arrange(self, scenario: Json, game: Any) -> Arrangement | None:
        if not (own := Map(scenario)).placed:
            return None
        shapes: list[Shape] = []
        pieces, kinds = [], set()
        for each in own.placed:
            outline: list[Point] = []
            if each.side is None:
                kinds.add(kind := each.table.get("kind", "cover"))
                size = own.point(each.table.get("size"))
                view = {"at": each.at, "size": size, "kind": kind, "destroyed": False, "armour": None}
                shapes += (drawn := obstacle_shapes(each.name, view))
                outline = [point for area in drawn if isinstance(area, Area) for point in area.outline]
            else:
                shapes.append(_token(each, [other.table for other in own.placed]))
            pieces.append(Piece(each.key, each.name, each.side, each.at, outline))
        pairs = [
            (each, enemy) for each in own.placed if each.side == 0 and (enemy := own.nearest_enemy(each))
        ]
        if pairs:
            one, other = min(((a.at, b.at) for a, b in pairs), key=lambda pair: dist(*pair))
            shapes.append(Stroke(one, other, "sight", text=own.length(dist(one, other))))
        room = [(x + way, y + way) for x, y in (e.at for e in own.placed) for way in (-own.step, own.step)]
        drawing = Drawing(shapes, own.scale.unit, legend=legend_of(kinds), pieces=pieces, room=room)
        choices = {"line": _("Move as a line"), "apart": _("Place one by one")}
        switches = [
            Switch(each.key, f"{each.name} × {_count(each.table)}", choices, "line")
            for each in own.placed
            if each.side is not None and not each.number and _count(each.table) > 1
        ]
        return Arrangement(drawing, switches, _("Drag the fighters and the obstacles."), own.step)

    def move(self, scenario: Json, move: Move) -> str:
        """The first of a line takes the line with him, and any other swings it round the first."""
        own = Map(scenario)
        piece, places = own.find(move.piece), max(0, -floor(log10(own.step / 2))) if move.is_by_hand else 4
        x, y = (round(at + by, places) for at, by in zip(piece.at, move.by, strict=True))
        if piece.number:
            first = own.point(piece.table.get("at"))
            piece.table["spacing"] = own.written(
                ((x - first[0]) / piece.number, (y - first[1]) / piece.number)
            )
        else:
            piece.table["at"] = own.written((x, y))
        said = _("{name} is now at {x}; {y}.", name=piece.name, x=own.length(x), y=own.length(y))
        if enemy := own.nearest_enemy(piece._replace(at=(x, y))):
            length = own.length(dist((x, y), enemy.at))
            said += " " + _("The nearest enemy is {name}, at {length}.", name=enemy.name, length=length)
        return said

    def choose(self, scenario: Json, switch: str, choice: str) -> None:
        own = Map(scenario)
        first = own.find(switch)
        if choice != "apart" or first.side is None:
            return
        others = [each for each in own.placed if each.table is first.table and each.number]
        first.table.pop("count", None)
        first.table.pop("spacing", None)
        fighters = scenario["side"][first.side]["fighter"]
        after = fighters.index(first.table) + 1
        fighters[after:after] = [
            deepcopy(without_ids(first.table)) | {"name": each.name, "at": own.written(each.at)}
            for each in others
        ]

    def mend(self, scenario: Json) -> list[str]:
        """On a map in space or planetary units of no stated size, a bare number is in that unit."""
        lengths = [(holder, key, *read_length(holder[key])) for holder, key in _lengths(scenario)]
        units = {unit for _holder, _key, number, unit in lengths if number} - {"m"}
        if len(units) != 1 or scenario.get("options", {}).keys() & {"planetary_unit", "space_unit"}:
            return []
        (unit,) = units
        bare = [
            (h, key, number) for h, key, number, _unit in lengths if number and str(h[key])[-1].isdecimal()
        ]
        for holder, key, number in bare:
            holder[key] = f"{number:.15g} {unit}"
        return [_("Lengths with no unit are read as {unit}, like the others.", unit=unit)] * bool(bare)

    def may_name(self, key: str, other: Json, is_friend: bool | None) -> bool:
        return key != "aboard" or bool(is_friend and other.get("armour"))


def _token(fighter: Placed, everyone: list[Json]) -> Token:
    by_name = {each.get("name", ""): each for each in everyone}
    table = by_name.get(find(fighter.table.get("like", ""), by_name) or "", {}) | fighter.table
    gauge = "life" if "life" in table else "armour"
    full, lost = (int(_number(each)) for each in (table.get(gauge), fighter.table.get(GAUGES[gauge])))
    is_out = fighter.table.get("fate", "standing") != "standing"
    return Token(fighter.at, fighter.name, fighter.side or 0, max(0, full - lost), full, is_out)
