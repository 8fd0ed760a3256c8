"""Advice: each option at a choice, with its odds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import NamedTuple

from fracas.analysis.advice.best_play import BestPlaySolver
from fracas.analysis.advice.comparison import Advice, OptionOdds, contenders
from fracas.analysis.advice.effort import BRIEF_RUNS, affordable, solves_quickly
from fracas.analysis.advice.next_choice import ChoicePoint, choice_in_hand, concerns, next_choices
from fracas.analysis.advice.optimal import OptimalPlay
from fracas.analysis.exact.table import OverBudget
from fracas.analysis.odds import Progress, check_request, compute_odds, part_of
from fracas.analysis.optional import kernel_of
from fracas.analysis.result import Odds
from fracas.core.adventure.game import Adventure
from fracas.core.language import _
from fracas.core.position import GameState, Position, start_of
from fracas.core.scenario.checked import Scenario, model_of
from fracas.core.system import Plan

SAMPLES = 10_000
HINT_SAMPLES = 2500  # for someone who is waiting at a prompt

_STEPS_A_SAMPLE = 40  # times the combatants; longer fights get fewer samples
_SHARED_RUNS = 20  # for exact odds under the tactics, for each fight that would be sampled
_FIRST_HEAT = 400
_FINALISTS = 4
_SLIGHT = 300  # runs


class _Settings(NamedTuple):
    method: str
    samples: int
    seed: int
    progress: Progress | None


class Adviser:
    """Keep one for a fight: once it has solved the fight, each later choice is answered at once."""

    def __init__(self) -> None:
        self._plays: dict[int, OptimalPlay] = {}
        self._lock = Lock()

    def advise(
        self,
        position: Position,
        sides: Collection[int] = (0, 1),
        method: str = "auto",
        samples: int | None = None,
        seed: int | None = None,
        progress: Progress | None = None,
        any_side_now: bool = False,
        usual: int = SAMPLES,
        about: str | None = None,
    ) -> list[Advice]:
        """For the next choice of these sides, or for those that may be next. `progress` may raise.

        With `any_side_now`, a choice that the fight is waiting for comes first, whoever's it is.
        Unless `samples` fixes their number, the leading options get the `usual` one, or fewer of long fights.
        """
        check_request(None, method, samples, seed)
        game_state = position.game_state
        now = any_side_now and not (position.scenario or about) and choice_in_hand(game_state)
        points = [now] if now else next_choices(game_state, sides, about)
        settings = _Settings(method, samples or _samples(game_state, usual, len(points)), seed or 0, progress)
        with self._lock:
            return [self._advise(position, point, settings) for point in points]

    def _advise(self, position: Position, point: ChoicePoint, settings: _Settings) -> Advice:
        system, game, side = position.rules.name, point.before.game, point.choice.side
        options = [point.after(option.value) for option in point.choice.options]
        if side not in self._plays or self._plays[side].game is not game:
            self._plays[side] = OptimalPlay(system, game, side)
        play, odds = self._plays[side], None
        if settings.method != "sampled":
            odds = play.odds(options, settings.method, progress=settings.progress, whole=point.open())
        if odds:
            notes = tuple(odds[0].assumptions)
        else:
            note = _("Not optimal: each option is valued with the tactics making every later choice.")
            odds, notes = _under_tactics(system, point, options, settings), (note, *game.assumptions())
        state = point.before.state
        standing = dict(zip(game.combatants_in(state), game.standing(state), strict=True))
        return Advice(
            point.prompt,
            "now" if point.share is None else "later",
            tuple(map(OptionOdds, point.prompt.options, odds)),
            notes,
            position.rules.stakes.get(point.prompt.purpose, ()),
            point.share,
            {each.name: left for each, (_fate, left) in standing.items()},
            point.events,
        )


def before_the_fight(
    scenario: Scenario,
    plans: Sequence[Plan],
    method: str = "auto",
    samples: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> list[Advice]:
    rules, found = start_of(scenario).rules, []
    for prompt, scenarios in plans:
        options = [start_of(Scenario(rules, scenarios[each])).game_state for each in prompt.options]
        default = prompt.options.index(prompt.default) if prompt.default else 0
        fights = samples or _samples(options[default], SAMPLES, 2 * len(plans))
        settings = _Settings(method, fights, seed or 0, progress)
        odds = _race(rules.name, options, prompt.side or "", default, settings)
        note = _("Each option is valued with the tactics making every choice in the fight.")
        found.append(Advice(prompt, "before", tuple(map(OptionOdds, prompt.options, odds)), (note,)))
    return found


def plans_of(position: Position, side: int, about: str | None = None) -> Sequence[Plan]:
    """What that side can still decide before the fight."""
    if position.scenario and position.rules.plans and not isinstance(position.game_state.game, Adventure):
        plans = position.rules.plans(model_of(position.scenario), side)
        return [plan for plan in plans if concerns(plan.prompt, about)]
    return ()


def _samples(game_state: GameState, usual: int, questions: int) -> int:
    """Questions share the work, and a step costs more the more combatants there are."""
    steps = usual * _STEPS_A_SAMPLE / max(1, questions) / len(game_state.game.combatants)
    return affordable(game_state, usual, steps)


def _under_tactics(
    system: str, point: ChoicePoint, options: list[GameState], settings: _Settings
) -> list[Odds]:
    game, prompt = point.before.game, point.prompt
    runs = min(2 * game.exact_budget(point.before.state, None), _SHARED_RUNS * settings.samples)
    try_together = bool(settings.method == "auto" and not kernel_of(game) and runs)
    if try_together and (odds := _together(system, options, runs, settings.progress)):
        return odds
    default = prompt.options.index(prompt.default or "")
    return _race(system, options, prompt.side or "", default, settings, too_large=try_together)


def _race(
    system: str,
    options: list[GameState],
    side: str,
    default: int,
    settings: _Settings,
    too_large: bool = False,
) -> list[Odds]:
    """Exact odds if they fit. Else every option gets a few fights, and those still in the running more."""
    method, samples, seed, progress = settings
    odds: dict[int, Odds] = {}
    running, heats = list(range(len(options))), [samples]
    quick = solves_quickly(options[0])
    may_be_exact = method != "sampled" and not quick and bool(options[0].finish_step)
    method = "sampled" if too_large else method
    while heats[0] > _FIRST_HEAT * 2 and len(running) > 2:
        heats.insert(0, heats[0] // 5)
    for heat, fights in enumerate(heats):
        for done, option in enumerate(running):
            shown = part_of(progress, "options", heat + done / len(running), 1 / len(running), len(heats))
            # An option such as surrender is exact at once, however large its fellows are.
            how = "exact" if may_be_exact and not heat and _is_slight(options[option]) else method
            odds[option] = compute_odds(system, options[option], None, how, fights, seed, shown, BRIEF_RUNS)
            # Its fellows are no smaller, so the exact solver need not fail on each in turn.
            method = "sampled" if odds[option].samples and not quick else method
        method = "sampled"
        ahead = contenders([odds[option] for option in range(len(options))], side, caution=1.5)
        ahead = ahead[: _FINALISTS * (len(heats) - heat - 1)]
        running = [option for option in dict.fromkeys((*ahead, default)) if odds[option].samples]
    return [odds[option] for option in range(len(options))]


def _together(
    system: str, options: list[GameState], runs: int, progress: Progress | None
) -> list[Odds] | None:
    """Exact odds under the tactics. The options share most states, which are explored only once."""
    solver, found = BestPlaySolver(options[0].game, 0, chooses=False), []
    for done, game_state in enumerate(options):
        shown = part_of(progress, "options", done, 1, len(options))
        try:
            root = solver.solve(game_state, runs, shown and partial(shown, ""))[0]
        except OverBudget:
            return None
        runs -= solver.spent
        found.append(solver.played(root, True))
    notes = options[0].game.assumptions()
    return [
        replace(compute_odds(system, each, None, "exact", progress=progress), assumptions=notes)
        for each in found
    ]


def _is_slight(game_state: GameState) -> bool:
    try:
        BestPlaySolver(game_state.game, 0, chooses=False).solve(game_state, _SLIGHT)
    except OverBudget:
        return False
    return True
