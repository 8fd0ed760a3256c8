"""The batches of blows in one combat, their order, and who is left to strike them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.contact import Group, Target
from fracas.systems.regiment.hooks import Blow
from fracas.systems.regiment.measures import Dice, divide_up
from fracas.systems.regiment.rules.attacks import Angle, Needs, attacks, automatic_hit
from fracas.systems.regiment.rules.charts import capped
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.targets import Aim, fighting_groups
from fracas.systems.regiment.state import FRONT, Duel, Wounds
from fracas.systems.regiment.troops import Part, Striker

# As events name them, earliest first (R4.1).
TIERS = ("impact", "strikes_first", "pikes", "charged", "initiative", "strikes_last", "shambling")
IMPACT, STRIKES_FIRST, BRACED, CHARGED, BY_INITIATIVE, STRIKES_LAST, AFTER_ALL = range(len(TIERS))


class Engagement(NamedTuple):
    """Where a body's troopers meet one enemy, and so where they fall."""

    body: int
    face: int
    enemy: int


Slain = tuple[tuple[Engagement, int], ...]


class Declared(NamedTuple):
    """What the players have settled before the first blow."""

    duel: Duel | None
    retired: int | None
    living: frozenset[int]
    aims: tuple[Aim, ...]


class Share(NamedTuple):
    """Those of a group's attacks, counted from its first, that go into one batch."""

    group: int
    start: int = 0
    stop: int = 1_000_000


class Timing(NamedTuple):
    tier: int
    charge: float = 0  # its place among the charges (R4.6)
    initiative: int = 0

    def sort_key(self) -> tuple[int, float, int]:
        """Within a tier, the higher Initiative goes first. R4.2."""
        return self.tier, self.charge, -self.initiative


class Batch(NamedTuple):
    """Attacks that are rolled together."""

    side: int
    timing: Timing
    needs: Needs
    each: Dice  # attacks for each model
    target: Part
    engagement: Engagement  # the target's
    duel: bool = False
    shares: tuple[Share, ...] = ()

    def fixed_attacks(self, models: list[int]) -> int:
        """Given the models of each share."""
        shares = zip(self.shares, models, strict=True)
        return sum([max(0, min(count * self.each.plus, share.stop) - share.start) for share, count in shares])


@dataclass(frozen=True, eq=False)
class StrikeOrder:
    combat: Combat
    declared: Declared | None  # None for impact hits
    groups: Sequence[Group]
    engagements: Sequence[Engagement]  # of each group
    batches: tuple[Batch, ...]
    firsts: tuple[tuple[int, int], ...] = ()  # for each tied Initiative, the side that goes first

    @cached_property
    def ties(self) -> list[int]:
        """The Initiatives at which both sides would strike at once."""
        own, theirs = ({batch.timing for batch in self.batches if batch.side == side} for side in (0, 1))
        return sorted({timing.initiative for timing in own & theirs}, reverse=True)

    @cached
    def with_ties_settled(self, firsts: tuple[tuple[int, int], ...]) -> "StrikeOrder":
        first = dict(firsts)
        batches = sorted(
            self.batches, key=lambda b: (b.timing.sort_key(), b.side != first.get(b.timing.initiative, 0))
        )
        return replace(self, batches=tuple(batches), firsts=firsts)

    def models(self, batch: Batch, slain: Slain, wounds: Wounds) -> list[int]:
        """Those who are left to strike each of a batch's shares."""
        left = self.strikers(slain, wounds)
        return [left[share.group] for share in batch.shares]

    @cached_property
    def _own_wounds(self) -> slice:
        return slice(min(self.combat.living), max(self.combat.living) + 1)

    def strikers(self, slain: Slain, wounds: Wounds) -> list[int]:
        return self._strikers(slain, wounds[self._own_wounds])

    @cached
    def _strikers(self, slain: Slain, own_wounds: Wounds) -> list[int]:
        """The slain stood in the fighting rank of the face they fell on, and do not strike. R9.2, R9.3."""
        parts, left = self.combat.armies.parts, [group.models for group in self.groups]
        troopers = [n for n, group in enumerate(self.groups) if parts[group.part].kind == "troopers"]
        for where, owed in slain:
            here = [n for n in troopers if self.engagements[n]._replace(enemy=where.enemy) == where]
            # Those who were to strike back at the killers' troopers fall first.
            here.sort(
                key=lambda n: (
                    self.engagements[n] != where,
                    len(self.groups[n].targets),
                    not self.groups[n].touching,
                )
            )
            for n in here:
                lost = min(left[n], owed)
                left[n], owed = left[n] - lost, owed - lost
        wounds = dict(enumerate(own_wounds, self._own_wounds.start))
        alive = {group.part: divide_up(wounds[group.part], parts[group.part].W) for group in self.groups}
        for n, group in enumerate(self.groups):
            left[n] = min(left[n], alive[group.part])
            alive[group.part] -= left[n]
        return left


def _tier(blow: Blow) -> int:
    """Always-first, braced pikes, chargers, the rest, great weapons, and last of all zombies. R4.1."""
    if blow.strikes_first:
        return STRIKES_FIRST
    if blow.strikes_after_all:
        return AFTER_ALL
    if blow.braced:
        return BRACED
    if blow.situation.charging:
        return CHARGED
    return STRIKES_LAST if blow.strikes_last else BY_INITIATIVE


