"""What a game's compiled kernel promises: the same odds as its rules give, sooner, for some scenarios."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

S = TypeVar("S", bound=Hashable)

SETTLED = 1e-13  # a fight that can go on for ever is followed until this little is left of it
ALLOWANCE = 5e-11  # the most that a large fight may lose by dropping very unlikely states

TallyKey = tuple[Hashable, ...]
# Given a rule and its arguments: the chance of each result, and how often each key is tallied on average.
Outcomes = Callable[..., tuple[dict[Any, float], dict[TallyKey, float]]]
Arrivals = Mapping[int, Mapping[S, float]]  # the weight of each state, by the rounds that have been fought

_weights: Callable[[], defaultdict[Any, float]] = partial(defaultdict, float)


@dataclass
class Totals:
    """How fights turn out, in probability or in counts of samples."""

    endings: defaultdict[tuple[int | None, str], float] = field(default_factory=_weights)  # winner, reason
    standings: defaultdict[tuple[int, str, int], float] = field(default_factory=_weights)  # who, fate, left
    lengths: defaultdict[int, float] = field(default_factory=_weights)  # of the fights that end
    tallies: defaultdict[TallyKey, float] = field(default_factory=_weights)
    first_round: defaultdict[TallyKey, float] = field(default_factory=_weights)
    unexplored: float = 0.0

    @property
    def weight(self) -> float:
        """Of all its fights."""
        return sum(self.endings.values())

    @classmethod
    def of(cls, parts: Iterable["Totals"]) -> "Totals":
        whole = cls()
        for part in parts:
            whole.add(part)
        return whole

    def scaled_to(self, weight: float) -> "Totals":
        scaled = Totals()
        scaled.add(self, weight / self.weight)
        return scaled

    def add(self, other: "Totals", times: float = 1) -> None:
        for name in ("endings", "standings", "lengths", "tallies", "first_round"):
            mine = getattr(self, name)
            for key, weight in getattr(other, name).items():
                mine[key] += times * weight
        self.unexplored += times * other.unexplored


class TooLarge(Exception):
    """A kernel cannot solve this fight within its budget, or has met something left to the rules."""


class Job(NamedTuple):
    """A kernel takes over between rounds; the general path finishes any round that is in hand."""

    fought: int  # 1 if it did so, else 0
    rounds: int | None  # the limit, which counts that round
    outcomes: Outcomes
    one_job: bool = False  # the process will do little else, so loading Numba must repay itself at once
    tolerance: float = 0.0  # about this much may go unexplored, for a caller that needs few digits


class Kernel(ABC, Generic[S]):
    """Making one must be cheap, and must not load Numba."""

    @abstractmethod
    def repays_solving(self, state: S, rounds: int | None) -> bool:
        """Whether the general solver would take longer than Numba takes to load."""

    @abstractmethod
    def solve(
        self, waiting: Mapping[S, float], job: Job, effort: int, progress: Callable[[float], None]
    ) -> Totals:
        """Exact odds, or TooLarge. An `effort` of 1 is a few seconds of work, counted in operations."""

    def repays_sampling(self, state: S, rounds: int | None, samples: int) -> bool:
        """As `repays_solving`. False for a kernel that cannot sample."""
        return False

    def sampler(self, starts: Sequence[S], job: Job, seed: int) -> Callable[[range], Totals]:
        """Plays fights by their numbers, from any thread. Fight n begins at `starts[n % len(starts)]`.

        Its dice depend only on the seed and n.
        """
        raise NotImplementedError

    def finisher(self, job: Job) -> Callable[[Arrivals[S]], Totals]:
        """Solves the rest of one lot of sampled fights after another, and keeps what it has worked out.

        Only a kernel that `Game.kernel_from` gives needs one. It may raise TooLarge.
        """
        raise NotImplementedError


class _AnyValue:
    def __contains__(self, value: object) -> bool:
        return True


ANY = _AnyValue()

Supported = Mapping[str, Container[Any]]


def keeps_to(model: BaseModel, supported: Supported) -> bool:
    """Whether every key has a value that is listed for it, or else is not listed and has its default."""
    for key in model.model_fields_set:
        value = getattr(model, key)
        if key in supported:
            if value not in supported[key]:
                return False
        elif value != type(model).model_fields[key].get_default(call_default_factory=True):
            return False
    return True


class AdventureKernel(ABC):
    """Exact odds over a whole adventure. It takes the adventure's states, and may raise TooLarge."""

    left_to_tactics: set[int]  # the places of the encounters in which best play has not weighed the targets

    @abstractmethod
    def values(self, states: Sequence[Any]) -> list[float]:
        """The chance to finish from each, under the party's best play."""

    @abstractmethod
    def solve(self, starts: Mapping[Any, float], best: bool) -> tuple[Totals, float]:
        """How it turns out, without its lengths; and the mean number of rounds that are fought."""

    @abstractmethod
    def guide(self, starts: Mapping[Any, float]) -> tuple[float, dict[int, dict[str, Any]]]:
        """The chance under best play; and by each encounter's place, the override nearest to that play."""
