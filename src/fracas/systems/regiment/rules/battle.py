"""The table during steps 3 to 7, while bodies break, run and follow."""

import dataclasses
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import dist, inf
from typing import Any, NamedTuple

from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.formation import Size, formation_of
from fracas.systems.regiment.geometry.terrain import Ground
from fracas.systems.regiment.hooks import Temper
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules.effects import body_temper, part_temper
from fracas.systems.regiment.scenario.model import Options
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.state import Board, Footing, Link, Status, Wounds
from fracas.systems.regiment.steps.step2_result import Verdict
from fracas.systems.regiment.troops import Armies, Muster


@dataclass(frozen=True, eq=False)
class Battlefield:
    """What stays the same all through a fight."""

    armies: Armies
    options: Options
    ground: Ground
    near: Mapping[tuple[int, int], float]  # distances that the scenario gives, both ways round
    combats: tuple[tuple[int, ...], ...] = ()  # the bodies of each one that the scenario sets up
    formed_up: tuple[int, ...] = ()  # the bodies that turn to face a charge that the scenario sets up
    remembered: dict[Hashable, Status] = dataclasses.field(default_factory=dict)  # how tactics redress

    @cached_property
    def is_bare(self) -> bool:
        """With two bodies and no ground, where they stand can change nothing."""
        return len(self.armies.bodies) == 2 and not any(self.ground)

    @cached_property
    def greatest_extent(self) -> float:
        """In inches. No body reaches further from the middle of its front, in any formation."""
        return (
            max(
                (1 + sum(part.models * part.spaces[0] * part.spaces[1] for part in body.parts))
                * max(body.base)
                for body in self.armies.bodies
            )
            / MM_TO_THE_INCH
        )

    @cached_property
    def deepest_base(self) -> float:
        """In inches."""
        return max(max(body.base) for body in self.armies.bodies) / MM_TO_THE_INCH

    @cached_property
    def ties(self) -> bool:
        """Whether Initiative could ever tie."""
        strikers = [
            [each for p in self.armies.parts if p.side == side for each in p.strikers] for side in (0, 1)
        ]
        varies = any(boon.effect.I for side in strikers for each in side for boon in each.boons)
        return varies or not {each.I for each in strikers[0]}.isdisjoint(each.I for each in strikers[1])

    @cached_property
    def has_fear(self) -> bool:
        temper = Temper()
        for name in {name for part in self.armies.parts for name in part.every_rule}:
            SPECIAL_RULES[name].temper(temper, Footing(()))
        return bool(temper.causes)

    @cached_property
    def challenges(self) -> bool:
        return len({part.side for part in self.armies.parts if part.kind != "troopers"}) == 2


class Fallen(NamedTuple):
    """A body whose own models were all slain in this round. It keeps its place until step 5 (R16.1)."""

    body: int
    size: Size
    frightens: bool  # R16.3


class Scored(NamedTuple):
    """The state once step 2 is over. `board` still links the dead to those who slew them."""

    board: Board
    verdicts: tuple[Verdict, ...] = ()
    retired: tuple[int, ...] = ()
    fallen: tuple[Fallen, ...] = ()
    bearers: tuple[int, ...] = ()  # those who held a battle standard as the round opened


