"""R4 and R9.3. The batches of blows in one combat, their order, and who is left to strike them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fracas.systems.regiment.geometry.contact import Knot, Sight
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.rules.attacks import (
    CHARGED,
    IMPACT,
    Angle,
    Strike,
    attacks,
    automatic_hit,
    impact_hits,
)
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.targets import Aim, fighting_knots
from fracas.systems.regiment.state import FRONT, Duel, Wounds
from fracas.systems.regiment.troops import Part, Striker

_ALL = 1_000_000  # attacks


class Front(NamedTuple):
    """Where a body's troopers meet one enemy, and so where they fall."""

    body: int
    face: int
    enemy: int


Slain = tuple[tuple[Front, int], ...]


class Declared(NamedTuple):
    """What the players have settled before the first blow."""

    duel: Duel | None
    retired: int | None
    living: frozenset[int]
    aims: tuple[Aim, ...]


class Share(NamedTuple):
    """Those of a knot's attacks, counted from its first, that go into one batch."""

    knot: int
    start: int = 0
    stop: int = _ALL


class Turn(NamedTuple):
    """When a batch strikes: the lower, the sooner."""

    tier: int
    charge: float = 0  # R4.6
    slowness: int = 0  # less its Initiative


@dataclass(frozen=True, eq=False)
class Batch:
    side: int
    turn: Turn
    strike: Strike
    each: Dice
    target: Part
    front: Front  # the target's
    duel: bool
    shares: tuple[Share, ...]


@dataclass(frozen=True, eq=False)
class Orders:
    """Batches in the order that they strike."""

    combat: Combat
    declared: Declared | None  # None for impact hits
    knots: Sequence[Knot]
    fronts: Sequence[Front]  # of each knot
    batches: tuple[Batch, ...]
    firsts: tuple[tuple[int, int], ...] = ()  # for each tied Initiative, the side that goes first
    _left: dict[tuple[Slain, Wounds], list[int]] = field(default_factory=dict)

    def strikers(self, slain: Slain, wounds: Wounds) -> list[int]:
        """R9.2 and R9.3. The models of each knot who still live. The slain stood where they were struck."""
        parts = self.combat.armies.parts
        alive = {knot.part: parts[knot.part].models_left(wounds) for knot in self.knots}
        left = [knot.models for knot in self.knots]
        troopers = [n for n, knot in enumerate(self.knots) if parts[knot.part].kind == "troopers"]
        for front, owed in slain:
            beside = [n for n in troopers if self.fronts[n][:2] == front[:2]]
            # Those who were to strike back at the killers' troopers fall first.
            beside.sort(key=lambda n: (self.fronts[n] != front, len(self.knots[n].sights)))
            for n in beside:
                lost = min(left[n], owed)
                left[n], owed = left[n] - lost, owed - lost
        for n, knot in enumerate(self.knots):
            left[n] = min(left[n], alive[knot.part])
            alive[knot.part] -= left[n]
        return left

    def models(self, batch: Batch, slain: Slain, wounds: Wounds) -> list[int]:
        """For each of a batch's shares."""
        if (left := self._left.get((slain, wounds))) is None:
            if len(self._left) > 200:
                self._left.clear()
            left = self._left[slain, wounds] = self.strikers(slain, wounds)
        return [left[share.knot] for share in batch.shares]


def fixed_attacks(batch: Batch, models: list[int]) -> int:
    return sum(
        max(0, min(count * batch.each.plus, share.stop) - share.start)
        for share, count in zip(batch.shares, models, strict=True)
    )


def impacts(combat: Combat) -> Orders:
    """R9.5 and R9.6."""
    if "impacts" not in combat.known:
        armies, counted = combat.armies, Counter[tuple[int, Sight]]()
        for model, sights in combat.touching.items() if combat.charging else ():
            charged = [link.against for link in combat.links if link.charged and link.unit == model.body]
            ahead = [sight for sight in sights if sight.face == FRONT and sight.body in charged]
            if ahead and impact_hits(armies.parts[model.part]):
                counted[model.part, ahead[0]._replace(part=combat.musters[ahead[0].body].living[0])] += 1
        knots = [Knot(part, models, (sight,)) for (part, sight), models in sorted(counted.items())]
        batches = []
        for number, (index, _models, (sight,)) in enumerate(knots):
            part, target = armies.parts[index], combat.fighter(sight.part)
            who = armies.bodies[part.body].name if part.kind != "character" else part.label
            strike = automatic_hit(armies, who, part.sheet.impact_strength or part.S, part, target)
            each, front = impact_hits(part) or Dice(), Front(sight.body, sight.where, part.body)
            batches.append(
                Batch(part.side, Turn(IMPACT), strike, each, target.part, front, False, (Share(number),))
            )
        fronts = [_front(combat, knot, 0) for knot in knots]
        combat.known["impacts"] = Orders(combat, None, knots, fronts, tuple(batches))
    orders: Orders = combat.known["impacts"]
    return orders


