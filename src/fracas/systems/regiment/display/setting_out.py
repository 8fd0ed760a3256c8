"""Where the units of a form stand, even while the form has a fault."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.tabletop import as_far_as_sound, gone, if_sound
from fracas.core.scenario.spelling import fold
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.footprint import Footprint, arrange, posed
from fracas.systems.regiment.geometry.terrain import MAPPED, Ground
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.keeping_contact import meetings_of
from fracas.systems.regiment.scenario.model import Contact, Options, RegimentScenario, Side, Terrain
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.setup.deployment import deploy
from fracas.systems.regiment.state import Board, Link

_ANYONE = dict.fromkeys(("WS", "S", "T", "W", "I", "A", "Ld"), 1) | {"M": 4}
_OF_ITS_SHAPE = "models width base type command character joins at facing near"
_UNPLACED: Json = {"at": None, "facing": None, "placed": None, "near": {}, "lapping": None, "parent": None}
_BETWEEN_COMBATS = 7  # inches, which is beyond the reach of panic
_BETWEEN_IDLE = 2
_BEHIND_THE_LINES = 5
_MOST_IDLE = 3  # of a side; more would leave the fight too small to see


@dataclass
class SetOut:
    """Every body is drawn in one area, with those that take no part in a row behind the others."""

    battle: Battle
    tables: dict[int, Json]  # of the form, by body
    shapes: dict[int, Footprint]
    idle: set[int]
    waiting: dict[int, Footprint]  # too many to draw; each is where it would come on
    ground: Ground
    is_sound: bool  # as far as places and contacts go
    is_to_scale: bool

    def body_of(self, piece: str) -> int:
        if (body := next((b for b in self.shapes if str(self.tables[b]["_id"]) == piece), None)) is None:
            raise gone()
        return body

    def named(self, name: str) -> int | None:
        """A character's name stands for the unit that he has joined."""
        return next((p.body for p in self.battle.armies.parts if fold(p.entry.name) == fold(name)), None)

    @property
    def declared(self) -> list[Link]:
        return [each.link for each in self.battle.board.arrivals if each.is_due]

    def is_clear(self, body: int, shape: Footprint) -> bool:
        others = [each for other, each in self.shapes.items() if other != body and other not in self.idle]
        in_the_way: list[terrain.Shape] = [*others, *self.ground.impassable]
        return not terrain.overlaps(shape, in_the_way) and terrain.within(shape, self.ground.edges)


def tables_of(scenario: Json) -> list[Json]:
    return [unit for side in scenario["side"] for unit in side.get("unit", ())]


def set_out(scenario: Json, start: tuple[Battlefield, Board] | None = None) -> SetOut | None:
    """None if there is nobody to draw. `start` is the scenario's own, if that is sound."""
    if not (tables := tables_of(scenario)):
        return None
    if start:
        return _in_one_area(Battle(start[0], AfterResults(start[1])), tables, start[0].ground, True)
    land = _land(scenario)
    pieces = [(each.kind, terrain.outline(each.outline)) for each in land.terrain]
    ground = Ground(
        terrain.outline(land.edges) if land.edges else None,
        *(tuple(shape for kind, shape in pieces if kind == each) for each in ("impassable", "difficult")),
    )
    units = _units(scenario, plainly=False)
    for number, attempt in enumerate(_attempts(scenario, land, units)):
        with suppress(InputError):
            field, board = deploy(attempt)
            battle = Battle(field, AfterResults(board))
            given = _pose_as_typed(battle, [unit for side in units for unit in side]) if number else []
            return _in_one_area(battle, tables, ground, not number, given)
    return None


def _land(scenario: Json) -> RegimentScenario:
    """The scenario without its units."""
    edges = if_sound(Terrain, {"outline": scenario.get("edges")})
    rounds = str(scenario.get("rounds_fought", ""))
    return RegimentScenario.model_construct(
        system="regiment",
        side=[],
        options=if_sound(Options, scenario.get("options", {})) or Options(),
        rounds_fought=int(rounds) if rounds.isdecimal() else 0,
        edges=edges.outline if edges else None,
        terrain=[piece for each in scenario.get("terrain", ()) if (piece := if_sound(Terrain, each))],
    )


def _units(scenario: Json, plainly: bool) -> list[list[Unit]]:
    """A unit with a fault has a stand-in of its shape, and one with no name of its own has a number."""
    sides: list[list[Unit]] = [[], []]
    taken: set[str] = set()
    for units, side in zip(sides, scenario["side"], strict=True):
        for table in side.get("unit", ()):
            whole = None if plainly else if_sound(Side, {"name": "?", "unit": [table]})
            stand_in = {"name": "?", "profile": _ANYONE} | ({"type": "cavalry"} if "mount" in table else {})
            unit = whole.unit[0] if whole else as_far_as_sound(Unit, table, f"name {_OF_ITS_SHAPE}", stand_in)
            if fold(unit.name) in taken:
                unit = unit.model_copy(update={"name": f"{unit.name} ({len(taken) + 1})"})
            taken.add(fold(unit.name))
            units.append(unit)
    return sides


