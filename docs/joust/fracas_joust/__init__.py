"""A whole rule system for Fracas, as small as one can be.

In each pass both knights roll a die, and a hit costs the other a point of his seat. A reckless pass adds 1 to
both dice. Whoever alone keeps his seat wins.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from fracas.core.events import Event, Json, Line
from fracas.core.game import Combatant, Ending, Game
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model, Name, ScenarioModel, check_sides, check_unique
from fracas.core.system import System
from fracas.core.table import Table, merged, yes_or_no


class Knight(Model):
    name: Name
    aim: Annotated[int, Field(ge=2, le=6)]
    seat: Annotated[int, Field(ge=1, le=20)]
    hits_taken: Annotated[int, Field(ge=0)] = 0
    reckless: bool = False


class Side(Model):
    name: Name
    knight: Annotated[list[Knight], Field(min_length=1, max_length=1)]


class JoustScenario(ScenarioModel):
    system: Literal["joust"]
    side: Annotated[list[Side], AfterValidator(check_sides)]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        check_unique(side.name for side in self.side)
        check_unique(side.knight[0].name for side in self.side)
        return self


class Seats(NamedTuple):
    first: int
    second: int


@merged
def lance(table: Table, who: str, need: int) -> int:
    hits = table.successes(1, need, "lance", who)
    table.tell("lance", who=who, need=need, hit=bool(hits))
    return hits


class Joust(Game[Seats]):
    def __init__(self, scenario: JoustScenario) -> None:
        self.scenario, self.knights = scenario, [side.knight[0] for side in scenario.side]
        self.sides = scenario.side[0].name, scenario.side[1].name
        self.combatants = tuple(
            Combatant(k.name, side, "seat", k.seat) for side, k in enumerate(self.knights)
        )
        self.start = Seats(*(max(0, knight.seat - knight.hits_taken) for knight in self.knights))

    def step(self, table: Table, state: Seats) -> Seats:
        bonus = sum(
            table.choose(k.reckless, yes_or_no, "reckless", side, k.name)
            for side, k in enumerate(self.knights)
        )
        first, second = (lance(table, knight.name, knight.aim - bonus) for knight in self.knights)
        return Seats(state.first - second, state.second - first)

    def between_rounds(self, state: Seats) -> bool:
        return True  # a pass is a single step

    def ending(self, state: Seats) -> Ending | None:
        if all(state):
            return None
        return Ending(0 if state.first else 1, "one fell") if any(state) else Ending(None, "both fell")

    def standing(self, state: Seats) -> list[tuple[str, int]]:
        return [("standing" if seat else "unhorsed", seat) for seat in state]

    def snapshot(self, state: Seats) -> Json:
        data = self.scenario.model_dump(mode="json", exclude_none=True)
        for side, knight, seat in zip(data["side"], self.knights, state, strict=True):
            side["knight"][0]["hits_taken"] = knight.seat - seat
        return data

    def carry_on(self, earlier: Any, state: Seats) -> Seats:
        return self.start  # no state is ever in mid-round


class JoustWords(Words):
    def narrate(self, event: Event) -> Line | None:
        if event.kind != "lance":
            return None
        who, need, hit = (event.data[key] for key in ("who", "need", "hit"))
        return Line(f"{who} needs {need}+, and {'hits' if hit else 'misses'}.")

    def ask(self, prompt: Prompt) -> str:
        return f"Does {prompt.who} ride recklessly?" if prompt.kind == "choice" else f"Lance of {prompt.who}"

    def term(self, word: str) -> str:
        return word

    def round(self, number: int) -> str:
        return f"Pass {number}"

    def rounds(self) -> str:
        return "Passes"

    def columns(self, combatant: Json) -> dict[str, str]:
        return {}


SYSTEM = System(
    name="joust",
    model=JoustScenario,
    game=Joust,
    words=JoustWords(),
    folder=Path(__file__).parent,
    members="knight",
    gauges={"seat": "hits_taken"},
)
