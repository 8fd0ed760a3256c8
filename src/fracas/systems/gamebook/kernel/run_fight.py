"""One fight of a lone hero, solved for every stamina, Luck and supply of his at once.

Arrays are indexed by his stamina, then his Luck, then all else about him.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.core.caching import cached
from fracas.core.kernel import TooLarge
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.kernel.run_guide import Gains
from fracas.systems.gamebook.kernel.run_rounds import (
    HERO,
    End,
    LuckChoice,
    LuckTest,
    OtherChoice,
    Roll,
    Rounds,
)
from fracas.systems.gamebook.rules.luck import may_test

Floats = NDArray[np.float64]

BETTER = 1 + 1e-12  # an option must beat the tactic's by more than rounding
_SETTLED = 1e-15
_MOST_SWEEPS = 3000


class _Tests(NamedTuple):
    """Of one chance to test Luck, by the Luck with which he began the round."""

    allowed: Floats  # 1 or 0
    wanted: NDArray[np.bool_]  # by his tactic
    hurdle: Floats  # best play tests if that is worth more than not testing, times this


@cached
def _tests(game: Gamebook, count: int, is_wounded: bool, spent: int, damage: int, left: int) -> _Tests:
    hero = game.fighters[HERO]
    lucks = [max(0, luck - spent) for luck in range(count)]
    allowed = np.array([[left > 0 and may_test(hero, luck)] for luck in lucks])
    wanted = allowed & np.array(
        [[tactics.tests_luck(hero, is_wounded, luck, damage, left)] for luck in lucks]
    )
    return _Tests(allowed.astype(float), wanted, np.where(wanted, 1 / BETTER, BETTER))


class Fight:
    def __init__(self, rounds: Rounds, best: bool, lucky: Floats, beat: Callable[[], None]) -> None:
        """`lucky` has the chance to pass a test at each Luck."""
        self.rounds, self._best, self._lucky, self._beat = rounds, best, lucky, beat
        self._hero = rounds.game.fighters[HERO]
        self._order, self._is_circular = rounds.order()
        self.size = sum(len(each.parts) for each in rounds.rounds if each)

    def values(self, at_the_end: Callable[[int], Floats | None], shape: tuple[int, ...]) -> list[Floats]:
        """The chance to finish the run from each node, given that from those where the fight is over."""
        nothing = np.zeros(shape)
        ends = (np.zeros(shape) if each else at_the_end(node) for node, each in enumerate(self.rounds.rounds))
        values = [nothing if each is None else each for each in ends]
        for stamina in range(1, shape[0]):
            self._beat()
            for _sweep in range(_MOST_SWEEPS):
                change = 0.0
                for node in self._order:
                    *_parts, value = self._worths(node, stamina, values).values()
                    if self._is_circular:
                        change = max(change, float((value - values[node][stamina]).max()))
                    values[node][stamina] = value
                if change <= _SETTLED:
                    break
            else:
                raise TooLarge
        return values

    def _worths(self, node: int, stamina: int, values: list[Floats]) -> dict[int, Floats]:
        worths: dict[int, Floats] = {}
        round = self.rounds.rounds[node]
        assert round
        for place, part in round.parts:
            if type(part) is End:
                worth = values[part.node][max(0, stamina - part.lost)]
                worth = worth.take(self._after(part.spent), 0) if part.spent else worth
            elif type(part) is Roll:
                (first, chance), *others = part.branches
                worth = worths[first] * chance
                for other, chance in others:
                    worth += worths[other] * chance
            elif type(part) is LuckTest:
                worth = worths[part.lucky] - worths[part.unlucky]
                worth *= self._chances(part.spent)
                worth += worths[part.unlucky]
            elif type(part) is LuckChoice:
                allowed, wanted, _hurdle = self._tests(part, stamina)
                yes, no = worths[part.yes], worths[part.no]
                worth = np.maximum(yes * allowed, no) if self._best else np.where(wanted, yes, no)
            elif type(part) is OtherChoice:
                worth = worths[part.options[self._tactic(part, stamina)]]
                for option in part.options if self._best else ():
                    worth = np.maximum(worth, worths[option])
            worths[place] = worth
        return worths

    def follow(
        self, starts: dict[int, Floats], values: list[Floats] | None, gains: Gains | None
    ) -> tuple[dict[int, Floats], dict[int, float], float]:
        """Where these masses end up: alive by node, and dead by node; and the rounds that they begin.

        Best play needs the `values`. `gains` is told what each of its choices is worth.
        """
        shape = next(iter(starts.values())).shape
        masses: defaultdict[int, Floats] = defaultdict(lambda: np.zeros(shape), starts)
        dead: defaultdict[int, float] = defaultdict(float)
        fought = 0.0
        for stamina in range(shape[0] - 1, 0, -1):
            self._beat()
            for _sweep in range(_MOST_SWEEPS):
                moved = 0.0
                for node in reversed(self._order):
                    if node in masses and (mass := float(masses[node][stamina].sum())):
                        moved += mass
                        fought += mass * self._push(node, stamina, masses, dead, values, gains)
                if not self._is_circular or moved < _SETTLED:
                    break
            else:
                raise TooLarge
        for node, each in masses.items():
            dead[node] += float(each[0].sum())
            each[0] = 0
        return {node: each for node, each in masses.items() if not self.rounds.rounds[node]}, dead, fought

    def _push(
        self,
        node: int,
        stamina: int,
        masses: defaultdict[int, Floats],
        dead: defaultdict[int, float],
        values: list[Floats] | None,
        gains: Gains | None,
    ) -> float:
        round = self.rounds.rounds[node]
        assert round
        worths = self._worths(node, stamina, values) if values else {}
        arriving = {round.parts[-1][0]: masses[node][stamina].copy()}
        masses[node][stamina] = 0

        def send(place: int, mass: Floats) -> None:
            arriving[place] = arriving[place] + mass if place in arriving else mass

        for place, part in reversed(round.parts):
            if (mass := arriving.pop(place, None)) is None:
                continue
            if type(part) is End and part.lost >= stamina:
                dead[part.node] += float(mass.sum())
            elif type(part) is End:
                _add_with_less_luck(masses[part.node][stamina - part.lost], mass, part.spent)
            elif type(part) is Roll:
                for other, chance in part.branches:
                    send(other, mass * chance)
            elif type(part) is LuckTest:
                send(part.lucky, lucky := mass * self._chances(part.spent))
                send(part.unlucky, mass - lucky)
            elif type(part) is LuckChoice:
                allowed, tests, hurdle = self._tests(part, stamina)
                if worths:
                    yes, no = worths[part.yes], worths[part.no]
                    tests = yes * allowed > no * hurdle
                    if gains:
                        gains.of_luck(part, stamina, (mass * (yes - no) * allowed).sum(1))
                send(part.yes, tested := mass * tests)
                send(part.no, mass - tested)
            elif type(part) is OtherChoice:
                for option, share in self._shared_out(part, stamina, worths):
                    send(option, mass * share)
                if gains and "escape" in part.ways:
                    gain = worths[part.options[part.ways.index("escape")]] - worths[part.options[0]]
                    gains.escape[stamina] += float((mass * gain).sum())
        return round.repeats

    def _shared_out(
        self, choice: OtherChoice, stamina: int, worths: dict[int, Floats]
    ) -> list[tuple[int, Any]]:
        """Each option that is taken, with where it is."""
        usual = choice.options[self._tactic(choice, stamina)]
        if not worths:
            return [(usual, 1.0)]
        top, picks = worths[usual], np.full(worths[usual].shape, usual)
        for option in choice.options:
            is_better = worths[option] > top * BETTER
            top, picks = np.where(is_better, worths[option], top), np.where(is_better, option, picks)
        return [(option, picks == option) for option in set(choice.options)]

    def _tactic(self, choice: OtherChoice, stamina: int) -> int:
        if not choice.ways:
            return choice.tactic
        return choice.ways.index(tactics.leaving([self._hero], [stamina], choice.ways[1:]))

    def _tests(self, choice: LuckChoice, stamina: int) -> "_Tests":
        left = stamina - choice.stamina if choice.is_wounded else choice.stamina
        return _tests(
            self.rounds.game, len(self._lucky), choice.is_wounded, choice.spent, choice.damage, left
        )

    @cached
    def _after(self, spent: int) -> NDArray[np.int64]:
        return np.maximum(np.arange(len(self._lucky)) - spent, 0)

    @cached
    def _chances(self, spent: int) -> Floats:
        return self._lucky[self._after(spent), None]


def _add_with_less_luck(total: Floats, mass: Floats, spent: int) -> None:
    for each in mass[:spent]:
        total[0] += each
    total[: max(0, len(mass) - spent)] += mass[spent:]
