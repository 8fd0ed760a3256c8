"""How a system words its events, prompts and standings."""

from abc import ABC, abstractmethod

from fracas.core.events import Event, Json, Line
from fracas.core.plugins.display import Display
from fracas.core.prompt import Prompt


class Words(ABC):
    """A system's text, in the language in force."""

    display = Display()  # whose labels name a key in the sentence for a ruling

    @abstractmethod
    def narrate(self, event: Event) -> Line | None:
        """The line for one of the system's events; None for a kind that it does not know."""

    @abstractmethod
    def ask(self, prompt: Prompt) -> str:
        """The question, or what the roll is for."""

    @abstractmethod
    def term(self, word: str) -> str:
        """A fate, a measure, a reason for an ending, an option or a figure. Others come back as they are."""

    @abstractmethod
    def round(self, number: int) -> str:
        """A round's heading."""

    @abstractmethod
    def rounds(self) -> str:
        """What the game calls rounds, as the heading of a column."""

    @abstractmethod
    def columns(self, combatant: Json) -> dict[str, str]:
        """What the referee shows of a combatant beside its measure, by heading."""

    def option(self, prompt: Prompt, option: str) -> str:
        """The label of one option of a choice."""
        return self.term(option)

    def outcome(self, state: Json) -> str:
        """How a fight ended, from its `winner` and `reason`, if "Victory for…" would read badly."""
        return ""

    def addition(self, key: str, item: Json) -> str:
        """A clause for a table that a ruling adds to a list, if there is a better one than its keys."""
        return ""

    def other_answers(self, prompt: Prompt) -> str:
        """How to type an answer that is not among the options, for a choice that takes one."""
        return ""

    def worth_a_pause(self, prompt: Prompt) -> bool:
        """Whether a game master should see this roll before Fracas's dice make it."""
        return False

    def charts(self, report: Json) -> dict[str, dict[str, float]]:
        """The chances of `Game.report` by heading, then by label."""
        return {}

    def chart_shares(self, report: Json) -> dict[str, float]:
        """For each heading whose chances are among only some of the fights, the share of those."""
        return {}

    def sketch(self, state: Json, width: int) -> list[str]:
        """The battlefield as rows of characters, for a game that has a map."""
        return []

    def examples(self) -> list[tuple[str, str]]:
        """What else a player can type in this game, each with what it does."""
        return []

    def situation(self, state: Json) -> str:
        """Where the round stands, for a game whose players must see that at every prompt."""
        return ""
