"""Sampled odds of a melee: hands the tables to the compiled player, and reads its counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fracas.core.game import MOST_ROUNDS
from fracas.core.kernel import Job, Totals
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.kernel import sampled_compiled
from fracas.systems.gamebook.kernel.tables import (
    LOSES,
    TARGETS,
    WINS,
    Ints,
    Tables,
    after_round,
    fate,
    luck_tests,
    shields,
)
from fracas.systems.gamebook.rules.wounds import LUCKY_BLOW, LUCKY_WOUND, UNLUCKY_BLOW, UNLUCKY_WOUND
from fracas.systems.gamebook.state import State


def _bounds(chances: ArrayLike) -> Ints:
    return np.ascontiguousarray(np.rint(np.multiply(chances, sampled_compiled.CERTAIN)), np.int64)


class Sampler:
    def __init__(self, game: Gamebook, starts: Sequence[State], job: Job, seed: int) -> None:
        self._game, self._job, self._seed = game, job, np.uint64(seed)
        self._limit = min(job.rounds or MOST_ROUNDS, MOST_ROUNDS)
        tables, count = Tables(game, job.outcomes), len(game.fighters)
        numbers: dict[State, int] = {}
        self._starts = np.array([numbers.setdefault(state, len(numbers)) for state in starts])
        self._stamina = np.array([state.stamina for state in numbers])
        self._links = np.full((len(numbers), count + 1, 2), -1)
        for links, state in zip(self._links, numbers, strict=True):
            pairs = [sorted((lone, other)) for lone, others in state.engagements for other in others]
            links[: len(pairs)] = pairs or 0
        self._luck = np.array([state.luck for state in numbers])
        lucky, shielded = _bounds(luck_tests(game, job.outcomes)), _bounds(shields(game, job.outcomes))
        self._fighters = np.array(
            [
                (s.leader, TARGETS.index(s.tactics.target), s.attacks - 1, shield, shield or tests.max() >= 0)
                for s, shield, tests in zip((f.sheet for f in game.fighters), shielded, lucky, strict=True)
            ],
            np.int64,
        )
        all_roll = game.options.spare_enemies == "all roll"
        self._rules = game.party_size, all_roll, game.options.outnumbered == "one at a time"
        # The player holds one random number against these bounds. Those of an exchange run through every roll
        # that loses, then every one that ties, then every one that wins.
        exchange = tables.exchange.swapaxes(2, 3).reshape(count, count, -1).cumsum(2)
        exchange /= np.maximum(exchange[..., -1:], 1e-300)
        extra = np.stack([tables.extra[..., LOSES], 1 - tables.extra[..., WINS]], 3)
        changes = np.array([(UNLUCKY_BLOW, LUCKY_BLOW), *[(UNLUCKY_WOUND, LUCKY_WOUND)] * 2])
        self._tables = np.array(tables.damage), _bounds(exchange), _bounds(extra), lucky, changes

    def __call__(self, fights: range) -> Totals:
        game, count = self._game, len(self._fighters)
        standings = np.zeros((count, self._stamina.max() + 1), np.int64)
        lengths = np.zeros(self._limit + 1, np.int64)
        verdicts = np.zeros((sampled_compiled.VERDICTS, 1 + count), np.int64)
        given: tuple[Any, ...] = self._seed, fights.start, fights.stop, self._job.fought, self._limit
        given += self._starts, self._stamina, self._luck, self._links, self._fighters
        given += *self._rules, self._tables, standings, lengths, verdicts
        sampled_compiled.play(*given)
        totals = Totals()
        for times, *living in verdicts.tolist():
            if times and (end := after_round(game, living).end):
                totals.endings[end.winner, end.reason] += times
            elif times:
                reason = "still_fighting" if self._limit == self._job.rounds else "too_long"
                totals.endings[None, reason] += times
        for place, left in np.argwhere(standings).tolist():
            totals.standings[place, fate(left), left] = float(standings[place, left])
        totals.lengths.update((length, float(lengths[length])) for length in np.flatnonzero(lengths).tolist())
        return totals