def _attempts(scenario: Json, land: RegimentScenario, units: list[list[Unit]]) -> Iterator[RegimentScenario]:
    """The scenario, and then ever less of it."""
    sides = {fold(unit.name): number for number, side in enumerate(units) for unit in side}
    sound = (if_sound(Contact, each) for each in scenario.get("contact", ()))
    contacts = [c for c in sound if c and {sides.get(fold(c.unit)), sides.get(fold(c.against))} == {0, 1}]

    def attempt(
        units: list[list[Unit]], contacts: list[Contact], changes: Json, **more: object
    ) -> RegimentScenario:
        changes = changes | ({} if contacts else {"fought": True})  # which lets nobody be in contact
        own = ([unit.model_copy(update=changes) for unit in side] for side in units)
        both = [Side.model_construct(name=str(number), unit=side) for number, side in enumerate(own)]
        return land.model_copy(update={"side": both, "contact": contacts} | more)

    bare: Json = {"edges": None, "terrain": []}
    is_mapped = any(unit.at or unit.placed for side in units for unit in side)
    yield attempt(units, contacts, {}, **{} if is_mapped else bare)
    yield attempt(units, [each.model_copy(update={"distance": None}) for each in contacts], _UNPLACED, **bare)
    yield attempt(units, [], _UNPLACED, **bare)
    plain = _units(scenario, plainly=True)
    yield attempt(plain, contacts, _UNPLACED | {"joins": None}, **bare)
    yield attempt(plain, [], _UNPLACED | {"joins": None}, **bare)


def _pose_as_typed(battle: Battle, units: list[Unit]) -> list[int]:
    """Gives the bodies that have coordinates, which stand there whatever is wrong with that."""
    given = {}
    for body in battle.bodies:
        if (unit := units[body.parts[0].combatant]).at:
            facing = 180 * body.side if unit.facing is None else unit.facing
            given[body.index] = posed((unit.at[0], unit.at[1]), facing, MAPPED)
    sizes = {body.index: battle.size(body.index) for body in battle.bodies}
    poses = [given.get(body, pose) for body, pose in enumerate(battle.poses)]
    poses = list(arrange(meetings_of(battle, battle.links), sizes, poses, given))
    battle.poses[:] = [given.get(body, pose) for body, pose in enumerate(poses)]
    return list(given)


def _in_one_area(
    battle: Battle, tables: list[Json], ground: Ground, is_sound: bool, given: Sequence[int] = ()
) -> SetOut:
    bodies = [body for body in battle.bodies if battle.strength(body.index)]
    present = [b.index for b in bodies if battle.statuses[b.index].fate in ("standing", "fled")]
    links = (*battle.links, *(each.link for each in battle.board.arrivals if each.is_due))
    involved = {body for pair in (*(link.pair for link in links), *battle.field.near) for body in pair}
    involved |= {*given, *(body.index for body in bodies if body.entry.at or body.entry.placed)}
    shapes: dict[int, Footprint] = {}
    areas = sorted({battle.poses[body].area.number for body in present if body in involved})
    for area in areas:
        own = {
            b: battle.footprint(b) for b in present if b in involved and battle.poses[b].area.number == area
        }
        shift = -next(iter(own.values())).pose.x if area else 0.0
        if shapes:
            shift = _extent(shapes)[2] + _BETWEEN_COMBATS - _extent(own)[0]
        for body, (pose, size) in own.items():
            shapes[body] = Footprint(posed((pose.x + shift, pose.y), pose.facing, MAPPED), size)
    idle = [body for body in present if body not in shapes]
    extent = _extent(shapes) if shapes else (0, 2, 0, -2)
    waiting: dict[int, Footprint] = {}
    for side in (0, 1):
        row = [body for body in idle if battle.side(body) == side]
        if len(row) <= _MOST_IDLE:
            shapes |= _in_a_row(battle, row, extent)
        else:
            waiting |= {body: _in_a_row(battle, [body], extent)[body] for body in row}
    for body, shape in shapes.items():
        battle.poses[body] = shape.pose
    by_body = {body.index: tables[body.parts[0].combatant] for body in battle.bodies}
    return SetOut(battle, by_body, shapes, set(idle), waiting, ground, is_sound, len(areas) < 2)


def _extent(shapes: dict[int, Footprint]) -> tuple[float, float, float, float]:
    xs, ys = zip(*(corner for shape in shapes.values() for corner in shape.corners), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _in_a_row(
    battle: Battle, row: list[int], extent: tuple[float, float, float, float]
) -> dict[int, Footprint]:
    """The first side's is below the others, and the second side's above."""
    left, bottom, right, top = extent
    widths = {body: battle.size(body).width / MM_TO_THE_INCH + _BETWEEN_IDLE for body in row}
    shapes, x = {}, (left + right - sum(widths.values())) / 2
    for body, width in widths.items():
        y, facing = (top + _BEHIND_THE_LINES, 180) if battle.side(body) else (bottom - _BEHIND_THE_LINES, 0)
        shapes[body] = Footprint(posed((x + width / 2, y), facing, MAPPED), battle.size(body))
        x += width
    return shapes
