"""What a player can type at any prompt besides an answer, in any of the three languages."""

import re
from collections.abc import Sequence

from fracas.analysis.advice.adviser import HINT_SAMPLES, Adviser
from fracas.analysis.advice.best_odds import odds_of
from fracas.cli.play import prompts
from fracas.cli.play.automatic import AutomaticAnswers
from fracas.cli.play.encounters import read_encounter
from fracas.cli.play.screen import Screen
from fracas.cli.render import output
from fracas.cli.render.advice import print_advice, print_luck, print_notes
from fracas.cli.render.fight import print_rules, print_sketch, print_standings
from fracas.cli.render.odds import print_winners
from fracas.cli.render.progress import long_job
from fracas.core.language import _
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.spelling import fold
from fracas.reading.rule_index import look_up
from fracas.referee.answers import how_to_type
from fracas.referee.history import position_of
from fracas.service import jobs
from fracas.service.fights import OpenFight
from fracas.wording.advice import no_choice
from fracas.wording.chances import method_of

_SPELLINGS = {
    "undo": "u annuler deshacer",
    "redo": "r rétablir refaire rehacer",
    "set": "changer cambiar",
    "rule": "overrule imposer imponer règle regla",
    "encounter": "rencontre encuentro",
    "show": "status map état carte estado mapa",
    "odds": "chances probabilités probabilidades",
    "hint": "advise advice conseil consejo pista",
    "luck": "veine fortuna",
    "auto": "",
    "help": "? h aide ayuda",
    "quit": "q exit quitter salir",
}
_COMMANDS = {fold(word): name for name, others in _SPELLINGS.items() for word in (name, *others.split())}
_RULE_NUMBER = re.compile(r"[A-Za-z]*[0-9][\w.]*")  # a ruling has two words, so it is never taken for one


def read_command(line: str) -> tuple[str | None, str]:
    """The command that a line starts with, if any, and the rest of it."""
    first, _space, rest = line.strip().partition(" ")
    command = _COMMANDS.get(fold(first))
    return (command if not rest or command in ("set", "rule", "encounter") else None), rest.strip()


class Commands:
    def __init__(
        self, fight: OpenFight, screen: Screen, automatic: AutomaticAnswers, sides: Sequence[str]
    ) -> None:
        self._fight, self._screen, self._automatic, self._adviser = fight, screen, automatic, Adviser()
        self._sides = [fight.referee.sides.index(name) for name in sides]

    def obey(self, command: str, rest: str) -> None:
        referee, screen = self._fight.referee, self._screen
        console, words = screen.console, screen.words
        match command:
            case "undo":
                referee.undo()
                screen.note(_("Undone."))
            case "redo":
                referee.redo()
            case "set":
                referee.change([read_change(rest)])
                screen.round_shown = None
                self._automatic.answer()
            case "encounter":
                referee.change([read_encounter(referee, rest)])
                self._automatic.answer()
            case "rule" if _RULE_NUMBER.fullmatch(rest):
                print_rules(console, look_up(rest))
            case "rule":
                referee.overrule(*prompts.read_ruling(words, referee.recent_figures(), rest))
                self._automatic.answer()
            case "show":
                print_sketch(console, words, referee.state)
                print_standings(console, words, referee.state)
            case "odds":
                with long_job() as progress:
                    odds = odds_of(position_of(referee), progress=progress)
                print_winners(console, words, odds)
                screen.note(method_of(odds))
            case "hint":
                self._hint()
            case "luck":
                with long_job() as progress:
                    report = jobs.luck(progress, referee, self._sides[0])
                print_luck(console, words, report, referee.state["finished"])
            case "auto":
                self._automatic.finish()
            case _:
                console.print(output.table(["", ""], prompts.commands_help(referee) + words.examples()))
                if (prompt := referee.pending) and prompt.kind == "roll":
                    screen.note(how_to_type(prompt))

    def _hint(self) -> None:
        referee, screen = self._fight.referee, self._screen
        position = position_of(referee)
        try:
            with long_job() as progress:
                found = self._adviser.advise(position, self._sides, usual=HINT_SAMPLES, progress=progress)
        except KeyboardInterrupt:  # gives up the hint, not the fight
            return
        for advice in found:
            print_advice(screen.console, screen.words, advice)
        print_notes(screen.console, found)
        if not found:
            screen.note(no_choice([referee.sides[side] for side in self._sides]))
