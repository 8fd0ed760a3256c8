"""What the player sees. It remembers what is on the screen, so that each prompt adds only what is new."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text

from fracas.cli.play import prompts
from fracas.cli.play.encounters import how_to_add
from fracas.cli.play.keyboard import Keyboard
from fracas.cli.render import output
from fracas.cli.render.fight import print_lines, print_sketch, print_standings
from fracas.core.errors import InputError
from fracas.core.events import Event
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.scenario.spelling import printable
from fracas.referee.answers import how_to_type
from fracas.referee.store import Conflict, Unusable
from fracas.service.fights import OpenFight
from fracas.wording.narration import narrate, question
from fracas.wording.rulings import open_to_ruling
from fracas.wording.standings import standings


class Screen:
    def __init__(self, fight: OpenFight, my_dice: bool, as_json: bool) -> None:
        self._fight, self.words, self.my_dice = fight, fight.referee.rules.words, my_dice
        self.console, self.keyboard = output.console(stderr=as_json), Keyboard(quiet=as_json)
        self.round_shown: int | None = None  # None has the standings shown again
        self._round_drawn: int | None = None
        self._situation_shown = ""
        self._rows_shown: object = None
        self._told: list[Event] = []
        self._explained: set[tuple[str | None, bool]] = set()
        self._refused = False

    def note(self, text: str) -> None:
        self.console.print(printable(text), style="dim")

    def introduce(self) -> None:
        referee, number = self._fight.referee, self._fight.saved.id
        self.console.print(printable(referee.title), style="bold")
        self.note(
            _(
                "Fight {id}, saved as you go. Seed {seed}. At any prompt, ? lists the commands.",
                id=number,
                seed=referee.seed,
            )
        )

    def skip_earlier_rounds(self) -> None:
        """A resumed fight is told from its latest round, or from a new notice that the rules have changed."""
        kinds = list(enumerate(event.kind for event in self._fight.referee.events))
        saved = len(self._fight.saved.record.get("events", ()))
        rounds = [n for n, kind in kinds if kind in ("round", "fight_over")]
        notices = [n for n, kind in kinds[saved:] if kind == "rules_changed"]
        self._told = self._fight.referee.events[: min(notices + rounds[-1:], default=0)]

    def ask(self, prompt: Prompt | None) -> str | None:
        """Tells what has happened, then reads a line. None at the end of the input."""
        self._narrate()
        # After a refusal the question is still on the screen, and must not push the reason off it.
        if prompt and not self._refused:
            self._set_the_scene(prompt)
        self._refused = self._refused and not prompt
        completions = prompts.completions(self._fight.referee, prompt) if prompt else []
        try:
            return self.keyboard.read(f"{self._label(prompt)} > ".lstrip(), completions)
        except EOFError:
            self.console.print()
            return None

    def _label(self, prompt: Prompt | None) -> str:
        if not prompt and self._fight.referee.may_go_on:
            if (way := ("encounter", False)) not in self._explained:
                self._explained.add(way)
                self.note(how_to_add())
            return _("Add an encounter, or Enter to finish")
        if not prompt:
            return _("Enter to finish, or undo")
        if prompt.kind == "choice":
            return ""
        if not self.my_dice:
            return _("Enter to roll")
        if (roll := (prompt.shorthand, prompt.dice > 1)) not in self._explained:
            self._explained.add(roll)
            self.note(f"{how_to_type(prompt)} {_('Enter lets Fracas roll.')}")
        return printable(question(self.words, prompt))

    def _set_the_scene(self, prompt: Prompt) -> None:
        referee, words, state = self._fight.referee, self.words, self._fight.referee.state
        if (stage := state.get("adventure", {}).get("stage", "fight")) == "scores":
            self.round_shown = prompt.round
            return
        situation, rows = words.situation(state) * (stage == "fight"), standings(words, state)
        if prompt.round != self._round_drawn:
            self._round_drawn = prompt.round
            print_sketch(self.console, words, state)
        # Within one action the standings are still on the screen, and the log tells what changes.
        moved_on = situation != self._situation_shown or (
            rows != self._rows_shown and not referee.in_mid_action
        )
        if prompt.round != self.round_shown or (situation and moved_on):
            self.round_shown, self._situation_shown, self._rows_shown = prompt.round, situation, rows
            if situation:
                self.console.print(Text("\n" + printable(situation), "bold cyan"))
            print_standings(self.console, words, state)
        if (figures := referee.figures) and (self.my_dice or prompt.kind == "choice" or situation):
            self.note(open_to_ruling(words, figures))
        if prompt.kind == "choice":
            prompts.print_choice(self.console, words, prompt)

    def _narrate(self) -> None:
        events = self._fight.referee.events
        pairs = enumerate(zip(self._told, events, strict=False))
        same = next((n for n, (told, event) in pairs if told != event), min(len(self._told), len(events)))
        if same < len(self._told):
            self.round_shown = None
        if any(event.kind in ("encounter", "score") for event in events[same:]):
            self.round_shown = self._round_drawn = None
        print_lines(self.console, (narrate(self.words, event) for event in events[same:]))
        self._told = list(events)

    @contextmanager
    def showing_refusal(self) -> Iterator[None]:
        try:
            yield
        except (Conflict, Unusable):
            raise
        except InputError as error:
            self.console.print("\n".join(map(printable, str(error).split("\n"))), style="red")
            self._refused = True

    def conclude(self) -> None:
        referee, number = self._fight.referee, self._fight.saved.id
        self._narrate()
        print_standings(self.console, self.words, referee.state)
        if prompt := referee.pending:
            self.console.print(_("Next: {question}", question=printable(question(self.words, prompt))))
        if referee.state["finished"]:
            self.note(_("See how far each roll moved the odds: {command}", command=f"fracas luck {number}"))
        else:
            self.console.print(_("Saved. Go on with: {command}", command=f"fracas resume {number}"))
