"""Step 1. Fight: weapons, impact hits, challenges, blows in order, and regeneration (R1.4)."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.rules import casualties, challenges, strike_order, targets
from fracas.systems.regiment.rules.attack_dice import Harm, amount, strike_blows
from fracas.systems.regiment.rules.attacks import IMPACT, IMPOSSIBLE, TIERS, Fighter, automatic_hit
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.effects import part_temper
from fracas.systems.regiment.rules.strike_order import Batch, Declared, Orders, Slain
from fracas.systems.regiment.state import SIDES, Board, Duel, Footing, Wounds
from fracas.systems.regiment.troops import Armies, Part
from fracas.systems.regiment.weapons import choice_of_weapons

K = TypeVar("K", int, strike_order.Front)

_ATTACKS = range(1001)


class Marks(NamedTuple):
    """What the blows so far have left for the rest of the round to reckon with, beside wounds."""

    duels: tuple[Duel, ...]
    burnt: frozenset[int]
    retired: tuple[int, ...] = ()
    excess: tuple[tuple[int, int], ...] = ()  # on each duellist
    mortal: tuple[tuple[int, int], ...] = ()  # on each part that might regenerate


class Fighting(NamedTuple):
    """The state in the middle of step 1."""

    opening: Board
    combats: tuple[Combat, ...]
    at: int  # the combat being fought
    orders: Orders | None
    done: int  # batches
    wounds: Wounds
    slain: Slain
    marks: Marks


class Blows:
    """Step 1 as it goes on: a `Fighting` that the rules change, and that a game master may amend."""

    def __init__(self, table: Table, fighting: Fighting) -> None:
        self.table = table
        self.opening, self.combats, self.at, self.orders, self.done = fighting[:5]
        self.wounds, self.slain, self.marks = fighting.wounds, fighting.slain, fighting.marks

    def state(self) -> Fighting:
        return Fighting(
            self.opening, self.combats, self.at, self.orders, self.done, self.wounds, self.slain, self.marks
        )

    @property
    def are_over(self) -> bool:
        return self.at == len(self.combats)


def _added(counts: Iterable[tuple[K, int]], key: K, more: int) -> tuple[tuple[K, int], ...]:
    total = dict(counts)
    total[key] = total.get(key, 0) + more
    return tuple(sorted(total.items()))


def choose_weapons(table: Table, armies: Armies, board: Board) -> Board:
    """R8.1. Each unit picks in its first round, chargers first."""
    new = [body for link in board.links for body in link[:2] if board.units[body].first_round]
    if not new:
        return board
    weapons = list(board.weapons)
    for body in sorted(set(new), key=lambda b: (not any(k.charged and k.unit == b for k in board.links), b)):
        living = [part for part in armies.bodies[body].parts if board.wounds[part.index]]
        for combatant, part in {part.combatant: part for part in living}.items():
            if len(carried := choice_of_weapons(part.sheet)) > 1:
                weapons[combatant] = table.choose(
                    weapons[combatant], _weapon, part, carried, weapons[combatant]
                )
                table.tell("weapon", who=part.sheet.name, weapon=weapons[combatant])
    return board._replace(weapons=tuple(weapons))


def _weapon(part: Part, carried: list[str], held: str) -> Choice[str]:
    options = [Option(name, name) for name in dict.fromkeys([*carried, held])]
    return Choice("weapon", part.side, part.sheet.name, options)


def begin(board: Board, combats: tuple[Combat, ...]) -> Fighting:
    return Fighting(board, combats, 0, None, 0, board.wounds, (), Marks(board.duels, board.burnt))


def go_on(now: Blows) -> None:
    """Moves on to the next batch that has a blow to strike, or past the last combat."""
    while not now.are_over:
        combat, orders = now.combats[now.at], now.orders
        if orders is None:
            now.orders, now.done, now.slain = strike_order.impacts(combat), 0, ()
            if now.table.narrating:
                now.table.tell("combat", contacts=[combat.armies.contact(link) for link in combat.links])
        elif now.done < len(orders.batches):
            if _has_blows(orders, orders.batches[now.done], now.slain, now.wounds, now.marks):
                return
            now.done += 1
        elif orders.declared is None:
            now.orders, now.marks = declare(now.table, combat, now.wounds, now.marks, now.opening.turn)
            now.done = 0
        else:
            now.at, now.orders = now.at + 1, None


def declare(table: Table, combat: Combat, wounds: Wounds, marks: Marks, turn: int) -> tuple[Orders, Marks]:
    """Challenges, targets, and who goes first where Initiative ties (R4.2, R4.8)."""
    armies, living, retired = combat.armies, combat.living, None
    if strike_order.impacts(combat).batches:
        living = frozenset(part for part in living if wounds[part])
    duel = next((duel for duel in marks.duels if living.issuperset(duel)), None)
    if duel:  # R11.6
        table.tell("duel", challenger=armies.parts[duel[0]].label, accepter=armies.parts[duel[1]].label)
    else:
        duel, retired = challenges.challenge(table, combat, wounds, turn)
        if duel:
            marks = marks._replace(duels=(*marks.duels, duel))
        elif retired is not None:
            marks = marks._replace(retired=(*marks.retired, retired))
    aims = targets.take_aim(table, armies, targets.fighting_knots(combat, duel, retired, living))
    orders, ties = strike_order.lined_up(combat, Declared(duel, retired, living, aims))
    firsts = []
    for initiative in ties:
        first = combat.last_winner
        if rolled := first is None:
            table.tell("tied", initiative=initiative)
        first = table.roll_off("roll-off", armies.sides) if first is None else first
        table.tell("goes_first", side=armies.sides[first], initiative=initiative, rolled=rolled)
        firsts.append((initiative, first))
    return strike_order.with_ties_settled(orders, firsts) if firsts else orders, marks


def _champion_behind(armies: Armies, batch: Batch, wounds: Wounds, marks: Marks) -> Part | None:
    """R10.3. The champion whom wounds reach once every trooper is dead."""
    champion = armies.bodies[batch.target.body].champion
    if champion is None or batch.target.kind != "troopers" or not batch.target.passes_on_wounds:
        return None
    if batch.turn.tier == IMPACT:
        return None
    return (
        champion
        if wounds[champion.index] and not any(champion.index in duel for duel in marks.duels)
        else None
    )


def _has_blows(orders: Orders, batch: Batch, slain: Slain, wounds: Wounds, marks: Marks) -> bool:
    combat = orders.combat
    if not wounds[batch.target.index] and not _champion_behind(combat.armies, batch, wounds, marks):
        # R11.7. A duellist strikes on for overkill, unless no enemy is left to be beaten.
        enemies = (part for part in combat.living if combat.armies.parts[part].side != batch.side)
        if not batch.duel or not any(wounds[part] for part in enemies):
            return False
    models = orders.models(batch, slain, wounds)
    return any(models) if batch.each.number else strike_order.fixed_attacks(batch, models) > 0


def strike(now: Blows) -> None:
    """One batch of blows."""
    table, orders = now.table, now.orders
    assert orders is not None
    batch, armies = orders.batches[now.done], orders.combat.armies
    target, harm = batch.target, _roll(table, batch, orders.models(batch, now.slain, now.wounds))
    now.done += 1
    if not (harm.wounds or harm.deadly):
        return
    champion = _champion_behind(armies, batch, now.wounds, now.marks)
    loss = casualties.suffer(table, armies, now.wounds, target, harm)
    now.wounds = loss.wounds
    if loss.slain and target.kind == "troopers":
        now.slain = _added(now.slain, batch.front, loss.slain)
    if loss.excess and batch.duel:
        now.marks = now.marks._replace(excess=_added(now.marks.excess, target.index, loss.excess))
    elif loss.excess and champion:
        now.wounds = casualties.suffer(table, armies, now.wounds, champion, Harm(loss.excess)).wounds
        now.marks = _scarred(orders.combat, batch, now.marks, champion, max(0, harm.deadly - loss.slain))
    now.marks = _scarred(orders.combat, batch, now.marks, target, loss.mortal)
    if loss.slain and target.is_chariot:
        _wreck(now, armies, target)


def _wreck(now: Blows, armies: Armies, chariot: Part) -> None:
    """A character whose chariot is destroyed takes a Strength 5 hit (R9.9)."""
    for rider in armies.bodies[chariot.body].parts:
        if rider.rides == chariot.index and now.wounds[rider.index]:
            now.table.tell("wreck", who=rider.label, chariot=chariot.label)
            thrown = Fighter(rider, Footing((rider.index,)), now.opening.weapons[rider.combatant])
            harm = strike_blows(now.table, automatic_hit(armies, chariot.label, 5, None, thrown), 1)
            now.wounds = casualties.suffer(now.table, armies, now.wounds, rider, harm).wounds


def _scarred(combat: Combat, batch: Batch, marks: Marks, part: Part, mortal: int) -> Marks:
    """R7.9. Notes the wounds that will never close."""
    if not (mortal or batch.strike.flaming) or _regenerates(combat, part) == IMPOSSIBLE:
        return marks
    burnt = marks.burnt | {part.combatant} if batch.strike.flaming else marks.burnt
    return marks._replace(burnt=burnt, mortal=_added(marks.mortal, part.index, mortal))


def _roll(table: Table, batch: Batch, models: list[int]) -> Harm:
    who, impact = batch.strike.who, batch.turn.tier == IMPACT
    if batch.each.number:
        attacks = amount(table, batch.each, sum(models), "impact hits" if impact else "attacks", who)
    else:
        attacks = strike_order.fixed_attacks(batch, models)
    attacks = table.figure("attacks", who, attacks, _ATTACKS)
    if table.narrating:
        table.tell(
            "blows",
            who=who,
            target=batch.strike.target,
            face=SIDES[batch.front.face],
            models=sum(models),
            attacks=attacks,
            order=TIERS[batch.turn.tier],
            initiative=-batch.turn.slowness,
        )
    return strike_blows(table, batch.strike, attacks)


def _regenerates(combat: Combat, part: Part) -> int:
    footing, enemies = combat.footing(part.body), combat.enemy_parts(part.body)
    return part_temper(combat.armies, part.index, footing, enemies).regeneration


def regenerating(combat: Combat) -> list[tuple[Part, int]]:
    """Each part that can, and the roll that it needs."""
    if "regenerating" not in combat.known:
        needs = {
            part: _regenerates(combat, part) for part in combat.armies.parts if part.index in combat.living
        }
        combat.known["regenerating"] = [(part, need) for part, need in needs.items() if need < IMPOSSIBLE]
    found: list[tuple[Part, int]] = combat.known["regenerating"]
    return found


def regenerate(now: Blows) -> None:
    """R7.8 and R7.9. Once for each wound of this round, unless a killing blow or fire caused it."""
    table = now.table
    for combat in now.combats:
        for part, need in regenerating(combat):
            index, mortal = part.index, dict(now.marks.mortal).get(part.index, 0)
            taken = now.opening.wounds[index] - now.wounds[index] - mortal
            if taken <= 0 or (mortal and part.models == 1):
                continue
            if part.combatant in now.marks.burnt:
                table.tell("burnt", who=part.label)
                continue
            healed = table.successes(taken, need, "regeneration", part.label)
            left = min(now.wounds[index] + healed, now.opening.wounds[index])
            now.wounds = (*now.wounds[:index], left, *now.wounds[index + 1 :])
            if table.narrating:
                table.tell(
                    "regenerated",
                    who=part.sheet.name,
                    remaining=combat.armies.remaining(part.combatant, now.wounds),
                    part=part.label,
                    rolled=taken,
                    need=need,
                    passed=healed,
                )
