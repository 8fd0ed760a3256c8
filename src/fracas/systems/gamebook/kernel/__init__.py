"""Faster ways to a melee's odds. Each lists the keys that it supports, and says what it assumes."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, prod

from fracas.core.kernel import ANY, Job, Kernel, Supported, TooLarge, Totals, keeps_to
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.rules.special import can_be_decided, damage_of
from fracas.systems.gamebook.state import Fighter, State

SCENARIO: Supported = dict.fromkeys(("system", "title", "rounds_fought", "options", "side"), ANY)
SIDE: Supported = {"name": ANY, "fighter": ANY}
OPTIONS: Supported = {
    "mode": {"melee"},
    "ties": {"reroll", "pass"},
    "outnumbered": {"same roll", "fresh roll", "one at a time"},
    "spare_enemies": {"fewest opponents", "all roll"},
    # These do nothing without a tactic that uses them, and no such tactic is listed.
    "may_surrender": ANY,
    "may_escape_after": ANY,
}
TACTICS: Supported = {
    "target": {"first", "weakest", "strongest"},
    "luck": {"never", "to survive", "always"},
    "keep_luck": ANY,
}
FIGHTER: Supported = dict.fromkeys(
    (
        *("name", "skill", "stamina", "luck", "leader", "non_combatant", "points", "tactics"),
        *("damage", "damage_taken", "attack_bonus", "attack_strength", "attacks", "shield_on"),
        *("wounds", "luck_spent", "skill_lost", "opponents"),
    ),
    ANY,
)
# Luck and shields are sampled only. They make wounds of any size, and so far more states.
EXACT_TACTICS: Supported = {**TACTICS, "luck": {"never"}}
EXACT_FIGHTER: Supported = {key: values for key, values in FIGHTER.items() if key != "shield_on"}

_FEW_STATES = 12_000
_FEW_BLOWS = 300_000


def supports(game: Gamebook) -> bool:
    party, enemies = game.party, game.enemies
    return (
        keeps_to(game.scenario, SCENARIO)
        and keeps_to(game.options, OPTIONS)
        and all(keeps_to(side, SIDE) for side in game.scenario.side)
        and all(keeps_to(f.sheet, FIGHTER) and keeps_to(f.sheet.tactics, TACTICS) for f in game.fighters)
        and all(isinstance(f.sheet.damage, int) for f in game.fighters)
        # Ties that cannot be rolled away, and stalemates, are for the rules to call.
        and not all(any(f.sheet.attack_strength is not None for f in side) for side in (party, enemies))
        and all(can_be_decided(one, other) for one in party for other in enemies)
    )


def blows_to_kill(
    side: Sequence[Fighter], foes: Sequence[Fighter], state: State, rounds: int | None
) -> list[int]:
    """For each of a side that lives, as far as the limit on rounds allows."""
    living = [(each, state.stamina[each.place]) for each in side if state.stamina[each.place]]
    blows = [ceil(left / (max(damage_of(foe, each) for foe in foes) or left)) for each, left in living]
    return [min(count, rounds + 1) if rounds else count for count in blows]


class MeleeKernel(Kernel[State]):
    """Assumes that only stamina and Luck change, that the higher total wounds, that engagements are
    independent within a round, and that the pairing and the ending depend only on who is alive.
    """

    def __init__(self, game: Gamebook) -> None:
        self._game = game

    def _wounds_to_kill(self, state: State, rounds: int | None) -> list[int]:
        party, enemies = self._game.party, self._game.enemies
        return blows_to_kill(party, enemies, state, rounds) + blows_to_kill(enemies, party, state, rounds)

    def repays_solving(self, state: State, rounds: int | None) -> bool:
        wounds = self._wounds_to_kill(state, rounds)
        return len(wounds) * prod(each + 1 for each in wounds) > _FEW_STATES and not (rounds and rounds < 3)

    def repays_sampling(self, state: State, rounds: int | None, samples: int) -> bool:
        wounds = self._wounds_to_kill(state, rounds)
        # The general sampler soon knows every step of a small fight by heart.
        return samples * sum(wounds) * (1 if prod(wounds) < 500 else 10) > _FEW_BLOWS

    def solve(
        self, waiting: Mapping[State, float], job: Job, effort: int, progress: Callable[[float], None]
    ) -> Totals:
        sheets = [each.sheet for each in self._game.fighters]
        if not all(
            keeps_to(each, EXACT_FIGHTER) and keeps_to(each.tactics, EXACT_TACTICS) for each in sheets
        ):
            raise TooLarge
        from fracas.systems.gamebook.kernel.exact import solve

        return solve(self._game, waiting, job, effort, progress)

    def sampler(self, starts: Sequence[State], job: Job, seed: int) -> Callable[[range], Totals]:
        from fracas.systems.gamebook.kernel.sampled import Sampler

        return Sampler(self._game, starts, job, seed)
