"""G7. Special enemies: a record for each of their keys in `scenario.Fighter`, and what they do."""

from collections.abc import Callable
from math import lcm
from typing import NamedTuple

from fracas.core.scenario.dice import read_dice
from fracas.core.table import Table, merged
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.state import Attack, Blow, Counters, Fighter, MutableState


class Special(NamedTuple):
    label: Callable[[], str]
    counted: bool = False  # it needs the state to keep `Counters`
    in_shootouts: bool = False


SPECIALS = {
    "damage": Special(lambda: _("Damage dealt")),
    "damage_by": Special(lambda: _("Damage by the attack dice")),
    "damage_taken": Special(lambda: _("Damage taken from a blow")),
    "attack_bonus": Special(lambda: _("Attack Strength bonus"), in_shootouts=True),
    "early_bonus": Special(lambda: _("Bonus in the first rounds"), in_shootouts=True),
    "early_rounds": Special(lambda: _("Rounds of that bonus"), in_shootouts=True),
    "arrives_after": Special(lambda: _("Arrives after round"), in_shootouts=True),
    "attack_strength": Special(lambda: _("Fixed Attack Strength")),
    "attacks": Special(lambda: _("Opponents it can wound")),
    "extra_attacks": Special(lambda: _("Extra attacks")),
    "damage_each_round": Special(lambda: _("Damage each round")),
    "damage_each_round_on": Special(lambda: _("Damage each round, on")),
    "skill_drain": Special(lambda: _("SKILL drained by a blow"), counted=True),
    "shield_on": Special(lambda: _("Shield works on")),
    "kills_on": Special(lambda: _("Kills outright on")),
    "kill_die_on": Special(lambda: _("Killing die works on"), counted=True),
    "kills_after_wins": Special(lambda: _("Kills after wins in a row"), counted=True),
    "stop_at_stamina": Special(lambda: _("Stop at STAMINA"), in_shootouts=True),
    "stop_after_wins": Special(lambda: _("Stop after its wins"), counted=True),
    "stop_on_attack_strength": Special(lambda: _("Stop on Attack Strength"), counted=True),
    "effect": Special(lambda: _("Effect"), counted=True),
}


def damage_of(striker: Fighter, victim: Fighter) -> int:
    """A wound costs the striker's `damage`, unless the victim has a `damage_taken`. G1, G7.

    If dice decide it, this is 1, the least that makes a difference.
    """
    if (taken := victim.sheet.damage_taken) is not None:
        return taken
    damage = striker.sheet.damage
    return 1 if isinstance(damage, str) or striker.sheet.damage_by else damage


def damage_dealt(table: Table, blow: Blow, striker: Fighter, victim: Fighter) -> int:
    """What this wound costs: as the attack dice said, or by dice of its own, or as usual. G7."""
    damage, by = striker.sheet.damage, striker.sheet.damage_by
    if victim.sheet.damage_taken is None:
        if blow.damage is not None:
            table.tell("damage_by", who=striker.name, by=by, damage=blow.damage)
            return blow.damage
        if isinstance(damage, str):
            return _damage_roll(table, striker.name, damage)
        if by:  # a free blow has no attack dice
            return damage
    return damage_of(striker, victim)


@merged
def _damage_roll(table: Table, who: str, dice: str) -> int:
    damage = max(0, read_dice(dice).roll(table, "damage", who))
    table.tell("damage_roll", who=who, roll=dice, damage=damage)
    return damage


@merged
def die_shows(table: Table, fighter: Fighter, key: str) -> bool:
    """One die works if it shows a face listed under the special rule's key. G7."""
    faces, face = getattr(fighter.sheet, key), table.roll(1, key, fighter.name)
    table.tell("special_die", who=fighter.name, rule=key, face=face, faces=faces, works=face in faces)
    return face in faces


def blows_of_roll(fighter: Fighter, rolled: Attack, opponent: Fighter) -> tuple[Blow, ...]:
    """A roll may kill or stop the fight by itself, whatever it is compared with. G7."""
    blows: tuple[Blow, ...] = (Blow("kill", fighter.place, opponent.place),) if rolled.fatal else ()
    if (stop := fighter.sheet.stop_on_attack_strength) and rolled.strength >= stop:
        blows += (Blow("stop", fighter.place, fighter.place),)
    return blows


