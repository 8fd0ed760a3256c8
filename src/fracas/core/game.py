"""A game: one scenario made ready to run, with its rules as steps from state to state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from fracas.core.events import Json
from fracas.core.factored import Factored
from fracas.core.kernel import Kernel, Outcomes, TallyKey
from fracas.core.table import Table

S = TypeVar("S", bound=Hashable)

Tallies = Mapping[tuple[Any, ...], float]
Moment = tuple[Any, ...]

MOST_ROUNDS = 5000  # a fight that is played or sampled for longer is called undecided


class Combatant(NamedTuple):
    name: str
    side: int
    measure: str  # what `remaining` counts
    full: int


class Ending(NamedTuple):
    winner: int | None
    reason: str
    before_round: bool = False  # the round that had just opened was not fought


class Separate(NamedTuple):
    """Some combatants who can never affect the rest, nor be affected by them, as a fight of their own."""

    game: "Game[Any]"  # its tallies and combatants are numbered as those of the whole
    state: Any
    combatants: frozenset[int]


class Game(ABC, Generic[S]):
    """A scenario made ready to run: the set-up, and the rules over small immutable states."""

    sides: tuple[str, str]
    combatants: tuple[Combatant, ...]
    start: S
    # Fights so long that the usual samples would take more steps than this get fewer, and a wider interval.
    most_sampled_steps = 5_000_000
    # A combatant's keys that a ruling can change in the middle of a step: see `Table.expose`.
    amendable_keys: frozenset[str] = frozenset()
    # Whether losses count towards a result, so that a ruling on those keys must say if they came from blows.
    blows_score = False

    @abstractmethod
    def step(self, table: Table, state: S) -> S:
        """One action or one batch of blows. It depends only on `state` and the table's answers."""

    def play_round(self, table: Table, state: S) -> S:
        """The state once the round is over."""
        state = self.step(table, state)
        while self.ending(state) is None and not self.between_rounds(state):
            state = self.step(table, state)
        return state

    @abstractmethod
    def between_rounds(self, state: S) -> bool:
        """Whether the next step opens a round."""

    @abstractmethod
    def ending(self, state: S) -> Ending | None:
        """How the fight ended, if it has."""

    @abstractmethod
    def standing(self, state: S) -> Sequence[tuple[str, int]]:
        """Each combatant's fate, and what remains of its measure."""

    def deaths(self, state: S) -> Sequence[bool]:
        """Whether anyone on each side is dead. Kernels do not count it, so a game may leave it empty."""
        return ()

    @abstractmethod
    def snapshot(self, state: S) -> Json:
        """A scenario that starts where `state` stands, but for any progress within the round."""

    @abstractmethod
    def carry_on(self, earlier: Any, state: S) -> S:
        """This game's start, moved on to the point of the round that the `earlier` game had reached."""

    def carry_on_unscored(self, earlier: Any, state: S) -> S:
        """As `carry_on`, if the losses that set the two games apart came from outside the combat."""
        return self.carry_on(earlier, state)

    def reconcile(self, before: Json, ruled: Json) -> None:
        """Changes whatever else in a snapshot must follow from a game master's ruling on it."""

    def restate(
        self, state: S, owner: str | None, keys: tuple[str, ...], ruled: Callable[[int], Any]
    ) -> Mapping[tuple[str, ...], Any] | None:
        """The owner's values to set instead, if a ruling is on what is left of something that is no gauge.

        `ruled` gives what the ruling leaves, from what is left now.
        """
        return None

    def is_striking(self, state: S) -> bool:
        """Whether a blow struck at this point would still count towards the round's result."""
        return False

    def details(self, state: S) -> tuple[Json, Sequence[Json]]:
        """What a fight's state shows beyond fates: of the whole, and of each combatant."""
        return {}, [{} for _combatant in self.combatants]

    def formations(self) -> Sequence[Json]:
        """How each combatant is drawn up at the start, under keys that `Words.term` names."""
        return [{} for _combatant in self.combatants]

    def assumptions(self) -> list[str]:
        """What the odds take for granted, in the user's language."""
        return []

    def caveats(self, outcomes: Outcomes) -> list[str]:
        """Assumptions that quote a chance. `outcomes` works out those of any rule."""
        return []

    def assumptions_of_best_play(self, side: int) -> list[str]:
        """The same, less what concerns only the tactics of the side that plays its best."""
        return self.assumptions()

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        """The system's own figures for the odds, from how often its rules tally each key in a fight."""
        return {}

    def charted(self, report: Json) -> Json:
        """Any further chances that its charts work out from the report, so that each gets an interval."""
        return {}

    def exact_budget(self, state: S, rounds: int | None) -> int:
        """How many runs of a rule `auto` should spend on exact odds; 0 if that is plainly hopeless."""
        return 400_000

    def factored(self) -> Factored | None:
        """The fight taken apart, if it can be: the first side's best play then reaches much larger fights."""
        return None

    def best_budget(self, state: S, rounds: int | None, side: int) -> int:
        """As `exact_budget`, for a side's best play, which explores every option."""
        return self.exact_budget(state, rounds) and 400_000

    def kernel(self) -> Kernel[S] | None:
        """A faster way to the same odds, if the system has one that supports all of this scenario."""
        return None

    def kernel_from(self, state: S) -> Kernel[S] | None:
        """One that can take a sampled fight over, now that it has come to this state between rounds."""
        return None

    def separate(self, state: S) -> Sequence[Separate]:
        """A state between rounds as several fights, if it falls apart. They are fought side by side."""
        return ()

    def ending_of_both(self, one: Ending, other: Ending) -> Ending:
        """From those of two such fights. It also replaces an `Ending` that closes the key of a tally."""
        raise NotImplementedError

    # These two make samples more precise. They cannot make them wrong.

    def moment(self, state: S) -> Moment:
        """How far its round has got, in values that sort. Fights at one moment are to make the same roll."""
        return ()

    def lead(self, state: S) -> float:
        """A rough score, which is higher if the first side is doing better."""
        lead = 0.0
        for each, (_fate, left) in zip(self.combatants, self.standing(state), strict=False):
            lead += (-left if each.side else left) / (each.full or 1)
        return lead

    # An adventure overrides these.

    def between_fights(self, state: S) -> bool:
        """Whether no fight is in hand. A snapshot then gives the whole state, as it does between rounds."""
        return False

    def combatants_in(self, state: S) -> tuple[Combatant, ...]:
        """Those whom `standing` and `details` are of. `combatants` come first."""
        return self.combatants

    def has_rolled(self, state: S) -> bool:
        """Whether it has rolled scores, all known by now, so that its snapshot makes a simpler game."""
        return False

    def may_go_on(self, state: S) -> bool:
        """Whether a ruling can still add to it, though it has ended."""
        return False

    def tallies_at_end(self, state: S, ending: Ending) -> Iterable[TallyKey]:
        return ()

    def report_run(self, whole: Tallies) -> Json:
        """From those tallies: the `encounters` of the odds, and each chance of `by_score` with its share."""
        return {}
