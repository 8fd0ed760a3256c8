"""Step 1. Fight: weapons, impact hits, challenges, blows in order, and healing. R1.4."""

from fracas.core.caching import cached
from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.rules import casualties, challenges, strike_order
from fracas.systems.regiment.rules.attack_dice import roll_amount, roll_attacks
from fracas.systems.regiment.rules.attacks import TRIGGERS
from fracas.systems.regiment.rules.casualties import with_wounds
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.credits import credited
from fracas.systems.regiment.rules.lasting_effects import suffer_shame
from fracas.systems.regiment.rules.strike_order import (
    IMPACT,
    TIERS,
    Batch,
    Declared,
    StrikeOrder,
)
from fracas.systems.regiment.rules.strikers import fixed_attacks
from fracas.systems.regiment.rules.targets import fighting_groups, take_aim
from fracas.systems.regiment.rules.triggers import Cause
from fracas.systems.regiment.state import SIDES, Board, Wounds
from fracas.systems.regiment.steps.step1_state import Origin, RoundNotes, RoundTriggers, Step1
from fracas.systems.regiment.troops import Armies, Part
from fracas.systems.regiment.weapons import WEAPONS

_ANY_ATTACKS = range(1001)


def choose_weapons(table: Table, armies: Armies, board: Board) -> Board:
    """Each unit picks its weapon in its first round, chargers first. R8.1."""
    new = {body for link in board.links for body in link.pair if board.statuses[body].first_round}
    if not new:
        return board
    weapons, chargers = list(board.weapons), {link.unit for link in board.links if link.charged}
    for body in sorted(new & chargers) + sorted(new - chargers):
        living = {
            part.combatant: part
            for part in armies.bodies[body].parts
            if board.wounds[part.index] and not part.weapon
        }
        for combatant, part in living.items():
            if len(_weapons_to_pick(part)) > 1:
                weapons[combatant] = table.choose(
                    weapons[combatant], _weapon_choice, part, weapons[combatant]
                )
                table.tell("weapon", who=part.entry.name, weapon=weapons[combatant])
    return board._replace(weapons=tuple(weapons))


@cached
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
            now.order, now.done = strike_order.impacts(combat), 0
            if now.slain:  # effects may have slain some in the combats to come
                now.slain = tuple(each for each in now.slain if _is_to_fight(now, each[0].body))
            if now.table.narrating:
                now.table.tell("combat", contacts=[combat.armies.contact(link) for link in combat.links])
        elif now.done < len(order.batches):
            if _has_blows(now, order, order.batches[now.done]):
                return
            now.done += 1
        elif order.declared is None:
            now.order, now.notes = declare(now.table, combat, now.wounds, now.notes, now.opening.turn)
            now.done = 0
            _before_blows(now, now.order)
        else:
            now.at, now.order = now.at + 1, None


def _is_to_fight(now: Step1, body: int) -> bool:
    return any(body in combat.bodies for combat in now.combats[now.at :])


def _before_blows(now: Step1, order: StrikeOrder) -> None:
    """What follows from a challenge, or from the refusal of one. A1.3."""
    armies, combat, retired = now.armies, order.combat, order.declared and order.declared.retired
    if retired is None and "before blows" not in armies.moments and "in a challenge" not in armies.asked:
        return
    triggers = RoundTriggers(now)
    for body in () if retired is None else combat.sides[armies.parts[retired].side]:
        suffer_shame(now.table, triggers.battle, body)
    triggers.at("before blows", combat.bodies)
    triggers.settle()
    _settle_new_ties(now)


def _settle_new_ties(now: Step1) -> None:
    """Effects may have changed an Initiative."""
    order = now.order
    if order and (ties := [each for each in order.ties if each not in dict(order.firsts)]):
        firsts = tuple((each, _first_side(now.table, order.combat, each)) for each in ties)
        now.order = order.with_firsts(order.firsts + firsts).resumed(now.done, order.combat)


def declare(
    table: Table, combat: Combat, wounds: Wounds, notes: RoundNotes, turn: int
) -> tuple[StrikeOrder, RoundNotes]:
    """Challenges, then targets, and then who goes first where Initiative ties. R1.4."""
    parts, living, retired = combat.armies.parts, combat.living, None
    if combat.armies.moments or strike_order.impacts(combat).batches:
        living = frozenset(part for part in living if wounds[part])
    if duel := next((duel for duel in notes.duels if living.issuperset(duel)), None):  # R11.6
        table.tell("duel", challenger=parts[duel.challenger].label, accepter=parts[duel.accepter].label)
    else:
        duel, retired = challenges.challenge(table, combat, wounds, turn)
        if duel:
            notes = notes._replace(duels=(*notes.duels, duel))
        elif retired is not None and not combat.lineup.part_behaviour(retired).hides_freely:
            notes = notes._replace(retired=(*notes.retired, retired))
    aims = take_aim(table, combat.armies, fighting_groups(combat, duel, retired, living))
    order = strike_order.blows_in_order(combat, Declared(duel, retired, living, aims))
    firsts = tuple([(initiative, _first_side(table, combat, initiative)) for initiative in order.ties])
    return order.with_ties_settled(firsts) if firsts else order, notes


