"""Savings for the odds, which need to know how a fight ends but not how it looks. The referee takes none.

- Whatever no later roll can depend on is forgotten, so that more fights come to the same state.
- Where nothing can turn on where a chase ends, its dice are rolled but its moves are not measured.
- Nobody closes ranks once the fight is over.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count

from fracas.core.caching import cached
from fracas.core.kernel import TooLarge
from fracas.core.table import Table, merged
from fracas.systems.regiment import phase
from fracas.systems.regiment.phase import State
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.state import Board, Status
from fracas.systems.regiment.steps.step5_flight import MoveRoll, move_roll, roll_distance
from fracas.systems.regiment.steps.step6_pursuit import Moves, Overruns, Pursuits, catches
from fracas.systems.regiment.troops import Armies


def quick_step(table: Table, field: Battlefield, state: State) -> State:
    """As `phase.step`, with the same dice and the same ending."""
    if isinstance(state, AfterResults):
        return forget_scenery(field, state.board, phase.steps_3_to_7(table, Battle(field, state), QuickMoves))
    if isinstance(state, Board) and state.has_charges:
        state = quick_charges(table, field, state)
    after = phase.step(table, field, state)
    return forget_winners(field, after) if isinstance(after, AfterResults) else after


def quick_charges(table: Table, field: Battlefield, before: Board) -> Board:
    """Those who have fled from a charge are out for good, so it is no matter where they went."""
    after = phase.charges(table, field, before, QuickMoves)
    poses = [
        now if status.fate == "standing" and not field.is_bare else was
        for status, was, now in zip(after.statuses, before.poses, after.poses, strict=True)
    ]
    return after._replace(poses=tuple(poses))


def charge_step_within(most_runs: int, field: Battlefield) -> Callable[[Table, Board], Board]:
    """For exact odds. It raises TooLarge once it has been run that often."""
    runs = count()

    def charge_step(table: Table, board: Board) -> Board:
        if next(runs) > most_runs:
            raise TooLarge
        return quick_charges(table, field, board)

    return charge_step


def forget_winners(field: Battlefield, state: AfterResults) -> AfterResults:
    """Who won a round matters later only if Initiative can tie (R4.2), or to a charge (A3.9)."""
    if _can_tie(field.armies) or any(each.declared for each in state.board.arrivals):
        return state
    return AfterResults(state.board._replace(statuses=_unwon(field, state.board.statuses)), *state[1:])


@cached
def _unwon(_field: Battlefield, statuses: tuple[Status, ...]) -> tuple[Status, ...]:
    return tuple([each._replace(won=False) for each in statuses])


def forget_scenery(field: Battlefield, before: Board, after: Board) -> Board:
    """The turn matters only to challenges and a few rules, and places decide nothing on a bare field."""
    turn = after.turn if field.can_challenge or field.armies.minds_the_turn else before.turn
    poses = before.poses if field.is_bare else after.poses
    return after if (turn, poses) == (after.turn, after.poses) else after._replace(turn=turn, poses=poses)


@cached
def _can_tie(armies: Armies) -> bool:
    if (
        "I" in armies.keys
        or "won last round" in armies.asked
        or any(rule.changes_initiative for rule in armies.records)
    ):
        return True
    own, theirs = ({each.I for p in armies.parts if p.side == side for each in p.strikers} for side in (0, 1))
    return not own.isdisjoint(theirs)


class QuickMoves(Moves):
    """The dice are rolled beforehand, and all the rolls that catch the same units are one outcome."""

    def __init__(self, table: Table, battle: Battle, pursuits: Pursuits, overruns: Overruns) -> None:
        super().__init__(table, battle, pursuits, overruns)
        self.is_measured = _places_matter(battle, [*pursuits, *overruns])
        self.caught = [] if self.is_measured else _roll_at_once(table, battle, pursuits)

    @staticmethod
    def minds_the_ranks(battle: Battle) -> bool:
        """Not if the fight is over, as it is with nobody in contact and no charge that may yet come."""
        return bool(battle.locked() or battle.board.arrivals or battle.armies.ridden_monsters)

    def flee(self, body: int) -> float:
        if self.is_measured:
            return super().flee(body)
        self.battle.move(body, None)
        return 1

    def roll(self, body: int, roll: MoveRoll) -> float:
        if self.is_measured:
            return super().roll(body, roll)
        if body in self.pursuits:  # against a flight of 1
            return 1 if self.pursuits[body].quarry in self.caught else 0
        return _ignored(self.table, _nameless(roll))

    def advance(self, body: int, inches: float) -> None:
        if self.is_measured:
            super().advance(body, inches)
        else:
            self.battle.move(body, None)


def _places_matter(battle: Battle, followers: Sequence[int]) -> bool:
    """Whether anything could turn on where the moves end: not if they leave no enemy behind or ahead."""
    if battle.field.is_bare:
        return False
    if (
        battle.board.arrivals
        or battle.falling_back
        or (
            any(battle.field.ground)
            and any(any(battle.ground(body)) for body in (*battle.fleeing, *followers))
        )
    ):
        return True
    # Those who flee are out for good, unless a pursuer can still run into them.
    for body in followers:
        for enemy in battle.armies.bodies_of(1 - battle.side(body)):
            is_about = (
                battle.statuses[enemy].fate == "standing"
                and battle.poses[enemy].area == battle.poses[body].area
            )
            if is_about and (enemy not in battle.fleeing or enemy not in battle.result[body].bodies):
                return True
    # A combat that goes on may yet measure to them, for panic or for their general.
    locked = {battle.poses[link.unit].area.number for link in battle.locked()}
    return any(battle.poses[body].area.number in locked for body in followers)


@lru_cache(maxsize=256)
def _nameless(roll: MoveRoll) -> MoveRoll:
    """So that all moves with the same dice share their spreads."""
    return roll._replace(who="", purpose="")


def _roll_at_once(table: Table, battle: Battle, pursuits: Pursuits) -> list[int]:
    """The bodies that are caught."""
    fleeing = sorted(battle.fleeing)
    flights = tuple([_nameless(move_roll(battle, body, "flight")) for body in fleeing])
    hunts = tuple([(fleeing.index(each.quarry), _nameless(each.roll)) for each in pursuits.values()])
    return [fleeing[place] for place in _caught(table, flights, hunts)] if fleeing else []


@merged
def _caught(
    table: Table, flights: tuple[MoveRoll, ...], hunts: tuple[tuple[int, MoveRoll], ...]
) -> frozenset[int]:
    hunted = dict(hunts)
    fled = [(_distance if n in hunted else _ignored)(table, each) for n, each in enumerate(flights)]
    return frozenset([quarry for quarry, pursuer in hunts if _overtakes(table, pursuer, fled[quarry])])


_distance = merged(roll_distance)


@merged
def _ignored(table: Table, roll: MoveRoll) -> float:
    roll_distance(table, roll)
    return 0


@merged
def _overtakes(table: Table, pursuer: MoveRoll, flight: float) -> bool:
    return catches(_distance(table, pursuer), flight)
