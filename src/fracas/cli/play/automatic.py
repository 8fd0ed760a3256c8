"""Gives the answers that are not the player's: the tactics' choices, the seeded dice, and `--dice`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from fracas.cli.play.screen import Screen
from fracas.cli.render.progress import status
from fracas.core.errors import within
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.referee.answers import check_faces, read_faces
from fracas.service.fights import OpenFight

_SECONDS_BETWEEN_SAVES = 2.0
_PLAY_FOR_EACH_SAVE = 20  # times as long as the save took, so that saving never outgrows a long fight


class AutomaticAnswers:
    def __init__(self, fight: OpenFight, screen: Screen, dice: str | None, played: Sequence[str]) -> None:
        """`played` lists the sides whose choices are the player's."""
        self._fight, self._screen, self._played = fight, screen, played
        with within("--dice"):
            self._given = read_faces(dice or "")
            check_faces(self._given, fight.referee.rules.largest_die)
        self._first_given = len(fight.referee.journal)
        self._rolls = not screen.my_dice and dice is None
        # With Fracas's dice, a player at a terminal still gets a moment at each round, to read and to rule.
        self._pauses = screen.keyboard.at_terminal and bool(played)

    def answer(self, follows: bool = True) -> None:
        """Up to the player's next prompt. If they `follow` a move, they are undone with it."""
        referee, left = self._fight.referee, self.dice_left()
        first = len(referee.journal)
        with self._working() as goes_on:
            while True:
                referee.run(lambda prompt: self._is_automatic(prompt) and goes_on(prompt), follows)
                prompt = referee.pending
                if not prompt or prompt.kind != "roll" or len(left) < prompt.dice:
                    return
                with within("--dice"):
                    referee.answer(left[: prompt.dice], "given", follows or len(referee.journal) > first)
                left, follows = left[prompt.dice :], True

    def finish(self) -> None:
        with self._working() as goes_on:
            self._fight.referee.run(goes_on)

    def dice_left(self) -> list[int]:
        used = [entry for entry in self._fight.referee.journal[self._first_given :] if entry.by == "given"]
        return self._given[sum(len(entry.value["faces"]) for entry in used) :]

    def _is_automatic(self, prompt: Prompt) -> bool:
        if prompt.kind == "choice":
            return prompt.side not in self._played
        is_news = prompt.round != self._screen.round_shown or self._screen.words.worth_a_pause(prompt)
        return self._rolls and not (self._pauses and is_news)

    @contextmanager
    def _working(self) -> Iterator[Callable[[Prompt], bool]]:
        """Gives what to call before each answer of a long run. It shows progress, and saves now and then."""
        next_save = monotonic() + _SECONDS_BETWEEN_SAVES
        with status() as show:

            def goes_on(prompt: Prompt) -> bool:
                nonlocal next_save
                count = len(self._fight.referee.journal)
                show(_("round {round}; rolls and choices so far: {count}", round=prompt.round, count=count))
                if (began := monotonic()) > next_save:
                    self._fight.save_if_changed()
                    took = monotonic() - began
                    next_save = monotonic() + max(_SECONDS_BETWEEN_SAVES, _PLAY_FOR_EACH_SAVE * took)
                return True

            yield goes_on
