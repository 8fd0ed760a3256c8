"""What a blow costs: damage (G1), Luck (G6) and the special rules that go with a wound (G7)."""

from collections.abc import Sequence

from fracas.core.table import Table, merged, yes_or_no
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.rules import special
from fracas.systems.gamebook.state import Blow, Fighter, MutableState, changed

ESCAPE_WOUND = 2
LUCKY_BLOW, UNLUCKY_BLOW = 2, -1
LUCKY_WOUND, UNLUCKY_WOUND = -1, 1


def land(fight: MutableState, blow: Blow, fighters: Sequence[Fighter]) -> None:
    striker, victim = fighters[blow.striker], fighters[blow.victim]
    match blow.kind:
        case "wound":
            wound(fight, victim, special.damage_of(striker, victim), striker)
            if fight.counters:
                special.after_a_win(fight, striker, victim)
        case "kill":
            special.kill(fight, striker, victim, "kills_on")
        case "stop":
            fight.count(striker, stops_fight=True)
        case "damage_each_round":
            special.damage_each_round(fight, striker, victim)


def wound(fight: MutableState, victim: Fighter, damage: int, striker: Fighter | None = None) -> None:
    """Before a wound counts, the striker may test Luck, then a shield rolls, then the victim may test. G6."""
    if damage and fight.stamina[victim.place]:
        if striker and tests_luck(fight, "luck_on_blow", striker, victim, damage):
            damage += LUCKY_BLOW if _test_luck(fight, striker) else UNLUCKY_BLOW
        if damage and victim.sheet.shield_on and special.die_shows(fight.table, victim, "shield_on"):
            damage -= 1
        if damage and tests_luck(fight, "luck_on_wound", victim, victim, damage):
            damage += LUCKY_WOUND if _test_luck(fight, victim) else UNLUCKY_WOUND
    fight.lose(victim, damage)


def tests_luck(fight: MutableState, purpose: str, fighter: Fighter, victim: Fighter, damage: int) -> bool:
    """A fighter may choose to test his Luck while it is above 1, and above what he keeps. G6."""
    luck, left = fight.luck[fighter.place], fight.stamina[victim.place]
    if luck < 2 or luck <= fighter.sheet.tactics.keep_luck:
        return False
    tactic = tactics.tests_luck(fighter, could_save=fighter is victim and damage == left)
    data = {"luck": luck, "damage": damage, "victim": victim.name, "stamina": left}
    return fight.table.choose(tactic, yes_or_no, purpose, fighter.side, fighter.name, **data)


def _test_luck(fight: MutableState, fighter: Fighter) -> bool:
    """A test costs a point of Luck, whichever way it goes. G6."""
    lucky = is_lucky(fight.table, fighter.name, fight.luck[fighter.place])
    fight.luck = changed(fight.luck, fighter.place, max(0, fight.luck[fighter.place] - 1))
    return lucky


@merged
def is_lucky(table: Table, who: str, luck: int) -> bool:
    """A fighter is lucky if two dice do not exceed his Luck. G6."""
    rolled = table.roll(2, "luck", who)
    table.tell("luck", who=who, rolled=rolled, luck=luck, lucky=rolled <= luck)
    return rolled <= luck
