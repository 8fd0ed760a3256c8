"""The loop of a fight at the terminal: it asks, obeys, and saves after every answer."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.cli import sources
from fracas.cli.play import prompts
from fracas.cli.play.automatic import AutomaticAnswers
from fracas.cli.play.commands import Commands, read_command
from fracas.cli.play.screen import Screen
from fracas.cli.render import output
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import find
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved, Store, Unusable
from fracas.service.fights import OpenFight, played_sides


class Options(NamedTuple):
    """How a fight is to be played. None leaves `my_dice` or `sides` as it was last time."""

    my_dice: bool | None
    dice: str | None
    auto: bool
    as_json: bool
    sides: Sequence[str] | None = None


def start(scenario: Scenario, seed: int | None, rounds: int | None, options: Options) -> None:
    Session(OpenFight(Store(), Referee(scenario, seed, rounds), Saved()), options).play()


def resume(saved: Saved, rounds: int | None, options: Options) -> None:
    referee = Referee.from_record(saved.record, rounds)
    Session(OpenFight(Store(), referee, saved if saved.id else Saved()), options).play(resumed=True)


class Session:
    def __init__(self, fight: OpenFight, options: Options) -> None:
        referee, saved = fight.referee, fight.saved
        my_dice = bool(saved.settings.get("my_dice")) if options.my_dice is None else options.my_dice
        sides = [referee.sides[sources.side(name, referee.sides)] for name in options.sides or ()]
        sides = sides or played_sides(referee, saved) or played_sides(referee, Saved())
        saved.settings = {"my_dice": my_dice, "sides": sides}
        self._fight, self._options = fight, options._replace(my_dice=my_dice)
        self._screen = Screen(fight, my_dice, options.as_json)
        self._automatic = AutomaticAnswers(fight, self._screen, options.dice, [] if options.auto else sides)
        self._commands = Commands(fight, self._screen, self._automatic, sides)

    def play(self, resumed: bool = False) -> None:
        """Stops at the first save that fails, so that no answer is given for nothing."""
        try:
            self._open(resumed)
            self._take_turns()
            self._close()
        except Unusable as error:
            raise Unusable(f"{error}\n{self._not_saved()}") from None
        except KeyboardInterrupt:
            if not self._fight.is_saved:
                output.warn(self._not_saved())
            raise

    def _open(self, resumed: bool) -> None:
        if resumed:
            self._screen.skip_earlier_rounds()
        self._automatic.answer(follows=False)
        self._fight.save_if_changed()
        if not self._options.as_json:
            self._screen.introduce()

    def _take_turns(self) -> None:
        try:
            while (line := self._next_line()) is not None and self._take(line):
                pass
        except KeyboardInterrupt:
            if not self._fight.is_saved:  # it came in the middle of a move
                raise
            self._screen.console.print()

    def _next_line(self) -> str | None:
        """None when there is nothing more to ask, or nobody to answer."""
        referee, options = self._fight.referee, self._options
        if not (prompt := referee.pending):
            # A typo in the last roll of a fight can still be taken back.
            may_undo = self._screen.keyboard.at_terminal and options.my_dice and referee.can_undo
            may_add = referee.may_go_on and not options.auto
            return self._screen.ask(None) if may_undo or may_add else None
        is_out_of_dice = prompt.kind == "roll" and options.dice is not None and not options.my_dice
        return None if is_out_of_dice else self._screen.ask(prompt)

    def _take(self, line: str) -> bool:
        """Says whether play goes on."""
        prompt, words = self._fight.referee.pending, self._screen.words
        command, rest = read_command(line)
        if prompt and find(line, prompts.labels(words, prompt)):
            command = None
        if command == "quit" or not (prompt or line.strip()):
            return False
        try:
            with self._screen.showing_refusal():
                self._commands.obey(command, rest) if command else self._answer(line.strip())
            self._fight.save_if_changed()  # after a refusal too, which may have come in mid-move
        except Conflict as conflict:
            self._screen.console.print(str(conflict), style="red")
            self._fight.reload()
        return True

    def _answer(self, typed: str) -> None:
        referee = self._fight.referee
        if typed and (prompt := referee.pending) and prompt.options:
            typed = prompts.read_choice(self._screen.words, prompt, typed)
        referee.answer(typed or None)
        self._automatic.answer()

    def _close(self) -> None:
        if left := self._automatic.dice_left():
            output.warn(_("--dice: these were not used: {faces}", faces=" ".join(map(str, left))))
        if self._options.as_json:
            output.print_json(self._fight.document())
        else:
            self._screen.conclude()

    def _not_saved(self) -> str:
        if not (saved := self._fight.saved).id:
            return _("this fight is not saved")
        return _(
            "the last move is not saved. `{command}` goes on from the save before it, in round {round}",
            command=f"fracas resume {saved.id}",
            round=max(1, saved.record["state"]["round"]),
        )