def _front(combat: Combat, knot: Knot, place: int) -> Front:
    return Front(combat.armies.parts[knot.part].body, knot.sights[place].face, knot.sights[place].body)


def _shares(number: int, knot: Knot, aim: Aim, striker: Striker) -> Iterator[tuple[Sight, Share]]:
    """A split is of the rider's attacks. His mount's go with the rest."""
    split = aim.attacks if striker.armed else 0
    yield knot.sights[aim.target], Share(number, split)
    if split:
        yield knot.sights[aim.also], Share(number, 0, split)


def _charge_order(combat: Combat, body: int, enemy: int) -> float:
    """R4.6. With chargers on both sides, each goes in its turn, but not before one that charged it."""
    charges = [link for link in combat.links if link.charged]
    if len({combat.armies.bodies[link.unit].side for link in charges}) < 2:
        return 0
    own = next(n for n, link in enumerate(charges) if link.unit == body)
    return max([own, *(n + 0.5 for n, link in enumerate(charges) if link[:2] == (enemy, body))])


def _batches(combat: Combat, declared: Declared, knots: list[Knot]) -> Iterator[Batch]:
    armies, (duel, retired, _living, aims) = combat.armies, declared
    pooled: dict[tuple[int, Turn, Strike, Dice, Part, Front, bool], list[Share]] = defaultdict(list)
    for number, (knot, aim) in enumerate(zip(knots, aims, strict=True)):
        attacker = combat.fighter(knot.part, duel, retired)
        body = attacker.part.body
        for striker in attacker.part.strikers:
            for sight, share in _shares(number, knot, aim, striker):
                if striker.front_only and sight.face != FRONT:  # R9.7
                    continue
                target = combat.fighter(sight.part, duel, retired)
                charged = any(link.charged and link[:2] == (sight.body, body) for link in combat.links)
                angle = Angle(sight.face == FRONT, sight.where == FRONT, charged)
                in_duel = attacker.duelling and target.duelling
                before = 0  # the attacks of this knot that its pistols make
                for strike, each, tier, initiative in attacks(armies, striker, attacker, target, angle):
                    order = _charge_order(combat, body, sight.body) if tier == CHARGED else 0
                    front = Front(sight.body, sight.where, body)
                    key = (
                        attacker.part.side,
                        Turn(tier, order, -initiative),
                        strike,
                        each,
                        target.part,
                        front,
                        in_duel,
                    )
                    pooled[key].append(
                        Share(number, max(0, share.start - before), max(0, share.stop - before))
                    )
                    before += each.plus * knot.models
    return (Batch(*key, tuple(shares)) for key, shares in pooled.items())


def lined_up(combat: Combat, declared: Declared) -> tuple[Orders, list[int]]:
    """The batches before any tie is settled, and the Initiatives at which the two sides tie."""
    if declared not in combat.known:
        knots = fighting_knots(combat, *declared[:3])
        fronts = [_front(combat, knot, aim.target) for knot, aim in zip(knots, declared.aims, strict=True)]
        batches = tuple(sorted(_batches(combat, declared, knots), key=lambda batch: batch.turn))
        turns = [{batch.turn for batch in batches if batch.side == side} for side in (0, 1)]
        ties = sorted({-turn.slowness for turn in turns[0] & turns[1]}, reverse=True)
        combat.known[declared] = Orders(combat, declared, knots, fronts, batches), ties
    found: tuple[Orders, list[int]] = combat.known[declared]
    return found


def with_ties_settled(orders: Orders, firsts: Iterable[tuple[int, int]]) -> Orders:
    settled, known = tuple(firsts), orders.combat.known
    if (key := (orders, settled)) not in known:
        first = dict(settled)
        batches = sorted(orders.batches, key=lambda b: (b.turn, b.side != first.get(-b.turn.slowness, 0)))
        known[key] = Orders(
            orders.combat, orders.declared, orders.knots, orders.fronts, tuple(batches), settled
        )
    found: Orders = known[key]
    return found
