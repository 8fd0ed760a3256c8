"""How the table stands between two rounds. Bodies and parts are numbered as troops.py lists them."""

from typing import NamedTuple

from fracas.systems.regiment.hooks import Given, Spent
from fracas.systems.regiment.scenario.vocabulary import FaceName, Fate

FRONT, RIGHT, REAR, LEFT = range(4)  # clockwise
LAPPING = 4  # stands in for a face, for models that have lapped round
FACES: tuple[FaceName, ...] = ("front", "right", "rear", "left")
SIDES = (*FACES, "lapping")

Wounds = tuple[int, ...]  # what each part has left, pooled over its models


class Area(NamedTuple):
    """Bodies in different areas never run into one another."""

    number: int  # and with different numbers, they are too far apart to measure
    aside: int = 0  # for those placed by `near`, who are clear of every flight and pursuit


class Pose(NamedTuple):
    """The middle of a body's front edge, in inches, and its facing, clockwise from the +y axis."""

    x: float
    y: float
    facing: float
    area: Area

    @property
    def point(self) -> tuple[float, float]:
        return self.x, self.y


class Link(NamedTuple):
    """The front of `unit` touches a face of `against`."""

    unit: int
    against: int
    face: int = FRONT
    charged: bool = False
    offset: float | None = None  # in mm along that face; None slides to the best place
    makes_way: bool = False  # the offset holds only while the best place is taken
    distance: float | None = None  # the inches charged, if they are known

    @property
    def pair(self) -> tuple[int, int]:
        return self.unit, self.against

    def other(self, body: int) -> int:
        return self.against if body == self.unit else self.unit

    def face_of(self, body: int) -> int:
        return FRONT if body == self.unit else self.face

    def holds(self, body: int) -> bool:
        return body == self.unit or body == self.against


Links = tuple[Link, ...]


class ChargeKey(NamedTuple):
    """Tells a declared charge from any other of the fight."""

    unit: int
    against: int
    round: int


class Arrival(NamedTuple):
    """A charge that is still to come."""

    link: Link
    round: int  # or 0, if none is given
    wait: int  # rounds still to be fought before it
    declared: bool = False  # so that it has yet to be made (A3.1)

    @property
    def is_due(self) -> bool:
        """Whether the next charge step plays it."""
        return self.declared and not self.wait

    @property
    def key(self) -> ChargeKey:
        return ChargeKey(*self.link.pair, self.round)


class Lap(NamedTuple):
    enemy: int
    models: tuple[int, ...]  # on each of the enemy's faces


class Duel(NamedTuple):
    challenger: int
    accepter: int


class Status(NamedTuple):
    """What a body carries from one round to the next. R1.7."""

    width: int
    fate: Fate = "standing"
    first_round: bool = True
    fought: bool = False
    won: bool = False
    flags: frozenset[str] = frozenset()  # the state of its special rules
    afraid: bool = False
    high_ground: bool = False
    obstacle: bool = False
    standard: bool = False
    trophies: int = 0
    lap: Lap | None = None
    moved: bool = False
    given: tuple[Given, ...] = ()
    spent: tuple[Spent, ...] = ()

    @property
    def lapping(self) -> int:
        return sum(self.lap.models) if self.lap else 0


class Board(NamedTuple):
    wounds: Wounds
    statuses: tuple[Status, ...]
    links: Links
    poses: tuple[Pose, ...]
    weapons: tuple[str, ...]  # of each combatant
    arrivals: tuple[Arrival, ...] = ()
    duels: tuple[Duel, ...] = ()
    burnt: frozenset[int] = frozenset()  # combatants who can no longer heal
    turn: int = 0
    undecided: tuple[int, ...] = ()  # the scenario's combats that have no winner yet
    stalemate: bool = False
    made: tuple[ChargeKey, ...] = ()  # the declared charges that have made contact, for the odds

    @property
    def has_charges(self) -> bool:
        """Whether the round opens with a charge step."""
        return bool(self.arrivals) and any(each.is_due for each in self.arrivals)

    def in_play(self) -> set[int]:
        """The bodies that are in contact, or in a charge that is still to come."""
        return {body for link in (*self.links, *(each.link for each in self.arrivals)) for body in link.pair}


class CombatResult(NamedTuple):
    bodies: tuple[int, ...]
    winner: int | None
    margin: int  # 0 after a draw or a wipe-out
    charging: frozenset[int]
    first_round: frozenset[int]
    ranks: tuple[tuple[int, int], ...] = ()  # the bonus of each body that adds it to its Leadership
