"""The journal: all that a fight was told, in order. The rules make everything else of it."""

from typing import Any, Literal, NamedTuple

from fracas.core.events import Json

Source = Literal["player", "seed", "tactic", "given"]


class Entry(NamedTuple):
    """One of four kinds.

    An `answer` has the dice or the option for its `question`. A `change` has a game master's edits, and an
    `overrule` their value for the figure in its `question`. A `restart` has the saved state from which the
    fight went on, under rules that no longer gave its history.
    """

    kind: Literal["answer", "change", "overrule", "restart"]
    value: Any
    question: Json | None = None
    by: Source = "player"
    follows: bool = False  # it came unasked after the entry before, and is undone with it
    replaces: tuple["Entry", ...] = ()  # of an overrule: the answers that it took back, for undo to restore

    @property
    def is_roll(self) -> bool:
        return self.kind == "answer" and (self.question or {}).get("kind") == "roll"

    def to_dict(self) -> Json:
        saved = self._asdict()
        replaced = [entry.to_dict() for entry in saved.pop("replaces")]
        return saved | ({"replaces": replaced} if replaced else {})

    @classmethod
    def from_dict(cls, saved: Json) -> "Entry":
        replaced = tuple(map(cls.from_dict, saved.get("replaces", ())))
        return cls(saved["kind"], saved["value"], saved["question"], saved["by"], saved["follows"], replaced)
