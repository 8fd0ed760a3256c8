"""A firefight's state, and the working copy of it that the rules change during one step."""

from math import dist
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.game import Ending
from fracas.core.table import Table
from fracas.systems.firefight.geometry.distances import Point
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.setup import Condition, Fighter, Item, Setup, Stats

BETWEEN_TURNS = 0
NOBODY: frozenset[int] = frozenset()

Mark = Fighter | Obstacle | Point  # what an attack is aimed at


class Body(NamedTuple):
    """What the fight has done to one fighter."""

    life: int  # or armour
    shields: int
    protection: int
    structure: int
    down: bool  # dead or destroyed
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
    granted: int | None  # the actions that the game master gives it for the coming turn

    def can_use(self, item: Item) -> bool:
        return item.slot not in self.broken and self.used[item.slot] != item.uses


class State(NamedTuple):
    """Fighters go by their place in listed order. Between turns, all from `actions` on is at its default."""

    bodies: tuple[Body, ...]
    at: tuple[Point, ...]
    obstacles: tuple[int | None, ...]  # the armour left to each, if it has any
    end: Ending | None = None
    actions: tuple[int, ...] = ()
    phase: int = BETWEEN_TURNS
    leading: int = 0  # the side that goes first on equal initiative
    queue: tuple[int, ...] = ()  # who is yet to go in this phase; the first is acting
    to_ask: tuple[int, ...] = ()  # quick fighters who may yet claim to go first in this phase
    waited: frozenset[int] = NOBODY  # in this phase
    hurried: frozenset[int] = NOBODY  # moved or dodged in this phase
    went_first: frozenset[int] = NOBODY  # in this turn
    spent_protection: frozenset[int] = NOBODY  # in this turn
    stepped: bool = False  # the acting fighter has taken the step that goes with its action
    eventful: bool = False  # something in this turn may have brought the end nearer


class Scene:
    """A state that can be changed, with the set-up and the table at hand. It lives for one step."""

    __slots__ = (*State._fields, "casualty", "rules", "setup", "table", "terrain")

    table: Table  # set by the step; a scene that is only looked at has none

    def __init__(self, setup: Setup, state: State) -> None:
        (
            bodies,
            self.at,
            self.obstacles,
            self.end,
            actions,
            self.phase,
            self.leading,
            self.queue,
            self.to_ask,
            self.waited,
            self.hurried,
            self.went_first,
            self.spent_protection,
            self.stepped,
            self.eventful,
        ) = state
        self.bodies, self.actions = [*bodies], [*actions]
        self.setup, self.rules, self.terrain = setup, setup.rules, setup.terrain(self.obstacles)
        self.casualty = False  # somebody has gone down in this step

    def state(self) -> State:
        if self.phase == BETWEEN_TURNS:
            return State(tuple(self.bodies), self.at, self.obstacles, self.end)
        fields = (
            tuple(self.bodies),
            self.at,
            self.obstacles,
            self.end,
            tuple(self.actions),
            self.phase,
            self.leading,
            self.queue,
            self.to_ask,
            self.waited,
            self.hurried,
            self.went_first,
            self.spent_protection,
            self.stepped,
            self.eventful,
        )
        return tuple.__new__(State, fields)

    def amend(self, ruled: State) -> None:
        """Whether a wound is grave is settled once all of an attack's shots have struck."""
        self.bodies = [
            new._replace(grave=old.grave) if new.life == old.life else new
            for old, new in zip(self.bodies, ruled.bodies, strict=True)
        ]
        self.at, self.casualty = ruled.at, True
        if ruled.phase != BETWEEN_TURNS:
            self.actions, self.queue = [*ruled.actions], ruled.queue
        self.actions = [
            0 if body.down else left for body, left in zip(self.bodies, self.actions, strict=True)
        ]

    def change(self, fighter: Fighter, **values: object) -> None:
        body = [*self.bodies[fighter.place]]
        for field, value in values.items():
            body[_FIELDS[field]] = value  # type: ignore[call-overload]
        # Twice as fast as _replace, and a fight is made of little else.
        self.bodies[fighter.place] = tuple.__new__(Body, body)

    def put(self, fighter: Fighter, at: Point) -> None:
        self.at = (*self.at[: fighter.place], at, *self.at[fighter.place + 1 :])

    def stats(self, fighter: Fighter) -> Stats:
        body = self.bodies[fighter.place]
        return (
            fighter.stats(body.broken, body.conditions) if body.broken or body.conditions else fighter.fresh
        )

    def living(self, side: int) -> list[Fighter]:
        return [each for each in self.setup.teams[side] if not self.bodies[each.place].down]

    def enemies_in_order(self, fighter: Fighter) -> tuple[tuple[float, Fighter], ...]:
        """The living and the dead, nearest first, with their distances."""
        return _in_order(self.setup, fighter, self.at)

    def everyone(self) -> list[Fighter]:
        return [each for each in self.setup.fighters if not self.bodies[each.place].down]

    def spot(self, mark: Mark, seen_from: Point) -> Point:
        """Where a mark is. An obstacle is where it is nearest."""
        if isinstance(mark, Fighter):
            return self.at[mark.place]
        return mark.nearest(seen_from) if isinstance(mark, Obstacle) else mark


@cached
def _in_order(setup: Setup, fighter: Fighter, at: tuple[Point, ...]) -> tuple[tuple[float, Fighter], ...]:
    here = at[fighter.place]
    found = [(dist(here, at[enemy.place]), enemy) for enemy in setup.teams[1 - fighter.side]]
    return tuple(sorted(found, key=lambda each: round(each[0], 6)))


_FIELDS = {field: number for number, field in enumerate(Body._fields)}
