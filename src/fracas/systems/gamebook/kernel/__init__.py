"""The compiled kernel for melees in which only stamina and Luck change."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, prod

from fracas.core.kernel import ANY, Job, Kernel, Supported, TooLarge, Totals, keeps_to
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.rules.wounds import can_affect, damage_of
from fracas.systems.gamebook.state import State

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

_FEW_STATES = 12_000
_FEW_BLOWS = 300_000


def supports(game: Gamebook) -> bool:
    party, enemies = game.fighters[: game.party_size], game.fighters[game.party_size :]
    return (
        keeps_to(game.scenario, SCENARIO)
        and keeps_to(game.options, OPTIONS)
        and all(keeps_to(side, SIDE) for side in game.scenario.side)
        and all(keeps_to(f.sheet, FIGHTER) and keeps_to(f.sheet.tactics, TACTICS) for f in game.fighters)
        # Ties that cannot be rolled away, and stalemates, are for the rules to call.
        and not all(any(f.sheet.attack_strength is not None for f in side) for side in (party, enemies))
        and all(can_affect(one, other) or can_affect(other, one) for one in party for other in enemies)
    )


class MeleeKernel(Kernel[State]):
    def __init__(self, game: Gamebook) -> None:
        self._game = game
        # Luck and shields are sampled only. They make wounds of any size, and so far more states.
        self._solves = not any(f.sheet.tactics.luck != "never" or f.sheet.shield_on for f in game.fighters)

    def _wounds_to_kill(self, state: State, rounds: int | None) -> list[int]:
        fighters = self._game.fighters
        hardest = [max(damage_of(foe, f) for foe in fighters if foe.side != f.side) for f in fighters]
        return [
            min(ceil(left / (damage or left)), rounds + 1 if rounds else left)
            for left, damage in zip(state.stamina, hardest, strict=True)
            if left
        ]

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
        if not self._solves:
            raise TooLarge
        from fracas.systems.gamebook.kernel.exact import solve

        return solve(self._game, waiting, job, effort, progress)

    def sampler(self, starts: Sequence[State], job: Job, seed: int) -> Callable[[range], Totals]:
        from fracas.systems.gamebook.kernel.sampled import Sampler

        return Sampler(self._game, starts, job, seed)
