"""G1 and G3: the dice of one engagement, and the blows that they give."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.table import Table, merged, merged_series, until_decided
from fracas.systems.gamebook.rules.special import blows_of_roll
from fracas.systems.gamebook.state import ENEMY, Attack, Blow, Fighter

Blows = tuple[Blow, ...]


class Exchange(NamedTuple):
    blows: Blows
    lone_roll: Attack | None  # None unless extra attacks will be set against it, so that more results merge
    target_roll: Attack | None


@merged
def attack(table: Table, fighter: Fighter) -> Attack:
    """Attack Strength is two dice plus skill. G1."""
    sheet = fighter.sheet
    if sheet.attack_strength is not None:
        table.tell("fixed_attack", who=fighter.name, strength=sheet.attack_strength)
        return Attack(sheet.attack_strength, False)
    if sheet.kills_on or sheet.damage_by in ("higher die", "lower die"):
        low, high = table.faces(2, "attack", fighter.name)
        rolled, fatal = (
            low + high,
            low == high and (sheet.kills_on == "doubles" or (bool(sheet.kills_on) and low == 6)),
        )
        by_dice = {"lower die": low, "higher die": high, "both dice": rolled}
    else:
        rolled, fatal = table.roll(2, "attack", fighter.name), False
        by_dice = {"both dice": rolled}
    strength = rolled + fighter.skill + fighter.bonus
    sums = {"rolled": rolled, "skill": fighter.skill, "bonus": fighter.bonus, "strength": strength}
    table.tell("attack", who=fighter.name, **sums)
    return Attack(strength, fatal, by_dice.get(sheet.damage_by or ""))


def _enemy_first(one: Fighter, other: Fighter) -> tuple[Fighter, Fighter]:
    return (one, other) if one.side == ENEMY else (other, one)


def _wound(table: Table, striker: Fighter, won: Attack, victim: Fighter, lost: Attack) -> Blows:
    """Some fighters' wounds cost what the attack dice show, or the margin between the two totals. G7."""
    table.tell(
        "strikes", who=striker.name, opponent=victim.name, strength=won.strength, against=lost.strength
    )
    damage = won.strength - lost.strength if striker.sheet.damage_by == "margin" else won.damage
    return (Blow("wound", striker.place, victim.place, damage),)


def _tie(table: Table, strength: int, reroll: bool, fighters: tuple[Fighter, ...]) -> bool:
    """A tie may be rolled again, but not between fixed Attack Strengths, which would tie for ever. G1."""
    again = reroll and len({each.side for each in fighters if each.sheet.attack_strength == strength}) < 2
    table.tell("tie", strength=strength, again=again)
    return again


@until_decided
def exchange(
    table: Table, lone: Fighter, target: Fighter, reroll: bool, lone_defends: bool, target_defends: bool
) -> Exchange | None:
    """The higher Attack Strength wounds the other fighter. G1."""
    rolls = {fighter: attack(table, fighter) for fighter in _enemy_first(lone, target)}
    mine, theirs = rolls[lone], rolls[target]
    blows = blows_of_roll(lone, mine, target) + blows_of_roll(target, theirs, lone)
    if not (mine.fatal or theirs.fatal):
        if mine.strength > theirs.strength:
            blows += _wound(table, lone, mine, target, theirs)
        elif theirs.strength > mine.strength:
            blows += _wound(table, target, theirs, lone, mine)
        elif _tie(table, mine.strength, reroll and not blows, (lone, target)):
            return None
    return Exchange(blows, mine if lone_defends else None, theirs if target_defends else None)


@merged
def extra_attack(
    table: Table, attacker: Fighter, defender: Fighter, against: Attack | None, exposed: bool
) -> Blows:
    """An extra attack wounds if it is higher, and is otherwise parried. G3.

    `against` is None if the defender rolls anew. Only an attacker `exposed` to several ATTACKS is at risk.
    """
    rollers = (attacker,) if against is not None else _enemy_first(attacker, defender)
    rolls = {fighter: attack(table, fighter) for fighter in rollers}
    rolled, against = rolls[attacker], against or rolls[defender]
    blows = blows_of_roll(attacker, rolled, defender)
    if rolled.fatal:
        return blows
    if rolled.strength > against.strength:
        return blows + _wound(table, attacker, rolled, defender, against)
    if exposed and against.strength > rolled.strength:
        return blows + _wound(table, defender, against, attacker, rolled)
    table.tell(
        "parry", who=defender.name, opponent=attacker.name, strength=against.strength, against=rolled.strength
    )
    return blows


Attacks = tuple[tuple[Fighter, Fighter], ...]  # each attacker, and whom it attacks


@merged
def _highest(table: Table, attacks: Attacks) -> tuple[Attack, Attacks, Blows]:
    """The top roll, the first attack of each side to reach it, and the special blows on the way."""
    top, leaders, blows = (
        _highest(table, attacks[:-1]) if len(attacks) > 1 else (Attack(-1000, False), (), ())
    )
    attacker, defender = attacks[-1]
    rolled = attack(table, attacker)
    if rolled.strength > top.strength:
        top, leaders = rolled._replace(fatal=False), (attacks[-1],)
    elif rolled.strength == top.strength and all(
        leader.side != attacker.side for leader, _defender in leaders
    ):
        leaders += (attacks[-1],)
    return top, leaders, blows + blows_of_roll(attacker, rolled, defender)


@until_decided
def highest_wins(table: Table, attacks: Attacks, reroll: bool) -> Blows | None:
    """In some books everyone rolls once, and only the top total wounds. G3."""
    top, leaders, blows = _highest(table, attacks)
    if any(blow.kind == "kill" for blow in blows):
        return blows
    if len(leaders) > 1:
        again = _tie(table, top.strength, reroll and not blows, tuple(each for each, _other in attacks))
        return None if again else blows
    striker, victim = leaders[0]
    table.tell("highest", who=striker.name, opponent=victim.name, strength=top.strength)
    return (*blows, Blow("wound", striker.place, victim.place, top.damage))


@merged_series
def engagement(
    table: Table, lone: Fighter, target: Fighter, others: tuple[Fighter, ...], reroll: bool, outnumbered: str
) -> Iterator[Blow]:
    """The lone fighter has a normal exchange with his target, and then meets each extra attack. G3."""
    extras = [(other, lone) for other in others]
    extras += [(each, lone) for each in (target, *others) for _n in range(each.sheet.extra_attacks)]
    extras += [(lone, target)] * lone.sheet.extra_attacks
    if outnumbered == "highest wins" and extras:
        first, second = _enemy_first(lone, target)
        yield from highest_wins(table, ((first, second), (second, first), *extras), reroll)
        return
    defenders = [] if outnumbered == "fresh roll" else [defender for _attacker, defender in extras]
    blows, mine, theirs = exchange(table, lone, target, reroll, lone in defenders, target in defenders)
    yield from blows
    for number, (attacker, defender) in enumerate(extras):
        against = (mine if defender is lone else theirs) if defenders else None
        exposed = number < min(len(others), lone.sheet.attacks - 1)
        yield from extra_attack(table, attacker, defender, against, exposed)
