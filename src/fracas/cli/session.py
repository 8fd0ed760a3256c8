"""A fight at the terminal: asks, narrates, and saves after every answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

from rich.text import Text

from fracas.analysis.advice.adviser import HINT_SAMPLES, Adviser
from fracas.analysis.odds import compute_odds, one_job
from fracas.cli import output, prompts
from fracas.cli.advice import luck_of, no_choice, print_advice, print_luck, print_notes
from fracas.cli.fight_view import print_lines, print_sketch, print_standings
from fracas.cli.keyboard import Keyboard
from fracas.cli.odds_view import print_winners
from fracas.cli.orders import orders_help, read_order
from fracas.core.errors import InputError, within
from fracas.core.events import Event
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find, printable
from fracas.referee.answers import check_faces, how_to_type, read_faces
from fracas.referee.history import position_of
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved, Store, Unusable
from fracas.wording.chances import method_of
from fracas.wording.narration import narrate, question
from fracas.wording.standings import standings

_SECONDS_BETWEEN_SAVES = 2.0  # while Fracas answers for itself
_PLAY_FOR_EACH_SAVE = 20  # times as long as the save took, so that saving never outgrows a long fight


class Manner(NamedTuple):
    """How a fight is to be played. None leaves it as it was last time."""

    my_dice: bool | None
    dice: str | None
    auto: bool
    sides: Sequence[str]
    as_json: bool


def start(scenario: Scenario, seed: int | None, rounds: int | None, manner: Manner) -> None:
    Session(Referee(scenario, seed, rounds), Saved(), manner).play()


def resume(saved: Saved, rounds: int | None, manner: Manner) -> None:
    referee = Referee.from_record(saved.record, rounds)
    Session(referee, saved if saved.id else Saved(), manner).play(resumed=True)


class Session:
    def __init__(self, referee: Referee, saved: Saved, manner: Manner) -> None:
        self._referee, self._saved, self._manner = referee, saved, manner
        self._words, self._store = referee.rules.words, Store()
        self._console = output.console(stderr=manner.as_json)
        self._my_dice = bool(saved.settings.get("my_dice")) if manner.my_dice is None else manner.my_dice
        with within("--side"):
            sides = [named(name, referee.sides) for name in manner.sides] or saved.settings.get("sides")
        sides = sides or [referee.sides[side] for side in referee.rules.played_sides]
        saved.settings = {"my_dice": self._my_dice, "sides": sides}
        self._played = [] if manner.auto else sides
        with within("--dice"):
            self._given = read_faces(manner.dice or "")
            check_faces(self._given, referee.rules.largest_die)
        self._first_given = len(referee.journal)
        self._keyboard = Keyboard(quiet=manner.as_json)
        # With Fracas's dice, a player at a terminal still gets a moment at each round, to read and to rule.
        self._pauses = self._keyboard.at_terminal and not (
            manner.auto or self._my_dice or manner.dice is not None
        )
        self._adviser = Adviser()
        self._told: list[Event] = []
        self._round_shown: int | None = None
        self._round_drawn: int | None = None
        self._situation_shown = ""
        self._rows_shown: object = None
        self._refused = False
        self._explained: set[str | None] = set()

    def play(self, resumed: bool = False) -> None:
        """Stops at the first save that fails, so that no answer is given for nothing."""
        try:
            self._play(resumed)
        except Unusable as error:
            raise Unusable(f"{error}\n{self._not_saved()}") from None
        except KeyboardInterrupt:
            if not self._is_saved():
                output.warn(self._not_saved())
            raise

    def _play(self, resumed: bool) -> None:
        referee = self._referee
        if resumed:
            rounds = [n for n, event in enumerate(referee.events) if event.kind == "round"]
            notice = [
                n
                for n, event in enumerate(referee.events)
                if event.kind == "rules_changed" and n >= len(self._saved.record.get("events", ()))
            ]
            self._told = referee.events[: min(notice + rounds[-1:], default=0)]
        self._answer_unasked(follows=False)
        self._save()
        if not self._manner.as_json:
            self._console.print(printable(referee.title), style="bold")
            self._note(
                _(
                    "Fight {id}, saved as you go. Seed {seed}. At any prompt, ? lists the commands.",
                    id=self._saved.id,
                    seed=referee.seed,
                )
            )
        try:
            while self._take_a_turn():
                pass
        except KeyboardInterrupt:
            if not self._is_saved():  # it came in the middle of a move
                raise
            self._console.print()
        self._close()

    def _take_a_turn(self) -> bool:
        prompt = self._referee.pending
        if prompt and prompt.kind == "roll" and self._manner.dice is not None and not self._my_dice:
            return False
        # A typo in the last roll of a fight can still be taken back.
        last_word = self._keyboard.at_terminal and self._my_dice and self._referee.can_undo
        if not (prompt or last_word):
            return False
        self._narrate()
        try:
            line = (
                self._ask(prompt)
                if prompt
                else self._keyboard.read(_("Enter to finish, or undo") + " > ", [])
            )
        except EOFError:
            self._console.print()
            return False
        order, rest = read_order(line)
        if prompt and find(line, prompts.labels(self._words, prompt)):
            order = None
        if order == "quit" or not (prompt or line.strip()):
            return False
        try:
            with self._showing_refusal():
                self._obey(order, rest) if order else self._answer(prompt, line.strip())
            self._save()  # after a refusal too, which may have come part of the way through a move
        except Conflict as conflict:
            self._console.print(str(conflict), style="red")
            self._saved = self._store.open(self._saved.id)
            self._referee = Referee.from_record(self._saved.record)
        return True

    @contextmanager
    def _showing_refusal(self) -> Iterator[None]:
        try:
            yield
        except (Conflict, Unusable):
            raise
        except InputError as error:
            self._console.print("\n".join(map(printable, str(error).split("\n"))), style="red")
            self._refused = True

    def _ask(self, prompt: Prompt) -> str:
        words, figures = self._words, self._referee.figures
        # After a refusal the question is still on the screen, and must not push the reason off it.
        if not self._refused:
            self._set_the_scene(prompt)
        self._refused = False
        commands = [word.split()[0] for word, _meaning in orders_help()[1:]]
        commands += [f"{commands[2]} {name}." for name in self._referee.state["combatants"]]
        commands += [f"{commands[3]} {words.term(name)} " for name in {each.name: 0 for each in figures}]
        if prompt.kind == "choice":
            return self._keyboard.read("> ", [*prompts.labels(words, prompt), *commands])
        if not self._my_dice:
            return self._keyboard.read(_("Enter to roll") + " > ", commands)
        if (form := f"{prompt.shorthand}{prompt.dice > 1}") not in self._explained:
            self._explained.add(form)
            self._note(f"{how_to_type(prompt)} {_('Enter lets Fracas roll.')}")
        return self._keyboard.read(printable(question(words, prompt)) + " > ", commands)

    def _set_the_scene(self, prompt: Prompt) -> None:
        words, state = self._words, self._referee.state
        situation, rows = words.situation(state), standings(words, state)
        if prompt.round != self._round_drawn:
            self._round_drawn = prompt.round
            print_sketch(self._console, words, state)
        # Within one action the standings are still on the screen, and the log tells what changes.
        moved_on = situation != self._situation_shown or (
            rows != self._rows_shown and not self._referee.in_mid_action
        )
        if prompt.round != self._round_shown or (situation and moved_on):
            self._round_shown, self._situation_shown, self._rows_shown = prompt.round, situation, rows
            if situation:
                self._console.print(Text("\n" + printable(situation), "bold cyan"))
            print_standings(self._console, words, state)
        if (figures := self._referee.figures) and (self._my_dice or prompt.kind == "choice" or situation):
            self._note(prompts.open_to_ruling(words, figures))
        if prompt.kind == "choice":
            prompts.print_choice(self._console, words, prompt)

    def _answer(self, prompt: Prompt | None, typed: str) -> None:
        if typed and prompt and prompt.options:
            typed = prompts.read_choice(self._words, prompt, typed)
        self._referee.answer(typed or None)
        self._answer_unasked(follows=True)

    def _answer_unasked(self, follows: bool) -> None:
        """Gives the answers that are not the player's to give."""
        referee, first, left = self._referee, len(self._referee.journal), self._dice_left()
        with self._working() as goes_on:
            while True:
                follows = follows or len(referee.journal) > first
                referee.run(lambda prompt: self._is_automatic(prompt) and goes_on(prompt), follows)
                prompt = referee.pending
                if prompt and prompt.kind == "roll" and len(left) >= prompt.dice:
                    with within("--dice"):
                        referee.answer(left[: prompt.dice], "given", follows or len(referee.journal) > first)
                    del left[: prompt.dice]
                else:
                    return

    def _is_automatic(self, prompt: Prompt) -> bool:
        """Whether Fracas answers it, by the tactics or with its own dice."""
        if prompt.kind == "choice":
            return prompt.side not in self._played
        is_news = prompt.round != self._round_shown or self._words.worth_a_pause(prompt)
        return not (self._my_dice or self._manner.dice is not None or (self._pauses and is_news))

    @contextmanager
    def _working(self) -> Iterator[Callable[[Prompt], bool]]:
        """Gives what to call before each answer of a long run. It shows progress, and saves now and then."""
        next_save = monotonic() + _SECONDS_BETWEEN_SAVES
        with output.status() as show:

            def goes_on(prompt: Prompt) -> bool:
                nonlocal next_save
                count = len(self._referee.journal)
                show(_("round {round}; rolls and choices so far: {count}", round=prompt.round, count=count))
                if (began := monotonic()) > next_save:
                    self._save()
                    took = monotonic() - began
                    next_save = monotonic() + max(_SECONDS_BETWEEN_SAVES, _PLAY_FOR_EACH_SAVE * took)
                return True

            yield goes_on

    def _dice_left(self) -> list[int]:
        used = [entry for entry in self._referee.journal[self._first_given :] if entry.by == "given"]
        return self._given[sum(len(entry.value["faces"]) for entry in used) :]

    def _obey(self, order: str, rest: str) -> None:
        referee = self._referee
        match order:
            case "undo":
                referee.undo()
                self._note(_("Undone."))
            case "redo":
                referee.redo()
            case "set":
                referee.change([read_change(rest)])
                self._round_shown = None
                self._answer_unasked(follows=True)
            case "rule":
                referee.overrule(*prompts.read_ruling(self._words, referee.recent_figures(), rest))
                self._answer_unasked(follows=True)
            case "show":
                print_sketch(self._console, self._words, referee.state)
                print_standings(self._console, self._words, referee.state)
            case "odds":
                with one_job(), output.progress_bar() as progress:
                    odds = compute_odds(referee.rules.name, referee.game_state(), progress=progress)
                print_winners(self._console, self._words, odds)
                self._note(method_of(odds))
            case "hint":
                self._hint()
            case "luck":
                print_luck(self._console, referee, luck_of(referee, self._sides()[0]))
            case "auto":
                with self._working() as goes_on:
                    referee.run(goes_on)
            case _:
                self._console.print(output.table(["", ""], orders_help() + self._words.examples()))
                if (prompt := referee.pending) and prompt.kind == "roll":
                    self._note(how_to_type(prompt))

    def _sides(self) -> list[int]:
        return [self._referee.sides.index(name) for name in self._saved.settings["sides"]]

    def _hint(self) -> None:
        position, sides = position_of(self._referee), self._sides()
        try:
            with one_job(), output.progress_bar() as progress:
                found = self._adviser.advise(position, sides, usual=HINT_SAMPLES, progress=progress)
        except KeyboardInterrupt:  # gives up the hint, not the fight
            return
        for advice in found:
            print_advice(self._console, self._words, advice)
        print_notes(self._console, found)
        if not found:
            self._note(no_choice(self._saved.settings["sides"]))

    def _save(self) -> None:
        record = self._referee.record()
        if record != self._saved.record:
            self._store.save(self._saved, record)

    def _is_saved(self) -> bool:
        journal = [entry.to_dict() for entry in self._referee.journal]
        return journal == self._saved.record.get("journal")

    def _not_saved(self) -> str:
        if not self._saved.id:
            return _("this fight is not saved")
        return _(
            "the last move is not saved. `{command}` goes on from the save before it, in round {round}",
            command=f"fracas resume {self._saved.id}",
            round=max(1, self._saved.record["state"]["round"]),
        )

    def _narrate(self) -> None:
        events = self._referee.events
        same = next(
            (n for n, (a, b) in enumerate(zip(self._told, events, strict=False)) if a != b),
            min(len(self._told), len(events)),
        )
        if same < len(self._told):
            self._round_shown = None
        print_lines(self._console, (narrate(self._words, event) for event in events[same:]))
        self._told = list(events)

    def _note(self, text: str) -> None:
        self._console.print(printable(text), style="dim")

    def _close(self) -> None:
        referee, number = self._referee, self._saved.id
        prompt, state = referee.pending, referee.state
        if left := self._dice_left():
            output.warn(_("--dice: these were not used: {faces}", faces=" ".join(map(str, left))))
        if self._manner.as_json:
            events = [event.to_dict() for event in referee.events]
            output.print_json(
                {
                    "id": number,
                    "seed": referee.seed,
                    **state,
                    "pending": prompt and prompt.to_dict(),
                    "events": events,
                }
            )
            return
        self._narrate()
        print_standings(self._console, self._words, state)
        if prompt:
            self._console.print(_("Next: {question}", question=printable(question(self._words, prompt))))
        if not state["finished"]:
            self._console.print(_("Saved. Go on with: {command}", command=f"fracas resume {number}"))
        else:
            self._note(_("See how far each roll moved the odds: {command}", command=f"fracas luck {number}"))
