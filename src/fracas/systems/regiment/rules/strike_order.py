"""The batches of blows in one combat, their order, and who is left to strike them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.geometry.contact import Figure, Group, Target
from fracas.systems.regiment.hooks import Blow, Given
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.rules.attacks import TRIGGERS, Attack, Needs, attacks, impact_hits
from fracas.systems.regiment.rules.blows import Angle
from fracas.systems.regiment.rules.charts import capped
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.fighting_line import FightingLine
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.rules.strikers import Engagement, Share, Source, Strikers
from fracas.systems.regiment.rules.targets import Aim, fighting_groups, groups_in
from fracas.systems.regiment.state import FRONT, Duel
from fracas.systems.regiment.troops import Part, Striker

# As events name them, earliest first (R4.1).
TIERS = ("impact", "strikes_first", "pikes", "charged", "initiative", "strikes_last", "shambling")
IMPACT, STRIKES_FIRST, BRACED, CHARGED, BY_INITIATIVE, STRIKES_LAST, AFTER_ALL = range(len(TIERS))


Groups = Sequence[Group]


class Declared(NamedTuple):
    """What the players have settled before the first blow."""

    duel: Duel | None
    retired: int | None
    living: frozenset[int]
    aims: tuple[Aim, ...]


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
    striker: Striker | None = None  # if his rules and effects go with them
    halved: bool = False  # A3.2
    triggers: bool = False  # it has no blows, and only marks the striker's turn


@dataclass(frozen=True, eq=False)
class StrikeOrder:
    combat: Combat
    declared: Declared | None  # None for impact hits
    strikers: Strikers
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

    @cached
    def with_firsts(self, firsts: tuple[tuple[int, int], ...]) -> "StrikeOrder":
        return replace(self, firsts=firsts)

    @cached
    def resumed(self, done: int, combat: Combat) -> "StrikeOrder":
        """After effects have changed the combat: the batches struck so far, and the rest as they now are."""
        order = impacts(combat) if self.declared is None else blows_in_order(combat, self.declared)
        struck, to_come = {share.source for batch in self.batches[:done] for share in batch.shares}, []
        for batch in order.with_ties_settled(self.firsts).batches:
            if shares := tuple(share for share in batch.shares if share.source not in struck):
                to_come.append(batch._replace(shares=shares))
        return replace(order, batches=(*self.batches[:done], *to_come), firsts=self.firsts)


def tier_of(blow: Blow) -> int:
    """Always-first, braced pikes, chargers, the rest, great weapons, and last of all zombies. R4.1."""
    if blow.strikes_first:
        return STRIKES_FIRST
    if blow.strikes_after_all:
        return AFTER_ALL
    if blow.braced:
        return BRACED
    if blow.situation.charging:
        return CHARGED
    return STRIKES_LAST if blow.strikes_last and not blow.never_last else BY_INITIATIVE


def _timing(lineup: Lineup, blow: Blow, body: int, enemy: int) -> Timing:
    """With chargers on both sides, each goes in its turn, but not before one that charged it. R4.6."""
    tier, charges = tier_of(blow), lineup.charges
    if tier != CHARGED or len({lineup.armies.bodies[link.unit].side for link in charges}) < 2:
        return Timing(tier, 0, capped(blow.I))
    own = next(n for n, link in enumerate(charges) if link.unit == body)
    after = [n + 0.5 for n, link in enumerate(charges) if link.pair == (enemy, body)]
    return Timing(tier, max([own, *after]), capped(blow.I))


@cached
def blows_in_order(combat: Combat, declared: Declared) -> StrikeOrder:
    return StrikeOrder(combat, declared, *_blows(combat.line_without(declared.retired), declared))


@cached
def _blows(line: FightingLine, declared: Declared) -> tuple[Strikers, tuple[Batch, ...]]:
    """Lines that come to the same groups have the same blows."""
    groups = groups_in(line, declared.duel, declared.retired, declared.living)
    return _blows_of(line.lineup, declared, tuple(groups))


@cached
def _blows_of(lineup: Lineup, declared: Declared, groups: Groups) -> tuple[Strikers, tuple[Batch, ...]]:
    """Like attacks are pooled, and the batches sorted. Ties are still to be settled. R4.1."""
    pieces = _split_by_effects(lineup, groups)
    pooled: dict[Batch, list[Share]] = defaultdict(list)
    for number, (origin, group) in enumerate(pieces):
        aim = declared.aims[origin]
        aim = aim if number == origin else aim._replace(attacks=0)
        for place, striker in enumerate(lineup.armies.parts[group.part].strikers):
            for target, share in _shares(number, group, aim, striker):
                share = share._replace(source=Source(origin, place, "", target.part))
                for batch, own in _batches(lineup, declared, groups, group, striker, target, share):
                    pooled[batch].append(own)
    batches = [batch._replace(shares=tuple(shares)) for batch, shares in pooled.items()]
    batches.sort(key=lambda batch: batch.timing.sort_key())
    engagements = [_engagement(lineup, group, declared.aims[origin].target) for origin, group in pieces]
    return Strikers(lineup.armies, [group for _origin, group in pieces], engagements), tuple(batches)


def _split_by_effects(lineup: Lineup, groups: Groups) -> list[tuple[int, Group]]:
    """Each group with its number, and then the troopers from each who are under effects of their own.

    Those are the ones who face whoever gave the effect, and it is spread as thinly as it can be.
    """
    parts, under = lineup.armies.parts, defaultdict[tuple[int, int], list[Given]](list)
    for body in lineup.bodies:
        for given in (each for each in lineup.statuses[body].given if each.single):
            own = [n for n, group in enumerate(groups) if parts[group.part].label == given.holder]
            facing = [n for n in own if any(parts[t.part].label == given.by for t in groups[n].targets)]
            models = [(n, model) for n in facing or own for model in range(groups[n].models)]
            for model in sorted(models, key=lambda each: len(under[each]))[: given.times]:
                under[model].append(given._replace(single=False, times=1))
    apart = Counter((number, tuple(given)) for (number, _model), given in under.items() if given)
    pieces = list(enumerate(groups))
    for (number, effects), count in apart.items():
        pieces[number] = number, groups[number]._replace(models=pieces[number][1].models - count)
        pieces.append((number, groups[number]._replace(models=count, given=effects)))
    return pieces


def _engagement(lineup: Lineup, group: Group, place: int) -> Engagement:
    target, part = group.targets[place], lineup.armies.parts[group.part]
    return Engagement(part.body, target.face, target.body, part.is_mixed)


def _shares(number: int, group: Group, aim: Aim, striker: Striker) -> list[tuple[Target, Share]]:
    """A rider may split his attacks, but not his mount's. Beasts strike only ahead. R3.8, R9.7."""
    split = aim.attacks if striker.armed else 0
    shares = [(group.targets[aim.target], Share(number, split))]
    if split:
        shares.append((group.targets[aim.also], Share(number, 0, split)))
    return [(target, share) for target, share in shares if target.face == FRONT or not striker.front_only]


