"""Every state that a lone hero can be in between fights, as one array; and what rests and tests do to it.

Its axes are his doses, his provisions, and then his skill, stamina and Luck. Along each of the last three lie
the pairs of what is left and what it was at first. The rules are run once for each pair.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fracas.core.adventure.encounters import Change, Encounter, gain_of
from fracas.core.adventure.sheet import Sheet
from fracas.core.caching import cached
from fracas.core.kernel import Outcomes
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.kernel.run_fight import BETTER, Floats
from fracas.systems.gamebook.kernel.run_guide import Gains
from fracas.systems.gamebook.rules import rests
from fracas.systems.gamebook.rules.rests import GAUGES, RESTORES

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure

AXES = {"doses": -5, "provisions": -4, "skill": -3, "stamina": -2, "luck": -1}
# A table must also serve a reader who has kept supplies that best play would have used. So for a table, only
# this share of heroes take each meal or potion that they should.
_HEEDFUL = 0.9


class Scale(NamedTuple):
    """One axis. It has several initial values only if something can restore the score."""

    lefts: range
    fulls: list[int]

    def place(self, left: int, full: int) -> int:
        left = max(self.lefts[0], min(left, self.lefts[-1]))
        return (left - self.lefts[0]) * len(self.fulls) + (
            self.fulls.index(full) if full in self.fulls else 0
        )


class Move(NamedTuple):
    """Where a rule takes each place along one axis."""

    axis: int
    to: NDArray[np.int64]

    def back(self, values: Floats) -> Floats:
        return values.take(self.to, self.axis)

    def forth(self, masses: Floats) -> Floats:
        moved = np.zeros_like(masses)
        sources, targets = np.moveaxis(masses, self.axis, 0), np.moveaxis(moved, self.axis, 0)
        for source, target in enumerate(self.to.tolist()):
            targets[target] += sources[source]
        return moved


class Heroes:
    def __init__(
        self, adventure: "Adventure", starts: Sequence[Sheet], first: int, outcomes: Outcomes
    ) -> None:
        """For heroes who are at the encounter in place `first`, or beyond it."""
        self._adventure, self._outcomes, self.sheet = adventure, outcomes, starts[0]
        self._potion = RESTORES.get(self.sheet.get("potion", ""))
        ahead = adventure.encounters[first:]

        def gains(key: str, encounter: Encounter) -> list[int]:
            changes = encounter.passed, encounter.failed, encounter.change
            return [gain for each in changes if key in each for gain in self._amounts(each[key])]

        most = {
            key: max(each.get(key, 0) for each in starts)
            + sum(max([0, *gains(key, each)]) * 2 ** bool(each.test and each.change) for each in ahead)
            for key in ("doses", "provisions")
        }
        most["doses"] *= bool(self._potion)
        self.scales = {key: Scale(range(min(100, count) + 1), [0]) for key, count in most.items()}
        self.least_skill, least = {}, min(rests.left(each, "skill") for each in starts)
        for place, encounter in enumerate(ahead, first):
            self.least_skill[place] = least = max(
                0,
                least + min([0, *gains("skill", encounter)]) * 2 ** bool(encounter.test and encounter.change),
            )
            least = (
                0
                if (game := adventure.setup.fights.get(place)) and _drains_skill(cast(Gamebook, game))
                else least
            )
        for key in ("skill", "stamina", "luck"):
            is_drunk = key == self._potion and most["doses"] > 0
            is_restored = (
                is_drunk
                or (key == "stamina" and most["provisions"])
                or any(gain > 0 for each in ahead for gain in gains(key, each))
            )
            raised = range(1 + most["doses"] * (is_drunk and key == "luck"))
            fulls = sorted({each.get(key, 0) + more for each in starts for more in raised})
            fulls = fulls if is_restored else [max(rests.left(each, key) for each in starts)]
            self.scales[key] = Scale(range(least if key == "skill" else 0, fulls[-1] + 1), fulls)
        self.shape = tuple(len(each.lefts) * len(each.fulls) for each in self.scales.values())
        self._split = tuple(
            count for each in self.scales.values() for count in (len(each.lefts), len(each.fulls))
        )

    def place(self, sheet: Sheet) -> tuple[int, ...]:
        return tuple(self._place_along(key, sheet) for key in AXES)

    def _place_along(self, key: str, sheet: Sheet) -> int:
        left = rests.left(sheet, key) if key in GAUGES else sheet.get(key, 0)
        return self.scales[key].place(left, sheet.get(key, 0))

    def in_fight(self, array: Floats, skill: int) -> Floats:
        """A view of those who have that skill: by stamina, then Luck, then all else."""
        return array.reshape(self._split)[:, 0, :, 0, skill - self.scales["skill"].lefts[0]].transpose(
            3, 5, 0, 1, 2, 4, 6
        )

    def by_stamina(self, array: Floats) -> Floats:
        """A view with his stamina first."""
        return np.moveaxis(array.reshape(self._split), 6, 0)

    def _along(self, key: str, **values: int) -> Iterator[Sheet]:
        """The hero at each place along one axis."""
        for left, full in product(*self.scales[key]):
            own = {key: full, GAUGES[key]: max(0, full - left)} if key in GAUGES else {key: left}
            yield Sheet(self.sheet | values | own)

    def _move(self, key: str, rule: Callable[[Sheet], Sheet]) -> Move:
        return Move(
            AXES[key],
            np.array(
                [self._place_along(key, rule(each)) for each in self._along(key, provisions=1, doses=1)]
            ),
        )

    def _table(self, key: str, rule: Callable[[Sheet], Any], **values: int) -> NDArray[Any]:
        """What a rule gives along one axis, shaped to be set against the whole."""
        return np.array([rule(each) for each in self._along(key, **values)]).reshape(
            -1, *[1] * (-AXES[key] - 1)
        )

    # Tests and changes

    @cached
    def _amounts(self, amount: int | str) -> dict[int, float]:
        return self._outcomes(lambda table: gain_of(amount, table, "", ""))[0]

    @cached
    def _gain(self, key: str, gain: int) -> Move:
        return self._move(key, lambda sheet: self._adventure.rules.gain(sheet, key, gain))

    def _changed(self, array: Floats, change: Change, way: Callable[[Move, Floats], Floats]) -> Floats:
        for key, amount in change.items():
            array = cast(
                Floats,
                sum(
                    way(self._gain(key, gain), array) * chance
                    for gain, chance in self._amounts(amount).items()
                ),
            )
        return array

    @cached
    def test(self, score: str) -> tuple[Floats, Move]:
        """The chance to pass, and what the test itself does to the score."""

        def tested(sheet: Sheet) -> dict[tuple[bool, Sheet], float]:
            return self._outcomes(self._adventure.rules.test, sheet, score)[0]

        passes = self._table(
            score, lambda sheet: sum(chance for (passed, _sheet), chance in tested(sheet).items() if passed)
        )
        return passes, self._move(score, lambda sheet: next(iter(tested(sheet)))[1])

    def before_meeting(self, encounter: Encounter, values: Floats) -> Floats:
        """The values before an encounter's test and change, from those after."""
        values = self._changed(values, encounter.change, Move.back)
        self.by_stamina(values)[0] = 0
        if encounter.test:
            passes, cost = self.test(encounter.test)
            passed, failed = (
                cost.back(self._changed(values, each, Move.back))
                for each in (encounter.passed, encounter.failed)
            )
            values = passes * passed + (1 - passes) * failed
            self.by_stamina(values)[0] = 0
        return values

    def after_meeting(self, encounter: Encounter, masses: Floats) -> tuple[Floats, float]:
        """The masses of those who live through its test and change, and the chance that he dies of them."""
        dead = 0.0
        if encounter.test:
            passes, cost = self.test(encounter.test)
            passed = self._changed(cost.forth(masses * passes), encounter.passed, Move.forth)
            masses = passed + self._changed(cost.forth(masses * (1 - passes)), encounter.failed, Move.forth)
            dead += self._bury(masses)
        masses = self._changed(masses, encounter.change, Move.forth)
        return masses, dead + self._bury(masses)

    def _bury(self, masses: Floats) -> float:
        dead = float(self.by_stamina(masses)[0].sum())
        self.by_stamina(masses)[0] = 0
        return dead

    # Rests

    @cached
    def _way(self, way: rests.Way) -> tuple[str, Move, NDArray[np.bool_]]:
        """The score that it restores, its move, and where it is allowed."""
        key, rule, is_allowed = (
            ("stamina", rests.eat, rests.may_eat)
            if way == "eat"
            else (self._potion or "", rests.drink, rests.may_drink)
        )
        return key, self._move(key, rule), self._table(key, is_allowed, provisions=1, doses=1)

    def _wishes(self, encounter: Encounter) -> dict[tuple[rests.Way, bool], NDArray[np.bool_]]:
        """Where the tactics take each way, by whether any meal is left."""
        own = self.sheet.overridden(encounter.overrides.get(self.sheet.name, {})).get("tactics", {})
        wishes = {}
        for way, _left in self._ways(bool(self._potion), 1):
            key, _move, allowed = self._way(way)
            wants = partial(rests.wants_meal if way == "eat" else rests.wants_potion, tactics=own)
            for has_meals in (False, True):
                wishes[way, has_meals] = allowed & self._table(key, wants, provisions=has_meals)
        return wishes

    def _ways(self, doses: int, meals: int) -> Iterator[tuple[rests.Way, tuple[int, int]]]:
        """Each that is open with those supplies, and what it leaves of them. The tactics prefer the later."""
        if meals:
            yield "eat", (doses, meals - 1)
        if doses:
            yield "drink", (doses - 1, meals)

    def before_rest(self, encounter: Encounter, values: Floats, best: bool) -> Floats:
        """The values before the rest, from those on going on."""
        if not encounter.has_rest or self.shape[:2] == (1, 1):
            return values
        rested, wishes = values.copy(), {} if best else self._wishes(encounter)
        for supplies in np.ndindex(self.shape[:2]):
            for way, left in self._ways(*supplies):
                _key, move, allowed = self._way(way)
                taken = move.back(rested[left])
                if best:
                    np.maximum(rested[supplies], taken * allowed, out=rested[supplies])
                else:
                    np.copyto(rested[supplies], taken, where=wishes[way, bool(supplies[1])])
        self.by_stamina(rested)[0] = 0
        return rested

    def after_rest(
        self, encounter: Encounter, masses: Floats, values: tuple[Floats, Floats] | None, gains: Gains | None
    ) -> None:
        """Moves the masses. Best play needs the values before the rest, and on going on."""
        if not encounter.has_rest or self.shape[:2] == (1, 1):
            return
        wishes = self._wishes(encounter)
        for supplies in reversed(list(np.ndindex(self.shape[:2]))):
            ways, mass = dict(self._ways(*supplies)), masses[supplies]
            if not (ways and mass.any()):
                continue
            picks = np.zeros(mass.shape, np.int8)  # 0 to go on, or else the way's place from 1
            for number, way in enumerate(ways, 1):
                np.copyto(picks, number, where=wishes[way, bool(supplies[1])])
            if values:
                worths = [
                    values[1][supplies],
                    *(
                        self._way(way)[1].back(values[0][left]) * self._way(way)[2]
                        for way, left in ways.items()
                    ),
                ]
                top = worths[0].copy()
                for number, worth in enumerate(worths[1:], 1):
                    np.copyto(top, worth, where=picks == number)
                for number, worth in enumerate(worths):
                    is_better = worth > top * BETTER
                    np.copyto(picks, number, where=is_better)
                    np.copyto(top, worth, where=is_better)
                if gains:
                    self._note(gains, list(ways), mass, worths)
            share = _HEEDFUL if gains else 1
            for number, (way, left) in enumerate(ways.items(), 1):
                masses[left] += self._way(way)[1].forth(mass * (picks == number) * share)
            mass *= 1 - (picks > 0) * share

    def _note(self, gains: Gains, ways: list[rests.Way], mass: Floats, worths: list[Floats]) -> None:
        """A potion is weighed against the better of the rest, and a meal against going on."""
        for number, way in enumerate(ways, 1):
            key, _move, allowed = self._way(way)
            gain = mass * allowed * (worths[number] - np.maximum.reduce(worths[:number]))
            if way == "eat" and len(ways) > 1:
                gain *= worths[2] <= np.maximum(worths[0], worths[1])
            along = gain.sum(tuple(axis for axis in (-3, -2, -1) if axis != AXES[key]))
            for sheet, each in zip(self._along(key), along.tolist(), strict=True):
                if missing := rests.missing(sheet, key):
                    (gains.meal if way == "eat" else gains.potion)[missing] += each


def _drains_skill(game: Gamebook) -> bool:
    return any(
        each.sheet.skill_drain or any(effect.skill for effect in each.sheet.effect) for each in game.fighters
    )
