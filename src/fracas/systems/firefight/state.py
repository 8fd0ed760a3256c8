"""A firefight's state, and the working copy of it that the rules change during one step."""

from math import dist
from typing import Any, NamedTuple

from fracas.core.caching import cached
from fracas.core.game import Ending
from fracas.core.table import Table
from fracas.systems.firefight.geometry.distances import Point, point_id
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.setup import Condition, Device, Fighter, Item, Setup

BETWEEN_TURNS = 0
NOBODY: frozenset[int] = frozenset()

Target = Fighter | Obstacle | Point  # what an attack is aimed at


class Status(NamedTuple):
    """What the fight has done to one fighter."""

    life: int  # or armour
    shields: int
    protection: int
    structure: int
    fate: str
    down: bool  # its fate is any but standing
    grave: bool
    fallen: bool
    cover: bool
    moving: bool  # its last action was a move
    unaware: bool
    used: tuple[int, ...]  # by slot
    broken: frozenset[int]  # slots knocked out
    lost: frozenset[int]  # those of them that cannot be repaired
    conditions: tuple[Condition, ...]
    exploit_phase: int  # in this turn; 0 for none
    ruled_actions: int | None  # the actions that the game master gives it for the coming turn
    fleeing: int  # the moves that it has made to get away
    evading: int  # the attacks that its pilot's manoeuvres have yet to affect
    lined_up: int
    power_used: int  # to boost its shields

    def can_use(self, item: Item) -> bool:
        return item.can_be_used(self.used, self.broken)


_STATUS_FIELDS = {name: number for number, name in enumerate(Status._fields)}


class State(NamedTuple):
    """Fighters go by their place in listed order. Between turns, all from `actions` on is at its default."""

    status: tuple[Status, ...]
    at: tuple[Point, ...]
    obstacles: tuple[int | None, ...]  # the armour left to each, if it has any
    end: Ending | None = None
    actions: tuple[int, ...] = ()
    phase: int = BETWEEN_TURNS
    leading: int = 0  # the side that goes first on equal initiative
    queue: tuple[int, ...] = ()  # who is yet to go in this phase; the first is acting
    to_ask: tuple[int, ...] = ()  # quick fighters who may yet claim to go first in this phase
    waited: frozenset[int] = NOBODY  # in this phase
    moved_or_dodged: frozenset[int] = NOBODY  # in this phase
    went_first: frozenset[int] = NOBODY  # in this turn
    spent_protection: frozenset[int] = NOBODY  # in this turn
    attacked: frozenset[int] = NOBODY  # in this turn, of those who save a shot; a ship, for its gunners
    stepped: bool = False  # the acting fighter has taken the step that goes with its action
    made_progress: bool = False  # something in this turn may have brought the end nearer


class MutableState:
    """A state that can be changed, with the set-up and the table at hand. It lives for one step."""

    table: Table  # set by the step; a state that is only looked at has none

    def __init__(self, setup: Setup, state: State) -> None:
        (
            status,
            self.at,
            self.obstacles,
            self.end,
            actions,
            self.phase,
            self.leading,
            self.queue,
            self.to_ask,
            self.waited,
            self.moved_or_dodged,
            self.went_first,
            self.spent_protection,
            self.attacked,
            self.stepped,
            self.made_progress,
        ) = state
        self.status, self.actions = [*status], [*actions]
        self.setup, self.rules, self.terrain = setup, setup.rules, setup.terrain(self.obstacles)
        self.casualty = False  # somebody has gone down in this step

    def state(self) -> State:
        if self.phase == BETWEEN_TURNS:
            return State(tuple(self.status), self.at, self.obstacles, self.end)
        fields = (
            tuple(self.status),
            self.at,
            self.obstacles,
            self.end,
            tuple(self.actions),
            self.phase,
            self.leading,
            self.queue,
            self.to_ask,
            self.waited,
            self.moved_or_dodged,
            self.went_first,
            self.spent_protection,
            self.attacked,
            self.stepped,
            self.made_progress,
        )
        return tuple.__new__(State, fields)

    def amend(self, ruled: State) -> None:
        """Whether a wound is grave is settled once all of an attack's shots have struck."""
        self.status = [
            new._replace(grave=old.grave) if new.life == old.life else new
            for old, new in zip(self.status, ruled.status, strict=True)
        ]
        self.at, self.casualty = ruled.at, True
        if ruled.phase != BETWEEN_TURNS:
            self.actions, self.queue = [*ruled.actions], ruled.queue
        self.actions = [0 if each.down else n for each, n in zip(self.status, self.actions, strict=True)]

    def change(self, fighter: Fighter, **values: Any) -> None:
        status: list[Any] = [*self.status[fighter.place]]
        for field in values:
            status[_STATUS_FIELDS[field]] = values[field]
        self.status[fighter.place] = tuple.__new__(Status, status)  # `_replace` takes twice as long

    def put(self, fighter: Fighter, at: Point) -> None:
        places = [*self.at]
        for each in (fighter, *fighter.crew):
            places[each.place] = at
        self.at = tuple(places)

    def may_act(self, place: int) -> bool:
        """In phase p, a fighter may act while it has at least p actions. F1."""
        return self.actions[place] >= self.phase

    def at_station(self, ship: Fighter, station: str) -> list[Fighter]:
        return ship.at_station(station, self.shipmates(ship)) if ship.crew else [ship]

    def mans(self, fighter: Fighter, station: str) -> bool:
        return not fighter.body.crew or fighter in self.at_station(fighter.body, station)

    def pilot(self, ship: Fighter) -> Fighter:
        return self.at_station(ship, "pilot")[0] if ship.crew else ship

    def devices(self, fighter: Fighter) -> tuple[Device, ...]:
        """Those that it can spend an action on. A ship's are for its engineers. F10."""
        if not fighter.body.crew:
            return fighter.usable
        of_the_ship = fighter.body.usable if self.mans(fighter, "engineer") else ()
        return of_the_ship + (fighter.usable if fighter.ship else ())

    def living(self, side: int) -> list[Fighter]:
        """Those who are still in the fight, and on the map: a ship stands for its crew."""
        return [each for each in self.setup.teams[side] if not self.status[each.place].down]

    def has_anyone(self, side: int) -> bool:
        for each in self.setup.teams[side]:  # noqa: SIM110  (`any` takes three times as long)
            if not self.status[each.place].down:
                return True
        return False

    def nearest_first(self, fighter: Fighter, side: int) -> list[Fighter]:
        """The living of a side, by their distance from the fighter."""
        team = _by_distance(self.setup, fighter, side, self.at)
        return [each for each in team if not self.status[each.place].down]

    def shipmates(self, fighter: Fighter) -> list[Fighter]:
        return [each for each in fighter.body.crew if not self.status[each.place].down]

    def everyone(self) -> list[Fighter]:
        return [each for each in self.setup.fighters if not self.status[each.place].down]

    def spot(self, target: Target, seen_from: Point) -> Point:
        """Where a target is. An obstacle is where it is nearest."""
        if isinstance(target, Fighter):
            return self.at[target.place]
        return target.nearest(seen_from) if isinstance(target, Obstacle) else target


@cached
def _by_distance(setup: Setup, fighter: Fighter, side: int, at: tuple[Point, ...]) -> list[Fighter]:
    return sorted(setup.teams[side], key=lambda each: round(dist(at[fighter.place], at[each.place]), 6))


def name_of(target: Target) -> str:
    return point_id(target) if isinstance(target, tuple) else target.name