def _attacks(
    lineup: Lineup, declared: Declared, groups: Groups, group: Group, striker: Striker, target: Target
) -> tuple[Attack, ...]:
    duel, retired, parts = declared.duel, declared.retired, lineup.armies.parts
    around = {group.part} if target.part in group.touching else set()
    if lineup.armies.sees_contact and parts[target.part].models == 1:
        around |= {each.part for each in groups if target.part in each.touching}
    attacker, defender = (lineup.fighter(part, duel, retired) for part in (group.part, target.part))
    if group.given:
        situation = attacker.situation
        attacker = attacker._replace(situation=situation._replace(given=situation.given + group.given))
    touching, friends = (
        tuple([lineup.fighter(part, duel, retired) for part in each])
        for each in (group.touching, sorted(around))
    )
    charged = any(link.pair == (target.body, attacker.part.body) for link in lineup.charges)
    angle = Angle(target.face == FRONT, target.enemy_face == FRONT, charged, touching, friends)
    return attacks(lineup.armies, striker, attacker, defender, angle)


def _batches(
    lineup: Lineup,
    declared: Declared,
    groups: Groups,
    group: Group,
    striker: Striker,
    target: Target,
    share: Share,
) -> Iterator[tuple[Batch, Share]]:
    """One batch for each kind of attack that a group makes at a target."""
    part, enemy = lineup.armies.parts[group.part], lineup.armies.parts[target.part]
    where = Engagement(target.body, target.enemy_face, part.body, enemy.is_mixed)
    in_duel = {group.part, target.part} <= set(lineup.duellists(declared.duel))
    made = 0  # attacks of the kinds before
    for attack in _attacks(lineup, declared, groups, group, striker, target):
        timing = _timing(lineup, attack.blow, part.body, target.body)
        batch = Batch(part.side, timing, attack.needs, attack.each, enemy, where, in_duel)
        own, is_turn = striker if attack.is_own else None, attack.kind == TRIGGERS
        start, stop = max(0, share.start - made), max(0, share.stop - made)
        if share.stop == Share(0).stop or not (
            attack.each.number or is_turn
        ):  # only a fixed number can be split
            yield (
                batch._replace(striker=own, halved=attack.blow.halved, triggers=is_turn),
                Share(share.group, 0 if is_turn else start, stop, share.source._replace(kind=attack.kind)),
            )
        made += 0 if is_turn else attack.each.plus * group.models


