"""One step of a refereed fight, with the rulings that were made in the middle of it.

A step is a running function, so a ruling takes the first of three ways that fits:

1. The step starts again from the changed fight, if it then tells just what it has told.
2. A value that the dice wear down is amended in the step's working state, at the prompt.
3. Anything else waits for the step's end, and is dropped with a note if by then it cannot apply.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Event
from fracas.core.position import CallCount
from fracas.core.scenario.changes import Change
from fracas.referee.checkpoint import Checkpoint
from fracas.referee.journal import Entry
from fracas.referee.ruling import Fact, Ruling
from fracas.referee.table import ChangeMet, Logged, Mismatch, RefereeTable, Supply, Waiting


class Run(NamedTuple):
    """A step, as far as a journal takes it."""

    start: Checkpoint
    table: RefereeTable
    outcome: Any  # the next state, or what stopped it

    @property
    def is_over(self) -> bool:
        return not isinstance(self.outcome, Waiting | ChangeMet)

    @property
    def asked(self) -> tuple[str, str] | None:
        return (
            (self.outcome.prompt.purpose, self.outcome.prompt.who)
            if isinstance(self.outcome, Waiting)
            else None
        )

    def now(self) -> Checkpoint:
        if self.is_over:
            return self.start.partway(self.outcome)
        return self.start.partway(self.table.state_so_far()) if self.table.state_so_far else self.start


@dataclass(frozen=True)
class Step:
    start: Checkpoint
    logged: Mapping[int, Logged] = field(default_factory=dict)  # each ruling, by its place in the journal
    amendments: tuple[tuple[CallCount, Ruling], ...] = ()
    deferred: tuple[Ruling, ...] = ()

    def run(self, journal: list[Entry], supply: Supply | None = None, watching: bool = False) -> Run:
        start = self.start
        amendments = [(calls, partial(self._amended, ruling)) for calls, ruling in self.amendments]
        table = RefereeTable(journal, start.cursor, start.game.sides, start.figures, self.logged, amendments)
        table.supply, table.watching = supply, watching
        try:
            return Run(start, table, start.state if start.ending else start.game.step(table, start.state))
        except (Waiting, ChangeMet) as stop:
            return Run(start, table, stop)

    def _amended(self, ruling: Ruling, state: Any) -> Any:
        return ruling.at_once(self.start.partway(state)).state

    def with_deferred(self, checkpoint: Checkpoint) -> tuple[Checkpoint, list[Event]]:
        """The checkpoint with the rulings that were waiting, and notes of losses made and rulings dropped."""
        notes = []
        for ruling in self.deferred:
            try:
                before, checkpoint = checkpoint, ruling.carried_to(checkpoint)
            except InputError:
                notes.append(ruling.dropped())
            else:
                worn = ruling.only(
                    each for each in filter(self._wears, ruling.facts) if each.owner in checkpoint.names
                )
                if worn.facts:
                    notes.append(worn.between(before, checkpoint).event())
        return checkpoint, notes

    def end(self, state: Any) -> tuple[Checkpoint, list[Event]]:
        """The checkpoint that follows the step, if that gave `state`."""
        checkpoint = replace(self.start, state=state, round=self.start.round + self.start.between_rounds)
        if checkpoint.ending and checkpoint.ending.before_round:  # it was given up, which no scenario can say
            return checkpoint, [ruling.dropped() for ruling in self.deferred]
        if self.amendments and not checkpoint.ending:
            checkpoint = checkpoint.changed(
                []
            )  # what is still to come in the round follows from the new values
        return self.with_deferred(checkpoint)

    def taking(self, ruling: Ruling, ruled: Checkpoint, journal: list[Entry]) -> "Step":
        """With a ruling that came at the end of `journal`, and left the fight as `ruled`."""
        before = self.run(journal)
        told = len(before.table.events)

        def logging(step: Step, *events: Event) -> Step:
            return replace(step, logged={**step.logged, len(journal): Logged(told, events)})

        if self._may_pass_deferred(ruling) and (again := self._restarted(ruling, ruled, before, journal)):
            return logging(again, ruling.event())
        step, events = self, []
        worn = ruling.only(filter(self._can_amend, ruling.facts))
        rest = ruling.only(fact for fact in ruling.facts if fact not in worn.facts)
        if worn.facts and (amended := self._amending(worn, before, journal)):
            step, events = amended, [worn.event()]
        else:
            rest = ruling
        if rest.facts:
            step, events = (
                replace(step, deferred=(*step.deferred, rest)),
                [*events, rest.event(deferred=True)],
            )
        return logging(step, *events)

    def _may_pass_deferred(self, ruling: Ruling) -> bool:
        return not self.deferred or all(map(self._can_amend, ruling.facts))

    def _can_amend(self, fact: Fact) -> bool:
        waiting = [each.path for ruling in self.deferred for each in ruling.facts]
        return self._wears(fact) and fact.path not in waiting

    def _wears(self, fact: Fact) -> bool:
        """Whether the value is one that the dice wear down."""
        game = self.start.game
        return len(fact.keys) == 1 and fact.keys[0] in game.amendable_keys and fact.owner in self.start.names

    def _restarted(
        self, ruling: Ruling, ruled: Checkpoint, before: Run, journal: list[Entry]
    ) -> "Step | None":
        with suppress(InputError):
            is_at_start = not self.deferred and before.now().state == self.start.state
            step = replace(self, start=ruled if is_at_start else ruling.carried_to(self.start))
            if (
                not (before.table.answered or self.amendments)
                and before.now().standing == self.start.standing
            ):
                return step  # nothing has happened yet, so what it announces may still change
            after = step._retold(before, journal)
            if after and (after.is_over or ruling.agrees(after.now(), ruled)):
                return step
        return None

    def _retold(self, before: Run, journal: list[Entry]) -> Run | None:
        """A run of this step, if it takes the same answers as another did, and tells the same."""
        with suppress(Mismatch):
            after = self.run(journal, watching=True)
            if after.table.cursor == before.table.cursor and after.table.events == before.table.events:
                return after
        return None

    def _amending(self, ruling: Ruling, before: Run, journal: list[Entry]) -> "Step | None":
        with suppress(InputError):
            step = self._with_room_for(ruling)
            if not (run := step._retold(before, journal)) or not run.table.amend:
                return None
            now, (calls, earlier) = run.now(), run.table.last_seen
            ruled = ruling.at_once(now)
            run.table.amend(ruled.state)
            if not ruling.agrees(run.now(), ruled) or run.now().standing != ruled.standing:
                return None
            # Amended just after the last thing told, the step puts its question with the new values.
            early = replace(step, amendments=(*step.amendments, (calls, ruling)))
            fits = earlier is not None and ruling.agrees(step.start.partway(earlier), now)
            if fits and (early.run(journal).asked == run.asked or _takes_out(now, ruled)):
                return early
            return replace(step, amendments=(*step.amendments, (run.table.calls, ruling)))
        return None

    def _with_room_for(self, ruling: Ruling) -> "Step":
        """With each full value raised as far as the ruling needs, and what is left of it unchanged."""
        start, changes = self.start, []
        for fact in ruling.facts:
            if fact.keys[0] in start.rules.gauges:
                changes += [fact.as_value(), Change(fact.path, start.values_at([fact.path])[0] or 0)]
        return replace(self, start=start.changed(changes)) if changes else self


def _takes_out(before: Checkpoint, after: Checkpoint) -> bool:
    """Whether anyone's fate changes. Short of that, a question that has been put is still to be answered."""
    return [fate for fate, _left in before.standing] != [fate for fate, _left in after.standing]
