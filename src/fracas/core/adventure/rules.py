"""What a system says of adventures. The defaults serve any system that can carry its survivors on."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from fracas.core.adventure.sheet import Party, Sheet, with_gain, without_wear
from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game
from fracas.core.kernel import AdventureKernel, Outcomes
from fracas.core.scenario.spelling import STAND_IN
from fracas.core.scenario.validate import validate
from fracas.core.table import Table

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure
    from fracas.core.system import System


class AdventureRules:
    """Each adventure has its own, which keeps the games of its fights."""

    rolled_keys: ClassVar[tuple[str, ...]] = ()  # the scores that may be given as dice
    tests: ClassVar[tuple[str, ...]] = ()  # those that an encounter may test
    supplies: ClassVar[tuple[str, ...]] = ()  # what a change may add to or take from, besides the gauges
    spellings: ClassVar[dict[str, str]] = {}  # of those
    shown_keys: ClassVar[tuple[str, ...]] = ()  # of a sheet, which the state adds to what its game shows
    escapes: ClassVar[frozenset[str]] = frozenset()  # the reasons for a defeat that mean the party got away
    recovered_keys: ClassVar[frozenset[str]] = frozenset()  # losses that are made good after each fight
    # Keys that reach a game only through its start, so that fights which differ only in them can share it.
    wear_keys: ClassVar[frozenset[str]] = frozenset()
    least_combatant: ClassVar[Json | None] = None  # a sound table, but for its name

    def __init__(self, system: "System", options: Json) -> None:
        self.system, self.options = system, options

    # Fights

    def game_of(self, data: Json) -> Game[Any]:
        return self.system.game(validate(self.system.model, _copied(data)))

    @cached
    def shared_game(self, data: Sheet) -> Game[Any]:
        return self.game_of(data)

    def begin(self, data: Json) -> tuple[Game[Any], Any]:
        """A game that can fight this scenario, and the state that it starts from."""
        game = self.shared_game(without_wear(data, self.wear_keys))
        return game, self._start(Sheet(data)) if self.wear_keys else game.start

    @cached
    def _start(self, data: Sheet) -> Any:
        return self.game_of(data).start

    def snapshot(self, game: Game[Any], state: Any, data: Json) -> Json:
        """As `Game.snapshot`, for a game that `begin` gave for `data`."""
        return game.snapshot(state)

    def full(self, combatant: Combatant, sheet: Json) -> int:
        """Its full measure, for a game that `begin` gave."""
        return combatant.full

    def written_out(self, enemies: Party, known: Party) -> Party:
        """An encounter's tables, with whatever they borrow from those of the party and of earlier ones."""
        return enemies

    def fitted(self, sheet: Sheet, party: Party, options: Json) -> Json:
        """The overrides that let a member of the party into a fight with these comrades and options."""
        return {}

    def set_out(self, data: Json, may_be_gone: Callable[[str], bool]) -> Json:
        """An encounter's scenario, with whatever it says of those who are not there put right."""
        return data

    def carries_on(self, fate: str, side: int, ending: Ending | None) -> bool:
        """Whether one who ends a fight so is among his side's survivors."""
        return fate in self.system.surviving_fates

    def lost(self, sheet: Sheet, fate: str) -> Sheet:
        """What is kept of one who is not."""
        return sheet

    # Between fights

    def alone(self, side: Json, party: Party) -> Json:
        """A fight of the party against a stand-in, since a game needs two sides."""
        members = self.system.members
        enemy = (self.least_combatant or party[0].without(self.system.passing_keys)) | {"name": STAND_IN}
        fitted = [each.overridden(self.fitted(each, party, self.options)) for each in party]
        sides = [side | {members: fitted}, {"name": STAND_IN, members: [enemy]}]
        return {"system": self.system.name, "side": sides} | (
            {"options": self.options} if self.options else {}
        )

    @cached
    def standing(self, party: Party) -> Sequence[tuple[str, int]]:
        game, state = self.begin(self.alone({"name": "-"}, party))
        return game.standing(state)[: len(party)]

    def living(self, party: Party) -> Party:
        fates = zip(party, self.standing(party), strict=True)
        return tuple(sheet for sheet, (fate, _left) in fates if fate == "standing")

    def defeat(self, party: Party) -> str | None:
        """Why the party cannot go on, if it cannot. V4."""
        return None if self.living(party) else "all_down"

    def deaths(self, party: Sequence[Combatant], fates: Sequence[str]) -> Sequence[bool]:
        """As `Game.deaths`, for the party alone."""
        return ()

    def ready(self, sheet: Sheet) -> Sheet:
        """With whatever the rules between fights need to find written."""
        return sheet

    def rest(
        self, table: Table, side: str, living: Party, ahead: str, own: Mapping[str, Json]
    ) -> Sheet | None:
        """The sheet of whoever makes use of the rest before an encounter; None once the party goes on.

        `own` has that encounter's overrides, by name.
        """
        return None

    def leader(self, living: Party) -> Sheet:
        return living[0]

    def test(self, table: Table, sheet: Sheet, score: str) -> tuple[bool, Sheet]:
        """Whether he passes, and his sheet after the test."""
        raise NotImplementedError

    def left(self, sheet: Sheet, key: str) -> int | None:
        """What is left of a gauge or a supply; None if the combatant has no such score."""
        if key not in self.system.gauges:
            return int(sheet.get(key, 0))
        return sheet[key] - sheet.get(self.system.gauges[key], 0) if sheet.get(key) else None

    def gain(self, sheet: Sheet, key: str, amount: int) -> Sheet:
        if key in self.system.gauges:
            return with_gain(sheet, key, self.system.gauges[key], amount)
        return Sheet(sheet | {key: max(0, sheet.get(key, 0) + amount)})

    # Odds

    def kernel(
        self, adventure: "Adventure", outcomes: Outcomes, progress: Callable[[float], None], effort: int
    ) -> AdventureKernel | None:
        """A faster way to exact odds, if the system has one for all of this adventure. It may need NumPy."""
        return None

    def has_kernel(self, adventure: "Adventure") -> bool:
        return False

    def assumptions(self, party: Party, by_tactics: bool) -> list[str]:
        return []

    def holds_in_a_run(self, assumption: str) -> bool:
        """Whether what the odds of one of the fights assume is true of it in an adventure too."""
        return True

    def guide_rows(
        self, adventure: "Adventure", tactics: Mapping[int, Json]
    ) -> tuple[list[list[str]], list[str]]:
        """`AdventureKernel.guide` in the user's language: a table, headings first, and notes on it."""
        return [], []


def _copied(value: Any) -> Any:
    """A model's validators may change the tables that they are given."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    return [_copied(each) for each in value] if isinstance(value, list | tuple) else value