def _first_side(table: Table, combat: Combat, initiative: int) -> int:
    """On equal Initiative the last round's winner goes first. Failing that, they roll off. R4.2, R4.8."""
    sides, first = combat.armies.sides, combat.lineup.last_winner
    if first is None:
        table.tell("tied", initiative=initiative)
        first = table.roll_off("roll-off", sides)
    table.tell(
        "goes_first", side=sides[first], initiative=initiative, rolled=combat.lineup.last_winner is None
    )
    return first


def _has_blows(now: Step1, order: StrikeOrder, batch: Batch) -> bool:
    """Nobody strikes at the dead but a duellist, for overkill, while an enemy is left to beat. R11.7."""
    armies, wounds = order.combat.armies, now.wounds
    if not wounds[batch.target.index] and not now.exposed_champion(batch.target, Origin.of(batch)):
        enemies = (part for part in order.combat.living if armies.parts[part].side != batch.side)
        if not batch.duel or not any(wounds[part] for part in enemies):
            return False
    models = order.strikers.models(batch.shares, now.slain, wounds)
    return any(models) if batch.each.number else fixed_attacks(batch.shares, models, batch.each.plus) > 0


def strike(now: Step1) -> None:
    """One batch is rolled, and its casualties are removed before the next. R9.2."""
    table, order = now.table, now.order
    assert order is not None
    batch = order.batches[now.done]
    models = order.strikers.models(batch.shares, now.slain, now.wounds)
    if table.narrating:
        batch = batch._replace(needs=credited(order, batch))
    if batch.halved:
        models = _shared(half_of(table, sum(models), batch.needs.who), models)
    if now.armies.has_effects_on_blows:
        _strike_with_effects(
            now, batch, now.armies.parts[order.strikers.groups[batch.shares[0].group].part], models
        )
        return
    harm = roll_attacks(table, batch.needs, _attacks(table, batch, models))
    now.done += 1
    if harm.wounds or harm.deadly:
        now.take(batch.target, harm, Origin.of(batch))


def _strike_with_effects(now: Step1, batch: Batch, part: Part, models: tuple[int, ...]) -> None:
    triggers, attacker, target = (
        RoundTriggers(now, batch),
        Model(part, striker=batch.striker),
        Model(batch.target),
    )
    if batch.triggers:
        for _model in range(sum(models)):
            triggers.fire(TRIGGERS, attacker, Cause(target))
    else:
        if batch.striker and "attacked" in triggers.listening(attacker, batch.target):
            stopped = [
                triggers.fire("attacked", target, Cause(attacker, batch.needs))
                for _each in range(sum(models))
            ]
            models = _shared(stopped.count(False), models)
        triggers.strike(
            attacker, batch.target, batch.needs, _attacks(now.table, batch, models), is_chained=False
        )
    now.done += 1
    triggers.settle()
    _settle_new_ties(now)


def _shared(total: int, models: tuple[int, ...]) -> tuple[int, ...]:
    """So many of a batch's models, taken from its shares in turn."""
    return tuple(max(0, min(count, total - sum(models[:place]))) for place, count in enumerate(models))


def half_of(table: Table, models: int, who: str) -> int:
    """Half of some models fight, and an odd one does on 4+. A3.2."""
    odd = table.successes(1, 4, "odd model", who) if models % 2 else 0
    table.tell("halved", who=who, models=models, fighting=models // 2 + odd)
    return models // 2 + odd


def _attacks(table: Table, batch: Batch, models: tuple[int, ...]) -> int:
    who, timing = batch.needs.who, batch.timing
    if not any(models):
        return 0
    if batch.each.number:
        purpose = "impact hits" if timing.tier == IMPACT else "attacks"
        attacks = max(0, roll_amount(table, batch.each, sum(models), purpose, who))
    else:
        attacks = fixed_attacks(batch.shares, models, batch.each.plus)
    attacks = table.figure("attacks", who, attacks, _ANY_ATTACKS)
    if table.narrating:
        told = {"who": who, "target": batch.needs.target, "face": SIDES[batch.engagement.face]}
        when = {"order": TIERS[timing.tier], "initiative": timing.initiative}
        table.tell(
            "blows", **told, models=sum(models), attacks=attacks, **when, **batch.needs.credit("blows")
        )
    return attacks


def end_blows(now: Step1) -> None:
    """What effects do once every blow is struck, before wounds heal."""
    if "end of blows" in now.armies.moments:
        triggers = RoundTriggers(now)
        triggers.at("end of blows", [body for combat in now.combats for body in combat.bodies])
        triggers.settle()


def heal(now: Step1) -> None:
    """After all the blows, a part that can heal rolls once for each wound of this round. R7.8, R7.9."""
    for combat in now.combats:
        for part, need in casualties.healers(combat.lineup).items():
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
