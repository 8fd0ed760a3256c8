"""The state in the middle of step 1, and how wounds and effects change it."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from fracas.core.table import Table
from fracas.systems.regiment.rules import casualties, rank_bonus
from fracas.systems.regiment.rules.attack_dice import Harm
from fracas.systems.regiment.rules.attacks import Needs
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.casualties import passes_on_wounds, with_wounds
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.rules.strike_order import IMPACT, Batch, StrikeOrder
from fracas.systems.regiment.rules.strikers import Engagement, Slain
from fracas.systems.regiment.rules.triggers import Triggers
from fracas.systems.regiment.state import FRONT, Board, CombatResult, Duel, Wounds
from fracas.systems.regiment.troops import Armies, Part

K = TypeVar("K", int, Engagement)


class RoundNotes(NamedTuple):
    """What the blows so far have left for the rest of the round to reckon with, beside wounds."""

    duels: tuple[Duel, ...] = ()
    burnt: frozenset[int] = frozenset()
    retired: tuple[int, ...] = ()
    excess: tuple[tuple[int, int], ...] = ()  # wounds on each duellist, beyond his last
    mortal: tuple[tuple[int, int], ...] = ()  # wounds that cannot heal, on each part that heals
    healed: tuple[tuple[int, int], ...] = ()  # wounds that effects have given back to each, which still score


class DuringBlows(NamedTuple):
    opening: Board  # with what effects have done to its statuses since
    combats: tuple[Combat, ...]
    wounds: Wounds
    notes: RoundNotes
    at: int = 0  # the combat being fought
    order: StrikeOrder | None = None
    done: int = 0  # batches
    slain: Slain = ()


class Origin(NamedTuple):
    """Where some wounds come from."""

    engagement: Engagement  # the target's
    duel: bool
    reach_champion: bool
    stop_healing: bool

    @classmethod
    def of(cls, batch: Batch) -> "Origin":
        return cls(batch.engagement, batch.duel, batch.timing.tier != IMPACT, batch.needs.stops_healing)


def champion_behind(armies: Armies, target: Part, origin: Origin) -> Part | None:
    """Wounds beyond the last trooper reach his champion, unless they are impact hits. R9.6, R10.3."""
    body = armies.bodies[target.body]
    return (
        body.champion
        if target is body.troopers and passes_on_wounds(target) and origin.reach_champion
        else None
    )


def _added(counts: Iterable[tuple[K, int]], key: K, more: int) -> tuple[tuple[K, int], ...]:
    total = dict(counts)
    total[key] = total.get(key, 0) + more
    return tuple(sorted(total.items()))


class Step1:
    """A `DuringBlows` that the rules change as they go, and that a game master may amend."""

    def __init__(self, table: Table, field: Battlefield, state: DuringBlows) -> None:
        self.table, self.field, self.armies = table, field, field.armies
        self.opening, self.combats, self.wounds, self.notes, self.at, self.order, self.done, self.slain = (
            state
        )

    def state(self) -> DuringBlows:
        return DuringBlows(
            self.opening, self.combats, self.wounds, self.notes, self.at, self.order, self.done, self.slain
        )

    @property
    def is_over(self) -> bool:
        return self.at == len(self.combats)

    def exposed_champion(self, target: Part, origin: Origin) -> Part | None:
        """Nobody else may hurt a duellist. R11.5."""
        champion = champion_behind(self.armies, target, origin)
        is_exposed = champion and self.wounds[champion.index]
        return (
            champion
            if champion and is_exposed and not any(champion.index in d for d in self.notes.duels)
            else None
        )

    def take(self, target: Part, harm: Harm, origin: Origin) -> None:
        """Casualties are removed at once, and those who fell do not strike. R9.2."""
        table, armies = self.table, self.armies
        loss = casualties.suffer(table, armies, self.wounds, target, harm)
        self.wounds = loss.wounds
        if loss.slain and target.kind == "troopers":
            self.slain = _added(self.slain, origin.engagement, loss.slain)
        if loss.excess and origin.duel:
            self.notes = self.notes._replace(excess=_added(self.notes.excess, target.index, loss.excess))
        elif loss.excess and (champion := self.exposed_champion(target, origin)):
            self.wounds = casualties.suffer(table, armies, self.wounds, champion, Harm(loss.excess)).wounds
            self._note_lasting_wounds(champion, max(0, harm.deadly - loss.slain), origin.stop_healing)
        self._note_lasting_wounds(target, loss.mortal, origin.stop_healing)
        if loss.slain and target.is_chariot:
            self.wounds = casualties.wreck(table, armies, self.wounds, target, self.opening.weapons)

    def _note_lasting_wounds(self, part: Part, mortal: int, burns: bool) -> None:
        """A blow that slays outright never heals, and fire ends all healing. R7.9."""
        notes = self.notes
        if (mortal or burns) and any(part in casualties.healers(combat.lineup) for combat in self.combats):
            burnt = notes.burnt | {part.combatant} if burns else notes.burnt
            self.notes = notes._replace(burnt=burnt, mortal=_added(notes.mortal, part.index, mortal))


class RoundTriggers(Triggers):
    """Effects in the course of step 1. `settle` hands what they have done to the blows that are to come."""

    def __init__(self, now: Step1, batch: Batch | None = None) -> None:
        board = now.opening._replace(wounds=now.wounds, duels=now.notes.duels)
        results = [
            CombatResult(
                each.bodies, None, 0, each.charging, each.first_round, rank_bonus.added_to_leadership(each)
            )
            for each in now.combats
        ]
        super().__init__(now.table, Battle(now.field, AfterResults(board, tuple(results), now.notes.retired)))
        self.now, self.batch = now, batch

    def combat_of(self, body: int) -> Combat | None:
        return next((combat for combat in self.now.combats if body in combat.bodies), None)

    def hurt(self, part: Part, harm: Harm, by: Part, needs: Needs | None) -> None:
        link, batch = self.battle.link(part.body, by.body), self.batch
        where = Engagement(part.body, link.face_of(part.body) if link else FRONT, by.body, part.is_mixed)
        origin = Origin(where, self._are_duelling(by, part), True, bool(needs and needs.stops_healing))
        is_the_batchs = batch and batch.target is part and by.side == batch.side and not batch.triggers
        self.now.take(part, harm, Origin.of(batch) if batch and is_the_batchs else origin)
        self.battle.wounds = self.now.wounds

    def heal(self, part: Part, wounds: int) -> None:
        now = self.now
        now.notes = now.notes._replace(healed=_added(now.notes.healed, part.index, wounds))
        self.battle.wounds = now.wounds = with_wounds(now.wounds, part, now.wounds[part.index] + wounds)

    def settle(self) -> None:
        now, battle = self.now, self.battle
        for body in battle.bodies:
            if (
                not battle.links_of(body.index)
                and not battle.strength(body.index)
                and battle.stands(body.index)
            ):
                battle.change(body.index, fate="wiped_out")
        duels = now.notes.duels if "in a challenge" in self.armies.asked else now.opening.duels
        opening = now.opening._replace(statuses=tuple(battle.statuses), duels=duels)
        if opening != now.opening:
            combats = {combat.bodies: combat for combat in combats_on(now.field, opening)}
            now.opening, now.combats = opening, tuple(combats[each.bodies] for each in now.combats)
            if now.order and not now.is_over:
                now.order = now.order.resumed(now.done, now.combats[now.at])
