"""What a fight is waiting for."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from fracas.core.events import Json


@dataclass(frozen=True)
class Prompt:
    """A roll or a choice. Its `id` changes with the fight's history, so a stale answer can be refused."""

    kind: Literal["roll", "choice"]
    purpose: str
    who: str
    id: str = ""
    round: int = 0
    dice: int = 0
    sides: int = 6
    need: int | None = None  # for a pool: the face that succeeds
    shorthand: Literal["total", "successes", "successes and sixes"] | None = None  # taken in place of faces
    side: str | None = None  # whose choice it is
    options: tuple[str, ...] = ()
    default: str | None = None  # the tactic's option
    data: Json = field(default_factory=dict)

    def question(self) -> Json:
        """What a saved answer must still be an answer to."""
        asked: Json = {"kind": self.kind, "purpose": self.purpose, "who": self.who}
        if self.kind == "choice":
            return asked
        return asked | {"dice": self.dice, "sides": self.sides, "need": self.need}

    def to_dict(self) -> Json:
        of_rolls, of_choices = ("dice", "sides", "need", "shorthand"), ("side", "options", "default")
        other = of_choices if self.kind == "roll" else of_rolls
        view = asdict(self) | {"options": list(self.options)}
        return {key: value for key, value in view.items() if key not in other}
