"""A regiment scenario, ready to run."""

from collections.abc import Callable, Mapping
from math import prod
from operator import mul, sub
from typing import Any, Self

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game, Moment, Separate, Tallies
from fracas.core.kernel import Outcomes
from fracas.core.table import Table
from fracas.systems.regiment import phase
from fracas.systems.regiment.display import views
from fracas.systems.regiment.kernel import RegimentKernel
from fracas.systems.regiment.kernel.supported import is_settled, may_open, parts_in_play, supports
from fracas.systems.regiment.phase import AfterRuling, State, board_of
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.saving.rulings import Ruling
from fracas.systems.regiment.saving.snapshot import reconcile, restate_wounds, snapshot
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.separate import field_of, groups_on, left_alone
from fracas.systems.regiment.setup.deployment import deploy
from fracas.systems.regiment.shortcuts import quick_step
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps.step1_state import DuringBlows
from fracas.systems.regiment.text import charge_notes, charge_report
from fracas.systems.regiment.text.charts import charts
from fracas.systems.regiment.text.report import assumptions, report

_GONE = ("run_down", "wiped_out", "off_table")
_MANY_RUNS, _BRIEF_RUNS = 80_000, 15_000  # the latter take about as long as sampling would
# Where separate combats end differently, the later of these holds for the table.
_REASONS = ("no_charge", "both_gone", "field_held", "both_stand", "stalemate", "too_long", "still_fighting")


