"""The table as something to measure and change: in steps 3 to 7, at set-up, and for a view."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import dist, inf, prod
from typing import Any, NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.geometry import terrain
from fracas.systems.regiment.geometry.alignment import links_by_body
from fracas.systems.regiment.geometry.footprint import Footprint
from fracas.systems.regiment.geometry.formation import Formation, Size, formation_of
from fracas.systems.regiment.geometry.scene import Scene
from fracas.systems.regiment.geometry.terrain import Ground
from fracas.systems.regiment.hooks import Behaviour, Situation, SpecialRule
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules import circumstances
from fracas.systems.regiment.rules.conditions import Fact
from fracas.systems.regiment.rules.effects import Fighter, Outlook, names_in_play, outlook_of
from fracas.systems.regiment.scenario.model import Options
from fracas.systems.regiment.state import Board, CombatResult, Link, Links, Pose, Status, Wounds
from fracas.systems.regiment.troops import Armies, Body, Part, Survivors


@dataclass(frozen=True, eq=False)
class Battlefield:
    """What stays the same all through a fight."""

    armies: Armies
    options: Options
    ground: Ground
    near: Mapping[tuple[int, int], float]  # distances that the scenario gives, both ways round
    parents: Mapping[int, int]  # of the bodies that are detachments
    combats: tuple[tuple[int, ...], ...] = ()  # the bodies of each one that the scenario sets up
    formed_up: tuple[int, ...] = ()  # the bodies that turn to face a charge that the scenario sets up
    only: tuple[int, ...] = ()  # the bodies that the odds have set apart from the rest, if they have

    @cached_property
    def bodies(self) -> tuple[int, ...]:
        return self.only or tuple(range(len(self.armies.bodies)))

    @cached_property
    def is_bare(self) -> bool:
        """With two bodies and no ground, where they stand can change nothing."""
        return len(self.bodies) == 2 and not any(self.ground)

    @cached_property
    def greatest_extent(self) -> float:
        """In inches. No body reaches further from the middle of its front, in any formation."""
        spaces = {b: sum(part.models * prod(part.spaces) for part in b.parts) for b in self.armies.bodies}
        return max((1 + count) * max(body.base) for body, count in spaces.items()) / MM_TO_THE_INCH

    @cached_property
    def deepest_base(self) -> float:
        """In inches."""
        return max(max(body.base) for body in self.armies.bodies) / MM_TO_THE_INCH

    @cached_property
    def can_challenge(self) -> bool:
        return self.armies.among(self.armies.parts_in(*self.bodies)).can_challenge


class WipedOut(NamedTuple):
    """A body whose own models were all slain in this round. It keeps its place until step 5 (R16.1)."""

    body: int
    size: Size
    causes_panic: bool  # R16.3


class AfterResults(NamedTuple):
    """The state once step 2 is over. `board` still links the dead to those who slew them."""

    board: Board
    results: tuple[CombatResult, ...] = ()
    retired: tuple[int, ...] = ()
    wiped_out: tuple[WipedOut, ...] = ()
    bearers: tuple[int, ...] = ()  # those who held a battle standard as the round opened


@cached
def _footprint(body: Body, status: Status, left: Survivors, pose: Pose) -> Footprint:
    return Footprint(pose, formation_of(body, status, left, None).size)


@cached
def _by_body(
    _field: Battlefield, links: Links
) -> tuple[Mapping[int, Sequence[Link]], Mapping[int, Sequence[int]]]:
    """The links of each, and the enemies at their other ends."""
    own = links_by_body(links)
    return own, {body: [link.other(body) for link in each] for body, each in own.items()}


@cached
def _changed(_field: Battlefield, status: Status, *changes: tuple[str, Any]) -> Status:
    """Like changes give the very same status, which is then quick to compare."""
    return status._replace(**dict(changes))


@cached
def _scene(_field: Battlefield, places: tuple[Footprint | None, ...]) -> Scene:
    """Battles that stand alike share one, and all that is known of it."""
    return Scene(places)


_Outlooks = dict[Hashable, tuple[Status, Outlook]]


@cached
def _outlooks_after(field: Battlefield, state: AfterResults) -> _Outlooks:
    """Shared by every battle that starts from this state, as the odds run steps 3 to 7 many times over."""
    return {}


class Battle:
    """It keeps each outlook, footprint and scene for as long as what they came from stays the same."""

    _links: Links = ()
    _links_of: Mapping[int, Sequence[Link]] = {}
    _enemies_of: Mapping[int, Sequence[int]] = {}
    _outlooks: _Outlooks
    _footprints: dict[int, tuple[Status, Pose, Footprint]]
    _scene: tuple[object, Scene] | None

    def __init__(self, field: Battlefield, state: AfterResults) -> None:
        self.field, self.armies, self.bodies = field, field.armies, field.armies.bodies
        self.board = board = state.board
        self.wounds, self.links, self.weapons = board.wounds, board.links, board.weapons
        self.statuses, self.poses = list(board.statuses), list(board.poses)
        self.retired, self.bearers = state.retired, state.bearers
        self.wiped_out = {each.body: each for each in state.wiped_out}
        self.result = {body: result for result in state.results for body in result.bodies}
        self.broken: list[int] = []
        self.tested: set[int] = set()  # for panic
        self.fleeing: dict[int, int | None] = {}  # and from whom, once that is known
        self.falling_back: set[int] = set()  # those of them who do so by choice, and rally at once
        self.without = ""  # an effect to leave out, to see what it changes
        # Auras and conditions may make one body's outlook depend on anything on the table.
        self._circumstances = self.armies.has_circumstances and self._all_else()
        if state.results:
            self._outlooks = _outlooks_after(field, state)

    @property
    def wounds(self) -> Wounds:
        return self._wounds

    @wounds.setter
    def wounds(self, wounds: Wounds) -> None:
        self._wounds, self._survivors = wounds, self.armies.survivors(wounds)
        self._outlooks, self._footprints, self._scene = {}, {}, None

    @property
    def links(self) -> Links:
        return self._links

    @links.setter
    def links(self, links: Iterable[Link]) -> None:
        if (links := tuple(links)) != self._links:
            self._links, self._outlooks = links, {}
            self._links_of, self._enemies_of = _by_body(self.field, links)

    def _all_else(self) -> object:
        """All that may change in a battle, besides wounds and links."""
        lists = *self.statuses, *self.poses, *self.fleeing, None, *self.wiped_out
        return lists, self.board, self.weapons

    def as_board(self) -> Board:
        statuses, poses = tuple(self.statuses), tuple(self.poses)
        return self.board._replace(
            wounds=self.wounds, statuses=statuses, links=self.links, poses=poses, weapons=self.weapons
        )

    def so_far(self) -> AfterResults:
        """For the players to look at while a roll is awaited."""
        statuses = tuple(
            status._replace(fate="fled") if body in self.fleeing and status.fate == "standing" else status
            for body, status in enumerate(self.statuses)
        )
        return AfterResults(self.as_board()._replace(statuses=statuses, weapons=self.board.weapons))

    def name(self, body: int) -> str:
        return self.bodies[body].name

    def side(self, body: int) -> int:
        return self.bodies[body].side

    def change(self, body: int, **changes: Any) -> None:
        self.statuses[body] = _changed(self.field, self.statuses[body], *changes.items())

    def set_flag(self, body: int, flag: str) -> None:
        self.change(body, flags=self.statuses[body].flags | {flag})

    def set_result(self, body: int, result: CombatResult) -> None:
        self.result[body], self._outlooks = result, {}

    def survivors(self, body: int) -> Survivors:
        return self._survivors[body]

    def strength(self, body: int) -> int:
        return self._survivors[body].strength

    def models(self, body: int) -> int:
        """A rider and his mount are one."""
        left = self._survivors[body]
        heroes = [
            part for part in map(self.armies.parts.__getitem__, left.living) if part.kind == "character"
        ]
        return left.own_models + sum(part.rides not in left.living for part in heroes)

    def count_as_fought(self, *bodies: int) -> None:
        for body in bodies:
            self.change(body, fought=True)

    def stands(self, body: int) -> bool:
        return self.statuses[body].fate == "standing" and body not in self.fleeing

    def won(self, body: int) -> bool:
        return body in self.result and self.result[body].winner == self.bodies[body].side

    def locked(self) -> Links:
        """The links between bodies that both still stand."""
        return tuple([link for link in self.links if self.stands(link.unit) and self.stands(link.against)])

    def links_of(self, body: int) -> Sequence[Link]:
        return self._links_of.get(body, ())

    def link(self, one: int, other: int) -> Link | None:
        for link in self._links_of.get(one, ()):
            if link.holds(other):
                return link
        return None

    def enemies(self, body: int, dead_too: bool = False) -> list[int]:
        """Those that it touches."""
        touched = self._enemies_of.get(body, ())
        return [enemy for enemy in touched if dead_too or self._survivors[enemy].strength]

    def is_charging(self, body: int) -> bool:
        if result := self.result.get(body):
            return body in result.charging
        declared = [each.link for each in self.board.arrivals if each.is_due]
        return any(link.charged and link.unit == body for link in (*self.links_of(body), *declared))

    def own_situation(self, body: int, towards: int | None = None) -> Situation:
        """Without the auras that reach it."""
        living, result, status = self.survivors(body).living, self.result.get(body), self.statuses[body]
        if self.retired:
            living = tuple(part for part in living if part not in self.retired) or living
        if result:
            charging, first_round = body in result.charging, body in result.first_round
        else:
            charging, first_round = self.is_charging(body), status.first_round and body in self._links_of
        facts: frozenset[Fact] = frozenset()
        if self.armies.watched[body]:
            facts = circumstances.facts(self, body, self._enemy_parts(body, towards))
        return Situation(
            living, charging, first_round, status.flags, given=status.given, facts=facts, without=self.without
        )

    def situation(self, body: int, towards: int | None = None, test: str = "") -> Situation:
        return self.outlook(body, towards, test).situation

    def _situation(self, body: int, towards: int | None, test: str) -> Situation:
        situation = self.own_situation(body, towards)
        if self.armies.has_auras:
            situation = situation._replace(auras=circumstances.auras(self, body))
        return situation._replace(test=test) if test and "test" in self.armies.asked else situation

    def _enemy_parts(self, body: int, towards: int | None = None) -> tuple[int, ...]:
        enemies = self._enemies_of.get(body, ()) if towards is None else [towards]
        return self.armies.parts_in(*enemies)

    def outlook(self, body: int, towards: int | None = None, test: str = "") -> Outlook:
        """Towards one enemy, or else those that it touches. `test` is the kind that it is about to take."""
        if self._circumstances and self._circumstances != (now := self._all_else()):
            self._circumstances, self._outlooks = now, {}
        if towards is not None and self._enemies_of.get(body) == [towards]:
            towards = None
        # Until a body has a result, it is charging if it has declared a charge.
        key = body, towards, "test" in self.armies.asked and test, body in self.result or self.board.arrivals
        known, status = self._outlooks.get(key), self.statuses[body]
        if known is None or known[0] != status or self.without:
            situation, enemies = self._situation(body, towards, test), self._enemy_parts(body, towards)
            known = status, outlook_of(self.armies, situation, enemies)
            if not self.without:
                self._outlooks[key] = known
        return known[1]

    def behaviour(self, body: int, towards: int | None = None, test: str = "") -> Behaviour:
        return self.outlook(body, towards, test).behaviour

    def part_behaviour(self, part: int, test: str = "") -> Behaviour:
        return self.outlook(self.armies.parts[part].body, None, test).of_part(part)

    def part_behaviours(self, body: int, towards: int | None = None) -> dict[Part, Behaviour]:
        return self.outlook(body, towards).of_parts(self._survivors[body].living)

    def rules_in_force(self, body: int) -> set[SpecialRule]:
        """For anyone in a body."""
        return set[SpecialRule]().union(*(each.rules for each in self.part_behaviours(body).values()))

    def fighter(self, part: Part) -> Fighter:
        status, duelling = self.statuses[part.body], any(part.index in duel for duel in self.board.duels)
        situation = self.situation(part.body)._replace(afraid=status.afraid, obstacle=status.obstacle)
        if part.index not in situation.living:  # he strikes, or is struck, as he falls
            situation = situation._replace(living=tuple(sorted((*situation.living, part.index))))
        return Fighter(part, situation, part.weapon or self.weapons[part.combatant], duelling)

    def counted_strength(self, body: int) -> int:
        """Its unit strength for outnumbering, which effects may change."""
        strength = self.strength(body)
        return self.behaviour(body).strength(strength) if "US" in self.armies.keys else strength

    def effects_on(self, worked_out: Callable[[], object], *bodies: int) -> tuple[str, ...]:
        """The names of the effects of these bodies without which something would come out differently."""
        names, found = names_in_play(self.armies, map(self.situation, bodies)), []
        usual = worked_out() if names else None
        for name in names:
            self.without = name
            found += [name] * (worked_out() != usual)
        self.without = ""
        return tuple(found)

    def formation(self, body: int) -> Formation:
        return formation_of(self.bodies[body], self.statuses[body], self._survivors[body], None)

    def size(self, body: int) -> Size:
        return self.footprint(body).size

    def footprint(self, body: int) -> Footprint:
        status, pose, left = self.statuses[body], self.poses[body], self._survivors[body]
        if not left.living and body in self.wiped_out:
            return Footprint(pose, self.wiped_out[body].size)
        known = self._footprints.get(body)
        if known is None or known[0] is not status or known[1] is not pose:
            known = self._footprints[body] = status, pose, _footprint(self.bodies[body], status, left, pose)
        return known[2]

    def scene(self) -> Scene:
        now = *self.statuses, *self.poses, *self.wiped_out
        if self._scene is None or self._scene[0] != now:
            places = [
                self.footprint(body) if status.fate == "standing" else None
                for body, status in enumerate(self.statuses)
            ]
            self._scene = now, _scene(self.field, tuple(places))
        return self._scene[1]

    def distance(self, one: int, other: int) -> float:
        if one == other:
            return 0
        given = self.field.near.get((one, other))
        if given is not None and not (self.statuses[one].moved or self.statuses[other].moved):
            return given
        if self.poses[one].area.number != self.poses[other].area.number:
            return inf
        return terrain.distance(self.footprint(one), self.footprint(other))

    def is_within(self, inches: float, one: int, other: int) -> bool:
        """As by `distance`, which is not measured if the answer is plain."""
        if (one, other) not in self.field.near:
            if dist(self.poses[one].point, self.poses[other].point) > inches + 2 * self.field.greatest_extent:
                return False
            if self.footprint(one).is_far(self.footprint(other), inches):
                return False
        return self.distance(one, other) <= inches

    def reaches(self, inches: float, one: int, other: int) -> bool:
        """Whether an effect of that range does. Bodies in contact need no measuring."""
        return (
            inches == inf or one == other or bool(self.link(one, other)) or self.is_within(inches, one, other)
        )

    def ground(self, body: int) -> Ground:
        return self.field.ground.of(self.poses[body].area)

    def neighbours(self, body: int, inches: float = inf) -> list[int]:
        """The other bodies that it could run into, on a move of that length."""
        return self.scene().around(self.footprint(body), inches, (body,))

    def move(self, body: int, to: Footprint | None) -> None:
        """It leaves its hill and its wall behind. With no `to`, nothing can turn on where it ends."""
        self.change(body, moved=True, high_ground=False, obstacle=False)
        if to:
            self.poses[body] = to.pose
