"""Step 1. Fight: weapons, impact hits, challenges, blows in order, and healing. R1.4."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.rules import casualties, challenges, strike_order
from fracas.systems.regiment.rules.attack_dice import Harm, roll_amount, roll_attacks
from fracas.systems.regiment.rules.casualties import passes_on_wounds, with_wounds
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.strike_order import (
    IMPACT,
    TIERS,
    Batch,
    Declared,
    Engagement,
    Slain,
    StrikeOrder,
)
from fracas.systems.regiment.rules.targets import fighting_groups, take_aim
from fracas.systems.regiment.state import SIDES, Board, Duel, Wounds
from fracas.systems.regiment.troops import Armies, Part
from fracas.systems.regiment.weapons import WEAPONS

K = TypeVar("K", int, Engagement)

_ANY_ATTACKS = range(1001)


class RoundNotes(NamedTuple):
    """What the blows so far have left for the rest of the round to reckon with, beside wounds."""

    duels: tuple[Duel, ...] = ()
    burnt: frozenset[int] = frozenset()
    retired: tuple[int, ...] = ()
    excess: tuple[tuple[int, int], ...] = ()  # wounds on each duellist, beyond his last
    mortal: tuple[tuple[int, int], ...] = ()  # wounds that cannot heal, on each part that heals


class DuringBlows(NamedTuple):
    """The state in the middle of step 1."""

    opening: Board
    combats: tuple[Combat, ...]
    wounds: Wounds
    notes: RoundNotes
    at: int = 0  # the combat being fought
    order: StrikeOrder | None = None
    done: int = 0  # batches
    slain: Slain = ()


class Step1:
    """A `DuringBlows` that the rules change as they go, and that a game master may amend."""

    def __init__(self, table: Table, state: DuringBlows) -> None:
        self.table = table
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


def choose_weapons(table: Table, armies: Armies, board: Board) -> Board:
    """Each unit picks its weapon in its first round, chargers first. R8.1."""
    new = {body for link in board.links for body in link.pair if board.statuses[body].first_round}
    if not new:
        return board
    weapons, chargers = list(board.weapons), {link.unit for link in board.links if link.charged}
    for body in sorted(new & chargers) + sorted(new - chargers):
        living = {part.combatant: part for part in armies.bodies[body].parts if board.wounds[part.index]}
        for combatant, part in living.items():
            if len(_weapons_to_pick(part)) > 1:
                weapons[combatant] = table.choose(
                    weapons[combatant], _weapon_choice, part, weapons[combatant]
                )
                table.tell("weapon", who=part.entry.name, weapon=weapons[combatant])
    return board._replace(weapons=tuple(weapons))


def _weapons_to_pick(part: Part) -> list[str]:
    """A magic weapon must be used. A hand weapon is offered only where it could be the better one. R8.2."""
    entry, usual = part.entry, WEAPONS[part.entry.weapon]
    if entry.magic_weapon:
        return [entry.weapon]
    carried = [entry.weapon, *(each for each in entry.gear if each in WEAPONS)]
    if usual.has_drawback or (part.has_shield and (entry.on_foot or not usual.shield_mounted)):
        carried.append("hand weapon")
    return list(dict.fromkeys(carried))


def _weapon_choice(part: Part, held: str) -> Choice[str]:
    options = [Option(name, name) for name in dict.fromkeys([*_weapons_to_pick(part), held])]
    return Choice("weapon", part.side, part.entry.name, options)


def go_to_next_batch(now: Step1) -> None:
    """Each combat has its impact hits, its declarations and then its blows, less empty batches. R1.4."""
    while not now.is_over:
        combat, order = now.combats[now.at], now.order
        if order is None:
            now.order, now.done, now.slain = strike_order.impacts(combat), 0, ()
            if now.table.narrating:
                now.table.tell("combat", contacts=[combat.armies.contact(link) for link in combat.links])
        elif now.done < len(order.batches):
            if _has_blows(now, order, order.batches[now.done]):
                return
            now.done += 1
        elif order.declared is None:
            now.order, now.notes = declare(now.table, combat, now.wounds, now.notes, now.opening.turn)
            now.done = 0
        else:
            now.at, now.order = now.at + 1, None


def declare(
    table: Table, combat: Combat, wounds: Wounds, notes: RoundNotes, turn: int
) -> tuple[StrikeOrder, RoundNotes]:
    """Challenges, then targets, and then who goes first where Initiative ties. R1.4."""
    parts, living, retired = combat.armies.parts, combat.living, None
    if strike_order.impacts(combat).batches:
        living = frozenset(part for part in living if wounds[part])
    if duel := next((duel for duel in notes.duels if living.issuperset(duel)), None):  # R11.6
        table.tell("duel", challenger=parts[duel.challenger].label, accepter=parts[duel.accepter].label)
    else:
        duel, retired = challenges.challenge(table, combat, wounds, turn)
        if duel:
            notes = notes._replace(duels=(*notes.duels, duel))
        elif retired is not None:
            notes = notes._replace(retired=(*notes.retired, retired))
    aims = take_aim(table, combat.armies, fighting_groups(combat, duel, retired, living))
    order = strike_order.blows_in_order(combat, Declared(duel, retired, living, aims))
    firsts = tuple([(initiative, _first_side(table, combat, initiative)) for initiative in order.ties])
    return order.with_ties_settled(firsts) if firsts else order, notes


def _first_side(table: Table, combat: Combat, initiative: int) -> int:
    """On equal Initiative the last round's winner goes first. Failing that, they roll off. R4.2, R4.8."""
    sides, first = combat.armies.sides, combat.last_winner
    if first is None:
        table.tell("tied", initiative=initiative)
        first = table.roll_off("roll-off", sides)
    table.tell("goes_first", side=sides[first], initiative=initiative, rolled=combat.last_winner is None)
    return first


