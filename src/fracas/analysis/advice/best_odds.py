"""The odds when the first side plays its best: optimally if the states fit, else by its best tactics."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot
from typing import Literal, get_args, get_origin

from fracas.analysis.advice.effort import BRIEF_RUNS, affordable, solves_quickly
from fracas.analysis.advice.optimal import OptimalPlay
from fracas.analysis.odds import MOST_RUNS, Progress, check_request, compute_odds, part_of
from fracas.analysis.result import Odds
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.army import importer_of
from fracas.core.position import GameState, Position
from fracas.core.scenario.changes import Change
from fracas.core.scenario.normalise import alternatives, model_in
from fracas.core.system import System

_TRIAL_SAMPLES = 2500
_TRIAL_STEPS = 100_000
_GLANCE = 200  # fights, or a fifth of a trial if that is more


def odds_of(
    position: Position,
    rounds: int | None = None,
    method: str = "auto",
    best: bool = False,
    samples: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    system, game_state = position.rules.name, position.game_state
    if not best:
        return compute_odds(system, game_state, rounds, method, samples, seed, progress)
    check_request(rounds, method, samples, seed)
    optimal = OptimalPlay(system, game_state.game, 0, rounds)
    if found := optimal.odds([game_state], method, samples, seed, progress):
        return found[0]
    changes, usual = _best_tactics(position, rounds, seed or 0, progress)
    # Other tactics may be ones that no kernel takes, and the trials have shown whether exact odds are near.
    game_state, runs = (position.changed(changes), BRIEF_RUNS) if changes else (game_state, MOST_RUNS)
    odds = compute_odds(system, game_state, rounds, method, samples, seed, progress, runs)
    side = game_state.game.sides[0]
    if not usual.samples and odds.wins[side] < usual.wins[side]:  # the trials were misled by their dice
        odds, changes = usual, []
    tactics = ", ".join(dict.fromkeys(f'{change.path[-1]} = "{change.value}"' for change in changes))
    note = _(
        "Not optimal: there are too many states. {side} follows the best tactics found ({tactics}); "
        "best play does at least as well.",
        side=side,
        tactics=tactics or _("those of the scenario"),
    )
    return replace(odds, play="best_tactics", assumptions=[note, *odds.assumptions])


def _best_tactics(
    position: Position, rounds: int | None, seed: int, progress: Progress | None
) -> tuple[list[Change], Odds]:
    """Tries each value of each tactic in turn, for the whole side, and keeps those that plainly help.

    Also gives the odds of the tactics as they are.
    """
    game = position.game_state.game
    side, names = game.sides[0], [each.name for each in game.combatants if each.side == 0]
    trials = list(tactics_of(position.rules))
    steps = _TRIAL_STEPS * 10 // max(10, len(trials))  # many trials share the work of ten
    method, fights = "auto", affordable(position.game_state, _TRIAL_SAMPLES, steps)

    def weigh(game_state: GameState, done: int) -> Odds:
        nonlocal method
        shown = part_of(progress, "tactics", done, 1, len(trials) + 1)
        # Other dice than those of the final odds, which a lucky trial would otherwise flatter.
        odds = compute_odds(
            position.rules.name, game_state, rounds, method, fights, seed ^ 1, shown, BRIEF_RUNS
        )
        method = "sampled" if odds.samples and not solves_quickly(game_state) else method
        return odds

    def glance(game_state: GameState) -> float:
        """The share won of a trial's first fights."""
        few = max(_GLANCE, fights // 5)
        return compute_odds(position.rules.name, game_state, rounds, "sampled", few, seed ^ 1).wins[side]

    kept: dict[str, list[Change]] = {}
    record = usual = weigh(position.game_state, 0)
    # Most tactics change nothing or do harm. Where fights are slow, one must first do better at a glance.
    is_slow = method == "sampled" and 2 * _GLANCE <= fights <= _TRIAL_SAMPLES
    to_beat = glance(position.game_state) if is_slow else 0.0
    for done, (tactic, value) in enumerate(trials, 1):
        changes = [Change((name, "tactics", tactic), value) for name in names]
        if not (changes := [change for change in changes if _is_allowed(position, change)]):
            continue
        tried = kept | {tactic: changes}
        game_state = position.changed([change for each in tried.values() for change in each])
        if (first := glance(game_state) if is_slow else 1.0) <= to_beat:
            continue
        odds = weigh(game_state, done)
        if odds.wins[side] - record.wins[side] > hypot(odds.error, record.error) / 2 + 1e-9:
            kept, record, to_beat = tried, odds, first if is_slow else 0.0
    return [change for each in kept.values() for change in each], usual


def _is_allowed(position: Position, change: Change) -> bool:
    try:
        position.changed([change])
    except InputError:
        return False
    return True


def tactics_of(rules: System) -> Iterator[tuple[str, str]]:
    """Every keyword that a combatant's `tactics` table takes."""
    tactics = importer_of(rules).member.model_fields.get("tactics")
    model = tactics and model_in(tactics.annotation)
    for tactic, field in model.model_fields.items() if model else ():
        for kind in alternatives(field.annotation):
            if get_origin(kind) is Literal:
                yield from ((tactic, value) for value in get_args(kind))
