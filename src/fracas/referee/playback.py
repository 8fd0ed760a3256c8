"""Runs the rules over a journal, as far as its entries go."""

from dataclasses import replace
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Event, Json
from fracas.core.language import _
from fracas.core.position import GameState, ReplayTable
from fracas.core.scenario.changes import Change
from fracas.core.table import Table
from fracas.referee.checkpoint import Checkpoint
from fracas.referee.journal import Entry
from fracas.referee.ruling import read_ruling
from fracas.referee.step import Run, Step
from fracas.referee.table import ChangeMet, Figure, Mismatch, RefereeTable, Supply, Waiting, about_figure


class PausedStep(NamedTuple):
    """A step that waits for an answer."""

    waiting: Waiting
    step: Step
    table: RefereeTable
    now: Checkpoint  # as far as the step has got

    @property
    def round(self) -> int:
        return self.step.start.round + self.step.start.between_rounds


class Playback:
    def __init__(self, first: Checkpoint, journal: list[Entry], events: list[Event]) -> None:
        """`events` holds those before `first`, and is added to."""
        self._first = first
        self._journal, self.events = journal, events
        self.checkpoint = first
        self.round_starts: list[Checkpoint] = []
        self._step_starts: list[Checkpoint] = []
        self.paused: PausedStep | None = None

    def rewind(self, cursor: int) -> None:
        """Goes back to before whatever followed the journal's first `cursor` entries."""
        # A ruling can reach back to the last answer, and so into the round before it.
        while cursor > self._first.cursor and self._journal[cursor - 1].kind != "answer":
            cursor -= 1
        starts = [*self._step_starts, self.checkpoint]
        while starts and starts[-1].cursor >= cursor:
            starts.pop()
        self.checkpoint = starts.pop() if starts else self._first
        self._step_starts, self.paused = starts, None
        while self.round_starts and self.round_starts[-1].events >= self.checkpoint.events:
            self.round_starts.pop()

    def advance(self, last_round: int | None = None, supply: Supply | None = None) -> None:
        """Raises Mismatch if the journal does not fit the rules."""
        del self.events[self.checkpoint.events :]
        in_hand, self.paused = self.paused and self.paused.step, None
        while not self.paused:
            checkpoint = self.checkpoint
            is_over = checkpoint.ending or checkpoint.game.may_go_on(checkpoint.state)
            if is_over and checkpoint.cursor < len(self._journal):
                self._rule_after_the_end()
                continue
            if ending := checkpoint.ending:
                winner = None if ending.winner is None else checkpoint.game.sides[ending.winner]
                self.events.append(Event("end", {"winner": winner, "reason": ending.reason}))
                return
            if checkpoint.between_rounds or checkpoint.between_fights:
                if self.round_starts and self.round_starts[-1].events == checkpoint.events:
                    self.round_starts.pop()
                self.round_starts.append(checkpoint)
            if checkpoint.between_rounds:
                if checkpoint.earlier + checkpoint.round == last_round and checkpoint.cursor == len(
                    self._journal
                ):
                    return
                self.events.append(Event("round", {"number": checkpoint.round + 1}))
            self._step(in_hand or Step(checkpoint), supply)
            in_hand = None

    def _rule_after_the_end(self) -> None:
        """It may undo what ended a fight, or add an encounter to an adventure."""
        checkpoint, entry = self.checkpoint, self._journal[self.checkpoint.cursor]
        if entry.kind != "change":
            raise Mismatch
        ruling = read_ruling(checkpoint, [Change.from_dict(each) for each in entry.value], False)
        self._go_on_from(ruling.at_once(checkpoint), checkpoint.cursor + 1, [ruling.event()])

    def _step(self, step: Step, supply: Supply | None) -> None:
        round = self.checkpoint.round + self.checkpoint.between_rounds
        in_round = supply and (lambda prompt: supply(replace(prompt, round=round)))
        while isinstance((run := step.run(self._journal, in_round)).outcome, ChangeMet):
            at, now = run.table.cursor, run.now()
            so_far, opening = self._journal[:at], self.round_starts[-1]
            changes = [Change.from_dict(each) for each in self._journal[at].value]
            intended, notes = step.with_deferred(now)
            ruling = read_ruling(intended, changes, self._has_rolled(at))
            if opening.cursor == at and opening.standing == now.standing:
                # Nothing has happened in the round, so it opens again.
                reopened = ruling.at_once(opening)
                self.checkpoint = self.round_starts.pop()
                del self.events[opening.events :]
                self._step_starts = [each for each in self._step_starts if each.cursor < at]
                return self._go_on_from(reopened, at + 1, [ruling.event()])
            ruled = ruling.at_once(intended)
            if ruled.ending or (ruled.between_fights and not now.between_fights):
                ruled = replace(ruled, round=round)
                return self._go_on_from(ruled, at + 1, [*run.table.events, *notes, ruling.event()])
            step = step.taking(ruling, ruled, so_far)
        return self._finish(step, run)

    def _has_rolled(self, cursor: int) -> bool:
        """Whether the round in hand has had its first die."""
        return any(each.is_roll for each in self._journal[self.round_starts[-1].cursor : cursor])

    def blows_would_score(self) -> bool:
        if not self.paused:
            return False
        now = self.paused.now
        return now.game.is_striking(now.state) and self._has_rolled(len(self._journal))

    def would_tell(self, faces: list[int]) -> list[Event]:
        assert self.paused
        answer = Entry("answer", {"faces": faces}, self.paused.waiting.prompt.question())
        return self.paused.step.run([*self._journal, answer]).table.events[len(self.paused.table.events) :]

    def _finish(self, step: Step, run: Run) -> None:
        table = run.table
        if isinstance(run.outcome, Waiting):
            self.events += table.events
            self.paused = PausedStep(run.outcome, step, table, run.now())
            return
        table.pass_rulings()
        checkpoint, notes = step.end(run.outcome)
        self._go_on_from(checkpoint, table.cursor, table.events + notes, tuple(table.figures))

    def _go_on_from(
        self, checkpoint: Checkpoint, cursor: int, told: list[Event], figures: tuple[Figure, ...] = ()
    ) -> None:
        self.events += told
        self._step_starts.append(self.checkpoint)
        if checkpoint.between_fights:
            checkpoint = replace(checkpoint, round=0, earlier=checkpoint.earlier + checkpoint.round)
        if checkpoint.game.has_rolled(checkpoint.state):
            checkpoint = checkpoint.changed([])
        self.checkpoint = replace(checkpoint, cursor=cursor, events=len(self.events), figures=figures)

    def now(self) -> Checkpoint:
        return self.paused.now if self.paused else self.checkpoint

    def figures(self) -> tuple[Figure, ...]:
        """Those open to a ruling. One that the rules took up twice is shown once, as it last stood."""
        if not self.paused:
            last = self.checkpoint.figures if self.checkpoint.ending else ()
            return tuple({(each.name, each.who): each for each in last}.values())
        step, table = self.paused.step, self.paused.table
        # An overrule cannot reach back past a change, into an earlier step.
        closed = len(step.start.figures) if step.logged and not table.answered else 0
        return tuple({(each.name, each.who): each for each in table.figures[closed:]}.values())

    def about(self, figure: Figure) -> Json:
        """What an overrule of an open figure concerns."""
        seen = self.paused.table.figures if self.paused else self.checkpoint.figures
        alike = [each for each in seen if (each.name, each.who) == (figure.name, figure.who)]
        return about_figure(figure.name, figure.who, alike[:-1])

    def view(self) -> Json:
        return (
            self.paused.now.view() | {"round": self.paused.round} if self.paused else self.checkpoint.view()
        )

    def game_state(self, *answers: Any) -> GameState:
        """Where the fight stands, or would stand if the rules were handed these values next."""
        if not self.paused:
            return GameState(self.checkpoint.game, self.checkpoint.state)
        step, start, amended = self.paused.step, self.paused.step.start, self.paused.table.amended
        game, given = step.with_deferred(self.paused.now)[0].game, [*self.paused.table.given, *answers]
        ends: dict[Any, Any] = {}

        def finish_step(table: Table) -> Any:
            state = start.game.step(ReplayTable(given, table, amended), start.state)
            if (step.deferred or amended) and state not in ends:
                end = step.end(state)[0]
                if len(end.game.combatants) != len(game.combatants):
                    raise InputError(_("a ruling is waiting for the action in hand; finish that first"))
                ends[state] = end.state
            return ends.get(state, state)

        return GameState(game, start.state, finish_step)
