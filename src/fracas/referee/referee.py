"""A running fight: takes answers and rulings, undoes them, and becomes a record and back."""

import secrets
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from fracas.core.errors import InputError, within
from fracas.core.events import Event, Json
from fracas.core.language import _
from fracas.core.position import GameState
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import Change
from fracas.core.scenario.checked import Scenario, game_of, rules_of
from fracas.core.scenario.spelling import find, shown, suggestion, unknown_value
from fracas.core.scenario.validate import whole_number
from fracas.core.table import Choice
from fracas.reading.scenarios import from_mapping
from fracas.referee.answers import read_option, read_roll
from fracas.referee.checkpoint import Checkpoint
from fracas.referee.journal import Entry, Source
from fracas.referee.playback import Playback
from fracas.referee.record import FORMAT, checked
from fracas.referee.table import Figure, Mismatch

_LOOK_BACK = 30  # answers, for a figure to overrule


class Referee:
    def __init__(self, scenario: Scenario, seed: int | None = None, rounds: int | None = None) -> None:
        whole_number("seed", seed, 0, 2**63 - 1)
        whole_number("rounds", rounds, 1, 1_000_000)
        self.rules = rules_of(scenario)
        self.title = scenario.title
        self.seed = secrets.randbelow(1_000_000) if seed is None else seed
        self.journal: list[Entry] = []
        self.events: list[Event] = []
        self._scenario = scenario.to_dict()
        self._undone: list[Entry] = []
        self._hashes: list[int] = []
        self._earlier_rounds: list[Json] = []  # before a restart
        self._ended: Json | None = None  # the record of a fight that ended under other rules
        self._start_from(scenario, 0)
        self._last_round = rounds and self._playback.checkpoint.round + rounds
        self._playback.advance(self._last_round)

    def _start_from(self, scenario: Scenario, cursor: int) -> None:
        game, fought = game_of(scenario), scenario.to_dict().get("rounds_fought", 0)
        self._floor = cursor
        self._first = Checkpoint(self.rules, game, game.start, fought, cursor, len(self.events))
        self._playback = Playback(self._first, self.journal, self.events)

    # What it shows

    @property
    def pending(self) -> Prompt | None:
        paused = self._playback.paused
        if self._ended or not paused:
            return None
        for entry in self.journal[len(self._hashes) :]:
            self._hashes.append(zlib.crc32(repr(entry[:2]).encode(), self._hashes[-1] if self._hashes else 0))
        history = self._hashes[-1] if self._hashes else 0
        data = paused.waiting.prompt.data
        if figures := self.figures:
            data = data | {"figures": [{"name": f.name, "who": f.who, "value": f.value} for f in figures]}
        return replace(
            paused.waiting.prompt, id=f"{len(self.journal)}-{history:08x}", round=paused.round, data=data
        )

    @property
    def choice(self) -> Choice[Any] | None:
        return self._playback.paused.waiting.choice if self._playback.paused else None

    @property
    def figures(self) -> tuple[Figure, ...]:
        """What a game master may overrule just now."""
        return self._playback.figures()

    @property
    def in_mid_action(self) -> bool:
        return bool(self._playback.paused and self._playback.paused.table.answered)

    @property
    def sides(self) -> tuple[str, str]:
        return self._playback.checkpoint.game.sides

    @property
    def state(self) -> Json:
        return self._ended["state"] if self._ended else self._playback.view()

    @property
    def may_go_on(self) -> bool:
        """Whether it is an adventure that has come through its last encounter, and so can take another."""
        checkpoint = self._playback.checkpoint
        return not self._ended and checkpoint.game.may_go_on(checkpoint.state)

    @property
    def may_be_reopened(self) -> bool:
        """Whether it was ended by something that a game master can overrule, and not given up."""
        ending = self._playback.checkpoint.ending
        return bool(ending and not ending.before_round and not self._ended)

    @property
    def blows_would_score(self) -> bool:
        """Whether losses that are ruled to be blows would still count in the round's result."""
        return self._playback.blows_would_score()

    def would_tell(self, faces: list[int]) -> list[Event]:
        """What the step in hand would tell if the pending roll showed these faces. Nothing is changed."""
        return self._playback.would_tell(faces)

    @property
    def can_undo(self) -> bool:
        return not self._ended and len(self.journal) > self._floor

    @property
    def can_redo(self) -> bool:
        return bool(self._undone) and not self._ended

    def game_state(self, *answers: Any) -> GameState:
        if self._ended:
            raise InputError(_("the fight is over"))
        return self._playback.game_state(*answers)

    def retold(self) -> tuple[Playback, list[Entry], list[Entry]]:
        """A playback of its own from the start, the journal that it reads, and the entries still to add."""
        if self._ended:
            raise InputError(_("this fight ended under earlier rules, so its odds cannot be worked out"))
        journal = self.journal[: self._floor]
        playback = Playback(replace(self._first, events=0), journal, [])
        return playback, journal, self.journal[self._floor :]

    # What it is told

    def answer(self, answer: object = None, by: Source = "player", follows: bool = False) -> None:
        """Without an answer, the seeded dice roll or the tactic chooses."""
        prompt, choice = self._prompt(), self.choice
        if answer is None:
            return self._add(self._own_answer(prompt, follows))
        value = read_option(choice, answer).id if choice else read_roll(prompt, answer)
        return self._add(Entry("answer", value, prompt.question(), by, follows))

    def _own_answer(self, prompt: Prompt, follows: bool) -> Entry:
        if prompt.kind == "choice":
            return Entry("answer", prompt.default, prompt.question(), "tactic", follows)
        # Seeded by position, so that undo and resume repeat the dice and nothing else draws on them.
        dice = Random(f"{self.seed}:{len(self.journal)}")
        faces = [dice.randint(1, prompt.sides) for _die in range(prompt.dice)]
        return Entry("answer", {"faces": faces}, prompt.question(), "seed", follows)

    def run(self, while_: Callable[[Prompt], bool], follows: bool = False) -> None:
        """Lets the seeded dice and the tactics answer, as one move, for as long as `while_` agrees.

        They answer within one run of each step, which a step of a hundred rolls needs.
        """
        first = len(self.journal)

        def supply(prompt: Prompt) -> Entry | None:
            if not while_(prompt):
                return None
            self._undone = []
            return self._own_answer(prompt, follows or len(self.journal) > first)

        try:
            if self.pending:
                self._playback.advance(self._last_round, supply)
        except BaseException:  # such as Ctrl-C, which must leave the fight at a prompt
            self._replay(len(self.journal))
            raise

    def change(self, changes: Sequence[Change], *, reopens: bool = False) -> None:
        """With `reopens`, it is taken even if the fight has ended, which it may undo."""
        if not self.may_go_on and not (reopens and self.may_be_reopened):
            self._prompt()
        if not changes:
            raise InputError(_("write a change as NAME.KEY=VALUE, not {text}", text=shown("")))
        self._add(Entry("change", [each.to_dict() for each in changes]))

    def recent_figures(self, *, reopens: bool = False) -> list[Figure]:
        """Those open just now, then those that went by while Fracas answered for itself.

        With `reopens`, those that were open before the player's last answer come too.
        """
        latest: dict[tuple[str, str], Figure] = {}
        for _cursor, figures in self._looking_back(reopens):
            latest |= {(each.name, each.who): each for each in figures if (each.name, each.who) not in latest}
        return list(latest.values())

    def _looking_back(self, reopens: bool) -> list[tuple[int, tuple[Figure, ...]]]:
        """The figures open at each position since the player's last answer, the latest first."""
        whole, found = [*self.journal], [(len(self.journal), self.figures)]
        while self.can_undo and len(found) <= _LOOK_BACK:
            if not self.journal[-1].follows:
                if not reopens or self.journal[-1].kind != "answer":
                    break
                reopens = False
            self.journal.pop()
            self._replay(len(self.journal))
            found.append((len(self.journal), self.figures))
        self._restore(whole)
        return found

    def _restore(self, whole: list[Entry]) -> None:
        if (cursor := len(self.journal)) < len(whole):
            self.journal += whole[cursor:]
            self._replay(cursor)

    def overrule(self, name: str, value: object, who: str | None = None, *, reopens: bool = False) -> None:
        """If the figure has gone by, what Fracas answered for itself since then is taken back.

        With `reopens`, so is the player's last answer if need be, and the fight may have ended.
        """
        if not (reopens and self.may_be_reopened):
            self._prompt()
        whole = [*self.journal]
        for cursor, figures in self._looking_back(reopens):
            if any(find(name, [each.name]) and (not who or find(who, [each.who])) for each in figures):
                del self.journal[cursor:]
                self._replay(cursor)
                break
        try:
            self._overrule(name, value, who, tuple(whole[len(self.journal) :]))
        except InputError:
            self._restore(whole)
            raise

    def _overrule(self, name: str, value: object, who: str | None, replaces: tuple[Entry, ...]) -> None:
        asked = prompt.who if (prompt := self.pending) else ""
        names = sorted({figure.name for figure in self.figures})
        if not names:
            raise InputError(_("there is nothing to overrule just now"))
        if not find(name, names):
            raise InputError(
                _("{name} cannot be overruled just now.", name=shown(name)) + " " + suggestion(name, names)
            )
        figures = {figure.who: figure for figure in self.figures if figure.name == find(name, names)}
        # With no name, it is the only such figure, or else that of whoever is being asked.
        owner = next(iter(figures)) if len(figures) == 1 and not who else find(who or asked, figures)
        if owner is None:
            raise InputError(_("say whose {name}.", name=name) + " " + suggestion(who or "", figures))
        figure = figures[owner]
        with within(figure.name):
            if isinstance(figure.allowed, range):
                whole_number(owner, value, figure.allowed[0], figure.allowed[-1])
            elif (value := find(word := str(value), map(str, figure.allowed))) is None:
                raise InputError(unknown_value(word, map(str, figure.allowed)))
        self._add(Entry("overrule", value, self._playback.about(figure), replaces=replaces))

    def undo(self) -> None:
        if not self.can_undo:
            raise InputError(_("there is nothing to undo"))
        while self.can_undo:
            self._undone.append(self.journal.pop())
            if not self._undone[-1].follows:
                break
        cursor = len(self.journal)
        self.journal += self._undone[-1].replaces
        self._replay(cursor)

    def redo(self) -> None:
        if not self.can_redo:
            raise InputError(_("there is nothing to redo"))
        move = [self._undone.pop()]
        while self._undone and self._undone[-1].follows:
            move.append(self._undone.pop())
        rest, self._undone = self._undone, []
        del self.journal[max(self._floor, len(self.journal) - len(move[0].replaces)) :]
        self._add(*move)
        self._undone = rest

    def _prompt(self) -> Prompt:
        if (prompt := self.pending) is None:
            raise InputError(
                _("the fight is over") if self.state["finished"] else _("the last round asked for is over")
            )
        return prompt

    def _add(self, *entries: Entry) -> None:
        """Adds to the journal, or raises InputError and changes nothing."""
        cursor = len(self.journal)
        self.journal += entries
        try:
            if all(entry.kind == "answer" for entry in entries):
                self._playback.advance(self._last_round)
            else:
                self._replay(cursor)
        except (InputError, Mismatch) as error:
            del self.journal[cursor:]
            self._replay(cursor)
            if isinstance(error, Mismatch):
                raise InputError(_("that no longer fits the fight")) from None
            raise
        self._undone = []

    def _replay(self, cursor: int) -> None:
        del self._hashes[cursor:]
        self._playback.rewind(cursor)
        self._playback.advance(self._last_round)

    # Saving and opening

    def record(self) -> Json:
        if self._ended:
            return self._ended
        playback = self._playback
        return {
            "format": FORMAT,
            "system": self.rules.name,
            "title": self.title,
            "seed": self.seed,
            "scenario": self._scenario,
            "journal": [entry.to_dict() for entry in self.journal],
            "undone": [entry.to_dict() for entry in self._undone],
            "events": [event.to_dict() for event in self.events],
            "rounds": self._earlier_rounds
            + [
                {"position": f.cursor, "events": f.events, "scenario": f.snapshot}
                for f in playback.round_starts
            ],
            "state": self.state,
            "latest": playback.now().snapshot,
        }

    @classmethod
    def from_record(cls, saved: object, rounds: int | None = None) -> "Referee":
        record = checked(saved)
        referee = cls(from_mapping(record["scenario"]), record["seed"], 1)
        referee._last_round = None
        if not referee._retrace(record):
            referee._go_on_from_saved_state(record)
        if rounds and (prompt := referee.pending):
            whole_number("rounds", rounds, 1, 1_000_000)
            referee._last_round = referee._playback.checkpoint.earlier + max(0, prompt.round - 1) + rounds
        return referee

    def _retrace(self, record: Json) -> bool:
        """Replays the journal, and says whether today's rules make the same fight of it."""
        self.journal[:] = map(Entry.from_dict, record["journal"])
        self._undone = list(map(Entry.from_dict, record["undone"]))
        saved_events = [Event(event["kind"], event["data"]) for event in record["events"]]
        start: Json = {"position": 0, "events": 0, "scenario": record["scenario"]}
        start = next((entry.value for entry in reversed(self.journal) if entry.kind == "restart"), start)
        self.events[:] = saved_events[: start["events"]]
        self._earlier_rounds = [each for each in record["rounds"] if each["events"] < start["events"]]
        self._start_from(from_mapping(start["scenario"]), min(start["position"], len(self.journal)))
        with suppress(Mismatch, InputError):
            self._playback.advance()
            paused, checkpoint = self._playback.paused, self._playback.checkpoint
            now = self.record()
            return (
                (paused or checkpoint.cursor == len(self.journal))
                and _holds(now["events"][: len(saved_events)], record["events"])
                and _holds(now["rounds"][: len(record["rounds"])], record["rounds"])
                and (not record["state"]["finished"] or _holds(now["state"], record["state"]))
            ) is True
        return False

    def _go_on_from_saved_state(self, record: Json) -> None:
        """Keeps the history as it was told. An open fight starts its last round again, by today's rules."""
        self.events[:] = [Event(event["kind"], event["data"]) for event in record["events"]]
        self._undone = []
        if record["state"]["finished"]:
            self._ended = record
            return
        last = record["rounds"][-1] if record["rounds"] else {"position": 0, "scenario": record["scenario"]}
        since = self.journal[last["position"] :]
        scenario = from_mapping(last["scenario"])
        self.events.append(Event("rules_changed", {"round": scenario.to_dict().get("rounds_fought", 0) + 1}))
        start = {"position": len(self.journal) + 1, "events": len(self.events), "scenario": last["scenario"]}
        self.journal.append(Entry("restart", start))
        self._earlier_rounds = record["rounds"]
        self._start_from(scenario, len(self.journal))
        self._playback.advance()
        has_fitted = True
        for entry in since:
            # Once an answer no longer fits, nor do those after it. The game master's changes still stand.
            if self.pending and (has_fitted or entry.kind == "change"):
                try:
                    self._add(entry)
                except InputError:
                    has_fitted = False


def _holds(now: Any, saved: Any) -> bool:
    """Whether `now` says all that was saved. A later release may say more."""
    if isinstance(saved, dict):
        return isinstance(now, dict) and all(key in now and _holds(now[key], saved[key]) for key in saved)
    if isinstance(saved, list):
        return isinstance(now, list) and len(now) == len(saved) and all(map(_holds, now, saved))
    return bool(now == saved)