class Scene:
    def __init__(self, field: Battlefield, scored: Scored) -> None:
        self.field, self.armies, self.bodies = field, field.armies, field.armies.bodies
        board, self.verdicts, self.retired, fallen, self.bearers = scored
        self.board = board
        self.wounds, self.units, self.links = board.wounds, list(board.units), list(board.links)
        self.poses, self.weapons = list(board.poses), board.weapons
        self.fallen = {each.body: each for each in fallen}
        self.verdict = {body: verdict for verdict in self.verdicts for body in verdict.bodies}
        self._musters: dict[int, tuple[Wounds, Muster]] = {}
        self._sizes: dict[int, tuple[Wounds, Status, Size]] = {}
        self._indexed: list[Link] = []
        self._links_of: dict[int, list[Link]] = {}
        self.broken: list[int] = []
        self.tested: set[int] = set()  # for panic
        self.fleeing: dict[int, int | None] = {}  # and from whom, once that is known
        self.foregone: Mapping[int, float] | None = None  # distances rolled at once, as foregone.py explains

    def so_far(self) -> Scored:
        """For the players to look at while a roll is awaited."""
        units = tuple(
            status._replace(fate="fled") if body in self.fleeing and status.fate == "standing" else status
            for body, status in enumerate(self.units)
        )
        return Scored(
            self.board._replace(
                wounds=self.wounds, units=units, links=tuple(self.links), poses=tuple(self.poses)
            )
        )

    def name(self, body: int) -> str:
        return self.bodies[body].name

    def side(self, body: int) -> int:
        return self.bodies[body].side

    def change(self, body: int, **changes: Any) -> None:
        self.units[body] = self.units[body]._replace(**changes)

    def muster(self, body: int) -> Muster:
        known = self._musters.get(body)
        if known is None or known[0] is not self.wounds:
            known = self._musters[body] = self.wounds, self.bodies[body].muster(self.wounds)
        return known[1]

    def strength(self, body: int) -> int:
        return self.muster(body).strength

    def stands(self, body: int) -> bool:
        return self.units[body].fate == "standing" and body not in self.fleeing

    def won(self, body: int) -> bool:
        return body in self.verdict and self.verdict[body].winner == self.side(body)

    def locked(self) -> list[Link]:
        """The links between bodies that both still stand."""
        return [link for link in self.links if self.stands(link.unit) and self.stands(link.against)]

    def links_of(self, body: int) -> list[Link]:
        if self._indexed != self.links:
            self._indexed, self._links_of = list(self.links), {}
            for link in self.links:
                self._links_of.setdefault(link.unit, []).append(link)
                self._links_of.setdefault(link.against, []).append(link)
        return self._links_of.get(body, [])

    def link(self, one: int, other: int) -> Link | None:
        return next((link for link in self.links_of(one) if link.holds(other)), None)

    def enemies(self, body: int, dead_too: bool = False) -> list[int]:
        """Those that it touches."""
        touched = [link.other(body) for link in self.links_of(body)]
        return touched if dead_too else [enemy for enemy in touched if self.strength(enemy)]

    def footing(self, body: int) -> Footing:
        living, verdict = self.muster(body).living, self.verdict.get(body)
        if self.retired:
            living = tuple(part for part in living if part not in self.retired) or living
        return Footing(
            living,
            verdict is not None and body in verdict.charging,
            verdict is not None and body in verdict.first_round,
            self.units[body].frenzy_lost,
        )

    def _parts(self, bodies: Iterable[int]) -> tuple[int, ...]:
        return tuple([part.index for body in bodies for part in self.bodies[body].parts])

    def temper(self, body: int, towards: int | None = None) -> Temper:
        enemies = self.enemies(body, dead_too=True) if towards is None else [towards]
        return body_temper(self.armies, self.footing(body), self._parts(enemies))

    def part_temper(self, part: int) -> Temper:
        body = self.armies.parts[part].body
        return part_temper(
            self.armies, part, self.footing(body), self._parts(self.enemies(body, dead_too=True))
        )

    def size(self, body: int) -> Size:
        known, status = self._sizes.get(body), self.units[body]
        if known and known[0] is self.wounds and known[1] is status:
            return known[2]
        muster = self.muster(body)
        if not muster.living and body in self.fallen:
            return self.fallen[body].size
        size = formation_of(self.bodies[body], status, muster).size
        self._sizes[body] = self.wounds, status, size
        return size

    def footprint(self, body: int) -> Footprint:
        return Footprint(self.poses[body], self.size(body))

    def distance(self, one: int, other: int) -> float:
        if one == other:
            return 0
        given = self.field.near.get((one, other))
        if given is not None and not (self.units[one].moved or self.units[other].moved):
            return given
        if self.poses[one].area.number != self.poses[other].area.number:
            return inf
        return terrain.distance(self.footprint(one), self.footprint(other))

    def is_within(self, inches: float, one: int, other: int) -> bool:
        """As by `distance`, which is not measured if the answer is plain."""
        if (one, other) not in self.field.near:
            if dist(self.poses[one][:2], self.poses[other][:2]) > inches + 2 * self.field.greatest_extent:
                return False
            if self.footprint(one).is_far(self.footprint(other), inches):
                return False
        return self.distance(one, other) <= inches

    def ground(self, body: int) -> Ground:
        return self.field.ground.of(self.poses[body].area)

    def around(self, place: Footprint, inches: float) -> list[int]:
        """The bodies that may be so close to a place. Those that have got away do not count."""
        x, y, _facing, area = place.pose
        reach = inches + place.diagonal + self.field.greatest_extent
        left, right, low, high = x - reach, x + reach, y - reach, y + reach
        return [
            body
            for body, pose in enumerate(self.poses)
            if left <= pose.x <= right
            and low <= pose.y <= high
            and pose.area == area
            and self.units[body].fate == "standing"
            and not place.is_far(self.footprint(body), inches)
        ]

    def neighbours(self, body: int, inches: float = inf) -> list[int]:
        """The other bodies that it could run into, on a move of that length."""
        return [other for other in self.around(self.footprint(body), inches) if other != body]

    def move(self, body: int, to: Footprint | None) -> None:
        """It leaves its hill and its wall behind. With no `to`, nothing can turn on where it ends."""
        self.change(body, moved=True, high_ground=False, obstacle=False)
        if to:
            self.poses[body] = to.pose
