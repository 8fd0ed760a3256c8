"""One model for each JSON shape that the API and `--json` take or give. OpenAPI is made from them.

The engine writes odds, advice, prompts and states itself, and tests/service/test_models.py holds them to
these models. A scenario's model is its system's, and an exported fight's is in referee/record.py.
"""

from typing import Annotated, Any, Literal, Self, Union

from pydantic import BaseModel, Field, TypeAdapter

from fracas.core.adventure.model import adventure_model
from fracas.core.events import Json
from fracas.core.scenario.model import Model
from fracas.systems import system_named, system_names

Method = Literal["exact", "sampled"]
Play = Literal["tactics", "optimal", "best_tactics"]


def scenario_type(system: str | None = None) -> TypeAdapter[Any]:
    """Of that game's fights; or of any game's, with their adventures."""
    models: tuple[type[Model], ...] = tuple(
        system_named(name).model for name in ([system] if system else system_names())
    )
    if not system:
        models += tuple(
            adventure_model(each) for each in map(system_named, system_names()) if each.adventures
        )
    either: Any = Union[models]  # noqa: UP007 (built from a tuple)
    return TypeAdapter(either)


class Move(Model):
    """Give `revision`, `prompt` or both. If the fight has moved on from there, the reply is a 409."""

    revision: int | None = None
    prompt: Annotated[str, Field(max_length=100, description="The `id` of the pending prompt.")] | None = None


class Answer(Move):
    """Give `revision`, `prompt` or both. With no `answer`, the seeded dice roll or the tactic chooses."""

    answer: Any = Field(None, examples=[[3, 4], {"total": 7}, {"successes": 3, "sixes": 1}, "yes"])


class Ruling(Move):
    """Give `revision`, `prompt` or both."""

    changes: Annotated[
        list[Annotated[str, Field(max_length=20_000)]],
        Field(min_length=1, max_length=100, examples=[["Captain.stamina=12"]]),
    ]


class Shape(BaseModel, extra="allow", from_attributes=True, defer_build=True):
    """What Fracas gives. A key with a default may be absent, and a later release or a game may add keys."""

    @classmethod
    def of(cls, /, **values: object) -> Self:
        """As the constructor, but the shapes within it may be given as plain data."""
        return cls.model_validate(values)

    def to_dict(self) -> Json:
        return self.model_dump(exclude_unset=True)


class Error(Shape):
    error: str


class Prospects(Shape):
    side: str
    measure: str
    full: int
    fates: dict[str, float]
    remaining: dict[str, float]


class Length(Shape):
    mean: float | None
    error: float | None = None
    spread: dict[str, float]
    limit: int | None


class EncounterOdds(Shape):
    name: str
    reached: float
    lost: float


class Odds(Shape):
    system: str
    method: Method
    error: float = Field(description="Exact: the chance left unexplored. Sampled: the widest 95% half-width.")
    samples: int | None = None
    seed: int | None = None
    intervals: dict[str, tuple[float, float]] | None = Field(None, description="If sampled: 95%, by side.")
    wins: dict[str, float]
    undecided: float
    reasons: dict[str, float]
    combatants: dict[str, Prospects]
    rounds: Length
    play: Play
    details: Json
    assumptions: list[str]
    encounters: list[EncounterOdds] | None = None
    by_score: dict[str, dict[str, float]] | None = None
    by_score_intervals: dict[str, dict[str, tuple[float, float]]] | None = None


class Pending(Shape):
    """A prompt. A roll has `dice`, `sides`, `need` and `shorthand`; a choice `side`, `options`, `default`."""

    kind: Literal["roll", "choice"]
    purpose: str
    who: str
    id: str
    round: int
    dice: int | None = None
    sides: int | None = None
    need: int | None = None
    shorthand: str | None = None
    side: str | None = None
    options: list[str] | None = None
    default: str | None = None
    data: Json


class Event(Shape):
    kind: str
    data: Json


class Standing(Shape):
    side: str
    fate: str
    remaining: int
    measure: str
    full: int


class Replay(Shape):
    """A fight's state and its events. Each game adds keys, here and to each combatant."""

    finished: bool
    winner: str | None
    reason: str | None
    round: int
    combatants: dict[str, Standing]
    events: list[Event]


class PlayedFight(Replay):
    id: int
    seed: int
    pending: Pending | None


class Fight(PlayedFight):
    revision: int
    system: str
    title: str
    can_undo: bool
    can_redo: bool


class Summary(Shape):
    id: int
    updated: str
    damaged: bool
    system: str | None = None
    title: str | None = None
    finished: bool | None = None
    winner: str | None = None
    round: int | None = None
    sides: dict[str, dict[str, list[int]]] | None = None  # what each combatant has left, and had in full


class Fights(Shape):
    fights: list[Summary]


class Supposing(Shape):
    share: float
    remaining: dict[str, int]
    events: list[Event]


class OptionOdds(Shape):
    option: str
    win: float
    interval: tuple[float, float]
    odds: Odds


class Difference(Shape):
    who: str
    fate: str | None
    values: dict[str, float]


class Advice(Shape):
    when: Literal["now", "later", "before"]
    prompt: Pending
    play: Play
    supposing: Supposing | None = None
    best: str
    level: list[str]
    too_close: bool
    options: list[OptionOdds]
    differences: list[Difference]
    assumptions: list[str]


class Guide(Shape):
    encounters: list[Json]  # each with its name and its tactics
    win: dict[str, float]
    play: Play


class Choices(Shape):
    system: str
    choices: list[Advice]
    guide: Guide | None = None


class Chance(Shape):
    value: float
    error: float


class Swing(Shape):
    kind: Literal["roll", "choice", "ruling"]
    round: int
    prompt: Pending | None
    answer: Any
    chance: Chance
    change: Chance


class Luck(Shape):
    system: str
    side: str
    method: Method
    samples: int | None = None
    seed: int | None = None
    start: Chance
    end: Chance
    totals: dict[str, Chance]
    swings: list[Swing]


class BreakEven(Shape):
    nearest: Json
    between: tuple[Any, Any]
    interpolated: Any
    too_close: bool


class Sweep(Shape):
    system: str
    vary: dict[str, list[Any]]
    seed: int
    rows: list[Json]  # their columns are named after the scenario's own sides and combatants
    break_even: list[BreakEven]
    assumptions: list[str]
    chance: float | None = None


class Tournament(Shape):
    system: str
    armies: list[str]
    seed: int
    rows: list[Json]
    notes: list[dict[str, list[str]]]
    warnings: list[str]
    assumptions: list[str]


class Army(Shape):
    """Its combatants lie under a key of the game's, such as `units`."""

    system: str
    name: str
    warnings: list[str]


class PackCheck(Shape):
    """A sound pack, with how many of its names are applied, irrelevant and left out."""

    system: str
    pack: str
    armies: list[str]
    applied: int
    irrelevant: int
    left_out: int


class Check(Shape):
    system: str
    title: str
    sides: dict[str, list[str]]
    assumptions: list[str]
    encounters: list[str] | None = None


class Example(Shape):
    name: str
    system: str
    title: str


class Examples(Shape):
    examples: list[Example]
    replays: list[Example]


class RuleLine(Shape):
    system: str
    number: str
    text: str


class Rules(Shape):
    rules: list[RuleLine]