def _impact(combat: Combat, group: Group) -> Attack | None:
    part = combat.armies.parts[group.part]
    who = part.label if part.kind == "character" else combat.armies.bodies[part.body].name
    fighters = combat.lineup.fighter(group.part), combat.lineup.fighter(group.targets[0].part)
    return impact_hits(combat.armies, who, *fighters, group.behind)


def _models_behind(combat: Combat, model: Figure) -> int:
    """Those of its own size in its file."""
    formation, parts = combat.formations[model.body], combat.armies.parts
    if model.is_lapping or not any(effect.times == "model behind" for effect in combat.armies.effects):
        return 0
    is_trooper = parts[model.part].kind == "troopers"
    file = (
        model.cell[1]
        if is_trooper or model.part not in formation.rows[0]
        else formation.rows[0].index(model.part)
    )
    places = [(row, file - formation.indent(rank)) for rank, row in enumerate(formation.rows) if rank]
    behind = [parts[row[place]] for row, place in places if 0 <= place < len(row)]
    return sum(not part.is_mixed and (is_trooper or part.index != model.part) for part in behind)


@cached
def impacts(combat: Combat) -> StrikeOrder:
    """Each model that charges into contact makes its impact hits, which fall on the troopers. R9.5, R9.6."""
    armies = combat.armies
    if not (combat.charging and armies.has_impact_hits):
        return StrikeOrder(combat, None, Strikers(armies, (), ()), ())
    counted = Counter[tuple[int, Target, int]]()
    for model, targets in combat.line.touching.items():
        charged = [link.against for link in combat.lineup.charges if link.unit == model.body]
        ahead = [target for target in targets if target.face == FRONT and target.body in charged]
        if ahead and (armies.parts[model.part].impact_hits or "impact_hits" in armies.keys):
            target = ahead[0]._replace(part=combat.survivors[ahead[0].body].living[0])
            counted[model.part, target, _models_behind(combat, model)] += 1
    groups = [
        Group(part, models, (target,), behind=n) for (part, target, n), models in sorted(counted.items())
    ]
    pooled: dict[Batch, list[Share]] = defaultdict(list)
    for number, group in enumerate(groups):
        if attack := _impact(combat, group):
            part, (target,) = armies.parts[group.part], group.targets
            struck = armies.parts[target.part]
            where = Engagement(target.body, target.enemy_face, part.body, struck.is_mixed)
            batch = Batch(part.side, Timing(IMPACT), attack.needs, attack.each, struck, where)
            # The hits that effects give a unit are rolled together, and a chariot's by themselves.
            alone = (Share(number),) if part.impact_hits else ()
            pooled[batch._replace(shares=alone)].append(Share(number, source=Source(number, 0, attack.kind)))
    batches = tuple(batch._replace(shares=tuple(shares)) for batch, shares in pooled.items())
    engagements = [_engagement(combat.lineup, each, 0) for each in groups]
    return StrikeOrder(combat, None, Strikers(armies, groups, engagements), batches)


def attack_of(order: StrikeOrder, batch: Batch, combat: Combat) -> Attack | None:
    """What the first share of a batch comes to in a combat, which may differ from the order's."""
    share = batch.shares[0]
    group = order.strikers.groups[share.group]
    if order.declared is None:
        return _impact(combat, group) if combat.charging >= order.combat.charging else None
    striker = combat.armies.parts[group.part].strikers[share.source.striker]
    target = next(each for each in group.targets if each.part == share.source.target)
    groups = fighting_groups(combat, order.declared.duel, order.declared.retired, order.declared.living)
    made = _attacks(combat.lineup, order.declared, groups, group, striker, target)
    return next((attack for attack in made if attack.kind == share.source.kind), None)
