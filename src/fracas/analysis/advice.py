"""Advice: each option at a choice, with its odds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from threading import Lock

from fracas.analysis.best import Solver
from fracas.analysis.best_odds import BRIEF_RUNS, affordable, part_of, solves_quickly
from fracas.analysis.comparison import Advice, Weighed, contenders
from fracas.analysis.enumeration import OverBudget
from fracas.analysis.odds import Progress, check_request, reckon
from fracas.analysis.optimal import OptimalPlay
from fracas.analysis.result import Odds
from fracas.analysis.scouting import Juncture, choice_in_hand, concerns, next_choices
from fracas.core.language import _
from fracas.core.position import Position, start_of
from fracas.core.scenario.checked import Scenario, model_of
from fracas.core.standpoint import Standpoint
from fracas.core.system import Plan

SAMPLES = 10_000
HINT_SAMPLES = 2500  # for someone who is waiting at a prompt

_STEPS_A_SAMPLE = 40  # times the combatants; longer fights get fewer samples
_SHARED_RUNS = 20  # for exact odds under the tactics, for each fight that would be sampled
_FIRST_HEAT = 400
_FINALISTS = 4
_SLIGHT = 300  # runs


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
        standpoint = position.standpoint
        now = any_side_now and not (position.scenario or about) and choice_in_hand(standpoint)
        junctures = [now] if now else next_choices(standpoint, sides, about)
        samples = samples or _samples(standpoint, usual, len(junctures))
        with self._lock:
            return [
                self._advise(position, juncture, method, samples, seed or 0, progress)
                for juncture in junctures
            ]

    def _advise(
        self,
        position: Position,
        juncture: Juncture,
        method: str,
        samples: int,
        seed: int,
        progress: Progress | None,
    ) -> Advice:
        game, side = juncture.before.game, juncture.choice.side
        standpoints = [juncture.after(option.value) for option in juncture.choice.options]
        system = position.rules.name
        if side not in self._plays or self._plays[side].game is not game:
            self._plays[side] = OptimalPlay(system, game, side)
        if method != "sampled" and (
            odds := self._plays[side].odds(standpoints, method, progress=progress, whole=juncture.open())
        ):
            notes = tuple(odds[0].assumptions)
        else:
            note = _("Not optimal: each option is valued with the tactics making every later choice.")
            notes = note, *game.assumptions()
            default = juncture.prompt.options.index(juncture.prompt.default or "")
            runs = min(2 * game.exact_budget(juncture.before.state, None), _SHARED_RUNS * samples)
            odds = None
            if method == "auto" and not game.kernel() and runs:
                odds, method = _together(system, standpoints, runs, progress), "hopeless"
            odds = odds or _race(
                system, standpoints, game.sides[side], default, method, samples, seed, progress
            )
        standing = dict(zip(game.combatants, game.standing(juncture.before.state), strict=True))
        return Advice(
            juncture.prompt,
            "now" if juncture.share is None else "later",
            tuple(map(Weighed, juncture.prompt.options, odds)),
            notes,
            position.rules.stakes.get(juncture.prompt.purpose, ()),
            juncture.share,
            {each.name: left for each, (_fate, left) in standing.items()},
            juncture.events,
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
        standpoints = [start_of(Scenario(rules, scenarios[each])).standpoint for each in prompt.options]
        default = prompt.options.index(prompt.default) if prompt.default else 0
        odds = _race(
            rules.name,
            standpoints,
            prompt.side or "",
            default,
            method,
            samples or _samples(standpoints[default], SAMPLES, 2 * len(plans)),
            seed or 0,
            progress,
        )
        note = _("Each option is valued with the tactics making every choice in the fight.")
        found.append(Advice(prompt, "before", tuple(map(Weighed, prompt.options, odds)), (note,)))
    return found


def plans_of(position: Position, side: int, about: str | None = None) -> Sequence[Plan]:
    """What that side can still decide before the fight."""
    if position.scenario and position.rules.plans:
        plans = position.rules.plans(model_of(position.scenario), side)
        return [plan for plan in plans if concerns(plan.prompt, about)]
    return ()


def _samples(standpoint: Standpoint, usual: int, questions: int) -> int:
    """Questions share the work, and a step costs more the more combatants there are."""
    steps = usual * _STEPS_A_SAMPLE / max(1, questions) / len(standpoint.game.combatants)
    return affordable(standpoint, usual, steps)


def _race(
    system: str,
    standpoints: Sequence[Standpoint],
    side: str,
    default: int,
    method: str,
    samples: int,
    seed: int,
    progress: Progress | None,
) -> list[Odds]:
    """Exact odds if they fit. Else every option gets a few fights, and those still in the running more.

    The method "hopeless" is `auto` for a fight that is known not to fit.
    """
    odds: dict[int, Odds] = {}
    running, heats = list(range(len(standpoints))), [samples]
    quick = solves_quickly(standpoints[0])
    may_be_exact = method != "sampled" and not quick and bool(standpoints[0].finish_step)
    method = "sampled" if method == "hopeless" else method
    while heats[0] > _FIRST_HEAT * 2 and len(running) > 2:
        heats.insert(0, heats[0] // 5)
    for heat, fights in enumerate(heats):
        for done, option in enumerate(running):
            shown = part_of(progress, "options", heat + done / len(running), 1 / len(running), len(heats))
            # An option such as surrender is exact at once, however large its fellows are.
            how = "exact" if may_be_exact and not heat and _is_slight(standpoints[option]) else method
            odds[option] = reckon(system, standpoints[option], None, how, fights, seed, shown, BRIEF_RUNS)
            # Its fellows are no smaller, so the exact solver need not fail on each in turn.
            method = "sampled" if odds[option].samples and not quick else method
        method = "sampled"
        ahead = contenders([odds[option] for option in range(len(standpoints))], side, caution=1.5)
        ahead = ahead[: _FINALISTS * (len(heats) - heat - 1)]
        running = [option for option in dict.fromkeys((*ahead, default)) if odds[option].samples]
    return [odds[option] for option in range(len(standpoints))]


def _together(
    system: str, standpoints: Sequence[Standpoint], runs: int, progress: Progress | None
) -> list[Odds] | None:
    """Exact odds under the tactics. The options share most states, which are explored only once."""
    solver, found = Solver(standpoints[0].game, 0, chooses=False), []
    for done, standpoint in enumerate(standpoints):
        shown = part_of(progress, "options", done, 1, len(standpoints))
        try:
            root = solver.solve(standpoint, runs, shown and partial(shown, ""))[0]
        except OverBudget:
            return None
        runs -= solver.spent
        found.append(solver.played(root, True))
    notes = standpoints[0].game.assumptions()
    return [
        replace(reckon(system, each, None, "exact", progress=progress), assumptions=notes) for each in found
    ]


def _is_slight(standpoint: Standpoint) -> bool:
    try:
        Solver(standpoint.game, 0, chooses=False).solve(standpoint, _SLIGHT)
    except OverBudget:
        return False
    return True
