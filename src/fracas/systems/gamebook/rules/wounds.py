"""What a blow costs: damage (G1), Luck (G6) and the special rules that go with a wound (G7)."""

from collections.abc import Iterable, Sequence

from fracas.core.table import yes_or_no
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.rules import effects, luck, special
from fracas.systems.gamebook.scenario import Effect
from fracas.systems.gamebook.state import Blow, Fighter, MutableState

ESCAPE_WOUND = 2
LUCKY_BLOW, UNLUCKY_BLOW = 2, -1
LUCKY_WOUND, UNLUCKY_WOUND = -1, 1


def land(fight: MutableState, blow: Blow, fighters: Sequence[Fighter]) -> None:
    striker, victim = fighters[blow.striker], fighters[blow.victim]
    match blow.kind:
        case "wound":
            wound(fight, victim, special.damage_dealt(fight.table, blow, striker, victim), striker)
            if fight.counters:
                dealt, taken = fight.counters[striker.place].wins, fight.counters[victim.place].losses
                special.after_a_win(fight, striker, victim)
                bring_about(fight, effects.due(striker, "wounds", dealt + 1), striker, [victim])
                bring_about(fight, effects.due(victim, "is wounded", taken + 1), victim, [striker])
        case "kill":
            special.kill(fight, striker, victim, "kills_on")
        case "stop":
            fight.count(striker, stops_fight=True)
        case "damage_each_round":
            special.damage_each_round(fight, striker, victim)


def bring_about(
    fight: MutableState, due: Iterable[Effect], bearer: Fighter, opponents: Sequence[Fighter]
) -> None:
    """An effect falls on its bearer or on each opponent. Its blow is no win, and sets off no other. G8."""
    for effect in due:
        for victim in [bearer] if effect.whom == "self" else opponents:
            if effects.befalls(fight, effect, bearer, victim):
                if effect.blow:
                    blow = Blow("wound", bearer.place, victim.place)
                    wound(fight, victim, special.damage_dealt(fight.table, blow, bearer, victim), bearer)
                effects.alter(fight, effect, bearer, victim)


def wound(fight: MutableState, victim: Fighter, damage: int, striker: Fighter | None = None) -> None:
    """Before a wound counts, the striker may test Luck, then a shield rolls, then the victim may test. G6."""
    if damage and fight.stamina[victim.place]:
        if striker and tests_luck(fight, "luck_on_blow", striker, victim, damage):
            damage += LUCKY_BLOW if luck.test(fight, striker) else UNLUCKY_BLOW
        if damage and victim.sheet.shield_on and special.die_shows(fight.table, victim, "shield_on"):
            damage -= 1
        if damage and tests_luck(fight, "luck_on_wound", victim, victim, damage):
            damage += LUCKY_WOUND if luck.test(fight, victim) else UNLUCKY_WOUND
    fight.lose(victim, damage)


def tests_luck(fight: MutableState, purpose: str, fighter: Fighter, victim: Fighter, damage: int) -> bool:
    """Whether he chooses to, on a wound that he deals or takes. G6."""
    score, left = fight.luck[fighter.place], fight.stamina[victim.place]
    if not luck.may_test(fighter, score):
        return False
    tactic = tactics.tests_luck(fighter, fighter is victim, score, damage, left)
    data = {"luck": score, "damage": damage, "victim": victim.name, "stamina": left}
    return fight.table.choose(tactic, yes_or_no, purpose, fighter.side, fighter.name, **data)