class Regiments(Game[State]):
    start: Board
    most_sampled_steps = 600_000
    amendable_keys = frozenset(
        {"models", "casualties", "wounds_taken", "champion_wounds", "mount_wounds", "mixed_wounds"}
    )
    blows_score = True

    def __init__(self, scenario: RegimentScenario, deployed: tuple[Battlefield, Board] | None = None) -> None:
        self.scenario = scenario
        self.field, self.start = deployed or deploy(scenario)
        self._is_declared = any(each.declared for each in scenario.contact)
        armies = self.field.armies
        self.sides = armies.sides
        self._parts = [armies.parts_of(combatant) for combatant in range(len(armies.entries))]
        self._signs = [(-1) ** part.side for part in armies.parts]
        self._worths = [(-1) ** part.side / (part.models * part.W or 1) for part in armies.parts]
        self.combatants = tuple(
            Combatant(entry.name, parts[0].side, "models", entry.models)
            for entry, parts in zip(armies.entries, self._parts, strict=True)
        )

    def step(self, table: Table, state: State) -> State:
        after = (phase.step if table.shows_states else quick_step)(table, self.field, state)
        if isinstance(after, Board) and after.made and (ending := self.ending(after)):
            for charge in after.made:
                table.tally("won after charge", charge, Ending(ending.winner, ending.reason))
        return after

    def between_rounds(self, state: State) -> bool:
        return isinstance(state, Board)

    def moment(self, state: State) -> Moment:
        if isinstance(state, AfterResults):
            return 1, *[(each.bodies, each.winner == 0) for each in state.results]
        if isinstance(state, DuringBlows) and (order := state.order):
            batch = order.batches[state.done]
            return 0, order.combat.bodies, batch.timing.sort_key(), batch.needs.who, batch.needs.target
        return ()

    def lead(self, state: State) -> float:
        """By the wounds left to each side; and above all, by a result or by the wounds towards one."""
        wounds = state.wounds if isinstance(state, Board | DuringBlows) else board_of(state).wounds
        lead = sum(map(mul, self._worths, wounds))
        if isinstance(state, AfterResults):
            return lead + sum([-each.margin if each.winner else each.margin for each in state.results])
        if isinstance(state, DuringBlows):
            return lead + sum(map(mul, self._signs, map(sub, wounds, state.opening.wounds)))
        return lead

    def ending(self, state: State) -> Ending | None:
        """A side wins if it alone still has a unit that fought and stands."""
        if not isinstance(state, Board):
            return None
        if state.stalemate:
            return Ending(None, "stalemate", before_round=True)
        if state.links or state.arrivals:
            return None
        units = zip(self.field.armies.bodies, state.statuses, strict=True)
        left = {body.side for body, status in units if status.fought and status.fate == "standing"}
        if len(left) == 1:
            return Ending(left.pop(), "field_held")
        is_whole = all(state.statuses[body].fate == "standing" for body in self.field.bodies)
        if (self._is_declared or is_whole) and not any(status.fought for status in state.statuses):
            return Ending(None, "no_charge")
        return Ending(None, "both_stand" if left else "both_gone")

    def ending_of_both(self, one: Ending, other: Ending) -> Ending:
        if {one.winner, other.winner} == {0, 1}:
            return Ending(None, "both_stand")
        return max(one, other, key=lambda each: _REASONS.index(each.reason))

    def standing(self, state: State) -> list[tuple[str, int]]:
        board = board_of(state)
        standings: list[tuple[str, int]] = []
        for parts in self._parts:
            left = parts[0].models_left(board.wounds)
            if len(parts) > 1:
                left = self.field.armies.remaining(parts[0].combatant, board.wounds)
            fate = board.statuses[parts[0].body].fate if left else "wiped_out"
            standings.append((fate, 0 if fate in _GONE else left))
        return standings

    def snapshot(self, state: State) -> Json:
        return snapshot(self.scenario, self.field, board_of(state))

    def reconcile(self, before: Json, ruled: Json) -> None:
        reconcile(self.field.armies, before, ruled)

    def restate(
        self, state: State, owner: str | None, keys: tuple[str, ...], ruled: Callable[[int], Any]
    ) -> Mapping[tuple[str, ...], Any] | None:
        return restate_wounds(self.field.armies, board_of(state), owner, keys, ruled)

    def is_striking(self, state: State) -> bool:
        return isinstance(state, DuringBlows | AfterRuling)

    def carry_on_unscored(self, earlier: Any, state: State) -> State:
        return self.carry_on(earlier, state, from_outside=True)

    def carry_on(self, earlier: Any, state: State, from_outside: bool = False) -> State:
        saved = RegimentScenario.model_validate(
            earlier.snapshot(state) | {"rounds_fought": self.scenario.rounds_fought}
        )
        ruling = Ruling(earlier.field.armies, deploy(saved)[1], self._battle(self.start))
        state = state.blows if isinstance(state, AfterRuling) else state
        if isinstance(state, DuringBlows):
            return AfterRuling(ruling.during_blows(state, from_outside))
        return ruling.after_results(state) if isinstance(state, AfterResults) else self.start

    def _battle(self, board: Board) -> Battle:
        return Battle(self.field, AfterResults(board))

    def details(self, state: State) -> tuple[Json, list[Json]]:
        battle = self._battle(board_of(state))
        return views.whole(battle), [
            views.combatant(battle, number) for number in range(len(self.combatants))
        ]

    def formations(self) -> list[Json]:
        return [
            {"models": each.full, "width": self.start.statuses[parts[0].body].width}
            for each, parts in zip(self.combatants, self._parts, strict=True)
        ]

    def assumptions(self) -> list[str]:
        return assumptions(self.scenario, self._battle(self.start))

    def caveats(self, outcomes: Outcomes) -> list[str]:
        return charge_notes.of_made(self.field, self.start, outcomes)

    def assumptions_of_best_play(self, side: int) -> list[str]:
        return assumptions(self.scenario, self._battle(self.start), (1 - side,))

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        return report(self.field, whole, first_round) | charge_report.report(
            self.field.armies, self.start, whole
        )

    def charted(self, report: Json) -> Json:
        return charts(report)

    def kernel(self) -> RegimentKernel | None:
        return self._kernel_for(self.start) if may_open(self.start) else None

    def kernel_from(self, state: State) -> RegimentKernel | None:
        if not (isinstance(state, Board) and is_settled(state) and not state.links[0].charged):
            return None
        kernel = self._kernel_for(state)
        return kernel if kernel and kernel.is_quick else None

    def _kernel_for(self, board: Board) -> RegimentKernel | None:
        return self._kernel(parts_in_play(self.field, board), any(each.given for each in board.statuses))

    @cached
    def _kernel(self, parts: tuple[int, ...], is_under_effects: bool) -> RegimentKernel | None:
        """An effect that has been put on a unit may have come from anyone, living or dead."""
        armies = self.field.armies if is_under_effects else self.field.armies.among(parts)
        return (
            RegimentKernel(self, self.field, parts) if supports(self.scenario, self.field, armies) else None
        )

    def separate(self, state: State) -> list[Separate]:
        if not isinstance(state, Board) or len(groups := groups_on(self.field, state)) == 1:
            return []
        found: list[Separate] = []
        for group in groups:
            game = self._on(field_of(self.field, state, group))
            # The first group tallies how the fight ends after the charges that have been made.
            board = left_alone(game.field, self.start, state._replace(made=()) if found else state)
            combatants = frozenset(n for n, parts in enumerate(self._parts) if parts[0].body in group)
            found.append(Separate(game, board, combatants))
        return found

    @cached
    def _on(self, field: Battlefield) -> Self:
        return type(self)(self.scenario, (field, left_alone(field, self.start, self.start)))

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        """Each way to widen or lap multiplies the boards. A little is enough for a fight that is ending."""
        boards = prod(wounds + 1 for wounds in board_of(state).wounds)
        return 60_000 if boards <= 250 or rounds == 1 else 3000

    def exact_budget(self, state: State, rounds: int | None) -> int:
        board, armies = board_of(state), self.field.armies
        charged = {each.link.against for each in board.arrivals if each.declared}
        detachments = {body for body, parent in self.field.parents.items() if parent in charged}
        bodies = [armies.bodies[body] for body in board.in_play() | detachments]
        parts = [part for body in bodies for part in body.parts if board.wounds[part.index]]
        boards = prod(board.wounds[part.index] + 1 for part in parts)
        if any(body.entry.tactics.redress != "none" for body in bodies):
            boards *= 10  # each width and each lap is a board of its own
        if self.field.only and self.field.combats[1:]:  # each of the others wants its share of the time
            return _BRIEF_RUNS if rounds == 1 or boards <= 150 else 0
        if rounds and rounds <= (3 if len(bodies) == 2 else 1):
            return _MANY_RUNS
        # With a champion, a character or a third unit, runs are slower, and many more may be needed.
        if len(parts) > 2:
            return _BRIEF_RUNS if boards <= 500 else 0
        return _MANY_RUNS if boards <= 1000 else 0
