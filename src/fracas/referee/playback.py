"""Runs the rules over a journal, as far as its entries go."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fracas.core.events import Event, Json
from fracas.core.standpoint import Continuation, Standpoint
from fracas.core.system import System
from fracas.core.table import Table
from fracas.referee.frame import Frame
from fracas.referee.journal import Entry
from fracas.referee.table import ChangeMet, Figure, Mismatch, RefereeTable, Waiting


class Halt(NamedTuple):
    """A step that waits for an answer."""

    waiting: Waiting
    frame: Frame  # at its start, with the changes that apply from there
    table: RefereeTable
    deferred: list[Json]  # edits that apply at its end


class Playback:
    def __init__(self, rules: System, first: Frame, journal: list[Entry], events: list[Event]) -> None:
        """`events` holds those before `first`, and is added to."""
        self._rules, self._first = rules, first
        self._journal, self.events = journal, events
        self.frame = first
        self.round_starts: list[Frame] = []
        self.halt: Halt | None = None

    def rewind(self, position: int) -> None:
        """Goes back to before whatever followed the journal's first `position` entries."""
        # A ruling can reach back to the last answer, and so into the round before it.
        while position > self._first.position and self._journal[position - 1].kind != "answer":
            position -= 1
        while self.round_starts and self.round_starts[-1].position >= position:
            self.round_starts.pop()
        self.frame = self.round_starts.pop() if self.round_starts else self._first

    def advance(self, last_round: int | None = None) -> None:
        """Raises Mismatch if the journal does not fit the rules."""
        del self.events[self.frame.events :]
        self.halt = None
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
            self._step()

    def _step(self) -> None:
        start = self.frame
        changes: dict[int, Event] = {}
        deferred: list[Json] = []
        while True:
            table, outcome = self._try(start, self._journal, changes)
            if not isinstance(outcome, ChangeMet):
                break
            at, edits = table.position, self._journal[table.position].value
            if not changes and self._round_is_untouched(at):
                return self._change_between_rounds(edits, at)
            # A change applies from the step's start, unless that would alter what the step has told.
            changed = start.changed(self._rules, edits)
            at_once = not deferred and self._tells_the_same(start, changed, at, changes)
            changes[at] = Event("ruling", {"changes": edits, "deferred": not at_once})
            if at_once:
                start = changed
            else:
                start.changed(self._rules, deferred + edits)
                deferred += edits
        if isinstance(outcome, Waiting):
            self.events += table.events
            self.halt = Halt(outcome, start, table, deferred)
            return None
        table.pass_rulings()
        self.events += table.events
        frame = Frame(
            start.game,
            outcome,
            start.round + start.between_rounds,
            table.position,
            len(self.events),
            _open_figures(start, table),
        )
        self.frame = frame.changed(self._rules, deferred) if deferred else frame
        return None

    def _try(
        self, start: Frame, journal: Sequence[Entry], changes: dict[int, Event]
    ) -> tuple[RefereeTable, Any]:
        table = RefereeTable(journal, start.position, start.game.sides, changes)
        if start.ending:
            return table, start.state
        try:
            return table, start.game.step(table, start.state)
        except (Waiting, ChangeMet) as stop:
            return table, stop

    def _tells_the_same(self, start: Frame, changed: Frame, at: int, changes: dict[int, Event]) -> bool:
        so_far = self._journal[:at]
        before = self._try(start, so_far, changes)[0]
        try:
            after = self._try(changed, so_far, changes)[0]
        except Mismatch:
            return False
        return not before.answered or (after.position == at and after.events == before.events)

    def _round_is_untouched(self, at: int) -> bool:
        opening, frame = self.round_starts[-1], self.frame
        return opening.position == at and opening.game.standing(opening.state) == frame.game.standing(
            frame.state
        )

    def _change_between_rounds(self, edits: list[Json], at: int) -> None:
        opening = self.round_starts.pop()
        self.events[opening.events :] = [Event("ruling", {"changes": edits, "deferred": False})]
        self.frame = replace(opening.changed(self._rules, edits), position=at + 1, events=len(self.events))

    def figures(self) -> tuple[Figure, ...]:
        return _open_figures(self.halt.frame, self.halt.table) if self.halt else ()

    def view(self) -> Json:
        if not self.halt:
            return self.frame.view()
        frame, so_far = self.halt.frame, self.halt.table.state_so_far
        view = (replace(frame, state=so_far()) if so_far else frame).view()
        view["round"] += frame.between_rounds
        for _kind, data in self.halt.table.events:
            if "remaining" in data and data.get("who") in view["combatants"]:
                view["combatants"][data["who"]]["remaining"] = data["remaining"]
        return view

    def standpoint(self, *answers: Any) -> Standpoint:
        """Where the fight stands, or would stand if the rules were handed these values next."""
        if not self.halt:
            return Standpoint(self.frame.game, self.frame.state)
        start, deferred, rules = self.halt.frame, self.halt.deferred, self._rules
        given = [*self.halt.table.given, *answers]
        ends: dict[Any, Any] = {}

        def finish_step(table: Table) -> Any:
            state = start.game.step(Continuation(given, table), start.state)
            if deferred and state not in ends:
                after = replace(start, state=state, round=start.round + start.between_rounds)
                ends[state] = after.changed(rules, deferred).state
            return ends.get(state, state)

        return Standpoint(
            start.changed(rules, deferred).game if deferred else start.game, start.state, finish_step
        )


def _open_figures(start: Frame, table: RefereeTable) -> tuple[Figure, ...]:
    """A figure that the rules took up twice is shown once, as it last stood."""
    figures = (*(() if table.answered else start.figures), *table.figures)
    return tuple({(each.name, each.who): each for each in figures}.values())
