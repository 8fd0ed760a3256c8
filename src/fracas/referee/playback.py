"""Runs the rules over a journal, as far as its entries go."""

from dataclasses import replace
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Event, Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change
from fracas.core.standpoint import Continuation, Standpoint
from fracas.core.table import Table
from fracas.referee.frame import Frame
from fracas.referee.journal import Entry
from fracas.referee.ruling import read_ruling
from fracas.referee.step import Run, Step
from fracas.referee.table import ChangeMet, Figure, RefereeTable, Supply, Waiting, about_figure


class Halt(NamedTuple):
    """A step that waits for an answer."""

    waiting: Waiting
    step: Step
    table: RefereeTable
    now: Frame  # as far as the step has got

    @property
    def round(self) -> int:
        return self.step.start.round + self.step.start.between_rounds


class Playback:
    def __init__(self, first: Frame, journal: list[Entry], events: list[Event]) -> None:
        """`events` holds those before `first`, and is added to."""
        self._first = first
        self._journal, self.events = journal, events
        self.frame = first
        self.round_starts: list[Frame] = []
        self._step_starts: list[Frame] = []
        self.halt: Halt | None = None

    def rewind(self, position: int) -> None:
        """Goes back to before whatever followed the journal's first `position` entries."""
        # A ruling can reach back to the last answer, and so into the round before it.
        while position > self._first.position and self._journal[position - 1].kind != "answer":
            position -= 1
        starts = [*self._step_starts, self.frame]
        while starts and starts[-1].position >= position:
            starts.pop()
        self.frame = starts.pop() if starts else self._first
        self._step_starts, self.halt = starts, None
        while self.round_starts and self.round_starts[-1].events >= self.frame.events:
            self.round_starts.pop()

    def advance(self, last_round: int | None = None, supply: Supply | None = None) -> None:
        """Raises Mismatch if the journal does not fit the rules."""
        del self.events[self.frame.events :]
        in_hand, self.halt = self.halt and self.halt.step, None
        while not self.halt:
            frame = self.frame
            if ending := frame.ending:
                winner = None if ending.winner is None else frame.game.sides[ending.winner]
                self.events.append(Event("end", {"winner": winner, "reason": ending.reason}))
                return
            if frame.between_rounds:
                if self.round_starts and self.round_starts[-1].round == frame.round:
                    self.round_starts.pop()
                self.round_starts.append(frame)
                if frame.round == last_round and frame.position == len(self._journal):
                    return
                self.events.append(Event("round", {"number": frame.round + 1}))
            self._step(in_hand or Step(frame), supply)
            in_hand = None

    def _step(self, step: Step, supply: Supply | None) -> None:
        round = self.frame.round + self.frame.between_rounds
        in_round = supply and (lambda prompt: supply(replace(prompt, round=round)))
        while isinstance((run := step.run(self._journal, in_round)).outcome, ChangeMet):
            at, now = run.table.position, run.now()
            so_far, opening = self._journal[:at], self.round_starts[-1]
            changes = [Change.from_dict(each) for each in self._journal[at].value]
            intended, notes = step.with_deferred(now)
            ruling = read_ruling(intended, changes, any(each.is_roll for each in so_far[opening.position :]))
            if opening.position == at and opening.standing == now.standing:
                # Nothing has happened in the round, so it opens again.
                reopened = ruling.at_once(opening)
                self.frame = self.round_starts.pop()
                del self.events[opening.events :]
                self._step_starts = [each for each in self._step_starts if each.position < at]
                return self._go_on_from(reopened, at + 1, [ruling.event()])
            if (ruled := ruling.at_once(intended)).ending:
                ruled = replace(ruled, round=round)
                return self._go_on_from(ruled, at + 1, [*run.table.events, *notes, ruling.event()])
            step = step.taking(ruling, ruled, so_far)
        return self._finish(step, run)

    def _finish(self, step: Step, run: Run) -> None:
        table = run.table
        if isinstance(run.outcome, Waiting):
            self.events += table.events
            self.halt = Halt(run.outcome, step, table, run.now())
            return
        table.pass_rulings()
        frame, notes = step.end(run.outcome)
        self._go_on_from(frame, table.position, table.events + notes, tuple(table.figures))

    def _go_on_from(
        self, frame: Frame, position: int, told: list[Event], figures: tuple[Figure, ...] = ()
    ) -> None:
        self.events += told
        self._step_starts.append(self.frame)
        self.frame = replace(frame, position=position, events=len(self.events), figures=figures)

    def now(self) -> Frame:
        return self.halt.now if self.halt else self.frame

    def figures(self) -> tuple[Figure, ...]:
        """Those open to a ruling. One that the rules took up twice is shown once, as it last stood."""
        if not self.halt:
            return ()
        step, table = self.halt.step, self.halt.table
        # An overrule cannot reach back past a change, into an earlier step.
        closed = len(step.start.figures) if step.logged and not table.answered else 0
        return tuple({(each.name, each.who): each for each in table.figures[closed:]}.values())

    def about(self, figure: Figure) -> Json:
        """What an overrule of an open figure concerns."""
        seen = self.halt.table.figures if self.halt else []
        alike = [each for each in seen if (each.name, each.who) == (figure.name, figure.who)]
        return about_figure(figure.name, figure.who, alike[:-1])

    def view(self) -> Json:
        return self.halt.now.view() | {"round": self.halt.round} if self.halt else self.frame.view()

    def standpoint(self, *answers: Any) -> Standpoint:
        """Where the fight stands, or would stand if the rules were handed these values next."""
        if not self.halt:
            return Standpoint(self.frame.game, self.frame.state)
        step, start, amended = self.halt.step, self.halt.step.start, self.halt.table.amended
        game, given = step.with_deferred(self.halt.now)[0].game, [*self.halt.table.given, *answers]
        ends: dict[Any, Any] = {}

        def finish_step(table: Table) -> Any:
            state = start.game.step(Continuation(given, table, amended), start.state)
            if (step.deferred or amended) and state not in ends:
                end = step.end(state)[0]
                if len(end.game.combatants) != len(game.combatants):
                    raise InputError(_("a ruling is waiting for the action in hand; finish that first"))
                ends[state] = end.state
            return ends.get(state, state)

        return Standpoint(game, start.state, finish_step)