def _timing(combat: Combat, blow: Blow, body: int, enemy: int) -> Timing:
    """With chargers on both sides, each goes in its turn, but not before one that charged it. R4.6."""
    tier, charges = _tier(blow), [link for link in combat.links if link.charged]
    if tier != CHARGED or len({combat.armies.bodies[link.unit].side for link in charges}) < 2:
        return Timing(tier, 0, capped(blow.I))
    own = next(n for n, link in enumerate(charges) if link.unit == body)
    after = [n + 0.5 for n, link in enumerate(charges) if link.pair == (enemy, body)]
    return Timing(tier, max([own, *after]), capped(blow.I))


@cached
def blows_in_order(combat: Combat, declared: Declared) -> StrikeOrder:
    """Like attacks are pooled, and the batches sorted. Ties are still to be settled. R4.1."""
    groups = fighting_groups(combat, declared.duel, declared.retired, declared.living)
    pooled: dict[Batch, list[Share]] = defaultdict(list)
    for number, (group, aim) in enumerate(zip(groups, declared.aims, strict=True)):
        for striker in combat.armies.parts[group.part].strikers:
            for target, share in _shares(number, group, aim, striker):
                for batch, own in _batches(combat, declared, group, striker, target, share):
                    pooled[batch].append(own)
    batches = [batch._replace(shares=tuple(shares)) for batch, shares in pooled.items()]
    batches.sort(key=lambda batch: batch.timing.sort_key())
    engagements = [_engagement(combat, g, aim.target) for g, aim in zip(groups, declared.aims, strict=True)]
    return StrikeOrder(combat, declared, groups, engagements, tuple(batches))


def _engagement(combat: Combat, group: Group, place: int) -> Engagement:
    target = group.targets[place]
    return Engagement(combat.armies.parts[group.part].body, target.face, target.body)


def _shares(number: int, group: Group, aim: Aim, striker: Striker) -> list[tuple[Target, Share]]:
    """A rider may split his attacks, but not his mount's. Beasts strike only ahead. R3.8, R9.7."""
    split = aim.attacks if striker.armed else 0
    shares = [(group.targets[aim.target], Share(number, split))]
    if split:
        shares.append((group.targets[aim.also], Share(number, 0, split)))
    return [(target, share) for target, share in shares if target.face == FRONT or not striker.front_only]


def _batches(
    combat: Combat, declared: Declared, group: Group, striker: Striker, target: Target, share: Share
) -> Iterator[tuple[Batch, Share]]:
    """One batch for each kind of attack that a group makes at a target."""
    attacker, defender, *touching = (
        combat.fighter(part, declared.duel, declared.retired)
        for part in (group.part, target.part, *group.touching)
    )
    side, body = attacker.part.side, attacker.part.body
    charged = any(link.charged and link.pair == (target.body, body) for link in combat.links)
    angle = Angle(target.face == FRONT, target.enemy_face == FRONT, charged, tuple(touching))
    where, in_duel = Engagement(target.body, target.enemy_face, body), attacker.duelling and defender.duelling
    made = 0  # attacks of the kinds before
    for attack in attacks(combat.armies, striker, attacker, defender, angle):
        timing = _timing(combat, attack.blow, body, target.body)
        batch = Batch(side, timing, attack.needs, attack.each, defender.part, where, in_duel)
        yield batch, Share(share.group, max(0, share.start - made), max(0, share.stop - made))
        made += attack.each.plus * group.models


def _impact_hits(part: Part) -> Dice | None:
    """A chariot makes D6 hits, a light one D3, and scythes add one. R9.5."""
    entry = part.entry
    if (part.rides is not None and entry.rides_monster) or (
        entry.impact_hits is None and not part.is_chariot
    ):
        return None
    usual = Dice(1, 6 if part.troop_type == "chariot" else 3)
    hits = usual if entry.impact_hits is None else Dice.of(entry.impact_hits)
    return hits._replace(plus=hits.plus + 1) if "scythes" in entry.gear else hits


@cached
def impacts(combat: Combat) -> StrikeOrder:
    """Each model that charges into contact makes its impact hits, which fall on the troopers. R9.5, R9.6."""
    armies, counted = combat.armies, Counter[tuple[int, Target]]()
    for model, targets in combat.touching.items() if combat.charging else ():
        charged = [link.against for link in combat.links if link.charged and link.unit == model.body]
        ahead = [target for target in targets if target.face == FRONT and target.body in charged]
        if ahead and _impact_hits(armies.parts[model.part]):
            counted[model.part, ahead[0]._replace(part=combat.survivors[ahead[0].body].living[0])] += 1
    groups = [Group(part, models, (target,)) for (part, target), models in sorted(counted.items())]
    batches = []
    for number, group in enumerate(groups):
        part, (target,) = armies.parts[group.part], group.targets
        who = part.label if part.kind == "character" else armies.bodies[part.body].name
        struck, where = combat.fighter(target.part), Engagement(target.body, target.enemy_face, part.body)
        needs = automatic_hit(armies, who, part.entry.impact_strength or part.S, part, struck)
        batch = Batch(part.side, Timing(IMPACT), needs, _impact_hits(part) or Dice(), struck.part, where)
        batches.append(batch._replace(shares=(Share(number),)))
    return StrikeOrder(
        combat, None, groups, [_engagement(combat, each, 0) for each in groups], tuple(batches)
    )