def damage_each_round(fight: MutableState, fighter: Fighter, victim: Fighter) -> None:
    """This damage needs no won exchange, though it may need a die. G7."""
    if not fighter.sheet.damage_each_round_on or die_shows(fight.table, fighter, "damage_each_round_on"):
        fight.table.tell("damage_each_round", who=fighter.name, opponent=victim.name)
        fight.lose(victim, fighter.sheet.damage_each_round)


def after_a_win(fight: MutableState, striker: Fighter, victim: Fighter) -> None:
    """A wound counts as a win and breaks the victim's run of them. It may then drain skill, or kill. G7."""
    sheet, counters = striker.sheet, fight.counters[striker.place]
    if fight.counters[victim.place].wins_in_a_row:
        fight.count(victim, wins_in_a_row=0)
    if victim.sheet.effect:
        fight.count(victim, losses=(fight.counters[victim.place].losses + 1) % period(victim, "is wounded"))
    if sheet.stop_after_wins:
        fight.count(striker, wins=min(counters.wins + 1, sheet.stop_after_wins))
    elif sheet.effect:
        fight.count(striker, wins=(counters.wins + 1) % period(striker, "wounds"))
    if not fight.stamina[victim.place]:
        return
    lost = fight.counters[victim.place].skill_lost
    if drained := min(sheet.skill_drain, victim.sheet.skill - lost):
        fight.count(victim, skill_lost=lost + drained)
        fight.table.tell("skill_drain", who=victim.name, lost=drained)
    if sheet.kills_after_wins:
        fight.count(striker, wins_in_a_row=(counters.wins_in_a_row + 1) % sheet.kills_after_wins)
    if sheet.kills_after_wins and counters.wins_in_a_row + 1 >= sheet.kills_after_wins:
        kill(fight, striker, victim, "kills_after_wins")
    elif sheet.kill_die_on and die_shows(fight.table, striker, "kill_die_on"):
        kill(fight, striker, victim, "kill_die_on")


def period(fighter: Fighter, when: str) -> int:
    """After so many occasions of a kind, all his effects come round again."""
    return lcm(*(each.every for each in fighter.sheet.effect if each.when == when))


def kill(fight: MutableState, striker: Fighter, victim: Fighter, rule: str) -> None:
    fight.stamina[victim.place] = 0
    fight.table.tell("killing_blow", who=victim.name, striker=striker.name, rule=rule, remaining=0)


def stops_fight(fighter: Fighter, fights: bool, stamina: int, counters: Counters) -> bool:
    """The book may stop a fight at a fighter's stamina, his wins or his Attack Strength. G7."""
    low, wins = fighter.sheet.stop_at_stamina, fighter.sheet.stop_after_wins
    return bool(
        (low and fights and stamina <= low) or (wins and counters.wins >= wins) or counters.stops_fight
    )


def can_be_decided(one: Fighter, other: Fighter) -> bool:
    return _can_affect(one, other) or _can_affect(other, one)


def _can_affect(striker: Fighter, victim: Fighter) -> bool:
    """Whether any roll of the striker's could bring the end nearer. G5."""
    sheet, most = striker.sheet, _strength(striker, 12)
    stops = sheet.stop_on_attack_strength and most >= sheet.stop_on_attack_strength
    harmful = {each.when for each in sheet.effect if each.harms}
    if sheet.kills_on or sheet.damage_each_round or stops or "each round" in harmful:
        return True
    harms = damage_of(striker, victim) or (sheet.skill_drain and victim.skill > 0)
    a_win_counts = harms or sheet.kill_die_on or sheet.kills_after_wins or sheet.stop_after_wins
    a_win_counts = (
        a_win_counts
        or "wounds" in harmful
        or any(each.when == "is wounded" and each.harms for each in victim.sheet.effect)
    )
    return bool(a_win_counts) and most > _strength(victim, 2)


def _strength(fighter: Fighter, rolled: int) -> int:
    fixed = fighter.sheet.attack_strength
    return rolled + fighter.skill + fighter.bonus if fixed is None else fixed
