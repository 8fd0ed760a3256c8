"""Carries a round that is under way over to the game that a game master's change has made."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from fracas.systems.regiment.rules import strike_order, targets
from fracas.systems.regiment.rules.battle import Scene, Scored
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.strike_order import Batch, Declared, Front, Orders
from fracas.systems.regiment.state import Board, Duel, Link, Status
from fracas.systems.regiment.steps.step1_fight import Fighting, Marks
from fracas.systems.regiment.steps.step2_result import Verdict
from fracas.systems.regiment.troops import Armies

T = TypeVar("T")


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
    def __init__(self, earlier: Armies, saved: Board, scene: Scene) -> None:
        """`saved` is how the round would start from its snapshot, and `scene` is the same with the change."""
        self.saved, self.scene, self.armies, self.ruled = saved, scene, scene.armies, scene.board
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
        ruled, units, poses = self.ruled, list(self.ruled.units), list(self.ruled.poses)
        for old, new in self.bodies.items():
            versions = self._status(now.units[old]), self._status(self.saved.units[old]), units[new]
            units[new] = Status._make(map(_merged, *versions))
            poses[new] = _merged(now.poses[old], self.saved.poses[old], poses[new])
        saved = self._links(self.saved.links)
        # The slain keep their contacts until the round is over.
        gone = [k for k in saved if k not in ruled.links and all(map(self.scene.strength, k[:2]))]
        links = [link for link in self._links(now.links) if link not in gone]
        pairs = [set(link[:2]) for link in links]
        links += [link for link in ruled.links if link not in saved and set(link[:2]) not in pairs]
        for body, status in enumerate(units):
            if status.lap and not any(link.holds(body) and link.holds(status.lap.enemy) for link in links):
                units[body] = status._replace(lap=None)
        duels = _merged(self._duels(now.duels), self._duels(self.saved.duels), ruled.duels)
        return ruled._replace(units=tuple(units), links=tuple(links), poses=tuple(poses), duels=duels)

    def scored(self, scored: Scored) -> Scored:
        verdicts = tuple(
            Verdict(
                bodies,
                winner,
                margin,
                frozenset(_kept(self.bodies, charging)),
                frozenset(_kept(self.bodies, first)),
            )
            for old, winner, margin, charging, first in scored.verdicts
            if (bodies := _kept(self.bodies, old))
        )
        fallen = [
            each._replace(body=self.bodies[each.body]) for each in scored.fallen if each.body in self.bodies
        ]
        board = self._board(scored.board)
        alive = [bool(self.scene.strength(body.index)) for body in self.armies.bodies]
        return Scored(
            board._replace(units=tuple(map(_with_fate, board.units, alive))),
            verdicts,
            _kept(self.parts, scored.retired),
            tuple(each for each in fallen if not self.scene.muster(each.body).own_models),
            _kept(self.parts, scored.bearers),
        )

    def fighting(self, fighting: Fighting, from_outside: bool) -> Fighting:
        """Losses `from_outside` count as if they had come before the round, and any others as its blows."""
        marks, wounds = fighting.marks, self.ruled.wounds
        board = self._board(fighting.opening._replace(duels=marks.duels))
        at_first = list(wounds)
        for old, new in self.parts.items():
            part, opened_with = self.armies.parts[new], fighting.opening.wounds[old]
            if from_outside or not any(link.holds(part.body) for link in board.links):
                opened_with += wounds[new] - fighting.wounds[old]
            at_first[new] = max(wounds[new], min(opened_with, part.models * part.W))
        alive = [bool(body.muster(tuple(at_first)).living) for body in self.armies.bodies]
        units = map(_with_fate, board.units, alive)
        links = tuple(link for link in board.links if alive[link.unit] and alive[link.against])
        opening = board._replace(wounds=tuple(at_first), units=tuple(units), links=links)

        def progress(combat: Combat) -> int:
            """0 for a combat that has been fought, 1 for the one in hand, 2 for one still to come."""
            places = [
                n
                for n, old in enumerate(fighting.combats)
                if set(_kept(self.bodies, old.bodies)) & set(combat.bodies)
            ]
            return 1 if fighting.at in places else 0 if places and max(places) < fighting.at else 2

        combats = tuple(sorted(combats_on(self.armies, opening), key=progress))
        at = sum(progress(combat) == 0 for combat in combats)
        orders, done = None, 0
        if fighting.orders and at < len(combats) and progress(combats[at]) == 1:
            orders, done = self._orders(fighting.orders, fighting.done, combats[at])
        marks = Marks(
            board.duels,
            board.burnt,
            _kept(self.parts, marks.retired),
            *(
                tuple((self.parts[p], n) for p, n in each if p in self.parts)
                for each in (marks.excess, marks.mortal)
            ),
        )
        slain = self._slain(fighting, None if from_outside else orders)
        return Fighting(opening, combats, at, orders, done, wounds, slain, marks)

    def _slain(self, fighting: Fighting, orders: Orders | None) -> strike_order.Slain:
        """Casualties that the ruling adds or takes back count like any others, for who strikes back."""
        slain = {
            Front(self.bodies[body], face, self.bodies[enemy]): models
            for (body, face, enemy), models in fighting.slain
            if body in self.bodies and enemy in self.bodies
        }
        for old, new in self.parts.items() if orders else ():
            part = self.armies.parts[new]
            fronts = (
                [front for front in (*slain, *orders.fronts) if front.body == part.body] if orders else []
            )
            if part.kind == "troopers" and fronts:
                more = -(-fighting.wounds[old] // part.W) - part.models_left(self.ruled.wounds)
                slain[fronts[0]] = max(0, slain.get(fronts[0], 0) + more)
        return tuple(sorted((front, models) for front, models in slain.items() if models))

    def _orders(self, earlier: Orders, done: int, combat: Combat) -> tuple[Orders, int]:
        """The combat's batches as they now are, with those that have been struck put first."""
        orders = strike_order.impacts(combat)
        if declared := earlier.declared:
            living = combat.living.difference(_kept(self.parts, earlier.combat.living - declared.living))
            duels = [
                duel
                for duel in self._duels([declared.duel] if declared.duel else [])
                if living.issuperset(duel)
            ]
            retired = None if declared.retired is None else self.parts.get(declared.retired)
            knots = targets.fighting_knots(combat, duels[0] if duels else None, retired, living)
            alike = [len(knot.sights) for knot in knots] == [len(knot.sights) for knot in earlier.knots]
            aims = declared.aims if alike else (targets.Aim(),) * len(knots)
            orders = strike_order.lined_up(
                combat, Declared(duels[0] if duels else None, retired, living, aims)
            )[0]
            orders = strike_order.with_ties_settled(orders, earlier.firsts)
        struck = Counter(map(_blows, earlier.batches[:done]))
        over: list[Batch] = []
        to_come: list[Batch] = []
        for batch in orders.batches:
            (over if struck[_blows(batch)] > 0 else to_come).append(batch)
            struck[_blows(batch)] -= 1
        return replace(orders, batches=(*over, *to_come), _left={}), len(over)


def _blows(batch: Batch) -> tuple[str, str, int]:
    return batch.strike.who, batch.strike.target, batch.front.face
