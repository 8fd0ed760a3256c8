"""How a system looks on the web table: the layout of its forms, and its fights as shapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from fracas.core.events import Event, Json
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model

if TYPE_CHECKING:
    from fracas.core.plugins.game_master import GameMaster
    from fracas.core.plugins.tabletop import Tabletop

Point = tuple[float, float]  # x to the right, y upwards


class Layout(NamedTuple):
    """The form of one model. Keys are separated by spaces, and `profile.WS` reaches into a table.

    A key that is required or has a value is always shown. Any other is offered in a list.
    """

    line: str = ""  # as the game's stat line. Of `life|armour`, it shows whichever has a value
    shown: str = ""  # under it, even when blank
    groups: Mapping[str, str] = {}  # the rest, under their headings in that list
    names: str = ""  # those that hold a combatant's name
    side_names: str = ""
    new: Json = {}  # noqa: RUF012 (never changed) what one starts with, when it is added
    others: Mapping[str, Json] = {}  # what else can be added to its list, by label
    named_apart: str = ""  # tables within it whose names no combatant may have
    tucked: str = ""  # named in one line, until the table is unfolded
    names_itself: str = ""  # lists whose own texts go into that line
    hidden: str = ""  # carried, but never shown
    warning: str = ""  # a list of texts that is shown first, and beside the odds
    is_folded: bool = False  # the whole table is one line, until it is unfolded


class Area(NamedTuple):
    """A base, a unit's footprint or a piece of terrain."""

    outline: Sequence[Point]
    kind: Literal["base", "command", "facing", "apart", "footprint", "solid", "rough", "gone", "edge"]
    side: int | None = None
    text: str = ""  # a letter or two, written inside if there is room


class Stroke(NamedTuple):
    start: Point
    end: Point
    kind: Literal["contact", "link", "sight", "aim", "flight"]
    side: int | None = None
    text: str = ""


class Ring(NamedTuple):
    centre: Point
    radius: float
    kind: Literal["range", "move"]
    text: str = ""


class Token(NamedTuple):
    """A combatant, drawn at one size whatever the scale."""

    at: Point
    name: str
    side: int
    left: int
    full: int
    is_out: bool = False
    is_acting: bool = False
    label_at: Literal["below", "left", "right"] = "below"


class Caption(NamedTuple):
    """Text beside some shapes, wherever there is room."""

    around: Sequence[Point]
    text: str
    side: int | None = None


Shape = Area | Stroke | Ring | Token | Caption


class Piece(NamedTuple):
    """What can be dragged while a fight is set up. With no outline, it is the token of that name."""

    key: str
    name: str
    side: int | None
    centre: Point
    outline: Sequence[Point] = ()  # its front comes first, if it has one
    can_turn: bool = False
    is_idle: bool = False  # it takes no part in the fight


class Stage(NamedTuple):
    """One box of the track above a drawing."""

    label: str
    is_now: bool = False
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Drawing:
    shapes: Sequence[Shape]
    unit: str = ""  # of its lengths. Without one it is a diagram, whose rows are 1 apart
    scale: float = 1  # units in a length of 1
    track: Sequence[Stage] = ()
    track_title: str = ""
    legend: Sequence[str] = ()
    # What a tap on the map can answer, by label. The point is appended as `x,y`.
    at_a_point: Mapping[str, str] = field(default_factory=dict)
    close_up: Sequence[Point] = ()  # where the action is, for a player who zooms in
    pieces: Sequence[Piece] = ()
    room: Sequence[Point] = ()  # more that must be in view, so that pieces have somewhere to go


class Display:
    """In the language in force. A system that gives none still gets plain forms and a list of combatants."""

    def title(self) -> str:
        return ""

    def blurb(self) -> str:
        return ""

    def layouts(self) -> Mapping[type[Model], Layout]:
        return {}

    def labels(self) -> Mapping[str, str]:
        """By key, or by `Model.key` where a key means something else in one model."""
        return {}

    def keywords(self) -> Mapping[str, str]:
        """The values that are picked from lists; `key=value` where one means something else for a key."""
        return {}

    def labels_in(self, scenario: Json) -> Mapping[str, str]:
        """Those of a stat line that differ in this scenario, which may be unsound."""
        return {}

    def rewordings(self) -> Mapping[str, str]:
        """Messages that tell how to write a file, each with what a form says instead.

        Both keep their placeholders. Those named `key`, `keys`, `needed` and `word` are given their labels.
        """
        return {}

    def tabletop(self) -> "Tabletop":
        from fracas.core.plugins.tabletop import Tabletop  # which needs this module

        return Tabletop()

    def quick(self) -> Json | None:
        """A fight that is small enough to be set up on the start page."""
        return None

    def other_answers(self, prompt: Prompt) -> str:
        """What else can be typed at a choice, if the terminal's hint does not suit a page."""
        return ""

    def game_master(self) -> "GameMaster":
        from fracas.core.plugins.game_master import GameMaster  # its changes need a System, which holds this

        return GameMaster()

    def roll_needs(self, told: Sequence[Event]) -> str:
        """Which die a roll is, or the score that it needs, from the events that some score would lead to."""
        return ""

    def roll_meaning(self, prompt: Prompt, told: Sequence[Event]) -> str:
        """A word or two for a score, from the events that it would lead to."""
        return ""

    def draw(self, state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing | None:
        """From the documented views of a fight."""
        return None