def champion_behind(armies: Armies, batch: Batch) -> Part | None:
    """Wounds beyond the last trooper reach his champion, unless they are impact hits. R9.6, R10.3."""
    reaches = (
        batch.target.kind == "troopers" and passes_on_wounds(batch.target) and batch.timing.tier != IMPACT
    )
    return armies.bodies[batch.target.body].champion if reaches else None


def _exposed_champion(now: Step1, armies: Armies, batch: Batch) -> Part | None:
    """Nobody else may hurt a duellist. R11.5."""
    champion = champion_behind(armies, batch)
    if (
        champion
        and now.wounds[champion.index]
        and not any(champion.index in duel for duel in now.notes.duels)
    ):
        return champion
    return None


def _has_blows(now: Step1, order: StrikeOrder, batch: Batch) -> bool:
    """Nobody strikes at the dead but a duellist, for overkill, while an enemy is left to beat. R11.7."""
    armies, wounds = order.combat.armies, now.wounds
    if not wounds[batch.target.index] and not _exposed_champion(now, armies, batch):
        enemies = (part for part in order.combat.living if armies.parts[part].side != batch.side)
        if not batch.duel or not any(wounds[part] for part in enemies):
            return False
    models = order.models(batch, now.slain, wounds)
    return any(models) if batch.each.number else batch.fixed_attacks(models) > 0


def strike(now: Step1) -> None:
    """One batch is rolled, and its casualties are removed before the next. R9.2."""
    table, order = now.table, now.order
    assert order is not None
    batch, combat, armies = order.batches[now.done], order.combat, order.combat.armies
    target, harm = batch.target, _roll(table, batch, order.models(batch, now.slain, now.wounds))
    now.done += 1
    if not (harm.wounds or harm.deadly):
        return
    loss = casualties.suffer(table, armies, now.wounds, target, harm)
    now.wounds = loss.wounds
    if loss.slain and target.kind == "troopers":
        now.slain = _added(now.slain, batch.engagement, loss.slain)
    if loss.excess and batch.duel:
        now.notes = now.notes._replace(excess=_added(now.notes.excess, target.index, loss.excess))
    elif loss.excess and (champion := _exposed_champion(now, armies, batch)):
        now.wounds = casualties.suffer(table, armies, now.wounds, champion, Harm(loss.excess)).wounds
        _note_lasting_wounds(now, combat, batch, champion, max(0, harm.deadly - loss.slain))
    _note_lasting_wounds(now, combat, batch, target, loss.mortal)
    if loss.slain and target.is_chariot:
        now.wounds = casualties.wreck(table, armies, now.wounds, target, now.opening.weapons)


def _roll(table: Table, batch: Batch, models: list[int]) -> Harm:
    who, timing = batch.needs.who, batch.timing
    if batch.each.number:
        purpose = "impact hits" if timing.tier == IMPACT else "attacks"
        attacks = roll_amount(table, batch.each, sum(models), purpose, who)
    else:
        attacks = batch.fixed_attacks(models)
    attacks = table.figure("attacks", who, attacks, _ANY_ATTACKS)
    if table.narrating:
        told = {"who": who, "target": batch.needs.target, "face": SIDES[batch.engagement.face]}
        when = {"order": TIERS[timing.tier], "initiative": timing.initiative}
        table.tell("blows", **told, models=sum(models), attacks=attacks, **when)
    return roll_attacks(table, batch.needs, attacks)


def _added(counts: Iterable[tuple[K, int]], key: K, more: int) -> tuple[tuple[K, int], ...]:
    total = dict(counts)
    total[key] = total.get(key, 0) + more
    return tuple(sorted(total.items()))


def _note_lasting_wounds(now: Step1, combat: Combat, batch: Batch, part: Part, mortal: int) -> None:
    """A blow that slays outright never heals, and fire ends all healing. R7.9."""
    burns, notes = batch.needs.stops_healing, now.notes
    if (mortal or burns) and part in casualties.healers(combat):
        burnt = notes.burnt | {part.combatant} if burns else notes.burnt
        now.notes = notes._replace(burnt=burnt, mortal=_added(notes.mortal, part.index, mortal))


def heal(now: Step1) -> None:
    """After all the blows, a part that can heal rolls once for each wound of this round. R7.8, R7.9."""
    for combat in now.combats:
        for part, need in casualties.healers(combat).items():
            mortal = dict(now.notes.mortal).get(part.index, 0)
            taken = now.opening.wounds[part.index] - now.wounds[part.index] - mortal
            if taken <= 0 or (mortal and part.models == 1):
                continue
            if part.combatant in now.notes.burnt:
                now.table.tell("burnt", who=part.label)
                continue
            healed = now.table.successes(taken, need, "regeneration", part.label)
            left = min(now.wounds[part.index] + healed, now.opening.wounds[part.index])
            now.wounds = with_wounds(now.wounds, part, left)
            told = {"who": part.entry.name, "remaining": combat.armies.remaining(part.combatant, now.wounds)}
            now.table.tell("regenerated", **told, part=part.label, rolled=taken, need=need, passed=healed)
