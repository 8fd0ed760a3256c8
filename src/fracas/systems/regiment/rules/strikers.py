"""The groups who strike in a combat, and how many of each are left as the casualties mount."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.contact import Group
from fracas.systems.regiment.measures import divide_up
from fracas.systems.regiment.state import Wounds
from fracas.systems.regiment.troops import Armies


class Engagement(NamedTuple):
    """Where a body's troopers meet one enemy, and so where they fall."""

    body: int
    face: int
    enemy: int
    mixed: bool = False  # whether they are of the second kind


Slain = tuple[tuple[Engagement, int], ...]


class Source(NamedTuple):
    """Which attacks these are, in words that still hold once effects have changed them."""

    group: int = 0  # as the groups were before any was split
    striker: int = 0
    kind: str = ""
    target: int = 0


class Share(NamedTuple):
    """Those of a group's attacks, counted from its first, that go into one batch."""

    group: int
    start: int = 0
    stop: int = 1_000_000
    source: Source = Source()


@lru_cache(maxsize=4096)
def fixed_attacks(shares: tuple[Share, ...], models: tuple[int, ...], each: int) -> int:
    """Given the models of each share, and the attacks of each model."""
    counts = zip(shares, models, strict=True)
    return sum([max(0, min(count * each, share.stop) - share.start) for share, count in counts])


class Strikers:
    def __init__(self, armies: Armies, groups: Sequence[Group], engagements: Sequence[Engagement]) -> None:
        self._parts, self.groups, self.engagements = armies.parts, groups, engagements

    def models(self, shares: tuple[Share, ...], slain: Slain, wounds: Wounds) -> tuple[int, ...]:
        """Those who are left to strike each of a batch's shares."""
        models = []
        for share in shares:
            part = self._parts[self.groups[share.group].part]
            fallen = slain if part.kind == "troopers" else ()  # only troopers are counted among the slain
            models.append(self.left(share.group, fallen, wounds[part.index]))
        return tuple(models)

    @cached
    def left(self, group: int, slain: Slain, wounds: int) -> int:
        """In a group whose part has so many wounds left. The part's earlier groups are filled first."""
        part, unslain = self.groups[group].part, self._unslain(slain)
        earlier = sum([unslain[n] for n in range(group) if self.groups[n].part == part])
        return max(0, min(unslain[group], divide_up(wounds, self._parts[part].W) - earlier))

    @cached
    def _unslain(self, slain: Slain) -> list[int]:
        """The slain stood in the fighting rank of the face they fell on, and do not strike. R9.2, R9.3."""
        left = [group.models for group in self.groups]
        for where, owed in slain:
            for n in self._first_to_fall(where):
                lost = min(left[n], owed)
                left[n], owed = left[n] - lost, owed - lost
        return left

    @cached
    def _first_to_fall(self, where: Engagement) -> list[int]:
        """The groups of troopers on a face. Those who were to strike back at the killers' troopers lead."""
        groups, engagements = self.groups, self.engagements
        troopers = [n for n, group in enumerate(groups) if self._parts[group.part].kind == "troopers"]
        return sorted(
            [n for n in troopers if engagements[n]._replace(enemy=where.enemy) == where],
            key=lambda n: (
                engagements[n] != where,
                len(groups[n].targets),
                not groups[n].touching,
                not groups[n].given,
            ),
        )
