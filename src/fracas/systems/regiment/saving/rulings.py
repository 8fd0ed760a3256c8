"""Carries a round that is under way over to the game that a game master's change has made."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from fracas.systems.regiment.measures import divide_up
from fracas.systems.regiment.rules.battle import AfterResults, Battle
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.strike_order import (
    Batch,
    Declared,
    StrikeOrder,
    blows_in_order,
    impacts,
)
from fracas.systems.regiment.rules.strikers import Engagement, Slain
from fracas.systems.regiment.rules.targets import Aim, fighting_groups
from fracas.systems.regiment.state import Board, CombatResult, Duel, Link, Status
from fracas.systems.regiment.steps.step1_state import DuringBlows, RoundNotes
from fracas.systems.regiment.troops import Armies

T = TypeVar("T")

_FOUGHT, _IN_HAND, _TO_COME = range(3)  # how far step 1 has got with a combat


def _numbers(before: Iterable[str], after: Iterable[str]) -> dict[int, int]:
    places = {name: place for place, name in enumerate(after)}
    return {old: places[name] for old, name in enumerate(before) if name in places}


def _kept(numbers: Mapping[int, int], old: Iterable[int]) -> tuple[int, ...]:
    return tuple(numbers[each] for each in old if each in numbers)


def _merged(now: T, saved: T, ruled: T) -> T:
    """Saving tidies the table, so only what differs from the saved value is the ruling."""
    return now if ruled == saved else ruled


def _with_fate(status: Status, is_alive: bool) -> Status:
    if status.fate in ("standing", "wiped_out"):
        return status._replace(fate="standing" if is_alive else "wiped_out")
    return status


class Ruling:
    def __init__(self, earlier: Armies, saved: Board, battle: Battle) -> None:
        """`saved` is how the round would start from its snapshot, and `scene` is the same with the change."""
        self.saved, self.battle, self.armies, self.ruled = saved, battle, battle.armies, battle.board
        self.parts = _numbers(*([part.label for part in each.parts] for each in (earlier, self.armies)))
        self.bodies = _numbers(*([body.name for body in each.bodies] for each in (earlier, self.armies)))

    def _links(self, links: Iterable[Link]) -> list[Link]:
        known = [link for link in links if link.unit in self.bodies and link.against in self.bodies]
        return [
            link._replace(unit=self.bodies[link.unit], against=self.bodies[link.against]) for link in known
        ]

    def _status(self, status: Status) -> Status:
        lap = status.lap if status.lap and status.lap.enemy in self.bodies else None
        return status._replace(lap=lap and lap._replace(enemy=self.bodies[lap.enemy]))

    def _duels(self, duels: Iterable[Duel]) -> tuple[Duel, ...]:
        return tuple(Duel(*parts) for duel in duels if len(parts := _kept(self.parts, duel)) == 2)

    def _board(self, now: Board) -> Board:
        ruled, statuses, poses = self.ruled, list(self.ruled.statuses), list(self.ruled.poses)
        for old, new in self.bodies.items():
            versions = self._status(now.statuses[old]), self._status(self.saved.statuses[old]), statuses[new]
            statuses[new] = Status._make(map(_merged, *versions))
            poses[new] = _merged(now.poses[old], self.saved.poses[old], poses[new])
        saved = self._links(self.saved.links)
        # The slain keep their contacts until the round is over.
        gone = [k for k in saved if k not in ruled.links and all(map(self.battle.strength, k.pair))]
        links = [link for link in self._links(now.links) if link not in gone]
        pairs = [set(link.pair) for link in links]
        links += [link for link in ruled.links if link not in saved and set(link.pair) not in pairs]
        for body, status in enumerate(statuses):
            if status.lap and not any(link.holds(body) and link.holds(status.lap.enemy) for link in links):
                statuses[body] = status._replace(lap=None)
        duels = _merged(self._duels(now.duels), self._duels(self.saved.duels), ruled.duels)
        return ruled._replace(statuses=tuple(statuses), links=tuple(links), poses=tuple(poses), duels=duels)

    def _result(self, result: CombatResult) -> CombatResult:
        charging, first = (
            frozenset(_kept(self.bodies, each)) for each in (result.charging, result.first_round)
        )
        ranks = tuple((self.bodies[body], bonus) for body, bonus in result.ranks if body in self.bodies)
        return CombatResult(
            _kept(self.bodies, result.bodies), result.winner, result.margin, charging, first, ranks
        )

    def after_results(self, scored: AfterResults) -> AfterResults:
        results = tuple(result for result in map(self._result, scored.results) if result.bodies)
        wiped_out = [
            each._replace(body=self.bodies[each.body])
            for each in scored.wiped_out
            if each.body in self.bodies
        ]
        board = self._board(scored.board)
        alive = [bool(self.battle.strength(body.index)) for body in self.armies.bodies]
        return AfterResults(
            board._replace(statuses=tuple(map(_with_fate, board.statuses, alive))),
            results,
            _kept(self.parts, scored.retired),
            tuple(each for each in wiped_out if not self.battle.survivors(each.body).own_models),
            _kept(self.parts, scored.bearers),
        )

    def during_blows(self, blows: DuringBlows, from_outside: bool) -> DuringBlows:
        """Losses `from_outside` count as if they had come before the round, and any others as its blows."""
        notes, wounds = blows.notes, self.ruled.wounds
        board = self._board(blows.opening._replace(duels=notes.duels))
        at_first = list(wounds)
        for old, new in self.parts.items():
            part, opened_with = self.armies.parts[new], blows.opening.wounds[old]
            if from_outside or not any(link.holds(part.body) for link in board.links):
                opened_with += wounds[new] - blows.wounds[old]
            at_first[new] = max(wounds[new], min(opened_with, part.models * part.W))
        alive = [bool(body.survivors(tuple(at_first)).living) for body in self.armies.bodies]
        statuses = map(_with_fate, board.statuses, alive)
        links = tuple(link for link in board.links if alive[link.unit] and alive[link.against])
        opening = board._replace(wounds=tuple(at_first), statuses=tuple(statuses), links=links)

        combats = tuple(sorted(combats_on(self.battle.field, opening), key=partial(self._progress, blows)))
        progress = [self._progress(blows, combat) for combat in combats]
        at, order, done = progress.count(_FOUGHT), None, 0
        if blows.order and _IN_HAND in progress:
            order, done = self._order(blows.order, blows.done, combats[at])
        excess, mortal, healed = (
            tuple((self.parts[p], n) for p, n in each if p in self.parts)
            for each in (notes.excess, notes.mortal, notes.healed)
        )
        notes = RoundNotes(board.duels, board.burnt, _kept(self.parts, notes.retired), excess, mortal, healed)
        slain = self._slain(blows, None if from_outside else order)
        return DuringBlows(opening, combats, wounds, notes, at, order, done, slain)

    def _progress(self, blows: DuringBlows, combat: Combat) -> int:
        own = set(combat.bodies)
        places = [
            n for n, old in enumerate(blows.combats) if own.intersection(_kept(self.bodies, old.bodies))
        ]
        return _IN_HAND if blows.at in places else _FOUGHT if places and max(places) < blows.at else _TO_COME

    def _slain(self, blows: DuringBlows, order: StrikeOrder | None) -> Slain:
        """Casualties that the ruling adds or takes back count like any others, for who strikes back."""
        slain = {
            Engagement(self.bodies[body], face, self.bodies[enemy], mixed): models
            for (body, face, enemy, mixed), models in blows.slain
            if body in self.bodies and enemy in self.bodies
        }
        for old, new in self.parts.items():
            part = self.armies.parts[new]
            own = (
                [
                    each
                    for each in (*slain, *order.strikers.engagements)
                    if (each.body, each.mixed) == (part.body, part.is_mixed)
                ]
                if order
                else []
            )
            if part.kind == "troopers" and own:
                more = divide_up(blows.wounds[old], part.W) - part.models_left(self.ruled.wounds)
                slain[own[0]] = max(0, slain.get(own[0], 0) + more)
        return tuple(sorted((where, models) for where, models in slain.items() if models))

    def _order(self, earlier: StrikeOrder, done: int, combat: Combat) -> tuple[StrikeOrder, int]:
        """The combat's batches as they now are, with those that have been struck put first."""
        order = impacts(combat)
        if declared := earlier.declared:
            living = combat.living.difference(_kept(self.parts, earlier.combat.living - declared.living))
            duel = next(
                filter(living.issuperset, self._duels([declared.duel] if declared.duel else [])), None
            )
            retired = None if declared.retired is None else self.parts.get(declared.retired)
            groups = fighting_groups(combat, duel, retired, living)
            alike = [len(each.targets) for each in groups] == [
                len(each.targets) for each in earlier.strikers.groups[: len(declared.aims)]
            ]
            aims = declared.aims if alike else (Aim(),) * len(groups)
            order = blows_in_order(combat, Declared(duel, retired, living, aims)).with_ties_settled(
                earlier.firsts
            )
        struck = Counter(map(_blows, earlier.batches[:done]))
        over: list[Batch] = []
        to_come: list[Batch] = []
        for batch in order.batches:
            (over if struck[_blows(batch)] > 0 else to_come).append(batch)
            struck[_blows(batch)] -= 1
        return replace(order, batches=(*over, *to_come)), len(over)


def _blows(batch: Batch) -> tuple[str, str, int]:
    return batch.needs.who, batch.needs.target, batch.engagement.face
