"""Which adventures the kernel for a lone hero takes. Its arithmetic is in run_solver.py, which needs NumPy.

It assumes that a fight reads the hero's stamina only to see if he lives and for his tactics, that it
reads his Luck only to offer and to roll a test, and that neither rises before the fight is over.
"""

from typing import TYPE_CHECKING, cast

from fracas.core.kernel import ANY, Supported, keeps_to
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.state import PARTY

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure

OPTIONS: Supported = {
    **dict.fromkeys(("ties", "outnumbered", "spare_enemies", "may_surrender", "may_escape_after"), ANY),
    **dict.fromkeys(("stop_after_rounds", "on_stop", "fires_first"), ANY),
    "mode": {"melee", "phasers"},
}
_ANYONE = (
    *("name", "skill", "stamina", "leader", "non_combatant", "points", "notes", "tactics", "phaser"),
    *(
        "damage",
        "damage_by",
        "damage_taken",
        "attack_bonus",
        "early_bonus",
        "early_rounds",
        "attack_strength",
    ),
    *("attacks", "extra_attacks", "damage_each_round", "damage_each_round_on", "skill_drain", "shield_on"),
    *("kills_on", "kill_die_on", "kills_after_wins", "stop_after_wins", "stop_on_attack_strength", "effect"),
    *("arrives_after", "wounds", "skill_lost", "opponents", "wins", "wins_in_a_row", "losses", "out"),
)
HERO: Supported = dict.fromkeys((*_ANYONE, "luck", "luck_spent"), ANY)
ENEMY: Supported = dict.fromkeys((*_ANYONE, "stop_at_stamina"), ANY)


def supports_run(adventure: "Adventure") -> bool:
    setup = adventure.setup
    if len(setup.party) > 1 or any(each.survivors_of is not None for each in setup.encounters):
        return False
    games = [cast(Gamebook, each) for each in setup.fights.values()]
    # A single fight also reports on the enemy, which would depend on just when in a round the hero dies.
    if setup.is_single and any(
        game.options.mode != "melee" or f.sheet.effect for game in games for f in game.fighters
    ):
        return False
    return setup.rules.options.get("mode") != "ships" and all(map(_supports_fight, games))


def _supports_fight(game: Gamebook) -> bool:
    return (
        keeps_to(game.options, OPTIONS)
        and all(keeps_to(each.sheet, HERO if each.side == PARTY else ENEMY) for each in game.fighters)
        and not may_restore_the_party(game)
    )


def may_restore_the_party(game: Gamebook) -> bool:
    """Whether an effect may raise a score of one of the party, up to what it was at first."""
    effects = ((each.side, effect) for each in game.fighters for effect in each.sheet.effect)
    return any(
        max(effect.gains) > 0 and (effect.whom == "self") == (side == PARTY) for side, effect in effects
    )
